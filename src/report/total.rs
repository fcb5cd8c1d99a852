//! Says why the score of a package is not the sum of its groups' points.

use super::cells;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::SubmissionResult;
use crate::scoring::{Aggregation, Group, VerdictRule};

impl SubmissionResult {
    /// A sentence on why its cases earned something other than the sum of its groups, if they did.
    pub fn total_rule(&self, scoring: &Group) -> Option<String> {
        let (root, earned) = (scoring.aggregation()?, self.earned()?);
        let sum: f64 = self.groups.iter().map(|group| group.score).sum();
        let has_full_score = self.verdict == Verdict::Ac && root.max_score == Some(earned);
        if has_full_score || self.groups.is_empty() || cells::score(sum) == cells::score(earned) {
            return None;
        }
        let mut reasons = Vec::new();
        if root.is_zero_if_rejected && !self.verdict.is_scored() {
            reasons.push(format!("{}, and a rejected submission scores 0", rejection(scoring)));
        } else {
            self.add_reasons(scoring, &mut reasons);
        }
        if reasons.is_empty() {
            reasons.push("the package combines them by rules of its own".into());
        }
        let [earned, sum] = [earned, sum].map(cells::short_score);
        Some(escaped(format!("The total is {earned}, though the groups add up to {sum}: {}.", reasons.join("; "))))
    }

    /// Adds a reason for each rule other than a plain sum. It looks at `group` and at the groups inside it, as long as
    /// they hold one of `self.groups`, which are those that the report lists.
    fn add_reasons(&self, group: &Group, reasons: &mut Vec<String>) {
        let below = || self.groups.iter().filter(|listed| Group::is_within(&listed.name, &group.name));
        let Some(rules) = group.aggregation().filter(|_| below().next().is_some()) else { return };
        let name = if group.name.is_empty() { "the submission" } else { &group.name };
        if rules.ignores_sample && below().any(|listed| listed.name == "sample" && listed.score != 0.0) {
            reasons.push("the samples do not count".into());
        }
        if rules.is_zero_if_rejected && !group.name.is_empty() && below().any(|listed| !listed.verdict.is_scored()) {
            reasons.push(format!("{name} scores 0 if it is rejected"));
        }
        reasons.extend(combination(rules).map(|rule| format!("{name} {rule}")));
        group.groups.iter().for_each(|inner| self.add_reasons(inner, reasons));
    }
}

/// A clause that says why a package rejected a whole submission. It follows from the rules of the package's root and of
/// the group of its secret tests.
fn rejection(root: &Group) -> &'static str {
    let deciding = std::iter::once(root).chain(root.groups.iter().filter(|group| group.name == "secret"));
    let fails_if_a_member_fails = |rules: &Aggregation| {
        rules.grader.is_none() && !rules.accepts_if_any && rules.verdict != VerdictRule::AlwaysAccept
    };
    match deciding.filter_map(Group::aggregation).all(fails_if_a_member_fails) {
        true => "the package rejects a submission that fails any group that counts",
        false => "the package's rules reject this submission",
    }
}

fn combination(rules: &Aggregation) -> Option<&'static str> {
    if rules.grader.is_some() { Some("is scored by the package's grader") } else { rules.score.phrase_for_groups() }
}
