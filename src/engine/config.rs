//! How the engine is to judge. It is plain data, which a command makes from its options.

use std::collections::HashMap;
use std::path::Path;

use crate::base::verdict::Verdict;
use crate::play::StreamFiles;
use crate::results::CaseResult;

#[derive(Clone, Copy)]
pub struct Config<'a> {
    /// How many builds or cases may run at once.
    pub jobs: usize,
    pub stop_rule: StopRule,
    pub on_error: OnError,
    /// Whether the cases are counted on a progress bar.
    pub shows_progress: bool,
    /// Whether `Event::CaseFinished` comes with the transcript.
    pub sends_transcripts: bool,
    /// Whether the result of an AC case keeps the dialogue with an interactor and its images, as other results do.
    pub keeps_dialogues: bool,
    /// Whether each line of a dialogue is sent as an `Event::Line`.
    pub sends_lines: bool,
    /// Whether a failure must come with its dialogue. That can cost a second play of the case.
    pub explains_failures: bool,
    /// The files that get the exact bytes of each case, by the name of the case.
    pub stream_files: Option<&'a HashMap<String, StreamFiles>>,
    /// The folders of `--transcript` and `--save`. What changes there is not the work of a judge or a solver.
    pub output_folders: [Option<&'a Path>; 2],
}

/// When to stop before all cases are played. No case after the one that stops the run counts.
#[derive(Clone, Copy, PartialEq)]
pub enum StopRule {
    Never,
    /// At the first case that is not AC.
    FirstNotAccepted,
    /// At the first case that is neither AC nor PA.
    FirstWithoutScore,
}

/// What to do when a program cannot be built or started, or a package's grader fails.
#[derive(Clone, Copy, PartialEq)]
pub enum OnError {
    /// End all judging with the error, which the user can then fix.
    Stop,
    /// Give that contestant CE or JE, and go on with the others.
    GiveVerdict,
}

impl Config<'_> {
    /// Plays every case, stops at an error, and records nothing.
    pub fn with_jobs(jobs: usize) -> Self {
        Self {
            jobs,
            stop_rule: StopRule::Never,
            on_error: OnError::Stop,
            shows_progress: true,
            sends_transcripts: false,
            keeps_dialogues: false,
            sends_lines: false,
            explains_failures: true,
            stream_files: None,
            output_folders: [None; 2],
        }
    }
}

impl StopRule {
    pub fn stops_at(self, case: &CaseResult) -> bool {
        match self {
            Self::Never => false,
            Self::FirstNotAccepted => case.verdict != Verdict::Ac,
            Self::FirstWithoutScore => !case.verdict.is_scored(),
        }
    }
}
