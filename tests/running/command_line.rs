//! Options, exit statuses, and what a run prints.

use crate::common::misbehave::GAME;
use crate::common::{Ran, Workdir};
use serde_json::{Value, json};

/// Without what differs from run to run.
fn outcome(run: &Value) -> Vec<Value> {
    run["cases"]
        .as_array()
        .unwrap()
        .iter()
        .map(|case| json!([case["name"], case["verdict"], case["message"], case["rounds"]]))
        .collect()
}

#[test]
fn json_has_the_promised_shape() {
    let ran =
        Workdir::with_misbehave().run(&format!("{GAME} --seed 18446744073709551615 --json ./misbehave fair")).exits(0);
    let (run, case) = (ran.json(), ran.json()["cases"][0].take());
    assert_eq!(
        json!([run["format"], run["game"], run["seed"], run["verdict"]]),
        json!([3, "word", "18446744073709551615", "AC"])
    );
    assert_eq!(
        json!([case["name"], case["message"], case["total"], case["mean"], case["max"]]),
        json!(["1", "", 2, 1.0, 1])
    );
    assert_eq!(
        json!([case["rounds"][1]["complete"], case["rounds"][1]["secret"], case["rounds"][1]["cost"]]),
        json!([true, "our", 1])
    );
    assert_eq!((&run["score"], &case["score"]), (&json!(250.0), &json!(250.0)));
    assert!(["cpu_ms", "wall_ms", "memory_kib"].iter().all(|figure| case[figure].as_f64().unwrap() > 0.0), "{case}");
    assert_eq!(ran.stderr, "");
}

#[test]
fn results_are_in_case_order_and_the_same_at_any_number_of_jobs() {
    let workdir = Workdir::new();
    let run =
        |options: &str| outcome(&workdir.run(&format!("--game word --rounds 1 --seed 7 --json {options} true")).json());
    let serial = run("--cases 30 -j 1");
    assert_eq!(serial[29][0], "30");
    assert_eq!(serial, run("--cases 30 -j 7"));
    assert_eq!(serial[19..20], run("--case 20"));
}

#[test]
fn the_command_in_a_failure_plays_that_case_again() {
    let workdir = Workdir::with_misbehave();
    workdir.script("my solver", "echo \"$1\"");
    for deal in [
        "word --dict words.txt --rounds 3 --guesses dictionary",
        "24 --hand '3 3 8 8' --hand '1 2' --target=-5",
        "boggle --board ab/cd",
    ] {
        let run = workdir
            .run(&format!("--game {deal} --seed 5 --cases 9 --memory-limit 1.5G --json './my solver' 'it'\\''s'"))
            .json();
        let again = run["cases"][8]["explanation"]["again"].as_str().unwrap();
        let repeated = workdir.run(&again.replacen("referee", "--json", 1)).exits(1).json();
        assert_eq!(outcome(&repeated), outcome(&run)[8..]);
        assert_eq!(repeated["cases"][0]["limits"], run["cases"][8]["limits"]);
    }
}

#[test]
fn a_failure_explains_itself() {
    let workdir = Workdir::with_misbehave();
    workdir.script("chatty", "echo thinking >&2; echo GUESS host; echo 'candidates left: 12'");
    let shown = workdir.run(&format!("{GAME} ./chatty")).exits(1).stdout;
    for part in [
        "case 1  PE  round 1, line 2: expected \"GUESS <word>\" or \"PASS\", got \"candidates left: 12\"",
        "  < RESULT 1 1 0\n  > candidates left: 12\n",
        "thinking",
        "hint: print debugging to stderr, or start the line with #",
        "again: referee --game word --seed 1 --dict words.txt --secrets double,our --case 1 ./chatty",
    ] {
        assert!(shown.contains(part), "{part:?} is not in:\n{shown}");
    }
}

#[test]
fn verbose_shows_the_dialogue_with_the_dictionary_folded() {
    let ran = Workdir::with_misbehave().run(&format!("{GAME} -v --json ./misbehave fair")).exits(0);
    assert_eq!(ran.json()["verdict"], "AC");
    assert!(
        ran.stderr.contains("< (6 words)\n") && ran.stderr.contains("> GUESS our\n") && !ran.stderr.contains("copy"),
        "{}",
        ran.stderr
    );
}

#[test]
fn min_score_decides_the_exit_status_of_legal_play() {
    let workdir = Workdir::with_misbehave();
    workdir.run(&format!("{GAME} --min-score 250 ./misbehave fair")).exits(0);
    workdir.run(&format!("{GAME} --min-score 250.1 ./misbehave fair")).exits(1);
    workdir.run(&format!("{GAME} --min-score 50 echo GUESS double")).exits(0);
    workdir.run(&format!("{GAME} --min-score 0 ./misbehave abort")).exits(1);
}

