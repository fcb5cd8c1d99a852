//! Gradescope's `results.json`.

use serde_json::{Value, json};

use super::summary::{class_summary, deal};
use super::{cells, explanation};
use crate::base::error::{Error, Result, ensure};
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Document, SubmissionResult};
use crate::scoring::{Group, GroupResult};

const WHAT_TO_UPLOAD: &str = "Upload again, with the source files of one program that you wrote, which builds \
                              without a Makefile or project file. Check it with `referee` first, or ask your teacher.";

/// Makes the content of `results.json`. For one contestant, each part is a test, or each case if there are no parts.
/// Gradescope has no format for a class, so there each submission is a test.
pub fn results(document: &Document) -> Result<Value> {
    let (class, scoring) = (&document.submissions[..], &document.conditions.scoring);
    // Gradescope records any score as the mark, so none may be written if the referee failed.
    if let Some(unjudged) = class.iter().find(|submission| submission.is_unjudged()) {
        let (name, reason) = (unjudged.shown_name(), unjudged.reason());
        return Err(Error::Machine(format!("{name} has no mark, as the referee failed: {reason}")));
    }
    if let Some((held, reason)) = class.iter().find_map(|each| Some((each, each.review.as_deref()?))) {
        ensure!(class.len() == 1, "{} is held for review, so the class has no score yet", held.shown_name());
        return Ok(held_results(held, reason));
    }
    let has_hidden_part = scoring.groups.iter().any(is_hidden_part);
    let (summary, tests): (String, Vec<Value>) = match class {
        // The overall verdict is left out, because it would reveal a hidden part's verdict before grades are published.
        [only] if has_hidden_part => (only.case_summary() + &entry(only), own_tests(only, scoring)),
        [only] => (format!("{}; {}{}", only.verdict, only.case_summary(), entry(only)), own_tests(only, scoring)),
        _ => (class_summary(class), class.iter().map(|each| submission_test(each, class.len() as f64)).collect()),
    };
    let score =
        rounded(class.iter().filter_map(|submission| submission.score).sum::<f64>() / class.len().max(1) as f64);
    let mut lines = vec![format!("{summary} ({})", deal(document))];
    // A remark may give the total, from which a student could work out a hidden part's points.
    if let ([only], false) = (class, has_hidden_part) {
        lines.extend(only.total_rule(scoring).into_iter().chain(only.decision_remarks()));
    }
    let mut results = as_text(lines.join("\n"), tests);
    results["score"] = score.into();
    // Students see the leaderboard at once, and could work out a hidden part's points from it.
    // A submission without a score gets no entry either: where lower is better, its 0 would be in first place.
    if !has_hidden_part && class.iter().all(|submission| submission.score.is_some()) {
        let order = if scoring.minimize { "asc" } else { "desc" };
        results["leaderboard"] = json!([{"name": "Score", "value": score, "order": order}]);
    }
    Ok(results)
}

/// Whether a group is a hidden part of an assignment. A package's secret group is not, since online judges show its
/// verdict at once.
fn is_hidden_part(group: &Group) -> bool {
    group.hidden && !group.is_package()
}

/// Makes a result whose output and test names are all declared to be plain text. Gradescope would otherwise render them
/// as HTML.
fn as_text(output: String, tests: Vec<Value>) -> Value {
    json!({
        "output": output,
        "output_format": "text",
        "test_output_format": "text",
        "test_name_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    })
}

/// The results of a held submission, which have no overall score. Gradescope then requires a score on each test, so
/// there is one test, worth 0 points.
fn held_results(submission: &SubmissionResult, reason: &str) -> Value {
    let mut lines = vec![format!("This upload is not marked: {}", escaped(reason))];
    let programs = escaped(submission.candidates.join(", "));
    match (submission.candidates.len(), reason.contains(CaseResult::NO_MAIN)) {
        (1, true) => lines.push(format!("Rename {programs}: give it that name, and keep its extension.")),
        (2.., true) => lines.push(format!("Give that name to the one that starts your program: {programs}")),
        (2.., false) => lines.push(format!("Keep only one of these programs: {programs}")),
        _ => {}
    }
    lines.push(WHAT_TO_UPLOAD.into());
    let output = lines.join("\n");
    let build_failure = submission.cases.iter().find(|case| case.verdict == Verdict::Ce);
    lines.extend(build_failure.map(explanation::plain));
    as_text(output, vec![test("Not marked yet", Verdict::Ce, 0.0, 0.0, &lines.join("\n"))])
}

/// Names the file that was run, to be appended to a summary.
fn entry(submission: &SubmissionResult) -> String {
    submission.entry.as_ref().map_or(String::new(), |entry| format!("; ran {}", escaped(entry)))
}

fn own_tests(submission: &SubmissionResult, scoring: &Group) -> Vec<Value> {
    if !submission.groups.is_empty() {
        return submission.groups.iter().map(|part| part_test(submission, part, scoring)).collect();
    }
    // The tests must add up to the mean of the cases.
    let count = submission.cases.len().saturating_add(submission.unplayed) as f64;
    let case_test = |case: &CaseResult| {
        let name = format!("case {}", escaped(&case.name));
        test(&name, case.verdict, case.score / count, submission.full_mark() / count, &case_output(case))
    };
    submission.cases.iter().map(case_test).collect()
}

fn case_output(case: &CaseResult) -> String {
    format!("{}\nscore {}", explanation::plain(case), cells::score(case.score))
}

fn part_test(submission: &SubmissionResult, part: &GroupResult, scoring: &Group) -> Value {
    let is_by_round = submission.has_scores_by_round(scoring);
    let with_counted_score = |case| match is_by_round {
        true => format!("{}, which counts for {}", case_output(case), cells::counted_score(case, scoring)),
        false => case_output(case),
    };
    let output: Vec<String> = submission.cases_of(part).map(with_counted_score).collect();
    let output = if submission.has_skipped(part) {
        format!("{}: {}", super::parts::SKIPPED, submission.failure_in(part, scoring))
    } else if output.is_empty() {
        format!("{}; its cases are hidden", part.verdict)
    } else {
        output.join("\n\n")
    };
    let mut test = test(&escaped(&part.name), part.verdict, part.score, part.max_score, &output);
    // Points that show after every upload would let a student find a hidden case by trial.
    if scoring.groups.iter().any(|group| is_hidden_part(group) && group.name == part.name) {
        test["visibility"] = "after_published".into();
    }
    test
}

/// The tests must add up to the mean of the class, so each mark is divided by the size of the class.
fn submission_test(submission: &SubmissionResult, class_size: f64) -> Value {
    let (mark, entry) = (submission.shown_mark(), entry(submission));
    let output = format!("{}  {mark}{entry}  {}", submission.verdict, submission.reason());
    let most = submission.full_mark();
    test(
        &submission.shown_name(),
        submission.verdict,
        submission.score.unwrap_or_default() / class_size,
        most / class_size,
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
        "visibility": "visible",
    });
    // A package's group may have no bound.
    test.as_object_mut().expect("it is an object").retain(|_, value| !value.is_null());
    test
}

fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
