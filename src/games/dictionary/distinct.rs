//! Removes repeated words from a list, and keeps the order in which they first appear.

use foldhash::HashSet;

use super::Dictionary;

pub struct DistinctWords<'a> {
    words: Vec<&'a str>,
    /// This stays empty as long as the words come in ascending order. Most lists are sorted, and so never need hashing.
    hashed: HashSet<&'a str>,
}

impl<'a> DistinctWords<'a> {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { words: Vec::with_capacity(capacity), hashed: HashSet::default() }
    }

    /// Tells whether the word is new.
    pub fn insert(&mut self, word: &'a str) -> bool {
        let ascends = self.hashed.is_empty() && self.words.last().is_none_or(|&last| last < word);
        if !ascends && self.hashed.is_empty() {
            self.hashed.reserve(self.words.capacity());
            self.hashed.extend(&self.words);
        }
        let is_new = ascends || self.hashed.insert(word);
        self.words.extend(is_new.then_some(word));
        is_new
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn into_dictionary(self) -> Dictionary {
        Dictionary::from_words(self.words)
    }
}
