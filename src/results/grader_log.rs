//! The answers that a package's grader has given for one submission. A grade folder keeps them, so that it can be
//! scored without the package.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::verdict::Verdict;
use crate::scoring::Outcome;

/// One question to the grader, which is its arguments and the members of a group, and the outcome that it gave.
#[derive(Clone, Serialize, Deserialize)]
pub struct GraderAnswer {
    pub arguments: Vec<String>,
    pub members: Vec<Outcome>,
    #[serde(rename = "ruling")]
    pub outcome: Outcome,
    /// How the grader failed. The outcome is then JE.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failure: Option<String>,
}

/// Remembers each answer, so that a grader that is not deterministic cannot skip cases with one answer and then score
/// them with another.
#[derive(Default)]
pub struct GraderLog(Mutex<Vec<GraderAnswer>>);

impl GraderLog {
    pub fn of(answers: Vec<GraderAnswer>) -> Self {
        Self(Mutex::new(answers))
    }

    /// `ask` runs the grader, and is called only for a new question.
    pub fn answer(&self, arguments: &[String], members: &[Outcome], ask: impl FnOnce() -> Result<Outcome>) -> Outcome {
        let mut answers = self.answers();
        if let Some(known) = answers.iter().find(|known| known.arguments == arguments && known.members == members) {
            return known.outcome;
        }
        let answer = ask();
        let failure = answer.as_ref().err().map(Error::to_string);
        let outcome = answer.unwrap_or(Outcome::failed(Verdict::Je));
        answers.push(GraderAnswer { arguments: arguments.into(), members: members.into(), outcome, failure });
        outcome
    }

    pub fn first_failure(&self) -> Option<String> {
        self.answers().iter().find_map(|answer| answer.failure.clone())
    }

    pub fn answers(&self) -> MutexGuard<'_, Vec<GraderAnswer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
