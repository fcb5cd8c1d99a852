//! How a problem package makes a group's result from those of its cases and subgroups, and which cases it leaves out.

use serde::{Deserialize, Serialize};

use super::{Group, Rule};
use crate::base::error::Result;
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

/// The result of a case or a group, as its parent sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub score: f64,
}

/// What a package's grader was asked, and what it said.
#[derive(Serialize, Deserialize)]
pub struct GraderAnswer {
    pub arguments: Vec<String>,
    pub members: Vec<Ruling>,
    pub ruling: Ruling,
}

/// Asks a package's grader, with these arguments, about the members of a group.
pub type AskGrader<'a> = &'a dyn Fn(&[String], &[Ruling]) -> Result<Ruling>;

impl Aggregation {
    pub fn new(score: ScoreRule, max_score: Option<f64>) -> Self {
        Self { score, max_score, ..Self::default() }
    }

    pub fn of(self, name: String, groups: Vec<Group>) -> Group {
        Group { name, rule: Rule::Package(self), groups, ..Group::default() }
    }

    /// Unless `is_final`, some members are still to be played, and the group is at best PA.
    pub(super) fn ruling(&self, members: &[Ruling], is_final: bool, grader: AskGrader) -> Result<Ruling> {
        if let Some(unjudged) = members.iter().find(|member| matches!(member.verdict, Verdict::Je | Verdict::Ce)) {
            return Ok(Ruling { score: 0.0, ..*unjudged });
        }
        let members = if self.ignores_sample { &members[members.len().saturating_sub(1)..] } else { members };
        let Ruling { verdict, score } = match &self.grader {
            Some(arguments) if is_final => grader(arguments, members)?,
            None if is_final || self.score != ScoreRule::AllOrNothing => self.combine(members),
            _ => Ruling { score: 0.0, ..self.combine(members) },
        };
        let accepted = if is_final && self.is_full(score, members) { Verdict::Ac } else { Verdict::Pa };
        Ok(Ruling { verdict: if verdict.is_scored() { accepted } else { verdict }, score })
    }

    /// By the built-in rules.
    fn combine(&self, members: &[Ruling]) -> Ruling {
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
        Ruling { verdict: error.unwrap_or(Verdict::Ac), score }
    }

    /// Whether an accepted group is AC, and not PA.
    fn is_full(&self, score: f64, members: &[Ruling]) -> bool {
        match self.max_score {
            Some(most) if most > 0.0 => score >= most * (1.0 - ROUNDING),
            _ => members.iter().all(|member| member.verdict == Verdict::Ac),
        }
    }
}

impl ScoreRule {
    /// Of members that were all accepted. For `AllOrNothing`, each is worth what the group is.
    pub fn apply(self, scores: &[f64]) -> f64 {
        let sum = scores.iter().fold(0.0, |sum, score| sum + score);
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
