//! What a teacher has decided about one submission.

use std::ops::Not;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// The file that is run as the submission's program.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    /// Whether a submission that is held for review gets the score that its cases earned.
    #[serde(skip_serializing_if = "Not::not")]
    pub accept: bool,
    /// A mark that replaces the score that the cases earned.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<f64>,
    /// Points that are added to the mark. A penalty is negative.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}
