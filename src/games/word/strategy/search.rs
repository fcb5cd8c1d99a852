//! Chooses the guess for one set of words: proposes guesses by their estimates, then plays each out to the end.

use pulp::Arch;

use super::endgame::{Endgames, perfect_word};
use super::estimate::{Cost, Estimate, GUESS, MAX_SAMPLE};
use super::probe::Annealer;
use super::random::Random;
use super::scan::{Pool, Secrets};
use super::spelling::{Spelling, WordId, sample, split};
use crate::games::word::rules::{Answer, GuessRule};

pub type Work = u64;

/// A complete way to find every word of a set.
pub struct Plan {
    pub guess: Spelling,
    /// The guesses for all the words together.
    pub total: u64,
    /// For the parts of over two words.
    pub branches: Vec<(Answer, Plan)>,
}

pub struct Search {
    pub words: Vec<Spelling>,
    rule: GuessRule,
    estimate: Estimate,
    /// Words to guess although they cannot be the secret.
    outsiders: Pool,
    arch: Arch,
}

impl Search {
    pub fn new(words: Vec<Spelling>, rule: GuessRule, arch: Arch) -> Self {
        let all: Vec<WordId> = (0..words.len() as WordId).collect();
        let outsiders = Pool::new(&words, if rule == GuessRule::Dictionary { sample(&all, 4096) } else { Vec::new() });
        Self { words, rule, estimate: Estimate::new(rule), outsiders, arch }
    }

    /// The guess for `set`, and plans for its parts if there was time. It is no worse than the `known` plan.
    pub fn choose(&self, set: &[WordId], budget: Work, known: Option<Plan>) -> (Spelling, Vec<(Answer, Plan)>) {
        if let Some(word) = perfect_word(&self.words, set) {
            return (self.words[word as usize], Vec::new());
        }
        let mut turn =
            Turn { search: self, random: Random::new(u64::from(set[0]) << 32 | set.len() as u64), work: budget };
        turn.choose(set, known)
    }
}

/// The search for one guess.
struct Turn<'a> {
    search: &'a Search,
    random: Random,
    /// What is left of the budget.
    work: Work,
}

