//! Cases of a built-in game that `check` makes itself: edge cases, and smaller forms of a case that failed.

use std::collections::HashSet;

use crate::base::error::Result;
use crate::engine::Environment;
use crate::games::{Deal, Example, Game};
use crate::problem::{Case, CaseJudge, LimitSpec};

pub struct MadeCase {
    pub template: Template,
    /// The rounds and the dictionary.
    pub example: Box<dyn Example>,
}

/// The settings of a case that stay the same while it is shrunk.
#[derive(Clone)]
pub struct Template {
    pub name: String,
    pub game: &'static Game,
    pub limits: LimitSpec,
    /// If this is not given, each example has its own default.
    pub max_misses: Option<u64>,
}

impl MadeCase {
    /// Gives `None` for a case with an interactor, whose input we cannot change.
    pub fn copy_of(case: &Case) -> Result<Option<Self>> {
        let Some(deal) = case.deal() else { return Ok(None) };
        let max_misses = Some(deal.max_misses).filter(|&given| given != deal.case.default_max_misses());
        let template = Template { name: case.name.clone(), game: deal.game, limits: case.limits, max_misses };
        Ok(Some(Self { template, example: (deal.game.example)(&deal.case.setup())? }))
    }

    pub fn to_play(&self) -> Case<'static> {
        let (Template { name, game, limits, max_misses }, case) = (self.template.clone(), self.example.case());
        let max_misses = max_misses.unwrap_or_else(|| case.default_max_misses());
        Case { name, seed: None, limits, judge: CaseJudge::Game(Deal { game, case, max_misses }) }
    }
}

/// The edge cases for each combination of game, rules and main file that the plan has.
pub fn edge_cases(Environment { plan, scoring, .. }: &Environment) -> Result<Vec<MadeCase>> {
    let (mut groups, mut combinations, mut edge_cases) = (HashSet::new(), HashSet::new(), Vec::new());
    let first_of_each_group = plan.cases.iter().filter(|name| groups.insert(&scoring.group_of(name).name));
    for first in first_of_each_group {
        let Some(MadeCase { template, example }) = MadeCase::copy_of(&plan.problem.case(first))? else { continue };
        if !combinations.insert((template.game.name, example.case().rules(), plan.problem.main(first))) {
            continue;
        }
        for (edge, example) in example.edge_cases() {
            // A limit on misses was chosen for the plan's cases, and may be impossible to keep here.
            let (name, max_misses) = (in_same_part(first, &format!("edge-{edge}")), None);
            edge_cases.push(MadeCase { template: Template { name, max_misses, ..template.clone() }, example });
        }
    }
    Ok(edge_cases)
}

/// The full name of the case `name` in the part that `case` belongs to.
pub fn in_same_part(case: &str, name: &str) -> String {
    case.rsplit_once('/').map_or(name.into(), |(part, _)| format!("{part}/{name}"))
}
