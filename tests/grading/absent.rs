//! Students who are in the grade folder, but not in the input.

use std::fs;

use serde_json::{Value, json};

use crate::common::misbehave::GAME;
use crate::common::package::{LEGACY_SCORING, kattis};
use crate::common::{Ran, Workdir};

const WIN: &str = r"printf 'GUESS double\nGUESS our\n'";

fn grade(workdir: &Workdir, options: &str) -> Ran {
    workdir.run(&format!("grade {GAME} --no-sandbox --json --out results {options}"))
}

fn verdicts(ran: &Ran) -> Value {
    ran.json()["submissions"].as_array().unwrap().iter().map(|each| json!([each["name"], each["verdict"]])).collect()
}

#[test]
fn they_are_kept_and_named_until_they_are_pruned() {
    let workdir = Workdir::with_misbehave();
    workdir.script("class/ada", WIN);
    workdir.script("late/bo", "echo hello");
    grade(&workdir, "class").exits(0);
    let both = json!([["ada", "AC"], ["bo", "PE"]]);
    for options in ["late", "--regrade all --time-limit 9 late", "--time-limit 9 late"] {
        let ran = grade(&workdir, options).exits(0);
        assert!(ran.stderr.contains("not in late: ada; --prune"), "{}", ran.stderr);
        assert_eq!(verdicts(&ran), both);
    }
    assert_eq!(verdicts(&workdir.run("report --format json results").exits(0)), both);
    assert_eq!(verdicts(&grade(&workdir, "--time-limit 9 --prune late").exits(0)), json!([["bo", "PE"]]));
    assert!(workdir.path("class/ada").exists());
}

#[test]
fn results_whose_files_are_gone_are_never_thrown_away() {
    let workdir = Workdir::with_misbehave();
    workdir.script("class/ada", WIN);
    workdir.script("class/bo", "echo hello");
    let before = verdicts(&grade(&workdir, "class").exits(0));
    fs::remove_file(workdir.path("class/bo")).unwrap();
    for which in ["all", "bo"] {
        grade(&workdir, &format!("--regrade {which} class")).refuses("bo cannot be played again");
    }
    assert_eq!(verdicts(&grade(&workdir, "--regrade failed class").exits(0)), before);
    assert_eq!(verdicts(&grade(&workdir, "--regrade all --prune class").exits(0)), json!([["ada", "AC"]]));
}

#[test]
fn a_grader_that_fails_for_one_student_leaves_the_others_their_marks() {
    let workdir = kattis(LEGACY_SCORING, &[("secret/testdata.yaml", "grading: custom"), ("secret/1.in", "hello")]);
    workdir.script("p/graders/picky/run", "grep -q AC && echo AC 100");
    workdir.script("class/ada", "read word; echo $word");
    workdir.script("class/bo", "read word; echo no");
    let ran = workdir.run("grade --problem p --no-sandbox --json --out results class").exits(3);
    assert!(ran.stderr.contains("bo has no valid score") && ran.stderr.contains("grader"), "{}", ran.stderr);
    let row = |each: &Value| json!([each["name"], each["verdict"], each["score"], each["rank"]]);
    for class in [ran.json(), workdir.run("report --format json results").exits(0).json()] {
        let rows: Value = class["submissions"].as_array().unwrap().iter().map(row).collect();
        assert_eq!(rows, json!([["ada", "AC", 100.0, 1], ["bo", "JE", null, null]]));
    }
}
