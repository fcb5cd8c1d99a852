//! How a game's results are used in a course.

use crate::base::cause::Cause;
use crate::results::CaseResult;
use crate::scoring::{Group, Outcome};

pub struct Marking {
    /// Scores a legally played case for a part with `by-round`. The second argument is the part's `full-score`. If it
    /// returns `None`, the case's own score counts.
    pub score_by_round: fn(&CaseResult, f64) -> Option<f64>,
    /// Removes from a student's report the answers that they could reuse, such as the solutions of a hand that is
    /// likely to be dealt again.
    pub withhold_answers: fn(&mut CaseResult),
}

const GAVE_UP_BY_ROUND: &str = "a round given up loses its share of what the case counts for; if no word seemed to fit, \
                                check how x counts repeated letters";

impl CaseResult {
    /// Replaces the hint on what a round given up costs, if the case's part is marked by round. The judge cannot do
    /// that, since `by-round` may change after the case was played.
    pub fn with_hint_for(mut self, scoring: &Group) -> Self {
        let is_by_round =
            !scoring.contest && scoring.group_of(&self.name).rule.part().is_some_and(|part| part.by_round);
        if let Some(explanation) = self.explanation.as_mut().filter(|it| is_by_round && it.cause == Cause::GaveUp) {
            explanation.hint = GAVE_UP_BY_ROUND.into();
        }
        self
    }

    /// The outcome that counts towards a mark. It has the case's own score, unless its part is marked by round.
    pub fn outcome_in(&self, scoring: &Group) -> Outcome {
        let group = scoring.group_of(&self.name);
        let by_round = match (group.rule.part(), group.game.as_deref().and_then(super::named)) {
            (Some(part), Some(game)) if part.by_round && self.verdict.is_scored() => {
                (game.marking.score_by_round)(self, part.full_score)
            }
            _ => None,
        };
        Outcome { verdict: self.verdict, score: by_round.unwrap_or(self.score) }
    }
}
