//! `referee compare`, with real solvers. The rate of false alarms is tested beside the statistics.

use crate::common::Workdir;
use serde_json::{Value, json};

/// Has the textbook solver, and one that gives up at once.
fn workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("text book.py", include_str!("../../samples/python/word.py"));
    workdir.script("quitter", "while read -r word rest; do [ \"$word\" != ROUND ] || echo PASS; done");
    workdir
}

fn count(comparison: &Value, field: &str) -> u64 {
    comparison[field].as_u64().unwrap()
}

#[test]
fn the_reference_is_better_than_the_textbook_solver() {
    if !crate::common::has_tool("python3") {
        return;
    }
    // The generous limit keeps a busy machine from failing a case.
    let arguments = "compare --game word --cases 18 --time-limit 20s --json 'text book.py' reference";
    let comparison = workdir().run(arguments).exits(0).json();
    assert_eq!((&comparison["better"], &comparison["basis"]), (&json!("B"), &json!("scores")), "{comparison}");
    assert_eq!(comparison["a"], json!({"name": "text book.py", "score": 100.0, "failed": []}));
    assert_eq!(["wins", "ties", "losses"].map(|field| count(&comparison, field)).iter().sum::<u64>(), 18);
    assert!(comparison["interval"][1].as_f64().unwrap() < 0.0);
}

#[test]
fn a_solver_ties_with_itself_on_every_deal() {
    let ran = workdir().run("compare --game word --rounds 1 ./quitter 'sh \"quitter\"'").exits(0);
    assert!(ran.stdout.contains("60 cases: A wins 0, ties 60, loses 0"), "{}", ran.stdout);
    assert!(ran.stdout.contains("A - B = +0.00, 95% interval +0.00 to +0.00\nnot decided: "), "{}", ran.stdout);
}

#[test]
fn the_cases_that_differ_most_are_those_that_a_run_plays() {
    let workdir = workdir();
    let options = "--game 24 --seed 5 --rounds 3 --json";
    let comparison = workdir.run(&format!("compare {options} --cases 12 reference ./quitter")).exits(0).json();
    assert_eq!(comparison["better"], "A");
    let largest = comparison["largest"].as_array().unwrap();
    assert!(largest.iter().rev().map(|case| case["difference"].as_f64().unwrap()).is_sorted());
    for case in largest {
        assert_eq!(workdir.run(&format!("{options} --case {} ./quitter", case["case"])).json()["score"], case["b"]);
    }
}

#[test]
fn failed_cases_are_explained_apart() {
    let workdir = workdir();
    let arguments = "compare --game 24 --cases 10 'sh -c \"exit 3\"' ./quitter";
    let text = workdir.run(arguments).exits(0).stdout;
    for part in ["A failed 10 cases", "case 1  RTE", "again: referee --game 24", "B is better: it fails fewer cases"] {
        assert!(text.contains(part), "{text}");
    }
    let comparison = workdir.run(&format!("{arguments} --json")).json();
    assert_eq!((&comparison["difference"], count(&comparison, "losses")), (&Value::Null, 0));
    assert_eq!(comparison["a"]["failed"][9]["verdict"], "RTE");
}

#[test]
fn any_number_are_ranked_by_score_and_then_by_time() {
    let workdir = Workdir::new();
    workdir.script("judge", "read score; echo $score > $3/score.txt; exit 42");
    workdir.script("s", "i=0; while [ $i -lt $2 ]; do i=$((i + 1)); done; echo $1");
    let compare = |rest: &str| workdir.run(&format!("compare --interactor judge --convention kattis --cases 6 {rest}"));
    let solvers = "'./s 5 9000' './s 3 0' './s 5 0' './s 8 0'";
    let all = compare(&format!("--json {solvers}")).exits(0).json();
    let standings = all["standings"].as_array().unwrap();
    let found = Value::from_iter(standings.iter().map(|it| json!([it["rank"], it["name"], it["score"]])));
    assert_eq!(found, json!([[1, "./s 8 0", 8.0], [2, "./s 5 0", 5.0], [3, "./s 5 9000", 5.0], [4, "./s 3 0", 3.0]]));
    assert!(standings[2]["cpu_ms"].as_f64() > standings[1]["cpu_ms"].as_f64());
    assert_eq!(standings[3]["against_first"]["difference"], -5.0);
    assert!(compare(solvers).exits(0).stdout.ends_with("./s 8 0 is better than each of the others\n"));

    let pair = compare("--json './s 5 9000' './s 5 0'").exits(0).json();
    assert_eq!(json!([pair["better"], pair["faster"], pair["standings"][0]["name"]]), json!([null, "B", "./s 5 0"]));
    assert!(pair["speed"]["interval"][0].as_f64().unwrap() > 1.0);
    compare("./s").refuses("two or more solvers");
}

#[test]
fn a_command_that_cannot_run_is_bad_usage() {
    let workdir = workdir();
    workdir.run("compare --game word ./quitter ''").refuses("solver B: the command is empty");
    workdir.run("compare --game word 'sh \"quitter' ./quitter").refuses("solver A: missing closing quote");
    workdir.run("compare --game word ./quitter ./absent").refuses("absent");
}
