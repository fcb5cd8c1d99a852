//! What is known about the sets that the search has met.

use hashbrown::HashTable;

use super::bounds::Cost;
use super::table::Id;
use crate::chance::Chance;

/// As many as fit a table of 200 MiB.
const MAX_ENTRIES: usize = 7_000_000;

/// Names a set: the XOR of its words' random keys. At 128 bits, no search is long enough to meet two sets with one key.
pub type Key = u128;

#[derive(Clone, Copy)]
pub struct Known {
    /// No strategy costs less.
    pub bound: Cost,
    /// A guess that achieves the bound.
    pub best: Option<Id>,
}

struct Entry {
    /// In halves, which need less padding.
    key: [u64; 2],
    bound: Cost,
    best: Id,
    size: u16,
}

const NO_GUESS: Id = Id::MAX;

pub struct Memo {
    word_keys: Vec<Key>,
    entries: HashTable<Entry>,
}

impl Memo {
    pub fn new(words: usize) -> Self {
        let mut chance = Chance::new(0, "exact", 0);
        let mut draw_key = || (0..8).fold(0, |key, _| key << 16 | chance.below(1 << 16) as Key);
        Self { word_keys: (0..words).map(|_| draw_key()).collect(), entries: HashTable::new() }
    }

    pub fn word_key(&self, word: Id) -> Key {
        self.word_keys[usize::from(word)]
    }

    pub fn key(&self, set: &[Id]) -> Key {
        set.iter().fold(0, |key, &word| key ^ self.word_key(word))
    }

    pub fn get(&self, key: Key) -> Option<Known> {
        let key = halves(key);
        let entry = self.entries.find(key[0], |entry| entry.key == key)?;
        Some(Known { bound: entry.bound, best: (entry.best != NO_GUESS).then_some(entry.best) })
    }

    pub fn insert(&mut self, key: Key, size: usize, known: Known) {
        if self.entries.len() >= MAX_ENTRIES {
            self.forget_smallest();
        }
        let key = halves(key);
        let entry = Entry { key, bound: known.bound, best: known.best.unwrap_or(NO_GUESS), size: size as u16 };
        self.entries.entry(key[0], |entry| entry.key == key, |entry| entry.key[0]).insert(entry);
    }

    /// Small sets are the cheapest to work out again.
    fn forget_smallest(&mut self) {
        let mut sizes: Vec<_> = self.entries.iter().map(|entry| entry.size).collect();
        let cutoff = *sizes.select_nth_unstable(MAX_ENTRIES * 2 / 3).1;
        let kept: Vec<_> = self.entries.drain().filter(|entry| entry.size > cutoff).collect();
        for entry in kept {
            self.entries.insert_unique(entry.key[0], entry, |entry| entry.key[0]);
        }
    }
}

fn halves(key: Key) -> [u64; 2] {
    [key as u64, (key >> 64) as u64]
}
