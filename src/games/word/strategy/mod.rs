//! The reference's strategy: a decision tree that grows where play leads.
//!
//! The guess at a node depends only on the path to it and on the budget, never on the order of the rounds or on a
//! clock. So the tree is the same whether it is grown in play or all at once.

mod endgame;
mod estimate;
mod probe;
mod random;
mod scan;
mod search;
mod spelling;

use pulp::Arch;

use super::rules::{Answer, GuessRule};
use super::tree::Tree;
use crate::dictionary::Dictionary;
use search::{Plan, Search, Work};
use spelling::{Spelling, WordId, split};

pub struct Strategy {
    search: Search,
    rounds: usize,
    /// The root is first.
    nodes: Vec<Node>,
}

/// A point in a round.
#[derive(Clone, Copy)]
pub struct Position(usize);

enum Node {
    Open { set: Vec<WordId>, depth: u32, known: Option<Box<Plan>> },
    Decided { guess: Box<str>, is_secret: bool, branches: Vec<(Answer, Position)> },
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
        Self { search: Search::new(words, rule, arch), rounds: rounds.min(dictionary.len()), nodes: vec![root] }
    }

    pub fn guess(&mut self, position: Position) -> &str {
        self.decide(position).0
    }

    /// Where a wrong guess leads. None if no word gives that answer.
    pub fn after(&mut self, position: Position, answer: Answer) -> Option<Position> {
        self.decide(position).2.iter().find(|branch| branch.0 == answer).map(|branch| branch.1)
    }

    /// Grows the whole tree below `position`.
    pub fn tree(&mut self, position: Position) -> Tree {
        let (guess, is_secret, branches) = self.decide(position);
        let (guess, branches) = (guess.to_string(), branches.to_vec());
        let branches = branches.into_iter().map(|(answer, next)| (answer, self.tree(next))).collect();
        Tree { guess, is_secret, branches }
    }

    fn budget(&self, size: usize, depth: u32) -> Work {
        let words = self.search.words.len() as u64;
        let rounds = self.rounds as u64;
        let per_visit = 1_500_000u64.min(10_000_000_000 / rounds);
        let visits = (rounds * size as u64 * 16 / words).max(16);
        let visits = if depth == 0 { visits * 100 / 100 } else { visits };
        (per_visit * visits / 16 >> (2 * depth.saturating_sub(1)).min(8)).min(size as u64 * size as u64 * 30_000)
    }

    fn decide(&mut self, position: Position) -> (&str, bool, &[(Answer, Position)]) {
        if let Node::Open { set, depth, known } = &mut self.nodes[position.0] {
            let (set, depth, known) = (std::mem::take(set), *depth, known.take());
            let (guess, mut plans) = self.search.choose(&set, self.budget(set.len(), depth), known.map(|plan| *plan));
            let parts = split(&self.search.words, &set, &guess);
            let is_secret = parts.iter().map(|(_, part)| part.len()).sum::<usize>() < set.len();
            let mut branches = Vec::with_capacity(parts.len());
            for (answer, set) in parts {
                let known = plans.iter().position(|plan| plan.0 == answer).map(|at| Box::new(plans.swap_remove(at).1));
                branches.push((answer, Position(self.nodes.len())));
                self.nodes.push(Node::Open { set, depth: depth + 1, known });
            }
            self.nodes[position.0] = Node::Decided { guess: guess.text().into(), is_secret, branches };
        }
        match &self.nodes[position.0] {
            Node::Decided { guess, is_secret, branches } => (guess, *is_secret, branches),
            Node::Open { .. } => unreachable!("it was just decided"),
        }
    }
}
