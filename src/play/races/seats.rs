//! Cases with several seats. The interactor asks them in turn, over a wiring that exists only for these tests.

use std::cell::RefCell;
use std::rc::Rc;

use super::*;
use crate::base::chance::Chance;
use crate::play::judge_side::Seating;
use crate::process::Activity;

const ASK: [Step; 2] = [Write("?\n"), ReadLine];
const ANSWER: [Step; 2] = [ReadLine, Write("!\n")];

/// The interactor's first line goes to seat 0, its second to seat 1, and so on, starting again after the last seat.
#[derive(Default)]
struct InTurn {
    /// For each seat, the lines that are on their way to it.
    questions: Vec<Vec<u8>>,
    asked: usize,
    /// Whether a seat starts only when it is first asked.
    joins_late: bool,
    shares_time_limit: bool,
    /// If this is present, exits are reported: each is listed here, and a failure ends the interactor's input.
    exits: Option<Rc<RefCell<Vec<SeatExit>>>>,
}

type SeatExit = (usize, Exit);

impl InTurn {
    fn new(seats: usize) -> Self {
        Self { questions: vec![Vec::new(); seats], ..Self::default() }
    }

    fn sort_questions(&mut self, judge: &mut Child<FakeTree>) {
        let (mut bytes, seats) = (Vec::new(), self.questions.len());
        judge.take_output(&mut bytes);
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.questions[self.asked % seats].extend(line);
            self.asked += 1;
        }
    }
}

impl Wiring<FakeTree> for InTurn {
    fn next_seat(&mut self, judge: &mut Child<FakeTree>, joined: usize) -> Result<Seating> {
        self.sort_questions(judge);
        Ok(match Seating::fixed(self.questions.len(), joined) {
            Seating::Start(_) if self.joins_late && self.asked <= joined => Seating::NotYet,
            Seating::Start(_) => Seating::Start(vec![joined.to_string()]),
            seating => seating,
        })
    }

    fn send(&mut self, judge: &mut Child<FakeTree>, _: usize, bytes: &[u8]) {
        judge.send(bytes);
    }

    fn receive(&mut self, judge: &mut Child<FakeTree>, seat: usize, bytes: &mut Vec<u8>) {
        self.sort_questions(judge);
        *bytes = std::mem::take(&mut self.questions[seat]);
    }

    fn close(&mut self, _: &mut Child<FakeTree>, _: usize) {}

    fn has_judge_closed(&self, judge: &Child<FakeTree>, _: usize) -> bool {
        judge.has_closed_output()
    }

    fn activity(&self, judge: &Child<FakeTree>) -> Activity {
        if self.questions.iter().all(Vec::is_empty) { judge.activity() } else { Activity::Running }
    }

    fn report_exit(&mut self, judge: &mut Child<FakeTree>, seat: usize, exit: Exit) -> bool {
        let Some(exits) = &self.exits else { return false };
        exits.borrow_mut().push((seat, exit));
        if exit != Exit::Code(0) {
            judge.close_input();
        }
        true
    }

    fn shares_time_limit(&self) -> bool {
        self.shares_time_limit
    }
}

fn play_in_turn(wiring: InTurn, seats: &[Vec<Step>], interactor: &[Step]) -> PlayedCase {
    over_wiring(wiring, |arguments| seats[arguments[0].parse::<usize>().unwrap()].clone(), interactor).0
}

fn rounds(round: [Step; 2], count: usize, ending: &[Step]) -> Vec<Step> {
    [&round.repeat(count), ending].concat()
}

#[test]
fn the_time_limit_is_on_the_sum_only_if_the_wiring_says_so() {
    let seats = vec![rounds(ANSWER, 1, &[Compute(300), SUCCEED]); 2];
    for (shares_time_limit, expected) in [(false, (Verdict::Ac, 300.0)), (true, (Verdict::Tle, 600.0))] {
        let played = play_in_turn(InTurn { shares_time_limit, ..InTurn::new(2) }, &seats, &rounds(ASK, 2, &[SUCCEED]));
        assert_eq!((verdict(&played), played.usage.cpu_ms), expected);
    }
}

