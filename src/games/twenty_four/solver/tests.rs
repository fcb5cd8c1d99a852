//! Holds the search equal to known counts, and to a naive solver that uses no fingerprints.

use std::collections::BTreeMap;

use num_rational::Rational64;

use super::*;
use crate::base::chance::Chance;
use crate::games::twenty_four::attempt::{Attempt, Status};
use crate::games::twenty_four::expression::Expression;

fn solve(hand: &Hand, target: i64) -> Vec<String> {
    Solutions::new(hand, Rules { target, find: Find::All }).simplest_first().map(|found| found.to_string()).collect()
}

fn hands_of_four(highest: u8) -> impl Iterator<Item = Hand> {
    let from = move |lowest| lowest..=highest;
    let pairs = from(1).flat_map(move |a| from(a).map(move |b| (a, b)));
    let triples = pairs.flat_map(move |(a, b)| from(b).map(move |c| (a, b, c)));
    triples.flat_map(move |(a, b, c)| from(c).map(move |d| format!("{a} {b} {c} {d}").parse().unwrap()))
}

#[test]
fn hands_of_four_have_the_known_counts() {
    let counts = |highest| hands_of_four(highest).map(|hand| solve(&hand, 24).len()).collect::<Vec<_>>();
    let solvable = |counts: &[usize]| (counts.iter().filter(|&&count| count > 0).count(), counts.len());
    let to_king = counts(13);
    assert_eq!(solvable(&to_king), (1362, 1820));
    assert_eq!(to_king.iter().sum::<usize>(), 3894);
    assert_eq!(solvable(&counts(10)), (566, 715));
}

#[test]
fn single_hands_have_the_known_counts() {
    for (hand, count) in [
        ("5 10 9 4", 2),
        ("3 3 8 8", 1),
        ("1 2 3 4", 4),
        ("2 4 8 10", 11),
        ("4 5 5 6", 1),
        ("1 1 1 1", 0),
        ("1 2 3 4 5", 77),
        ("1 2 3 4 5 6", 1778),
    ] {
        assert_eq!(solve(&hand.parse().unwrap(), 24).len(), count, "{hand}");
    }
}

/// OEIS A140606. It also shows that no two of these functions share a fingerprint.
#[test]
fn different_variables_make_the_known_number_of_functions() {
    let mut functions: Vec<Vec<Fingerprint>> = vec![Vec::new(); 1 << 6];
    for set in 1..functions.len() {
        let mut distinct = foldhash::HashSet::default();
        if set.is_power_of_two() {
            distinct.insert(Fingerprint::of_card(set.trailing_zeros() as u8 + 1));
        }
        for part in (1..set).filter(|part| part & !set == 0) {
            let mut inverses = Vec::new();
            Fingerprint::invert_all(functions[set ^ part].iter().copied(), &mut inverses);
            for &left in &functions[part] {
                for (&right, &inverse) in functions[set ^ part].iter().zip(&inverses) {
                    distinct.extend([left + right, left - right, left * right, left * inverse]);
                }
            }
        }
        functions[set] = distinct.into_iter().collect();
    }
    let counts = [1, 2, 3, 4, 5, 6].map(|variables| functions[(1 << variables) - 1].len());
    assert_eq!(counts, [1, 6, 68, 1170, 27142, 793002]);
}

/// Coefficients by monomial. A monomial has four bits for the exponent of each card value.
type Polynomial = BTreeMap<u64, i64>;

fn sum_of_products(products: &[(i64, &Polynomial, &Polynomial)]) -> Polynomial {
    let mut sum = Polynomial::new();
    for &(sign, left, right) in products {
        for (monomial, coefficient) in left {
            right
                .iter()
                .for_each(|(other, factor)| *sum.entry(monomial + other).or_default() += sign * coefficient * factor);
        }
    }
    sum.retain(|_, coefficient| *coefficient != 0);
    sum
}

#[derive(Clone)]
enum Tree {
    Card(u8),
    Joined(Operator, std::rc::Rc<[Tree; 2]>),
}

impl Tree {
    fn text(&self) -> String {
        match self {
            Self::Card(value) => value.to_string(),
            Self::Joined(operator, sides) => format!("({}{}{})", sides[0].text(), operator.symbol(), sides[1].text()),
        }
    }

    /// A numerator and a denominator.
    fn function(&self) -> [Polynomial; 2] {
        let (operator, sides) = match self {
            Self::Card(value) => return [[(1 << (4 * value), 1)].into(), [(0, 1)].into()],
            Self::Joined(operator, sides) => (operator, sides),
        };
        let ([a, b], [c, d]) = (&sides[0].function(), &sides[1].function());
        match operator {
            Operator::Add => [sum_of_products(&[(1, a, d), (1, c, b)]), sum_of_products(&[(1, b, d)])],
            Operator::Subtract => [sum_of_products(&[(1, a, d), (-1, c, b)]), sum_of_products(&[(1, b, d)])],
            Operator::Multiply => [sum_of_products(&[(1, a, c)]), sum_of_products(&[(1, b, d)])],
            Operator::Divide => [sum_of_products(&[(1, a, d)]), sum_of_products(&[(1, b, c)])],
        }
    }
}

