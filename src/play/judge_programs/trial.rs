//! Tries a judge on nonsense before it judges anyone.
//!
//! Where status 0 means "accepted", every program that ends normally accepts: one that only printed its usage, one
//! that gives its verdict in words, and one that leaves the verdict to a checker. Such a judge must be refused.

use std::time::{Duration, Instant};

use super::advice::{accept_pattern, command_with};
use super::files::Files;
use super::judging::Judging;
use super::{Judges, NEEDS_CHECKER, Origin, Test, UNWRITABLE};
use crate::base::error::{Error, OrMachine, Result, bail, ensure};
use crate::play::interactor::{Printed, Traffic};
use crate::play::{Dialogue, crash_reports};
use crate::process::{Launcher, shell};

/// The wrong answers on which a judge is tried. They are numbers, because a judge that fails to parse a word would seem
/// to have rejected it. They differ in sign and parity, because a judge may be right to accept any number that is small
/// enough, or any that is odd.
pub(super) const NONSENSE: [&str; 2] = ["-987654321", "918273646"];
/// How often the nonsense line is repeated. A judge of many rounds must not run out of input, because it might then
/// fail for that reason and seem to have rejected the nonsense.
const LINES: usize = 1000;
const MAX_TESTS: usize = 32;
/// The time limit of one play. After this long, the trial also begins no further test.
const TIME: Duration = Duration::from_secs(10);
const SHOWN_LINES: usize = 5;
const FOLLOW_USAGE: &str = "write --interactor as its usage says, with {input} and {solver}, and check --tests";

/// The result of playing nonsense against the judge once.
pub(super) struct Attempt {
    is_accepted: bool,
    /// The interactor's exit status, if it exited by itself.
    pub status: Option<i32>,
    pub traffic: Traffic,
    pub printed: Printed,
    /// Whether it wrote to OUTPUT.
    pub has_output: bool,
    lacks_checker: bool,
    /// The judges' last lines, each after the name of its stream.
    shown: Vec<String>,
}

impl Attempt {
    /// Whether one of the lines that are shown holds this text, which must be in lower case.
    pub fn has_line_with(&self, text: &str) -> bool {
        self.shown.iter().any(|line| line.to_lowercase().contains(text))
    }

    /// What the judges printed, worded to follow "it printed".
    fn shown(&self) -> String {
        if self.shown.is_empty() { " nothing".into() } else { format!(":\n  {}", self.shown.join("\n  ")) }
    }
}

impl Judges {
    /// Fails if nonsense gets AC on every test that is tried, or if the judge is to start the solver and never does.
    /// `test` gives each of the problem's `count` tests.
    ///
    /// A sound judge rejects the first play, and that ends the trial. Partial points or a score count as a rejection.
    pub fn refuse_if_nonsense_passes(&self, count: usize, test: impl Fn(usize) -> Test) -> Result<()> {
        let must_reject = self.options.convention.traits().accepts_with_status_0 && self.options.score.is_none();
        if !must_reject && !self.options.starts_solver() {
            return Ok(());
        }
        let (mut launcher, began) = (Launcher::new()?, Instant::now());
        let (mut accepted, mut without_solver) = (None, None);
        for (number, position) in positions(count).enumerate() {
            let attempt = match self.attempt(&test(position), NONSENSE[number % NONSENSE.len()], TIME, &mut launcher) {
                // A judge that cannot be started gives JE on every case, which says why.
                Err(Error::Interactor(_)) => return Ok(()),
                attempt => attempt?,
            };
            ensure!(!attempt.lacks_checker, "{NEEDS_CHECKER}");
            match attempt {
                Attempt { traffic: Traffic { seats: 0, .. }, .. } => without_solver = Some(attempt),
                _ if must_reject && (attempt.is_accepted || self.needs_accept(&attempt)) => accepted = Some(attempt),
                _ => return Ok(()),
            }
            if number > 0 && began.elapsed() > TIME {
                break;
            }
        }
        let better_command = self.better_command(&test(count - 1));
        match (accepted, without_solver) {
            (Some(attempt), _) => bail!(
                "the judge accepts nonsense: it gave AC to a solver that only prints {} or {}\nit printed{}\nhint: {}",
                NONSENSE[0],
                NONSENSE[1],
                attempt.shown(),
                better_command.unwrap_or_else(|| self.remedy(&attempt))
            ),
            (None, Some(attempt)) => bail!(
                "the judge never started the solver\nit printed{}\nhint: {}",
                attempt.shown(),
                better_command.as_deref().unwrap_or(FOLLOW_USAGE)
            ),
            (None, None) => Ok(()),
        }
    }

