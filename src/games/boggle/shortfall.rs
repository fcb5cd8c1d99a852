//! Explains an incomplete round, so that a solver's author can find the bug.

use super::board::{self, Tile};
use super::path;
use super::round::Rejected;
use super::rules::Status;
use super::turn::Turn;
use crate::base::text;
use crate::games::Shortfall;

const EXAMPLES: usize = 4;

pub fn explain(turn: &Turn, rejected: &[Rejected]) -> Shortfall {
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

    let hint = rejected.first().map_or_else(|| missed_hint(turn, &missed), |first| rejected_hint(first.status));
    Shortfall { message, details, hint: hint.into() }
}

fn more(count: usize, kind: &str) -> Option<String> {
    (count > EXAMPLES).then(|| format!("and {} more {kind}", count - EXAMPLES))
}

fn rejected_hint(status: Status) -> &'static str {
    match status {
        Status::Short => "the RULES line gives the length of the shortest word; a miss costs a point",
        Status::Unknown => "guess only whole words of the DICT list, one a line; a miss costs a point",
        _ => "a path goes between neighbouring tiles, never wraps around an edge, and uses a tile once",
    }
}

/// Names the usual bug that would miss just such words.
fn missed_hint(turn: &Turn, missed: &[&str]) -> &'static str {
    let found: std::collections::HashSet<&str> = turn.found().collect();
    let extends_found = |word: &&str| (1..word.len()).any(|length| found.contains(&word[..length]));
    let shortest = turn.rules.min_length;
    let turns_a_corner = |word: &&str| {
        let path = path::of_word(turn.board, word).unwrap_or_default();
        let positions: Vec<_> = path.into_iter().map(board::position).collect();
        positions.windows(2).any(|step| step[0].0 != step[1].0 && step[0].1 != step[1].1)
    };
    if turn.board.has(Tile::QU) && missed.iter().all(|word| word.contains("qu")) {
        "every missed word has \"qu\", which is one tile of two letters"
    } else if found.is_empty() {
        "send GUESS for each word of the board before PASS; a path may step diagonally"
    } else if missed.iter().all(|word| word.len() == shortest) && found.iter().all(|word| word.len() > shortest) {
        "only words of the shortest length were missed; the length on the RULES line is itself allowed"
    } else if missed.iter().all(extends_found) {
        "every missed word starts with a word that was found; keep searching after a word"
    } else if missed.len() > found.len() && missed.iter().take(20).all(turns_a_corner) {
        "the missed words step diagonally; a tile has up to eight neighbours"
    } else {
        "follow a missed word's path (r is the row, c the column); does the search free a tile when it backs up?"
    }
}
