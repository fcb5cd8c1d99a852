//! How a problem package makes a group's result from those of its cases and subgroups, and which cases it leaves out.

use serde::{Deserialize, Serialize};

use super::rule::Members;
use super::{AskGrader, Group, Outcome, Rule, sum};
use crate::base::verdict::Verdict;

/// A sum of shares may fall short of the whole by this much.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Aggregation {
    pub verdict: VerdictRule,
    /// Whether one accepted member is enough.
    pub accepts_if_any: bool,
    pub score: ScoreRule,
    /// The arguments of the package's grader, if that gives the verdict and the score instead.
    pub grader: Option<Vec<String>>,
    pub max_score: Option<f64>,
    /// What a case counts for that was not accepted.
    pub reject_score: f64,
    /// Whether only its last member counts.
    pub ignores_sample: bool,
    /// Whether its members are left out after the first that is not accepted.
    pub stops_early: bool,
    /// It is left out unless all cases of these earlier groups are accepted.
    pub requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum VerdictRule {
    #[default]
    FirstError,
    WorstError,
    AlwaysAccept,
}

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

    pub fn of(self, name: String, groups: Vec<Group>) -> Group {
        Group { name, rule: Rule::Package(self), groups, ..Group::default() }
    }

    /// While some members are still to be played, the group is at best PA, and no grader is asked.
    pub(super) fn combine(&self, members: &Members, grader: AskGrader) -> Outcome {
        let is_met = |verdict: &Verdict| members.outcomes.iter().any(|member| member.verdict == *verdict);
        if let Some(unjudged) = [Verdict::Je, Verdict::Ce].into_iter().find(is_met) {
            return Outcome::failed(unjudged);
        }
        let is_final = members.are_final;
        let ignored = if self.ignores_sample { members.outcomes.len().saturating_sub(1) } else { 0 };
        let members = &members.outcomes[ignored..];
        let Outcome { verdict, score } = match &self.grader {
            Some(arguments) if is_final => grader(arguments, members),
            None if is_final || self.score != ScoreRule::AllOrNothing => self.by_built_in_rules(members),
            _ => Outcome { score: 0.0, ..self.by_built_in_rules(members) },
        };
        let accepted = if is_final && self.is_full(score, members) { Verdict::Ac } else { Verdict::Pa };
        Outcome { verdict: if verdict.is_scored() { accepted } else { verdict }, score }
    }

    fn by_built_in_rules(&self, members: &[Outcome]) -> Outcome {
        let mut errors = members.iter().map(|member| member.verdict).filter(|verdict| !verdict.is_scored());
        let is_clean = errors.clone().next().is_none();
        let error = match self.verdict {
            _ if self.accepts_if_any && members.iter().any(|member| member.verdict.is_scored()) => None,
            VerdictRule::FirstError => errors.next(),
            VerdictRule::WorstError => errors.min_by_key(|&verdict| severity(verdict)),
            VerdictRule::AlwaysAccept => None,
        };
        let score = match self.score {
            ScoreRule::AllOrNothing => self.max_score.filter(|_| is_clean).unwrap_or_default(),
            rule => rule.apply(&Vec::from_iter(members.iter().map(|member| member.score))),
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
    /// Of members that were all accepted. For `AllOrNothing`, each is worth what the group is.
    pub fn apply(self, scores: &[f64]) -> f64 {
        let sum = sum(scores.iter().copied());
        match self {
            Self::Sum => sum,
            Self::Mean => sum / scores.len().max(1) as f64,
            Self::Min | Self::AllOrNothing => scores.iter().copied().reduce(f64::min).unwrap_or_default(),
            Self::Max => scores.iter().copied().reduce(f64::max).unwrap_or_default(),
        }
    }
}

/// The order of Kattis, worst first.
fn severity(verdict: Verdict) -> Option<usize> {
    use Verdict::{Ile, Mle, Ole, Pe, Rte, Tle, Wa};
    [Rte, Mle, Tle, Ile, Ole, Wa, Pe].iter().position(|&other| other == verdict)
}
