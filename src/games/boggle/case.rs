//! The boards and rules of one case.

use std::sync::Arc;

use super::board::Board;
use super::deal::BOARD;
use super::index::Lexicon;
use super::judge::BoggleJudge;
use super::play;
use super::rules::{self, Rules};
use super::search::Searcher;
use super::turn::Turn;
use crate::base::error::Result;
use crate::base::options::Given;
use crate::games::dictionary::Dictionary;
use crate::games::{Console, GameCase, Judge, Setup};

pub struct BoggleCase {
    pub lexicon: Arc<Lexicon>,
    pub rules: Rules,
    pub boards: Vec<Board>,
}

impl BoggleCase {
    pub fn restore(setup: &Setup) -> Result<Self> {
        let min_length = setup.one("min-length", rules::min_length)?;
        let rules = Rules { scoring: setup.one("rules", str::parse)?, min_length };
        let boards = setup.all("board", |board| board.parse().map(|board| rules.adapt(board)))?;
        Ok(Self { lexicon: Arc::new(Lexicon::new(setup.dictionary()?)), rules, boards })
    }
}

impl GameCase for BoggleCase {
    fn rounds(&self) -> usize {
        self.boards.len()
    }

    fn dictionary(&self) -> Option<&Arc<Dictionary>> {
        Some(&self.lexicon.dictionary)
    }

    fn rules(&self) -> String {
        format!("{} {}", self.rules.scoring, self.rules.min_length)
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::with_dictionary(self.lexicon.dictionary.clone());
        setup.push("rules", self.rules.scoring);
        setup.push("min-length", self.rules.min_length);
        self.boards.iter().for_each(|board| setup.push("board", board));
        setup
    }

    fn rounds_as_option(&self) -> Option<Given> {
        Some(Given::typed(&BOARD, &self.boards))
    }

    fn judge(&self) -> Box<dyn Judge + '_> {
        Box::new(BoggleJudge::new(&self.lexicon, self.rules, &self.boards))
    }

    fn play(&self, round: usize, console: &mut Console) -> Result<()> {
        let board = &self.boards[round];
        let words = Searcher::new(&self.lexicon, self.rules).words(board)?;
        Ok(play::play(Turn::new(board, self.rules, &self.lexicon, words), console)?)
    }
}
