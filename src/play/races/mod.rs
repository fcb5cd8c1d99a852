//! The play loop against scripted processes, so that each race happens in every run.

mod seats;

use std::collections::VecDeque;
use std::time::Duration;

use super::blame::Blame;
use super::exchange::play;
use super::interactor::{Interactor, InteractorEnd};
use super::judge_side::JudgeSide;
use super::result::PlayedCase;
use super::wiring::{Stdio, Wiring};
use super::{Dialogue, State};
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::verdict::Verdict;
use crate::process::fake::Step::{
    self, Allocate, CloseOutput, Compute, ComputeUntilKill, ReadLine, Sleep, SleepUntilInspected, Starve,
    SuspendReferee, Write,
};
use crate::process::fake::{Clock, FakeTree};
use crate::process::{Child, Exit, Limits, StopReason};

const LIMITS: Limits = Limits { cpu: Duration::from_millis(500), wall: Duration::from_secs(1), memory_kib: 1000 };
const INTERACTOR_TIME: Duration = Duration::from_secs(3);
const SUCCEED: Step = Step::Exit(Exit::Code(0));
const FAIL: Step = Step::Exit(Exit::Code(1));

/// Judges one line at a time: rejects `bad`, takes five seconds over `slow`, and answers every other.
struct Judge {
    clock: Clock,
    backlog: VecDeque<u8>,
    has_rejected: bool,
}

impl JudgeSide<FakeTree> for Judge {
    fn exchange(&mut self, _: usize, received: &[u8], reply: &mut Vec<u8>, _: &mut Dialogue) -> Result<State> {
        self.backlog.extend(received);
        if let Some(end) = self.backlog.iter().position(|&byte| byte == b'\n') {
            let line: Vec<u8> = self.backlog.drain(..=end).collect();
            self.has_rejected |= line.ends_with(b"bad\n");
            self.clock.advance(if line.starts_with(b"slow") { 5000 } else { 0 });
            reply.extend(b"ok\n");
        }
        Ok(if self.has_rejected {
            State::Rejected
        } else if self.needs_input() {
            State::Playing
        } else {
            State::Behind
        })
    }

    fn end_of_output(&mut self, _: usize, _: &mut Vec<u8>, _: &mut Dialogue) {}

    fn needs_input(&self) -> bool {
        !self.backlog.contains(&b'\n')
    }

    fn seat_ended(&mut self, _: usize, _: Exit, _: bool) {}
}

fn against_judge(steps: &[Step]) -> PlayedCase {
    let clock = Clock::new();
    let start = |_: &[String], _| Ok(Child::new(FakeTree::new(&clock, steps), LIMITS));
    let mut judge = Judge { clock: clock.clone(), backlog: VecDeque::new(), has_rejected: false };
    let mut played = play(&mut judge, LIMITS, start, &mut Dialogue::default()).unwrap();
    played.judgement.objection = judge.has_rejected.then(|| Fault::of_verdict(Verdict::Wa, ""));
    played
}

/// The interactor accepts with 0, rejects with 1, and has failed otherwise. Also gives how long the case took.
fn against_interactor(contestant: &[Step], interactor: &[Step]) -> (Verdict, Duration) {
    let (played, time) = over_wiring(Stdio, |_| contestant.to_vec(), interactor);
    (verdict(&played), time)
}

/// `seat` gives the steps of a seat that is started with these arguments.
fn over_wiring(
    wiring: impl Wiring<FakeTree> + 'static,
    seat: impl Fn(&[String]) -> Vec<Step>,
    interactor: &[Step],
) -> (PlayedCase, Duration) {
    let clock = Clock::new();
    let began = clock.now();
    let own_limits = Limits { cpu: INTERACTOR_TIME, wall: INTERACTOR_TIME, ..LIMITS };
    let child = Child::new(FakeTree::new(&clock, interactor), own_limits);
    let mut interactor = Interactor::new(child, Box::new(wiring), |code, _| code == 0);
    let start = |arguments: &[String], _| Ok(Child::new(FakeTree::new(&clock, &seat(arguments)), LIMITS));
    let mut played = play(&mut interactor, LIMITS, start, &mut Dialogue::default()).unwrap();
    let (end, _) = interactor.finish();
    let objection = match end {
        InteractorEnd::WaitingForInput => None,
        InteractorEnd::Ended(outcome) if outcome.exit == Exit::Code(0) => None,
        InteractorEnd::Ended(outcome) if outcome.exit == Exit::Code(1) => Some(Verdict::Wa),
        _ => Some(Verdict::Je),
    };
    played.judgement.objection = objection.map(|verdict| Fault::of_verdict(verdict, ""));
    played.judge_excess = end.excess();
    (played, clock.now() - began)
}

