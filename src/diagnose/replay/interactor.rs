//! Judges the transcript of an interactor or a sample again: relays make the recorded moves against the problem's
//! judge.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::io::{Read, Write};

use super::{conclude, disagreement};
use crate::base::error::{Error, Result, bad_input, ensure};
use crate::base::text::{MIB, excerpt};
use crate::base::verdict::Verdict;
use crate::diagnose::relay::{self, Event, Order};
use crate::games::INTERACTOR_GAME;
use crate::games::protocol::MAX_LINE;
use crate::play::transcript::{AnyHeader, Entry, Footer, InteractorHeader, Reader, Speaker};
use crate::play::{self, CaseJudge};
use crate::problem::{Case, Plan};
use crate::results::{CaseResult, Document};

/// The dialogue is held in memory, so its size is limited.
const MAX_DIALOGUE: u64 = 512 * MIB;
const HINT: &str = "hint: the judge, its test or its options have changed, or it does not always play in the same way";

/// An interactor's transcript, sorted by seat. The order of lines between seats is not kept, because it depends on
/// timing.
pub struct Recording {
    header: InteractorHeader,
    seats: BTreeMap<usize, Seat>,
    /// The number of the transcript's line that reads `end`.
    end: usize,
    /// The line number of the solver's first move that was too long to be kept whole.
    cut_move: Option<usize>,
    footer: Footer,
}

#[derive(Default)]
struct Seat {
    /// The relay's orders for each process that has had this seat. A multi-pass case has one for each pass.
    processes: VecDeque<Vec<u8>>,
    /// The judge's lines, each with its newline.
    answers: Vec<u8>,
    /// The line number of each of `answers` in the transcript.
    line_numbers: Vec<usize>,
}

impl Recording {
    pub(super) fn read(header: InteractorHeader, mut reader: Reader<impl Read>) -> Result<Self> {
        let (mut seats, mut running) = (BTreeMap::<usize, Seat>::new(), BTreeMap::<usize, Vec<u8>>::new());
        let (mut size, mut cut_move) = (0, None);
        while let Some((number, entry)) = reader.entry()? {
            let (seat, orders) = (seats.entry(number).or_default(), running.entry(number).or_default());
            let order = match &entry {
                Entry::Line(Speaker::Contestant, line) => {
                    cut_move = cut_move.or((line.len() > MAX_LINE).then(|| reader.line_number()));
                    Order::Write(line)
                }
                Entry::Line(Speaker::Referee, line) => {
                    seat.answers.extend(line.iter().chain(b"\n"));
                    seat.line_numbers.push(reader.line_number());
                    size += (line.len() + size_of::<usize>()) as u64;
                    Order::Read
                }
                Entry::Exited => Order::Exit,
                Entry::Stopped => Order::Fail,
            }
            .encode();
            size += order.len() as u64;
            ensure!(size <= MAX_DIALOGUE, "line {}: the dialogue is too long to replay", reader.line_number());
            orders.extend(order);
            if !matches!(entry, Entry::Line(..)) {
                seat.processes.extend(running.remove(&number));
            }
        }
        let (end, footer) = (reader.line_number(), reader.footer()?);
        if !header.marks_exits {
            let mut orders = running.remove(&0).unwrap_or_default();
            orders.extend(if footer.process.is_none() { Order::Exit } else { Order::Fail }.encode());
            seats.entry(0).or_default().processes.push_back(orders);
        }
        // If the solver was stopped while it waited for input, or after the judge rejected a line, the relay waits
        // for a line before it fails. A judge may treat a solver that has exited differently from one that is waiting.
        if footer.process.as_ref().is_none_or(|fault| fault.verdict == Verdict::Ile) {
            let fail = Order::Fail.encode();
            for orders in seats.values_mut().flat_map(|seat| &mut seat.processes).filter(|it| it.ends_with(&fail)) {
                orders.truncate(orders.len() - fail.len());
                orders.extend(Order::Read.encode().iter().chain(&fail));
            }
        }
        Ok(Self { header, seats, end, cut_move, footer })
    }

    /// The seed that its case was dealt from.
    pub fn seed(&self) -> u64 {
        self.header.seed
    }

