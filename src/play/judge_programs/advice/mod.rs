//! Works out the options that a judge needs, so that the user does not have to try them in turn.

mod accept;
mod command;

use std::time::{Duration, Instant};

pub(super) use accept::accept_pattern;
pub(super) use command::command_with;

use super::conventions::{atcoder, cms};
use super::trial::{Attempt, NONSENSE};
use super::{Convention, Input, JudgeOptions, Judges, KATTIS_ACCEPTS, KATTIS_REJECTS, Origin, Test, TestSetup};
use crate::play::crash_reports;
use crate::process::Launcher;

/// The time limit of one try. A judge that hangs under one convention may work under the next.
const TIME: Duration = Duration::from_secs(3);
/// After this long, no further try begins.
const TOTAL_TIME: Duration = Duration::from_secs(10);

/// The ways of calling a judge that contests use, in the order in which they are tried: a convention, the placeholders
/// and the number of processes. Those with the surest signs come first.
const USUAL_CALLS: [(Convention, &[&str], usize); 9] = [
    (Convention::Kattis, &[], 1),
    // A tool whose `-f` is optional would also fit the next call, and then ignore the test.
    (Convention::Exit, &["-f", "{input}", "{solver}"], 1),
    (Convention::Exit, &["{solver}"], 1),
    (Convention::Cms, &[], 1),
    (Convention::Cms, &[], 2),
    (Convention::Testlib, &[], 1),
    (Convention::Exit, &["{input}", "{solver}"], 1),
    (Convention::Exit, &["{input}"], 1),
    (Convention::CodeJam, &[], 1),
];

impl Judges {
    /// A hint with the whole command that calls this judge as it expects, found by playing nonsense in each usual way.
    pub fn fitting_command(&self, test: &Test) -> Option<String> {
        self.hint_for(&self.fitting_options(&copy_of(test)?, &mut Launcher::new().ok()?)?)
    }

    /// The same, but only if the judge's present options do not fit. It is worked out once for all cases.
    pub(super) fn better_command(&self, test: &Test) -> Option<String> {
        let Origin::Named(named) = &self.origin else { return None };
        let work_out = || {
            let (test, mut launcher) = (copy_of(test)?, Launcher::new().ok()?);
            if self.fits(&self.attempt(&test, NONSENSE[0], TIME, &mut launcher).ok()?) {
                return None;
            }
            let fitting = self.fitting_options(&test, &mut launcher)?;
            // These last two fit almost any judge that talks on stdout, so they are no reason to doubt the user.
            let is_vague =
                !fitting.starts_solver() && matches!(fitting.convention, Convention::Exit | Convention::CodeJam);
            self.hint_for(&fitting).filter(|_| !is_vague)
        };
        named.better_command.get_or_init(work_out).clone()
    }

    fn fitting_options(&self, test: &Test, launcher: &mut Launcher) -> Option<JudgeOptions> {
        let began = Instant::now();
        for (convention, template, processes) in USUAL_CALLS {
            let template = template.iter().map(Into::into).collect();
            // With wrong arguments, a judge may write files that it would otherwise put elsewhere.
            let options = JudgeOptions { template, processes, has_own_folder: true, ..JudgeOptions::new(convention) };
            let judges = Self { checker: None, ..self.with_options(options) };
            let attempt = judges.attempt(test, NONSENSE[0], TIME, launcher).ok()?;
            if judges.fits(&attempt) {
                let mut options = judges.options;
                if options.starts_solver() && atcoder::written_score(&attempt.printed.stderr).is_some() {
                    options.convention = Convention::AtCoder;
                    // That convention adds `{solver}` by itself.
                    if options.template.len() == 1 {
                        options.template.clear();
                    }
                }
                return Some(options);
            }
            if began.elapsed() > TOTAL_TIME {
                break;
            }
        }
        None
    }

    /// Whether the judge behaved as one does that is called in the way that it expects.
    fn fits(&self, attempt: &Attempt) -> bool {
        let Attempt { status, traffic, printed, .. } = attempt;
        let has_crashed = crash_reports::diagnose(&printed.stderr).is_some();
        let has_talked =
            traffic.has_spoken && !attempt.has_line_with("usage") && !attempt.has_line_with("stdout: error");
        match self.options.convention {
            Convention::Kattis => matches!(status, Some(KATTIS_ACCEPTS | KATTIS_REJECTS)),
            _ if self.options.starts_solver() => traffic.seats > 0,
            Convention::Cms => traffic.has_spoken && cms::outcome(printed).is_ok_and(|it| (0.0..=1.0).contains(&it)),
            Convention::Testlib => {
                let has_its_words =
                    !printed.stderr.is_empty() && !self.options.convention.looks_like_crash(&printed.stderr);
                attempt.has_output || (has_talked && matches!(status, Some(1 | 2 | 4 | 7 | 8)) && has_its_words)
            }
            _ => has_talked && status.is_some() && !has_crashed,
        }
    }

    fn hint_for(&self, fitting: &JudgeOptions) -> Option<String> {
        let Origin::Named(named) = &self.origin else { return None };
        let mut words = named.words.clone();
        words.extend(fitting.template.iter().map(|word| word.to_string_lossy().into_owned()));
        // Quotes inside the option are read in the same way on every system, and a placeholder needs none.
        let quoted = |word: &String| if word.contains([' ', '\'']) { format!("\"{word}\"") } else { word.clone() };
        let interactor =
            if words.len() == 1 { words.remove(0) } else { Vec::from_iter(words.iter().map(quoted)).join(" ") };
        let processes = Some(fitting.processes.to_string()).filter(|_| fitting.processes > 1);
        let options = [
            ("interactor", Some(interactor)),
            ("convention", Some(fitting.convention.to_string())),
            ("processes", processes),
        ];
        Some(format!("this judge fits --convention {}, so {}", fitting.convention, command_with(&options)))
    }
}

/// A judge that is called in a wrong way may write to a file that it should read, so it gets no file of the user's.
fn copy_of(test: &Test) -> Option<Test> {
    let input = match &test.input {
        Input::File(path) => String::from_utf8_lossy(&std::fs::read(path).ok()?).into_owned(),
        Input::Text(text) => text.clone(),
    };
    Some(Test { input: Input::Text(input), answer: None, setup: TestSetup::default() })
}
