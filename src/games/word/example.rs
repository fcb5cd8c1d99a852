//! The word game's edge cases, and its shrinking by rounds and words.

use std::collections::HashSet;
use std::sync::Arc;

use super::case::WordCase;
use super::deal::{ADVERSARY, GUESSES, SECRETS};
use super::lexicon::Lexicon;
use super::oracle::Secrets;
use crate::base::text::counted;
use crate::games::dictionary::{Dictionary, WordId};
use crate::games::example::{Candidates, Example, candidates, cuts, shorter, words_option};
use crate::games::{GameCase, ROUNDS};

const PLAIN: &str = "book copy double host hour our";
const LONGEST: &str = "a abcdefghijklmnopqrstuvwxyzabcdef abcdefghijklmnopqrstuvwxyzabcdeg";

/// Each edge case has a name, a dictionary and its secrets. If no secrets are given, every word is played.
const EDGE_CASES: &[(&str, &str, &str)] = &[
    ("first-word", PLAIN, "book"),
    ("last-word", PLAIN, "our"),
    ("only-word", "host", ""),
    ("every-word", PLAIN, ""),
    ("same-secret-again", PLAIN, "host host book host"),
    ("prefixes", "a an ant ante antes", ""),
    ("anagrams", "opts post pots spot stop tops", ""),
    ("repeated-letters", "aab abb banana bandana eel geese lee level see sell", ""),
    ("no-common-letter", "ax by cz dw ev", ""),
    ("first-and-last-letter", "a aa az z za zz", ""),
    ("longest-words", LONGEST, ""),
    ("words-like-keywords", "dict finish guess pass result round", ""),
    ("unsorted", "our host book hour double copy", ""),
];

impl WordCase {
    /// A case with another dictionary, which must contain the secrets. With no secrets, it is played against the
    /// adversary.
    fn with_words<'a>(&self, words: impl Iterator<Item = &'a str>, secrets: &[&str]) -> Self {
        let lexicon = Lexicon::new(Arc::new(Dictionary::from_words(words)));
        let secrets = match secrets {
            [] => Secrets::Adversary { rounds: self.rounds() },
            _ => Secrets::Fixed(secrets.iter().map(|word| lexicon.find(word).expect("a secret is a word")).collect()),
        };
        Self { lexicon, rule: self.rule, secrets }
    }

    fn with_secrets(&self, secrets: Secrets) -> Self {
        Self { lexicon: self.lexicon.clone(), rule: self.rule, secrets }
    }

    /// The secret of each round. The list is empty against the adversary.
    fn secret_words(&self) -> Vec<&str> {
        match &self.secrets {
            Secrets::Fixed(secrets) => secrets.iter().map(|&id| self.lexicon.word(id)).collect(),
            Secrets::Adversary { .. } => Vec::new(),
        }
    }

    fn fewer_rounds(&self) -> Candidates<'_> {
        match &self.secrets {
            Secrets::Fixed(secrets) => candidates(shorter(secrets).map(|kept| self.with_secrets(Secrets::Fixed(kept)))),
            Secrets::Adversary { rounds } => {
                candidates((1..*rounds).map(|rounds| self.with_secrets(Secrets::Adversary { rounds })))
            }
        }
    }

    fn fewer_words(&self) -> Candidates<'_> {
        let (lexicon, secrets) = (&self.lexicon, self.secret_words());
        let needed: HashSet<&str> = secrets.iter().copied().collect();
        let spare: Vec<WordId> = lexicon.ids().filter(|&id| !needed.contains(lexicon.word(id))).collect();
        candidates(cuts(spare.len()).filter(|cut| cut.len() < lexicon.len()).map(move |cut| {
            let kept = lexicon.ids().filter(|id| spare[cut.clone()].binary_search(id).is_err());
            self.with_words(kept.map(|id| lexicon.word(id)), &secrets)
        }))
    }
}

impl Example for WordCase {
    fn case(&self) -> Box<dyn GameCase> {
        Box::new(self.with_secrets(self.secrets.clone()))
    }

    fn edge_cases(&self) -> Vec<(&'static str, Box<dyn Example>)> {
        let cases = EDGE_CASES.iter().map(|&(name, words, secrets)| {
            let secrets: Vec<&str> = if secrets.is_empty() { words } else { secrets }.split(' ').collect();
            (name, Box::new(self.with_words(words.split(' '), &secrets)) as Box<dyn Example>)
        });
        cases.collect()
    }

    fn smaller(&self) -> Vec<Candidates<'_>> {
        vec![self.fewer_rounds(), self.fewer_words()]
    }

    fn size(&self) -> String {
        format!("{}, {}", counted(self.rounds(), "round"), counted(self.lexicon.len(), "word"))
    }

    fn options(&self) -> Vec<String> {
        let secrets = match self.secrets {
            Secrets::Fixed(_) => SECRETS.with(self.secret_words().join(",")),
            Secrets::Adversary { rounds } => [vec![format!("--{}", ADVERSARY.name())], ROUNDS.with(rounds)].concat(),
        };
        [GUESSES.with(self.rule), words_option(&self.lexicon.dictionary), secrets].concat()
    }
}
