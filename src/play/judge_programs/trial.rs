//! Tries a judge on nonsense before it judges anyone.
//!
//! Where status 0 means "accepted", every program that ends normally accepts: one that only printed its usage, one
//! that gives its verdict in words, and one that leaves the verdict to a checker. Such a judge must be refused.

use std::time::{Duration, Instant};

use super::files::Files;
use super::judging::Judging;
use super::{Judges, NEEDS_CHECKER, Test, UNWRITABLE};
use crate::base::error::{Error, OrMachine, Result, bail, ensure};
use crate::play::{Dialogue, Judgement, crash_reports};
use crate::process::Launcher;

/// They are numbers, because a judge that fails to parse a word would seem to have rejected it. They differ in sign
/// and parity, because a judge may be right to accept any number that is small enough, or any that is odd.
const NONSENSE: [&str; 2] = ["-987654321", "918273646"];
/// A judge of many rounds must not run out of input, as that may make it fail too.
const LINES: usize = 1000;
const MAX_TESTS: usize = 32;
/// The time limit of one play. After this long, the trial also begins no further test.
const TIME: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 5;

/// What came of one play of nonsense.
struct Attempt {
    is_accepted: bool,
    /// The judges' last lines, each after the name of its stream.
    printed: Vec<String>,
}

impl Judges {
    /// Fails if nonsense gets AC on every test that is tried. `test` gives each of the problem's `count` tests.
    ///
    /// A sound judge rejects the first play, and that ends the trial. Partial points count as a rejection.
    pub fn refuse_if_nonsense_passes(&self, count: usize, test: impl Fn(usize) -> Test) -> Result<()> {
        if !self.convention.accepts_by_default() {
            return Ok(());
        }
        let (mut launcher, began) = (Launcher::new()?, Instant::now());
        let mut printed = Vec::new();
        for (number, position) in positions(count).enumerate() {
            let attempt = self.attempt(&test(position), NONSENSE[number % NONSENSE.len()], &mut launcher);
            match attempt {
                Ok(attempt) if attempt.is_accepted => printed = attempt.printed,
                // A judge that cannot be started gives JE on every case, which says why.
                Ok(_) | Err(Error::Interactor(_)) => return Ok(()),
                Err(error) => return Err(error),
            }
            if number > 0 && began.elapsed() > TIME {
                break;
            }
        }
        let printed = if printed.is_empty() { " nothing".into() } else { format!(":\n  {}", printed.join("\n  ")) };
        bail!(
            "the judge accepts nonsense: it gave AC to a solver that only prints {} or {}\nit printed{printed}\nhint: {}",
            NONSENSE[0],
            NONSENSE[1],
            self.remedy()
        )
    }

    /// Runs the judges once without a contestant, for a caller that wants to see which files they write.
    pub fn rehearse(&self, test: &Test) -> Result<()> {
        match self.attempt(test, NONSENSE[0], &mut Launcher::new()?) {
            Ok(_) | Err(Error::Interactor(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    fn attempt(&self, test: &Test, nonsense: &str, launcher: &mut Launcher) -> Result<Attempt> {
        let scratch = launcher.scratch()?;
        let files = Files::new(test, scratch.path()).or_machine(UNWRITABLE)?;
        let judging = Judging { judges: self, setup: &test.setup, files: &files, limits: self.limits(TIME) };
        let mut dialogue = Dialogue::default();
        let mut interactor = judging.start_interactor(launcher)?;
        interactor.play_fixed_output(format!("{nonsense}\n").repeat(LINES).as_bytes(), &mut dialogue)?;
        let (end, stderr) = interactor.finish();
        let mut judgement = judging.interactors_judgement(end, &stderr);
        ensure!(!self.lacks_checker(&files), "{NEEDS_CHECKER}");

        let stdout = dialogue.recent().into_iter().filter_map(|line| Some(line.strip_prefix("< ")?.to_owned()));
        let mut printed = last_lines("stdout", stdout.collect());
        printed.extend(last_lines("stderr", crash_reports::excerpt(&stderr, false)));
        if judgement.objection.is_none()
            && let Some((checked, stderr)) = judging.run_checker(launcher)?
        {
            judgement = checked;
            printed.extend(last_lines("the checker's stderr", crash_reports::excerpt(&stderr, false)));
        }
        Ok(Attempt { is_accepted: is_accepted(&judgement), printed })
    }

    fn remedy(&self) -> String {
        let rule = "status 0 counts as AC whatever is printed";
        match self.rules {
            Some(_) => format!("{rule}, so make the package's interactor or checker exit with 1 on a wrong answer"),
            None => format!(
                "{rule}, so make it exit with 1 on a wrong answer. If it printed its usage, check its arguments and \
                 --convention; if the problem has a checker, name it with --checker"
            ),
        }
    }
}

fn is_accepted(judgement: &Judgement) -> bool {
    judgement.objection.is_none() && judgement.scorecard.shortfall.is_none()
}

fn last_lines(stream: &str, lines: Vec<String>) -> Vec<String> {
    lines[lines.len().saturating_sub(SHOWN_LINES)..].iter().map(|line| format!("{stream}: {line}")).collect()
}

/// The tests to try, spread evenly from the last to the first. Any output may be right on a trivial test, and those
/// tend to come first. A single test is tried with each kind of nonsense.
fn positions(count: usize) -> impl Iterator<Item = usize> {
    let tries = count.clamp(NONSENSE.len(), MAX_TESTS);
    (0..tries).rev().map(move |step| step * (count - 1) / (tries - 1))
}
