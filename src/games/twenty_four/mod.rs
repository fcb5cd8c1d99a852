//! The game of 24: make a target from every card of a hand, with `+ - * /` and brackets.

mod attempt;
mod case;
mod contestant;
mod deal;
mod example;
mod expression;
mod fingerprint;
mod hand;
mod judge;
mod play;
mod round;
mod rules;
mod solve;
mod solver;
mod statement;
mod view;

use std::time::Duration;

use super::{Contest, Dealing, Game, Marking, Solving};

pub static GAME: Game = Game {
    name: "24",
    guess_form: "expression",
    dealing: Dealing {
        options: deal::OPTIONS,
        has_dictionary: false,
        time_limit: Duration::from_secs(5),
        dealer: |options, player| Ok(Box::new(deal::HandDealer::new(options, player)?)),
        restore: |setup| Ok(Box::new(case::HandCase::restore(setup)?)),
        assignment: include_str!("assignment.toml"),
        contest: Contest { parts: include_str!("contest.toml"), files: &[] },
    },
    example: |setup| Ok(Box::new(case::HandCase::restore(setup)?)),
    reference: contestant::play,
    solving: Solving {
        about: "List the distinct solutions of a hand, simplest first",
        options: solve::OPTIONS,
        solve: solve::solve,
    },
    marking: Marking {
        score_by_round: |case, _| super::share::score_by_round(case),
        withhold_answers: judge::withhold_solutions,
    },
    statement: statement::STATEMENT,
    view: || Box::new(view::HandView),
};
