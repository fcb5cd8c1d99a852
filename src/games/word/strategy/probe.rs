//! Probes, which are guesses that need not be words, and the small changes that lead from one probe to another.
//!
//! The *head* of a guess is its first letters, as many as the longest word has. The positions that match depend only on
//! the head, and the letters in common only on how often the guess has each letter. So a probe is stored as a head and
//! those counts. When it is spelled out, the letters that the counts need beyond the head are appended as a *tail*.

use super::random::Random;
use super::spelling::{ALPHABET, COMMON_STEP, Spelling, key};
use crate::games::word::rules::{MAX_GUESS, MAX_LETTERS};

const LANES: usize = 32;
type Lanes = [u8; LANES];

/// The words to split, stored column by column. Letters count from 0.
pub struct Columns {
    pub words: Vec<Spelling>,
    /// A column of letters for each position, up to the length of the longest word. A word that is too short
    /// has `u8::MAX` there.
    letters: Vec<Vec<Lanes>>,
    /// A column for each letter, with how often each word has it.
    counts: Vec<Vec<Lanes>>,
    /// The most that any word has of each letter. More of it in a probe changes nothing.
    most: [u8; ALPHABET],
}

impl Columns {
    pub fn new(words: Vec<Spelling>) -> Self {
        let width = words.iter().map(|word| word.head().len()).max().unwrap_or(0);
        let column = |filler| vec![[filler; LANES]; words.len().div_ceil(LANES)];
        let (mut letters, mut counts) = (vec![column(u8::MAX); width], vec![column(0); ALPHABET]);
        let mut most = [0; ALPHABET];
        for (index, word) in words.iter().enumerate() {
            for (column, letter) in letters.iter_mut().zip(word.head()) {
                let letter = usize::from(letter - b'a');
                column.as_flattened_mut()[index] = letter as u8;
                counts[letter].as_flattened_mut()[index] = word.counts[letter];
                most[letter] = most[letter].max(word.counts[letter]);
            }
        }
        Self { words, letters, counts, most }
    }

    pub fn width(&self) -> usize {
        self.letters.len()
    }

    /// The letter that a random word has at `position`, or any letter if that word is too short.
    #[inline(always)]
    fn letter_for(&self, position: usize, random: &mut Random) -> usize {
        let letter = usize::from(self.letters[position].as_flattened()[random.below(self.words.len())]);
        if letter < ALPHABET { letter } else { random.below(ALPHABET) }
    }
}

/// A guess, with the key of each word's answer to it.
#[derive(Clone)]
pub struct Probe<'a> {
    columns: &'a Columns,
    head: [u8; MAX_LETTERS],
    in_head: [u8; ALPHABET],
    /// How often each letter occurs, capped at `Columns::most`. Below that cap, it is at least the count in the head.
    counts: [u8; ALPHABET],
    keys: Vec<Lanes>,
}

impl<'a> Probe<'a> {
    pub fn random(columns: &'a Columns, random: &mut Random) -> Self {
        let keys = vec![[0; LANES]; columns.words.len().div_ceil(LANES)];
        let mut probe = Self { columns, head: [0; _], in_head: [0; _], counts: [0; _], keys };
        for position in 0..columns.width() {
            let letter = columns.letter_for(position, random);
            probe.head[position] = letter as u8;
            probe.in_head[letter] += 1;
            probe.counts[letter] = probe.in_head[letter].min(columns.most[letter]);
        }
        let spelling = probe.spelling();
        for (slot, word) in probe.keys.as_flattened_mut().iter_mut().zip(&columns.words) {
            *slot = key(spelling.answer(word));
        }
        probe
    }

    pub fn spelling(&self) -> Spelling {
        let mut text: Vec<u8> = self.head[..self.columns.width()].iter().map(|letter| b'a' + letter).collect();
        for (letter, (count, in_head)) in (b'a'..).zip(self.counts.iter().zip(self.in_head)) {
            text.extend(std::iter::repeat_n(letter, count.saturating_sub(in_head).into()));
        }
        Spelling::new(&text)
    }

    #[inline(always)]
    pub fn keys(&self) -> &[u8] {
        &self.keys.as_flattened()[..self.columns.words.len()]
    }

