//! Finds the guesses that the rule allows and that look best by the estimate.

use std::collections::HashSet;

use pulp::Arch;

use super::anneal::Annealer;
use super::effort::Spending;
use super::estimate::{Cost, Estimate, GUESS, MAX_SAMPLE};
use super::scan::{Pool, Secrets};
use super::spelling::{Spelling, sample};
use super::work::{self, Work};
use crate::games::dictionary::WordId;
use crate::games::word::rules::GuessRule;

/// The most words in a pool of guesses.
const MAX_POOL: usize = 16_384;
/// Over this many words, the estimate misjudges a probe by more than a longer search for one would gain.
const LARGE_SET: usize = 512;
/// The work that one run of annealing needs to settle, for each word of a large set.
const SETTLING_WORK: Work = 5000;
/// Probes for a large set count as one if they have the same head and get the same answers from this many of its words.
const COMPARED_WORDS: usize = 10;
/// Without probes, a set of over this many words gets several finalists.
const LARGE_SET_WITHOUT_PROBES: usize = 32;
/// However small the budget is, a scan rates this many guesses on this many secrets, if there are that many.
const MIN_SCANNED: usize = 64;
/// Annealing also tries the set's own words, since one of them may win at once. That gets one part in this many of the
/// budget, and adds one word for each run, up to [`MAX_WORDS_AMONG_PROBES`].
const OWN_WORDS_DIVISOR: Work = 32;
const MAX_WORDS_AMONG_PROBES: Work = 4;

pub struct Proposer {
    pub words: Vec<Spelling>,
    rule: GuessRule,
    whole_estimate: Estimate,
    sample_estimate: Estimate,
    /// Words of the whole dictionary, which may be guessed even where they cannot be the secret. They are shuffled,
    /// because a small budget rates only the first ones.
    dictionary_pool: Pool,
    arch: Arch,
}

impl Proposer {
    pub fn new(words: Vec<Spelling>, rule: GuessRule, arch: Arch) -> Self {
        let pool_size = if rule == GuessRule::Dictionary { words.len() } else { 0 };
        let allowed: Vec<WordId> = (0..pool_size as WordId).collect();
        let mut dictionary_pool = sample(&allowed, MAX_POOL);
        // Sorting by a multiplicative hash shuffles them in the same way every time.
        dictionary_pool.sort_unstable_by_key(|id| id.wrapping_mul(0x9e37_79b9));
        let dictionary_pool = Pool::new(&words, dictionary_pool);
        let (whole_estimate, sample_estimate) = (Estimate::for_whole_sets(rule), Estimate::for_samples());
        Self { words, rule, whole_estimate, sample_estimate, dictionary_pool, arch }
    }

    /// About what it takes to solve a set with [`Self::quick`] guesses.
    pub fn play_out_work(&self, size: usize) -> Work {
        work::play_out(size, self.rule)
    }

    /// Whether one play-out of a set of this size is so rough a measure that the next best guesses may really be
    /// better.
    pub fn needs_several_finalists(&self, size: usize) -> bool {
        size > if self.rule == GuessRule::Any { LARGE_SET } else { LARGE_SET_WITHOUT_PROBES }
    }

    /// Whether there are many guesses that look alike by the estimate, and that only play-outs can rank.
    pub fn has_many_similar_guesses(&self, size: usize) -> bool {
        self.rule == GuessRule::Any && size > LARGE_SET
    }

    /// A reasonably good guess that takes little work.
    pub fn quick(&self, set: &[WordId], spending: &mut Spending) -> Spelling {
        let size = set.len() as Work;
        // Annealing needs some steps to settle however small the set is, so its budget has a fixed part.
        let budget = if self.rule == GuessRule::Any { 120_000 + 2000 * size } else { 4000 * size };
        self.best(set, budget, spending)
    }

    /// The most promising guess. It always shrinks the set, since any word of the set beats a guess that does not.
    pub fn best(&self, set: &[WordId], budget: Work, spending: &mut Spending) -> Spelling {
        match self.rule {
            GuessRule::Any if set.len() > LARGE_SET => {
                self.probes(set, budget.min(SETTLING_WORK * set.len() as Work), 1, spending)[0]
            }
            GuessRule::Any => self.probes(set, budget, 1, spending)[0],
            _ => self.words(set, budget, 1, spending)[0],
        }
    }

    /// Guesses to play out, best first. It leaves some of `budget` for that. The more play-outs the budget is worth,
    /// the longer the list is.
    pub fn shortlist(&self, set: &[WordId], budget: Work, spending: &mut Spending) -> Vec<Spelling> {
        let play_outs = budget / self.play_out_work(set.len());
        match self.rule {
            // Long runs of annealing all end at the probe that the estimate rates best. Short ones give a variety, some
            // of which play out better.
            GuessRule::Any if set.len() > LARGE_SET => {
                let many_short_runs = 1 + play_outs * 3;
                self.probes(set, budget / 5, many_short_runs, spending)
            }
            // In a smaller set the estimate is reliable, so nearly all of the budget goes to finding its best probe.
            GuessRule::Any => {
                let few_long_runs = 1 + (play_outs / 4).isqrt();
                self.probes(set, budget * 7 / 8, few_long_runs, spending)
            }
            // A play-out stops as soon as it cannot win, so the list has several times as many words as whole
            // play-outs.
            _ => {
                let count = 16 + 8 * play_outs as usize;
                self.words(set, budget / 2, count, spending)
            }
        }
    }

