//! The reference contestant of Boggle. Like any other contestant, it knows only what the protocol tells it.

use std::sync::Arc;

use super::board::{Board, MAX_SIDE};
use super::index::Lexicon;
use super::rules::Rules;
use super::search::Searcher;
use crate::base::error::{Context, Result, ensure};
use crate::games::dictionary::MAX_LETTERS;
use crate::games::protocol::Wire;

/// How many guesses are sent before their answers are read. That many answers fit in any pipe, so neither side blocks.
const GUESSES_IN_FLIGHT: usize = 256;

pub fn play(wire: &mut Wire) -> Result<()> {
    let lexicon = Lexicon::new(Arc::new(wire.dictionary(MAX_LETTERS)?));
    let rules = wire.expect("RULES")?;
    let rules = Rules { scoring: rules.get(0)?, min_length: rules.get::<std::num::NonZeroUsize>(1)?.get() };
    wire.expect("ROUNDS")?;
    let mut searcher = Searcher::new(&lexicon, rules);
    while wire.next_round()? {
        for words in searcher.words(&read_board(wire)?)?.chunks(GUESSES_IN_FLIGHT) {
            words.iter().try_for_each(|&id| wire.guess(lexicon.word(id)))?;
            words.iter().try_for_each(|_| wire.expect("RESULT").map(drop))?;
        }
        wire.pass()?;
    }
    Ok(())
}

fn read_board(wire: &mut Wire) -> Result<Board> {
    let height: usize = wire.expect("BOARD")?.get(0)?;
    ensure!(height <= MAX_SIDE, "the referee announced a board of {height} rows");
    let rows = (0..height).map(|_| Ok(wire.line()?.replace("qu", "Qu") + "/"));
    rows.collect::<Result<String>>()?.parse().context("the referee sent a bad board")
}
