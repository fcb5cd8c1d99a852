//! The reference's strategy: a decision tree that grows where play leads.
//!
//! The guess at a node depends only on the path to it and on the budget, never on the order of the rounds or on a
//! clock. So the tree is the same whether it is grown in play or all at once.
//!
//! These terms are used throughout:
//!
//! - A *set* is the words that may still be the secret. A guess splits it into *parts*, one for each answer.
//! - The *total* of a strategy is the number of guesses that it takes to find each word of the set, added up.
//! - A *probe* is a string of letters that is guessed only for what its answer reveals. It need not be a word.
//! - To *play out* a guess is to follow it with quickly chosen guesses until every word is found, which gives a total.
//! - A *key* is an answer packed into one byte.
//!
//! At each node, [`effort`] gives the [`search`] a budget. The search plays out the guesses that [`propose`] finds:
//! dictionary words from a [`scan`], and [`probe`]s from [`anneal`]. Those two rate a guess by an [`estimate`] of what
//! its parts cost, which [`endgame`] corrects for small parts.
//!
//! The numbers in these modules are of two kinds. Those in [`work`] say how long each step takes. The others are tuned:
//! they share out the budget, so changing one changes which guesses are found, but never makes a guess illegal.

mod anneal;
mod effort;
mod endgame;
mod estimate;
mod probe;
mod propose;
mod random;
mod scan;
mod search;
mod spelling;
mod work;

use pulp::Arch;

use super::rules::{Answer, GuessRule};
use super::tree::DecisionTree;
use crate::games::dictionary::{Dictionary, WordId};
use effort::Effort;
use propose::Proposer;
use search::GuessPlan;
use spelling::{Spelling, split};

pub struct Strategy {
    proposer: Proposer,
    effort: Effort,
    /// The root is first.
    nodes: Vec<Node>,
}

/// A point in a round.
#[derive(Clone, Copy)]
pub struct Position(usize);

enum Node {
    /// Play has not reached this node yet. The search for the parent's guess may have left a plan for it.
    Open {
        set: Vec<WordId>,
        depth: u32,
        known: Option<Box<GuessPlan>>,
    },
    Decided(Choice),
}

/// The guess that was chosen at a node.
#[derive(Clone)]
struct Choice {
    guess: Box<str>,
    /// Whether the guess is one of the words that are still possible.
    is_secret: bool,
    /// Where each wrong answer leads.
    branches: Vec<(Answer, Position)>,
}

impl Strategy {
    pub const START: Position = Position(0);

    /// The number of `rounds` to be played sets the effort.
    pub fn new(dictionary: &Dictionary, rule: GuessRule, rounds: usize) -> Self {
        Self::with_arch(dictionary, rule, rounds, Arch::new())
    }

    fn with_arch(dictionary: &Dictionary, rule: GuessRule, rounds: usize, arch: Arch) -> Self {
        let words = dictionary.words().map(|word| Spelling::new(word.as_bytes())).collect();
        let root = Node::Open { set: (0..dictionary.len() as WordId).collect(), depth: 0, known: None };
        Self {
            proposer: Proposer::new(words, rule, arch),
            effort: Effort::new(dictionary.len(), rounds),
            nodes: vec![root],
        }
    }

    pub fn guess(&mut self, position: Position) -> &str {
        &self.decide(position).guess
    }

    /// Where a wrong guess leads. None if no word gives that answer.
    pub fn after(&mut self, position: Position, answer: Answer) -> Option<Position> {
        self.decide(position).branches.iter().find(|(given, _)| *given == answer).map(|&(_, next)| next)
    }

    /// Grows the whole tree below `position`.
    pub fn tree(&mut self, position: Position) -> DecisionTree {
        let Choice { guess, is_secret, branches } = self.decide(position).clone();
        let branches = branches.into_iter().map(|(answer, next)| (answer, self.tree(next))).collect();
        DecisionTree { guess: guess.into(), is_secret, branches }
    }

