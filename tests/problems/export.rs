//! Exported packages: their files, and their validators under `--interactor` and on bare pipes.

use std::fs::{self, File};
use std::io::Write;
use std::process::Stdio;

use crate::common::{REFEREE, Ran, Workdir, eventually, has_tool};
use serde_json::Value;

const PASSER: &str = r#"while read word rest; do [ "$word" = ROUND ] && echo PASS; done; exit 0"#;

fn exported(options: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.run(&format!("export {options} pack")).exits(0);
    workdir
}

fn judged(workdir: &Workdir, group: &str, program: &str) -> Value {
    let problem = format!("--interactor pack/output_validators/referee --convention kattis --tests pack/data/{group}");
    workdir.run(&format!("{problem} --json {program}")).json()
}

fn scores(run: &Value) -> Vec<f64> {
    run["cases"].as_array().unwrap().iter().map(|case| case["score"].as_f64().unwrap()).collect()
}

#[test]
fn the_printed_command_accepts_the_submission_of_every_game() {
    for game in ["word", "boggle", "24"].into_iter().filter(|_| has_tool("g++")) {
        let workdir = Workdir::new();
        let printed = workdir.run(&format!("export --game {game} --cases 2 'my pack'")).exits(0).stdout;
        let command = printed.lines().find_map(|line| line.strip_prefix("  referee ")).unwrap();
        let verified = workdir.run(&format!("{command} --json")).exits(0).json();
        assert_eq!(scores(&verified["submissions"][0]), [100.0; 3], "{game}");
    }
}

#[test]
fn an_export_that_needs_the_judges_c_library_warns() {
    let is_static = cfg!(all(target_os = "linux", target_arch = "x86_64", target_feature = "crt-static"));
    for (format, holds_program) in [("kattis", true), ("domjudge", true), ("gradescope", true), ("handout", false)] {
        let ran = Workdir::new().run(&format!("export --game 24 --cases 1 --format {format} out")).exits(0);
        assert_eq!(ran.stderr.contains("with a C library"), holds_program && !is_static, "{format}: {ran:?}");
    }
}

#[test]
fn a_scoring_package_gives_the_scores_of_the_game_itself() {
    for options in ["word --cases 3", "word --adversary --cases 2", "boggle --rules hasbro --rounds 2", "24 --find one"]
    {
        let workdir = exported(&format!("--scoring --seed 9 --game {options}"));
        workdir.script("passer", PASSER);
        let solvers = [format!("'{REFEREE}' contestant"), "./passer".into()];
        for solver in solvers.iter().take(if options.starts_with("boggle") { 1 } else { 2 }) {
            let direct = workdir.run(&format!("--seed 9 --game {options} --json {solver}")).json();
            let packaged = judged(&workdir, "secret", solver);
            assert_eq!(packaged["verdict"], "AC", "{packaged:#}");
            assert_eq!(scores(&packaged), scores(&direct), "{options} {solver}");
        }
    }
}

#[test]
fn a_pass_fail_package_rejects_all_but_ac() {
    let workdir = exported("--game word --cases 1");
    let solvers = [
        (PASSER, "WA", "PA, score"),
        ("echo hello", "WA", "PE: round 1, line 1"),
        ("exit 0", "WA", "1 more round"),
        ("echo PASS; echo PASS; cat > /dev/null; printf PASS", "WA", "PE: after FINISH"),
        ("exit 5", "RTE", "status 5"),
        ("cat > /dev/null", "ILE", "waiting for input"),
    ];
    for (solver, verdict, message) in solvers {
        workdir.script("solver", solver);
        let case = judged(&workdir, "secret", "./solver")["cases"][0].take();
        assert!(case["verdict"] == verdict && case["message"].as_str().unwrap().contains(message), "{case:#}");
    }
}

#[test]
fn the_sample_is_a_true_play_under_the_packages_rules() {
    let rules = [
        ("word --guesses consistent", "<RULES consistent 1006"),
        ("boggle --rules hasbro", "<RULES hasbro 3 1000"),
        ("24 --target 10 --max-misses 7", "<RULES 10 all 7"),
    ];
    for (options, line) in rules {
        let workdir = exported(&format!("--seed 987654321 --cases 1 --game {options}"));
        let interaction = workdir.read("pack/data/sample/1.interaction");
        assert!(interaction.lines().any(|said| said == line) && interaction.contains("\n>GUESS "), "{interaction}");
        let side = |mark| -> String {
            interaction.lines().filter_map(|line| line.strip_prefix(mark)).flat_map(|line| [line, "\n"]).collect()
        };
        workdir.write("moves", side('>'));
        workdir.script("solver", "cat moves; cat > heard");
        assert_eq!(judged(&workdir, "sample", "./solver")["verdict"], "AC");
        assert_eq!(workdir.read("heard"), side('<'));
        assert!(!workdir.read("pack/data/sample/1.in").contains("987654321"));
    }
}