    /// Whether the judge exited with 0, and rejected the nonsense only in words that `--convention exit` happens to
    /// know. It may use unknown words for other mistakes, which would then get AC, so it needs `--accept`. The
    /// exception is a tool that prints a traceback to reject, and nothing to accept.
    fn needs_accept(&self, attempt: &Attempt) -> bool {
        let Origin::Named(named) = &self.origin else { return false };
        let may_reject_in_words = self.options.convention.traits().may_reject_in_words && self.options.accept.is_none();
        let has_only_traceback = || {
            crash_reports::diagnose(&attempt.printed.stderr).is_some()
                && accept_pattern(&named.words, &attempt.printed).is_none()
        };
        may_reject_in_words && self.checker.is_none() && attempt.status == Some(0) && !has_only_traceback()
    }

    /// Runs the judges once without a contestant, for a caller that wants to see which files they write.
    pub fn rehearse(&self, test: &Test) -> Result<()> {
        match self.attempt(test, NONSENSE[0], TIME, &mut Launcher::new()?) {
            Ok(attempt) if attempt.lacks_checker => bail!("{NEEDS_CHECKER}"),
            Ok(_) | Err(Error::Interactor(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub(super) fn attempt(
        &self,
        test: &Test,
        nonsense: &str,
        time: Duration,
        launcher: &mut Launcher,
    ) -> Result<Attempt> {
        let scratch = launcher.scratch()?;
        let files = Files::new(test, scratch.path()).or_machine(UNWRITABLE)?;
        let judging = Judging { judges: self, setup: &test.setup, files: &files, limits: self.limits(time) };
        let mut dialogue = Dialogue::default();
        let mut interactor = judging.start_interactor(launcher)?;
        interactor.play_fixed_output(format!("{nonsense}\n").repeat(LINES).as_bytes(), &mut dialogue)?;
        let (traffic, uses_stdout) = (interactor.traffic(), interactor.uses_stdout());
        let (end, printed) = interactor.finish();
        let mut judgement = judging.interactors_judgement(end, &printed);

        let sent = dialogue.recent().into_iter().filter_map(|line| Some(line.strip_prefix("< ")?.to_owned()));
        let stdout = if uses_stdout { sent.collect() } else { crash_reports::excerpt(printed.end_of_stdout(), false) };
        let mut shown = last_lines("stdout", stdout);
        shown.extend(last_lines("stderr", crash_reports::excerpt(&printed.stderr, false)));
        if judgement.objection.is_none()
            && let Some((checked, stderr)) = judging.run_checker(launcher)?
        {
            judgement = checked;
            shown.extend(last_lines("the checker's stderr", crash_reports::excerpt(&stderr, false)));
        }
        Ok(Attempt {
            is_accepted: judgement.is_fully_accepted(),
            status: end.status(),
            traffic,
            printed,
            has_output: files.has_output(),
            lacks_checker: self.lacks_checker(&files),
            shown,
        })
    }

    fn remedy(&self, attempt: &Attempt) -> String {
        let rule = "status 0 counts as AC whatever is printed";
        let Origin::Named(named) = &self.origin else {
            return format!("{rule}, so make the package's interactor or checker exit with 1 on a wrong answer");
        };
        if attempt.has_line_with("usage") {
            return format!("{rule}; {FOLLOW_USAGE}");
        }
        if attempt.has_output && self.checker.is_none() {
            return format!(
                "{rule}, and --accept does not read the file that it writes. Name the problem's checker with --checker. If \
                 that file holds the verdict, write /dev/stderr in place of {{output}}, and add --accept"
            );
        }
        if let Some(accept) = &self.options.accept {
            return format!(
                "--accept {} also matches what it prints for a wrong answer",
                shell::quote(&accept.to_string())
            );
        }
        match accept_pattern(&named.words, &attempt.printed) {
            Some(pattern) => {
                let option = format!("--accept '{pattern}'");
                format!("{rule}, so it needs {option}; {}", command_with(&[("accept", Some(pattern))]))
            }
            None => format!(
                "{rule}, so add --accept with the line that it prints for a right answer, as in --accept '^Success', or \
                 make it exit with 1 on a wrong one. If the problem has a checker, name it with --checker"
            ),
        }
    }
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
