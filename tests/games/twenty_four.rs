//! The game of 24 through the real binary: refereed, solved and played.

use std::fs::File;

use crate::common::{Ran, Workdir, has_tool, project_file};
use serde_json::{Value, json};

fn run(arguments: &str) -> Value {
    Workdir::new().run(&format!("--game 24 --json {arguments}")).json()
}

/// The only case of a contestant that sends these moves. Its stderr is all that it heard.
fn scripted(options: &str, moves: &[&str]) -> Value {
    let script = r#"'printf "%s\n" "$@"; cat >&2'"#;
    run(&format!("{options} -- sh -c {script} sh {}", shell_words::join(moves)))["cases"][0].take()
}

fn assert_perfect(run: &Value) {
    assert_eq!((&run["verdict"], &run["score"]), (&json!("AC"), &json!(100.0)), "{}", run["cases"][0]["message"]);
}

fn assert_in_order(text: &str, parts: &[&str]) {
    parts.iter().fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {text}")).1);
}

fn assert_passes_the_default_cases(contestant: &str) {
    for find in ["all", "one"] {
        let run = run(&format!("--find {find} {contestant}"));
        assert_perfect(&run);
        let cases = run["cases"].as_array().unwrap();
        let rounds: Vec<_> = cases.iter().map(|case| case["rounds"].as_array().unwrap().len()).collect();
        assert_eq!(rounds, [20, 12, 3]);
    }
}

#[test]
fn the_reference_passes_the_default_cases() {
    assert_passes_the_default_cases("--reference");
}

#[test]
fn the_python_sample_passes_the_default_cases() {
    if has_tool("python3") {
        let sample = project_file("samples/python/twenty_four.py");
        assert_passes_the_default_cases(&shell_words::quote(sample.to_str().unwrap()));
    }
}

#[test]
fn the_reference_is_perfect_at_every_size_and_for_awkward_targets() {
    for (cards, target) in [("2", "3"), ("3", "-2"), ("4", "9223372036854775807"), ("6", "1"), ("7", "24")] {
        assert_perfect(&run(&format!("--cards {cards} --target {target} --reference")));
    }
    let run = run("--hand 1,1,2,3,4,5,6 --target 0 --reference");
    assert_perfect(&run);
    assert!(run["cases"][0]["rounds"][0]["found"].as_u64().unwrap() > 100_000);
}

#[test]
fn each_guess_gets_its_status_and_an_incomplete_round_explains_itself() {
    let moves = [
        "GUESS ( ( ( 5C + 10S ) - 9C ) * 4H )",
        "guess (10+5-9)*4",
        "GUESS (10+5-9)*4s",
        "GUESS 10/(9-5-4)",
        "GUESS 10/4+5+9",
        "PASS",
    ];
    let case = scripted("--hand 5c,10s,9c,4h", &moves);
    let heard = [
        "GAME 24 1",
        "RULES 24 all 1000",
        "ROUNDS 1",
        "ROUND 1",
        "HAND 4 5C 10S 9C 4H",
        "RESULT 1 ok",
        "RESULT 0 repeat",
        "RESULT 0 cards",
        "RESULT 0 undefined",
        "RESULT 0 value",
        "FINISH",
    ];
    assert_eq!(case["explanation"]["stderr"], json!(heard));
    assert_eq!((&case["verdict"], &case["score"]), (&json!("PA"), &json!(0.0)));
    assert_eq!(case["message"], "round 1: found 1 of 2 solutions for 5C 10S 9C 4H; 3 guesses were rejected");
    let round = json!({
        "complete": false, "points": 1, "available": 2, "found": 1, "misses": 3, "hand": "5C 10S 9C 4H", "target": 24,
        "solutions": ["( ( ( 5C + 10S ) - 9C ) * 4H )"],
        "missed": ["(10-4)*(9-5)"],
        "rejected": [
            {"guess": "(10+5-9)*4s", "status": "cards", "reason": "4S is not in the hand"},
            {"guess": "10/(9-5-4)", "status": "undefined", "reason": "it divides by zero"},
            {"guess": "10/4+5+9", "status": "value", "reason": "it makes 33/2, not 24"},
        ],
    });
    assert_eq!(case["rounds"], json!([round]));
    assert_in_order(&case["explanation"]["details"].to_string(), &["missed (10-4)*(9-5)", "4S is not", "33/2"]);
}

#[test]
fn the_score_is_the_mean_share() {
    let score = |find, moves: &[&str]| {
        scripted(&format!("--hand 5,10,9,4 --hand 1,1,1,1 --find {find}"), moves)["score"].take()
    };
    assert_eq!(score("all", &["GUESS (10+5-9)*4", "PASS", "PASS"]), 75.0);
    assert_eq!(score("all", &["GUESS (10+5-9)*4", "PASS", "GUESS 1+1+1+1", "PASS"]), 25.0);
    assert_eq!(score("one", &["GUESS (10+5-9)*4", "PASS"]), 100.0);
    assert_eq!(score("one", &["PASS", "PASS"]), 50.0);
    assert_eq!(score("one", &["GUESS 24", "GUESS (10+5-9)*4", "PASS"]), 50.0);
}

