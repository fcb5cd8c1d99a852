//! A statement: the game's own text, with the bounds of the cases that were dealt.

use std::collections::BTreeSet;

use crate::games::{Deal, Statement};

/// The largest sizes, and all the rules, of the cases that were included.
#[derive(Default)]
pub struct Bounds {
    rounds: usize,
    words: usize,
    size: usize,
    rules: BTreeSet<String>,
    least_misses: Option<u64>,
}

impl Bounds {
    pub fn include(&mut self, deal: &Deal) {
        let case = &deal.case;
        self.rounds = self.rounds.max(case.rounds());
        self.words = self.words.max(case.dictionary().map_or(0, |dictionary| dictionary.len()));
        self.size = self.size.max((deal.game.statement.size)(&case.setup()));
        self.rules.insert(case.rules());
        self.least_misses = self.least_misses.into_iter().chain([deal.max_misses]).min();
    }
}

/// The task and the protocol, in LaTeX.
pub fn task(statement: &Statement, bounds: &Bounds) -> String {
    let numbers = [("@rounds@", bounds.rounds), ("@words@", bounds.words), ("@size@", bounds.size)];
    let text =
        numbers.iter().fold(statement.text.to_owned(), |text, (mark, most)| text.replace(mark, &most.to_string()));
    let rules: Vec<_> = bounds.rules.iter().map(|rules| format!("\\texttt{{RULES {rules}}} $m$")).collect();
    format!(
        "{text}{}In every test case the rules are {}, with $m \\ge {}$.",
        include_str!("ending.tex"),
        rules.join(" or "),
        bounds.least_misses.unwrap_or_default()
    )
}
