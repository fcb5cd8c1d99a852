//! Searches for a good probe by simulated annealing.

use pulp::{Arch, Simd, WithSimd};

use super::effort::Spending;
use super::endgame::Endgames;
use super::estimate::{Cost, Estimate, GUESS};
use super::probe::{Columns, Probe};
use super::spelling::{Spelling, key};
use super::work::{self, Work};

/// A run cools in this many equal stages, from the temperature [`HOT`] to [`COLD`].
const STAGES: Work = 16;
const HOT: Work = (GUESS * 35 / 100) as Work;
const COLD: Work = (GUESS * 12 / 100) as Work;
/// A change to a probe moves the cost of a larger set by more, so the temperature grows with the set. For this many
/// words it is doubled.
const TWICE_AS_HOT_SIZE: Work = 1000;
/// A shorter run does not repay the work of building [`Endgames`].
const MIN_STEPS_FOR_ENDGAMES: Work = 4000;
/// How much worse a probe may look by the sizes of its parts, and still have its endgames looked at.
const ENDGAME_MARGIN: Cost = GUESS / 8;
/// The cache of ratings has a slot for every so many steps of a run, up to [`MAX_RATINGS`] slots.
const STEPS_PER_RATING: usize = 8;
const MAX_RATINGS: usize = 8192;

/// The temperature is a cost: a change for the worse by this much is taken half the time.
fn temperature(stage: Work, size: Work) -> Cost {
    let for_a_small_set = HOT - (HOT - COLD) * stage / (STAGES - 1);
    (for_a_small_set * (TWICE_AS_HOT_SIZE + size) / TWICE_AS_HOT_SIZE) as Cost
}

pub struct Annealer<'a> {
    pub columns: Columns,
    estimate: &'a Estimate,
    /// Rates small parts exactly. It is built only if a run is long enough to repay that work.
    endgames: Option<Endgames>,
    /// The work that one run may take.
    budget: Work,
    /// A cache of ratings, indexed by a probe's fingerprint. At a low temperature the same few probes come up again and
    /// again.
    ratings: Vec<Rating>,
}

#[derive(Clone, Copy, Default)]
struct Rating {
    fingerprint: u64,
    /// The cost as estimated from the sizes of the parts.
    rough: Cost,
    /// The cost as corrected by [`Endgames`], or 0 if that has not been worked out.
    fine: Cost,
}

impl<'a> Annealer<'a> {
    pub fn new(words: Vec<Spelling>, estimate: &'a Estimate, budget: Work, spending: &mut Spending) -> Self {
        let size = words.len() as Work;
        let steps = budget / work::annealing_step(size);
        let endgames =
            (steps > MIN_STEPS_FOR_ENDGAMES && Endgames::SIZES.contains(&words.len())).then(|| Endgames::new(&words));
        spending.spent += work::build_annealer(size) + if endgames.is_some() { work::build_endgames(size) } else { 0 };
        let ratings = vec![Rating::default(); (steps as usize / STEPS_PER_RATING).next_power_of_two().min(MAX_RATINGS)];
        Self { columns: Columns::new(words), estimate, endgames, budget, ratings }
    }

    /// The best probe of one run, and its cost.
    pub fn run(&mut self, spending: &mut Spending, arch: Arch) -> (Cost, Spelling) {
        arch.dispatch(Run { annealer: self, spending })
    }

    /// The cost of a probe that tells all the words apart.
    pub fn least_cost(&self) -> Cost {
        self.columns.words.len() as Cost * GUESS
    }

    /// The cost of the parts that `guess` leaves, as a run would rate it.
    pub fn rate(&self, guess: &Spelling) -> Cost {
        let keys: Vec<u8> = self.columns.words.iter().map(|word| key(guess.answer(word))).collect();
        let rough = self.estimate.of_keys(&keys);
        self.endgames.as_ref().map_or(rough, |endgames| endgames.refine(&keys, rough, self.estimate))
    }
}

struct Run<'a, 'b> {
    annealer: &'a mut Annealer<'b>,
    spending: &'a mut Spending,
}

impl WithSimd for Run<'_, '_> {
    type Output = (Cost, Spelling);

    #[inline(always)]
    fn with_simd<S: Simd>(self, _: S) -> Self::Output {
        let least_cost = self.annealer.least_cost();
        let Annealer { columns, estimate, endgames, budget, ratings } = self.annealer;
        let Spending { spent, random } = self.spending;
        let size = columns.words.len() as Work;
        let mut probe = Probe::random(columns, random);
        let (mut next, mut best) = (probe.clone(), probe.clone());
        // `rough` and `fine` are the costs of `probe`, and `lowest` that of `best`. They start at half the maximum, so
        // that adding the allowance cannot overflow.
        let (mut rough, mut fine, mut lowest) = (Cost::MAX / 2, Cost::MAX / 2, Cost::MAX / 2);
        'run: for stage in 0..STAGES {
            let temperature = temperature(stage, size);
            let stage_end = *spent + *budget / STAGES;
            while *spent <= stage_end {
                next.copy(&probe);
                next.change(random);
                *spent += work::change_probe(size);

                let fingerprint = next.fingerprint();
                let slot = fingerprint as usize & (ratings.len() - 1);
                let rating = &mut ratings[slot];
                if rating.fingerprint != fingerprint {
                    *rating = Rating { fingerprint, rough: estimate.of_keys(next.keys()), fine: 0 };
                    *spent += work::rate_probe(size);
                }
                // A change is taken unless it raises the cost by more than this.
                let allowance = random.exponential(temperature);
                if rating.rough > rough + allowance + ENDGAME_MARGIN {
                    continue;
                }
                if rating.fine == 0 {
                    rating.fine = rating.rough;
                    if let Some(endgames) = endgames {
                        rating.fine = endgames.refine(next.keys(), rating.rough, estimate);
                        *spent += work::refine_rating(size);
                    }
                }
                if rating.fine > fine + allowance || !next.is_legal() {
                    continue;
                }

                std::mem::swap(&mut probe, &mut next);
                (rough, fine) = (rating.rough, rating.fine);
                if fine < lowest {
                    lowest = fine;
                    best.copy(&probe);
                    if lowest == least_cost {
                        break 'run;
                    }
                }
            }
        }
        (lowest, best.spelling())
    }
}
