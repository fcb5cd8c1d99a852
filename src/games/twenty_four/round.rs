//! A round's result, as it stands in the JSON.

use serde::{Deserialize, Serialize};

use crate::games::share::RoundTally;

/// The most entries in one of a round's lists.
pub const MAX_LISTED: usize = 30;
/// How many of a case's first rounds have lists.
pub const ROUNDS_WITH_LISTS: usize = 100;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Round {
    #[serde(flatten)]
    pub tally: RoundTally,
    /// The hand, written as `--hand` takes it.
    pub hand: String,
    /// The number to make. Earlier releases stored it only among the settings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<i64>,
    /// The solutions that were found, as the contestant wrote them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub solutions: Vec<String>,
    /// The solutions that were not found, simplest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missed: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rejected: Vec<Rejection>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rejection {
    pub guess: String,
    /// The status, as on the `RESULT` line.
    pub status: String,
    pub reason: String,
}
