use std::cell::Cell;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::base::verdict::Verdict::{Ac, Je, Pa, Rte, Wa};

fn passed(score: f64) -> Option<Outcome> {
    Some(Outcome { verdict: Ac, score })
}

fn failed(verdict: Verdict) -> Option<Outcome> {
    Some(Outcome::failed(verdict))
}

fn no_grader(_: &[String], _: &[Outcome]) -> Outcome {
    panic!("this tree has no grader")
}

fn summary(root: &Group, cases: &[(&str, Option<Outcome>)]) -> Summary {
    let names: Vec<&str> = cases.iter().map(|case| case.0).collect();
    Summary::new(&Layout::new(root, &names), cases.iter().map(|case| case.1), &no_grader)
}

fn part(name: &str, points: f64, full_score: f64) -> Group {
    let rule = Rule::Part(Part { points, full_score, all_or_nothing: false, by_round: false });
    Group { name: name.into(), rule, ..Group::default() }
}

fn assignment(groups: Vec<Group>) -> Group {
    Group { rule: Rule::Sum, groups, ..Group::default() }
}

fn subtask(name: &str, points: f64, requires: &[&str]) -> Group {
    let requires = requires.iter().map(|&name| name.into()).collect();
    Aggregation { stops_early: true, requires, ..Aggregation::new(ScoreRule::AllOrNothing, Some(points)) }
        .of(name.into(), Vec::new())
}

fn package(groups: Vec<Group>) -> Group {
    Aggregation { accepts_if_any: true, ..Aggregation::new(ScoreRule::Sum, Some(100.0)) }.of(String::new(), groups)
}

#[test]
fn a_mean_counts_failed_and_unplayed_cases_as_zero() {
    let run = summary(&Group::default(), &[("1", passed(120.0)), ("2", None), ("3", failed(Wa)), ("4", failed(Rte))]);
    assert_eq!((run.outcome, run.max_score, run.groups.len()), (Outcome { verdict: Wa, score: 30.0 }, None, 0));
    assert_eq!(summary(&Group::default(), &[("1", passed(50.0)), ("2", None)]).outcome.verdict, Pa);
}

#[test]
fn parts_are_capped_and_only_those_with_cases_count() {
    let tree = assignment(vec![part("a", 40.0, 50.0), part("b", 60.0, 100.0), part("c", 7.0, 100.0)]);
    let run = summary(&tree, &[("b/1", passed(50.0)), ("a/1", passed(150.0)), ("b/2", passed(100.0))]);
    assert_eq!((run.outcome.score, run.max_score), (85.0, Some(100.0)));
    assert_eq!(Vec::from_iter(run.groups.iter().map(|part| (&*part.name, part.score))), [("a", 40.0), ("b", 45.0)]);
}

#[test]
fn failing_the_dearest_case_of_a_part_to_minimize_gains_nothing() {
    let tree = assignment(vec![Group { minimize: true, ..part("a", 100.0, 1.0) }]);
    let points = |dearest| summary(&tree, &[("a/1", passed(1.0)), ("a/2", dearest)]).outcome.score;
    assert_eq!([points(passed(99.0)), points(failed(Wa)), points(None)], [2.0, 0.0, 0.0]);
}

#[test]
fn a_failure_skips_the_rest_of_its_group_and_the_groups_that_require_it() {
    let groups = [("a", 10.0, &[][..]), ("b", 20.0, &["a"]), ("c", 30.0, &["b"]), ("d", 40.0, &[])];
    let tree = package(groups.map(|(name, points, requires)| subtask(name, points, requires)).into());
    let cases = [("a/1", failed(Rte)), ("a/2", passed(1.0)), ("b/1", passed(1.0)), ("c/1", None), ("d/1", passed(1.0))];
    let run = summary(&tree, &cases);
    assert_eq!(run.is_skipped, [false, true, true, true, false]);
    assert_eq!(run.outcome, Outcome { verdict: Pa, score: 40.0 });
    assert_eq!(Vec::from_iter(run.groups.iter().map(|group| group.verdict)), [Rte, Rte, Rte, Ac]);
}

#[test]
fn a_shared_test_is_played_once() {
    let tree = package(vec![subtask("a", 50.0, &[]), subtask("b", 50.0, &[])]);
    let layout = Layout::new(&tree, &["a/1", "b/1", "b/2"]).sharing_tests(|case| Some(case / 2));
    let mut tally = Tally::new(&layout);
    assert_eq!([tally.begin(0), tally.begin(1)], [Step::Play, Step::Wait]);
    tally.record(0, Outcome::failed(Wa), &no_grader);
    assert_eq!([tally.begin(1), tally.begin(2)], [Step::Reuse(0), Step::Play]);
    tally.record(1, Outcome::failed(Wa), &no_grader);
    assert_eq!(tally.begin(2), Step::Skip);
}

