//! The groups of Kattis packages: scores, early stops, dependencies, shared tests and graders.

use crate::common::package::{LEGACY, LEGACY_SCORING, MODERN, MODERN_SCORING, case_names, judged, kattis, summary};
use crate::common::{Workdir, project_file};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

/// Two subtasks, as olympiads write them. The second repeats a test of the first.
fn subtasks() -> Workdir {
    kattis(
        LEGACY_SCORING,
        &[
            ("testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100"),
            ("sample/testdata.yaml", "accept_score: 0\ngrader_flags: first_error"),
            ("sample/1.in", "s"),
            ("secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted"),
            ("secret/a/testdata.yaml", "on_reject: break\naccept_score: 30\ngrader_flags: min"),
            ("secret/a/1.in", "one"),
            ("secret/a/2.in", "two"),
            ("secret/b/testdata.yaml", "on_reject: break\naccept_score: 70\ngrader_flags: min"),
            ("secret/b/1.in", "two"),
            ("secret/b/2.in", "three"),
            ("secret/b/3.in", "four"),
        ],
    )
}

#[test]
fn subtasks_are_scored_as_their_settings_say() {
    let workdir = subtasks();
    for (wrong, expected) in [
        ("", "AC 100: sample AC 0, secret/a AC 30, secret/b AC 70"),
        ("s", "AC 100: sample WA 0, secret/a AC 30, secret/b AC 70"),
        ("one", "PA 70: sample AC 0, secret/a WA 0, secret/b AC 70"),
        ("four", "PA 30: sample AC 0, secret/a AC 30, secret/b WA 0"),
        ("two", "WA 0: sample AC 0, secret/a WA 0, secret/b WA 0"),
    ] {
        assert_eq!(summary(&judged(&workdir, wrong)), expected, "{wrong}");
    }
    let run = judged(&workdir, "");
    assert_eq!((&run["max_score"], &run["groups"][2]["max_score"]), (&100.0.into(), &70.0.into()));
    let group = workdir.run("--problem p --json --case secret/b ./solver").json();
    assert_eq!(summary(&group), "PA 70: secret/b AC 70");
}

#[test]
fn a_shared_test_is_played_once_and_a_failed_group_stops_whatever_the_jobs() {
    let workdir = subtasks();
    // With transcripts, a failed case is not played again for its dialogue.
    workdir.run("--problem p -j 1 --transcript kept ./solver three").exits(1);
    assert_eq!(workdir.read("played"), "s\none\ntwo\nthree\n");
    for jobs in [1, 2, 6] {
        workdir.write("played", "");
        let run = workdir.run(&format!("--problem p --json -j {jobs} ./solver one three")).json();
        assert_eq!(case_names(&run), ["sample/1", "secret/a/1", "secret/b/1", "secret/b/2"]);
        assert_eq!(
            (&run["skipped"], &run["unplayed"], &run["cases"][2]["score"]),
            (&2.into(), &0.into(), &70.0.into())
        );
        assert_eq!(workdir.read("played").matches("two").count(), 1);
    }
}

#[test]
fn a_shared_test_is_saved_for_each_of_its_groups() {
    let workdir = subtasks();
    workdir.run("--problem p --save saved ./solver").exits(0);
    assert!(workdir.read("saved/secret/a/2.in").contains("two"));
    assert_eq!(workdir.read("saved/secret/b/1.in"), workdir.read("saved/secret/a/2.in"));
}

#[test]
fn a_test_that_one_group_repeats_is_played_each_time() {
    let workdir = kattis(LEGACY, &[("secret/1.in", "same"), ("secret/2.in", "same")]);
    assert_eq!(summary(&judged(&workdir, "")), "AC 100: secret AC 100");
    assert_eq!(workdir.read("played"), "same\nsame\n");
}

#[test]
fn each_flag_of_the_default_grader() {
    for (settings, wrong, expected) in [
        ("grader_flags: sum", "", "AC 9"),
        ("grader_flags: avg", "", "AC 3"),
        ("grader_flags: max min", "", "AC 1"),
        ("grader_flags: max", "", "AC 6"),
        ("grader_flags: sum", "b", "WA 1"),
        ("on_reject: continue", "b", "WA 7"),
        ("on_reject: continue\ngrader_flags: always_accept\nreject_score: -2", "b", "PA 5"),
        ("range: 0 10", "", "PA 9"),
    ] {
        let data = [("secret/1.in", "a 1"), ("secret/2.in", "b 2"), ("secret/3.in", "c 6")];
        let workdir = kattis(&LEGACY_SCORING.replace("interactive", "interactive score"), &data);
        workdir.write("p/data/secret/testdata.yaml", settings);
        let overall = if expected.starts_with("WA") { "WA 0" } else { expected };
        assert_eq!(summary(&judged(&workdir, wrong)), format!("{overall}: secret {expected}"), "{settings}");
    }
}

