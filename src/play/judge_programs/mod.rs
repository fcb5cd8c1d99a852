//! Plays a test whose judge is an interactor, perhaps with a checker, in one pass or in several.

mod advice;
mod conventions;
mod files;
#[cfg(fuzzing)]
pub mod fuzzing;
mod judging;
mod options;
mod pass;
mod pattern;
mod placeholders;
mod scoring;
mod trial;

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub use conventions::{Convention, KATTIS_ACCEPTS, KATTIS_REJECTS};
use files::Files;
use judging::Judging;
pub use options::JudgeOptions;
use pass::Pass;
pub use pattern::Pattern;
pub use placeholders::Placeholder;
pub use scoring::{Award, CaseScoring};
use serde::Serialize;

use super::blame::Blame;
use super::keepers::Keepers;
use super::result::{PlayedCase, greatest};
use super::{Dialogue, Judgement, LaunchSpec};
use crate::base::cause::Cause;
use crate::base::error::{OrMachine, Result, ensure};
use crate::base::fault::Fault;
use crate::build::Program;
use crate::process::Launcher;
use crate::results::CaseUsage;

const UNWRITABLE: &str = "cannot write to the scratch folder";
const NEEDS_CHECKER: &str = "the interactor wrote to OUTPUT, but no checker reads it, so a wrong answer could get AC; \
                             name the problem's checker with --checker, or in a package's problem.xml. If the \
                             interactor alone decides, name a checker that only exits with 0";

const SIGNS_OF_A_MISSING_FILE: [&str; 3] = ["No such file", "FileNotFound", "NoSuchFile"];
const MISSING_FILE: &str = "this is not the contestant's fault; the judge runs in your working folder, so start the \
                            referee in the folder that has the judge's files, or make the judge find them from its \
                            own path";

/// The programs that judge someone else's problem.
pub struct Judges {
    pub options: JudgeOptions,
    interactor: Program,
    checker: Option<Program>,
    /// Outside a package, these are all the defaults.
    pub rules: PackageRules,
    origin: Origin,
}

/// Where the judges come from.
#[derive(Clone)]
enum Origin {
    Package,
    /// The user has named them, with `--interactor` or in `referee.toml`.
    Named(Arc<NamedJudge>),
}

struct NamedJudge {
    /// The interactor's command, up to its first placeholder.
    words: Vec<String>,
    /// See [`Judges::better_command`].
    better_command: OnceLock<Option<String>>,
}

/// What a package sets for all its tests. For each `None`, the referee's default holds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct PackageRules {
    /// The most passes that a test may take, if the problem is multi-pass.
    pub passes: Option<usize>,
    pub output_bytes: Option<u64>,
    pub judge_time: Option<Duration>,
    pub judge_memory_kib: Option<u64>,
    /// Whether the package's judge throws the interactor's OUTPUT away, so that no checker is missing.
    #[serde(skip)]
    pub discards_output: bool,
}

/// What the judge and the contestant are given for one case.
#[derive(Clone)]
pub struct Test {
    pub input: Input,
    pub answer: Option<PathBuf>,
    pub setup: TestSetup,
}

#[derive(Clone)]
pub enum Input {
    File(PathBuf),
    /// Written to a file when the case is played.
    Text(String),
}

/// What a package says of one test.
#[derive(Clone, Default)]
pub struct TestSetup {
    pub interactor_arguments: Vec<String>,
    pub checker_arguments: Vec<String>,
    pub contestant_arguments: Vec<String>,
    /// A folder whose content the contestant finds in its working folder.
    pub files: Option<PathBuf>,
    pub scoring: CaseScoring,
}

impl Judges {
    pub fn of_package(
        convention: Convention,
        interactor: Program,
        checker: Option<Program>,
        rules: PackageRules,
    ) -> Self {
        Self { options: JudgeOptions::new(convention), interactor, checker, rules, origin: Origin::Package }
    }

    /// Judges that the user has named. `words` are the interactor's command, up to its first placeholder.
    pub fn named(options: JudgeOptions, words: Vec<String>, interactor: Program, checker: Option<Program>) -> Self {
        let origin = Origin::Named(Arc::new(NamedJudge { words, better_command: OnceLock::new() }));
        Self { options, interactor, checker, rules: PackageRules::default(), origin }
    }

