//! A dictionary in which words can be looked up.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, OnceLock};

use hashbrown::HashTable;

use super::rules::{self, Answer};
use crate::games::dictionary::{Dictionary, WordId};

pub struct Lexicon {
    pub dictionary: Arc<Dictionary>,
    /// A hash index, which is built at the first lookup. The rule `any` never needs it.
    index: OnceLock<HashTable<WordId>>,
    hasher: RandomState,
}

impl Lexicon {
    pub fn new(dictionary: Arc<Dictionary>) -> Arc<Self> {
        Arc::new(Self { dictionary, index: OnceLock::new(), hasher: RandomState::new() })
    }

    pub fn len(&self) -> usize {
        self.dictionary.len()
    }

    pub fn ids(&self) -> std::ops::Range<WordId> {
        0..self.len() as WordId
    }

    pub fn word(&self, id: WordId) -> &str {
        self.dictionary.word(id as usize)
    }

    pub fn answer(&self, guess: &str, secret: WordId) -> Answer {
        rules::answer(guess.as_bytes(), self.word(secret).as_bytes())
    }

    pub fn find(&self, word: &str) -> Option<WordId> {
        self.index().find(self.hasher.hash_one(word), |&id| self.word(id) == word).copied()
    }

    /// Builds the index now, so that no contestant waits for it.
    pub fn prepare(&self) {
        self.index();
    }

    fn index(&self) -> &HashTable<WordId> {
        self.index.get_or_init(|| {
            let hash = |id: &WordId| self.hasher.hash_one(self.word(*id));
            let mut index = HashTable::with_capacity(self.len());
            for id in self.ids() {
                index.insert_unique(hash(&id), id, hash);
            }
            index
        })
    }
}
