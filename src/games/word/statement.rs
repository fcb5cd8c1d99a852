//! The word game as a problem on another judge.

use crate::games::Statement;

pub const STATEMENT: Statement = Statement {
    title: "Word Guessing",
    text: include_str!("statement.tex"),
    scoring: "\
A round costs its guesses, the correct one included; a round that you give up costs $n + 1$.
The score of a test case is $100p/c$, where $c$ is your total cost and $p$ is the total cost of always guessing
the first word of the dictionary that is still possible.",
    size: |setup| setup.dictionary.iter().flat_map(|dictionary| dictionary.words()).map(str::len).max().unwrap_or(0),
    rule_keys: &["guesses"],
    solver: ("word.cpp", include_str!("../../../samples/cpp/word.cpp")),
    sample_words: &["host", "double", "our", "most", "post", "hour"],
    sample_rounds: &[("secret", "double"), ("secret", "post")],
};
