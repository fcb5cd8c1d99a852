//! Tries the judges of a copy in a folder of their own, so that a missing file is found before students find it.

use std::ffi::OsString;
use std::time::Duration;

use super::{AssignmentCopy, as_toml};
use crate::base::error::{OrMachine, Result, bail};
use crate::base::options::Options;
use crate::base::text::{decode, escaped};
use crate::export::folder::NewFolder;
use crate::problem::spec::keys::{INCLUDE, INTERACTOR, NAME};
use crate::problem::{Plan, spec};
use crate::process::bounded::{self, Job};
use crate::process::{self, Exit, Launcher};
use crate::scoring::Group;

/// The time for the whole trial, including the builds of the judges.
const TIME_LIMIT: Duration = Duration::from_secs(600);
/// How many lines of a failed trial's output the error quotes.
const SHOWN_LINES: usize = 20;

/// Plays the first case of each part that has an interactor. `parts` are the options as the copy has them.
///
/// A judge runs in the working folder, so the cases are played by a second referee that starts in the copy. The solver
/// is `referee --version`, which prints one line of nonsense and exits.
pub fn ensure_judges_work(plan: &Plan, copy: &AssignmentCopy, parts: &[Options]) -> Result<()> {
    let mut parts = Vec::from_iter(parts.iter().filter(|part| part.given(&INTERACTOR).is_some()).cloned());
    if parts.is_empty() {
        return Ok(());
    }
    let referee = OsString::from(process::own_program().or_machine("cannot find the referee's own program")?);
    let mut argv = vec![referee.clone()];
    for part in &mut parts {
        // Included files are built with a solver's source, and this solver has none.
        part.retain(|given| given.definition.name != INCLUDE.name());
        let name = part.get(&NAME)?.unwrap_or_default();
        let first_case = plan.cases.iter().find(|case| Group::is_within(case, &name));
        argv.extend(first_case.map(|case| format!("--case={case}").into()));
    }
    argv.extend(["--".into(), referee, "--version".into()]);

    let mut launcher = Launcher::new()?;
    let scratch = launcher.scratch()?;
    NewFolder::fill(scratch.path(), |folder| {
        copy.write_to(folder)?;
        folder.add(spec::FILE_NAME, as_toml(&plan.spec, parts)?)
    })?;
    let job = Job { argv, directory: Some(scratch.path().into()), time_limit: TIME_LIMIT, ..Job::default() };
    let finished = bounded::run(&mut launcher, job)?;
    // An exit status of 0 or 1 means that every judge gave a verdict.
    if !matches!(finished.exit, Exit::Code(0 | 1)) {
        let output = decode(&finished.output).replace(&format!("{}/", scratch.path().display()), "");
        let lines = Vec::from_iter(output.lines().take(SHOWN_LINES).map(escaped));
        bail!(
            "a copy of the judge failed when it was tried on a solver that prints nonsense:\n  {}\n\
             hint: list each file that it opens under `files` in {}, and let it reject a malformed move",
            lines.join("\n  "),
            spec::FILE_NAME
        );
    }
    Ok(())
}
