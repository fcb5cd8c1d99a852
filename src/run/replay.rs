//! Judges a transcript again.

use std::fmt;
use std::io::BufRead;

use anyhow::{Result, bail};

use crate::games::{Match, Words};
use crate::process::MAX_OUTPUT;
use crate::results::RunResult;
use crate::session::{self, Assessment, Dialogue, ProcessReport};
use crate::text::excerpt;
use crate::transcript::{Footer, Header, Reader, Speaker};
use crate::verdict::Verdict;

/// The transcript is well formed, but not what the judge would have written.
#[derive(Debug)]
pub struct Disagreement {
    line: usize,
    recorded: String,
    judged: String,
}

impl fmt::Display for Disagreement {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            formatter,
            "line {}: the transcript has {}, but the judge gives {}",
            self.line, self.recorded, self.judged
        )
    }
}

impl std::error::Error for Disagreement {}

pub fn replay(input: impl BufRead) -> Result<RunResult> {
    let mut reader = Reader::new(input);
    let Header { case, seed, deal } = reader.header()?;
    let mut due = deal.opening(Words::Folded).into_bytes();
    let mut game = Match::start(&deal, &mut due);
    let mut dialogue = Dialogue::default();
    let (mut matched, mut heard) = (0, 0);
    loop {
        let recorded = reader.dialogue_line()?;
        let expected = due[matched..].split(|&byte| byte == b'\n').next().filter(|_| matched < due.len());
        match (&recorded, expected) {
            (Some((Speaker::Referee, line)), Some(expected)) if line == expected => matched += line.len() + 1,
            (Some((Speaker::Contestant, line)), None) if !game.has_objected() && heard <= MAX_OUTPUT => {
                (matched, heard) = (0, heard + line.len() as u64 + 1);
                due.clear();
                game.hear(line, &mut due);
            }
            // The referee may have failed before it said anything.
            (None, _) if expected.is_none() || (matched, heard) == (0, 0) => break,
            _ => {
                let shown = |speaker: Speaker, line: &[u8]| format!("\"{}{}\"", speaker.mark(), excerpt(line));
                let recorded = recorded.map_or("no more lines".into(), |(speaker, line)| shown(speaker, &line));
                let judged = expected.map_or("no line there".into(), |line| shown(Speaker::Referee, line));
                bail!(Disagreement { line: reader.line_number(), recorded, judged });
            }
        }
        recorded.into_iter().for_each(|(speaker, line)| dialogue.note_line(speaker, &line));
    }

    let Footer { process, usage, limits, verdict, score } = reader.footer()?;
    let has_failed = process.as_ref().is_some_and(|fault| fault.verdict == Verdict::Je);
    if matched < due.len() && !has_failed {
        bail!(Disagreement { line: verdict.1, recorded: "no dialogue".into(), judged: "an opening".into() });
    }
    if process.is_none() {
        game.hear_exit();
    }
    let assessment = if has_failed { Assessment::default() } else { Assessment::of_match(game) };
    let process = ProcessReport { fault: process, usage, limits, stderr: Vec::new() };
    let result = session::case_result(case, assessment, &process, dialogue.recent());
    if result.verdict != verdict.0 {
        bail!(Disagreement { line: verdict.1, recorded: verdict.0.to_string(), judged: result.verdict.to_string() });
    }
    if result.score != score.0 {
        bail!(Disagreement {
            line: score.1,
            recorded: format!("the score {}", score.0),
            judged: result.score.to_string()
        });
    }
    Ok(RunResult::new(deal.game.name(), seed, "transcript".into(), vec![result], 0))
}
