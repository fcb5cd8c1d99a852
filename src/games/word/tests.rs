//! The judge, driven without a process and held against plain play.

use std::collections::BTreeMap;
use std::sync::Arc;

use proptest::collection::{btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::GAME;
use super::case::WordCase;
use super::lexicon::Lexicon;
use super::oracle::Secrets;
use super::round::Round;
use super::rules::{GuessRule, answer};
use crate::games::dictionary::Dictionary;
use crate::games::{Ending, GameCase, Judge, Scorecard, Setup};

fn case(words: &[String], rule: GuessRule, secrets: Secrets) -> WordCase {
    WordCase { lexicon: Lexicon::new(Arc::new(Dictionary::from_words(words))), rule, secrets }
}

fn result(guess: &str, secret: &str) -> String {
    format!("RESULT {}\n", answer(guess.as_bytes(), secret.as_bytes()))
}

fn ask(judge: &mut dyn Judge, guess: &str) -> Option<String> {
    let mut output = Vec::new();
    judge.guess(guess.as_bytes(), &mut output).ok().map(|_| String::from_utf8(output).unwrap())
}

fn play_textbook(case: &dyn GameCase) -> Scorecard {
    let mut judge = case.judge();
    for round in 0..case.rounds() {
        judge.start_round(round, &mut Vec::new()).unwrap();
        let mut possible: Vec<_> = case.dictionary().unwrap().words().collect();
        while let Some(&guess) = possible.first() {
            let given = ask(&mut *judge, guess).unwrap();
            possible.retain(|&word| word != guess && result(guess, word) == given);
        }
        judge.end_round(Ending::Played);
    }
    judge.scorecard()
}

fn dictionaries() -> impl Strategy<Value = Vec<String>> {
    btree_set("[abc]{1,4}", 1..40).prop_map(Vec::from_iter).prop_shuffle()
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn textbook_play_scores_100(words in dictionaries(), draws in vec(0..1000u32, 1..9), adversary: bool) {
        let secrets = match adversary {
            true => Secrets::Adversary { rounds: draws.len() },
            false => Secrets::Fixed(draws.iter().map(|draw| draw % words.len() as u32).collect()),
        };
        let case = case(&words, GuessRule::Consistent, secrets);
        let scorecard = play_textbook(&case);
        prop_assert_eq!(scorecard.score, 100.0);
        prop_assert!(scorecard.shortfall.is_none());
        let restored = play_textbook(&*(GAME.dealing.restore)(&case.setup()).unwrap());
        prop_assert_eq!(format!("{restored:?}"), format!("{scorecard:?}"));
    }

    #[test]
    fn the_adversary_keeps_most_words_and_never_contradicts_itself(
        words in dictionaries(),
        rounds in vec(vec("[ab]|[abc]{1,4}", 0..8), 1..6),
    ) {
        let case = case(&words, GuessRule::Any, Secrets::Adversary { rounds: rounds.len() });
        let (mut judge, mut expected_rounds) = (case.judge(), Vec::new());
        for (number, guesses) in rounds.iter().enumerate() {
            judge.start_round(number, &mut Vec::new()).unwrap();
            let (mut possible, mut left) = (words.clone(), Vec::new());
            for guess in guesses {
                let mut parts = BTreeMap::<_, Vec<_>>::new();
                for word in possible {
                    parts.entry(answer(guess.as_bytes(), word.as_bytes())).or_default().push(word);
                }
                let (expected, part) =
                    parts.into_iter().rev().max_by_key(|(answer, part)| (part.len(), !answer.correct)).unwrap();
                prop_assert_eq!(ask(&mut *judge, guess), Some(format!("RESULT {expected}\n")));
                left.push(part.len());
                possible = part;
                if expected.correct {
                    break;
                }
            }
            judge.end_round(Ending::Played);
            expected_rounds.push((possible.swap_remove(0), left));
        }
        let rounds = judge.scorecard().rounds.into_iter().map(|round| round.read::<Round>().unwrap());
        let rounds = rounds.map(|round| (round.secret, round.guesses.iter().map(|guess| guess.left).collect()));
        prop_assert_eq!(rounds.collect::<Vec<_>>(), expected_rounds);
    }

    #[test]
    fn each_rule_allows_just_its_guesses(words in dictionaries(), guesses in vec("[abc]{1,3}", 1..20)) {
        for rule in [GuessRule::Any, GuessRule::Dictionary, GuessRule::Consistent] {
            let case = case(&words, rule, Secrets::Fixed(vec![0]));
            let mut judge = case.judge();
            judge.start_round(0, &mut Vec::new()).unwrap();
            let mut possible = words.clone();
            for guess in guesses.iter().filter(|&guess| *guess != words[0]) {
                let legal = match rule {
                    GuessRule::Any => true,
                    GuessRule::Dictionary => words.contains(guess),
                    GuessRule::Consistent => possible.contains(guess),
                };
                let expected = legal.then(|| result(guess, &words[0]));
                prop_assert_eq!(&ask(&mut *judge, &guess.to_uppercase()), &expected);
                possible.retain(|word| expected.as_ref().is_none_or(|given| result(guess, word) == *given));
            }
        }
    }
}

#[test]
fn a_damaged_setup_is_refused() {
    let long = "a".repeat(33);
    for (word, fields, cause) in [
        ("our", "guesses any", "the \"secret\" line is missing"),
        ("our", "guesses any,secret hour", "not in the dictionary"),
        ("our", "guesses some,secret our", "expected any, dictionary or consistent"),
        ("our", "guesses any,adversary 0", "expected a number of rounds"),
        ("our", "guesses any,adversary 1,secret our", "not both"),
        (&long, "guesses any,adversary 1", "over 32 letters"),
    ] {
        let mut setup = Setup::with_dictionary(Arc::new(Dictionary::from_words([word])));
        fields.split(',').filter_map(|field| field.split_once(' ')).for_each(|(key, value)| setup.push(key, value));
        let error = (GAME.dealing.restore)(&setup).err().expect(fields).to_string();
        assert!(error.contains(cause), "{fields}: {error}");
    }
}