#[test]
fn a_pass_fail_package_goes_in_the_order_of_names() {
    let data = [("secret/2.in", "b"), ("secret/10.in", "a"), ("secret/1x/1.in", "c"), ("invalid_input/1.in", "z")];
    let legacy = kattis(LEGACY, &data);
    assert_eq!(case_names(&judged(&legacy, "")), ["secret/10", "secret/1x/1", "secret/2"]);
    assert_eq!(case_names(&judged(&legacy, "a")), ["secret/10"]);
    let modern = judged(&kattis(MODERN, &data), "a");
    assert_eq!((summary(&modern), case_names(&modern).len()), ("WA 0: secret WA 0".into(), 3));
}

#[test]
fn groups_of_2025_have_points_and_dependencies() {
    let workdir = kattis(
        MODERN_SCORING,
        &[
            ("sample/1.in", "s 99"),
            ("secret/a/test_group.yaml", "max_score: 20"),
            ("secret/a/1.in", "one"),
            ("secret/b/test_group.yaml", "max_score: 50\nscore_aggregation: sum\nrequire_pass: secret/a"),
            ("secret/b/1.in", "two"),
            ("secret/b/deep/2.in", "three 5"),
            ("secret/c/test_group.yaml", "max_score: 30\nscore_aggregation: min\nrequire_pass: [sample]"),
            ("secret/c/1.in", "four 12"),
            ("secret/c/2.in", "one"),
        ],
    );
    for (wrong, expected) in [
        ("", "PA 62: sample AC 0, secret/a AC 20, secret/b PA 30, secret/c PA 12"),
        ("two", "PA 37: sample AC 0, secret/a AC 20, secret/b PA 5, secret/c PA 12"),
        ("s", "PA 50: sample WA 0, secret/a AC 20, secret/b PA 30, secret/c WA 0"),
        ("one", "WA 0: sample AC 0, secret/a WA 0, secret/b WA 0, secret/c WA 0"),
    ] {
        assert_eq!(summary(&judged(&workdir, wrong)), expected, "{wrong}");
    }
    assert!(!case_names(&judged(&workdir, "one")).contains(&"secret/b/1"));

    workdir.write("p/data/secret/c/1.in", "four 31\n");
    assert!(workdir.run("--problem p ./solver").exits(3).stdout.contains("gave the score 31, outside 0 to 30"));
}

#[test]
fn a_missing_score_is_the_validators_fault() {
    let workdir = kattis(&LEGACY_SCORING.replace("interactive", "interactive score"), &[("secret/1.in", "a")]);
    assert!(workdir.run("--problem p ./solver").exits(3).stdout.contains("wrote no score.txt"));
}

