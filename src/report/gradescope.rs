//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::summary::{class_summary, deal};
use super::{cells, explanation};
use crate::base::error::{Error, Result};
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Document, GroupResult, Submission};

/// The tests are one contestant's parts, or else its cases. Gradescope has no file for a class, so there each
/// submission is a test.
pub fn results(document: &Document) -> Result<Value> {
    let class = &document.submissions[..];
    // Gradescope would take any file for a mark.
    if let Some(unjudged) = class.iter().find(|submission| submission.mark().is_none()) {
        let (name, reason) = (unjudged.shown_name(), unjudged.reason());
        return Err(Error::Machine(format!("{name} has no mark, as the referee failed: {reason}")));
    }
    let (summary, tests): (String, Vec<Value>) = match class {
        [only] => (format!("{}; {}{}", only.verdict, only.case_summary(), entry(only)), own_tests(only)),
        _ => (class_summary(class), class.iter().map(|each| submission_test(each, class.len() as f64)).collect()),
    };
    let score =
        rounded(class.iter().filter_map(|submission| submission.score).sum::<f64>() / class.len().max(1) as f64);
    let order = if document.conditions.scoring.minimize { "asc" } else { "desc" };
    // Unless told that it is text, Gradescope renders output and names as HTML.
    Ok(json!({
        "score": score,
        "output": format!("{summary} ({})", deal(document)),
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "tests": tests,
        "leaderboard": [{"name": "Score", "value": score, "order": order}],
    }))
}

fn entry(submission: &Submission) -> String {
    submission.entry.as_ref().map_or(String::new(), |entry| format!("; ran {}", escaped(entry)))
}

fn own_tests(submission: &Submission) -> Vec<Value> {
    if !submission.groups.is_empty() {
        return submission.groups.iter().map(|part| part_test(submission, part)).collect();
    }
    let shares = submission.cases.len().saturating_add(submission.unplayed) as f64;
    let case_test = |case: &CaseResult| {
        let name = format!("case {}", escaped(&case.name));
        test(&name, case.verdict, case.score / shares, submission.full_mark() / shares, &case_output(case))
    };
    submission.cases.iter().map(case_test).collect()
}

fn case_output(case: &CaseResult) -> String {
    format!("{}\nscore {}", explanation::plain(case), cells::score(case.score))
}

fn part_test(submission: &Submission, part: &GroupResult) -> Value {
    let output: Vec<String> = submission.cases_of(part).map(case_output).collect();
    let output =
        if output.is_empty() { format!("{}; its cases are hidden", part.verdict) } else { output.join("\n\n") };
    test(&escaped(&part.name), part.verdict, part.score, part.max_score, &output)
}

fn submission_test(submission: &Submission, shares: f64) -> Value {
    let (mark, entry) = (submission.shown_mark(), entry(submission));
    let output = format!("{}  {mark}{entry}  {}", submission.verdict, submission.reason());
    let most = submission.full_mark();
    test(
        &submission.shown_name(),
        submission.verdict,
        submission.score.unwrap_or_default() / shares,
        most / shares,
        output.trim_end(),
    )
}

fn test(name: &str, verdict: Verdict, score: f64, max_score: f64, output: &str) -> Value {
    let mut test = json!({
        "name": name,
        "name_format": "text",
        "score": rounded(score),
        "max_score": rounded(max_score),
        "status": if verdict == Verdict::Ac { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
    });
    // A package's group may have no bound.
    test.as_object_mut().expect("it is an object").retain(|_, value| !value.is_null());
    test
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
