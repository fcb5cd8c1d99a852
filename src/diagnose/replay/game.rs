//! Judges the transcript of a game again.

use std::io::Read;

use super::{conclude, disagreement};
use crate::base::error::Result;
use crate::base::text::excerpt;
use crate::base::verdict::Verdict;
use crate::games::{Match, Words};
use crate::play::transcript::{Header, Reader, Speaker};
use crate::play::{self, Dialogue, Judgement, ProcessReport};
use crate::process::MAX_OUTPUT;
use crate::results::Document;

/// Feeds the contestant's recorded lines to the game's judge. It is an error if the judge gives another answer, verdict
/// or score than the transcript has.
pub fn replay(Header { case, seed, deal }: Header, mut reader: Reader<impl Read>) -> Result<Document> {
    // What the judge has said since the contestant's last line. The transcript has `matched` bytes of it so far.
    let mut said = deal.opening(Words::Folded).into_bytes();
    let mut game = Match::start(&deal, &mut said);
    let mut dialogue = Dialogue::default();
    let (mut matched, mut heard) = (0, 0);
    loop {
        let recorded = reader.dialogue_line()?;
        let expected = said[matched..].split(|&byte| byte == b'\n').next().filter(|_| matched < said.len());
        match (&recorded, expected) {
            (Some((Speaker::Referee, line)), Some(expected)) if line == expected => matched += line.len() + 1,
            (Some((Speaker::Contestant, line)), None) if !game.has_objected() && heard <= MAX_OUTPUT => {
                (matched, heard) = (0, heard + line.len() as u64 + 1);
                said.clear();
                game.hear(line, &mut said);
            }
            // The referee may have failed before it said anything.
            (None, _) if expected.is_none() || (matched, heard) == (0, 0) => break,
            _ => {
                let shown = |speaker: Speaker, line: &[u8]| format!("\"{}{}\"", speaker.mark(), excerpt(line));
                let recorded = recorded.map_or("no more lines".into(), |(speaker, line)| shown(speaker, &line));
                let judged = expected.map_or("no line there".into(), |line| shown(Speaker::Referee, line));
                return Err(disagreement(reader.line_number(), recorded, judged));
            }
        }
        recorded.into_iter().for_each(|(speaker, line)| dialogue.note_line(0, speaker, &line));
    }

    let end = reader.line_number();
    let footer = reader.footer()?;
    let (process, usage, limits) = (footer.process.clone(), footer.usage, footer.limits);
    let is_judge_error = process.as_ref().is_some_and(|fault| fault.verdict == Verdict::Je);
    if matched < said.len() && !is_judge_error {
        return Err(disagreement(end, "no dialogue", "an opening"));
    }
    if process.is_none() {
        game.hear_exit();
    }
    let judgement = if is_judge_error { Judgement::default() } else { Judgement::of_match(game) };
    let process = ProcessReport { fault: process, usage, limits, ..ProcessReport::default() };
    let result = play::case_result(case, judgement, &process, dialogue.recent());
    conclude(result, footer, deal.game.name, seed)
}
