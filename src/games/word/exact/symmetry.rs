//! Renamings of letters and reorderings of positions under which a set of words stays the same.
//!
//! Such a map changes no answer, so a guess costs the same as the guess that it is mapped to, its *image*.
//! Finding maps is heuristic, which is safe: each is checked word by word, and one that is missed only costs time.

use std::collections::HashMap;

use foldhash::fast::FixedState;

use super::table::Id;
use crate::games::word::rules::MAX_LETTERS;

/// Only the first few positions are reordered, since all their orders are tried.
const MOVABLE: usize = 6;

#[derive(Clone, Copy)]
struct Map {
    /// Where each position goes.
    positions: [u8; MOVABLE],
    /// What each letter becomes, counted from a.
    letters: [u8; 26],
}

impl Map {
    fn identity() -> Self {
        Self { positions: std::array::from_fn(|at| at as u8), letters: std::array::from_fn(|letter| letter as u8) }
    }

    fn swapping(a: u8, b: u8) -> Self {
        let mut map = Self::identity();
        map.letters.swap(a.into(), b.into());
        map
    }

    fn apply(&self, word: &str) -> Packed {
        let (mut head, mut tail) = (0, 0);
        let renamed = word.bytes().map(|letter| 1 + self.letters[usize::from(letter - b'a')]);
        for (at, letter) in renamed.enumerate() {
            match self.positions.get(at) {
                Some(to) => head |= u64::from(letter) << (8 * to),
                None => tail = 27 * tail + u128::from(letter),
            }
        }
        (head, tail)
    }
}

/// A word as numbers, which are quicker to build and to look up than text: a byte for each movable position, and the
/// other letters in base 27.
type Packed = (u64, u128);
const _: () = assert!(27u128.checked_pow((MAX_LETTERS - MOVABLE) as u32).is_some());

pub struct Symmetry<'a> {
    words: &'a [&'a str],
    ids: HashMap<Packed, Id, FixedState>,
    /// The reorderings that keep the dictionary, other than the identity.
    orders: Vec<Map>,
    /// Groups of two or more letters, any two of which can be swapped in the dictionary.
    alike: Vec<Vec<u8>>,
}

/// How many words of a set have a letter at each movable position, and how often it occurs at the others.
type Profile = [u32; MOVABLE + 1];

impl<'a> Symmetry<'a> {
    pub fn new(words: &'a [&'a str]) -> Self {
        let ids = words.iter().map(|word| Map::identity().apply(word)).zip(0..).collect();
        let mut symmetry = Self { words, ids, orders: Vec::new(), alike: Vec::new() };
        let all: Vec<_> = (0..words.len() as Id).collect();
        let profiles = symmetry.profiles(&all);
        let used: Vec<_> = (0..26).filter(|&letter| profiles[usize::from(letter)] != Profile::default()).collect();
        symmetry.alike = symmetry.group_alike(&used, &all, &profiles);
        // List every order of the movable positions that all words have. Each pass takes in one more position, by
        // swapping it with each earlier one in each order so far.
        let mut orders = vec![Map::identity()];
        for last in 1..words.iter().map(|word| word.len()).fold(MOVABLE, usize::min) {
            for (shorter, other) in (0..orders.len()).flat_map(|order| (0..last).map(move |other| (order, other))) {
                let mut order = orders[shorter];
                order.positions.swap(other, last);
                orders.push(order);
            }
        }
        symmetry.orders = orders.into_iter().skip(1).filter(|order| symmetry.keeps(order, &all)).collect();
        symmetry
    }

    /// Keeps the first of any `guesses` that are images of each other under the maps that keep `set`, which is sorted.
    pub fn keep_distinct(&self, set: &[Id], guesses: &mut Vec<Id>) {
        let profiles = self.profiles(set);
        let (swaps, reorderings) = (self.swaps(set, &profiles), self.reorderings(set, &profiles));
        if swaps.is_empty() && reorderings.is_empty() {
            return;
        }
        let (mut covered, mut pending) = (vec![false; self.words.len()], Vec::new());
        guesses.retain(|&guess| {
            if covered[usize::from(guess)] {
                return false;
            }
            // Two reorderings in a row are another of the list, but it takes many swaps to make every renaming.
            pending.push(guess);
            pending.extend(reorderings.iter().filter_map(|map| self.image(map, guess)));
            while let Some(word) = pending.pop() {
                if !std::mem::replace(&mut covered[usize::from(word)], true) {
                    pending.extend(swaps.iter().filter_map(|map| self.image(map, word)));
                }
            }
            true
        });
    }

    /// Swaps of two letters that keep both the dictionary and `set`.
    fn swaps(&self, set: &[Id], profiles: &[Profile; 26]) -> Vec<Map> {
        let mut swaps = Vec::new();
        for group in self.alike.iter().flat_map(|letters| self.group_alike(letters, set, profiles)) {
            swaps.extend(group[1..].iter().map(|&letter| Map::swapping(group[0], letter)));
        }
        swaps
    }

    /// Reorderings that keep both the dictionary and `set`, each with the renaming that it needs for that.
    fn reorderings(&self, set: &[Id], profiles: &[Profile; 26]) -> Vec<Map> {
        let renamed = self.orders.iter().filter_map(|order| self.with_renaming(*order, profiles));
        renamed.filter(|map| self.keeps(map, set)).collect()
    }

    fn image(&self, map: &Map, word: Id) -> Option<Id> {
        self.ids.get(&map.apply(self.words[usize::from(word)])).copied()
    }

    fn keeps(&self, map: &Map, set: &[Id]) -> bool {
        set.iter().all(|&word| self.image(map, word).is_some_and(|image| set.binary_search(&image).is_ok()))
    }

    fn profiles(&self, set: &[Id]) -> [Profile; 26] {
        let mut profiles = [Profile::default(); 26];
        for (at, letter) in set.iter().flat_map(|&word| self.words[usize::from(word)].bytes().enumerate()) {
            profiles[usize::from(letter - b'a')][at.min(MOVABLE)] += 1;
        }
        profiles
    }

    fn group_alike(&self, letters: &[u8], set: &[Id], profiles: &[Profile; 26]) -> Vec<Vec<u8>> {
        let alike = |a: u8, b: u8| {
            profiles[usize::from(a)] == profiles[usize::from(b)] && self.keeps(&Map::swapping(a, b), set)
        };
        let mut groups: Vec<Vec<u8>> = Vec::new();
        for &letter in letters {
            match groups.iter_mut().find(|group| alike(group[0], letter)) {
                Some(group) => group.push(letter),
                None => groups.push(vec![letter]),
            }
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// Adds a renaming to a reordering. Each letter of a group in `alike` becomes the first free letter of that group
    /// that already has the profile which the reordering gives it. Returns `None` if there is no such letter.
    fn with_renaming(&self, mut map: Map, profiles: &[Profile; 26]) -> Option<Map> {
        let mut taken = [false; 26];
        for group in &self.alike {
            for letter in group.iter().map(|&letter| usize::from(letter)) {
                let mut moved = profiles[letter];
                for (&to, &count) in map.positions.iter().zip(&profiles[letter]) {
                    moved[usize::from(to)] = count;
                }
                let fits = |&&other: &&u8| !taken[usize::from(other)] && profiles[usize::from(other)] == moved;
                map.letters[letter] = *group.iter().find(fits)?;
                taken[usize::from(map.letters[letter])] = true;
            }
        }
        Some(map)
    }
}
