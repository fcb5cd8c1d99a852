//! Gradescope's autograder, laid out and started as Gradescope does.

use std::fs::{self, File};

use serde_json::{Value, json};
use zip::ZipArchive;

use super::shown::{SKELETON, course, table_from};
use crate::common::{Ran, Workdir, has_sandbox};

/// The test's own `/autograder`, made from the working folder's assignment.
pub fn container(workdir: &Workdir, options: &str) -> Workdir {
    workdir.run(&format!("export --format gradescope {options} out")).exits(0);
    let mut zip = ZipArchive::new(File::open(workdir.path("out/autograder.zip")).unwrap()).unwrap();
    let container = Workdir::new();
    zip.extract(container.path("source")).unwrap();
    fs::copy(container.path("source/run_autograder"), container.path("run_autograder")).unwrap();
    fs::create_dir(container.path("results")).unwrap();
    container
}

pub fn autograde(container: &Workdir, upload: &str) -> Value {
    container.script("submission/solver", upload);
    let _ = fs::remove_file(container.path("results/results.json"));
    Ran::from(container.program(container.path("run_autograder")).output().unwrap()).exits(0);
    serde_json::from_str(&container.read("results/results.json")).unwrap()
}

#[test]
fn a_table_from_one_upload_earns_the_next_nothing() {
    if !has_sandbox() {
        return;
    }
    let workdir = course();
    workdir.script("skeleton", SKELETON);
    let container = container(&workdir, "--seed 13570246813570246");
    assert!(!container.read("source/assignment/referee.toml").contains("13570246813570246"));
    let first = autograde(&container, SKELETON);
    let outputs = first["tests"].as_array().unwrap().iter().map(|test| test["output"].as_str().unwrap());
    let shown = Vec::from_iter(outputs).join("\n");
    let table = table_from(&workdir, &shown);

    workdir.script("table", &table);
    let command = shown.lines().find_map(|line| line.strip_prefix("  again: referee ")).unwrap();
    workdir.run(&command.replace(" solver", " ./table")).exits(0);
    // Secrets are found by chance once in 1,500 uploads, and boards and hands far more seldom.
    let second = autograde(&container, &table);
    assert_eq!((&first["score"], &second["tests"][1]["score"]), (&json!(0.0), &json!(0.0)));
    assert!(second["score"].as_f64().unwrap() < 2.0, "{second}");
}

#[test]
fn a_hidden_part_is_marked_but_not_shown_until_marks_are_published() {
    if !has_sandbox() {
        return;
    }
    let workdir = Workdir::new();
    workdir.write("rare.txt", "syzygy\n");
    let hidden = "[[part]]\nname = 'secret'\npoints = 70\nhidden = true\ndict = 'rare.txt'\nboard = 'syz/ygy'";
    let open = "[[part]]\nname = 'open'\npoints = 30\nwords = 'late'\ndice = 'new'\nrounds = 1";
    workdir.write("referee.toml", format!("game = 'boggle'\n{hidden}\n{open}"));
    let container = container(&workdir, "");
    drop(workdir);

    let results =
        autograde(&container, r#"while read line; do echo "$line" >&2; [ "$line" = "ROUND 1" ] && echo PASS; done"#);
    for secret in ["syzygy", "s y z", "syz/ygy", "rare.txt", "secret/1", "leaderboard"] {
        assert!(!results.to_string().contains(secret), "{secret} is in {results}");
    }
    assert_eq!([0, 1].map(|test| &results["tests"][test]["visibility"]), ["after_published", "visible"]);
    let knowing = r#"while read line; do case $line in "s y z") echo GUESS syzygy; echo PASS;; "BOARD 4 4") echo PASS;; esac; done"#;
    assert_eq!(autograde(&container, knowing)["tests"][0]["score"], 70.0);
}

#[test]
fn setup_finds_the_program_through_a_wrapper_and_one_case_is_played_at_a_time() {
    let container = container(&Workdir::new(), "--game 24");
    let script = container.read("source/setup.sh").replace("/autograder/", &container.path("").to_string_lossy());
    container.write("elsewhere/setup.sh", script);
    container.script("bin/apt-get", r#"echo "$@" >>apt.log"#);
    let path = format!("{}:/usr/bin:/bin", container.path("bin").display());
    let ran = Ran::from(container.program("sh").arg("elsewhere/setup.sh").env("PATH", path).output().unwrap()).exits(0);
    assert!(ran.stdout.starts_with("referee "), "{ran:?}");
    let calls = container.read("apt.log");
    assert!(calls.starts_with("update\ninstall -y ") && calls.contains(" g++ python3 "), "{calls}");

    container.script("source/referee", r#"echo "$@" >>../../referee.log"#);
    container.write("submission/a.py", "");
    Ran::from(container.program(container.path("run_autograder")).output().unwrap()).exits(0);
    assert!(container.read("referee.log").starts_with("grade --jobs 1 "));
}

#[test]
fn a_held_upload_is_told_what_to_change_and_has_no_score() {
    let workdir = Workdir::new();
    workdir.script("class/ada", SKELETON);
    let mut class = workdir.run("grade --game 24 --cases 1 --no-sandbox --json --out results class").exits(0).json();
    let held = &mut class["submissions"][0];
    (held["score"], held["measured"], held["review"]) = (Value::Null, 61.5.into(), "two programs play".into());
    held["candidates"] = json!(["a.py", "b.py"]);
    workdir.write("class.json", class.to_string());
    let results = workdir.run("report --format gradescope class.json").exits(0).json();
    let output = results["output"].as_str().unwrap();
    assert!(output.contains("two programs play") && output.contains("only one of these programs: a.py, b.py"));
    assert!(results.get("score").is_none() && !results.to_string().contains("61.5"), "{results}");
    assert_eq!(results["tests"][0]["max_score"], 0.0);
}

#[test]
fn a_path_in_the_table_of_languages_is_exported_only_if_the_assignment_gives_it() {
    let workdir = Workdir::new();
    let table = "[python]\nrun = '/opt/mine/python3 {main}'";
    workdir.write("../config/referee/languages.toml", table);
    workdir.run("export --format gradescope --game 24 out").refuses("names /opt/mine/python3");
    workdir.write("table.toml", table);
    let container = container(&workdir, "--game 24 --languages table.toml");
    assert!(container.read("source/assignment/referee.toml").contains("/opt/mine/python3"));
}

#[test]
fn a_misnamed_file_is_told_to_be_renamed() {
    let workdir = Workdir::new();
    workdir.write("class/ada/hw.c", "int main(void) {}");
    workdir.run("grade --game 24 --main solver --cases 1 --no-sandbox --out results class").exits(0);
    let output = workdir.run("report --format gradescope results").exits(0).json()["output"].to_string();
    assert!(output.contains("named solver") && output.contains("Rename hw.c") && !output.contains("Keep"), "{output}");
}
