//! Finds the guesses that the rule allows and that look best by the estimate.

use std::collections::HashSet;

use pulp::Arch;

use super::anneal::Annealer;
use super::effort::{Spending, Work};
use super::estimate::{Cost, Estimate, GUESS, MAX_SAMPLE};
use super::scan::{Pool, Secrets};
use super::spelling::{Spelling, sample};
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
        let allowed: Vec<WordId> = (0..if rule == GuessRule::Dictionary { words.len() as WordId } else { 0 }).collect();
        let mut dictionary_pool = sample(&allowed, MAX_POOL);
        dictionary_pool.sort_unstable_by_key(|id| id.wrapping_mul(0x9e37_79b9));
        let dictionary_pool = Pool::new(&words, dictionary_pool);
        let (whole_estimate, sample_estimate) = (Estimate::for_whole_sets(rule), Estimate::for_samples());
        Self { words, rule, whole_estimate, sample_estimate, dictionary_pool, arch }
    }

    /// About what it takes to solve a set with [`Self::quick`] guesses.
    pub fn play_out_work(&self, size: usize) -> Work {
        let per_word_and_halving = match self.rule {
            GuessRule::Any => 1500,
            GuessRule::Dictionary => 500,
            GuessRule::Consistent => 50,
        };
        per_word_and_halving * size as Work * Work::from(size.ilog2())
    }

    /// Whether one play-out of a set of this size is so rough a measure that the next best guesses may really be better.
    pub fn needs_several_finalists(&self, size: usize) -> bool {
        size > if self.rule == GuessRule::Any { LARGE_SET } else { 32 }
    }

    /// Whether there are many guesses that look alike by the estimate, and that only play-outs can rank.
    pub fn has_close_choice(&self, size: usize) -> bool {
        self.rule == GuessRule::Any && size > LARGE_SET
    }

    /// A reasonably good guess that takes little work.
    pub fn quick(&self, set: &[WordId], spending: &mut Spending) -> Spelling {
        let size = set.len() as Work;
        self.best(set, if self.rule == GuessRule::Any { 2000 * (60 + size) } else { 4000 * size }, spending)
    }

    /// The most promising guess. It always shrinks the set, since any word of the set beats a guess that does not.
    pub fn best(&self, set: &[WordId], work: Work, spending: &mut Spending) -> Spelling {
        match self.rule {
            GuessRule::Any if set.len() > LARGE_SET => {
                self.probes(set, work.min(SETTLING_WORK * set.len() as Work), 1, spending)[0]
            }
            GuessRule::Any => self.probes(set, work, 1, spending)[0],
            _ => self.words(set, work, 1, spending)[0],
        }
    }

    /// Guesses to play out, best first. It leaves some of `work` for that.
    pub fn shortlist(&self, set: &[WordId], work: Work, spending: &mut Spending) -> Vec<Spelling> {
        let play_outs = work / self.play_out_work(set.len());
        match self.rule {
            // Long runs of annealing all end at the probe that the estimate rates best. Short ones give a variety, some
            // of which play out better.
            GuessRule::Any if set.len() > LARGE_SET => self.probes(set, work / 5, 1 + play_outs * 3, spending),
            GuessRule::Any => self.probes(set, work * 7 / 8, 1 + (play_outs / 4).isqrt(), spending),
            _ => self.words(set, work / 2, 16 + 8 * play_outs as usize, spending),
        }
    }

    /// At most `limit` words to rate guesses on, and the estimate that suits them.
    fn secrets(&self, set: &[WordId], limit: usize) -> (Vec<WordId>, &Estimate) {
        let secrets = sample(set, limit.min(MAX_SAMPLE));
        let estimate = if 2 * secrets.len() > set.len() { &self.whole_estimate } else { &self.sample_estimate };
        (secrets, estimate)
    }

    /// Up to `count` dictionary words, best first.
    fn words(&self, set: &[WordId], work: Work, count: usize, spending: &mut Spending) -> Vec<Spelling> {
        let (secrets, estimate) = self.secrets(set, (work.isqrt() as usize / 2).max(64));
        let secrets = Secrets::new(&self.words, &secrets);
        let affordable = ((work / secrets.work_per_guess()) as usize).max(64);
        let members = Pool::new(&self.words, sample(set, affordable.min(MAX_POOL)));
        let mut rated = members.rate(affordable, &secrets, estimate, self.arch);
        spending.spent += 1000 + 300 * rated.len() as Work;
        // The scan counted a further guess for the guessed word itself. That word is found at once, so the guess is
        // taken off.
        rated.iter_mut().for_each(|(cost, _)| *cost -= GUESS);
        if set.len() < self.words.len() {
            rated.extend(self.dictionary_pool.rate(affordable - rated.len(), &secrets, estimate, self.arch));
        }
        spending.spent += secrets.work_per_guess() * rated.len() as Work;
        if count == 1 {
            rated = rated.into_iter().min().into_iter().collect();
        }
        spending.spent += 40 * rated.len() as Work;
        rank(&mut rated, set.len());
        let mut seen = HashSet::new();
        let distinct = rated.into_iter().filter(|&(_, id)| seen.insert(id));
        distinct.take(count).map(|(_, id)| self.words[id as usize]).collect()
    }

    /// The probes from some `runs` of annealing, and the best words of the set; best first.
    fn probes(&self, set: &[WordId], work: Work, runs: Work, spending: &mut Spending) -> Vec<Spelling> {
        // A single run needs more work for each word in order to settle, so it is given a smaller sample of words.
        let work_per_word = if runs == 1 { 3000 } else { 800 };
        let (secrets, estimate) = self.secrets(set, ((work / runs / work_per_word) as usize).max(LARGE_SET));
        let spellings = secrets.iter().map(|&id| self.words[id as usize]).collect();
        let mut annealer = Annealer::new(spellings, estimate, work / runs, spending);
        let mut rated = Vec::new();
        for _ in 0..runs {
            let (cost, probe) = annealer.run(spending, self.arch);
            if cost == annealer.least_cost() {
                return vec![probe];
            }
            rated.push((cost, probe));
        }
        let words = self.words(&secrets, work / 32, runs.min(4) as usize, spending);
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
    let handicap = set_size.min(MAX_SAMPLE).pow(2) as Cost / 64;
    for alike in rated.chunk_by_mut(|a, b| a.0 == b.0) {
        for ((cost, _), earlier) in alike.iter_mut().zip(0..) {
            *cost = cost.saturating_add(handicap.saturating_mul(earlier));
        }
    }
    rated.sort_unstable();
}