    /// Chooses the guess at `position`, unless that has been done already.
    fn decide(&mut self, position: Position) -> &Choice {
        if let Node::Open { set, depth, known } = &mut self.nodes[position.0] {
            let (set, depth, known) = (std::mem::take(set), *depth, known.take());
            let mut budget = self.effort.budget(set.len(), depth);
            if depth == 0 && self.proposer.has_many_similar_guesses(set.len()) {
                budget += self.effort.first_guess_extra();
            }
            let (guess, mut plans) = search::choose(&self.proposer, &set, budget, known.map(|plan| *plan));
            let parts = split(&self.proposer.words, &set, &guess);
            let is_secret = parts.iter().map(|(_, part)| part.len()).sum::<usize>() < set.len();
            let mut branches = Vec::with_capacity(parts.len());
            for (answer, set) in parts {
                let known = plans.iter().position(|plan| plan.0 == answer).map(|at| Box::new(plans.swap_remove(at).1));
                branches.push((answer, Position(self.nodes.len())));
                self.nodes.push(Node::Open { set, depth: depth + 1, known });
            }
            self.nodes[position.0] = Node::Decided(Choice { guess: guess.text().into(), is_secret, branches });
        }
        match &self.nodes[position.0] {
            Node::Decided(choice) => choice,
            Node::Open { .. } => unreachable!("it was just decided"),
        }
    }
}

/// No strategy has a smaller total. A node of the tree finds at most one word, and has at most one child for each
/// answer. That limits how many words can be found at each depth.
pub fn lower_bound(dictionary: &Dictionary) -> usize {
    let longest = dictionary.words().map(str::len).max().unwrap_or(0);
    let answers = endgame::answers_below(longest + 1);
    let (mut total, mut unfound, mut nodes_at_depth) = (0, dictionary.len(), 1);
    while unfound > 0 {
        total += unfound;
        unfound = unfound.saturating_sub(nodes_at_depth);
        nodes_at_depth *= answers;
    }
    total
}

#[cfg(test)]
mod tests {
    use proptest::prelude::{ProptestConfig, prop, prop_assert, proptest};
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::games::word::rules::{MAX_GUESS, answer};

    const RULES: [GuessRule; 3] = [GuessRule::Any, GuessRule::Dictionary, GuessRule::Consistent];

    /// Checks by the plain rules that `tree` finds each of the `possible` words legally, and gives its total.
    fn total(tree: &DecisionTree, possible: &[&str], dictionary: &Dictionary, rule: GuessRule) -> usize {
        assert_eq!(tree.is_secret, possible.contains(&tree.guess.as_str()));
        assert!(match rule {
            GuessRule::Any => crate::games::dictionary::is_word(&tree.guess, MAX_GUESS),
            GuessRule::Dictionary => dictionary.words().any(|word| word == tree.guess),
            GuessRule::Consistent => tree.is_secret,
        });
        let (mut sum, mut found) = (possible.len(), usize::from(tree.is_secret));
        for (given, next) in &tree.branches {
            let fits = |word: &&str| answer(tree.guess.as_bytes(), word.as_bytes()) == *given;
            let part: Vec<&str> = possible.iter().copied().filter(fits).collect();
            found += part.len();
            sum += total(next, &part, dictionary, rule);
        }
        assert_eq!(found, possible.len());
        sum
    }

    #[test]
    fn the_portable_code_grows_the_same_tree() {
        let dictionary = Dictionary::from_words(Dictionary::common().words().step_by(14));
        for rule in RULES {
            let tree = |arch| Strategy::with_arch(&dictionary, rule, 20, arch).tree(Strategy::START);
            assert_eq!(tree(Arch::new()), tree(Arch::Scalar), "{rule}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 12, ..ProptestConfig::default() })]

        #[test]
        fn the_tree_finds_every_word_by_legal_guesses(
            words in prop::collection::btree_set("[ab]{1,4}|[a-z]{1,2}|a{29}[a-c]{3}|[a-z]{30,32}", 1..40),
        ) {
            let dictionary = Dictionary::from_words(&words);
            let all: Vec<&str> = dictionary.words().collect();
            for rule in RULES {
                let tree = Strategy::new(&dictionary, rule, 1).tree(Strategy::START);
                prop_assert!(total(&tree, &all, &dictionary, rule) >= lower_bound(&dictionary));
            }
        }
    }
}