#[test]
fn a_score_over_its_maximum_or_beside_a_rejection_is_the_packages_fault() {
    let group = "max_score: 60";
    let data = [("secret/a/test_group.yaml", group), ("secret/a/1.in", "a"), ("secret/b/test_group.yaml", group)];
    let workdir = kattis(MODERN_SCORING, &[&data[..], &[("secret/b/1.in", "b")]].concat());
    let ran = workdir.run("--problem p ./solver").exits(3);
    assert!(ran.stderr.contains("gives secret the score 120, which is over its maximum of 100"), "{ran:?}");
    assert_eq!(judged(&workdir, "b")["score"], 60.0);

    let workdir = kattis(LEGACY_SCORING, &[("testdata.yaml", "range: 0 5"), ("secret/1.in", "a 6")]);
    workdir.run("--problem p ./solver").exits(3);
    workdir.script("p/output_validators/echo/run", r#"echo 1 > "$3score.txt"; exit 43"#);
    assert!(workdir.run("--problem p true").exits(3).stdout.contains("rejected, and yet wrote a score"));
    workdir.write("p/problem.yaml", LEGACY);
    workdir.run("--problem p true").exits(1);
}

#[test]
fn a_rejected_group_passes_its_score_to_a_parent_that_accepts_it() {
    let settings = "on_reject: continue\ngrader_flags: always_accept";
    let data = [("testdata.yaml", settings), ("secret/testdata.yaml", "grader_flags: sum")];
    let workdir = kattis(LEGACY_SCORING, &[&data[..], &[("secret/1.in", "a"), ("secret/2.in", "b")]].concat());
    assert_eq!(summary(&judged(&workdir, "b")), "PA 1: secret WA 1");
}

#[test]
fn the_older_keys_of_grading_override_the_groups() {
    let keys = "grading: {accept_score: 20, reject_score: 1, range: 0 50, on_reject: grade}";
    let settings = "accept_score: 7\ngrader_flags: always_accept";
    let data = [("testdata.yaml", settings), ("secret/1.in", "a"), ("secret/2.in", "b")];
    let run = judged(&kattis(&format!("{LEGACY_SCORING}{keys}"), &data), "a");
    assert_eq!((summary(&run), &run["max_score"]), ("PA 21: secret PA 21".into(), &50.0.into()));
}

/// Its grader gives the sum of the scores, times its flag.
fn with_grader() -> Workdir {
    let workdir = kattis(
        LEGACY_SCORING,
        &[
            ("secret/testdata.yaml", "on_reject: continue\ngrader_flags: accept_if_any_accepted"),
            ("secret/a/testdata.yaml", "on_reject: break\ngrading: custom\ngrader_flags: 10\nrange: 0 30"),
            ("secret/a/1.in", "one 1"),
            ("secret/a/2.in", "two 2"),
            ("secret/b/1.in", "three 4"),
        ],
    );
    let grader = r#"verdict=AC; while read its score; do sum=$((sum + score)); [ $its = AC ] || verdict=$its; done"#;
    workdir.script("p/graders/times/run", &format!("{grader}; echo $verdict $((sum * $1))"));
    workdir
}

#[test]
fn a_graders_results_are_stored_for_report() {
    let workdir = with_grader();
    workdir.script("class/right", "read word; echo $word");
    workdir.script("class/three", "read word; echo three");
    let grade = "grade --problem p --no-sandbox --json --out out class";
    let class = workdir.run(grade).exits(0).json();
    assert_eq!(summary(&class["submissions"][0]), "AC 34: secret/a AC 30, secret/b AC 4");
    assert_eq!(summary(&class["submissions"][1]), "PA 4: secret/a WA 0, secret/b AC 4");
    let again = workdir.run(grade).exits(0);
    assert!(again.stderr.contains("0 cases played"), "{again:?}");
    assert_eq!(again.json(), class);

    workdir.write("p/data/secret/b/1.in", "three 5\n");
    workdir.run(grade).refuses("the package's test data is not the same");
    std::fs::remove_dir_all(workdir.path("p")).unwrap();
    assert_eq!(workdir.run("report --format json out").exits(0).json(), class);
}

#[test]
fn a_grader_that_fails_gives_no_score() {
    let workdir = with_grader();
    for (script, cause) in [("echo fine", "printed \"fine\""), ("echo AC 1; exit 4", "exited with status 4")] {
        workdir.script("p/graders/times/run", script);
        let ran = workdir.run("--problem p ./solver").exits(3);
        assert!(ran.stdout.is_empty() && ran.stderr.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_objective_turns_the_ranking_round() {
    let workdir = kattis(&format!("{LEGACY_SCORING}grading: {{objective: min}}"), &[("secret/1.in", "a")]);
    workdir.script("p/output_validators/echo/run", r#"read score || exit 43; echo $score > "$3score.txt"; exit 42"#);
    for (name, script) in [("high", "echo 9"), ("low", "echo 2"), ("mute", "true")] {
        workdir.script(&format!("class/{name}"), script);
    }
    let class = workdir.run("grade --problem p --no-sandbox --json --out out class").json();
    let names: Vec<_> = class["submissions"].as_array().unwrap().iter().map(|each| &each["name"]).collect();
    assert_eq!(names, ["low", "high", "mute"]);
    assert_eq!(workdir.run("compare --problem p --json class/high class/low").json()["better"], "B");
}

#[test]
fn runs_that_stopped_at_different_cases_are_compared_and_merged() {
    let workdir = subtasks();
    let comparison = workdir.run("compare --problem p --json './solver one' './solver three'").exits(0).json();
    assert_eq!((&comparison["better"], &comparison["cases"]), (&"A".into(), &4.into()));
    for (name, wrong) in [("a", "one"), ("b", "two")] {
        workdir.write(name, workdir.run(&format!("--problem p --json ./solver {wrong}")).stdout);
    }
    assert_eq!(workdir.run("report --format json a b").exits(0).json()["submissions"][0]["score"], 70.0);
}

#[test]
fn a_stored_grading_of_a_package_is_still_read() {
    let folder = project_file("tests/stored/v2/package");
    let class = Workdir::new().command("report --format json").arg(folder).output().unwrap();
    let class = crate::common::Ran::from(class).exits(0).json();
    assert_eq!(summary(&class["submissions"][0]), "PA 4: secret/a WA 0, secret/b AC 4");
}

/// Writes a random group, and gives what a judge that plays one case at a time makes of it: whether it is
/// accepted, its score, and the cases that it plays. Words repeat, so tests are shared, and the solver fails `w0`.
fn random_group(workdir: &Workdir, name: &str, random: &mut ChaCha8Rng) -> (bool, u32, Vec<String>) {
    let (stops, takes_min, accepts_any) = (random.random_bool(0.5), random.random_bool(0.5), random.random_bool(0.5));
    let points = random.random_range(1..10);
    let flags = format!(
        "{} {}",
        ["sum", "min"][usize::from(takes_min)],
        ["", "accept_if_any_accepted"][usize::from(accepts_any)]
    );
    let on_reject = if stops { "break" } else { "continue" };
    let settings = format!("on_reject: {on_reject}\ngrader_flags: {flags}\naccept_score: {points}");
    workdir.write(&format!("p/data/{name}/testdata.yaml"), settings);
    let (mut members, mut played) = (Vec::<(bool, u32)>::new(), Vec::new());
    for number in 0..random.random_range(1..5) {
        let name = format!("{name}/{number}");
        let (is_accepted, score, cases) = if name.len() < 12 && random.random_bool(0.5) {
            random_group(workdir, &name, random)
        } else {
            let word = random.random_range(0..5);
            workdir.write(&format!("p/data/{name}.in"), format!("w{word}\n"));
            (word > 0, if word > 0 { points } else { 0 }, vec![name])
        };
        if !stops || members.iter().all(|member| member.0) {
            members.push((is_accepted, score));
            played.extend(cases);
        }
    }
    let (mut verdicts, scores) = (members.iter().map(|member| member.0), members.iter().map(|member| member.1));
    let is_accepted = if accepts_any { verdicts.any(|it| it) } else { verdicts.all(|it| it) };
    (is_accepted, if takes_min { scores.min().unwrap() } else { scores.sum() }, played)
}

#[test]
fn any_tree_of_groups_is_judged_as_if_one_case_at_a_time() {
    for seed in 0..40 {
        let workdir = kattis(LEGACY_SCORING, &[]);
        let (is_accepted, score, played) = random_group(&workdir, "secret", &mut ChaCha8Rng::seed_from_u64(seed));
        let run = workdir.run(&format!("--problem p --json -j {} ./solver w0", 1 + seed % 4)).json();
        let score = if is_accepted { score } else { 0 };
        assert_eq!((run["verdict"] != "WA", run["score"].as_f64()), (is_accepted, Some(score.into())), "seed {seed}");
        assert_eq!(case_names(&run), played, "seed {seed}");
    }
}

#[test]
fn a_group_without_a_bound_shows_no_maximum() {
    let workdir = Workdir::new();
    let group = r#"{"name": "a", "verdict": "AC", "score": 40, "max_score": null}"#;
    let case = r#"{"name": "a/1", "verdict": "AC", "score": 40, "message": "", "cpu_ms": 1, "wall_ms": 1,
        "memory_kib": 1, "rounds": []}"#;
    let ada = format!(r#"{{"name": "ada", "verdict": "AC", "score": 40, "groups": [{group}], "cases": [{case}]}}"#);
    workdir
        .write("class.json", format!(r#"{{"format": 2, "game": "interactor", "seed": "1", "submissions": [{ada}]}}"#));
    for options in ["", "--submission ada", "--submission ada --format csv", "--format junit"] {
        let shown = workdir.run(&format!("report {options} class.json")).exits(0).stdout;
        assert!(shown.contains("40") && !shown.contains("inf"), "{shown}");
    }
}
