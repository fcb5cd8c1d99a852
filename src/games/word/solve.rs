//! `referee solve word`: how well the reference's strategy does on every word of a dictionary.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::exact;
use super::rules::{GuessRule, MAX_LETTERS};
use super::strategy::{Strategy, lower_bound};
use super::tree::Tree;
use crate::dictionary::Dictionary;
use crate::error::Result;
use crate::results::FORMAT;

/// Show how many guesses the reference needs for every word of a dictionary
#[derive(clap::Args)]
pub struct Options {
    /// The dictionary, a word a line [default: the embedded common words]
    #[arg(long, value_name = "FILE")]
    dict: Option<PathBuf>,
    /// Which guesses are legal
    #[arg(long, value_name = "RULE", value_enum, ignore_case = true)]
    #[arg(default_value_t, default_value_if("exact", "true", "dictionary"))]
    guesses: GuessRule,
    /// Find the least possible total and prove it, with dictionary guesses unless --guesses is consistent
    #[arg(long)]
    exact: bool,
    /// Stop --exact after this long, such as 30s or 5m, with the best strategy and lower bound so far
    #[arg(long, value_name = "TIME", requires = "exact", value_parser = crate::units::time)]
    time_limit: Option<Duration>,
    /// Also print the decision tree
    #[arg(long)]
    tree: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
}

pub fn solve(options: &Options, output: &mut dyn Write) -> Result<()> {
    let dictionary = match &options.dict {
        Some(path) => Dictionary::load(path, MAX_LETTERS)?.into(),
        None => Dictionary::common(),
    };
    let (tree, lower_bound) = if options.exact {
        exact::optimise(&dictionary, options.guesses, options.time_limit)?
    } else {
        (Strategy::new(&dictionary, options.guesses, dictionary.len()).tree(Strategy::START), lower_bound(&dictionary))
    };
    let summary = Summary::new(&tree, lower_bound, options);
    if options.json {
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
    tree: Option<&'a Tree>,
}

impl<'a> Summary<'a> {
    fn new(tree: &'a Tree, lower_bound: usize, options: &Options) -> Self {
        let mut distribution = Vec::new();
        let mut level = vec![tree];
        while !level.is_empty() {
            distribution.push(level.iter().filter(|node| node.is_secret).count());
            level = level.iter().flat_map(|node| &node.branches).map(|(_, next)| next).collect();
        }
        let words = distribution.iter().sum();
        let total = distribution.iter().zip(1..).map(|(words, guesses)| words * guesses).sum();
        Self {
            format: FORMAT,
            guesses: options.guesses.to_string(),
            words,
            total,
            mean: total as f64 / words as f64,
            max: distribution.len(),
            distribution,
            lower_bound,
            proven: options.exact.then_some(total == lower_bound),
            tree: options.tree.then_some(tree),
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

fn write_tree(tree: &Tree, depth: usize, output: &mut dyn Write) -> Result<()> {
    writeln!(output, "{}{}", tree.guess, if tree.is_secret { " *" } else { "" })?;
    for (answer, next) in &tree.branches {
        write!(output, "{}{} {}: ", "  ".repeat(depth), answer.common, answer.placed)?;
        write_tree(next, depth + 1, output)?;
    }
    Ok(())
}
