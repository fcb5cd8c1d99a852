//! Boggle as a problem on another judge.

use super::board::Board;
use crate::games::statement::{SHARE_SCORING, Statement};

pub const STATEMENT: Statement = Statement {
    title: "Boggle",
    text: include_str!("statement.tex"),
    scoring: SHARE_SCORING,
    size: |setup| {
        let boards = setup.all("board", str::parse::<Board>).into_iter().flatten();
        boards.map(|board| board.height().max(board.width())).max().unwrap_or(0)
    },
    rule_keys: &["rules", "min-length"],
    solver: ("boggle.cpp", include_str!("../../../samples/cpp/boggle.cpp")),
    sample_words: &["late", "pap", "plate", "rat", "slate", "stare", "zebra"],
    sample_rounds: &[("board", "ple/sat/ore")],
};