/// Every expression that does not divide by zero, with its value.
fn every_tree(cards: &[u8]) -> Vec<(Rational64, Tree)> {
    if let &[value] = cards {
        return vec![(i64::from(value).into(), Tree::Card(value))];
    }
    let side = |bits: u32| {
        let chosen = cards.iter().enumerate().filter(|(position, _)| bits >> position & 1 == 1);
        every_tree(&chosen.map(|(_, &card)| card).collect::<Vec<_>>())
    };
    let mut trees = Vec::new();
    for bits in 1..(1 << cards.len()) - 1 {
        let rights = side(!bits);
        for (left_value, left) in side(bits) {
            for (right_value, right) in &rights {
                let sides = std::rc::Rc::new([left.clone(), right.clone()]);
                for operator in [Operator::Add, Operator::Subtract, Operator::Multiply, Operator::Divide] {
                    let value = operator.apply(left_value, *right_value);
                    trees.extend(value.map(|value| (value, Tree::Joined(operator, sides.clone()))));
                }
            }
        }
    }
    trees
}

fn status(attempt: &mut Attempt, guess: &str) -> &'static str {
    attempt.guess(&Expression::parse(guess.as_bytes()).unwrap()).word()
}

/// Checks that the judge accepts each printed solution as new, and gives the attempt that has them all.
fn accept_all(hand: &Hand, rules: Rules) -> Attempt<'_> {
    let mut attempt = Attempt::new(hand, rules);
    for solution in Solutions::new(hand, rules).iter() {
        assert_eq!(status(&mut attempt, &solution.to_string()), "ok", "{solution} for {hand}");
    }
    attempt
}

#[test]
fn the_solver_and_the_judge_agree_with_a_naive_solver() {
    let mut chance = Chance::new(1, "naive", 0);
    for trial in 0..150 {
        let size = if trial < 2 { 5 } else { 2 + chance.below(3) };
        // Low cards are often equal, and often make zero.
        let mut deck: Vec<u8> = (1..=[3, 6, 13][chance.below(3)]).flat_map(|value| [value; 4]).collect();
        let hand = Hand::deal_values(chance.draw(&mut deck, size), &mut chance);
        let trees = every_tree(&hand.values());
        let targets = [24, trees[chance.below(trees.len())].0.to_integer(), 1, 0];
        // Comparing every pair of five cards' many ways to make 1 or 0 would take seconds.
        for &target in &targets[..if size == 5 { 2 } else { 4 }] {
            let rules = Rules { target, find: Find::All };
            let (mut fresh, mut solved) = (Attempt::new(&hand, rules), accept_all(&hand, rules));
            let mut distinct: Vec<[Polynomial; 2]> = Vec::new();
            for (_, tree) in trees.iter().filter(|(value, _)| *value == target.into()) {
                let ([a, b], text) = (tree.function(), tree.text());
                let is_new =
                    distinct.iter().rev().all(|[c, d]| !sum_of_products(&[(1, &a, d), (-1, c, &b)]).is_empty());
                assert_eq!(status(&mut fresh, &text), if is_new { "ok" } else { "repeat" }, "{text}");
                assert_eq!(status(&mut solved, &text), "repeat", "{text} was missed");
                distinct.extend(is_new.then_some([a, b]));
            }
            assert_eq!(solved.found(), distinct.len(), "{hand} to {target}");
            assert_eq!(accept_all(&hand, Rules { target, find: Find::One }).found(), distinct.len().min(1));
        }
    }
}

#[test]
fn the_judge_accepts_every_solution_of_large_hands() {
    for (hand, target) in [("2 3 5 7 J Q K", 24), ("1 1 2 2 3 3 4", 0), ("1 2 3 4 5 6", 1), ("3 5 8 9 J K", -7)] {
        assert!(accept_all(&hand.parse().unwrap(), Rules { target, find: Find::All }).found() > 100);
    }
}

#[test]
fn the_largest_numbers_are_exact() {
    let hand = "K K K K Q Q Q".parse().unwrap();
    let largest = 13i64.pow(4) * 12i64.pow(3);
    assert_eq!(solve(&hand, largest).len(), 1);
    for target in [largest + 1, -largest, 14i64.pow(7) - 1, 14i64.pow(7), i64::MAX, i64::MIN] {
        assert_eq!(solve(&hand, target).len(), 0);
    }
}

#[test]
fn solutions_take_their_natural_form() {
    for (hand, solutions) in [("3 3 8 8", &["8/(3-8/3)"][..]), ("4 5 5 6", &["6*4+5-5"]), ("1 2 7 7", &["(7*7-1)/2"])] {
        assert_eq!(solve(&hand.parse().unwrap(), 24), solutions);
    }
}

#[test]
fn no_pair_of_brackets_is_needless() {
    let mut chance = Chance::new(1, "brackets", 0);
    let larger: Vec<_> = (0..60).map(|trial| Hand::deal(5 + trial % 2, &mut chance)).collect();
    for hand in hands_of_four(13).chain(larger) {
        for solution in solve(&hand, 24) {
            let mut opened = Vec::new();
            for (position, symbol) in solution.char_indices() {
                opened.extend((symbol == '(').then_some(position));
                if let Some(open) = opened.pop_if(|_| symbol == ')') {
                    let bare = [&solution[..open], &solution[open + 1..position], &solution[position + 1..]].concat();
                    let mut attempt = Attempt::new(&hand, Rules { target: 24, find: Find::All });
                    status(&mut attempt, &solution);
                    let ruling = attempt.guess(&Expression::parse(bare.as_bytes()).unwrap());
                    assert!(!matches!(ruling, Status::Repeat), "{solution} is {bare}");
                }
            }
        }
    }
}