#[test]
fn a_run_has_the_verdict_of_its_first_unscored_case() {
    let workdir = Workdir::with_misbehave();
    workdir.script(
        "turns",
        "mkdir 1 && exec ./misbehave fair; mkdir 2 && exec echo GUESS double; mkdir 3 && exit 1; echo oops",
    );
    let run = workdir.run(&format!("{GAME} --json --cases 4 -j 1 ./turns")).exits(1).json();
    assert_eq!(json!([run["verdict"], run["score"], run["cases"][3]["verdict"]]), json!(["RTE", 78.125, "PE"]));
}

#[test]
fn fail_fast_ends_with_the_first_failure() {
    let run = Workdir::new().run("--game word --cases 100 -j 4 --fail-fast --json false").exits(1).json();
    assert_eq!((outcome(&run).len(), &run["unplayed"]), (1, &json!(99)));
}

#[test]
fn default_limits_grow_with_the_rounds() {
    let workdir = Workdir::new();
    for (options, cpu_ms) in [
        ("word --rounds 1", 1000),
        ("word --rounds 50", 2500),
        ("24 --rounds 20", 5000),
        ("boggle --rounds 40", 10_000),
    ] {
        let case = workdir.run(&format!("--game {options} --case 1 --json sh -c 'echo $REFEREE_TIME_LIMIT_MS'")).json()
            ["cases"][0]
            .take();
        assert_eq!(case["limits"], json!({"cpu_ms": cpu_ms, "wall_ms": 3 * cpu_ms + 2000, "memory_kib": 512 << 10}));
        assert!(case["message"].as_str().unwrap().ends_with(&format!("got \"{cpu_ms}\"")), "{case}");
    }
}

#[test]
fn a_contestant_starts_in_the_users_folder_and_finds_the_dictionary_in_its_own() {
    let workdir = Workdir::with_misbehave();
    workdir.script("look", "cp $REFEREE_DIR/dict.txt seen.txt; (env; echo \"$@\") >handed; exec ./misbehave fair");
    workdir.run(&format!("{GAME} --seed 987654321987 ./look")).exits(0);
    assert_eq!(workdir.read("seen.txt"), "6\nhost\nhour\nour\nbook\ndouble\ncopy\n");
    assert!(!workdir.read("handed").contains("987654321987") && !workdir.read("handed").contains("double,our"));
    assert!(workdir.is_tidy() && !workdir.path("dict.txt").exists());
}

#[test]
fn a_program_that_cannot_start_is_an_error_with_its_remedy() {
    let workdir = Workdir::new();
    workdir.run("--game word ./absent").refuses("./absent");
    workdir.write("plain", "#!/bin/sh\n");
    workdir.run("--game word ./plain").refuses("chmod +x");
    std::fs::write(workdir.script("windows", ""), "#!/bin/sh\r\necho PASS\r\n").unwrap();
    workdir.run("--game word ./windows").refuses("CRLF");
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_that_is_still_being_written_is_waited_for() {
    let workdir = Workdir::with_misbehave();
    let writing = std::fs::OpenOptions::new().append(true).open(workdir.path("misbehave")).unwrap();
    let referee =
        workdir.command(&format!("{GAME} ./misbehave fair")).stdout(std::process::Stdio::piped()).spawn().unwrap();
    // The kernel adds a child's page faults to its parent's count when the parent has reaped it.
    let has_reaped_a_child = |keeper: &str| {
        let stat = std::fs::read_to_string(format!("/proc/{keeper}/stat")).unwrap();
        stat.rsplit(") ").next().unwrap().split(' ').nth(8) != Some("0")
    };
    crate::common::eventually("the keeper fails to start the program", || {
        let keepers = std::fs::read_to_string(format!("/proc/{0}/task/{0}/children", referee.id())).unwrap();
        keepers.split_whitespace().any(has_reaped_a_child)
    });
    drop(writing);
    Ran::from(referee.wait_with_output().unwrap()).exits(0);
}

#[test]
fn bad_usage_is_refused_before_any_case() {
    let workdir = Workdir::new();
    workdir.write("file", "");
    for (arguments, cause) in [
        ("--game word", "PROGRAM"),
        ("true", "--game"),
        ("--game chess true", "possible values"),
        ("--game word --reference true", "--reference"),
        ("--game word --hand '1 2' true", "--hand is an option of --game 24"),
        ("--game 24 --adversary true", "--adversary is an option of --game word"),
        ("--game 24 --dict file true", "--dict"),
        ("--game boggle --rounds all true", "--rounds"),
        ("--game word --rounds 1000000000000 true", "1 to 1000000"),
        ("--game word --cases 1000001 true", "from 1 to 1000000"),
        ("--game word --dict /dev/zero true", "64 MiB"),
        ("--game word --case x true", "no case \"x\": they run from 1 to 6"),
        ("--game word --cases 2 --case 3 true", "no case \"3\""),
        ("--game word --time-limit 0 true", "1.5s"),
        ("--game word --memory-limit lots true", "512M"),
        ("--game word --min-score NaN true", "a number"),
        ("--game word -j 0 true", "1..=256"),
        ("--game word --transcript file/x touch started", "file/x"),
        ("--game word --html file/x touch started", "file/x"),
    ] {
        workdir.run(arguments).refuses(cause);
    }
    assert!(!workdir.path("started").exists());
}
