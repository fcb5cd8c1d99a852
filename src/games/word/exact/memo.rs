//! What is known about the sets that the search has met. All threads share it.

use std::sync::{Mutex, MutexGuard};

use hashbrown::HashTable;

use super::bounds::Cost;
use super::table::Id;
use crate::base::chance::Chance;

/// The memo is split into this many shards. Each has a lock of its own, so that threads seldom wait.
const SHARDS: usize = 256;
/// The most entries in one shard, which keeps the whole memo to 200 MiB.
const MAX_ENTRIES: usize = 7_000_000 / SHARDS;

/// Names a set: the XOR of its words' random keys. At 128 bits, no search is long enough to meet two sets with one key.
pub type Key = u128;

#[derive(Clone, Copy)]
pub struct Known {
    /// No strategy costs less.
    pub bound: Cost,
    /// A guess that achieves the bound.
    pub best: Option<Id>,
}

#[derive(Clone, Copy)]
struct Entry {
    /// The key in two halves, which need less padding than a `u128`.
    key: [u64; 2],
    bound: Cost,
    best: Id,
    size: u16,
}

const NO_GUESS: Id = Id::MAX;

/// One shard. It has a cache line to itself, or two threads would slow each other down even on different shards.
#[derive(Default)]
#[repr(align(64))]
struct Shard(Mutex<HashTable<Entry>>);

pub struct Memo {
    word_keys: Vec<Key>,
    shards: [Shard; SHARDS],
}

impl Memo {
    pub fn new(words: usize) -> Self {
        let mut chance = Chance::new(0, "exact", 0);
        let mut draw_key = || (0..8).fold(0, |key, _| key << 16 | chance.below(1 << 16) as Key);
        Self { word_keys: (0..words).map(|_| draw_key()).collect(), shards: std::array::from_fn(|_| Shard::default()) }
    }

    pub fn word_key(&self, word: Id) -> Key {
        self.word_keys[usize::from(word)]
    }

    pub fn key(&self, set: &[Id]) -> Key {
        set.iter().fold(0, |key, &word| key ^ self.word_key(word))
    }

    pub fn get(&self, key: Key) -> Option<Known> {
        let key = halves(key);
        let entries = self.shard(key);
        let entry = entries.find(key[0], |entry| entry.key == key)?;
        Some(Known { bound: entry.bound, best: (entry.best != NO_GUESS).then_some(entry.best) })
    }

    /// Records what is known of a set, unless another thread has learnt more in the meantime.
    pub fn insert(&self, key: Key, size: usize, known: Known) {
        let key = halves(key);
        let mut entries = self.shard(key);
        if entries.len() >= MAX_ENTRIES {
            forget_smallest(&mut entries);
        }
        let new = Entry { key, bound: known.bound, best: known.best.unwrap_or(NO_GUESS), size: size as u16 };
        let entry = entries.entry(key[0], |entry| entry.key == key, |entry| entry.key[0]).or_insert(new).into_mut();
        if known.best.is_some() || known.bound > entry.bound {
            *entry = new;
        }
    }

    fn shard(&self, key: [u64; 2]) -> MutexGuard<'_, HashTable<Entry>> {
        self.shards[key[1] as usize % SHARDS].0.lock().expect("no thread panics with the lock")
    }
}

/// Makes room by dropping the smallest sets, which are the cheapest to work out again.
fn forget_smallest(entries: &mut HashTable<Entry>) {
    let mut sizes: Vec<_> = entries.iter().map(|entry| entry.size).collect();
    let cutoff = *sizes.select_nth_unstable(MAX_ENTRIES * 2 / 3).1;
    let kept: Vec<_> = entries.drain().filter(|entry| entry.size > cutoff).collect();
    for entry in kept {
        entries.insert_unique(entry.key[0], entry, |entry| entry.key[0]);
    }
}

fn halves(key: Key) -> [u64; 2] {
    [key as u64, (key >> 64) as u64]
}
