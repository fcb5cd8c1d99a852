//! Boggle: find the words that paths of neighbouring tiles spell.
//!
//! `path` states the rule plainly, a word at a time. `search` finds all words of a board at once, using the trie in
//! `index`. Property tests check that the two agree.

mod board;
mod case;
mod contestant;
mod deal;
mod dice;
mod example;
pub mod files;
mod index;
mod judge;
mod path;
mod play;
mod round;
mod rules;
mod search;
mod shortfall;
mod solve;
mod statement;
mod turn;
mod view;

use std::time::Duration;

use super::{Contest, Dealing, Game, Marking, Solving};

pub static GAME: Game = Game {
    name: "boggle",
    guess_form: "word",
    dealing: Dealing {
        options: deal::OPTIONS,
        has_dictionary: true,
        time_limit: Duration::from_secs(5),
        dealer: |options, player| Ok(Box::new(deal::BoggleDealer::new(options, player)?)),
        restore: |setup| Ok(Box::new(case::BoggleCase::restore(setup)?)),
        assignment: include_str!("assignment.toml"),
        contest: Contest {
            parts: include_str!("contest.toml"),
            files: &[("contest-dice.txt", include_str!("contest-dice.txt"))],
        },
    },
    example: |setup| Ok(Box::new(case::BoggleCase::restore(setup)?)),
    reference: contestant::play,
    solving: Solving {
        about: "List the words of a Boggle board, or score a file of boards",
        options: solve::OPTIONS,
        solve: solve::solve,
    },
    marking: Marking { score_by_round: |case, _| super::share::score_by_round(case), withhold_answers: |_| {} },
    statement: statement::STATEMENT,
    view: || Box::new(view::BoggleView::default()),
};
