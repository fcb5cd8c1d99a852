//! The game of 24 as a problem on another judge.

use super::hand::Hand;
use crate::games::statement::{SHARE_SCORING, Statement};

pub const STATEMENT: Statement = Statement {
    title: "Twenty-Four",
    text: include_str!("statement.tex"),
    scoring: SHARE_SCORING,
    size: |setup| {
        setup.all("hand", str::parse::<Hand>).into_iter().flatten().map(|hand| hand.cards().len()).max().unwrap_or(0)
    },
    rule_keys: &["target", "find"],
    solver: ("twenty_four.cpp", include_str!("../../../samples/cpp/twenty_four.cpp")),
    sample_words: &[],
    sample_rounds: &[("hand", "5C 10S 9C 4H"), ("hand", "AC AS AD AH"), ("hand", "QH 2D")],
};