#[test]
fn the_validator_takes_any_number_of_moves_while_nobody_reads_its_answers() {
    let workdir = exported("--game 24 --hand '4 6'");
    let mut validator = workdir.program(workdir.path("pack/output_validators/referee/run"));
    validator.args(["pack/data/secret/1.in", "pack/data/secret/1.ans", "./"]);
    let mut validator = validator.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut input = validator.stdin.take().unwrap();
    std::thread::spawn(move || input.write_all(("GUESS 4*6\n".repeat(100_000) + "PASS").as_bytes()));
    eventually("the validator ends", || validator.try_wait().unwrap().is_some());
    assert_eq!(validator.wait().unwrap().code(), Some(42));
    assert_eq!(workdir.read("judgemessage.txt"), "AC, score 100.00\n");
}

#[test]
fn a_damaged_case_fails_both_validators() {
    let workdir = exported("--game 24 --hand '3C 3D 8C 8D'");
    let (name, case) = ("pack/data/secret/1.in", workdir.read("pack/data/secret/1.in"));
    let validate = |case: &str| -> Ran {
        let input = File::open(workdir.write(name, case)).unwrap();
        workdir.program(workdir.path("pack/input_validators/referee/run")).stdin(input).output().unwrap().into()
    };
    validate(&case).exits(42);
    validate(&format!("{case}junk\n")).refuses("text after the end");
    validate(&case.replace("8D", "99")).refuses("line 8");
    assert_eq!(judged(&workdir, "secret", "true")["verdict"], "JE");
}

#[test]
fn limits_and_bounds_are_those_of_the_cases() {
    let workdir = exported("--game 24 --cases 10 --rounds 40 --memory-limit 1G");
    assert!(workdir.read("pack/problem.yaml").contains("validation: custom interactive\nlimits:\n  memory: 1024\n"));
    assert_eq!(workdir.read("pack/domjudge-problem.ini"), "timelimit = 10\n");
    assert!(workdir.read("pack/data/secret/01.in").contains("\ncase 1\n"));
    let statement = workdir.read("pack/problem_statement/problem.en.tex");
    for bound in [r"r \le 40$", r"c \le 5$", r"\texttt{RULES 24 all}"] {
        assert!(statement.contains(bound) && !statement.contains('@'), "{bound}: {statement}");
    }
}

#[test]
fn nothing_is_overwritten_and_a_refusal_writes_nothing() {
    let workdir = Workdir::new();
    workdir.write("pack/problem.yaml", "mine");
    workdir.run("export --game word pack").refuses("pack is not empty");
    workdir.run("export --game word pack/problem.yaml").refuses("cannot use the folder");
    assert_eq!(workdir.read("pack/problem.yaml"), "mine");
    assert_eq!(fs::read_dir(workdir.path("pack")).unwrap().count(), 1);

    workdir.run("export new").refuses("--game");
    workdir.run("export --game word --wall-limit 5 new").refuses("--wall-limit");
    workdir.run("export --interactor x --convention kattis --tests . new").refuses("--interactor");
    workdir.run("export --game word --dict absent new").refuses("absent");
    workdir.run("export --game word --max-misses 0 new").refuses("too tight");
    assert!(!workdir.path("new").exists());
}

#[test]
fn every_package_passes_verify_and_domjudge_takes_only_one_that_is_interactive_there() {
    if !has_tool("g++") {
        return;
    }
    for (options, is_for_domjudge) in [("", true), ("--scoring", false), ("--scoring --format domjudge", true)] {
        let workdir = Workdir::new();
        workdir.run(&format!("export --game word --words host,our,hour --cases 2 {options} p")).exits(0);
        let direct = workdir.run("--game word --words host,our,hour --cases 2 --json p/submissions/accepted").json();
        let verified = workdir.run("verify --json p").exits(0).json();
        let expected = if options.is_empty() { &100.0.into() } else { &direct["score"] };
        assert_eq!(&verified["submissions"][0]["score"], expected, "{options}");
        // DOMjudge compares the whole value, and refuses a time limit that is no number.
        assert_eq!(workdir.read("p/problem.yaml").contains("validation: custom interactive\n"), is_for_domjudge);
        assert_eq!(workdir.path("p/.timelimit").exists(), !is_for_domjudge);
    }
}