    /// Probes with the same fingerprint almost surely get the same answers.
    #[inline(always)]
    pub fn fingerprint(&self) -> u64 {
        let mix = |hash: u64, bits: u64| (hash ^ bits).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
        let mut hashes = [1, 2, 3, 4];
        for keys in &self.keys {
            for (hash, bytes) in hashes.iter_mut().zip(keys.as_chunks().0) {
                *hash = mix(*hash, u64::from_le_bytes(*bytes));
            }
        }
        hashes.into_iter().fold(0, mix)
    }

    /// Whether it is short enough to be guessed.
    #[inline(always)]
    pub fn is_legal(&self) -> bool {
        let tail = self.counts.iter().zip(self.in_head).map(|(count, in_head)| count.saturating_sub(in_head));
        self.columns.width() + tail.map(usize::from).sum::<usize>() <= MAX_GUESS
    }

    /// A `clone_from` that never allocates.
    #[inline(always)]
    pub fn copy(&mut self, other: &Self) {
        (self.head, self.in_head, self.counts) = (other.head, other.in_head, other.counts);
        self.keys.copy_from_slice(&other.keys);
    }

    /// Makes one small random change, which may be none.
    #[inline(always)]
    pub fn change(&mut self, random: &mut Random) {
        let width = self.columns.width();
        match random.below(8) {
            // Half of the time, replace a letter of the head.
            0..4 => {
                let position = random.below(width);
                let (old, new) = (usize::from(self.head[position]), self.columns.letter_for(position, random));
                self.place(position, new);
                if self.counts[new] < self.in_head[new] {
                    self.recount(new, self.in_head[new]);
                }
                // The old letter either keeps its count, which the tail makes up, or is left only in the head.
                if random.below(2) == 0 {
                    self.recount(old, self.in_head[old]);
                }
            }
            // Swap two letters of the head.
            4 => {
                let positions = [random.below(width), random.below(width)];
                let letters = positions.map(|position| usize::from(self.head[position]));
                self.place(positions[0], letters[1]);
                self.place(positions[1], letters[0]);
            }
            // Change how often two letters occur, or else one.
            5 => {
                self.vary_count(random);
                self.vary_count(random);
            }
            _ => self.vary_count(random),
        }
    }

    /// Gives a random letter another count, between its count in the head and the most that any word has.
    #[inline(always)]
    fn vary_count(&mut self, random: &mut Random) {
        let letter = random.below(ALPHABET);
        let (least, most) = (self.in_head[letter], self.columns.most[letter]);
        if least < most {
            let count = least + random.below(usize::from(most - least)) as u8;
            // Skipping the present count makes sure that it changes.
            self.recount(letter, count + u8::from(count >= self.counts[letter]));
        }
    }

    #[inline(always)]
    fn place(&mut self, position: usize, letter: usize) {
        let (old, new) = (self.head[position], letter as u8);
        self.head[position] = new;
        self.in_head[usize::from(old)] -= 1;
        self.in_head[letter] += 1;
        self.add(&self.columns.letters[position], |own| u8::from(own == new).wrapping_sub(u8::from(own == old)));
    }

    #[inline(always)]
    fn recount(&mut self, letter: usize, count: u8) {
        let (old, new) = (self.counts[letter], count.min(self.columns.most[letter]));
        self.counts[letter] = new;
        self.add(&self.columns.counts[letter], |own| own.min(new).wrapping_sub(own.min(old)).wrapping_mul(COMMON_STEP));
    }

    /// Adds to each word's key a function of its entry in `column`.
    #[inline(always)]
    fn add(&mut self, column: &[Lanes], gain: impl Fn(u8) -> u8) {
        for (keys, &column) in self.keys.iter_mut().zip(column) {
            let mut changed = *keys;
            for lane in 0..LANES {
                changed[lane] = changed[lane].wrapping_add(gain(column[lane]));
            }
            *keys = changed;
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::word::rules::answer;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 64, ..ProptestConfig::default() })]

        #[test]
        fn a_changed_probe_has_the_keys_that_the_rules_give(
            words in prop::collection::vec("[abz]{1,6}|[a-z]{1,32}", 1..70),
            seed: u64,
        ) {
            let columns = Columns::new(words.iter().map(|word| Spelling::new(word.as_bytes())).collect());
            let mut random = Random::new(seed);
            let mut probe = Probe::random(&columns, &mut random);
            for _ in 0..100 {
                probe.change(&mut random);
                let guess = probe.spelling().text();
                let keys: Vec<u8> = words.iter().map(|word| key(answer(guess.as_bytes(), word.as_bytes()))).collect();
                prop_assert_eq!(probe.keys(), keys);
            }
        }
    }
}
