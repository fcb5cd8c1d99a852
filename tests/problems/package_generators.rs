//! Kattis packages whose repositories hold generators in place of tests.

use crate::common::package::{LEGACY, case_names, judged, kattis};
use crate::common::{Ran, Workdir, has_sandbox};

/// Its script uses a library outside the package, as olympiads' scripts do, and adds a line to `runs`.
fn with_script() -> Workdir {
    let workdir = kattis(LEGACY, &[("sample/1.in", "s"), ("secret/notes.txt", "mine")]);
    workdir.write("tools/words", "one\n");
    workdir.write("tools/gen.sh", "rm -rf secret; mkdir -p secret/a secret/b; touch ../../tools/litter\n");
    let script = format!(
        "echo >> '{}'; . ../../tools/gen.sh; cat ../../too?s/words > secret/a/1.in; ln -s ../a/1.in secret/b/1.in",
        workdir.path("runs").display()
    );
    workdir.write("p/data/generator.sh", script);
    workdir
}

#[test]
fn a_script_runs_once_and_on_a_copy() {
    let workdir = with_script();
    let run = judged(&workdir, "");
    assert_eq!((&run["verdict"], case_names(&run)), (&"AC".into(), vec!["sample/1", "secret/a/1", "secret/b/1"]));
    assert_eq!(judged(&workdir, "one")["verdict"], "WA");
    assert_eq!((workdir.read("runs").len(), workdir.read("p/data/secret/notes.txt")), (1, "mine\n".into()));
    assert!(!workdir.path("p/data/secret/a").exists() && !workdir.path("tools/litter").exists());
    assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);

    workdir.write("tools/words", "two\n");
    assert_eq!(judged(&workdir, "two")["verdict"], "WA");
    assert_eq!(workdir.read("runs").len(), 2);
}

#[test]
fn generated_tests_are_hidden_from_the_sandbox_and_made_again_if_lost() {
    let workdir = with_script();
    let validator = format!("echo $1 > '{}'; read said; [ $said = no ] && exit 42", workdir.path("test").display());
    workdir.script("p/output_validators/echo/run", &format!("{validator}; exit 43"));
    workdir.run("--problem p --case secret/a echo no").exits(0);
    let test = workdir.read("test").trim().to_owned();
    workdir.script("peeks", &format!("cat '{test}' || echo no"));
    workdir.run("--problem p --case secret/a ./peeks").exits(1);
    if has_sandbox() {
        workdir.run("--problem p --case secret/a --sandbox ./peeks").exits(0);
    }
    std::fs::remove_file(test).unwrap();
    workdir.run("--problem p --case secret/a echo no").exits(0);
    assert_eq!(workdir.read("runs").len(), 2);
}

#[test]
fn a_script_that_fails_leaves_only_the_samples() {
    let workdir = kattis(LEGACY, &[("sample/1.in", "s")]);
    for (script, cause) in [
        ("echo a > secret/1.in; echo no python2 >&2; exit 4", "data/generate.sh exited with status 4\n  no python2"),
        ("echo a > secret/1.in; cp missing.in secret; true", "a step of data/generate.sh failed"),
        ("true", "data/generate.sh made no *.in file"),
    ] {
        workdir.script("p/data/generate.sh", script);
        workdir.run("--problem p ./solver").refuses(cause);
        workdir.run("--problem p --case secret ./solver").refuses(cause);
        workdir.run("--problem p --case sample ./solver").exits(0);
    }
}

#[test]
fn generators_yaml_is_left_to_bapctools() {
    let workdir = kattis(LEGACY, &[("sample/1.in", "s")]);
    workdir.write("p/generators/generators.yaml", format!("# {}", workdir.path("").display()));
    let path = format!("{}:/usr/bin:/bin", workdir.path("bin").display());
    let run = || Ran::from(workdir.command("--problem p ./solver made").env("PATH", &path).output().unwrap());
    run().refuses("needs BAPCtools' `bt`");
    let upgrade = "[ $1 = upgrade ] && echo upgraded > problem.yaml && exit";
    workdir.script("bin/bt", &format!("{upgrade}\ngrep -q upgraded problem.yaml && echo made > data/secret/1.in"));
    assert!(run().exits(1).stdout.contains("expected made"));
    assert!(!workdir.path("p/data/secret").exists() && workdir.read("p/problem.yaml") == LEGACY);

    // `bt` exits with 1 after a warning too.
    for (summary, status) in [("1 failed, 1 case generated", 2), ("2 cases generated (unique: 1)", 1)] {
        workdir.write("p/generators/changed", summary);
        workdir.script("bin/bt", &format!("echo made > data/secret/1.in; echo 'Generate: {summary}' >&2; exit 1"));
        run().exits(status);
    }
}

#[test]
fn the_hand_written_tests_of_a_repository_are_not_taken_for_all_that_it_lists() {
    let workdir = kattis(LEGACY, &[("secret/1.in", "a"), ("secret/2.in", "b")]);
    let path = format!("{}:/usr/bin:/bin", workdir.path("bin").display());
    let run = || Ran::from(workdir.command("--problem p ./solver made").env("PATH", &path).output().unwrap());
    let listed = format!("# {}\ndata:\n  secret:\n    data:\n", workdir.path("").display());
    let listed = listed + "      - 1: {in: a}\n      - group: {data: {b: {copy: b}}}\n";
    workdir.write("p/generators/generators.yaml", &listed);
    run().exits(0);

    workdir.write("p/generators/generators.yaml", listed + "      - '': random.py {seed}\n");
    run().refuses("needs BAPCtools' `bt`");
    workdir.script("bin/bt", "echo made > data/secret/3.in");
    assert!(run().exits(1).stdout.contains("expected made"));
}

#[test]
fn tests_that_a_script_copies_from_outside_are_all_there_and_current() {
    for is_absolute in [false, true] {
        let workdir = kattis(LEGACY, &[("sample/1.in", "s")]);
        let folder = if is_absolute { workdir.path("hard").display().to_string() } else { "../../hard".into() };
        workdir.script("p/data/generate.sh", &format!("echo a > secret/1.in; cp {folder}/*.in secret"));
        for (word, status) in [("hard", 1), ("easy", 0)] {
            workdir.write("hard/2.in", format!("{word}\n"));
            workdir.run("--problem p ./solver hard").exits(status);
        }
    }
}

#[test]
fn a_script_is_run_if_a_test_or_a_group_that_it_names_is_missing() {
    let workdir = kattis(LEGACY, &[("secret/a/001-small.in", "a"), ("secret/a/002-own.in", "b")]);
    let script = |more: &str| {
        let tools = "group() { :; }; tc() { :; }; tc_manual() { :; }; echo made > secret/a/003-large.in";
        let listed = "group a 10\ntc small random 1\ntc_manual ../manual/own.in\ntc size-$n random $n";
        workdir.script("p/data/generate.sh", &format!("{tools}\n{listed}\n{more}"));
        workdir.run("--problem p ./solver made")
    };
    script("").exits(0);
    for missing in ["tc large random 9", "tc_manual ../manual/large.in", "group b 90"] {
        assert!(script(missing).exits(1).stdout.contains("expected made"), "{missing}");
    }
    script("tc large random 9\nexit 4").refuses("data/generate.sh makes large, which is missing");
}
