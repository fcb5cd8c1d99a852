use std::sync::{Barrier, Mutex};

use super::*;
use crate::base::cause::Cause;
use crate::base::error::Error;
use crate::base::fault::Fault;
use crate::base::verdict::Verdict::{Ac, Pa, Rte, Tle, Wa};
use crate::engine::StopRule;
use crate::results::SubmissionResult;
use crate::scoring::{Aggregation, Group, Rule};

const CASES: [&str; 4] = ["a/1", "a/2", "b/1", "b/2"];
const LIMIT_MS: u64 = 1000;

/// Takes the position of a case, and how often it has been played before.
type Script<'a> = &'a (dyn Fn(usize, usize) -> Result<CaseResult> + Sync);

struct ScriptedPlayer<'a> {
    script: Script<'a>,
    /// The case and the overrun of each play.
    plays: Mutex<Vec<(usize, f64)>>,
    finished: Mutex<Vec<usize>>,
}

impl Player for ScriptedPlayer<'_> {
    type Worker = ();
    type Record = ();

    fn play(&self, (): &mut (), Task { case, .. }: Task, overrun: f64) -> Result<Attempt<()>> {
        let before = self.plays.lock().unwrap().iter().filter(|(played, _)| *played == case).count();
        self.plays.lock().unwrap().push((case, overrun));
        Ok(Attempt { result: (self.script)(case, before)?, record: () })
    }

    fn reuse(&self, _: Task, played: &CaseResult) -> Option<Attempt<()>> {
        Some(Attempt { result: played.clone(), record: () })
    }

    fn finish(&self, Task { case, .. }: Task, attempt: Attempt<()>) -> Result<CaseResult> {
        self.finished.lock().unwrap().push(case);
        Ok(CaseResult { name: CASES[case].into(), ..attempt.result })
    }

    fn ask_grader(&self, _: &[String], _: &[Outcome]) -> Result<Outcome> {
        unreachable!("no group here has a grader")
    }
}

/// One contestant on the four cases.
struct Setup {
    config: Config<'static>,
    scoring: Group,
    /// Cases with the same number are the same test.
    tests: [Option<usize>; 4],
    known: Results,
}

struct Run {
    submission: SubmissionResult,
    plays: Vec<(usize, f64)>,
    finished: Vec<usize>,
}

impl Setup {
    fn with_jobs(jobs: usize) -> Self {
        Self { config: Config::with_jobs(jobs), scoring: Group::default(), tests: [None; 4], known: vec![None; 4] }
    }

    fn stopping(mut self, stop_rule: StopRule) -> Self {
        self.config.stop_rule = stop_rule;
        self
    }

    /// Makes `a` and `b` the groups of a package.
    fn in_package(self, stops_early: bool) -> Self {
        let rule = |stops_early| Rule::Package(Aggregation { stops_early, ..Aggregation::default() });
        let groups = ["a", "b"].map(|name| Group { name: name.into(), rule: rule(stops_early), ..Group::default() });
        Self { scoring: Group { rule: rule(false), groups: groups.into(), ..Group::default() }, ..self }
    }

    fn run(self, script: Script) -> Result<Run> {
        let player = ScriptedPlayer { script, plays: Mutex::default(), finished: Mutex::default() };
        let (layout, known) =
            (Layout::new(&self.scoring, &CASES).sharing_tests(|case| self.tests[case]), vec![self.known]);
        let scheduler = Scheduler::new(&player, self.config, &layout, &known);
        let submission = scheduler.run(["solver".to_owned()].into_iter(), known)?.remove(0).submission;
        let mut finished = player.finished.into_inner().unwrap();
        finished.sort_unstable();
        Ok(Run { submission, plays: player.plays.into_inner().unwrap(), finished })
    }
}

impl Run {
    fn verdicts(&self) -> Vec<Verdict> {
        self.submission.cases.iter().map(|case| case.verdict).collect()
    }

    fn played(&self) -> Vec<usize> {
        let mut cases: Vec<usize> = self.plays.iter().map(|&(case, _)| case).collect();
        cases.sort_unstable();
        cases
    }
}

fn result(verdict: Verdict) -> CaseResult {
    let mut result = crate::play::unplayed(String::new(), Fault::new(Cause::DoesNotBuild, ""), Vec::new());
    (result.verdict, result.limits.cpu_ms) = (verdict, LIMIT_MS);
    result
}

