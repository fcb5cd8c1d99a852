//! What was found when a submission's program was looked for.

use serde::{Deserialize, Serialize};

/// Which file of a submission was started. Where parts start different files, each field lists them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryPoint {
    /// Empty, as is `language`, if no program was found.
    pub file: String,
    pub language: String,
    /// Why a teacher must look at the submission before it has a mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<String>,
    /// The files among which the teacher may choose one to start.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub candidates: Vec<String>,
    /// Each change that was made to a copy of its sources so that they would build.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub repairs: Vec<String>,
}
