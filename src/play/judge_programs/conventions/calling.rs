//! How each convention calls its judge, and which options go with it.

use std::ffi::OsString;

use strum::VariantArray;

use super::Convention;
use crate::play::judge_programs::files::Files;

/// What the rest of the referee must know about a convention. Code outside this folder reads these fields, and never
/// asks which convention it has.
#[derive(Clone, Copy)]
pub struct Traits {
    link: Link,
    /// Whether the judge is given a test. If not, it has its tests built in, and plays them all in one case.
    pub takes_test: bool,
    /// Whether the judge may write a file OUTPUT, and leave the verdict to a checker that reads it.
    pub has_checker: bool,
    /// Whether the judge leaves its messages and its score in a feedback folder, as files with Kattis's names.
    pub has_feedback_files: bool,
    /// Whether exit status 0 means "accepted". Any program that ends normally would then accept, so such a judge is
    /// first tried on nonsense.
    pub accepts_with_status_0: bool,
    /// Whether the judge may reject only in words or with a traceback, whatever its exit status.
    pub may_reject_in_words: bool,
    /// Whether the judge prints its score on stderr, perhaps amid a long log.
    pub has_score_in_stderr: bool,
}

/// How a judge reaches the solver, unless its command has `{solver}`.
#[derive(Clone, Copy, PartialEq)]
enum Link {
    /// Through its own stdin and stdout.
    Stdio,
    /// It starts the solver itself.
    StartsSolver,
    /// Through a pair of FIFOs for each process of the solver. The paths of those are its only arguments.
    Fifos,
}

impl Traits {
    pub fn starts_solver(self) -> bool {
        self.link == Link::StartsSolver
    }

    pub fn uses_fifos(self) -> bool {
        self.link == Link::Fifos
    }
}

impl Convention {
    pub fn traits(self) -> Traits {
        let plain = Traits {
            link: Link::Stdio,
            takes_test: true,
            has_checker: false,
            has_feedback_files: false,
            accepts_with_status_0: false,
            may_reject_in_words: false,
            has_score_in_stderr: false,
        };
        match self {
            Self::Kattis => Traits { has_feedback_files: true, ..plain },
            Self::Testlib => Traits { has_checker: true, accepts_with_status_0: true, ..plain },
            Self::CodeJam => Traits { takes_test: false, accepts_with_status_0: true, ..plain },
            Self::Exit => Traits { accepts_with_status_0: true, may_reject_in_words: true, ..plain },
            Self::AtCoder => Traits { link: Link::StartsSolver, has_score_in_stderr: true, ..plain },
            Self::Cms => Traits { link: Link::Fifos, ..plain },
        }
    }

    /// The arguments of a judge whose command has no placeholder. `solver` is the word that starts a stand-in.
    pub(in crate::play::judge_programs) fn arguments(self, files: &Files, solver: OsString) -> Vec<OsString> {
        match self {
            Self::Kattis => files.kattis_arguments(),
            Self::Testlib => files.testlib_arguments(),
            Self::Exit => vec![files.input().into()],
            Self::AtCoder => vec![solver],
            Self::CodeJam | Self::Cms => Vec::new(),
        }
    }

    /// Names the conventions whose traits pass a test, for a message: "testlib", or "kattis, exit and cms" if
    /// `conjunction` is "and".
    pub fn listed(conjunction: &str, passes: impl Fn(Traits) -> bool) -> String {
        let passing = Self::VARIANTS.iter().filter(|convention| passes(convention.traits()));
        let mut names: Vec<String> = passing.map(Self::to_string).collect();
        let last = names.pop().unwrap_or_default();
        if names.is_empty() { last } else { format!("{} {conjunction} {last}", names.join(", ")) }
    }
}
