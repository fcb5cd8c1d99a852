//! The word game's options, and the cases that they deal.

use std::sync::Arc;

use super::case::WordCase;
use super::lexicon::Lexicon;
use super::oracle::Secrets;
use super::rules::{GuessRule, MAX_LETTERS};
use crate::chance::Chance;
use crate::dictionary::{Dictionary, WordId};
use crate::error::{Context, Result, ensure};
use crate::games::{Case, Dealer, Request, Rounds};
use crate::text;

/// Rounds and words.
const DEFAULT_CASES: [(usize, usize); 6] = [(2, 6), (1, 400), (10, 1500), (10, 1000), (20, 3000), (20, 1600)];
const ROUNDS_ON_A_GIVEN_DICTIONARY: usize = 20;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Play one case with these secrets, in order, such as double,our
    #[arg(long, value_name = "WORDS", value_delimiter = ',')]
    secrets: Vec<String>,

    /// Which guesses are legal [default: any]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    guesses: Option<GuessRule>,

    /// Fix no secret, and always give the answer that leaves most words possible
    #[arg(long, conflicts_with = "secrets")]
    adversary: bool,
}

pub struct WordDealer {
    /// Without one, each case draws its own from the common words.
    lexicon: Option<Arc<Lexicon>>,
    rule: GuessRule,
    plan: Plan,
}

/// Where a case's secrets come from. Without a number of rounds, it has its default.
enum Plan {
    Drawn { rounds: Option<usize> },
    Adversary { rounds: Option<usize> },
    EveryWord,
    Given(Vec<WordId>),
}

impl WordDealer {
    pub fn new(request: &Request, options: &Options) -> Result<Self> {
        let has_secrets = !options.secrets.is_empty();
        if has_secrets {
            request.refuse_rounds_beside("--secrets")?;
        }
        ensure!(
            !options.adversary || request.rounds != Some(Rounds::All),
            "--adversary fixes no secret, so --rounds all cannot go with it; give a number of rounds"
        );
        let lexicon = match &request.dictionary {
            Some(path) => Some(Lexicon::new(Arc::new(Dictionary::load(path, MAX_LETTERS)?))),
            None => (has_secrets || request.for_person).then(|| Lexicon::new(Dictionary::common())),
        };
        let plan = match &lexicon {
            Some(lexicon) if has_secrets => Plan::Given(find_secrets(&options.secrets, lexicon, request)?),
            _ if options.adversary => Plan::Adversary { rounds: request.round_count()? },
            _ if request.rounds == Some(Rounds::All) => Plan::EveryWord,
            _ => Plan::Drawn { rounds: request.round_count()? },
        };
        Ok(Self { lexicon, rule: options.guesses.unwrap_or_default(), plan })
    }
}

fn find_secrets(secrets: &[String], lexicon: &Lexicon, request: &Request) -> Result<Vec<WordId>> {
    let place = match &request.dictionary {
        Some(path) => text::shown_path(path),
        None => "the embedded common words; give a dictionary that has it with --dict".into(),
    };
    let find = |secret: &str| {
        let found = lexicon.find(&secret.to_ascii_lowercase());
        found.with_context(|| format!("--secrets: \"{}\" is not in {place}", text::excerpt(secret)))
    };
    let found: Vec<_> = secrets.iter().flat_map(|entry| entry.split_whitespace()).map(find).collect::<Result<_>>()?;
    ensure!(!found.is_empty(), "--secrets: expected words, such as double,our");
    Ok(found)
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

    fn deal(&self, index: usize, chance: &mut Chance) -> Box<dyn Case> {
        let (default_rounds, lexicon) = match &self.lexicon {
            Some(lexicon) => (ROUNDS_ON_A_GIVEN_DICTIONARY, lexicon.clone()),
            None => {
                let (rounds, words) = DEFAULT_CASES[index % DEFAULT_CASES.len()];
                (rounds, draw_common_words(words, chance))
            }
        };
        let secrets = match &self.plan {
            Plan::Drawn { rounds } => Secrets::Fixed(
                (0..rounds.unwrap_or(default_rounds)).map(|_| chance.below(lexicon.len()) as WordId).collect(),
            ),
            Plan::Adversary { rounds } => Secrets::Adversary { rounds: rounds.unwrap_or(default_rounds) },
            Plan::EveryWord => {
                let mut secrets: Vec<_> = lexicon.ids().collect();
                chance.shuffle(&mut secrets);
                Secrets::Fixed(secrets)
            }
            Plan::Given(secrets) => Secrets::Fixed(secrets.clone()),
        };
        Box::new(WordCase { lexicon, rule: self.rule, secrets })
    }
}
