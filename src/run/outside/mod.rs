//! Someone else's interactive problem: an interactor and a folder of tests.

mod convention;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
pub use convention::Convention;
use convention::Files;
use walkdir::WalkDir;

use super::case::Seat;
use crate::process::{CannotStart, Child, Conduct, Exit, Launch, Launcher, Limits, Stop};
use crate::program::Program;
use crate::session::{self, Assessment, Dialogue, Interactor, InteractorEnd, Opponent, ProcessReport};
use crate::text::{self, shown_path};
use crate::verdict::{Fault, Verdict};

const MEMORY_LIMIT_KIB: u64 = 2 << 20;
/// The interactor and the checker get the contestant's wall limit as their time, and at least this.
const MIN_TIME: Duration = Duration::from_secs(3);

pub struct OutsideProblem {
    pub convention: Convention,
    pub interactor: Program,
    pub checker: Option<Program>,
    pub tests: Vec<Test>,
}

pub struct Test {
    /// Its path below the folder of tests, without `.in`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl OutsideProblem {
    /// The `*.in` files under a folder, by name.
    pub fn tests_in(folder: &Path) -> Result<Vec<Test>> {
        let root = std::path::absolute(folder)?;
        let is_litter = |name: &[u8]| name.starts_with(b".") || name == b"__MACOSX";
        let entries = WalkDir::new(&root).follow_links(true).sort_by_file_name().into_iter();
        let mut tests = Vec::new();
        for entry in
            entries.filter_entry(|entry| entry.depth() == 0 || !is_litter(entry.file_name().as_encoded_bytes()))
        {
            let input = entry.with_context(|| format!("cannot read the tests in {}", shown_path(folder)))?.into_path();
            if input != root && input.extension().is_some_and(|extension| extension == "in") && input.is_file() {
                let name = shown_path(&input.strip_prefix(&root)?.with_extension(""));
                tests.push(Test {
                    name,
                    answer: Some(input.with_extension("ans")).filter(|answer| answer.is_file()),
                    input,
                });
            }
        }
        ensure!(!tests.is_empty(), "{}: expected a folder with *.in files", shown_path(folder));
        Ok(tests)
    }

    pub(super) fn play<'a>(
        &self,
        index: usize,
        seat: Seat<'a>,
        launcher: &'a mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<(Assessment, ProcessReport)> {
        let scratch = launcher.scratch()?;
        let files = Files::new(&self.tests[index], scratch.path()).context("cannot write to the scratch folder")?;
        let (limits, time) = (seat.limits, seat.limits.wall.max(MIN_TIME));
        let own_limits = Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB };

        let child = start(launcher, &self.interactor, self.convention.arguments(&files), own_limits)?;
        let mut interactor = Interactor::new(child, self.convention.accepting(), time);
        let process = session::play(seat.start()?, limits, &mut interactor, dialogue)?;
        let mut assessment = assess("interactor", self.convention, interactor.finish(), &files, &own_limits);

        if let (Some(checker), None, None) = (&self.checker, &assessment.objection, &process.fault) {
            // A checker is an interactor whose contestant has already left.
            let mut checker =
                Interactor::new(start(launcher, checker, files.testlib_arguments(true), own_limits)?, &[], time);
            let mut unheard = Dialogue::default();
            checker.hear_end_of_output(&mut Vec::new(), &mut unheard);
            checker
                .conclude(true, None, &mut unheard)
                .map_err(|error| if error.is::<CannotStart>() { anyhow!("the checker: {error}") } else { error })?;
            assessment = assess("checker", Convention::Testlib, checker.finish(), &files, &own_limits);
        }
        Ok((assessment, process))
    }
}

fn start<'a>(
    launcher: &'a mut Launcher,
    program: &Program,
    arguments: Vec<OsString>,
    limits: Limits,
) -> Result<Child<'a>> {
    let argv = [program.argv.clone(), arguments].concat();
    Child::start(launcher, Launch { argv, env: Vec::new(), directory: None, limits, sandbox: None })
}

fn assess(
    role: &str,
    convention: Convention,
    (end, stderr): (InteractorEnd, Vec<String>),
    files: &Files,
    limits: &Limits,
) -> Assessment {
    let said = text::clipped(stderr.join(" | ").as_bytes(), 1000);
    let ruling = match end {
        InteractorEnd::Dismissed => Ok(Assessment::default()),
        InteractorEnd::Hung => Err("neither answered nor ended in time".to_owned()),
        InteractorEnd::Ended(Conduct { stop: None, exit: Exit::Code(code), .. }) => {
            convention.ruling(code, &said, files)
        }
        InteractorEnd::Ended(conduct) => {
            let stop = conduct.stop.filter(|&stop| stop != Stop::Objection);
            Err(session::fault_of(&Conduct { stop, ..conduct }, limits, &[])
                .map(|fault| format!("failed: {}", fault.message))
                .unwrap_or_default())
        }
    };
    ruling.unwrap_or_else(|failure| {
        let message =
            if said.is_empty() { format!("the {role} {failure}") } else { format!("the {role} {failure}: {said}") };
        let hint = format!("this is not the contestant's fault; check the {role} and --convention");
        Assessment { objection: Some(Fault::new(Verdict::Je, message, hint)), ..Assessment::default() }
    })
}
