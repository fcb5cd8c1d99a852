//! Folders that are nearly packages, and DMOJ's problems.

use std::fs;
use std::io::Write;

use crate::common::package::{LEGACY, MODERN, add_solver, c_solver, case_names, judged, kattis, summary};
use crate::common::{Workdir, has_tool};

const ONE_TEST: &[(&str, &str)] = &[("secret/1.in", "a")];

#[test]
fn a_validator_and_tests_need_no_manifest() {
    let workdir = kattis(LEGACY, &[("secret/1.in", "a"), ("sample/1.interaction", "<a")]);
    fs::remove_file(workdir.path("p/problem.yaml")).unwrap();
    let notes = workdir.run("--problem p ./solver").exits(0).stderr;
    assert!(notes.contains("taken to be interactive") && notes.contains("data/sample/1.interaction"), "{notes}");
    workdir.write("p/data/testdata.yaml", "accept_score: 5");
    workdir.run("--problem p ./solver").refuses("needs a problem.yaml");
    workdir.run("--problem p ./solver").refuses("referee --interactor p/data/sample/1.interaction SOLVER");

    fs::remove_dir_all(workdir.path("p/data")).unwrap();
    workdir.run("--problem p ./solver").refuses("no tests; put *.in files into data/secret");
    workdir
        .run("--problem p ./solver")
        .refuses("--interactor p/output_validators/echo --convention kattis --tests FOLDER");
    workdir.write("p/sample/1.in", "s\n");
    workdir.write("p/attachments/1.in", "x\n");
    workdir.run("--problem p ./solver").refuses("The samples give no verdict");
    workdir.write("p/secret/1.in", "a\n");
    let run = judged(&workdir, "a");
    assert_eq!((summary(&run), case_names(&run)), ("WA 0: ".into(), vec!["sample/1", "secret/1"]));
}

