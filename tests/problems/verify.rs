//! `referee verify`.

use crate::common::Workdir;
use crate::common::package::{ECHO_VALIDATOR, LEGACY_SCORING, MODERN_SCORING, c_solver, kattis};

const WRONG_ON_B: &str = "if (word[0] == 'b') word[0] = 'x';";
const CRASH: &str = "abort();";
/// Waits for a line that never comes.
const IDLE: &str = r#"scanf("%98s", word);"#;

fn add_submissions(workdir: &Workdir, submissions: &[(&str, &str)]) {
    submissions.iter().for_each(|(name, code)| drop(workdir.write(&format!("p/submissions/{name}"), c_solver(code))));
}

/// Each submission that does not match, with the reason.
fn mismatches(workdir: &Workdir) -> Vec<String> {
    let ran = workdir.run("verify --json p");
    let class = ran.json();
    let failed = class["submissions"].as_array().unwrap().iter().filter(|each| each["matches"] != true);
    let line = |each: &serde_json::Value| {
        format!("{}: {}", each["name"].as_str().unwrap(), each["mismatch"].as_str().unwrap())
    };
    let mut lines: Vec<_> = failed.map(line).collect();
    ran.exits((!lines.is_empty()).into());
    lines.sort();
    lines
}

#[test]
fn folders_label_the_submissions_of_a_legacy_package() {
    let settings = "on_reject: continue\ngrader_flags: accept_if_any_accepted";
    let workdir =
        kattis(LEGACY_SCORING, &[("secret/testdata.yaml", settings), ("secret/1.in", "a"), ("secret/2.in", "b")]);
    add_submissions(
        &workdir,
        &[
            ("accepted/a.c", ""),
            ("partially_accepted/b.c", WRONG_ON_B),
            ("run_time_error/c.c", CRASH),
            ("time_limit_exceeded/d.c", IDLE),
            ("mixed/e.c", "/* @EXPECTED_RESULTS@: WRONG-ANSWER, CORRECT */"),
            ("mixed/untagged.c", ""),
            ("accepted/f.unknown", ""),
        ],
    );
    let ran = workdir.run("verify p").exits(0);
    assert!(ran.stdout.ends_with("5 of 5 submissions as labelled  (time limit 10s)\n"), "{ran:?}");
    assert!(ran.stderr.contains("mixed/untagged.c is left out") && ran.stderr.contains("f.unknown is left out"));
    let best = workdir.run("verify --json p").json()["submissions"][0].take();
    assert_eq!((&best["name"], &best["expected"]), (&"accepted/a.c".into(), &"accepted".into()));

    add_submissions(&workdir, &[("partially_accepted/b.c", ""), ("wrong_answer/g.c", CRASH), ("accepted/h.c", "}")]);
    let found = mismatches(&workdir);
    assert!(found[0].starts_with("accepted/h.c: CE: "), "{found:?}");
    assert_eq!(found[1], "partially_accepted/b.c: it has the full score");
    assert!(found[2].starts_with("wrong_answer/g.c: RTE on secret/1") && found.len() == 3, "{found:?}");
}

#[test]
fn submissions_yaml_adds_rules_by_glob() {
    let group = "max_score: 50";
    let data = [("secret/a/test_group.yaml", group), ("secret/a/1.in", "a"), ("secret/b/test_group.yaml", group)];
    let workdir = kattis(MODERN_SCORING, &[&data[..], &[("secret/b/1.in", "b")]].concat());
    add_submissions(&workdir, &[("accepted/a.c", ""), ("wrong_answer/b.c", WRONG_ON_B), ("mine/c.c", WRONG_ON_B)]);
    for (rules, expected) in [
        ("mine: {score: 50, message: expected b, authors: [a], secret/a: {permitted: [AC], score: [40, 60]}}", &[][..]),
        ("mine/{c,d}.c: {score: 60}", &["mine/c.c: the score is 50, not 60"]),
        ("'*/c.c': {secret/b: {score: [1, 50]}}", &["mine/c.c: the score of secret/b is 0, not 1 to 50"]),
        ("wrong_answer: {required: [RTE]}", &["wrong_answer/b.c: no case is RTE or MLE"]),
        ("wrong_answer/*: {secret/*: {permitted: [AC]}}", &["wrong_answer/b.c: WA on secret/b/1: expected b"]),
        ("mine: {use_for_time_limit: upper}", &["mine/c.c: no case is TLE or ILE"]),
        ("accepted: {message: hello}", &["accepted/a.c: no message holds \"hello\""]),
    ] {
        workdir.write("p/submissions/submissions.yaml", rules);
        assert_eq!(mismatches(&workdir), expected, "{rules}");
    }
    workdir.write("p/submissions/submissions.yaml", "accepted: {secret/c: {permitted: [WA]}}");
    assert!(workdir.run("verify p").exits(0).stderr.contains("`secret/c` in submissions.yaml matches no test"));
    workdir.write("p/submissions/submissions.yaml", "accepted: {permited: [AC]}");
    workdir.run("--problem p ./solver").exits(0);
    workdir.run("verify p").refuses("unknown key `permited`");
}

#[test]
fn a_crash_is_played_only_once() {
    let workdir = kattis(LEGACY_SCORING, &[("secret/1.in", "a")]);
    workdir.script(
        "p/output_validators/echo/run",
        &format!("echo >> '{}'\n{ECHO_VALIDATOR}", workdir.path("starts").display()),
    );
    add_submissions(&workdir, &[("run_time_error/a.c", CRASH)]);
    workdir.run("verify p").exits(0);
    assert_eq!(workdir.read("starts"), "\n");
}

#[test]
fn a_missing_time_limit_is_derived_from_the_accepted_submissions() {
    let metadata = "problem_format_version: 2025-09\ntype: interactive\n\
                    limits: {time_resolution: 0.25, time_multipliers: {ac_to_time_limit: 10}}";
    let workdir = kattis(metadata, &[("secret/1.in", "a")]);
    let busy = format!("#include <time.h>\n{}", c_solver("while (clock() < CLOCKS_PER_SEC / 10) {}"));
    workdir.write("p/submissions/accepted/busy.c", busy);
    add_submissions(&workdir, &[("run_time_error/a.c", CRASH)]);
    let class = workdir.run("verify --json p").exits(0).json();
    let slowest = class["submissions"][0]["cases"][0]["cpu_ms"].as_f64().unwrap();
    assert!(slowest >= 100.0);
    assert_eq!(class["time_limit_ms"].as_f64().unwrap(), (slowest * 10.0 / 250.0).ceil() * 250.0);
    for submission in class["submissions"].as_array().unwrap() {
        assert_eq!(submission["cases"][0]["limits"]["cpu_ms"], class["time_limit_ms"]);
    }
    assert!(workdir.run("verify --time-limit 20ms p").exits(1).stdout.contains("accepted/busy.c: TLE on secret/1"));
}