    /// At most `limit` words to rate guesses on, and the estimate that suits them.
    fn secrets(&self, set: &[WordId], limit: usize) -> (Vec<WordId>, &Estimate) {
        let secrets = sample(set, limit.min(MAX_SAMPLE));
        let estimate = if 2 * secrets.len() > set.len() { &self.whole_estimate } else { &self.sample_estimate };
        (secrets, estimate)
    }

    /// Up to `count` dictionary words, best first.
    fn words(&self, set: &[WordId], budget: Work, count: usize, spending: &mut Spending) -> Vec<Spelling> {
        // The work of a scan is about guesses times secrets, so each grows with the square root of the budget.
        let (secrets, estimate) = self.secrets(set, (budget.isqrt() as usize / 2).max(MIN_SCANNED));
        let secrets = Secrets::new(&self.words, &secrets);
        let affordable = ((budget / secrets.work_per_guess()) as usize).max(MIN_SCANNED);
        let members = Pool::new(&self.words, sample(set, affordable.min(MAX_POOL)));
        let mut rated = members.rate(affordable, &secrets, estimate, self.arch);
        spending.spent += work::build_pool(rated.len());
        // The scan counted a further guess for the guessed word itself. That word is found at once, so the guess is
        // taken off.
        rated.iter_mut().for_each(|(cost, _)| *cost -= GUESS);
        // If the set is the whole dictionary, there is no word outside it to try.
        if set.len() < self.words.len() {
            rated.extend(self.dictionary_pool.rate(affordable - rated.len(), &secrets, estimate, self.arch));
        }
        spending.spent += secrets.work_per_guess() * rated.len() as Work;
        if count == 1 {
            rated = rated.into_iter().min().into_iter().collect();
        }
        spending.spent += work::rank(rated.len());
        rank(&mut rated, set.len());
        let mut seen = HashSet::new();
        let distinct = rated.into_iter().filter(|&(_, id)| seen.insert(id));
        distinct.take(count).map(|(_, id)| self.words[id as usize]).collect()
    }

    /// The probes from some `runs` of annealing, and the best words of the set; best first.
    fn probes(&self, set: &[WordId], budget: Work, runs: Work, spending: &mut Spending) -> Vec<Spelling> {
        // A single run needs more work for each word in order to settle, so it is given a smaller sample of words.
        let work_per_word = if runs == 1 { 3000 } else { 800 };
        let (secrets, estimate) = self.secrets(set, ((budget / runs / work_per_word) as usize).max(LARGE_SET));
        let spellings = secrets.iter().map(|&id| self.words[id as usize]).collect();
        let mut annealer = Annealer::new(spellings, estimate, budget / runs, spending);
        let mut rated = Vec::new();
        for _ in 0..runs {
            let (cost, probe) = annealer.run(spending, self.arch);
            if cost == annealer.least_cost() {
                return vec![probe];
            }
            rated.push((cost, probe));
        }
        let words =
            self.words(&secrets, budget / OWN_WORDS_DIVISOR, runs.min(MAX_WORDS_AMONG_PROBES) as usize, spending);
        // As in `words`, the guessed word itself needs no further guess.
        rated.extend(words.into_iter().map(|word| (annealer.rate(&word) - GUESS, word)));
        rated.sort_by_key(|&(cost, _)| cost);
        if set.len() > LARGE_SET {
            let (compared, mut seen) = (sample(set, COMPARED_WORDS), HashSet::new());
            rated.retain(|(_, guess)| {
                let answers: Vec<_> = compared.iter().map(|&id| guess.answer(&self.words[id as usize])).collect();
                seen.insert((guess.letters[..annealer.columns.width()].to_vec(), answers))
            });
        }
        rated.into_iter().map(|(_, guess)| guess).collect()
    }
}

/// Sorts guesses by cost. Guesses with exactly the same cost are likely to be equivalent, the more so in a large set.
/// All but the first of them get a handicap that grows with the set, so that the shortlist is varied.
fn rank(rated: &mut [(Cost, WordId)], set_size: usize) {
    rated.sort_unstable();
    // The handicap grows with the square of the size. For 128 words it is 256, which is one `GUESS`.
    let handicap = set_size.min(MAX_SAMPLE).pow(2) as Cost / 64;
    for alike in rated.chunk_by_mut(|a, b| a.0 == b.0) {
        for ((cost, _), earlier) in alike.iter_mut().zip(0..) {
            *cost = cost.saturating_add(handicap.saturating_mul(earlier));
        }
    }
    rated.sort_unstable();
}
