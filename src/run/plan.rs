//! The cases of a run and their limits, whoever plays them.

use std::ops::Range;
use std::time::Duration;

use super::OutsideProblem;
use crate::chance::Chance;
use crate::games::{self, Deal, Dealer, Game};
use crate::process::Limits;

const ROUNDS_PER_TIME_LIMIT: f64 = 20.0;
const OUTSIDE_TIME_LIMIT: Duration = Duration::from_secs(2);

pub struct Plan {
    pub source: Source,
    pub seed: u64,
    /// Counted from 0.
    pub cases: Range<usize>,
    pub limits: LimitOptions,
    /// What the sandbox enforces; empty without one.
    pub sandbox: Vec<String>,
    /// The options that deal these cases again, quoted for a shell.
    pub options: String,
}

pub enum Source {
    Game { game: &'static dyn Game, dealer: Box<dyn Dealer>, max_misses: Option<u64> },
    Outside(OutsideProblem),
}

#[derive(Clone, Copy)]
pub struct LimitOptions {
    pub cpu: Option<Duration>,
    pub wall: Option<Duration>,
    pub memory_kib: u64,
}

impl Plan {
    pub fn game_name(&self) -> &'static str {
        match &self.source {
            Source::Game { game, .. } => game.name(),
            Source::Outside(_) => games::OUTSIDE,
        }
    }

    pub fn case_name(&self, index: usize) -> String {
        match &self.source {
            Source::Game { .. } => (index + 1).to_string(),
            Source::Outside(problem) => problem.tests[index].name.clone(),
        }
    }

    /// Nothing for someone else's problem.
    pub fn deal(&self, index: usize) -> Option<Deal> {
        let &Source::Game { game, ref dealer, max_misses } = &self.source else { return None };
        let case = dealer.deal(index, &mut Chance::new(self.seed, game.name(), index));
        Some(Deal { game, max_misses: max_misses.unwrap_or_else(|| case.default_max_misses()), case })
    }

    /// The limits for a deal, in a language with this time factor.
    pub fn limits(&self, deal: Option<&Deal>, time_factor: f64) -> Limits {
        let scaled =
            |deal: &Deal| deal.game.time_limit().mul_f64((deal.case.rounds() as f64 / ROUNDS_PER_TIME_LIMIT).max(1.0));
        let cpu = self.limits.cpu.unwrap_or_else(|| deal.map_or(OUTSIDE_TIME_LIMIT, scaled)).mul_f64(time_factor);
        let wall = self.limits.wall.map_or(3 * cpu + Duration::from_secs(2), |wall| wall.mul_f64(time_factor));
        Limits { cpu, wall, memory_kib: self.limits.memory_kib }
    }
}