fn verdict(played: &PlayedCase) -> Verdict {
    played.fault().map_or(Verdict::Ac, |fault| fault.verdict)
}

#[test]
fn output_between_a_sample_and_the_kill_is_judged() {
    assert_eq!(verdict(&against_judge(&[ComputeUntilKill, Write("bad\n")])), Verdict::Wa);
    assert_eq!(verdict(&against_judge(&[ComputeUntilKill, Write("good\n")])), Verdict::Tle);
    assert_eq!(verdict(&against_judge(&[ComputeUntilKill, SUCCEED])), Verdict::Tle);
    assert_eq!(against_interactor(&[ComputeUntilKill, Write("bad\n")], &[ReadLine, FAIL]).0, Verdict::Wa);
}

#[test]
fn a_move_that_is_written_during_the_deadlock_check_prevents_a_deadlock() {
    assert_eq!(verdict(&against_judge(&[SleepUntilInspected, Write("good\n"), ReadLine, SUCCEED])), Verdict::Ac);
    let silent = against_judge(&[SleepUntilInspected, ReadLine, SUCCEED]);
    assert_eq!(silent.shown_seat().stop, Some(StopReason::Deadlock));
}

#[test]
fn an_end_of_input_that_is_on_its_way_prevents_a_deadlock() {
    let interactor = [SleepUntilInspected, CloseOutput, ReadLine, SUCCEED];
    assert_eq!(against_interactor(&[ReadLine, SUCCEED], &interactor).0, Verdict::Ac);
}

#[test]
fn a_suspended_referee_costs_the_contestant_no_time() {
    let played = against_judge(&[Sleep(900), Write("good\n"), SuspendReferee(60_000), ReadLine, Sleep(50), SUCCEED]);
    assert_eq!(verdict(&played), Verdict::Ac);
    assert!((950.0..970.0).contains(&played.usage.wall_ms), "{}", played.usage.wall_ms);

    // The clock stops only once a sample is late, so each suspension may still cost a few milliseconds.
    let often = [Write("good\n"), SuspendReferee(100), ReadLine].repeat(30);
    assert_eq!(verdict(&against_judge(&[&often[..], &[SUCCEED]].concat())), Verdict::Ac);
}

#[test]
fn limits_hold_while_the_referee_is_suspended() {
    assert_eq!(verdict(&against_judge(&[SuspendReferee(60_000), Compute(501), SUCCEED])), Verdict::Tle);
    assert_eq!(verdict(&against_judge(&[SuspendReferee(60_000), Sleep(5), Allocate(1000), SUCCEED])), Verdict::Mle);
    assert_eq!(verdict(&against_judge(&[SuspendReferee(60_000)])), Verdict::Ile);
}

#[test]
fn a_busy_judge_costs_the_contestant_no_time_and_earns_it_none() {
    let wait_then_sleep = |time| against_judge(&[Write("slow\n"), ReadLine, Sleep(time), SUCCEED]);
    assert_eq!(verdict(&wait_then_sleep(990)), Verdict::Ac);
    assert_eq!(verdict(&wait_then_sleep(1020)), Verdict::Ile);
}

#[test]
fn a_bad_line_that_waits_for_the_judge_outranks_later_memory() {
    let played = against_judge(&[Write("slow\nbad\n"), Sleep(5), Allocate(1000)]);
    assert_eq!((played.shown_seat().stop, played.blame()), (Some(StopReason::Memory), Blame::Output));
    assert_eq!(played.fault_for_transcript(), None);

    let during_the_last_slice = against_judge(&[Write("good\nslow and bad\n"), Sleep(5), Allocate(1000)]);
    assert_eq!(verdict(&during_the_last_slice), Verdict::Wa);
}

#[test]
fn memory_outranks_a_bad_line_that_was_not_yet_read() {
    let played = against_judge(&[Write("slow\n"), Sleep(5), Allocate(1000), Write("bad\n")]);
    assert!(played.judgement.objection.is_some());
    assert_eq!(verdict(&played), Verdict::Mle);
}

