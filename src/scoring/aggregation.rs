//! How a problem package makes a group's result from those of its cases and subgroups, and which cases it leaves out.

use std::ops::Not;

use serde::{Deserialize, Serialize};

use super::rule::Members;
use super::{AskGrader, Group, Outcome, Rule, sum};
use crate::base::verdict::Verdict;

/// A group still has its full score if it falls short by this fraction, since sums of floats are not exact.
const ROUNDING: f64 = 1e-9;
/// A score may exceed its maximum by this fraction, since validators and graders write rounded numbers.
const WRITTEN_PRECISION: f64 = 1e-5;

/// The rules of one group of a package. Its members are its cases and its direct subgroups.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aggregation {
    pub verdict: VerdictRule,
    /// Whether the group is accepted as soon as any one member is.
    pub accepts_if_any: bool,
    pub score: ScoreRule,
    /// If this is set, the package's grader is run with these arguments, and gives the verdict and the score.
    pub grader: Option<Vec<String>>,
    pub max_score: Option<f64>,
    /// Whether a score over `max_score` is the package's fault, and makes the group JE.
    #[serde(skip_serializing_if = "Not::not")]
    pub enforces_max_score: bool,
    /// Whether the group scores 0 unless it is accepted, whatever its members have earned.
    #[serde(skip_serializing_if = "Not::not")]
    pub is_zero_if_rejected: bool,
    /// The score of a case that was not accepted.
    pub reject_score: f64,
    /// Whether only the last member counts. A package's root uses this to count `secret` and not `sample`.
    pub ignores_sample: bool,
    /// Whether the remaining members are skipped after the first one that is not accepted.
    pub stops_early: bool,
    /// The names of earlier groups. This group is skipped unless all their cases are accepted.
    pub requires: Vec<String>,
}

/// Which verdict a group has if some of its members failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

/// How a group's score follows from those of its members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScoreRule {
    #[default]
    Sum,
    Mean,
    Min,
    Max,
    /// The group's `max_score` if all members are accepted, and else 0.
    AllOrNothing,
}

impl Aggregation {
    pub fn new(score: ScoreRule, max_score: Option<f64>) -> Self {
        Self { score, max_score, ..Self::default() }
    }

    /// Makes a group that follows these rules.
    pub fn of(self, name: String, groups: Vec<Group>) -> Group {
        Group { name, rule: Rule::Package(self), groups, ..Group::default() }
    }

    /// While some members are still to be played, the group is at best PA, and no grader is asked.
    pub(super) fn combine(&self, members: &Members, grader: AskGrader) -> Outcome {
        let has_member_with = |verdict: &Verdict| members.outcomes.iter().any(|member| member.verdict == *verdict);
        if let Some(unjudged) = [Verdict::Je, Verdict::Ce].into_iter().find(has_member_with) {
            return Outcome::failed(unjudged);
        }
        let is_final = members.are_final;
        let ignored = if self.ignores_sample { members.outcomes.len().saturating_sub(1) } else { 0 };
        let members = &members.outcomes[ignored..];
        let Outcome { verdict, score } = match &self.grader {
            Some(arguments) if is_final => grader(arguments, members),
            None if is_final || self.score.counts_unfinished_groups() => self.by_built_in_rules(members),
            _ => Outcome { score: 0.0, ..self.by_built_in_rules(members) },
        };
        if is_final && verdict.is_scored() && self.is_over_maximum(score) {
            return Outcome { verdict: Verdict::Je, score };
        }
        let score = if self.is_zero_if_rejected && !verdict.is_scored() { 0.0 } else { score };
        let accepted = if is_final && self.is_full(score, members) { Verdict::Ac } else { Verdict::Pa };
        Outcome { verdict: if verdict.is_scored() { accepted } else { verdict }, score }
    }

    pub(super) fn is_over_maximum(&self, score: f64) -> bool {
        self.enforces_max_score && self.max_score.is_some_and(|most| score > most + WRITTEN_PRECISION * most.max(1.0))
    }

    fn by_built_in_rules(&self, members: &[Outcome]) -> Outcome {
        let mut errors = members.iter().map(|member| member.verdict).filter(|verdict| !verdict.is_scored());
        let has_no_error = errors.clone().next().is_none();
        let error = match self.verdict {
            _ if self.accepts_if_any && members.iter().any(|member| member.verdict.is_scored()) => None,
            VerdictRule::FirstError => errors.next(),
            VerdictRule::WorstError => errors.min_by_key(|&verdict| place_from_worst(verdict)),
            VerdictRule::AlwaysAccept => None,
        };
        let score = match self.score {
            ScoreRule::AllOrNothing => self.max_score.filter(|_| has_no_error).unwrap_or_default(),
            ScoreRule::Sum | ScoreRule::Mean | ScoreRule::Min | ScoreRule::Max => {
                self.score.apply(&Vec::from_iter(members.iter().map(|member| member.score)))
            }
        };
        Outcome { verdict: error.unwrap_or(Verdict::Ac), score }
    }

    /// Whether an accepted group is AC, and not PA.
    fn is_full(&self, score: f64, members: &[Outcome]) -> bool {
        match self.max_score {
            Some(most) if most > 0.0 => score >= most * (1.0 - ROUNDING),
            _ => members.iter().all(|member| member.verdict == Verdict::Ac),
        }
    }
}

impl ScoreRule {
    /// Whether a group earns anything while some of its members are still to be played.
    fn counts_unfinished_groups(self) -> bool {
        match self {
            Self::Sum | Self::Mean | Self::Min | Self::Max => true,
            Self::AllOrNothing => false,
        }
    }

    /// Combines the scores of members. With `AllOrNothing`, each accepted member has the score of the whole group, so
    /// the lowest is the result.
    pub fn apply(self, scores: &[f64]) -> f64 {
        let sum = sum(scores.iter().copied());
        match self {
            Self::Sum => sum,
            Self::Mean => sum / scores.len().max(1) as f64,
            Self::Min | Self::AllOrNothing => scores.iter().copied().reduce(f64::min).unwrap_or_default(),
            Self::Max => scores.iter().copied().reduce(f64::max).unwrap_or_default(),
        }
    }

    /// What reports say of a group of cases that follows this rule.
    pub fn phrase_for_cases(self) -> &'static str {
        match self {
            Self::Sum => "the sum of its cases",
            Self::Mean => "the mean of its cases",
            Self::Min => "the lowest of its cases",
            Self::Max => "the highest of its cases",
            Self::AllOrNothing => "no points unless every case is accepted",
        }
    }

    /// What reports say after the name of a group whose members are groups. A plain sum needs no explanation.
    pub fn phrase_for_groups(self) -> Option<&'static str> {
        match self {
            Self::Sum => None,
            Self::Mean => Some("scores the mean of its groups"),
            Self::Min => Some("scores the lowest of its groups"),
            Self::Max => Some("scores the highest of its groups"),
            Self::AllOrNothing => Some("scores nothing unless all its groups are accepted"),
        }
    }
}

/// The position of a verdict in Kattis's order, where 0 is the worst.
fn place_from_worst(verdict: Verdict) -> Option<usize> {
    use Verdict::{Ile, Mle, Ole, Pe, Rte, Tle, Wa};
    [Rte, Mle, Tle, Ile, Ole, Wa, Pe].iter().position(|&other| other == verdict)
}
