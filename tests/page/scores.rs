//! Scores that are not a plain mean: parts, lower scores that are better, and no mark at all.

use serde_json::{Value, json};

use super::open;
use crate::common::Workdir;
use crate::common::browser::{Browser, PHONE};
use crate::common::saved::workdir_with_words;

const ASSIGNMENT: &str = r#"
[[part]]
name = "words"
points = 30
game = "word"
dict = "words.txt"
secrets = "double,our"

[[part]]
name = "cards"
points = 70
game = "24"
hand = ["3 3 8 8"]
hidden = true
all-or-nothing = true
"#;

/// Plays both games, and gives up at 24 if it is `lazy`.
fn save_assignment(workdir: &Workdir, name: &str) -> Value {
    let cards = if name == "lazy" { "PASS" } else { r"GUESS 8/(3-8/3)\nPASS" };
    let moves = format!(r"case $game in *word*) printf 'GUESS double\nGUESS our\n';; *) printf '{cards}\n';; esac");
    workdir.script(name, &format!("read game; {moves}; cat >/dev/null"));
    workdir.write("referee.toml", ASSIGNMENT);
    let run = workdir.run(&format!("--json ./{name}")).json();
    workdir.write(&format!("{name}.json"), run.to_string());
    run
}

#[test]
fn parts_have_columns_and_lead_to_rounds_of_their_own_games() {
    let workdir = workdir_with_words();
    save_assignment(&workdir, "keen");
    let mut lazy = save_assignment(&workdir, "lazy");
    let Some(mut browser) = Browser::start() else { return };
    open(&mut browser, &workdir, "keen.json lazy.json");
    assert_eq!(browser.texts(".cell"), ["words", "cards", "AC 30", "AC 70", "AC 30", "PA 0"]);
    browser.choose(".cell a", "PA 0");
    let cards = "cards PA 0 of 70 24; no points unless every case is AC; cases hidden from students";
    assert_eq!(browser.texts(".parts tbody tr"), ["words AC 30 of 30 word", cards]);
    assert_eq!(browser.texts(".card"), ["3♣", "3♦", "8♣", "8♦"]);
    assert_eq!(browser.texts("figcaption"), ["Rounds by guesses", "Rounds by share of the points"]);
    browser.choose(".parts a", "words");
    assert_eq!(browser.texts(".guesses code"), ["double"]);

    lazy["cases"] = json!([]);
    lazy["groups"][0]["max_score"] = Value::Null;
    workdir.write("hidden.json", lazy.to_string());
    browser.resize(PHONE);
    open(&mut browser, &workdir, "hidden.json");
    assert_eq!(browser.texts(".parts tbody tr"), ["words AC 30 word; not played", cards]);
    assert!(browser.can_see(".parts tbody td") && browser.texts("a, .cases").is_empty());
}

#[test]
fn neither_a_judge_error_nor_a_failure_passes_for_a_low_score() {
    let submission = |name, verdict, score: f64| {
        let case = json!({
            "name": "1", "verdict": verdict, "score": score, "message": "", "rounds": [],
            "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1,
        });
        json!({"name": name, "rank": 1, "verdict": verdict, "score": score, "cases": [case]})
    };
    let submissions = [("low", "AC", 0.25), ("high", "AC", 7.0), ("wrong", "WA", 0.0), ("unjudged", "JE", 0.0)];
    let submissions = submissions.map(|(name, verdict, score)| submission(name, verdict, score));
    let class = json!({
        "format": 2, "game": "interactor", "seed": "1", "scoring": {"minimize": true}, "submissions": submissions,
    });
    let workdir = Workdir::new();
    workdir.write("class.json", class.to_string());
    let Some(mut browser) = Browser::start() else { return };
    open(&mut browser, &workdir, "class.json");
    let rows = browser.texts(".sortable tbody tr");
    assert_eq!(rows[0], "1 low AC 0.25 AC 0.25");
    assert!(rows[3].starts_with("unjudged JE no mark JE"), "{rows:?}");
    assert!(browser.texts("header")[0].contains("lower is better"));
    assert_eq!(browser.texts("figcaption"), ["Submissions by score; median 3.63; 2 left out"]);
    for heading in ["score", "case 1"] {
        browser.choose("button", heading);
        assert_eq!(browser.texts("tbody .name"), ["low", "high", "wrong", "unjudged"]);
        browser.press("Enter");
        assert_eq!(browser.texts("tbody .name"), ["high", "low", "wrong", "unjudged"]);
    }
    browser.choose("a", "unjudged");
    assert_eq!(browser.texts(".summary"), ["JE judge error, not the contestant's fault no mark 1 case: 1 JE"]);
}
