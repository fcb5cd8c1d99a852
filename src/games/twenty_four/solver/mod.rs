//! Finds the distinct solutions of a hand by searching toward the target.
//!
//! An expression's last operator splits its cards in two, and the smaller part has three cards at most, so it makes few
//! numbers. Each of those and each operator leave one goal for the larger part, which is solved likewise and
//! remembered. Terms are built only for goals that were met, and only one for each rational function.

mod fraction;
mod numbers;
mod sieve;
mod subsets;
mod term;
#[cfg(test)]
mod tests;
mod way;

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;
use std::ops::Range;

use foldhash::fast::FixedState;

use super::expression::{Number, Operator};
use super::fingerprint::Fingerprint;
use super::hand::Hand;
use super::rules::{Find, Rules};
use fraction::Fraction;
use numbers::Roles;
use sieve::Sieve;
use subsets::{Subset, Subsets};
use term::{Awkwardness, Shape, Term, TermId};
use way::{Partner, WAYS, Way};

/// All the distinct solutions of a hand or, under [`Find::One`], at most one.
#[derive(Default)]
pub struct Solutions {
    terms: Vec<Term>,
    roots: TermClass,
}

#[derive(Clone, Copy)]
pub struct Solution<'a> {
    terms: &'a [Term],
    root: TermId,
}

impl Solutions {
    pub fn new(hand: &Hand, rules: Rules) -> Self {
        let Some(target) = Fraction::of_target(rules.target) else { return Self::default() };
        let subsets = Subsets::new(hand.values());
        let mut search = Search::new(&subsets, rules.find);
        let roots = search.build(subsets.whole(), target);
        Self { terms: search.terms, roots }
    }

    pub fn count(&self) -> usize {
        self.roots.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = Solution<'_>> {
        self.roots.clone().map(|root| Solution { terms: &self.terms, root })
    }

    pub fn simplest_first(&self) -> impl Iterator<Item = Solution<'_>> {
        let mut levels = vec![Vec::new(); usize::from(u8::MAX) + 1];
        self.roots.clone().for_each(|root| levels[usize::from(self.terms[root as usize].awkwardness)].push(root));
        levels.into_iter().flatten().map(|root| Solution { terms: &self.terms, root })
    }
}

impl Solution<'_> {
    pub fn fingerprint(self) -> Fingerprint {
        self.terms[self.root as usize].fingerprint
    }
}

impl fmt::Display for Solution<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = String::with_capacity(32);
        term::write(self.terms, self.root, &mut text);
        formatter.write_str(&text)
    }
}

/// A class: the terms that make one number from one subset of the cards.
type TermClass = Range<TermId>;

/// A way to meet a goal: any term of the first class, joined to any term of the second.
struct Join {
    operator: Operator,
    classes: [TermClass; 2],
    awkwardness: Awkwardness,
}

struct Search<'a> {
    subsets: &'a Subsets,
    find: Find,
    /// A [`Sieve`] is made only for subsets of up to this many cards, which is two thirds of the hand. For a larger
    /// subset, making one takes longer than searching it for each goal that comes up.
    most_cards_sieved: u32,
    classes: HashMap<(Subset, Fraction), TermClass, FixedState>,
    terms: Vec<Term>,
    /// The inverses of the fingerprints of the first terms. They are added in batches, when a division needs one.
    inverses: Vec<Fingerprint>,
}

impl<'a> Search<'a> {
    fn new(subsets: &'a Subsets, find: Find) -> Self {
        let most_cards_sieved = subsets.whole().size() * 2 / 3;
        // This capacity is enough for most hands of up to six cards. Their search is so short that reallocating would
        // take a good part of it.
        let goals = 3usize.pow(subsets.whole().size());
        let classes = HashMap::with_capacity_and_hasher(2 * goals, FixedState::default());
        let (terms, inverses) = (Vec::with_capacity(16 * goals), Vec::with_capacity(16 * goals));
        Self { subsets, find, most_cards_sieved, classes, terms, inverses }
    }

    fn class(&mut self, subset: Subset, goal: Fraction) -> TermClass {
        if let Some(class) = self.classes.get(&(subset, goal)) {
            return class.clone();
        }
        let class = self.build(subset, goal);
        self.classes.insert((subset, goal), class.clone());
        class
    }

