//! A sample dialogue as the judge of a case. It sends the judge's lines, and expects the solver's.

mod file;

use std::ops::ControlFlow;

use file::Line;
pub use file::Sample;

use super::blame::Blame;
use super::judge_side::JudgeSide;
use super::keepers::Keepers;
use super::result::{PlayedCase, greatest};
use super::transcript::Speaker;
use super::{CaseScoring, Dialogue, Judgement, LaunchSpec, State, exchange};
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text::excerpt;
use crate::games::Scorecard;
use crate::games::protocol::MAX_LINE;
use crate::process::{Exit, ProcessTree};
use crate::results::CaseUsage;

const SEAT: usize = 0;

impl Sample {
    /// Plays each pass with a new process, until one fails.
    pub(super) fn play(&self, launch: LaunchSpec, keepers: &Keepers, dialogue: &mut Dialogue) -> Result<PlayedCase> {
        let start = |arguments: &[String], ends| {
            let (keeper, scratch) = keepers.lend()?;
            launch.start(keeper, &scratch, arguments, ends)
        };
        let (mut pass, mut usage) = (0, CaseUsage::default());
        loop {
            let mut judge = SampleJudge { rest: &self.passes[pass], objection: None };
            let mut played = exchange::play(&mut judge, launch.limits, start, dialogue)?;
            usage = greatest(usage, played.usage);
            (played.judgement, played.usage) = (judge.judgement(), usage);
            pass += 1;
            if pass == self.passes.len() || played.blame() != Blame::Nobody {
                return Ok(played);
            }
            dialogue.note_next_pass();
        }
    }
}

/// The judge of one pass.
struct SampleJudge<'a> {
    /// The lines that are still to come.
    rest: &'a [Line],
    objection: Option<Fault>,
}

impl SampleJudge<'_> {
    /// Sends the judge's lines, up to the next one that the solver has to write.
    fn send_judges_lines(&mut self, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        while let [line, rest @ ..] = self.rest {
            match line.speaker {
                Speaker::Contestant if !line.text.is_empty() => return,
                Speaker::Contestant => {}
                Speaker::Referee => {
                    dialogue.note_line(SEAT, Speaker::Referee, line.text.as_bytes());
                    reply.extend(line.text.bytes().chain([b'\n']));
                }
            }
            self.rest = rest;
        }
    }

    /// Judges the lines that `bytes` completes. As most judges do, it ignores empty lines and the amount of space.
    fn judge_lines(&mut self, bytes: &[u8], reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if self.objection.is_some() {
            return;
        }
        dialogue.note(SEAT, Speaker::Contestant, bytes, |dialogue, written| {
            match self.rest {
                _ if written.len() > MAX_LINE => self.objection = Some(Cause::LongLine.into()),
                _ if written.trim_ascii().is_empty() => {}
                [expected, rest @ ..] if words(expected.text.as_bytes()).eq(words(written)) => {
                    self.rest = rest;
                    self.send_judges_lines(reply, dialogue);
                }
                _ => self.reject(&format!("wrote \"{}\"", excerpt(written)), Some(written)),
            }
            if self.objection.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// `action` says what the solver did in place of the next line.
    fn reject(&mut self, action: &str, written: Option<&[u8]>) {
        let Some(expected) = self.rest.first() else {
            let message = format!("the sample ends here, but the solver {action}");
            return self.objection = Some(Fault::new(Cause::DiffersFromSample, message));
        };
        let mut message = format!("expected \"{}\", but the solver {action}", excerpt(expected.text.trim()));
        // Long lines are cut, which may hide the difference.
        if let Some(written) = written.filter(|written| excerpt(written) == excerpt(expected.text.trim())) {
            let same = words(written).zip(words(expected.text.as_bytes())).take_while(|(one, other)| one == other);
            message += &format!("; they differ at word {}", same.count() + 1);
        }
        self.objection = Some(Fault::new(Cause::DiffersFromSample, message).at(&self.position()));
    }

    fn position(&self) -> String {
        self.rest.first().map_or(String::new(), |line| format!("line {} of the sample", line.number))
    }

    fn judgement(self) -> Judgement {
        let (position, scorecard) = (self.position(), Scorecard { score: CaseScoring::FULL, ..Scorecard::default() });
        // The message quotes the sample's next move, which a teacher may want to keep from students.
        let student_message = self.objection.as_ref().map(|fault| fault.cause.title().into());
        Judgement { objection: self.objection, scorecard, position, student_message, ..Judgement::default() }
    }
}

fn words(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    line.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty())
}

impl<Tree: ProcessTree> JudgeSide<Tree> for SampleJudge<'_> {
    fn exchange(
        &mut self,
        _seat: usize,
        received: &[u8],
        reply: &mut Vec<u8>,
        dialogue: &mut Dialogue,
    ) -> Result<State> {
        self.send_judges_lines(reply, dialogue);
        self.judge_lines(received, reply, dialogue);
        Ok(match (&self.objection, self.rest) {
            (Some(_), _) => State::Rejected,
            (None, []) => State::Finished,
            (None, _) => State::Playing,
        })
    }

    fn end_of_output(&mut self, _seat: usize, reply: &mut Vec<u8>, dialogue: &mut Dialogue) {
        if !dialogue.unfinished_line(SEAT).is_empty() {
            self.judge_lines(b"\n", reply, dialogue);
        }
    }

    fn seat_ended(&mut self, _seat: usize, _exit: Exit, is_clean: bool) {
        if is_clean && self.objection.is_none() && !self.rest.is_empty() {
            self.reject("exited", None);
        }
    }

    fn needs_input(&self) -> bool {
        true
    }
}
