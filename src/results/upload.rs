//! What a course system's download says about a submission besides its files.

use serde::{Deserialize, Serialize};

/// Whose upload a submission is, and whether it was late. Every field is `None` for a submission from a plain folder.
/// In JSON, these fields stand among those of the submission itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct UploadDetails {
    /// The student's id in the course system.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late: Option<bool>,
    /// The course system that gave the id: `canvas`, `moodle` or `blackboard`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub system: Option<String>,
    /// A second possible id, if the names of the files can be read in two ways. The roster shows which is right.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub other_id: Option<String>,
}