#[test]
fn a_grader_that_fails_for_one_group_leaves_the_whole_unjudged() {
    let graded = Aggregation { grader: Some(Vec::new()), ..Aggregation::default() }.of("a".into(), Vec::new());
    let tree = package(vec![graded, subtask("b", 50.0, &[])]);
    let outcomes = [passed(1.0), passed(1.0)].into_iter();
    let run = Summary::new(&Layout::new(&tree, &["a/1", "b/1"]), outcomes, &|_, _| Outcome::failed(Je));
    assert_eq!(run.outcome, Outcome::failed(Je));
}

/// The grader stands in for a counter of the work: it is shown every member each time a group is combined.
#[test]
fn each_member_is_combined_once_however_many_groups_fail() {
    let graded = Aggregation { grader: Some(Vec::new()), ..Aggregation::default() };
    let groups = (0..1000).map(|group| graded.clone().of(group.to_string(), Vec::new()));
    let tree = graded.clone().of(String::new(), groups.collect());
    let names: Vec<String> = (0..10_000).map(|case| format!("{}/{case}", case / 10)).collect();
    let (layout, shown) = (Layout::new(&tree, &names), Cell::new(0));
    let grader = |_: &[String], members: &[Outcome]| {
        shown.set(shown.get() + members.len());
        Outcome::failed(Wa)
    };
    let mut tally = Tally::new(&layout);
    for case in 0..names.len() {
        assert_eq!(tally.begin(case), Step::Play);
        tally.record(case, Outcome { verdict: if case % 10 == 3 { Wa } else { Ac }, score: 1.0 }, &grader);
    }
    assert_eq!(shown.get(), 10_000 + 1000);
}

/// For each subtask: whether it stops early, which earlier one it requires, and which of its cases pass.
type Subtasks = Vec<(bool, Option<usize>, Vec<bool>)>;

fn subtasks() -> impl Strategy<Value = Subtasks> {
    let passes = prop::collection::vec(prop::bool::weighted(0.8), 1..4);
    prop::collection::vec((any::<bool>(), prop::option::of(0..6usize), passes), 1..7)
}

fn tree_and_cases(subtasks: &Subtasks, root_stops_early: bool) -> (Group, Vec<String>, Vec<Outcome>) {
    let (mut groups, mut names, mut outcomes) = (Vec::new(), Vec::new(), Vec::new());
    for (number, (stops_early, required, passes)) in subtasks.iter().enumerate() {
        let requires = required.iter().filter(|&&required| required < number).map(usize::to_string).collect();
        let rule = Aggregation { stops_early: *stops_early, requires, ..Aggregation::new(ScoreRule::Min, Some(1.0)) };
        groups.push(rule.of(number.to_string(), Vec::new()));
        names.extend((0..passes.len()).map(|case| format!("{number}/{case}")));
        outcomes.extend(passes.iter().filter_map(|&passes| if passes { passed(1.0) } else { failed(Wa) }));
    }
    let root = Aggregation { stops_early: root_stops_early, ..Aggregation::new(ScoreRule::Sum, None) };
    (root.of(String::new(), groups), names, outcomes)
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_score_is_that_of_a_plain_loop_over_the_subtasks(subtasks in subtasks(), root_stops_early: bool) {
        let mut is_passed: Vec<bool> = Vec::new();
        for (_, required, passes) in &subtasks {
            let is_stopped = root_stops_early && is_passed.contains(&false);
            let is_blocked = required.is_some_and(|required| is_passed.get(required) == Some(&false));
            is_passed.push(!is_stopped && !is_blocked && !passes.contains(&false));
        }
        let (tree, names, outcomes) = tree_and_cases(&subtasks, root_stops_early);
        let run = Summary::new(&Layout::new(&tree, &names), outcomes.into_iter().map(Some), &no_grader);
        prop_assert_eq!(run.outcome.score, is_passed.iter().filter(|&&is_passed| is_passed).count() as f64);
    }

    #[test]
    fn what_is_skipped_in_any_order_of_play_never_changes_the_summary(
        subtasks in subtasks(),
        root_stops_early: bool,
        order in Just(Vec::from_iter(0..18usize)).prop_shuffle(),
    ) {
        let (tree, names, outcomes) = tree_and_cases(&subtasks, root_stops_early);
        let layout = Layout::new(&tree, &names);
        let (mut tally, mut played) = (Tally::new(&layout), vec![None; names.len()]);
        for case in order.into_iter().filter(|&case| case < names.len()) {
            if tally.begin(case) == Step::Play {
                tally.record(case, outcomes[case], &no_grader);
                played[case] = Some(outcomes[case]);
            }
        }
        let all_played = Summary::new(&layout, outcomes.into_iter().map(Some), &no_grader);
        prop_assert_eq!(Summary::new(&layout, played.into_iter(), &no_grader), all_played);
    }
}
