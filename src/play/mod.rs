//! Plays one case. `play` is the loop between a contestant's process and an [`Opponent`], and `blame` decides whose
//! fault a failure is.

mod blame;
mod built_in;
mod dialogue;
mod exchange;
mod faults;
mod interactor;
mod machine;
mod opponent;
mod outside;
#[cfg(test)]
mod races;
mod reply_timer;
mod result;
mod saved;
mod trace;
pub mod transcript;
mod waiting;
mod worker;

pub use built_in::BuiltIn;
pub use dialogue::Dialogue;
pub use faults::too_much_output;
pub use opponent::{Opponent, State};
#[cfg(fuzzing)]
pub use outside::fuzzing::rulings;
pub use outside::{
    Award, CaseScoring, Convention, Input, Judges, KATTIS_ACCEPTS, KATTIS_REJECTS, PackageRules, Test, TestSetup,
};
pub use result::{Assessment, Played, ProcessReport, case_result};
pub use saved::{SavedStreams, StreamFiles};
#[cfg(fuzzing)]
pub use trace::{diagnose, excerpt};
pub use worker::{LaunchSpec, Session, Worker, unplayed};
