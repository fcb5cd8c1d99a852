//! Records which file of a submission was run as its program, and any doubt about that choice.

use serde::{Deserialize, Serialize};

/// The file of a submission that was run. If the parts of an assignment ran different files, each field lists them all.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct EntryPoint {
    /// The file's path in the submission. This and `language` are empty if no program was found.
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

/// A reason for review may list the mark that each candidate file would earn. The list is put between these delimiters,
/// so that it can be cut out of what students see.
const MARKS_OPEN: &str = " [marks: ";
const MARKS_CLOSE: char = ']';

impl EntryPoint {
    /// A reason for review, followed by the mark that each of these files would earn.
    pub fn review_with_marks(reason: &str, marks: &[(String, Option<f64>)]) -> String {
        let mark = |(file, mark): &(String, Option<f64>)| {
            let mark = mark.map_or("no score".into(), |mark| format!("{mark:.2}"));
            format!("{} {mark}", file.replace(MARKS_CLOSE, ")"))
        };
        format!("{reason}{MARKS_OPEN}{}{MARKS_CLOSE}", Vec::from_iter(marks.iter().map(mark)).join(", "))
    }

    /// Removes the marks from a reason for review, because they include the points of hidden parts.
    pub fn review_for_students(review: &str) -> String {
        let mut pieces = review.split(MARKS_OPEN);
        let first = pieces.next().unwrap_or_default();
        let rests = pieces.map(|piece| piece.split_once(MARKS_CLOSE).map_or("", |(_, rest)| rest));
        std::iter::once(first).chain(rests).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn students_see_no_mark_whatever_their_files_are_called() {
        for file in ["a.py", "a].py", "a [marks: ].py", "a [marks: .py"] {
            let review = EntryPoint::review_with_marks(file, &[(file.into(), Some(12.0)), ("b.py".into(), Some(99.0))]);
            let shown = EntryPoint::review_for_students(&format!("{review}. And more"));
            assert!(review.contains("12.00, b.py 99.00"), "{review}");
            assert!(!shown.contains(|it: char| it.is_ascii_digit()) && shown.ends_with("And more"), "{shown}");
        }
    }
}