    /// Appends a class to the terms.
    fn build(&mut self, subset: Subset, goal: Fraction) -> TermClass {
        let joins = self.joins(subset, goal);
        let start = self.terms.len() as TermId;
        if let Some(value) = self.subsets.only_card(subset).filter(|&value| Fraction::of_card(value) == goal) {
            self.terms.push(Term {
                fingerprint: Fingerprint::of_card(value),
                awkwardness: 0,
                shape: Shape::Card(value),
            });
        }
        self.append_distinct(&joins);
        start..self.terms.len() as TermId
    }

    fn joins(&mut self, subset: Subset, goal: Fraction) -> Vec<Join> {
        let subsets = self.subsets;
        let wanted = if self.find == Find::One { 1 } else { usize::MAX };
        let mut joins = Vec::new();
        for &split @ [small, large] in subsets.splits(subset) {
            let sieve = (large.size() <= self.most_cards_sieved).then(|| subsets.sieve(large));
            for (known, roles) in subsets.numbers(small).with_roles() {
                if sieve.is_some_and(|sieve| !may_reach(known, roles, sieve, goal)) {
                    continue;
                }
                for &way in WAYS.iter().filter(|way| roles.allow(way.operator)) {
                    match way.partner(known, goal) {
                        Partner::Only(partner) if sieve.is_none_or(|sieve| sieve.may_contain(partner)) => {
                            joins.extend(self.join(split, way, known, partner));
                        }
                        Partner::Only(_) | Partner::None => {}
                        Partner::Any => {
                            let partners = subsets.numbers(large).iter();
                            let partners = partners.filter(|&partner| way.result(known, partner).is_some());
                            let found = partners.filter_map(|partner| self.join(split, way, known, partner));
                            joins.extend(found.take(wanted));
                        }
                    }
                    if joins.len() >= wanted {
                        return joins;
                    }
                }
            }
        }
        joins
    }

    fn join(&mut self, [small, large]: [Subset; 2], way: Way, known: Fraction, partner: Fraction) -> Option<Join> {
        let partners = Some(self.class(large, partner)).filter(|class| !class.is_empty())?;
        Some(Join {
            operator: way.operator,
            classes: way.order(self.class(small, known), partners),
            awkwardness: Awkwardness::new(way.operator, way.order(known, partner)),
        })
    }

    fn append_distinct(&mut self, joins: &[Join]) {
        let finished = self.terms.len();
        let pairs: usize = joins.iter().map(|join| join.classes[0].len() * join.classes[1].len()).sum();
        let mut positions = HashMap::with_capacity_and_hasher(pairs / 2, FixedState::default());
        for Join { operator, classes: [lefts, rights], awkwardness } in joins {
            if *operator == Operator::Divide && rights.end as usize > self.inverses.len() {
                let pending = &self.terms[self.inverses.len()..finished];
                Fingerprint::invert_all(pending.iter().map(|term| term.fingerprint), &mut self.inverses);
            }
            for left_id in lefts.clone() {
                let left = self.terms[left_id as usize];
                for right_id in rights.clone() {
                    let right = &self.terms[right_id as usize];
                    let term = Term {
                        fingerprint: match operator {
                            Operator::Add => left.fingerprint + right.fingerprint,
                            Operator::Subtract => left.fingerprint - right.fingerprint,
                            Operator::Multiply => left.fingerprint * right.fingerprint,
                            Operator::Divide => left.fingerprint * self.inverses[right_id as usize],
                        },
                        awkwardness: awkwardness.of(&left, right),
                        shape: Shape::Joined(*operator, [left_id, right_id]),
                    };
                    match positions.entry(term.fingerprint) {
                        Entry::Vacant(vacancy) => {
                            vacancy.insert(self.terms.len());
                            self.terms.push(term);
                        }
                        Entry::Occupied(position) => {
                            let rival = &mut self.terms[*position.get()];
                            if term.awkwardness < rival.awkwardness {
                                *rival = term;
                            }
                        }
                    }
                }
            }
        }
    }
}

/// Whether `known` and one of `partners` may combine to make the goal. It may wrongly say yes, but never wrongly no.
/// This is the search's innermost step.
fn may_reach(known: Fraction, roles: Roles, partners: &Sieve, goal: Fraction) -> bool {
    let has = |partner| partners.may_contain(partner);
    known.is_zero()
        || goal.is_zero()
        || roles.in_sum && (has(goal - known) || has(goal + known) || has(known - goal))
        || roles.in_product && (has(goal / known) || has(goal * known) || has(known / goal))
}
