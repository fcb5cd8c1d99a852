//! What a teacher has decided about one submission.

use std::ops::Not;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Decision {
    /// The file to start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub main: Option<String>,
    /// Whether a review ends with what was measured.
    #[serde(skip_serializing_if = "Not::not")]
    pub accept: bool,
    /// Takes the place of what was measured.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mark: Option<f64>,
    /// Is added to the mark.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub adjust: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
}