#[test]
fn the_message_says_what_the_round_wanted() {
    for (options, moves, message) in [
        ("1,1", &["GUESS 1+1", "PASS"][..], "AC AD has no solution; 1 guess was rejected"),
        ("4,6 --find one", &["PASS"], "found no solution for 4C 6C"),
        ("4,6 --find one", &["GUESS 4+6", "GUESS 4*6"], "found a solution for 4C 6C; 1 guess was rejected"),
    ] {
        assert_eq!(scripted(&format!("--hand {options}"), moves)["message"], format!("round 1: {message}"));
    }
}

#[test]
fn any_one_solution_leaves_nothing_missed() {
    for guess in ["GUESS (10+5-9)*4", "GUESS (10-4)*(9-5)"] {
        let round = scripted("--hand 5,10,9,4 --find one", &[guess])["rounds"][0].take();
        assert_eq!((&round["complete"], &round["missed"]), (&json!(true), &Value::Null));
    }
}

#[test]
fn a_guess_that_is_no_expression_is_a_protocol_error() {
    let case = scripted("--hand 4,6", &["GUESS 4*6=24", "PASS"]);
    assert_eq!(case["verdict"], "PE");
    assert_in_order(case["message"].as_str().unwrap(), &["\"4*6=24\" is not an expression", "at \"=24\""]);
}

#[test]
fn lists_are_short_and_only_the_first_hundred_rounds_and_ten_more_incomplete_ones_have_them() {
    let case = scripted(&"--hand 1,2,3,4,5 ".repeat(111), &["PASS"; 111]);
    assert_eq!(case["rounds"][109]["missed"].as_array().unwrap().len(), 30);
    assert_eq!((&case["rounds"][110]["missed"], &case["rounds"][110]["available"]), (&Value::Null, &json!(77)));
    assert_eq!(case["rounds"][110]["hand"], "AC 2C 3C 4C 5C");

    let solutions = Workdir::new().run("solve 24 --hand 1,2,3,4,5").stdout;
    let moves: Vec<_> = solutions.lines().chain(["1"; 31]).map(|guess| format!("GUESS {guess}")).collect();
    let moves: Vec<_> = moves.iter().map(String::as_str).chain(["PASS"]).collect();
    let round = scripted("--hand 1,2,3,4,5", &moves)["rounds"][0].take();
    assert_eq!(["solutions", "rejected"].map(|list| round[list].as_array().unwrap().len()), [30, 30]);
}

#[test]
fn bad_options_are_usage_errors() {
    let workdir = Workdir::new();
    workdir.write("words.txt", "host\n");
    for (options, cause) in [
        ("--dict words.txt", "--dict is not an option of --game 24"),
        ("--rounds all", "--rounds all is for the word game"),
        ("--cards 8", "from 2 to 7"),
        ("--hand '5C 5C'", "only one 5C"),
        ("--hand 4,6 --cards 2", "cannot be used with"),
        ("--hand 4,6 --rounds 2", "--hand sets the rounds"),
        ("--target 2.5", "invalid value '2.5'"),
    ] {
        workdir.run(&format!("--game 24 --reference {options}")).refuses(cause);
    }
}

#[test]
fn solve_prints_the_solutions_and_nothing_else() {
    let solve = |options| Workdir::new().run(&format!("solve 24 --hand {options}")).exits(0).stdout;
    assert_eq!(solve("'3 3 8 8'"), "8/(3-8/3)\n");
    assert_eq!(solve("1,1,1,1"), "");
    assert_eq!(solve("a,k --target -12"), "1-13\n");
    assert_eq!(solve("2,4,8,10").lines().count(), 11);
    assert_eq!(solve("2,4,8,10 --find one").lines().count(), 1);
}

fn play(options: &str, typed: &str) -> String {
    let workdir = Workdir::new();
    let keyboard = File::open(workdir.write("typed", typed)).unwrap();
    Ran::from(workdir.command(&format!("play 24 {options}")).stdin(keyboard).output().unwrap()).exits(0).stdout
}

#[test]
fn a_person_survives_typos_and_sees_the_rest_on_giving_up() {
    let screen = play("--hand 5C,10S,9C,4H", "4*(\n4*6\n[10♠+5−9] x 4 = 24\n4*(5+10-9)\n\n");
    let parts =
        ["│10   │", "not an expression", "6 is not in the hand", "1 of 2", "another form", "missed", "(10-4)*(9-5)"];
    assert_in_order(&screen, &parts);
    assert!(!screen.contains('\x1b'));
}

#[test]
fn a_persons_round_ends_when_nothing_is_left_to_find() {
    assert_in_order(&play("--hand 3,3,8,8", "8/(3-8/3)\n"), &["You found every solution", "Play again?"]);
    assert_in_order(&play("--hand 1,2,3,4 --find one", "1*2*3*4\n"), &["Correct!\n\nPlay again?"]);
    assert_in_order(&play("--hand 1,1,1,1", ""), &["has no solution"]);
}
