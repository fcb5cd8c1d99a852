//! Plays cases: which ones, under which limits, on how many threads, and where their results go.

mod case;
mod grade;
mod outside;
mod plan;
mod pool;
mod progress;
pub mod replay;
pub mod store;
mod test_folder;

use std::fs::{self, File};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

pub use case::{Contestant, Table, Watch};
pub use grade::Grader;
pub use outside::OutsideProblem;
pub use plan::{LimitOptions, Plan, Source};

use crate::error::{Context, Error, Result};
use crate::results::{CaseResult, RunResult};
use crate::text::shown_path;

/// How one contestant's cases are run.
#[derive(Default)]
pub struct RunOptions<'a> {
    pub jobs: usize,
    /// No case is started after one for which this holds, and later ones are left out.
    pub stops_run: Option<&'a (dyn Fn(&CaseResult) -> bool + Sync)>,
    pub transcripts: Option<&'a Path>,
    pub is_live: bool,
}

/// Plays every case of the plan. After an interrupt, it gives those that were finished.
pub fn run(plan: &Plan, contestant: &Contestant, options: &RunOptions) -> Result<RunResult> {
    let stops_run = |case: &CaseResult| options.stops_run.is_some_and(|stops| stops(case));
    let label = (!options.is_live).then_some("cases");
    let mut cases = pool::map(options.jobs, plan.cases.len(), label, |table: &mut Table, position| {
        let case = play_recorded(plan, plan.cases.start + position, contestant, options, table)?;
        Ok(if stops_run(&case) { ControlFlow::Break(case) } else { ControlFlow::Continue(case) })
    })?;
    if let Some(last) = cases.iter().position(stops_run) {
        cases.truncate(last + 1);
    }
    let unplayed = plan.cases.len() - cases.len();
    let run = RunResult::new(plan.game_name(), plan.seed, contestant.name.clone(), cases, unplayed);
    Ok(RunResult { sandbox: plan.sandbox.clone(), ..run })
}

fn play_recorded(
    plan: &Plan,
    index: usize,
    contestant: &Contestant,
    options: &RunOptions,
    table: &mut Table,
) -> Result<CaseResult> {
    let watch = Watch { is_live: options.is_live, ..Watch::default() };
    let Some(folder) = options.transcripts else { return table.play(plan, index, contestant, watch) };
    let path = transcript_path(folder, &plan.case_name(index));
    let unwritable = || format!("cannot write {}", shown_path(&path));
    path.parent().map(fs::create_dir_all).transpose().with_context(unwritable)?;
    let mut file = File::create(&path).with_context(unwritable)?;
    let played = table.play(plan, index, contestant, Watch { transcript: Some(&mut file), ..watch });
    if played.is_err() || file.metadata().is_ok_and(|metadata| metadata.len() == 0) {
        let _ = fs::remove_file(&path);
    }
    played.map_err(|error| if let Error::Program(_) = error { error } else { error.context(unwritable()) })
}

fn transcript_path(folder: &Path, case: &str) -> PathBuf {
    folder.join(format!("{case}.txt"))
}
