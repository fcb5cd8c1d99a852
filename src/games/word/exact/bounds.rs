//! Lower bounds on the cost of a guess, from the sizes of the parts that it leaves.

use pulp::{Arch, Simd, WithSimd};

use super::table::{CORRECT, Code, Id, LANES, Table};

/// A total of guesses over a set of secrets.
pub type Cost = u32;

/// The largest set on which all guesses can be rated at once, since each lane counts in a byte.
pub const MAX_SWEPT: usize = u8::MAX as usize;

#[derive(Clone)]
pub struct Bounds {
    arch: Arch,
    /// The most words that the first 1, 2, 3... guesses can find, while that is under the dictionary's size.
    reach: Vec<usize>,
}

impl Bounds {
    pub fn new(table: &Table, arch: Arch) -> Self {
        let branching = table.wrong_answers.max(1);
        let reach = std::iter::successors(Some(1), |reach| Some(1 + reach * branching));
        Self { arch, reach: reach.take_while(|&reach| reach < table.words).collect() }
    }

    /// The least that a set of this size can cost. Every word takes one guess. For each k, all but the words that k
    /// guesses can find take one more.
    pub fn of_size(&self, size: usize) -> Cost {
        (size + self.reach.iter().map_while(|&reach| size.checked_sub(reach)).sum::<usize>()) as Cost
    }

    /// The lower bound for starting with `guess`. This is the simple form of what [`Self::of_every_guess`] estimates
    /// for all guesses at once.
    pub fn of_guess(&self, table: &Table, set: &[Id], guess: Id) -> Cost {
        let mut sizes = [0u16; 256];
        let row = table.row(guess);
        for &secret in set {
            sizes[usize::from(row[usize::from(secret)])] += 1;
        }
        set.len() as Cost + sizes[..table.wrong_answers].iter().map(|&size| self.of_size(size.into())).sum::<Cost>()
    }

    /// The bound for starting with a word of a small set, as if each part's words could all be found in two guesses.
    pub fn of_member(table: &Table, set: &[Id], guess: Id) -> Cost {
        let mut seen = [0u64; 4];
        for &secret in set {
            let code = table.code(guess, secret);
            seen[usize::from(code / 64)] |= 1 << (code % 64);
        }
        // Each word takes three guesses, but the first of each part takes two, and the guess itself one. `seen` has a
        // bit for each part and one for the guess.
        3 * set.len() as Cost - 1 - seen.iter().map(|bits| bits.count_ones()).sum::<Cost>()
    }

    /// Sets a bound for each word of the dictionary, no greater than [`Self::of_guess`], and gives the least.
    pub fn of_every_guess(&self, table: &Table, set: &[Id], bounds: &mut Vec<Cost>) -> Cost {
        assert!(set.len() <= MAX_SWEPT);
        self.arch.dispatch(Sweep { table, set, reach: &self.reach, bounds })
    }
}

/// Rates [`LANES`] guesses at a time.
struct Sweep<'a> {
    table: &'a Table,
    set: &'a [Id],
    reach: &'a [usize],
    bounds: &'a mut Vec<Cost>,
}

type Lanes = [u8; LANES];

impl WithSimd for Sweep<'_> {
    type Output = Cost;

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Cost {
        let Self { table, set, reach, bounds } = self;
        bounds.resize(table.row(0).len(), 0);
        let rows: Vec<&[Lanes]> = set.iter().map(|&secret| table.row(secret).as_chunks().0).collect();
        let mut block = vec![[CORRECT; LANES]; set.len()];
        let found_by_two = reach.get(1).map_or(u8::MAX, |&reach| u8::try_from(reach).unwrap_or(u8::MAX));
        for (index, bounds) in bounds.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
            for (codes, row) in block.iter_mut().zip(&rows) {
                *codes = row[index];
            }
            // Each word takes two guesses. `second` counts those that need one more, and `third` those that need two
            // more.
            let (second, third) = if set.len() <= 2 * table.wrong_answers {
                (count_repeats(&block), [0; LANES])
            } else {
                count_beyond(&block, table.wrong_answers as Code, found_by_two)
            };
            for lane in 0..LANES {
                bounds[lane] = (2 * set.len() as Cost).wrapping_add(Cost::from(second[lane]) + Cost::from(third[lane]));
            }
        }
        // A guess from the set finds itself with one guess, and was counted with two.
        for &member in set {
            bounds[usize::from(member)] -= 1;
        }
        bounds.truncate(table.words);
        bounds.iter().copied().fold(Cost::MAX, Cost::min)
    }
}

/// How many words give the same answer as an earlier one. For a few words this beats counting each answer.
#[inline(always)]
fn count_repeats(block: &[Lanes]) -> Lanes {
    let mut repeats = [0u8; LANES];
    for (position, codes) in block.iter().enumerate() {
        // A lane is 255 if the answer is a repeat, as a vector comparison gives it. Subtracting 255 then adds 1.
        let mut repeated = [0u8; LANES];
        for earlier in &block[..position] {
            for lane in 0..LANES {
                repeated[lane] |= u8::from(codes[lane] == earlier[lane]).wrapping_neg();
            }
        }
        for lane in 0..LANES {
            repeats[lane] = repeats[lane].wrapping_sub(repeated[lane]);
        }
    }
    repeats
}

/// How many words lie beyond the first of their part, and how many beyond the first `reach`.
#[inline(always)]
fn count_beyond(block: &[Lanes], wrong_answers: Code, reach: u8) -> (Lanes, Lanes) {
    let (mut second, mut third) = ([0u8; LANES], [0u8; LANES]);
    for answer in 0..wrong_answers {
        let mut sizes = [0u8; LANES];
        for codes in block {
            for lane in 0..LANES {
                sizes[lane] = sizes[lane].wrapping_add(u8::from(codes[lane] == answer));
            }
        }
        for lane in 0..LANES {
            second[lane] = second[lane].wrapping_add(sizes[lane].saturating_sub(1));
            third[lane] = third[lane].wrapping_add(sizes[lane].saturating_sub(reach));
        }
    }
    (second, third)
}
