//! The play loop: it moves bytes between a judge and any number of seats, until all seats are gone.
//!
//! When one seat fails, the others play on until they end or can get no further. Stopping them at once would let the
//! order of events decide the verdict. Only the judge's rejection ends all seats together.

use super::judge_side::{JudgeSide, Seating};
use super::result::PlayedCase;
use super::seat::{Seat, SeatResult};
use super::{Dialogue, State};
use crate::base::error::Result;
use crate::process::{Activity, Child, JoinedEnds, Limits, ProcessTree, StopReason};

/// Plays a case. `start` starts one process of the contestant, with further arguments, and on the judge's own pipes
/// if it is given their ends.
///
/// The judgement in the result is still empty: the caller takes it from the judge.
pub fn play<Tree: ProcessTree>(
    judge: &mut impl JudgeSide<Tree>,
    limits: Limits,
    mut start: impl FnMut(&[String], Option<JoinedEnds>) -> Result<Child<Tree>>,
    dialogue: &mut Dialogue,
) -> Result<PlayedCase> {
    let mut play = Play { judge, dialogue, limits, running: Vec::new(), ended: Vec::new() };
    let mut may_more_start = true;
    loop {
        may_more_start = may_more_start && play.admit_seats(&mut start)?;
        if play.running.is_empty() && !may_more_start {
            return play.conclude();
        }
        if play.exchange()? == State::Rejected {
            may_more_start = false;
            play.end_all(StopReason::Rejected)?;
        } else if !play.check_seats()? {
            play.wait()?;
        }
    }
}

struct Play<'a, 'output, Tree, Judge> {
    judge: &'a mut Judge,
    dialogue: &'a mut Dialogue<'output>,
    limits: Limits,
    running: Vec<Seat<Tree>>,
    ended: Vec<SeatResult>,
}

impl<Tree: ProcessTree, Judge: JudgeSide<Tree>> Play<'_, '_, Tree, Judge> {
    /// Starts the seats that the judge wants now, and tells whether more may follow.
    fn admit_seats(
        &mut self,
        start: &mut impl FnMut(&[String], Option<JoinedEnds>) -> Result<Child<Tree>>,
    ) -> Result<bool> {
        loop {
            let number = self.running.len() + self.ended.len();
            match self.judge.next_seat(number, self.running.len())? {
                Seating::Start(arguments) => {
                    let (ends, watch) = self.judge.join(number).unzip();
                    self.running.push(Seat::new(number, start(&arguments, ends)?, watch, self.dialogue));
                }
                Seating::NotYet => return Ok(true),
                Seating::Complete => return Ok(false),
            }
        }
    }

    /// Gives each seat's new output to the judge, and the judge's replies to the seats.
    fn exchange(&mut self) -> Result<State> {
        if self.running.is_empty() {
            self.take_replies_to_ended()?;
        }
        for seat in &mut self.running {
            if seat.exchange(self.judge, self.dialogue)? == State::Rejected {
                return Ok(State::Rejected);
            }
        }
        Ok(State::Playing)
    }

    /// Looks for a seat that has exited, is over a limit or is in a deadlock. Tells whether it has dealt with one.
    fn check_seats(&mut self) -> Result<bool> {
        for index in 0..self.running.len() {
            match self.running[index].child.check()? {
                None if !self.running[index].child.has_ended() => continue,
                Some(StopReason::Deadlock) if !self.do_all_others_wait(index)? || !self.is_deadlock_certain() => {
                    continue;
                }
                Some(StopReason::Deadlock) => self.resolve_deadlock()?,
                Some(StopReason::WallWaitingForInput) if self.may_reply_come_in_time(index)? => continue,
                stop => {
                    let seat = self.running.remove(index);
                    self.end(seat, stop)?;
                }
            }
            return Ok(true);
        }
        Ok(false)
    }

    /// Whether the judge and every seat but this one are blocked on their input.
    fn do_all_others_wait(&mut self, index: usize) -> Result<bool> {
        self.take_replies_to_ended()?;
        let mut others = self.running.iter().enumerate().filter(|&(other, _)| other != index);
        Ok(others.all(|(_, seat)| seat.child.activity() == Activity::BlockedOnInput) && self.judge.needs_input())
    }

    /// Joined programs go on talking while the referee checks one after the other, so each may seem blocked in turn.
    /// The judge is therefore checked once more, and the deadlock is certain only if no seat has run meanwhile.
    fn is_deadlock_certain(&self) -> bool {
        if !self.running.iter().any(Seat::is_joined) {
            return true;
        }
        let switches = || Vec::from_iter(self.running.iter().map(|seat| seat.child.context_switches()));
        let are_blocked = || self.running.iter().all(|seat| seat.child.activity() == Activity::BlockedOnInput);
        let before = switches();
        are_blocked() && self.judge.needs_input() && are_blocked() && switches() == before
    }

    /// Takes what the judge has written to seats that are gone. Left untaken, it would make the judge look busy.
    fn take_replies_to_ended(&mut self) -> Result<()> {
        for seat in &self.ended {
            self.judge.exchange(seat.number, &[], &mut Vec::new(), self.dialogue)?;
        }
        Ok(())
    }

    /// Whether a seat that waits at its wall limit may still get a reply that takes the wait off its clock.
    fn may_reply_come_in_time(&mut self, index: usize) -> Result<bool> {
        Ok(!self.do_all_others_wait(index)? && self.running[index].may_wait_be_discounted(self.judge))
    }

    /// Handles the state in which the judge and all seats are blocked on their input. If a seat has closed its stdout,
    /// the judge is told so now, and may then go on. Otherwise all seats are ended for a deadlock.
    ///
    /// The judge is not told sooner, because a crash also closes stdout, and the end of a crashed seat's output must
    /// not be judged.
    fn resolve_deadlock(&mut self) -> Result<()> {
        let was_judge_told = self.running.iter_mut().any(|seat| seat.report_closed_output(self.judge, self.dialogue));
        if was_judge_told { Ok(()) } else { self.end_all(StopReason::Deadlock) }
    }

    fn wait(&mut self) -> Result<()> {
        if self.running.iter().any(Seat::is_judge_behind) {
            return Ok(());
        }
        match (self.judge.process(), self.running.as_mut_slice()) {
            (Some((judge, pipes)), seats) => judge.wait_with(seats, pipes),
            (None, [first, others @ ..]) => first.child.wait_with(others, &mut []),
            (None, []) => Ok(()),
        }
    }

    fn end(&mut self, seat: Seat<Tree>, stop: Option<StopReason>) -> Result<()> {
        self.ended.push(seat.end(stop, self.limits, self.judge, self.dialogue)?);
        Ok(())
    }

    fn end_all(&mut self, stop: StopReason) -> Result<()> {
        std::mem::take(&mut self.running).into_iter().try_for_each(|seat| self.end(seat, Some(stop)))
    }

    fn conclude(mut self) -> Result<PlayedCase> {
        self.ended.sort_by_key(|seat| seat.number);
        let played = PlayedCase::new(self.ended, self.limits, self.judge.shares_time_limit());
        self.judge.conclude(played.shown_seat().stop, self.dialogue)?;
        Ok(played)
    }
}