#[test]
fn a_judge_that_dies_of_a_seats_failure_is_not_blamed() {
    let exits = Rc::new(RefCell::new(Vec::new()));
    let wiring = InTurn { exits: Some(Rc::clone(&exits)), joins_late: true, ..InTurn::new(2) };
    let seats = [rounds(ANSWER, 1, &[SUCCEED]), vec![ReadLine, FAIL]];
    let played = play_in_turn(wiring, &seats, &rounds(ASK, 2, &[Step::Exit(Exit::Code(3))]));
    assert_eq!(played.fault().unwrap().message, "process 1: exited with status 1");
    assert_eq!(*exits.borrow(), [(0, Exit::Code(0)), (1, Exit::Code(1))]);
}

#[test]
fn a_seat_is_not_charged_for_the_time_that_it_waits_for_another() {
    let seats = vec![[ReadLine, Sleep(800), Write("!\n"), SUCCEED].to_vec(); 3];
    assert_eq!(verdict(&play_in_turn(InTurn::new(3), &seats, &rounds(ASK, 3, &[SUCCEED]))), Verdict::Ac);
}

#[test]
fn a_judge_that_never_asks_for_a_seat_is_blamed() {
    assert_eq!(verdict(&play_in_turn(InTurn { joins_late: true, ..InTurn::new(1) }, &[], &[])), Verdict::Je);
}

/// What a seat does after its last answer, and the verdict that this earns.
const ENDINGS: [(&[Step], Option<Verdict>); 5] = [
    (&[ReadLine, ReadLine, SUCCEED], None),
    (&[FAIL], Some(Verdict::Rte)),
    (&[Compute(10_000)], Some(Verdict::Tle)),
    (&[], Some(Verdict::Ile)),
    (&[Allocate(2000)], Some(Verdict::Mle)),
];

#[test]
fn blame_does_not_depend_on_timing() {
    let mut seen = Vec::new();
    for case in 0..300 {
        let mut chance = Chance::new(1, "blame", case);
        let mut below = |bound: usize| chance.below(bound);
        let (count, joins_late, rejects) = (1 + below(3), below(2) == 0, below(3) == 0);
        let questions = count + below(5);
        // With one seat, memory that is taken before a rejection outranks it, so there the order is meant to matter.
        let endings = ENDINGS.len() - usize::from(count == 1 && rejects);
        // How many of the first `asked` questions go to this seat.
        let due = |seat: usize, asked: usize| (asked + count - 1 - seat) / count;
        // Each seat gets a number of answers and an ending. One in three gives an answer too few, and over half have
        // the first ending, which is no failure.
        let seats: Vec<_> = (0..count)
            .map(|seat| (due(seat, questions).saturating_sub(below(6) / 4), ENDINGS[below(2) * below(endings)]))
            .collect();

        let unanswered = (0..questions).find(|question| question / count >= seats[question % count].0);
        let asked = unanswered.map_or(questions, |question| question + 1);
        let first_failure = seats.iter().enumerate().find_map(|(seat, &(answers, (_, verdict)))| {
            let reaches_ending = due(seat, asked) >= answers.max(joins_late.into());
            Some((verdict.filter(|_| reaches_ending)?, Some(seat)))
        });
        let expected = match (unanswered, first_failure) {
            (None, _) if rejects => (Verdict::Wa, None),
            (_, Some(failure)) => failure,
            (Some(_), None) => (Verdict::Ile, Some(0)),
            (None, None) => (Verdict::Ac, None),
        };
        seen.push(expected);

        for _ in 0..4 {
            let mut delayed = |steps: Vec<Step>| -> Vec<Step> {
                steps.into_iter().flat_map(|step| [Sleep((below(2) * below(40)) as u32), step]).collect()
            };
            let scripts =
                Vec::from_iter(seats.iter().map(|&(answers, (end, _))| delayed(rounds(ANSWER, answers, end))));
            let interactor = delayed(rounds(ASK, questions, &[if rejects { FAIL } else { SUCCEED }]));
            let played = play_in_turn(InTurn { joins_late, ..InTurn::new(count) }, &scripts, &interactor);
            let seat = if let Blame::Seat(seat) = played.blame() { Some(seat) } else { None };
            assert_eq!((verdict(&played), seat), expected, "case {case}: {scripts:?} against {interactor:?}");
        }
    }
    for outcome in [(Verdict::Ac, None), (Verdict::Wa, None), (Verdict::Rte, Some(2)), (Verdict::Tle, Some(1))] {
        assert!(seen.contains(&outcome), "no case ends in {outcome:?}, so the cases are too few");
    }
}
