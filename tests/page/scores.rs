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
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "keen.json lazy.json");
        assert_eq!(browser.texts(".cell"), ["words of 30", "cards of 70", "AC 30", "AC 70", "AC 30", "PA 0"]);
        browser.choose(".cell a", "PA 0");
        let rules = "game 24; no points unless every case is AC; cases hidden from students";
        let words = "words AC 30 of 30 game word; a mean score of 100 earns all points; the mean is 200";
        let cards = format!("cards PA 0 of 70 case cards/1: round 1: found 0 of 1 solution for 3C 3D 8C 8D {rules}");
        assert_eq!(browser.texts(".parts tbody tr"), [words, &cards]);
        assert_eq!(browser.texts(".card"), ["3♣", "3♦", "8♣", "8♦"]);
        assert_eq!(browser.texts("figcaption"), ["Rounds by guesses", "Rounds by share of the points"]);
        browser.choose(".parts a", "words");
        assert_eq!(browser.texts(".guesses code"), ["double"]);

        lazy["cases"] = json!([]);
        lazy["groups"][0]["max_score"] = Value::Null;
        workdir.write("hidden.json", lazy.to_string());
        browser.resize(PHONE);
        open(&mut browser, &workdir, "hidden.json");
        assert_eq!(
            browser.texts(".parts tbody tr"),
            ["words AC 30 game word; not played".into(), format!("cards PA 0 of 70 {rules}")]
        );
        assert!(browser.can_see(".parts tbody td") && browser.texts("a, .cases").is_empty());
    }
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
    for mut browser in Browser::each() {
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
}

#[test]
fn a_student_can_check_each_sum_and_sees_that_a_hidden_part_failed() {
    let workdir = Workdir::new();
    let part = |name, points, full| format!("[[part]]\nname = '{name}'\npoints = {points}\nfull-score = {full}\n");
    let parts = [part("a", 30, 100), part("b", 35, 120), part("c", 35, 110), part("final", 10, 100)].concat();
    let hidden = "hidden = true\ntests = 'hard.in'";
    workdir.write(
        "referee.toml",
        format!("interactor = 'judge'\nconvention = 'kattis'\ntests = 'easy.in'\n{parts}{hidden}"),
    );
    workdir.write("easy.in", "0\n");
    workdir.write("hard.in", "1\n");
    workdir.script("judge", "cat \"$1\"; read answer; exit 42");
    workdir.script("class/ada", "read status; echo; exit $status");
    workdir.run("grade --no-sandbox --out results class").exits(0);
    let text = workdir.report("--submission ada results");
    for shown in ["29.1667", "which earns 35 × 100 / 120", "score 90.98 of 110", "3 AC; hidden part final: RTE"] {
        assert!(text.contains(shown), "{text}");
    }
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "--submission ada results");
        assert!(browser.texts(".summary")[0].contains("score 90.98 of 110 3 cases: 3 AC; hidden part final: RTE"));
        assert_eq!(browser.texts(".why p")[0], "RTE in the hidden part final: run-time error");
        let rows = [
            "a AC 30 of 30",
            "b AC 29.1667 of 35 a mean score of 120 earns all points; the mean is 100, which earns 35 × 100 / 120",
            "c AC 31.8182 of 35 a mean score of 110 earns all points; the mean is 100, which earns 35 × 100 / 110",
            "final RTE 0 of 10 cases hidden from students",
            "all parts 90.9849 of 110 which is rounded to 90.98",
        ];
        assert_eq!(browser.texts(".parts :is(tbody, tfoot) tr"), rows);
    }
}
