//! One of our games as a problem.

use super::{Case, CaseJudge, LimitSpec, Loading, Numbering, Problem, Seed};
use crate::base::chance::Chance;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::games::{Deal, Dealer, Game, Player};
use crate::problem::spec::keys::{GAME, MAIN, MAX_MISSES, SEED};
use crate::results::Settings;
use crate::scoring::Group;

pub struct GameProblem {
    game: &'static Game,
    dealer: Box<dyn Dealer>,
    seed: Seed,
    numbering: Numbering,
    max_misses: Option<u64>,
    limits: LimitSpec,
    main: Option<String>,
}

impl GameProblem {
    pub(super) fn new(game: &'static Game, options: &Options, loading: Loading) -> Result<Self> {
        let (max_misses, limits, main) = (options.get(&MAX_MISSES)?, LimitSpec::new(options)?, options.get(&MAIN)?);
        let dealer = (game.dealing.dealer)(options, Player::Program)?;
        let numbering = Numbering::new(options, (loading.default_cases)(dealer.default_cases()))?;
        Ok(Self { game, dealer, seed: loading.seed, numbering, max_misses, limits, main })
    }
}

impl Problem for GameProblem {
    fn game(&self) -> &str {
        self.game.name
    }

    fn cases(&self) -> Vec<String> {
        self.numbering.names()
    }

    fn has_case(&self, name: &str) -> bool {
        self.numbering.index(name).is_some()
    }

    fn case(&self, name: &str) -> Case<'_> {
        let index = self.numbering.index(name).expect("it has the case");
        let case = self.dealer.deal(index, &mut Chance::new(self.seed.dealing, self.game.name, index));
        let max_misses = self.max_misses.unwrap_or_else(|| case.default_max_misses());
        let judge = CaseJudge::Game(Deal { game: self.game, case, max_misses });
        Case { name: name.into(), seed: Some(self.seed.given), limits: self.limits, judge }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        self.main.as_deref()
    }

    fn scoring(&self) -> Group {
        Group::default()
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.set(&GAME, Some(self.game.name));
        settings.set(&SEED, self.dealer.uses_seed().then_some(self.seed.given));
        settings.extend(self.dealer.settings());
        settings.set(&MAX_MISSES, self.max_misses);
        settings.set(&MAIN, self.main.as_ref());
        self.limits.record(&mut settings);
        Ok(settings)
    }
}
