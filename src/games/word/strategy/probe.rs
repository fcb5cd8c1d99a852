//! Builds a guess that need not be a word, by simulated annealing.
//!
//! The positions that match depend only on the head of a guess, and the letters in common only on its letter counts.
//! A probe is a head as long as the longest word, and counts that cover it; a tail supplies the letters left over.

use pulp::{Arch, Simd, WithSimd};

use super::endgame::Endgames;
use super::estimate::{Cost, Estimate, GUESS};
use super::random::Random;
use super::spelling::{ALPHABET, COMMON_STEP, Spelling, WordId, key};
use crate::games::word::rules::{MAX_GUESS, MAX_LETTERS};

const LANES: usize = 32;
type Lanes = [u8; LANES];

/// The words to split, stored column by column with the letters counted from 0.
pub struct Annealer {
    words: Vec<Spelling>,
    /// The length of the longest word.
    width: usize,
    /// The most that any word has of each letter. More of it in a probe changes nothing.
    most: [u8; ALPHABET],
    letters: Vec<Vec<Lanes>>,
    counts: Vec<Vec<Lanes>>,
    endgames: Option<Endgames>,
}

#[derive(Clone, Copy)]
struct Probe {
    head: [u8; MAX_LETTERS],
    in_head: [u8; ALPHABET],
    counts: [u8; ALPHABET],
}

impl Annealer {
    pub fn new(words: &[Spelling], set: &[WordId], with_endgames: bool) -> Self {
        let words: Vec<Spelling> = set.iter().map(|&id| words[id as usize]).collect();
        let width = words.iter().map(|word| word.head().len()).max().unwrap_or(0);
        let blank = |filler| vec![[filler; LANES]; words.len().div_ceil(LANES)];
        let (mut letters, mut counts) = (vec![blank(u8::MAX); width], vec![blank(0); ALPHABET]);
        let mut most = [0; ALPHABET];
        for (index, word) in words.iter().enumerate() {
            for (column, letter) in letters.iter_mut().zip(word.head()) {
                let letter = usize::from(letter - b'a');
                column.as_flattened_mut()[index] = letter as u8;
                counts[letter].as_flattened_mut()[index] = word.counts[letter];
                most[letter] = most[letter].max(word.counts[letter]);
            }
        }
        let endgames = with_endgames.then(|| Endgames::new(&words));
        Self { words, width, most, letters, counts, endgames }
    }

    /// The best probe seen in `steps` changes, and its estimated cost.
    pub fn anneal(&self, steps: u64, estimate: &Estimate, random: &mut Random, arch: Arch) -> (Cost, Spelling) {
        let (cost, probe) = arch.dispatch(Annealing { annealer: self, steps, estimate, random });
        (cost, self.spell(&probe))
    }

    fn spell(&self, probe: &Probe) -> Spelling {
        let mut text: Vec<u8> = probe.head[..self.width].iter().map(|letter| b'a' + letter).collect();
        for (letter, (count, in_head)) in (b'a'..).zip(probe.counts.iter().zip(probe.in_head)) {
            text.extend(std::iter::repeat_n(letter, count.saturating_sub(in_head).into()));
        }
        Spelling::new(&text)
    }

    fn first_probe(&self, random: &mut Random) -> Probe {
        let mut probe = Probe { head: [0; _], in_head: [0; _], counts: [0; _] };
        for position in 0..self.width {
            let letter = self.letter_for(position, random);
            probe.head[position] = letter as u8;
            probe.in_head[letter] += 1;
            probe.counts[letter] = probe.in_head[letter].min(self.most[letter]);
        }
        probe
    }

    /// Mostly a letter that some word has there.
    #[inline(always)]
    fn letter_for(&self, position: usize, random: &mut Random) -> usize {
        let letter = usize::from(self.letters[position].as_flattened()[random.below(self.words.len())]);
        if letter < ALPHABET { letter } else { random.below(ALPHABET) }
    }

    /// Makes one random change to `probe`, and updates the words' keys. False if it changed nothing.
    #[inline(always)]
    fn change(&self, probe: &mut Probe, keys: &mut [Lanes], random: &mut Random) -> bool {
        match random.below(8) {
            0..4 => {
                let position = random.below(self.width);
                let (old, new) = (usize::from(probe.head[position]), self.letter_for(position, random));
                if old == new {
                    return false;
                }
                self.place(probe, keys, position, new);
                if probe.counts[new] < probe.in_head[new] {
                    self.recount(probe, keys, new, probe.in_head[new]);
                }
                if random.below(2) == 0 {
                    self.recount(probe, keys, old, probe.in_head[old]);
                }
                true
            }
            4 => {
                let positions = [random.below(self.width), random.below(self.width)];
                let letters = positions.map(|position| usize::from(probe.head[position]));
                self.place(probe, keys, positions[0], letters[1]);
                self.place(probe, keys, positions[1], letters[0]);
                letters[0] != letters[1]
            }
            5 => self.vary_count(probe, keys, random) | self.vary_count(probe, keys, random),
            _ => self.vary_count(probe, keys, random),
        }
    }

