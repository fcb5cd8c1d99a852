//! The word game: find a secret word from the letters that each guess shares with it.
//!
//! The [`oracle`] answers guesses by the [`rules`], for the [`judge`] of a program and for a person at [`play`].

mod adversary;
mod case;
mod contestant;
mod deal;
mod exact;
mod example;
mod judge;
mod lexicon;
mod marking;
mod oracle;
mod par;
mod play;
mod round;
pub mod rules;
mod solve;
mod statement;
mod strategy;
#[cfg(test)]
mod tests;
mod tree;
mod view;

use std::time::Duration;

use super::{Contest, Dealing, Game, Marking, Solving, dictionary};

pub static GAME: Game = Game {
    name: "word",
    guess_form: "word",
    dealing: Dealing {
        options: deal::OPTIONS,
        has_dictionary: true,
        time_limit: Duration::from_secs(1),
        dealer: |options, player| Ok(Box::new(deal::WordDealer::new(options, player)?)),
        restore: |setup| Ok(Box::new(case::WordCase::restore(setup)?)),
        assignment: include_str!("assignment.toml"),
        contest: Contest {
            parts: include_str!("contest.toml"),
            files: &[("contest-words.txt", dictionary::COMMON_WORDS)],
        },
    },
    example: |setup| Ok(Box::new(case::WordCase::restore(setup)?)),
    reference: contestant::play,
    solving: Solving {
        about: "Show how many guesses the reference needs for every word of a dictionary",
        options: solve::OPTIONS,
        solve: solve::solve,
    },
    marking: Marking { score_by_round: marking::score_by_round, withhold_answers: |_| {} },
    statement: statement::STATEMENT,
    view: || Box::new(view::WordView),
};
