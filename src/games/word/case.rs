//! One case: a dictionary, a guess rule and the secrets.

use std::sync::Arc;

use super::deal::SECRETS;
use super::judge::WordJudge;
use super::lexicon::Lexicon;
use super::oracle::{Oracle, Secrets};
use super::play;
use super::rules::{GuessRule, MAX_LETTERS};
use crate::base::error::{Result, bail, ensure};
use crate::base::options::Given;
use crate::games::dealing::parse_round_count;
use crate::games::dictionary::Dictionary;
use crate::games::{Console, GameCase, Judge, Setup};

/// By default, a round allows one wrong guess for each word of the dictionary, and this many more.
const SPARE_MISSES: u64 = 1000;

pub struct WordCase {
    pub lexicon: Arc<Lexicon>,
    pub rule: GuessRule,
    pub secrets: Secrets,
}

impl WordCase {
    pub fn restore(setup: &Setup) -> Result<Self> {
        let dictionary = setup.dictionary()?;
        if let Some(word) = dictionary.words().find(|word| word.len() > MAX_LETTERS) {
            bail!("the dictionary's word \"{word}\" has over {MAX_LETTERS} letters");
        }
        let lexicon = Lexicon::new(dictionary);
        let secrets = if setup.has("adversary") {
            ensure!(!setup.has("secret"), "a case has \"secret\" lines or an \"adversary\" line, not both");
            Secrets::Adversary { rounds: setup.one("adversary", parse_round_count)? }
        } else {
            Secrets::Fixed(setup.all("secret", |word| lexicon.find(word).ok_or("not in the dictionary"))?)
        };
        Ok(Self { rule: setup.one("guesses", str::parse)?, lexicon, secrets })
    }

    fn oracle(&self) -> Oracle<'_> {
        Oracle::new(&self.lexicon, self.rule, &self.secrets)
    }
}

impl GameCase for WordCase {
    fn rounds(&self) -> usize {
        match &self.secrets {
            Secrets::Fixed(secrets) => secrets.len(),
            Secrets::Adversary { rounds } => *rounds,
        }
    }

    fn dictionary(&self) -> Option<&Arc<Dictionary>> {
        Some(&self.lexicon.dictionary)
    }

    fn rules(&self) -> String {
        self.rule.to_string()
    }

    fn default_max_misses(&self) -> u64 {
        self.lexicon.len() as u64 + SPARE_MISSES
    }

    fn setup(&self) -> Setup {
        let mut setup = Setup::with_dictionary(self.lexicon.dictionary.clone());
        setup.push("guesses", self.rule);
        match &self.secrets {
            Secrets::Fixed(secrets) => secrets.iter().for_each(|&id| setup.push("secret", self.lexicon.word(id))),
            Secrets::Adversary { rounds } => setup.push("adversary", rounds),
        }
        setup
    }

    fn rounds_as_option(&self) -> Option<Given> {
        match &self.secrets {
            Secrets::Fixed(secrets) => Some(Given::typed(&SECRETS, secrets.iter().map(|&id| self.lexicon.word(id)))),
            Secrets::Adversary { .. } => None,
        }
    }

    fn judge(&self) -> Box<dyn Judge + '_> {
        Box::new(WordJudge::new(self.oracle()))
    }

    fn play(&self, round: usize, console: &mut Console) -> Result<()> {
        Ok(play::play(self.oracle(), round, console)?)
    }
}
