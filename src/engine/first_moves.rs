//! Tells a solver from the other programs in its folder, by a transcript of its play.

use std::io::{self, BufRead};

use crate::play::transcript::Speaker;

/// A judge of ours answers nothing but a legal move. An interactor may still be opening when a stray line comes, or
/// answer it with an error.
const ANSWERS_OF_A_GAME: usize = 1;
const ANSWERS_OF_AN_INTERACTOR: usize = 2;

/// Whether the contestant's first lines were answered. What follows does not count, so a better solver is not preferred.
pub fn was_answered(transcript: impl BufRead, is_game: bool) -> io::Result<bool> {
    let mut answers_left = if is_game { ANSWERS_OF_A_GAME } else { ANSWERS_OF_AN_INTERACTOR };
    let mut has_spoken = false;
    for line in transcript.split(b'\n') {
        let line = line?;
        if line.starts_with(Speaker::Contestant.mark().as_bytes()) {
            has_spoken = true;
        } else if has_spoken && line.starts_with(Speaker::Referee.mark().as_bytes()) {
            (has_spoken, answers_left) = (false, answers_left - 1);
            if answers_left == 0 {
                return Ok(true);
            }
        }
    }
    Ok(false)
}