fn too_slow(cpu_ms: f64) -> CaseResult {
    CaseResult { cpu_ms, ..result(Tle) }
}

#[test]
fn a_known_result_is_not_played_again() {
    let mut setup = Setup::with_jobs(3);
    setup.known[1] = Some(CaseResult { name: CASES[1].into(), ..result(Wa) });
    let run = setup.run(&|_, _| Ok(result(Ac))).unwrap();
    assert_eq!(run.verdicts(), [Ac, Wa, Ac, Ac]);
    assert_eq!((run.played(), run.finished), (vec![0, 2, 3], vec![0, 2, 3]));
}

#[test]
fn each_stop_rule_ends_the_run_at_its_own_case() {
    for (rule, count) in [(StopRule::FirstNotAccepted, 2), (StopRule::FirstWithoutScore, 3), (StopRule::Never, 4)] {
        let run = Setup::with_jobs(1).stopping(rule).run(&|case, _| Ok(result([Ac, Pa, Wa, Ac][case]))).unwrap();
        assert_eq!((run.plays.len(), run.verdicts().len()), (count, count));
    }
}

#[test]
fn cases_that_ran_beside_the_one_that_stopped_the_run_do_not_count() {
    let all_have_begun = Barrier::new(4);
    let script = |case: usize, _| {
        all_have_begun.wait();
        Ok(result([Ac, Wa, Ac, Rte][case]))
    };
    let run = Setup::with_jobs(4).stopping(StopRule::FirstNotAccepted).run(&script).unwrap();
    assert_eq!((run.plays.len(), run.verdicts()), (4, vec![Ac, Wa]));
}

#[test]
fn only_a_narrow_miss_is_played_again_alone() {
    let script = |case, before| match (case, before) {
        (0, 0) => Ok(too_slow(1500.0)),
        (1, 0) => Ok(too_slow(1501.0)),
        _ => Ok(result(Ac)),
    };
    let run = Setup::with_jobs(2).run(&script).unwrap();
    assert_eq!(run.verdicts(), [Ac, Tle, Ac, Ac]);
    assert!(run.plays[..4].iter().all(|&(_, overrun)| overrun == OVERRUN));
    assert_eq!(run.plays[4..], [(0, 0.0)]);
    assert_eq!(run.finished, [0, 1, 2, 3]);
}

#[test]
fn a_narrow_miss_stands_if_the_case_was_alone() {
    let run = Setup::with_jobs(1).run(&|_, _| Ok(too_slow(1100.0))).unwrap();
    assert_eq!((run.plays.len(), run.verdicts()), (4, vec![Tle; 4]));
}

#[test]
fn a_disturbed_case_gets_one_more_try() {
    let mut disturbed = result(Rte);
    disturbed.explanation.get_or_insert_default().was_disturbed = true;
    let script = |case, before| Ok(if case == 0 || (case, before) == (1, 0) { disturbed.clone() } else { result(Ac) });
    let run = Setup::with_jobs(1).run(&script).unwrap();
    assert_eq!((run.played(), run.verdicts()), (vec![0, 0, 1, 1, 2, 3], vec![Rte, Ac, Ac, Ac]));
}

#[test]
fn a_failure_spares_the_rest_of_a_group_that_stops_early() {
    let script = |case, _| Ok(result(if case == 0 { Wa } else { Ac }));
    let run = Setup::with_jobs(1).in_package(true).run(&script).unwrap();
    assert_eq!((run.played(), run.verdicts()), (vec![0, 2, 3], vec![Wa, Ac, Ac]));
}

#[test]
fn a_test_that_two_groups_share_is_played_once() {
    for jobs in [1, 4] {
        let setup = Setup { tests: [Some(0), None, Some(0), None], ..Setup::with_jobs(jobs).in_package(false) };
        let run = setup.run(&|case, _| Ok(result([Wa, Ac][case % 2]))).unwrap();
        assert_eq!((run.plays.len(), run.verdicts()), (3, vec![Wa, Ac, Wa, Ac]));
        assert_eq!(run.finished, [0, 1, 2, 3]);
    }
}

#[test]
fn an_error_ends_the_run() {
    let script = |case, _| match case {
        0 => Ok(result(Ac)),
        1 => Err(Error::Machine("the disk is full".into())),
        _ => panic!("case {case} was played after the error"),
    };
    assert!(matches!(Setup::with_jobs(1).run(&script), Err(Error::Machine(_))));
}
