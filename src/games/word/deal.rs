//! The word game's options, and the cases that they deal.

use std::sync::Arc;

use super::case::WordCase;
use super::lexicon::Lexicon;
use super::oracle::Secrets;
use super::rules::{GuessRule, MAX_LETTERS};
use crate::base::chance::Chance;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::options::{Definition, Key, Options, Shape, from_str};
use crate::base::text;
use crate::games::dealing::{Rounds, given_dictionary, record_dictionary, round_count};
use crate::games::dictionary::{Dictionary, WordId};
use crate::games::{DICT, Dealer, GameCase, Player, ROUNDS};
use crate::results::Settings;

/// The number of rounds and the size of the dictionary in each default case.
const DEFAULT_CASES: [(usize, usize); 6] = [(2, 6), (1, 400), (10, 1500), (10, 1000), (20, 3000), (20, 1600)];
const ROUNDS_ON_A_GIVEN_DICTIONARY: usize = 20;

pub const SECRETS: Key<String> =
    Key::new("secrets", "WORDS", "Play one case with these secrets, in order, such as double,our", from_str)
        .shaped(Shape::CommaSeparated)
        .conflicts_with(&["rounds", "adversary"]);
pub const GUESSES: Key<GuessRule> = Key::choice("guesses", "RULE", "Which guesses are legal [default: any]");
pub const ADVERSARY: Key<bool> =
    Key::flag("adversary", "Choose no secret in advance, and always give the answer that leaves most words possible");
pub const OPTIONS: &[Definition] = &[SECRETS.definition, GUESSES.definition, ADVERSARY.definition];

pub struct WordDealer {
    /// The dictionary of all cases. If there is none, each case draws its own from the common words.
    lexicon: Option<Arc<Lexicon>>,
    rule: GuessRule,
    source: SecretSource,
}

/// Where a case's secrets come from. If `rounds` is `None`, the case has its default number of rounds.
enum SecretSource {
    Drawn { rounds: Option<usize> },
    Adversary { rounds: Option<usize> },
    EveryWord,
    Given(Vec<WordId>),
}

impl WordDealer {
    pub fn new(options: &Options, player: Player) -> Result<Self> {
        let (has_secrets, is_adversary) = (options.given(&SECRETS).is_some(), options.flag(&ADVERSARY)?);
        let plays_every_word = options.get(&ROUNDS)? == Some(Rounds::All);
        let common = || (has_secrets || player == Player::Person).then(Dictionary::common);
        let lexicon = given_dictionary(options, MAX_LETTERS)?.or_else(common).map(Lexicon::new);
        let source = match &lexicon {
            Some(lexicon) if has_secrets => SecretSource::Given(find_secrets(options, lexicon)?),
            _ if is_adversary && plays_every_word => options.using(&ROUNDS, || {
                bail!("--adversary fixes no secret, so --rounds all cannot go with it; give a number of rounds")
            })?,
            _ if is_adversary => SecretSource::Adversary { rounds: round_count(options, player)? },
            _ if plays_every_word => SecretSource::EveryWord,
            _ => SecretSource::Drawn { rounds: round_count(options, player)? },
        };
        Ok(Self { lexicon, rule: options.get(&GUESSES)?.unwrap_or_default(), source })
    }
}

fn find_secrets(options: &Options, lexicon: &Lexicon) -> Result<Vec<WordId>> {
    let place = match options.path(&DICT) {
        Some(path) => text::shown_path(&path),
        None if lexicon.dictionary.embedded_name().is_none() => "the words given".into(),
        None => "the embedded common words; give a dictionary that has it with --dict".into(),
    };
    let find = |secret: &str| {
        let found = lexicon.find(&secret.to_ascii_lowercase());
        found.with_context(|| format!("--secrets: \"{}\" is not in {place}", text::excerpt(secret)))
    };
    let secrets = options.all(&SECRETS)?;
    let words: Vec<_> = secrets.iter().flat_map(|entry| entry.split_whitespace()).collect();
    options.using(&SECRETS, || {
        ensure!(!words.is_empty(), "--secrets: expected words, such as double,our");
        words.into_iter().map(find).collect()
    })
}

fn draw_common_words(count: usize, chance: &mut Chance) -> Arc<Lexicon> {
    let common = Dictionary::common();
    let mut positions: Vec<_> = (0..common.len()).collect();
    let words = chance.draw(&mut positions, count).iter().map(|&position| common.word(position));
    Lexicon::new(Arc::new(Dictionary::from_words(words)))
}

impl Dealer for WordDealer {
    fn default_cases(&self) -> usize {
        if self.lexicon.is_some() { 1 } else { DEFAULT_CASES.len() }
    }

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn GameCase> {
        let (default_rounds, lexicon) = match &self.lexicon {
            Some(lexicon) => (ROUNDS_ON_A_GIVEN_DICTIONARY, lexicon.clone()),
            None => {
                let (rounds, words) = DEFAULT_CASES[index % DEFAULT_CASES.len()];
                (rounds, draw_common_words(words, chance))
            }
        };
        let secrets = match &self.source {
            SecretSource::Drawn { rounds } => Secrets::Fixed(
                (0..rounds.unwrap_or(default_rounds)).map(|_| chance.below(lexicon.len()) as WordId).collect(),
            ),
            SecretSource::Adversary { rounds } => Secrets::Adversary { rounds: rounds.unwrap_or(default_rounds) },
            SecretSource::EveryWord => {
                let mut secrets: Vec<_> = lexicon.ids().collect();
                chance.shuffle(&mut secrets);
                Secrets::Fixed(secrets)
            }
            SecretSource::Given(secrets) => Secrets::Fixed(secrets.clone()),
        };
        Box::new(WordCase { lexicon, rule: self.rule, secrets })
    }

    fn uses_seed(&self) -> bool {
        self.lexicon.is_none() || matches!(self.source, SecretSource::Drawn { .. } | SecretSource::EveryWord)
    }

    fn settings(&self) -> Settings {
        let mut settings = Settings::default();
        settings.set(&GUESSES, Some(self.rule));
        settings.set(&ADVERSARY, matches!(self.source, SecretSource::Adversary { .. }).then_some("on"));
        let default_rounds = self.lexicon.as_ref().map(|_| ROUNDS_ON_A_GIVEN_DICTIONARY);
        match (&self.source, &self.lexicon) {
            (SecretSource::Drawn { rounds } | SecretSource::Adversary { rounds }, _) => {
                settings.set(&ROUNDS, rounds.filter(|_| *rounds != default_rounds));
            }
            (SecretSource::Given(secrets), Some(lexicon)) => {
                settings.set_list(&SECRETS, secrets.iter().map(|&id| lexicon.word(id)));
            }
            _ => settings.set(&ROUNDS, Some(Rounds::All)),
        }
        if let Some(lexicon) = &self.lexicon {
            record_dictionary(&lexicon.dictionary, &mut settings);
        }
        settings
    }
}
