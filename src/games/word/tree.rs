//! A strategy, written out as a decision tree.

use serde::{Serialize, Serializer};

use super::rules::Answer;

/// What to guess, and how to go on after each answer.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DecisionTree {
    pub guess: String,
    /// Whether the guess is one of the words that are still possible here.
    pub is_secret: bool,
    /// One for each answer other than `correct` that can come, in ascending order.
    #[serde(serialize_with = "by_answer")]
    pub branches: Vec<(Answer, DecisionTree)>,
}

/// Serialises the branches as an object whose keys are `"x y"`.
fn by_answer<S: Serializer>(branches: &[(Answer, DecisionTree)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(branches.iter().map(|(answer, next)| (format!("{} {}", answer.common, answer.placed), next)))
}
