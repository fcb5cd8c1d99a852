//! Chooses the rounds of a case whose moves are kept in the results. A case may have a million rounds, so only a few
//! are chosen.

use std::collections::BTreeMap;

use super::Ending;

/// How many incomplete rounds are listed after the first rounds.
const LATER_INCOMPLETE: usize = 10;

/// Keeps the moves of the first rounds, of the next few incomplete ones, of the worst one, and of a round that was
/// broken off.
pub struct ListedRounds<Moves> {
    first_rounds: usize,
    offered: usize,
    later_incomplete: usize,
    /// The moves that are kept, by the index of their round.
    kept: BTreeMap<usize, Moves>,
    worst: Option<Worst>,
    broken_off: Option<usize>,
}

/// The first of the rounds with the greatest loss so far.
struct Worst {
    index: usize,
    loss: f64,
    is_kept_anyway: bool,
}

impl<Moves> ListedRounds<Moves> {
    pub fn new(first_rounds: usize) -> Self {
        Self { first_rounds, offered: 0, later_incomplete: 0, kept: BTreeMap::new(), worst: None, broken_off: None }
    }

    /// Call this for each round in turn. A greater `loss` is worse. `moves` is called only if the round's moves are
    /// kept.
    pub fn offer(&mut self, ending: Ending, is_complete: bool, loss: f64, moves: impl FnOnce() -> Moves) {
        let index = self.offered;
        self.offered += 1;
        self.broken_off = (ending == Ending::BrokenOff).then_some(index);
        let is_early = index < self.first_rounds;
        self.later_incomplete += usize::from(!is_early && !is_complete);
        let is_kept_anyway =
            is_early || ending == Ending::BrokenOff || (!is_complete && self.later_incomplete <= LATER_INCOMPLETE);
        let is_worst = ending == Ending::Played && self.worst.as_ref().is_none_or(|worst| loss > worst.loss);
        if is_worst {
            let former = self.worst.replace(Worst { index, loss, is_kept_anyway });
            if let Some(former) = former.filter(|former| !former.is_kept_anyway) {
                self.kept.remove(&former.index);
            }
        }
        if is_worst || is_kept_anyway {
            self.kept.insert(index, moves());
        }
    }

    /// Whether a round is the worst, or was broken off.
    pub fn stands_out(&self, index: usize) -> bool {
        self.broken_off == Some(index) || self.worst.as_ref().is_some_and(|worst| worst.index == index)
    }

    pub fn get(&self, index: usize) -> Option<&Moves> {
        self.kept.get(&index)
    }

    pub fn into_kept(self) -> BTreeMap<usize, Moves> {
        self.kept
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn just_the_promised_rounds_are_kept(losses in vec(0..40u8, 1..80), first in 0..5usize, breaks_off: bool) {
            let is_complete = |index: usize| losses[index] < 25;
            let played = losses.len() - usize::from(breaks_off);
            let mut listing = ListedRounds::new(first);
            for (index, &loss) in losses.iter().enumerate() {
                let ending = if index < played { Ending::Played } else { Ending::BrokenOff };
                listing.offer(ending, is_complete(index), loss.into(), || index);
            }
            let incomplete = (first..losses.len()).filter(|&index| !is_complete(index)).take(LATER_INCOMPLETE);
            let worst = (0..played).rev().max_by_key(|&index| losses[index]);
            let promised = (0..first.min(losses.len())).chain(incomplete).chain(worst).chain(played..losses.len());
            prop_assert_eq!(listing.into_kept(), promised.map(|index| (index, index)).collect());
        }
    }
}