impl Turn<'_> {
    fn spend(&mut self, work: Work) {
        self.work = self.work.saturating_sub(work);
    }

    fn choose(&mut self, set: &[WordId], mut best: Option<Plan>) -> (Spelling, Vec<(Answer, Plan)>) {
        let size = set.len() as u64;
        if best.as_ref().is_some_and(|plan| plan.total <= 2 * size) {
            return best.map(|plan| (plan.guess, plan.branches)).unwrap();
        }
        let play_out = size * 10_000;
        let looks_ahead = best.is_some() || self.work >= 4 * play_out || size < 200;
        let mut guesses = Vec::new();
        if self.search.rule == GuessRule::Any {
            let tries = if !looks_ahead {
                1
            } else if size > 512 {
                16
            } else {
                4
            };
            let share = if size > 512 && looks_ahead { 50 } else { 90 };
            let each = self.work * share / 100 / tries;
            guesses = self.rate_words(set, self.work / 16, 4);
            guesses.extend(self.anneal(set, each, tries));
            guesses.sort_by_key(|&(cost, _)| cost);
        } else {
            guesses.extend(self.rate_words(set, self.work / 2, 4096));
        }
        let first = guesses[0].1;
        if looks_ahead {
            for (_, guess) in guesses {
                let bound = best.as_ref().map_or(u64::MAX, |plan| plan.total);
                if bound <= 2 * size || self.work == 0 {
                    break;
                }
                best = self.follow(set, guess, bound).or(best);
            }
        }
        best.map_or((first, Vec::new()), |plan| (plan.guess, plan.branches))
    }

    /// The `count` most promising words, best first.
    fn rate_words(&mut self, set: &[WordId], work: Work, count: usize) -> Vec<(Cost, Spelling)> {
        let Search { words, estimate, outsiders, arch, .. } = self.search;
        let side = ((work / 2).isqrt() as usize).clamp(64, MAX_SAMPLE);
        let secrets = sample(set, side);
        let columns = Secrets::new(words, &secrets);
        let members = Pool::new(words, secrets.clone());
        let mut rated: Vec<_> = members.rate(&columns, estimate, *arch).map(|(cost, id)| (cost - GUESS, id)).collect();
        let mut guesses = members.len();
        if set.len() < words.len() && set.len() <= side {
            rated.extend(outsiders.rate(&columns, estimate, *arch));
            guesses += outsiders.len();
        }
        self.spend(
            1000 + (guesses * secrets.len()) as Work * (20 + secrets.len().min(100) as Work) / 80 + 2 * guesses as Work,
        );
        if rated.len() > count {
            rated.select_nth_unstable(count);
            rated.truncate(count);
        }
        rated.sort_unstable();
        let mut seen = std::collections::HashSet::new();
        rated
            .into_iter()
            .filter(|&(_, id)| count == 1 || seen.insert(id))
            .map(|(cost, id)| (cost, words[id as usize]))
            .collect()
    }

    fn anneal(&mut self, set: &[WordId], work: Work, tries: u64) -> Vec<(Cost, Spelling)> {
        let Search { words, estimate, arch, .. } = self.search;
        let secrets = sample(set, ((work / 2000) as usize).clamp(512, MAX_SAMPLE));
        let step = 60 + secrets.len() as Work;
        let with_endgames = set.len() <= 300 && set.len() <= Endgames::MAX_WORDS && work / step > 5000;
        let annealer = Annealer::new(words, &secrets, with_endgames);
        let step = if with_endgames { step * 2 } else { step };
        let mut probes = Vec::new();
        for _ in 0..tries {
            self.spend(work);
            let (cost, probe) = annealer.anneal(work / step, estimate, &mut self.random, *arch);
            probes.push((cost, probe));
            if cost == secrets.len() as Cost * GUESS {
                break;
            }
        }
        probes
    }

    /// Plays `guess` out with quick choices. None if that costs `bound` or more, or the budget runs out.
    fn follow(&mut self, set: &[WordId], guess: Spelling, bound: u64) -> Option<Plan> {
        self.spend(300 + 30 * set.len() as Work);
        let mut parts = split(&self.search.words, set, &guess);
        let least = |part: &[WordId]| 2 * part.len() as u64 - 1;
        let mut total = set.len() as u64 + parts.iter().map(|(_, part)| least(part)).sum::<u64>();
        parts.retain(|(_, part)| part.len() > 2);
        parts.sort_by_key(|(_, part)| std::cmp::Reverse(part.len()));
        let mut branches = Vec::new();
        for (answer, part) in parts {
            if total >= bound || part.len() == set.len() {
                return None;
            }
            total -= least(&part);
            let plan = self.quick_plan(&part, bound - total)?;
            total += plan.total;
            branches.push((answer, plan));
        }
        (total < bound).then_some(Plan { guess, total, branches })
    }

    fn quick_plan(&mut self, set: &[WordId], bound: u64) -> Option<Plan> {
        let size = set.len() as u64;
        self.spend(50 * size);
        if let Some(word) = perfect_word(&self.search.words, set) {
            return Some(Plan { guess: self.search.words[word as usize], total: 2 * size - 1, branches: Vec::new() });
        }
        if bound <= 2 * size || (self.work == 0 && size > 300) {
            return None;
        }
        let mut best = self.rate_words(set, size * 8000, 1)[0];
        if self.search.rule == GuessRule::Any && best.0 > size as Cost * GUESS {
            let probe = self.anneal(set, (60 + size) * 1500, 1)[0];
            best = if probe.0 < best.0 { probe } else { best };
        }
        self.follow(set, best.1, bound)
    }
}