    #[inline(always)]
    fn vary_count(&self, probe: &mut Probe, keys: &mut [Lanes], random: &mut Random) -> bool {
        let letter = random.below(ALPHABET);
        let (least, most) = (probe.in_head[letter], self.most[letter]);
        if least >= most {
            return false;
        }
        let count = least + random.below(usize::from(most - least)) as u8;
        self.recount(probe, keys, letter, count + u8::from(count >= probe.counts[letter]));
        true
    }

    #[inline(always)]
    fn place(&self, probe: &mut Probe, keys: &mut [Lanes], position: usize, letter: usize) {
        let (old, new) = (probe.head[position], letter as u8);
        probe.head[position] = new;
        probe.in_head[usize::from(old)] -= 1;
        probe.in_head[letter] += 1;
        for (keys, column) in keys.iter_mut().zip(&self.letters[position]) {
            let (mut changed, column) = (*keys, *column);
            for lane in 0..LANES {
                let gained = changed[lane].wrapping_add(u8::from(column[lane] == new));
                changed[lane] = gained.wrapping_sub(u8::from(column[lane] == old));
            }
            *keys = changed;
        }
    }

    #[inline(always)]
    fn recount(&self, probe: &mut Probe, keys: &mut [Lanes], letter: usize, count: u8) {
        let (old, new) = (probe.counts[letter], count.min(self.most[letter]));
        probe.counts[letter] = new;
        for (keys, column) in keys.iter_mut().zip(&self.counts[letter]) {
            let (mut changed, column) = (*keys, *column);
            for lane in 0..LANES {
                let gained = column[lane].min(new).wrapping_sub(column[lane].min(old));
                changed[lane] = changed[lane].wrapping_add(gained.wrapping_mul(COMMON_STEP));
            }
            *keys = changed;
        }
    }

    #[inline(always)]
    fn fits(&self, probe: &Probe) -> bool {
        self.width + probe.counts.iter().map(|&count| usize::from(count)).sum::<usize>() <= MAX_GUESS
    }
}

struct Annealing<'a> {
    annealer: &'a Annealer,
    steps: u64,
    estimate: &'a Estimate,
    random: &'a mut Random,
}

impl WithSimd for Annealing<'_> {
    type Output = (Cost, Probe);

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        const STAGES: u64 = 16;
        let Self { annealer, steps, estimate, random } = self;
        let size = annealer.words.len();
        let mut probe = annealer.first_probe(random);
        let mut keys = vec![[0; LANES]; size.div_ceil(LANES)];
        let spelling = annealer.spell(&probe);
        for (slot, word) in keys.as_flattened_mut().iter_mut().zip(&annealer.words) {
            *slot = key(spelling.answer(word));
        }
        let mut next_keys = keys.clone();
        let mut rough = estimate.of_keys(&keys.as_flattened()[..size]);
        let mut cost = Cost::MAX / 2;
        let mut best = (cost, probe);
        let scale = 1000 + size as u64 * 3;
        let (hot, cold) = (120 * scale / 1000, 50 * scale / 1000);
        let margin = 128;
        for stage in 0..STAGES {
            let temperature = (hot - (hot - cold) * stage / (STAGES - 1)) as Cost;
            for _ in 0..steps.div_ceil(STAGES) {
                let mut next = probe;
                next_keys.copy_from_slice(&keys);
                if !annealer.change(&mut next, &mut next_keys, random) {
                    continue;
                }
                let allowance = random.exponential(temperature);
                let keyed = &next_keys.as_flattened()[..size];
                let next_rough = estimate.of_keys(keyed);
                let next_cost = match &annealer.endgames {
                    Some(_) if next_rough > rough + allowance + margin => continue,
                    Some(endgames) => endgames.refine(keyed, next_rough, estimate),
                    None => next_rough,
                };
                if next_cost > cost + allowance || !annealer.fits(&next) {
                    continue;
                }
                (probe, rough, cost) = (next, next_rough, next_cost);
                std::mem::swap(&mut keys, &mut next_keys);
                if cost < best.0 {
                    best = (cost, probe);
                    if cost == size as Cost * GUESS {
                        return best;
                    }
                }
            }
        }
        best
    }
}
