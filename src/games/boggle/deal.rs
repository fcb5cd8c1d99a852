//! From options to cases.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use clap::Args;

use super::board::Board;
use super::case::BoggleCase;
use super::dice::Dice;
use super::files;
use super::index::Lexicon;
use super::rules::{RuleOptions, Rules};
use super::search::Searcher;
use crate::chance::Chance;
use crate::dictionary::listing;
use crate::error::{Context, Result, ensure};
use crate::games::{Case, Dealer, Request};
use crate::text;

const DEFAULT_ROUNDS: usize = 10;

#[derive(Args)]
pub struct BoggleOptions {
    /// Play this board, such as pers/latg/sine/ters; Qu is one tile. Repeat it for more rounds
    #[arg(long, value_name = "BOARD", conflicts_with = "dice")]
    board: Vec<Board>,

    /// Shake these dice: new, classic, big, or a file with one die a line [default: a case of each set]
    #[arg(long, value_name = "SET|FILE")]
    dice: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleOptions,
}

pub struct BoggleDealer {
    lexicon: Arc<Lexicon>,
    rules: Rules,
    source: Source,
}

enum Source {
    Given(Vec<Board>),
    /// Cases take turns among the sets.
    Shaken {
        sets: Vec<Dice>,
        rounds: usize,
    },
}

impl BoggleDealer {
    pub fn new(request: &Request, options: &BoggleOptions) -> Result<Self> {
        let rules = options.rules.rules();
        let lexicon = Arc::new(Lexicon::load(request.dictionary.as_deref())?);
        let source = if options.board.is_empty() {
            let rounds = request.round_count()?.unwrap_or(DEFAULT_ROUNDS);
            let sets = match &options.dice {
                Some(dice) => vec![choose_dice(dice)?],
                None if request.for_person => vec![choose_dice(Path::new("new"))?],
                None => Dice::built_in().map(|(_, dice)| dice).collect(),
            };
            Source::Shaken { sets, rounds }
        } else {
            request.refuse_rounds_beside("--board")?;
            let boards: Vec<Board> = options.board.iter().map(|board| rules.lay(board.clone())).collect();
            // A board that cannot be judged is bad input, and is better refused before anyone plays it.
            let mut searcher = Searcher::new(&lexicon, rules);
            for board in &boards {
                searcher.total(board).with_context(|| format!("board {board}"))?;
            }
            Source::Given(boards)
        };
        Ok(Self { lexicon, rules, source })
    }
}

fn choose_dice(choice: &Path) -> Result<Dice> {
    if let Some((_, dice)) = Dice::built_in().find(|(name, _)| choice.as_os_str() == *name) {
        return Ok(dice);
    }
    ensure!(choice.exists(), "--dice {}: no such file, and not new, classic or big", text::shown_path(choice));
    listing::load(choice, files::parse_dice)
}

impl Dealer for BoggleDealer {
    fn default_cases(&self) -> usize {
        match &self.source {
            Source::Given(_) => 1,
            Source::Shaken { sets, .. } => sets.len(),
        }
    }

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn Case> {
        let boards = match &self.source {
            Source::Given(boards) => boards.clone(),
            Source::Shaken { sets, rounds } => {
                (0..*rounds).map(|_| self.rules.lay(sets[index % sets.len()].shake(chance))).collect()
            }
        };
        Box::new(BoggleCase { lexicon: self.lexicon.clone(), rules: self.rules, boards })
    }
}
