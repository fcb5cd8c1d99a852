//! Explains an incomplete round, so that a solver's author can find the bug.

use super::board::{self, Tile};
use super::path;
use super::round::Rejected;
use super::rules::Status;
use super::turn::Turn;
use crate::base::cause::Cause;
use crate::base::fault::Fault;
use crate::base::text;

/// How many missed words, and how many rejected guesses, an explanation shows.
const EXAMPLES: usize = 4;
/// How many missed words are traced to see whether they all step diagonally.
const TRACED_WORDS: usize = 20;

pub fn explain(turn: &Turn, rejected: &[Rejected]) -> Fault {
    let tally = turn.tally();
    let mut message = format!("found {} of {}", tally.found, text::counted(turn.words().len(), "word"));
    if tally.misses > 0 {
        message += &format!(", {} rejected", tally.misses);
    }
    // The shortest words are the easiest to follow by hand.
    let mut missed: Vec<&str> = turn.missed().collect();
    missed.sort_by_key(|word| word.len());

    let mut details = vec![format!("board {}", turn.board)];
    for word in missed.iter().take(EXAMPLES) {
        let cells = path::of_word(turn.board, word).unwrap_or_default().into_iter().map(board::position);
        let cells: String = cells.map(|(row, column)| format!(" r{}c{}", row + 1, column + 1)).collect();
        details.push(format!("missed {word}:{cells}"));
    }
    details.extend(more(missed.len(), "missed"));
    for Rejected { guess, status } in rejected.iter().take(EXAMPLES) {
        details.push(format!("rejected \"{guess}\" as {}: {}", status.name(), turn.reason(guess.as_bytes(), *status)));
    }
    details.extend(more(tally.misses as usize, "rejected"));

    let cause =
        rejected.first().map_or_else(|| cause_of_missing(turn, &missed), |first| cause_of_rejection(first.status));
    Fault::new(cause, message).with_details(details)
}

fn more(count: usize, kind: &str) -> Option<String> {
    (count > EXAMPLES).then(|| format!("and {} more {kind}", count - EXAMPLES))
}

fn cause_of_rejection(status: Status) -> Cause {
    match status {
        Status::Short => Cause::ShortWord,
        Status::Unknown => Cause::UnknownWord,
        _ => Cause::WordOffBoard,
    }
}

/// Names the common bug that would miss exactly these words.
fn cause_of_missing(turn: &Turn, missed: &[&str]) -> Cause {
    let found: std::collections::HashSet<&str> = turn.found().collect();
    let extends_found = |word: &&str| (1..word.len()).any(|length| found.contains(&word[..length]));
    let shortest = turn.rules.min_length;
    let steps_diagonally = |word: &&str| {
        let path = path::of_word(turn.board, word).unwrap_or_default();
        let positions: Vec<_> = path.into_iter().map(board::position).collect();
        positions.windows(2).any(|step| step[0].0 != step[1].0 && step[0].1 != step[1].1)
    };
    if turn.board.has(Tile::QU) && missed.iter().all(|word| word.contains("qu")) {
        Cause::MissedQuWords
    } else if found.is_empty() {
        Cause::FoundNoWord
    } else if missed.iter().all(|word| word.len() == shortest) && found.iter().all(|word| word.len() > shortest) {
        Cause::MissedShortestWords
    } else if missed.iter().all(extends_found) {
        Cause::MissedLongerWords
    } else if missed.len() > found.len() && missed.iter().take(TRACED_WORDS).all(steps_diagonally) {
        Cause::MissedDiagonals
    } else {
        Cause::MissedWords
    }
}
