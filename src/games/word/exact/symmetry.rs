//! Renamings of letters and reorderings of positions under which a set of words stays the same.
//!
//! Such a map keeps every answer, so a guess and its image cost the same. Finding maps is heuristic, which is safe:
//! each is checked word by word, and one that is missed only costs time.

use std::collections::HashMap;

use super::table::Id;
use crate::games::word::rules::MAX_LETTERS;

/// Only the first few positions are reordered, since all their orders are tried.
const MOVABLE: usize = 6;

#[derive(Clone, Copy)]
pub struct Map {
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
}

pub struct Symmetry<'a> {
    words: &'a [&'a str],
    ids: HashMap<&'a [u8], Id>,
    /// The reorderings that keep the dictionary, other than the identity.
    reorderings: Vec<Map>,
    /// Groups of two or more letters, any two of which can be swapped in the dictionary.
    alike: Vec<Vec<u8>>,
}

/// How many words of a set have a letter at each movable position, and how often it occurs at the others.
type Profile = [u32; MOVABLE + 1];

impl<'a> Symmetry<'a> {
    pub fn new(words: &'a [&'a str]) -> Self {
        let ids = words.iter().map(|word| word.as_bytes()).zip(0..).collect();
        let mut symmetry = Self { words, ids, reorderings: Vec::new(), alike: Vec::new() };
        let all: Vec<_> = (0..words.len() as Id).collect();
        let profiles = symmetry.profiles(&all);
        let used: Vec<_> = (0..26).filter(|&letter| profiles[usize::from(letter)] != Profile::default()).collect();
        symmetry.alike = symmetry.group_alike(&used, &all, &profiles);
        let mut orders = vec![Map::identity()];
        for last in 1..words.iter().map(|word| word.len()).fold(MOVABLE, usize::min) {
            for (shorter, other) in (0..orders.len()).flat_map(|order| (0..last).map(move |other| (order, other))) {
                let mut order = orders[shorter];
                order.positions.swap(other, last);
                orders.push(order);
            }
        }
        symmetry.reorderings = orders.into_iter().skip(1).filter(|order| symmetry.keeps(order, &all)).collect();
        symmetry
    }

    /// Maps that keep both the dictionary and `set`, which is sorted.
    pub fn maps(&self, set: &[Id]) -> Vec<Map> {
        let profiles = self.profiles(set);
        let groups = self.alike.iter().flat_map(|letters| self.group_alike(letters, set, &profiles));
        let mut maps = Vec::new();
        for group in groups {
            maps.extend(group[1..].iter().map(|&letter| Map::swapping(group[0], letter)));
        }
        let reorderings = self.reorderings.iter().filter_map(|order| self.with_renaming(*order, &profiles));
        maps.extend(reorderings.filter(|map| self.keeps(map, set)));
        maps
    }

    /// Marks `guess` and all that the maps can turn it into.
    pub fn mark_images(&self, maps: &[Map], guess: Id, marked: &mut [bool]) {
        let mut pending = vec![guess];
        marked[usize::from(guess)] = true;
        while let Some(word) = pending.pop() {
            let images = maps.iter().filter_map(|map| self.image(map, word));
            pending.extend(images.filter(|&image| !std::mem::replace(&mut marked[usize::from(image)], true)));
        }
    }

    fn image(&self, map: &Map, word: Id) -> Option<Id> {
        let word = self.words[usize::from(word)];
        let mut image = [0; MAX_LETTERS];
        for (at, letter) in word.bytes().enumerate() {
            image[map.positions.get(at).map_or(at, |&to| to.into())] = b'a' + map.letters[usize::from(letter - b'a')];
        }
        self.ids.get(&image[..word.len()]).copied()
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

    /// Renames each letter to the first free one that is used as it would be after the reordering.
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
