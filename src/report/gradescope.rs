//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::entry::{Entry, class_tally, deal, entries};
use super::{cells, explanation};
use crate::error::{Error, Result};
use crate::results::{Document, first_unjudged};
use crate::text::escaped;
use crate::verdict::Verdict;

/// The tests are one contestant's cases. Gradescope has no file for a class, so there each submission is a test.
pub fn results(document: &Document) -> Result<Value> {
    let entries = entries(document);
    // Gradescope would take any file for a mark.
    if let Some(entry) = entries.iter().find(|entry| first_unjudged(entry.cases).is_some()) {
        return Err(Error::Machine(format!("{} has no mark, as the referee failed: {}", entry.name, entry.reason())));
    }
    let (summary, tests): (String, Vec<Value>) = match entries.as_slice() {
        [entry] => (format!("{}; {}", entry.verdict, entry.tally()), case_tests(entry)),
        class => (class_tally(class), class.iter().map(|entry| submission_test(entry, class.len())).collect()),
    };
    let score = rounded(entries.iter().map(|entry| entry.score).sum::<f64>() / entries.len().max(1) as f64);
    // Unless told that it is text, Gradescope renders output and names as HTML.
    Ok(json!({
        "score": score,
        "output": format!("{summary} ({})", deal(document)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
        "leaderboard": [{"name": "Score", "value": score, "order": "desc"}],
    }))
}

fn case_tests(entry: &Entry) -> Vec<Value> {
    let shares = entry.cases.len().saturating_add(entry.unplayed);
    let tests = entry.cases.iter().map(|case| {
        let output = format!("{}\nscore {}", explanation::plain(case), cells::score(case.score));
        test(&format!("case {}", escaped(&case.name)), case.verdict, case.score, shares, &output)
    });
    tests.collect()
}

fn submission_test(entry: &Entry, shares: usize) -> Value {
    let output = format!("{}  score {}  {}", entry.verdict, cells::score(entry.score), entry.reason());
    test(&entry.name, entry.verdict, entry.score, shares, output.trim_end())
}

/// A test that is worth one of `shares` equal parts of 100 points.
fn test(name: &str, verdict: Verdict, score: f64, shares: usize, output: &str) -> Value {
    json!({
        "name": name,
        "name_format": "text",
        "score": rounded(score / shares as f64),
        "max_score": rounded(100.0 / shares as f64),
        "status": if verdict == Verdict::Ac { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
    })
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
