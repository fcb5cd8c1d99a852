use serde_json::json;

use super::*;
use crate::base::chance::Chance;
use crate::results::{Conditions, Decision, Document};

fn scoring(minimize: bool) -> Group {
    Group { contest: true, minimize, ..Group::default() }
}

fn entrant(name: impl ToString, cases: &[(&str, f64)], minimize: bool) -> SubmissionResult {
    let case = |(number, (verdict, score)): (usize, &(&str, f64))| {
        let case = json!({
            "name": number.to_string(), "verdict": verdict, "score": score,
            "message": "", "cpu_ms": 1, "wall_ms": 1, "memory_kib": 0, "rounds": [],
        });
        serde_json::from_value(case).unwrap()
    };
    SubmissionResult::new(name.to_string(), &scoring(minimize), cases.iter().enumerate().map(case).collect(), &[])
}

fn ranked(entrants: Vec<SubmissionResult>, minimize: bool) -> Vec<SubmissionResult> {
    Document::class(Conditions { scoring: scoring(minimize), ..Conditions::default() }, entrants).submissions
}

fn totals(entrants: &[SubmissionResult]) -> Vec<(&str, Option<f64>)> {
    entrants.iter().map(|entrant| (entrant.name.as_str(), entrant.score)).collect()
}

#[test]
fn where_lower_is_better_a_failure_costs_only_its_case() {
    let a = entrant("a", &[("AC", 10.0), ("WA", 0.0)], true);
    let b = entrant("b", &[("AC", 20.0), ("AC", 7.0)], true);
    assert_eq!(totals(&ranked(vec![a, b], true)), [("b", Some(75.0)), ("a", Some(50.0))]);
}

#[test]
fn passing_earns_nothing_even_if_nobody_scores() {
    assert_eq!(totals(&ranked(vec![entrant("a", &[("PA", 0.0)], false)], false)), [("a", Some(0.0))]);
}

#[test]
fn only_those_who_are_marked_by_their_cases_set_a_best() {
    let with = |name, score, verdict| entrant(name, &[("AC", score), (verdict, score)], false);
    let mut all = vec![with("a", 1.0, "AC"), with("held", 4.0, "AC"), with("je", 8.0, "JE"), with("out", 9.0, "AC")];
    all[1].hold("unclear".into());
    all[3].apply(Decision { mark: Some(0.0), ..Decision::default() });
    let mut all = ranked(all, false);
    assert_eq!(totals(&all), [("a", Some(100.0)), ("out", Some(0.0)), ("held", None), ("je", None)]);
    all[2].apply(Decision { accept: true, adjust: Some(-5.0), ..Decision::default() });
    assert_eq!(totals(&ranked(all, false))[..2], [("held", Some(95.0)), ("a", Some(25.0))]);
}

#[test]
fn totals_depend_on_neither_the_scale_of_a_case_nor_the_shards() {
    let mut chance = Chance::new(1, "contest", 0);
    for trial in 0..200 {
        let minimize = trial % 2 == 1;
        let mut case = || (["AC", "AC", "PA", "WA"][chance.below(4)], chance.below(9) as f64 - 1.0);
        let plays: Vec<[_; 3]> = (0..5).map(|_| [case(), case(), case()]).collect();
        let class = |scale: f64| {
            let scaled = plays.iter().map(|&[(verdict, score), b, c]| [(verdict, score * scale), b, c]);
            Vec::from_iter(scaled.zip(0..).map(|(cases, name)| entrant(name, &cases, minimize)))
        };
        let whole = ranked(class(1.0), minimize);
        assert!(whole.iter().all(|entrant| (0.0..=100.0).contains(&entrant.score.unwrap())));
        assert!(whole.is_sorted_by(|a, b| a.score.unwrap() + 1e-9 >= b.score.unwrap()));
        assert_eq!(totals(&ranked(class(1024.0), minimize)), totals(&whole));
        let shards = class(1.0).chunks(2).flat_map(|shard| ranked(shard.into(), minimize)).collect();
        assert_eq!(totals(&ranked(shards, minimize)), totals(&whole));
    }
}