    /// The same programs, called in another way.
    fn with_options(&self, options: JudgeOptions) -> Self {
        let Self { interactor, checker, rules, origin, .. } = self;
        Self {
            options,
            interactor: interactor.clone(),
            checker: checker.clone(),
            rules: *rules,
            origin: origin.clone(),
        }
    }

    /// Whether the judges get a scratch folder for each case. Otherwise they run in the user's working folder.
    pub fn has_own_folder(&self) -> bool {
        self.is_from_package() || self.options.has_own_folder
    }

    fn is_from_package(&self) -> bool {
        matches!(self.origin, Origin::Package)
    }

    pub(super) fn play(
        &self,
        test: &Test,
        launch: LaunchSpec,
        for_seats: &Keepers,
        for_judges: &mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<PlayedCase> {
        let scratch = for_judges.scratch()?;
        let mut files = Files::new(test, scratch.path()).or_machine(UNWRITABLE)?;
        let program = launch.program.for_test(&test.setup.contestant_arguments, test.setup.files.as_deref())?;
        let launch = LaunchSpec { program: &program, ..launch };
        let max_passes = self.rules.passes;
        let (mut number, mut usage) = (1, CaseUsage::default());
        loop {
            let judging =
                Judging { judges: self, setup: &test.setup, files: &files, limits: self.limits(launch.limits.wall) };
            let pass = Pass { judging, launch, test };
            let mut played = pass.play(for_seats, for_judges, dialogue)?;
            // The limits hold for each pass, so the case is charged the most that any pass used.
            usage = greatest(usage, played.usage);
            played.usage = usage;
            let has_passed = played.blame() == Blame::Nobody;
            if has_passed && files.has_next_pass() {
                let excess = match max_passes {
                    Some(most) if number < most => {
                        files.begin_next_pass().or_machine(UNWRITABLE)?;
                        dialogue.note_next_pass();
                        number += 1;
                        continue;
                    }
                    Some(most) => format!("asked for more than the {most} passes of `validation_passes`"),
                    None => "asked for another pass, which only a multi-pass package may".to_owned(),
                };
                played.judgement = self.failure("interactor", &excess, "");
            }
            if max_passes.is_some() {
                let position = format!("pass {number}");
                played.judgement.objection = played.judgement.objection.map(|fault| fault.at(&position));
                let for_students = played.judgement.student_message.as_mut();
                if let Some(message) = for_students.filter(|_| played.judgement.objection.is_some()) {
                    *message = format!("{position}: {message}");
                }
                played.judgement.position = position;
            }
            ensure!(!(has_passed && self.lacks_checker(&files)), "{NEEDS_CHECKER}");
            dialogue.note_images(files.feedback_folder(), has_passed && played.judgement.scorecard.shortfall.is_none());
            return Ok(played);
        }
    }

    /// An interactor that writes to OUTPUT leaves the verdict to a checker, so its own acceptance means nothing.
    fn lacks_checker(&self, files: &Files) -> bool {
        let may_need_one = self.options.convention.traits().has_checker;
        may_need_one && self.checker.is_none() && files.has_output() && !self.rules.discards_output
    }

    /// The JE of a judge that failed. `role` is "interactor" or "checker", and `said` is its own message, if any.
    fn failure(&self, role: &str, failure: &str, said: &str) -> Judgement {
        let message = format!("the {role} {failure}{}{said}", if said.is_empty() { "" } else { ": " });
        let suspects = if self.is_from_package() { "the package" } else { &format!("the {role} and --convention") };
        let lacks_file = SIGNS_OF_A_MISSING_FILE.iter().any(|sign| said.contains(sign));
        let hint = match lacks_file && !self.has_own_folder() {
            true => MISSING_FILE.to_owned(),
            false => format!("this is not the contestant's fault; check {suspects}"),
        };
        // Students do not see `failure` either, because it may quote the judge, as in `gave "x" as the score`.
        let student_message = Some(format!("the {role} failed"));
        Judgement {
            objection: Some(Fault::new(Cause::JudgeFailed, message).with_advice_for_teacher(hint)),
            student_message,
            ..Judgement::default()
        }
    }
}
