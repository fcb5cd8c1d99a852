//! Compares each shortcut of the search with a simple, slow way to get the same result.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZeroUsize;
use std::time::Duration;

use proptest::collection::btree_set;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use pulp::Arch;

use super::bounds::{Bounds, Cost, MAX_SWEPT};
use super::clock::Clock;
use super::queue::{Candidate, Queue};
use super::search::Search;
use super::symmetry::Symmetry;
use super::table::{CORRECT, Id, Table};
use super::{cost, optimise};
use crate::games::dictionary::Dictionary;
use crate::games::word::rules::{Answer, GuessRule, answer};
use crate::games::word::tree::DecisionTree;

fn parts<'a>(set: &[&'a str], guess: &str) -> BTreeMap<Answer, Vec<&'a str>> {
    let mut parts = BTreeMap::<_, Vec<_>>::new();
    for &word in set.iter().filter(|&&word| word != guess) {
        parts.entry(answer(guess.as_bytes(), word.as_bytes())).or_default().push(word);
    }
    parts
}

/// Tries every legal guess everywhere.
fn optimum<'a>(set: &[&'a str], words: &[&str], rule: GuessRule, seen: &mut HashMap<Vec<&'a str>, Cost>) -> Cost {
    if let Some(&cost) = seen.get(set) {
        return cost;
    }
    let guesses = if rule == GuessRule::Consistent { set } else { words };
    let splits = guesses.iter().map(|guess| parts(set, guess)).filter(|parts| parts.values().all(|part| part != set));
    let below = splits.map(|parts| parts.values().map(|part| optimum(part, words, rule, seen)).sum::<Cost>()).min();
    *seen.entry(set.to_vec()).or_insert(set.len() as Cost + below.unwrap())
}

fn assert_finds(tree: &DecisionTree, set: &[&str], words: &[&str], rule: GuessRule) {
    assert!(words.contains(&&*tree.guess));
    assert_eq!(tree.is_secret, set.contains(&&*tree.guess));
    assert!(tree.is_secret || rule != GuessRule::Consistent);
    let parts = parts(set, &tree.guess);
    assert!(tree.branches.iter().map(|(answer, _)| answer).eq(parts.keys()));
    tree.branches.iter().for_each(|(answer, next)| assert_finds(next, &parts[answer], words, rule));
}

fn every_string(letters: &str, length: usize) -> Vec<String> {
    let extend = |word: &String| letters.chars().map(|letter| format!("{word}{letter}")).collect::<Vec<_>>();
    (0..length).fold(vec![String::new()], |words, _| words.iter().flat_map(extend).collect())
}

fn dictionaries() -> impl Strategy<Value = Vec<String>> {
    prop_oneof![
        btree_set("[abc]{1,4}", 1..40).prop_map(Vec::from_iter),
        btree_set("[a-j]{1,2}", 1..16).prop_map(Vec::from_iter),
        btree_set("[a-e]{3}", 1..40).prop_map(Vec::from_iter),
        subsequence(every_string("abc", 3), 24..=27),
        subsequence(every_string("abcde", 2), 22..=25),
        subsequence(every_string("ab", 5), 29..=32),
    ]
}