    /// It is an error if the judge now gives another line, verdict or score than the transcript has.
    pub fn judge(mut self, mut plan: Plan) -> Result<Document> {
        let (name, seed) = (self.header.case.clone(), self.header.seed);
        plan.select(std::slice::from_ref(&name))?;
        ensure!(plan.problem.has_case(&name), "\"{}\" is a group of this problem, not a case", excerpt(&name));
        if plan.problem.case(&name).seed.is_some_and(|planned| planned != seed) {
            plan = plan.dealt_from(seed)?;
        }
        let case = plan.problem.case(&name);
        self.ensure_playable(&case)?;

        let mut result = match self.footer.process.clone() {
            // The referee itself failed, so there is nothing for the judge to confirm.
            Some(fault) if fault.verdict == Verdict::Je => play::unplayed(name, fault, Vec::new()),
            _ => self.play(&case)?,
        };
        let Footer { usage, limits, .. } = self.footer;
        (result.cpu_ms, result.wall_ms, result.memory_kib) = (usage.cpu_ms, usage.wall_ms, usage.memory_kib);
        result.limits = limits;
        let said = if result.message.is_empty() { String::new() } else { format!(" ({})", result.message) };
        conclude(result, self.footer, INTERACTOR_GAME, seed).map_err(|error| bad_input!("{error}{said}\n{HINT}"))
    }

    fn ensure_playable(&self, case: &Case) -> Result<()> {
        ensure!(case.deal().is_none(), "it was played against an interactor, but this problem is a game");
        let is_multi_pass = matches!(&case.judge, CaseJudge::Interactor(judges, _) if judges.rules.passes.is_some());
        ensure!(
            self.header.marks_exits || !is_multi_pass,
            "a transcript of version 1 does not say where a pass ends; play the case again for a new one"
        );
        match self.cut_move {
            Some(line) => Err(bad_input!(
                "line {line}: only the first {} KiB of this move were kept, so it cannot be judged again",
                MAX_LINE >> 10
            )),
            None => Ok(()),
        }
    }

    /// Makes the recorded moves, and checks the judge's lines.
    fn play(&mut self, case: &Case) -> Result<CaseResult> {
        let (mut transcript, seats) = (Vec::new(), RefCell::new(&mut self.seats));
        let result = relay::play(case, case.limits(1.0).wall, Some(&mut transcript), &|event| match event {
            Event::Started { seat, mut orders } => {
                let recorded = seats.borrow_mut().get_mut(&seat).and_then(|seat| seat.processes.pop_front());
                orders.write_all(&recorded.unwrap_or_else(|| Order::Fail.encode()))
            }
            Event::InputEnded | Event::Line(_) => Ok(()),
        })?;
        if result.verdict == Verdict::Je && self.footer.verdict.0 != Verdict::Je {
            return Err(Error::Interactor(result.message));
        }
        let mut reader = Reader::new(&transcript[..]);
        let AnyHeader::Interactor(header) = reader.any_header()? else { unreachable!("the case is no game's") };
        let again = Self::read(header, reader)?;
        if let Some(difference) = self.first_difference(&again) {
            return Err(bad_input!("{difference}\n{HINT}"));
        }

        // A relay cannot break a limit or crash as the solver did, so that fault is taken as stated. The judge's own
        // verdict comes before it, except for the memory limit: see the rules of blame.
        let has_judge_objected = matches!(result.verdict, Verdict::Wa | Verdict::Pe | Verdict::Je);
        let (recorded, line) = self.footer.verdict;
        match self.footer.process.clone() {
            Some(fault) if !has_judge_objected || (fault.verdict, recorded) == (Verdict::Mle, Verdict::Mle) => {
                let mut stated = play::unplayed(result.name, fault, Vec::new());
                stated.explanation.get_or_insert_default().exchanges =
                    result.explanation.map(|it| it.exchanges).unwrap_or_default();
                Ok(stated)
            }
            None if !has_judge_objected && again.footer.process.is_some() => {
                Err(bad_input!("{}\n{HINT}", disagreement(line, recorded, "no such verdict for these moves")))
            }
            _ => Ok(result),
        }
    }

    /// The first line of the judge that is not the same in `again`.
    fn first_difference(&self, again: &Self) -> Option<Error> {
        let no_seat = Seat::default();
        let differences = self.seats.keys().chain(again.seats.keys()).filter_map(|number| {
            let [old, new] = [self, again].map(|recording| recording.seats.get(number).unwrap_or(&no_seat));
            let same = old.lines().zip(new.lines()).take_while(|(old, new)| old == new).count();
            let (recorded, judged) = (old.lines().nth(same), new.lines().nth(same));
            // After a solver has failed, the judge may have been ended before it had said everything.
            if recorded.is_none() && (judged.is_none() || self.footer.process.is_some()) {
                return None;
            }
            let seat = if *number == 0 { String::new() } else { number.to_string() };
            let shown = |line: &[u8]| format!("\"{seat}{}{}\"", Speaker::Referee.mark(), excerpt(line));
            let line = old.line_numbers.get(same).copied().unwrap_or(self.end);
            Some((line, recorded.map_or("no more lines".into(), shown), judged.map_or("no line there".into(), shown)))
        });
        differences.min().map(|(line, recorded, judged)| disagreement(line, recorded, judged))
    }
}

impl Seat {
    fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.answers.split_inclusive(|&byte| byte == b'\n').map(|line| &line[..line.len() - 1])
    }
}
