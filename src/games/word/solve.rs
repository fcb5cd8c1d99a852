//! `referee solve word`: how well the reference's strategy does on every word of a dictionary.

use std::io::Write;
use std::num::NonZeroUsize;
use std::time::Duration;

use serde::Serialize;

use super::exact;
use super::rules::{GuessRule, MAX_LETTERS};
use super::strategy::{Strategy, lower_bound};
use super::tree::DecisionTree;
use crate::base::error::{Result, ensure};
use crate::base::options::{Definition, Key, Options, from_str};
use crate::base::units;
use crate::games::dealing::given_dictionary;
use crate::games::dictionary::Dictionary;
use crate::games::{WORDS, threads};

/// The version of what `--json` prints.
const JSON_FORMAT: u32 = 1;
const DICT: Key<String> =
    Key::path("dict", "FILE", "The dictionary, a word a line [default: the embedded common words]");
const GUESSES: Key<GuessRule> =
    Key::choice("guesses", "RULE", "Which guesses are legal [default: any; with --exact, dictionary]");
const EXACT: Key<bool> = Key::flag("exact", "Find the least possible total and prove it");
const TIME_LIMIT: Key<Duration> = Key::new(
    "time-limit",
    "TIME",
    "Stop --exact after this long, such as 30s or 5m, with the best strategy and lower bound so far",
    units::time,
);
const JOBS: Key<NonZeroUsize> = Key::new("jobs", "N", "Threads for --exact [default: all cores]", from_str).short('j');
const TREE: Key<bool> = Key::flag("tree", "Also print the decision tree");
const JSON: Key<bool> = Key::flag("json", "Print one JSON document");
pub const OPTIONS: &[Definition] = &[
    DICT.definition,
    WORDS.definition,
    GUESSES.definition,
    EXACT.definition,
    TIME_LIMIT.definition,
    JOBS.definition,
    TREE.definition,
    JSON.definition,
];

pub fn solve(options: &Options, output: &mut dyn Write) -> Result<()> {
    let (is_exact, time_limit) = (options.flag(&EXACT)?, options.get(&TIME_LIMIT)?);
    ensure!(is_exact || time_limit.is_none(), "--time-limit goes with --exact");
    ensure!(is_exact || options.given(&JOBS).is_none(), "--jobs goes with --exact");
    let rule = options.get(&GUESSES)?.unwrap_or(if is_exact { GuessRule::Dictionary } else { GuessRule::Any });
    let dictionary = given_dictionary(options, MAX_LETTERS)?.unwrap_or_else(Dictionary::common);
    let (tree, lower_bound) = if is_exact {
        exact::optimise(&dictionary, rule, time_limit, threads(options.get(&JOBS)?))?
    } else {
        (Strategy::new(&dictionary, rule, dictionary.len()).tree(Strategy::START), lower_bound(&dictionary))
    };
    let mut summary = Summary::new(&tree, lower_bound, rule);
    summary.proven = is_exact.then_some(summary.total == lower_bound);
    summary.tree = options.flag(&TREE)?.then_some(&tree);
    if options.flag(&JSON)? {
        writeln!(output, "{}", serde_json::to_string(&summary).expect("a summary is plain data"))?;
    } else {
        summary.write(output)?;
    }
    Ok(())
}

#[derive(Serialize)]
struct Summary<'a> {
    format: u32,
    guesses: String,
    words: usize,
    total: usize,
    mean: f64,
    max: usize,
    /// How many words take one guess, two, and so on.
    distribution: Vec<usize>,
    lower_bound: usize,
    /// With `--exact`: whether the total is known to be the least.
    #[serde(skip_serializing_if = "Option::is_none")]
    proven: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tree: Option<&'a DecisionTree>,
}

impl<'a> Summary<'a> {
    fn new(tree: &'a DecisionTree, lower_bound: usize, rule: GuessRule) -> Self {
        let mut distribution = Vec::new();
        let mut level = vec![tree];
        while !level.is_empty() {
            distribution.push(level.iter().filter(|node| node.is_secret).count());
            level = level.iter().flat_map(|node| &node.branches).map(|(_, next)| next).collect();
        }
        let words = distribution.iter().sum();
        let total = distribution.iter().zip(1..).map(|(words, guesses)| words * guesses).sum();
        Self {
            format: JSON_FORMAT,
            guesses: rule.to_string(),
            words,
            total,
            mean: total as f64 / words as f64,
            max: distribution.len(),
            distribution,
            lower_bound,
            proven: None,
            tree: None,
        }
    }

    fn write(&self, output: &mut dyn Write) -> Result<()> {
        writeln!(output, "words        {}", self.words)?;
        writeln!(output, "total        {}", self.total)?;
        writeln!(output, "mean         {:.4}", self.mean)?;
        writeln!(output, "max          {}", self.max)?;
        writeln!(output, "lower bound  {}", self.lower_bound)?;
        if let Some(proven) = self.proven {
            writeln!(output, "optimum      {}", if proven { "proven" } else { "unproven: the time limit came first" })?;
        }
        writeln!(output, "\nguesses    words")?;
        for (words, guesses) in self.distribution.iter().zip(1..) {
            writeln!(output, "{guesses:>7}  {words:>7}")?;
        }
        if let Some(tree) = self.tree {
            writeln!(
                output,
                "\nEach line has an answer (x y) and the next guess; * marks a guess that may be the secret."
            )?;
            write_tree(tree, 1, output)?;
        }
        Ok(())
    }
}

fn write_tree(tree: &DecisionTree, depth: usize, output: &mut dyn Write) -> Result<()> {
    writeln!(output, "{}{}", tree.guess, if tree.is_secret { " *" } else { "" })?;
    for (answer, next) in &tree.branches {
        write!(output, "{}{} {}: ", "  ".repeat(depth), answer.common, answer.placed)?;
        write_tree(next, depth + 1, output)?;
    }
    Ok(())
}
