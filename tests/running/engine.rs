//! What a run, `grade` and `compare` do alike, and how their output and exit status stay true.

use crate::common::misbehave::GAME;
use crate::common::{REFEREE, Ran, Workdir};
use serde_json::{Value, json};

fn shell(workdir: &Workdir, script: &str) -> Ran {
    workdir.program("sh").args(["-c", script, REFEREE]).output().unwrap().into()
}

#[test]
fn a_run_and_a_comparison_play_a_narrow_miss_again_alone() {
    let workdir = Workdir::with_misbehave();
    workdir.script("narrow", "mkdir seen && exec ./misbehave win-then-compute; printf 'GUESS double\\nGUESS our\\n'");
    let options = format!("{GAME} --json --time-limit 0.1s --cases 2 -j 2");
    assert_eq!(workdir.run(&format!("{options} --fail-fast ./narrow")).exits(0).json()["unplayed"], 0);
    std::fs::remove_dir(workdir.path("seen")).unwrap();
    let compared = workdir.run(&format!("compare {options} ./narrow ./narrow")).exits(0).json();
    assert_eq!(json!([compared["a"]["failed"], compared["b"]["failed"]]), json!([[], []]));
}

#[test]
fn a_reader_that_has_left_does_not_change_the_exit_status() {
    let workdir = Workdir::new();
    // The solver waits for the reader to be gone.
    workdir.script("failing", "until [ -e gone ]; do sleep 0.01; done; exit 1");
    let run = "\"$0\" --game 24 --case 1 --wall-limit 60 --html /dev/stdout ./failing; echo $? >status";
    shell(&workdir, &format!("{{ {run}; }} | {{ exec <&-; touch gone; }}")).exits(0);
    assert_eq!(workdir.read("status"), "1\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_the_machines_failure() {
    let workdir = Workdir::new();
    workdir.write("run.json", workdir.run("--game 24 --case 1 --json true").stdout);
    std::fs::create_dir(workdir.path("kept")).unwrap();
    std::os::unix::fs::symlink("/dev/full", workdir.path("kept/1.txt")).unwrap();
    for command in [
        "--game 24 --case 1 true >/dev/full",
        "--game 24 --case 1 --html /dev/full true",
        "--game 24 --case 1 --transcript kept true",
        "report --format csv run.json >/dev/full",
        "solve 24 --hand '4 6' >/dev/full",
        "completions bash >/dev/full",
    ] {
        let ran = shell(&workdir, &format!("\"$0\" {command}")).exits(3);
        assert!(ran.stderr.contains("No space left"), "{command}: {ran:?}");
    }
}

#[test]
fn csv_has_no_figures_for_a_case_that_failed() {
    let workdir = Workdir::new();
    workdir.write("run.json", workdir.run("--game word --case 1 --json false").stdout);
    let table = workdir.run("report --format csv run.json").exits(0).stdout;
    assert!(table.contains("max,cpu_ms") && table.contains("\n1,RTE,0,1,,,,,,"), "{table}");
}

#[test]
fn a_submission_that_the_referee_failed_on_has_no_mark_and_displaces_nobody() {
    let workdir = Workdir::new();
    workdir.write("tests/1.in", "");
    workdir.write("tests/2.in", "");
    workdir.script("judge", "read word; case $word$1 in odd*2.in) exit 1;; odd*) exit 42;; esac; exit 43");
    workdir.script("class/odd", "echo odd");
    workdir.script("class/wrong", "echo wrong");
    let ran = workdir.run("grade --no-sandbox --interactor ./judge --convention kattis --tests tests --out out class");
    let table = ran.exits(3).stdout;
    let rows: Vec<Vec<&str>> = table.lines().map(|row| row.split_whitespace().take(4).collect()).collect();
    assert_eq!(rows[1..3], [["1", "wrong", "WA", "0.00"], ["odd", "JE", "1/2", "case"]], "{table}");
    let own = workdir.run("report --submission odd out").exits(0).stdout;
    assert!(own.contains("JE  no mark") && !own.contains(" 0.00"), "{own}");
}

#[test]
fn an_interactor_without_tests_gets_a_number_from_the_seed() {
    let workdir = Workdir::new();
    workdir.write("judge.sh", "[ \"$1\" = first ] && cat \"$2\" >\"$4judgemessage.txt\" && exit 42");
    let numbers = |options: &str| -> Vec<u64> {
        let run = workdir.run(&format!("--interactor 'sh judge.sh first' --convention kattis --json {options} true"));
        let number = |case: &Value| case["message"].as_str().unwrap().parse::<i64>().unwrap().try_into().unwrap();
        run.exits(0).json()["cases"].as_array().unwrap().iter().map(number).collect()
    };
    let all = numbers("");
    assert_eq!((all.len(), &all[..2]), (20, &[3964777308424962970, 8529031569916925637][..]));
    assert_eq!(numbers("--case 2"), all[1..2]);
    assert!(numbers("--seed 2 --cases 3").iter().all(|number| !all.contains(number)));
}

#[test]
fn minimize_turns_the_ranking_and_a_comparison_round() {
    let workdir = Workdir::new();
    workdir.script("judge", "read queries || exit 43; echo $queries >\"$3score.txt\"; exit 42");
    for (name, body) in [("few", "echo 10"), ("many", "echo 136"), ("silent", "")] {
        workdir.script(&format!("class/{name}"), body);
    }
    let problem = "--interactor ./judge --convention kattis --minimize --cases 8 --json";
    let class = workdir.run(&format!("grade {problem} --no-sandbox --out out class")).exits(0).json();
    let names: Value = class["submissions"].as_array().unwrap().iter().map(|each| each["name"].clone()).collect();
    assert_eq!((names, &class["format"]), (json!(["few", "many", "silent"]), &json!(3)));
    assert_eq!(json!([class["submissions"][2]["score"], class["submissions"][2]["rank"]]), json!([null, null]));
    for (pair, better) in
        [("class/few class/many", "A"), ("class/many class/few", "B"), ("class/silent class/many", "B")]
    {
        assert_eq!(workdir.run(&format!("compare {problem} {pair}")).exits(0).json()["better"], better, "{pair}");
    }
    let part = "[[part]]\nname = 'all'\npoints = 50\nfull-score = 34\ncases = 2";
    workdir.write("referee.toml", format!("interactor = 'judge'\nconvention = 'kattis'\nminimize = true\n{part}"));
    for (name, mark) in [("few", 50.0), ("many", 12.5), ("silent", 0.0)] {
        assert_eq!(workdir.run(&format!("--json class/{name}")).json()["score"], mark, "{name}");
    }
}

#[test]
fn failing_the_dear_cases_gives_no_better_minimum() {
    let workdir = Workdir::new();
    workdir.script("judge", r#"cat "$1"; read reply; [ "$reply" = ok ] || exit 43; cp "$1" "$3score.txt"; exit 42"#);
    workdir.write("tests/1.in", "1\n");
    workdir.write("tests/2.in", "9\n");
    workdir.script("solver", "read cost; echo ok");
    workdir.script("quitter", "read cost; [ $cost = 1 ] && echo ok || echo no");
    let problem = "--interactor ./judge --convention kattis --tests tests --minimize";
    assert_eq!(workdir.run(&format!("{problem} --json ./solver")).exits(0).json()["score"], 5.0);
    assert_eq!(workdir.run(&format!("{problem} --json ./quitter")).exits(1).json()["score"], Value::Null);
    let shown = workdir.run(&format!("{problem} ./quitter")).exits(1).stdout;
    assert!(shown.contains("WA  no mark") && !shown.contains("0.00"), "{shown}");
    let compared = workdir.run(&format!("compare {problem} --json ./solver ./quitter")).exits(0).json();
    assert_eq!(json!([compared["a"]["score"], compared["b"]["score"]]), json!([5.0, null]));
}
