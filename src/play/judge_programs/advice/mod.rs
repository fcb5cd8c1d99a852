//! Works out the options that a judge needs, so that the user does not have to try them in turn.

mod accept;
mod command;

use std::time::{Duration, Instant};

pub(super) use accept::accept_pattern;
pub(super) use command::command_with;

use super::conventions::recognition::{self, Call};
use super::trial::NONSENSE;
use super::{Input, JudgeOptions, Judges, Origin, Test, TestSetup};
use crate::process::Launcher;

/// The time limit of one try. A judge that hangs under one convention may work under the next.
const TIME: Duration = Duration::from_secs(3);
/// After this long, no further try begins.
const TOTAL_TIME: Duration = Duration::from_secs(10);

impl Judges {
    /// A hint with the whole command that calls this judge as it expects, found by playing nonsense in each usual way.
    pub fn fitting_command(&self, test: &Test) -> Option<String> {
        let (copy, mut launcher) = (copy_of(test)?, Launcher::new().ok()?);
        let first = matches!(test.input, Input::Text(_)).then(|| self.call_without_test()).flatten();
        let fitting = self.fitting_options(first, &copy, &mut launcher)?;
        self.hint_for(&fitting)
    }

    /// The call to try first if there are no tests. A command that ends in a number, as `judge.py 0` does, probably
    /// names a test set of Code Jam. Such a judge ignores further arguments, so it would also fit other calls.
    fn call_without_test(&self) -> Option<Call> {
        let Origin::Named(named) = &self.origin else { return None };
        named.words.last()?.parse::<u32>().is_ok().then_some(recognition::CODE_JAM_CALL)
    }

    /// A hint like that of [`Self::fitting_command`], but only if the judge's present options do not fit. It is worked
    /// out once for all cases.
    pub(super) fn better_command(&self, test: &Test) -> Option<String> {
        let Origin::Named(named) = &self.origin else { return None };
        let work_out = || {
            let (test, mut launcher) = (copy_of(test)?, Launcher::new().ok()?);
            if recognition::fits(&self.options, &self.attempt(&test, NONSENSE[0], TIME, &mut launcher).ok()?) {
                return None;
            }
            let fitting = self.fitting_options(None, &test, &mut launcher)?;
            // The trial has a folder of its own, so it may succeed with the very options that fail in the working folder.
            let hint = self.hint_for(&fitting).filter(|hint| Some(hint) != self.hint_for(&self.options).as_ref());
            hint.filter(|_| !recognition::fits_most_judges(&fitting))
        };
        named.better_command.get_or_init(work_out).clone()
    }

    fn fitting_options(&self, first: Option<Call>, test: &Test, launcher: &mut Launcher) -> Option<JudgeOptions> {
        let began = Instant::now();
        for &(convention, template, processes) in first.iter().chain(recognition::USUAL_CALLS) {
            let template = template.iter().map(Into::into).collect();
            // With wrong arguments, a judge may write files that it would otherwise put elsewhere.
            let options = JudgeOptions { template, processes, has_own_folder: true, ..JudgeOptions::new(convention) };
            let judges = Self { checker: None, ..self.with_options(options) };
            let attempt = judges.attempt(test, NONSENSE[0], TIME, launcher).ok()?;
            if recognition::fits(&judges.options, &attempt) {
                return Some(recognition::to_suggest(judges.options, &attempt));
            }
            if began.elapsed() > TOTAL_TIME {
                break;
            }
        }
        None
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
