//! What every report says about review, the teacher's decisions, repairs and identical uploads.

use std::collections::BTreeMap;

use super::cells;
use crate::base::text::escaped;
use crate::results::{Decision, SubmissionResult};
use crate::scoring::Group;

pub const HEADING: &str = "Held for review";
pub const INSTRUCTIONS: &str = "These have no mark yet. To decide, paste their lines into decisions.toml in the grade folder, and remove the # before your choice.";

impl SubmissionResult {
    /// The lines for `decisions.toml`. Each choice is a comment, so that pasting them alone decides nothing.
    pub fn lines_to_paste(&self) -> Vec<String> {
        let quoted = |text: &str| escaped(toml::Value::from(text).to_string());
        if let Some(upload) = &self.upload_to_confirm {
            // The submission has an entry in `decisions.toml` already, so a second `[name]` line would be an error. A bare
            // `upload` line would join the entry of whoever was pasted before it, so this is a sentence.
            let (name, upload) = (quoted(&self.name), quoted(upload));
            return vec![format!(
                "# To keep your decision, find the entry of {name} and add the line: upload = {upload}"
            )];
        }
        let mut lines = vec![format!("[{}]", quoted(&self.name))];
        let files = self.candidates.iter().map(|file| format!("# main = {}  # then run grade again", quoted(file)));
        lines.extend(files);
        lines.extend(self.measured.map(|score| format!("# accept = true  # gives {}", cells::short_score(score))));
        lines.push(format!("# mark = {}  # or any other mark", cells::number(self.full_mark())));
        lines
    }

    /// Sentences about a total that is not the sum of its groups, each decision that changed its mark, and each repair
    /// to its sources. Both the teacher and the student see them.
    pub fn remarks(&self, scoring: &Group) -> Vec<String> {
        let repairs = self.repairs.iter().map(|repair| escaped(format!("Repaired in a copy: {repair}")));
        self.total_rule(scoring).into_iter().chain(self.decision_remarks()).chain(repairs).collect()
    }

    pub fn decision_remarks(&self) -> Vec<String> {
        let Some(Decision { main, accept, mark, adjust, note }) = &self.decision else { return Vec::new() };
        let mut remarks = Vec::new();
        remarks.extend(main.as_ref().map(|file| format!("The teacher chose {file} as the program.")));
        remarks.extend((*accept && mark.is_none()).then(|| "The teacher accepted what was measured.".into()));
        remarks.extend(mark.map(|mark| format!("The teacher gave the mark {}.", cells::number(mark))));
        remarks.extend(adjust.map(|points| format!("The teacher adjusted the mark by {points:+}.")));
        let measured = self.measured.filter(|_| self.score.is_some());
        remarks.extend(measured.map(|score| format!("The cases earned {}.", cells::short_score(score))));
        remarks.extend(note.iter().flat_map(|note| note.lines()).map(|line| format!("Teacher's note: {line}")));
        remarks.iter().map(escaped).collect()
    }
}

/// The submissions that are held for review, each with its index in the class and the reason.
pub fn held(class: &[SubmissionResult]) -> impl Iterator<Item = (usize, &SubmissionResult, String)> {
    class.iter().enumerate().filter_map(|(place, each)| Some((place, each, escaped(each.review.as_ref()?))))
}

/// A sentence for each set of submissions that have the very same files.
pub fn identical_uploads(class: &[SubmissionResult]) -> Vec<String> {
    let mut sets = BTreeMap::<&str, Vec<&str>>::new();
    for submission in class {
        if let Some(first) = &submission.identical {
            sets.entry(first).or_default().push(&submission.name);
        }
    }
    let sets = sets.into_values().filter(|names| names.len() > 1);
    sets.map(|names| format!("Identical uploads, each marked as usual: {}", escaped(names.join(", ")))).collect()
}
