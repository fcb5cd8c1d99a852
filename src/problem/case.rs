//! One case of any problem, as a value.

use std::time::Duration;

use crate::base::error::Result;
use crate::base::options::Options;
use crate::games::{self, Deal};
use crate::play::{CaseJudge, Dialogue, LaunchSpec, Worker};
use crate::problem::spec::keys::{MEMORY_LIMIT, TIME_LIMIT, WALL_LIMIT};
use crate::process::Limits;
use crate::results::{CaseResult, Settings};

const DEFAULT_MEMORY_KIB: u64 = 512 << 10;
const INTERACTOR_TIME_LIMIT: Duration = Duration::from_secs(2);
/// A game's default time limit covers this many rounds. A longer case gets more time in proportion.
const ROUNDS_PER_TIME_LIMIT: f64 = 20.0;

pub struct Case<'a> {
    pub name: String,
    /// The `--seed` that deals it again. A case from a test file has none.
    pub seed: Option<u64>,
    pub limits: LimitSpec,
    pub judge: CaseJudge<'a>,
}

/// The limits as they were given. A time limit that was not given is worked out from the game and the number of rounds.
#[derive(Clone, Copy)]
pub struct LimitSpec {
    pub cpu: Option<Duration>,
    pub wall: Option<Duration>,
    pub memory_kib: u64,
}

impl LimitSpec {
    pub fn new(options: &Options) -> Result<Self> {
        let memory_kib = options.get(&MEMORY_LIMIT)?.unwrap_or(DEFAULT_MEMORY_KIB);
        Ok(Self { cpu: options.get(&TIME_LIMIT)?, wall: options.get(&WALL_LIMIT)?, memory_kib })
    }

    /// Returns the command-line options that set these limits.
    pub fn options(&self) -> Vec<String> {
        let times = [(TIME_LIMIT, self.cpu), (WALL_LIMIT, self.wall)].into_iter();
        let times = times.filter_map(|(key, limit)| Some(key.with(format!("{}s", limit?.as_secs_f64()))));
        let memory = (self.memory_kib != DEFAULT_MEMORY_KIB).then(|| format!("{}M", self.memory_kib as f64 / 1024.0));
        times.chain(memory.map(|size| MEMORY_LIMIT.with(size))).flatten().collect()
    }

    pub(super) fn record(&self, settings: &mut Settings) {
        let shown = |limit: Option<Duration>| limit.map(|limit| format!("{}ms", limit.as_millis()));
        settings.set(&TIME_LIMIT, shown(self.cpu));
        settings.set(&WALL_LIMIT, shown(self.wall));
        settings.set(&MEMORY_LIMIT, Some(format!("{}M", self.memory_kib as f64 / 1024.0)));
    }
}

impl Case<'_> {
    /// `None` if the judge is an interactor or a sample.
    pub fn deal(&self) -> Option<&Deal> {
        match &self.judge {
            CaseJudge::Game(deal) => Some(deal),
            CaseJudge::Interactor(..) | CaseJudge::Sample(_) => None,
        }
    }

    pub fn game(&self) -> &'static str {
        self.deal().map_or(games::INTERACTOR_GAME, |deal| deal.game.name)
    }

    /// Its limits in a language with this time factor.
    pub fn limits(&self, time_factor: f64) -> Limits {
        let of_game = |deal: &Deal| {
            deal.game.dealing.time_limit.mul_f64((deal.case.rounds() as f64 / ROUNDS_PER_TIME_LIMIT).max(1.0))
        };
        let cpu = self.limits.cpu.or(self.deal().map(of_game)).unwrap_or(INTERACTOR_TIME_LIMIT).mul_f64(time_factor);
        let wall = self.limits.wall.map_or(3 * cpu + Duration::from_secs(2), |wall| wall.mul_f64(time_factor));
        Limits { cpu, wall, memory_kib: self.limits.memory_kib }
    }

    pub fn play_on(&self, worker: &mut Worker, launch: LaunchSpec, dialogue: Dialogue) -> Result<CaseResult> {
        worker.play(self.name.clone(), &self.judge, launch, dialogue)
    }
}
