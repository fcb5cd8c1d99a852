//! `referee verify`.

use crate::common::Workdir;
use crate::common::package::{ECHO_VALIDATOR, LEGACY_SCORING, MODERN, MODERN_SCORING, c_solver, judged, kattis};

const WRONG_ON_B: &str = "if (word[0] == 'b') word[0] = 'x';";
const CRASH: &str = "abort();";
/// Waits for a line that never comes.
const IDLE: &str = r#"scanf("%98s", word);"#;

fn add_submissions(workdir: &Workdir, submissions: &[(&str, &str)]) {
    submissions.iter().for_each(|(name, code)| drop(workdir.write(&format!("p/submissions/{name}"), c_solver(code))));
}

/// A right solver that computes for this many milliseconds.
fn busy(milliseconds: u32) -> String {
    let wait = format!("while (clock() < CLOCKS_PER_SEC / 1000 * {milliseconds}) {{}}");
    format!("#include <time.h>\n{}", c_solver(&wait))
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
    assert!(ran.stderr.contains("judging run_time_error/c.c ("), "{ran:?}");
    assert!(ran.stderr.contains("mixed/untagged.c is left out") && ran.stderr.contains("f.unknown is left out"));
    let best = workdir.run("verify --json p").json()["submissions"][0].take();
    assert_eq!((&best["name"], &best["expected"]), (&"accepted/a.c".into(), &"accepted".into()));

    add_submissions(&workdir, &[("partially_accepted/b.c", ""), ("wrong_answer/g.c", CRASH), ("accepted/h.c", "}")]);
    let found = mismatches(&workdir);
    assert!(found[0].starts_with("accepted/h.c: CE: "), "{found:?}");
    assert_eq!(found[1], "partially_accepted/b.c: it has the full score");
    assert!(found[2].starts_with("wrong_answer/g.c: RTE on secret/1") && found.len() == 3, "{found:?}");
    add_submissions(&workdir, &[("accepted/h.c", WRONG_ON_B)]);
    assert_eq!(mismatches(&workdir)[0], "accepted/h.c: WA on secret/2: expected b");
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
    workdir.run("verify p").refuses("`secret/c` in submissions.yaml matches no test");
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
    workdir.write("p/submissions/accepted/busy.c", busy(100));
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

#[test]
fn every_command_derives_a_missing_time_limit_once() {
    let metadata = "validation: custom interactive\nlimits: {time_resolution: 7, time_multiplier: 2}";
    let workdir = kattis(metadata, &[("secret/1.in", "a")]);
    // The path makes this package differ from that of any earlier run, whose limit the cache would still hold.
    let starts = workdir.path("starts");
    workdir.script("p/output_validators/echo/run", &format!("echo >> '{}'\n{ECHO_VALIDATOR}", starts.display()));
    add_submissions(&workdir, &[("accepted/a.c", "")]);
    workdir.script("class/ada", "read word; echo $word");
    let limit = |run: &serde_json::Value| (run["cases"][0]["limits"]["cpu_ms"].as_u64(), workdir.read("starts").len());
    assert_eq!(limit(&judged(&workdir, "")), (Some(7000), 2));
    add_submissions(&workdir, &[("wrong_answer/b.c", "")]);
    let class = workdir.run("grade --problem p --no-sandbox --json --out out class").exits(0).json();
    assert_eq!(class["submissions"][0]["cases"][0]["limits"]["cpu_ms"], 7000);
    workdir.write("starts", "");
    assert_eq!(limit(&judged(&workdir, "")), (Some(7000), 1));
    workdir.write("p/problem.yaml", metadata.replace('7', "9"));
    assert_eq!(limit(&judged(&workdir, "")), (Some(9000), 3));

    add_submissions(&workdir, &[("accepted/a.c", "}")]);
    workdir.run("--problem p ./solver").refuses("give --time-limit\n  accepted/a.c is CE");
    workdir.run("--problem p --time-limit 5 ./solver").exits(0);
}

#[test]
fn both_margins_of_the_time_limit_are_checked() {
    let limits = "time_limit: 0.4, time_multipliers: {ac_to_time_limit: 5, time_limit_to_tle: 3}";
    let workdir = kattis(&MODERN.replace("time_limit: 10", limits), &[("secret/1.in", "a")]);
    for (name, milliseconds) in [("accepted/a.c", 120), ("accepted/b.c", 0), ("time_limit_exceeded/c.c", 600)] {
        workdir.write(&format!("p/submissions/{name}"), busy(milliseconds));
    }
    let found = mismatches(&workdir);
    assert!(found[0].starts_with("accepted/a.c: it takes ") && found[0].ends_with("and may take 20%"), "{found:?}");
    assert_eq!(found[1..], ["time_limit_exceeded/c.c: it must also time out at 3 x the limit, but ends within 1.2s"]);

    workdir.write("p/submissions/submissions.yaml", "accepted: {use_for_time_limit: false}");
    workdir.write("p/submissions/time_limit_exceeded/c.c", busy(9000));
    assert_eq!(mismatches(&workdir), [""; 0]);
}

#[test]
fn the_margins_only_warn_of_a_limit_that_is_not_the_formats() {
    let workdir = kattis("validation: custom interactive", &[("secret/1.in", "a")]);
    workdir.write("p/.timelimit", "0.5");
    workdir.write("p/submissions/accepted/a.c", busy(120));
    assert!(workdir.run("verify p").exits(0).stderr.contains("and may take 20%"));
}

#[test]
fn a_stated_language_comes_before_the_extension() {
    let workdir = kattis(MODERN, &[("secret/1.in", "a")]);
    // This is not C++.
    add_submissions(&workdir, &[("accepted/a.cpp", "int class = 0; (void)class;"), ("accepted/b.c", "}")]);
    workdir.write("p/submissions/submissions.yaml", "'*/a.cpp': {language: c}\n'*/b.c': {language: cobol}");
    assert!(workdir.run("verify p").exits(0).stderr.contains("accepted/b.c is left out"));
}
