//! Judges a transcript again. A game's transcript holds all that its judge needs. An interactor's transcript can be
//! judged only together with its problem.

mod game;
mod interactor;

use std::fmt::Display;
use std::io::Read;

pub use interactor::Recording;

use crate::base::error::{Error, Result, bad_input};
use crate::play::transcript::{AnyHeader, Footer, Reader};
use crate::results::{CaseResult, Conditions, Document, SubmissionResult};

pub enum Replay {
    /// A game's transcript, which agrees with the judge.
    Judged(Box<Document>),
    /// An interactor's transcript, which has been read but not yet judged.
    NeedsProblem(Box<Recording>),
}

/// It is an error if a game's judge gives another answer, verdict or score than the transcript has.
pub fn replay(input: impl Read) -> Result<Replay> {
    let mut reader = Reader::new(input);
    Ok(match reader.any_header()? {
        AnyHeader::Game(header) => Replay::Judged(game::replay(header, reader)?.into()),
        AnyHeader::Interactor(header) => Replay::NeedsProblem(Recording::read(header, reader)?.into()),
    })
}

/// Makes the document of a replayed case, provided that its verdict and score are those of the transcript.
fn conclude(result: CaseResult, footer: Footer, game: &str, seed: u64) -> Result<Document> {
    let Footer { verdict, score, may_be_cut, .. } = footer;
    if result.verdict != verdict.0 {
        return Err(disagreement(verdict.1, verdict.0, result.verdict));
    }
    if result.score != score.0 {
        return Err(may_be_cut.unwrap_or_else(|| disagreement(score.1, format!("the score {}", score.0), result.score)));
    }
    let conditions = Conditions { game: game.into(), seed: seed.to_string(), ..Conditions::default() };
    let submission = SubmissionResult::new("transcript".into(), &conditions.scoring, vec![result], &[]);
    Ok(Document::run(conditions, submission))
}

fn disagreement(line: usize, recorded: impl Display, judged: impl Display) -> Error {
    bad_input!("line {line}: the transcript has {recorded}, but the judge gives {judged}")
}
