//! What a table of parts says of each part of an assignment or group of a package, so that its points can be checked.

use super::cells;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::SubmissionResult;
use crate::scoring::{FULL_SCORE, Group, GroupResult, Part};

/// What is shown in place of the verdict of a group that a package has skipped.
pub const SKIPPED: &str = "skipped";
/// The heading of the column that [`SubmissionResult::has_scores_by_round`] calls for, and what it means.
pub const COUNTS_FOR: &str = "counts for";
pub const COUNTS_FOR_MEANING: &str =
    "what the case adds to its part's mean. In a part that is marked by round, each round has an equal share of it.";
const USUAL_DECIMALS: usize = 2;
const MAX_DECIMALS: usize = 6;

impl SubmissionResult {
    /// The sum of its parts' points, if that is what its cases earned. A package may combine its groups in other ways.
    pub fn sum_of_parts(&self) -> Option<f64> {
        let sum: f64 = self.groups.iter().map(|group| group.score).sum();
        self.earned().filter(|earned| self.groups.len() > 1 && (earned - sum).abs() <= 1e-9 * earned.abs().max(1.0))
    }

    /// The number of decimals with which the parts add up to the total. With two, 29.17 and 31.82 may make 60.98.
    pub fn decimals_of_parts(&self) -> usize {
        let Some(total) = self.sum_of_parts() else { return USUAL_DECIMALS };
        // Whole numbers of the last decimal place are added, so that the sum is exactly the one that a reader gets.
        let digits = |points: f64, decimals: usize| format!("{points:.decimals$}").replace('.', "").parse::<i64>().ok();
        let adds_up = |&decimals: &usize| {
            let mut parts = self.groups.iter().map(|group| digits(group.score, decimals));
            let sum = parts.try_fold(0i64, |sum, part| sum.checked_add(part?));
            let hundredth = 10i64.pow((decimals - USUAL_DECIMALS) as u32);
            sum.map(|sum| sum.saturating_add(hundredth / 2).div_euclid(hundredth)) == digits(total, USUAL_DECIMALS)
        };
        (USUAL_DECIMALS..=MAX_DECIMALS).find(adds_up).unwrap_or(USUAL_DECIMALS)
    }

    /// The index of the case that a group links to: the one that explains its verdict, or why it was skipped.
    pub fn case_for(&self, group: &GroupResult, scoring: &Group) -> Option<usize> {
        if self.has_skipped(group) {
            let required = self.failed_requirement(group, scoring);
            return required.and_then(|name| self.first_failure_in(name)).or(self.deciding_case("", group.verdict));
        }
        let first_case = || self.cases.iter().position(|case| Group::is_within(&case.name, &group.name));
        self.deciding_case(&group.name, group.verdict).or_else(first_case)
    }

    /// Why a group is not AC: its first failure, or why it was skipped. It is empty if no case explains it.
    pub fn failure_in(&self, group: &GroupResult, scoring: &Group) -> String {
        if self.has_skipped(group) {
            return match self.failed_requirement(group, scoring) {
                Some(name) => format!("it is played only if {} is passed", escaped(name)),
                None => "it is not played after an earlier failure".into(),
            };
        }
        let case = self.deciding_case(&group.name, group.verdict).map(|index| &self.cases[index]);
        case.filter(|case| case.verdict != Verdict::Ac).map(|case| case.reason_for(group.verdict)).unwrap_or_default()
    }

    fn first_failure_in(&self, group: &str) -> Option<usize> {
        self.cases.iter().position(|case| !case.verdict.is_scored() && Group::is_within(&case.name, group))
    }

    /// The first group that this one requires, and that has failed or was skipped.
    fn failed_requirement<'a>(&self, group: &GroupResult, scoring: &'a Group) -> Option<&'a str> {
        let was_skipped = |name: &str| self.groups.iter().any(|other| other.name == name && self.has_skipped(other));
        let mut required = scoring.rules_of(group).aggregation()?.requires.iter().map(String::as_str);
        required.find(|name| self.first_failure_in(name).is_some() || was_skipped(name))
    }

    /// Whether it was scored against other entrants, by shares of the best. Only then does it have a total CPU time.
    pub fn is_scored_as_contest(&self) -> bool {
        self.cpu_ms.is_some()
    }

    /// Whether any case counts for something other than its score, because its part is marked by round. That rule does
    /// not hold in the standings of a contest.
    pub fn has_scores_by_round(&self, scoring: &Group) -> bool {
        !self.is_scored_as_contest() && self.cases.iter().any(|case| case.outcome_in(scoring).score != case.score)
    }

    /// How a part's points follow from its cases' scores. It is empty if their mean is simply the percentage.
    pub fn points_rule(&self, group: &GroupResult, scoring: &Group) -> String {
        let rules = scoring.rules_of(group);
        let Some(part) = rules.rule.part() else { return String::new() };
        if self.is_scored_as_contest() {
            return "each case earns its share of the best score that any entrant made on it".into();
        }
        let scores = Vec::from_iter(self.cases_of(group).map(|case| case.outcome_in(scoring).score));
        let is_plain = self.cases_of(group).zip(&scores).all(|(case, &score)| case.score == score);
        let mean = scores.iter().sum::<f64>() / scores.len() as f64;
        if part.full_score == FULL_SCORE && !rules.minimize && is_plain && (scores.is_empty() || mean <= FULL_SCORE) {
            return String::new();
        }
        let rule = format!("a mean score of {} earns all points", cells::number(part.full_score));
        if scores.is_empty() || self.unplayed > 0 {
            return rule;
        }
        if rules.minimize && self.cases_of(group).any(|case| !case.verdict.is_scored()) {
            return format!("{rule}, but the part earns nothing if a case fails");
        }
        let counted = if is_plain { "" } else { ", counted round by round," };
        let sum = product(part, mean, rules.minimize, group.score).unwrap_or_default();
        format!("{rule}; the mean{counted} is {}{sum}", cells::short_score(mean))
    }
}

/// The arithmetic that gives a part's points, such as `, which earns 35 × 100 / 120`. There is none if they were capped
/// or forfeited.
fn product(part: &Part, mean: f64, minimize: bool, points: f64) -> Option<String> {
    let (above, below) = if minimize { (part.full_score, mean) } else { (mean, part.full_score) };
    let [most, above, below] = [part.points, above, below].map(cells::short_score);
    (points > 0.0 && points < part.points).then(|| format!(", which earns {most} × {above} / {below}"))
}