#[test]
fn memory_counts_up_to_a_rejection_and_not_after_it() {
    assert_eq!(verdict(&against_judge(&[Allocate(1000), Write("bad\n")])), Verdict::Mle);
    assert_eq!(verdict(&against_judge(&[Write("bad\n"), ComputeUntilKill, Allocate(1000)])), Verdict::Wa);
}

#[test]
fn an_interactor_judges_the_end_of_output_only_after_a_clean_exit() {
    assert_eq!(against_interactor(&[SUCCEED], &[ReadLine, FAIL]).0, Verdict::Wa);
    assert_eq!(against_interactor(&[FAIL], &[ReadLine, FAIL]).0, Verdict::Rte);
    assert_eq!(against_interactor(&[Write("bad\n"), FAIL], &[Sleep(2000), ReadLine, FAIL]).0, Verdict::Wa);
}

#[test]
fn a_silent_interactor_is_blamed_unless_the_contestant_failed_by_itself() {
    assert_eq!(against_interactor(&[ReadLine], &[]).0, Verdict::Je);
    assert_eq!(against_interactor(&[SUCCEED], &[]).0, Verdict::Je);
    assert_eq!(against_interactor(&[FAIL], &[]).0, Verdict::Rte);
    assert_eq!(against_interactor(&[ReadLine], &[ReadLine]).0, Verdict::Ile);
}

#[test]
fn a_slow_interactor_costs_the_contestant_no_time() {
    let play = |contestant: Vec<Step>, interactor: Vec<Step>| {
        against_interactor(&[contestant, vec![SUCCEED]].concat(), &[interactor, vec![SUCCEED]].concat()).0
    };
    let (ask, answer) = (Write("?\n"), Write("!\n"));
    let slow = |replies| [ReadLine, Sleep(100), answer].repeat(replies);
    assert_eq!(play([ask, ReadLine].repeat(100), slow(100)), Verdict::Ac);
    assert_eq!(play([[ask].repeat(30), [ReadLine].repeat(30)].concat(), slow(30)), Verdict::Ac);
    assert_eq!(play([ask, ReadLine, Sleep(30)].repeat(30), slow(30)), Verdict::Ac);
    assert_eq!(play([ask, ReadLine, Sleep(40)].repeat(30), slow(30)), Verdict::Ile);
    assert_eq!(play(vec![Sleep(990), ask, ReadLine], vec![ReadLine, Sleep(2900), answer]), Verdict::Ac);
    assert_eq!(play(vec![ask, ReadLine], vec![ReadLine, Sleep(3500), answer]), Verdict::Je);
    assert_eq!(play(vec![ReadLine, ask, ReadLine], vec![Compute(2000), answer, ReadLine, Sleep(2000)]), Verdict::Ac);
}

#[test]
fn a_talkative_interactor_earns_a_sleeping_contestant_no_time() {
    let (verdict, time) = against_interactor(&[], &[&[Sleep(5), Write("!\n")].repeat(400)[..], &[ReadLine]].concat());
    assert_eq!((verdict, time.as_secs()), (Verdict::Ile, 2));
}

#[test]
fn endless_play_with_a_slow_interactor_ends() {
    let (contestant, interactor) = ([Write("?\n"), ReadLine], [ReadLine, Sleep(100), Write("!\n")]);
    let (verdict, time) = against_interactor(&contestant.repeat(1000), &interactor.repeat(1000));
    assert_eq!((verdict, time.as_secs()), (Verdict::Ile, 31));
}

#[test]
fn a_flood_of_a_slow_interactor_ends_at_the_contestants_limit() {
    let flood = [[Write("?\n")].repeat(100), vec![Compute(10)]].concat().repeat(100);
    let (verdict, time) = against_interactor(&flood, &[ReadLine, Compute(100), Write("!\n")].repeat(100));
    assert_eq!(verdict, Verdict::Tle);
    assert!(time < Duration::from_millis(1100), "{time:?}");
}

#[test]
fn waiting_for_a_core_is_discounted_but_not_for_ever() {
    assert_eq!(
        verdict(&against_judge(&[&[Starve(300), Compute(10)].repeat(25)[..], &[SUCCEED]].concat())),
        Verdict::Ac
    );
    assert_eq!(verdict(&against_judge(&[Starve(5000), Sleep(1100), SUCCEED])), Verdict::Ile);
    assert_eq!(verdict(&against_judge(&[Starve(30_000), SUCCEED])), Verdict::Ile);
}
