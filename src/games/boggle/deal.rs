//! Boggle's options, and the cases that they deal.

use std::sync::Arc;

use super::board::Board;
use super::case::BoggleCase;
use super::dice::Dice;
use super::files;
use super::index::Lexicon;
use super::rules::{MIN_LENGTH, RULES, Rules};
use super::search::Searcher;
use crate::base::chance::Chance;
use crate::base::error::{Context, Result, ensure};
use crate::base::options::{Definition, Given, Key, Options, Shape, from_str};
use crate::base::text;
use crate::games::dealing::{record_dictionary, round_count};
use crate::games::dictionary::listing;
use crate::games::{Dealer, GameCase, Player, ROUNDS};
use crate::results::Settings;

const DEFAULT_ROUNDS: usize = 10;

pub const BOARD: Key<Board> = Key::new(
    "board",
    "BOARD",
    "Play this board, such as pers/latg/sine/ters; Qu is one tile. Repeat it for more rounds",
    from_str,
)
.shaped(Shape::Repeated)
.conflicts_with(&["dice", "rounds"]);
const DICE: Key<String> = Key::path(
    "dice",
    "SET|FILE",
    "Shake these dice: new, classic, big, or a file with one die a line [default: a case of each set]",
);
pub const OPTIONS: &[Definition] = &[BOARD.definition, DICE.definition, RULES.definition, MIN_LENGTH.definition];

pub struct BoggleDealer {
    lexicon: Arc<Lexicon>,
    rules: Rules,
    boards: Boards,
}

enum Boards {
    Given(Vec<Board>),
    /// Boards are shaken from dice. Each case uses the next set of dice in turn.
    Shaken {
        sets: Vec<Dice>,
        rounds: usize,
    },
}

impl BoggleDealer {
    pub fn new(options: &Options, player: Player) -> Result<Self> {
        let rules = Rules::new(options)?;
        let given: Vec<Board> = options.all(&BOARD)?.into_iter().map(|board| rules.adapt(board)).collect();
        let lexicon = Arc::new(Lexicon::load(options)?);
        let boards = if given.is_empty() {
            let sets = match options.given(&DICE) {
                Some(dice) => vec![options.using(&DICE, || choose_dice(dice))?],
                None if player == Player::Person => Dice::built_in().take(1).map(|(_, dice)| dice).collect(),
                None => Dice::built_in().map(|(_, dice)| dice).collect(),
            };
            Boards::Shaken { sets, rounds: round_count(options, player)?.unwrap_or(DEFAULT_ROUNDS) }
        } else {
            // A board that cannot be judged is bad input, and is better refused before anyone plays it.
            let mut searcher = Searcher::new(&lexicon, rules);
            for board in &given {
                options.using(&BOARD, || searcher.total(board).with_context(|| format!("board {board}")))?;
            }
            Boards::Given(given)
        };
        Ok(Self { lexicon, rules, boards })
    }
}

fn choose_dice(choice: &Given) -> Result<Dice> {
    if let Some((_, dice)) = Dice::built_in().find(|(name, _)| choice.values[0] == *name) {
        return Ok(dice);
    }
    let path = choice.path();
    ensure!(path.exists(), "--dice {}: no such file, and not new, classic or big", text::shown_path(&path));
    listing::load(&path, files::parse_dice)
}

impl Dealer for BoggleDealer {
    fn default_cases(&self) -> usize {
        match &self.boards {
            Boards::Given(_) => 1,
            Boards::Shaken { sets, .. } => sets.len(),
        }
    }

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn GameCase> {
        let boards = match &self.boards {
            Boards::Given(boards) => boards.clone(),
            Boards::Shaken { sets, rounds } => {
                (0..*rounds).map(|_| self.rules.adapt(sets[index % sets.len()].shake(chance))).collect()
            }
        };
        Box::new(BoggleCase { lexicon: self.lexicon.clone(), rules: self.rules, boards })
    }

    fn uses_seed(&self) -> bool {
        matches!(self.boards, Boards::Shaken { .. })
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.set(&RULES, Some(self.rules.scoring));
        settings.set(&MIN_LENGTH, Some(self.rules.min_length));
        match &self.boards {
            Boards::Given(boards) => settings.set_list(&BOARD, boards),
            Boards::Shaken { sets, rounds } => {
                settings.set(&DICE, sets.first().filter(|_| sets.len() == 1));
                settings.set(&ROUNDS, Some(rounds));
            }
        }
        record_dictionary(&self.lexicon.dictionary, &mut settings);
        settings
    }
}