#[test]
fn a_validator_that_only_checks_an_output_is_not_taken_for_an_interactor() {
    let workdir = kattis(LEGACY, ONE_TEST);
    fs::remove_file(workdir.path("p/problem.yaml")).unwrap();
    workdir.script("p/output_validators/echo/run", r#"cmp - "$2" && exit 42; exit 43"#);
    workdir.run("--problem p ./solver").refuses("its validator writes nothing to a solver");
}

#[test]
fn a_scored_problem_without_a_manifest_never_gives_the_full_score_for_less() {
    let workdir = kattis(LEGACY, &[("secret/1.in", "a 20")]);
    fs::remove_file(workdir.path("p/problem.yaml")).unwrap();
    assert_eq!(judged(&workdir, "")["verdict"], "JE");
    workdir.write("p/output_validators/echo/validate.h", "void accept_with_score(double);");
    assert_eq!(judged(&workdir, "a")["verdict"], "WA");

    workdir.write("p/output_validators/echo/main.cpp", "accept_with_score(20);");
    let command = "--interactor p/output_validators/echo --convention kattis --tests p/data";
    workdir.run("--problem p ./solver").refuses("its validator gives scores");
    workdir.run("--problem p ./solver").refuses(command);
}

#[test]
fn a_problem_of_code_jam_is_refused_with_the_command_that_plays_it() {
    let workdir = Workdir::new();
    workdir.write("p/problem.yaml", "author: Google\nvalidation: custom interactive");
    workdir.script("p/output_validators/validator/judge", r#"echo "set$1"; read word; [ "$word" = set0 ]"#);
    add_solver(&workdir);
    let interactor = "p/output_validators/validator/judge 0";
    workdir.run("--problem p ./solver").refuses(&format!("referee --interactor '{interactor}' --convention codejam"));
    workdir.run(&format!("--interactor '{interactor}' --convention codejam ./solver")).exits(0);
    workdir.write("p/problem.yaml", "validation: custom interactive");
    assert!(!workdir.run("--problem p ./solver").exits(2).stderr.contains("--interactor"));
}

#[test]
fn loose_files_and_a_python_package_are_one_validator() {
    if !has_tool("python3") {
        return;
    }
    let check = "import sys\nprint('a', flush=True)\nsys.exit(42 if input() == 'a' else 43)\n";
    for (metadata, files) in [
        (LEGACY, &[("output_validators/v.py", "import core"), ("output_validators/core.py", check)]),
        (MODERN, &[("output_validator/__main__.py", "from . import core"), ("output_validator/core.py", check)]),
    ] {
        let workdir = kattis(metadata, ONE_TEST);
        fs::remove_dir_all(workdir.path("p/output_validators")).unwrap();
        files.iter().for_each(|(name, code)| drop(workdir.write(&format!("p/{name}"), code)));
        assert_eq!([&judged(&workdir, "")["verdict"], &judged(&workdir, "a")["verdict"]], ["AC", "WA"]);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_the_closest_command() {
    let workdir = kattis(&format!("{LEGACY}novelty: 1"), ONE_TEST);
    let command = "--interactor p/output_validators/echo --convention kattis --tests p/data";
    workdir.run("--problem p ./solver").refuses(&format!("referee {command} SOLVER"));
    workdir.run(&format!("{command} ./solver")).exits(0);
    workdir.write("p/problem.yaml", "validation: custom");
    assert!(!workdir.run("--problem p ./solver").exits(2).stderr.contains("--interactor"));

    workdir.write("q/src/interactor.cpp", "");
    workdir.write("q/tests/1.in", "");
    workdir
        .run("--problem q ./solver")
        .refuses("--interactor q/src/interactor.cpp --convention testlib --tests q/tests");

    workdir.write("r/secret/1.in", "");
    workdir.write("r/validator/validate.cpp", "");
    workdir.run("--problem r ./solver").refuses("--interactor JUDGE --tests r/secret SOLVER");
    workdir.write("r/validator/validate.h", "42 43 judgemessage.txt");
    workdir.write("r/include/cpp/runner.cpp", "");
    let command = "--interactor r/validator/validate.cpp --convention kattis --include r/include --tests r/secret";
    workdir.run("--problem r ./solver").refuses(command);
}

/// Its tests are in an archive, and test N holds N. The interactor never flushes, and writes to OUTPUT.
fn dmoj(keys: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("p/init.yml", format!("archive: t.zip\ninteractive: {{files: judge.c, type: testlib}}\n{keys}"));
    let judge = r#"#include <stdio.h>
        int main(int count, char **paths) {
            int sent = 0, got = 0;
            fscanf(fopen(paths[1], "r"), "%d", &sent);
            fputs("log", fopen(paths[2], "w"));
            printf("%d\n", sent);
            return scanf("%d", &got) != 1 || got != sent;
        }"#;
    workdir.write("p/judge.c", judge);
    let mut zip = zip::ZipWriter::new(fs::File::create(workdir.path("p/t.zip")).unwrap());
    for number in 1..=4 {
        zip.start_file(format!("{number}.in"), zip::write::SimpleFileOptions::default()).unwrap();
        writeln!(zip, "{number}").unwrap();
    }
    zip.finish().unwrap();
    add_solver(&workdir);
    workdir
}

#[test]
fn dmoj_has_points_batches_and_pretests() {
    let plain = dmoj("points: 10\ntest_cases: [{in: 1.in, points: 30}, {in: 2.in}]");
    assert_eq!([summary(&judged(&plain, "")), summary(&judged(&plain, "1"))], ["AC 40: ", "PA 10: "]);
    let workdir = dmoj(
        "test_cases: [{in: 1.in, points: 0}, {points: 30, batched: [{in: 2.in}, {in: 3.in}]}, \
         {points: 70, batched: [{in: 4.in}], dependencies: [1]}]",
    );
    for (wrong, expected) in [
        ("", "AC 100: case1 AC 0, batch1 AC 30, batch2 AC 70"),
        ("4", "PA 30: case1 AC 0, batch1 AC 30, batch2 WA 0"),
        ("3", "PA 0: case1 AC 0, batch1 WA 0, batch2 WA 0"),
        ("1", "WA 0: case1 WA 0, batch1 WA 0, batch2 WA 0"),
    ] {
        assert_eq!(summary(&judged(&workdir, wrong)), expected, "{wrong}");
    }
}

#[test]
fn dmoj_may_spare_a_solver_the_flush() {
    for (key, status) in [("unbuffered: True", 0), ("", 1)] {
        let workdir = dmoj(&format!("test_cases: [{{in: 1.in, points: 1}}]\n{key}"));
        workdir.write("mine.c", c_solver(r#"puts(word); scanf("%98s", word); exit(0);"#));
        workdir.run("--problem p mine.c").exits(status);
    }
}

#[test]
fn what_dmoj_does_otherwise_is_refused() {
    for (keys, cause) in [
        ("test_cases: [{in: 9.in, points: 1}]", "init.yml: there is no 9.in"),
        ("test_cases: [{in: 1.in}]", "entry 1 of `test_cases` needs `points`"),
        ("test_cases: [{points: 1, batched: [{in: 1.in}], dependencies: [1]}]", "no earlier batch 1"),
        ("generator: gen.cpp", "unknown field `generator`"),
        ("", "expected a list of cases"),
    ] {
        dmoj(keys).run("--problem p ./solver").refuses(cause);
    }
}