fn borrowed(words: &[String]) -> Vec<&str> {
    words.iter().map(String::as_str).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn the_optimum_is_that_of_exhaustive_search(words in dictionaries(), is_timed: bool) {
        let time_limit = is_timed.then_some(Duration::MAX);
        let words = borrowed(&words);
        let all: Vec<_> = (0..words.len() as Id).collect();
        for rule in [GuessRule::Dictionary, GuessRule::Consistent] {
            let expected = optimum(&words, &words, rule, &mut HashMap::new());
            let (tree, bound) = optimise(&Dictionary::from_words(&words), rule, time_limit, NonZeroUsize::MIN).unwrap();
            prop_assert_eq!((cost(&tree), bound as Cost), (expected, expected));
            assert_finds(&tree, &words, &words, rule);
            // What a search under a tight limit remembers must not mislead a later one.
            let mut search = Search::new(&words, rule, Clock::start(None), NonZeroUsize::MIN).unwrap();
            for limit in [expected - 1, expected, Cost::MAX] {
                let known = search.solve(&all, limit).unwrap();
                prop_assert!((limit.min(expected)..=expected).contains(&known.bound));
            }
        }
    }

    #[test]
    fn the_table_numbers_the_plain_answers(words in btree_set("[abz]{1,5}|[a-z]{1,32}", 1..30)) {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let table = Table::new(&words).unwrap();
        let (mut codes, mut answers) = (HashMap::new(), HashMap::new());
        for (guess, guess_id) in words.iter().zip(0..) {
            for (secret, secret_id) in words.iter().zip(0..) {
                let code = table.code(guess_id, secret_id);
                let answer = Some(answer(guess.as_bytes(), secret.as_bytes())).filter(|answer| !answer.correct);
                prop_assert_eq!(code == CORRECT, answer.is_none());
                prop_assert_eq!(*codes.entry(answer).or_insert(code), code);
                prop_assert_eq!(*answers.entry(code).or_insert(answer), answer);
            }
        }
    }

    #[test]
    fn vector_bounds_agree_with_the_plain_one(
        set in prop_oneof![1..30usize, 1..MAX_SWEPT + 1].prop_flat_map(|size| subsequence(Vec::from_iter(0..625), size)),
    ) {
        let words = every_string("abcde", 4);
        let table = Table::new(&borrowed(&words)).unwrap();
        let (mut portable, mut vector) = (Vec::new(), Vec::new());
        let bounds = Bounds::new(&table, Arch::Scalar);
        let least = bounds.of_every_guess(&table, &set, &mut portable);
        prop_assert_eq!(Bounds::new(&table, Arch::new()).of_every_guess(&table, &set, &mut vector), least);
        prop_assert_eq!(&portable, &vector);
        prop_assert_eq!(vector.iter().min(), Some(&least));
        for (&fast, guess) in vector.iter().zip(0..) {
            let plain = bounds.of_guess(&table, &set, guess);
            let mut sizes = [0; 256];
            set.iter().for_each(|&secret| sizes[usize::from(table.code(guess, secret))] += 1);
            let is_shallow = sizes.iter().all(|&size| size <= 1 + table.wrong_answers);
            prop_assert!(fast == plain || (fast < plain && !is_shallow));
            prop_assert!(!is_shallow || !set.contains(&guess) || Bounds::of_member(&table, &set, guess) == plain);
        }
    }
}

#[test]
fn any_number_of_threads_grows_the_same_tree() {
    // Symmetry would leave the threads few guesses to share, and few ties to break.
    let uneven = Dictionary::from_words(every_string("abcde", 4).into_iter().step_by(3));
    for rule in [GuessRule::Dictionary, GuessRule::Consistent] {
        let prove = |threads| optimise(&uneven, rule, None, NonZeroUsize::new(threads).unwrap()).unwrap();
        let alone = prove(1);
        assert!([2, 3, 8].into_iter().all(|threads| prove(threads) == alone), "{rule}");
    }
}

#[test]
fn the_earlier_of_two_equal_guesses_wins_whichever_is_finished_first() {
    let candidates = [7, 8, 9].map(|guess| Candidate { bound: 10, guess });
    for order in [[0, 1, 2], [2, 1, 0], [1, 2, 0]] {
        let queue = Queue::new(candidates.to_vec(), 10, 20);
        order.into_iter().for_each(|index| queue.offer(candidates[index], [13, 12, 12][index]));
        assert_eq!((queue.outcome().bound, queue.outcome().best), (12, Some(8)));
    }
}

#[test]
fn symmetry_is_found_in_the_words_themselves() {
    let distinct_guesses = |words: &[&str], set: Vec<Id>| {
        let mut guesses = (0..words.len() as Id).collect();
        Symmetry::new(words).keep_distinct(&set, &mut guesses);
        guesses.into_iter().map(|guess| words[usize::from(guess)].to_owned()).collect::<Vec<_>>()
    };
    let words = every_string("kqwxyz", 4);
    assert_eq!(distinct_guesses(&borrowed(&words), (0..1296).collect()), ["kkkk", "kkkq", "kkqq", "kkqw", "kqwx"]);
    // Only swapping both the positions and the letters keeps "ab".
    assert_eq!(distinct_guesses(&["aa", "ab", "ba", "bb"], vec![1]), ["aa", "ab", "ba"]);
    assert_eq!(distinct_guesses(&["aa", "ab", "b"], vec![0, 1, 2]), ["aa", "ab", "b"]);
}
