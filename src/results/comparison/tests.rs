//! The conclusion on worked examples, and how often it is wrong in simulated play.

use std::sync::LazyLock;

use serde_json::json;

use super::*;
use crate::base::chance::Chance;
use crate::base::options::Options;
use crate::games::word::rules::answer;
use crate::games::{self, Ending, GameCase, Player};

static PLAIN: LazyLock<Conditions> = LazyLock::new(Conditions::default);

/// `None` is a crash.
fn run(scores: impl IntoIterator<Item = Option<f64>>) -> SubmissionResult {
    let crash = json!({
        "name": "", "verdict": "RTE", "score": 0, "message": "", "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0, "rounds": [],
    });
    let crash: CaseResult = serde_json::from_value(crash).unwrap();
    let case = |(score, number): (Option<f64>, usize)| CaseResult {
        name: number.to_string(),
        verdict: score.map_or(Verdict::Rte, |_| Verdict::Ac),
        score: score.unwrap_or_default(),
        ..crash.clone()
    };
    SubmissionResult::new(String::new(), &PLAIN.scoring, scores.into_iter().zip(1..).map(case).collect(), &[])
}

fn conclusion(a: &[Option<f64>], b: &[Option<f64>]) -> (Option<Side>, Basis) {
    let (a, b) = (run(a.iter().copied()), run(b.iter().copied()));
    let (forward, backward) = (compare(&PLAIN, &a, &b), compare(&PLAIN, &b, &a));
    assert_eq!(forward.better.map(|side| side == Side::A), backward.better.map(|side| side == Side::B));
    (forward.better, forward.basis)
}

#[test]
fn the_interval_is_that_of_the_paired_t_test() {
    // Student's own example: extra hours of sleep under two drugs.
    let a = run([0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0].map(Some));
    let b = run([1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4].map(Some));
    let comparison = compare(&PLAIN, &a, &b);
    let [low, high] = comparison.interval.unwrap();
    assert_eq!(format!("{low:.4} {:.4} {high:.4}", comparison.difference.unwrap()), "-2.4599 -1.5800 -0.7001");
    assert_eq!((comparison.wins, comparison.ties, comparison.losses), (0, 1, 9));
    assert_eq!((comparison.better, comparison.largest[0].case), (Some(Side::B), "9"));
}

#[test]
fn a_few_cases_decide_nothing_however_well_they_agree() {
    for cases in 0..MIN_DIFFERING {
        assert_eq!(conclusion(&vec![Some(2.0); cases], &vec![Some(1.0); cases]), (None, Basis::TooFew));
    }
    assert_eq!(conclusion(&[Some(2.0); 6], &[Some(1.0); 6]), (Some(Side::A), Basis::Scores));
    assert_eq!(conclusion(&[Some(1.0); 60], &[Some(1.0); 60]), (None, Basis::TooFew));
}

#[test]
fn failing_is_no_way_to_win() {
    let failing = |failures: usize, score| [vec![None; failures], vec![Some(score); 30 - failures]].concat();
    let steady = failing(0, 100.0);
    assert_eq!(conclusion(&steady, &failing(30, 0.0)), (Some(Side::A), Basis::Failures));
    assert_eq!(conclusion(&steady, &failing(10, 110.0)), (Some(Side::A), Basis::Failures));
    assert_eq!(conclusion(&steady, &failing(4, 110.0)), (None, Basis::Mixed));
    assert_eq!(conclusion(&steady, &failing(1, 110.0)), (Some(Side::B), Basis::Scores));
    assert_eq!(conclusion(&failing(30, 0.0), &failing(30, 0.0)), (None, Basis::TooFew));
}

/// The score of a solver that guesses at random among the words that are still possible.
fn play_at_random(case: &dyn GameCase, chance: &mut Chance) -> f64 {
    let mut judge = case.judge();
    for round in 0..case.rounds() {
        judge.start_round(round, &mut Vec::new()).unwrap();
        let mut possible: Vec<&[u8]> = case.dictionary().unwrap().words().map(str::as_bytes).collect();
        while !possible.is_empty() {
            let guess = possible.swap_remove(chance.below(possible.len()));
            let mut result = Vec::new();
            judge.guess(guess, &mut result).unwrap();
            let fields: Vec<u8> = str::from_utf8(&result).unwrap().split_whitespace().flat_map(str::parse).collect();
            possible.retain(|word| {
                let answer = answer(guess, word);
                fields == [answer.common, answer.placed, 0]
            });
        }
        judge.end_round(Ending::Played);
    }
    judge.scorecard().score
}

#[test]
fn equally_strong_random_solvers_are_called_different_one_time_in_twenty() {
    const DEALS: usize = 120;
    const PLAYS: usize = 8;
    const TRIALS: usize = 10_000;
    let game = games::named("word").unwrap();
    let dealer = (game.dealing.dealer)(&Options::default(), Player::Program).unwrap();
    let mut chance = Chance::new(1, "solver", 0);
    // Each trial draws its plays from these, as playing all anew would take an hour.
    let plays: Vec<[f64; PLAYS]> = (0..DEALS)
        .map(|index| dealer.deal(index, &mut Chance::new(1, game.name, index)))
        .map(|case| std::array::from_fn(|_| play_at_random(&*case, &mut chance)))
        .collect();

    let shapes = dealer.default_cases();
    let usual = default_cases(shapes);
    // With crashes or few cases the test is cautious, which is the right way to err.
    for (cases, crash_percent, least) in [(usual, 0, 4.0), (usual, 10, 3.0), (12, 0, 1.0)] {
        let false_alarms = (0..TRIALS).filter(|_| {
            let deals: Vec<_> =
                (0..cases).map(|case| &plays[chance.below(DEALS / shapes) * shapes + case % shapes]).collect();
            let mut play =
                |scores: &&[f64; PLAYS]| (chance.below(100) >= crash_percent).then(|| scores[chance.below(PLAYS)]);
            let [a, b] = [(); 2].map(|()| run(deals.iter().map(&mut play)));
            compare(&PLAIN, &a, &b).better.is_some()
        });
        let percent = 100.0 * false_alarms.count() as f64 / TRIALS as f64;
        println!("{cases} cases, {crash_percent}% crashes: {percent}% false alarms");
        // Over this many trials, a true rate of 5% is measured to within 0.5.
        assert!((least..=5.5).contains(&percent), "{percent}% with {cases} cases and {crash_percent}% crashes");
    }
}
