//! Packs a round for `view.js`: the board and its words once for the whole class, then a mark for each word.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::{Value, json};

use super::board::Board;
use super::round::{self, Rejected, Round, Status};
use super::turn::{why_absent, why_unknown};
use crate::base::text::escaped;
use crate::games::view::{CaseContext, TALLY_MEANINGS, ValuePool, View, pack_tally};
use crate::results::RoundResult;

#[derive(Default)]
pub struct BoggleView {
    /// Where each board with its words is in the pool, so that its paths are searched only once.
    boards: HashMap<(String, Vec<String>), usize>,
    /// Set once no path was found for a word. Such a search can be very slow, so no more paths are searched for this
    /// page.
    gave_up: bool,
}

impl View for BoggleView {
    fn script(&self) -> &'static str {
        include_str!("view.js")
    }

    fn meanings(&self) -> &'static [(&'static str, &'static str)] {
        TALLY_MEANINGS
    }

    fn pack(&mut self, round: &RoundResult, _: CaseContext, pool: &mut ValuePool) -> serde_json::Result<Value> {
        let Round { tally, board, words, missed, rejected } = round.read()?;
        let mut packed = pack_tally(&tally);
        let missed: HashSet<&String> = missed.iter().flatten().collect();
        let mark = |word| if missed.contains(word) { '0' } else { '1' };
        packed["marks"] = words.as_ref().map(|words| words.iter().map(mark).collect::<String>()).into();
        let rejected = pack_rejected(&board, &rejected.unwrap_or_default());
        packed["rejected"] = pool.place(&rejected).into();
        let known = self.boards.entry((board, words.unwrap_or_default()));
        let place = known.or_insert_with_key(|(board, words)| pool.place(&pack_board(board, words, &mut self.gave_up)));
        packed["board"] = (*place).into();
        Ok(packed)
    }
}

/// Groups the rejected guesses by their reason, which is worded as in the terminal.
fn pack_rejected(board: &str, rejected: &[Rejected]) -> Value {
    let board = board.parse::<Board>().ok();
    let mut by_reason = BTreeMap::<String, Vec<String>>::new();
    for Rejected { guess, status } in rejected {
        let reason = match (status, &board) {
            (Status::Short, _) => "too short".into(),
            (Status::Unknown, _) => why_unknown(guess.as_bytes()).into(),
            (Status::Absent, Some(board)) => escaped(why_absent(board, guess.as_bytes())),
            _ => status.name().into(),
        };
        by_reason.entry(reason).or_default().push(escaped(guess));
    }
    json!(by_reason)
}

/// Packs a board and each word with its path. A path numbers the tiles in reading order.
fn pack_board(board: &str, words: &[String], gave_up: &mut bool) -> Value {
    let rows = round::tiles(board).unwrap_or_default();
    let columns = rows.first().map_or(0, Vec::len);
    let mut path = |word| {
        let path = if *gave_up { None } else { round::path(board, word) };
        *gave_up = path.is_none();
        path.into_iter().flatten().map(|(row, column)| row * columns + column)
    };
    let words: Value = words.iter().map(|word| json!([escaped(word), path(word).collect::<Value>()])).collect();
    json!({"rows": rows, "words": words})
}
