//! Plays one case, in which a judge plays against one or more *seats*. A seat is one process tree of the contestant.
//!
//! A [`Worker`] starts the case. `exchange` is the loop that moves bytes between the seats and the judge, which is one of
//! our games (`built_in`) or a program (`interactor`). A `wiring` says how that program is connected to its seats, and
//! `judge_programs` how it is started and how its verdict is read. At the end, `blame` decides whose fault a failure is.

mod blame;
mod built_in;
mod crash_reports;
mod dialogue;
mod exchange;
mod faults;
mod interactor;
mod joined;
mod judge_programs;
mod judge_side;
mod keepers;
mod machine;
#[cfg(test)]
mod races;
mod reply_timer;
mod result;
mod sample;
mod seat;
mod stream_files;
pub mod transcript;
mod waiting;
mod wiring;
mod worker;

pub use built_in::BuiltIn;
#[cfg(fuzzing)]
pub use crash_reports::{diagnose, excerpt};
pub use dialogue::Dialogue;
pub use faults::too_much_output;
pub use joined::JoinOutcome;
#[cfg(fuzzing)]
pub use judge_programs::fuzzing::rulings;
pub use judge_programs::{
    Award, CaseScoring, Convention, Input, JudgeOptions, Judges, KATTIS_ACCEPTS, KATTIS_REJECTS, PackageRules, Pattern,
    Placeholder, Test, TestSetup,
};
pub use judge_side::State;
pub use result::{Judgement, ProcessReport, case_result};
pub use sample::Sample;
pub use stream_files::{SavedStreams, StreamFiles};
pub use worker::{CaseJudge, LaunchSpec, Worker, unplayed};
