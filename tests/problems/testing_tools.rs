//! Judges that contestants are given: those that start the solver themselves, or give their verdict in words.

use serde_json::{Value, json};

use crate::common::misbehave::assert_case;
use crate::common::{Workdir, has_tool};

/// As an ICPC tool does, it starts the solver through a shell, checks that it still runs, and exits with 0 either way.
const TOOL: &str = r#"
import subprocess, sys
assert sys.argv[1] == "-f"
number = int(open(sys.argv[2]).read())
with subprocess.Popen(" ".join(sys.argv[3:]), shell=True, stdin=-1, stdout=-1, text=True) as solver:
    print(number, file=solver.stdin, flush=True)
    assert solver.poll() is None
    answer = int(solver.stdout.readline())
    print("Success." if answer == 2 * number else f"Wrong: {answer}")
    print("Exit code:", solver.wait())
"#;
/// As an AtCoder tester does, it reads the test from stdin and starts the solver directly.
const TESTER: &str =
    r#"read n; got=$(echo $n | "$1"); [ "$got" = $((2 * n)) ] || got=0; echo "Score = ${got}000000000" >&2"#;
const DOUBLE: &str = "read n; echo $((2 * n))";
const WITH_TOOL: &str = "--interactor 'python3 tool.py -f {input} {solver}' --accept ^Success --tests tests";

fn problem() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("tests/1.in", "4\n");
    workdir.write("tool.py", TOOL);
    workdir.script("tester", TESTER);
    workdir.script("double", DOUBLE);
    workdir
}

#[track_caller]
fn case(workdir: &Workdir, options: &str, solver: &str) -> Value {
    workdir.script("solver", solver);
    workdir.run(&format!("{options} --json ./solver")).json()["cases"][0].take()
}

#[test]
fn the_solver_that_a_tool_starts_is_held_to_its_limits_and_blamed_for_its_own_faults() {
    if !has_tool("python3") {
        return;
    }
    let workdir = problem();
    for (solver, verdict, message) in [
        (DOUBLE, "AC", "Success."),
        ("echo 9", "WA", "Wrong: 9"),
        ("echo nine", "WA", "ValueError"),
        ("exit 0", "WA", "ValueError"),
        ("exit 3", "RTE", "status 3"),
        ("echo 8; kill -SEGV $$", "RTE", "SIGSEGV"),
        ("while :; do :; done", "TLE", "CPU limit"),
        // The tool dies of the garbage and hangs up, and only then does the solver fail.
        ("read n; echo nine; read more || exit 1", "WA", "ValueError"),
    ] {
        assert_case(
            &case(&workdir, &format!("{WITH_TOOL} --time-limit 0.3 --wall-limit 30"), solver),
            verdict,
            message,
        );
    }
    assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);
}

#[test]
#[cfg(target_os = "linux")]
fn a_deadlock_with_a_tool_is_seen_at_once() {
    if !has_tool("python3") {
        return;
    }
    let (workdir, options) = (problem(), format!("{WITH_TOOL} --wall-limit 20"));
    let lazy = case(&workdir, &options, "exec python3 -c 'import sys; print(8); sys.stdin.read()'");
    assert_case(&lazy, "ILE", "\"8\" is still in its output buffer");
    // Here the tool has stopped reading, and waits for the solver's exit.
    assert_case(&case(&workdir, &options, "read n; echo 9; read more"), "WA", "Wrong: 9");
    assert_case(&case(&workdir, &options, "read n; echo 8; read more"), "ILE", "deadlock");
}

#[test]
fn a_judge_sees_how_the_solver_ended_and_gives_it_arguments() {
    let workdir = problem();
    workdir.script("judge", r#"got=$("$1" 'two words' </dev/null); echo $? >status; [ "$got" = 'two words' ]"#);
    for (ending, verdict, status) in
        [("exit 0", "AC", "0\n"), ("exit 7", "RTE", "7\n"), ("kill -ABRT $$", "RTE", "134\n")]
    {
        let solver = format!(r#"echo "$1"; {ending}"#);
        assert_case(&case(&workdir, "--interactor './judge {solver}' --tests tests", &solver), verdict, "");
        assert_eq!(workdir.read("status"), status);
    }
}

#[test]
fn a_judge_may_start_the_solver_several_times_in_a_row_or_at_once() {
    let workdir = problem();
    workdir.script("in-turn", "read n; for round in 1 2 3; do n=$(echo $n | $1); done; [ $n = 32 ]");
    workdir.script("at-once", "[ $($1 | $1 | $1) = 32 ]");
    for judge in ["in-turn", "at-once"] {
        let options = format!("--interactor './{judge} {{solver}}' --tests tests");
        assert_case(&case(&workdir, &options, DOUBLE), "AC", "");
        assert_case(&case(&workdir, &options, "read n; echo $((n + 1))"), "WA", "");
        assert_case(&case(&workdir, &options, "read n; [ $n != 8 ] && echo $((2 * n))"), "RTE", "status 1");
    }
}

#[test]
fn the_stand_in_works_from_a_long_path_with_spaces() {
    let workdir = problem();
    let temporary = workdir.temporary().join("a long name ".repeat(12));
    std::fs::create_dir(&temporary).unwrap();
    workdir.script("my judge", r#"[ "$(sh -c "$*")" = 8 ]"#);
    let mut command = workdir.command(r#"--interactor '"./my judge" {solver}' --tests tests ./double"#);
    crate::common::Ran::from(command.env("TMPDIR", temporary).output().unwrap()).exits(0);
}

#[test]
fn a_class_is_graded_with_a_tool() {
    if !crate::common::has_sandbox() {
        return;
    }
    let workdir = problem();
    workdir.script("class/right", DOUBLE);
    workdir.script("class/wrong", "echo 9");
    let graded = workdir.run("grade --interactor tester --convention atcoder --tests tests --out out --json class");
    let submissions = graded.json()["submissions"].take();
    assert_eq!([&submissions[0]["verdict"], &submissions[1]["verdict"]], ["AC", "WA"]);
}

#[test]
fn an_atcoder_tester_gives_the_score_and_rejects_with_zero() {
    let workdir = problem();
    workdir.write("in/0000.txt", "4\n");
    workdir.write("in/0001.txt", "5\n");
    let options = "--interactor tester --convention atcoder --tests in";
    let run = workdir.run(&format!("{options} --json ./double")).exits(0).json();
    assert_eq!(json!([run["cases"][1]["name"], run["cases"][1]["score"], run["score"]]), json!(["0001", 1e10, 9e9]));
    assert_case(&case(&workdir, options, "echo 'Score = 5' >&2; echo 9"), "WA", "Score = 0");
    let one = workdir.run("--interactor tester --convention atcoder --tests in/0001.txt --json ./double").json();
    assert_eq!(one["score"], 1e10);

    let table = workdir.run(&format!("{options} ./double")).stdout;
    assert!(table.contains(" 10,000,000,000 ") && table.contains("score 9,000,000,000 "), "{table}");

    workdir.script("tester", "$1");
    assert_case(&case(&workdir, options, DOUBLE), "JE", "printed no \"Score = \"");
}

#[test]
fn placeholders_name_the_files_and_patterns_read_the_verdict() {
    let workdir = problem();
    workdir.write("tests/1.ans", "8\n");
    let judge = r#"[ $# = 2 ] || exit 9; cat "${2#--in=}"; read got; echo 'cost 1, cost 2' >&2
                   [ $got = $(cat "$1") ] && echo "AC, cost $got.5" >&2 || echo WA >&2"#;
    workdir.script("judge", judge);
    let options = "--interactor './judge {answer} --in={input}' --tests tests";
    let scored = format!(r"{options} --accept ^AC --score 'cost ([\d.]+)'");
    assert_eq!(case(&workdir, &scored, DOUBLE)["score"], 8.5);
    std::fs::rename(workdir.path("tests/1.ans"), workdir.path("tests/1.out")).unwrap();
    assert_eq!(case(&workdir, &scored, DOUBLE)["score"], 8.5);
    assert_case(&case(&workdir, &scored, "echo 9"), "WA", "WA");
    assert_case(&case(&workdir, &format!("{options} --accept ^AC --score 'none (.)'"), DOUBLE), "JE", "--score");

    workdir.script("judge", "echo 4; read got; echo $got >&2; exit 42");
    let options = "--interactor judge --convention kattis --accept '^8$' --tests tests";
    assert_case(&case(&workdir, options, DOUBLE), "AC", "");
    assert_case(&case(&workdir, options, "echo 9"), "WA", "9");
}

#[test]
fn a_tool_that_rejects_garbage_by_its_status_and_a_wrong_answer_in_words_gives_wa() {
    let (workdir, options) = (problem(), "--interactor './judge {solver}' --tests tests");
    workdir.script("judge", "case $($1) in 8) echo 'Error: 0.0';; ?) echo '[*] Wrong Answer';; *) exit 1;; esac");
    assert_case(&case(&workdir, options, DOUBLE), "AC", "");
    assert_case(&case(&workdir, options, "echo 9"), "WA", "Wrong Answer");
}

/// The command that a hint gives, without the program's name.
#[track_caller]
fn advised(text: &str) -> &str {
    text.split_once("run: referee ").unwrap_or_else(|| panic!("no command in: {text}")).1.lines().next().unwrap()
}

#[test]
fn the_refusals_lead_to_a_command_that_works() {
    if !has_tool("python3") {
        return;
    }
    let workdir = problem();
    let first = workdir.run("--interactor tool.py --tests tests ./double").exits(2).stderr;
    let second = workdir.run(advised(&first)).exits(2).stderr;
    assert!(second.contains("stdout: Wrong: ") && second.contains("--accept '^Success'"), "{second}");
    workdir.run(advised(&second)).exits(0);

    workdir.write("tests/1.ans", "8\n");
    let talk = r#"read n <"$1"; echo $n; read got"#;
    for (judge, convention) in [
        (format!(r#"{talk}; [ $got = 8 ] && exit 42; exit 43"#), "kattis"),
        (format!(r#"{talk}; [ $got = 8 ] && exit; echo wrong answer >&2; exit 1"#), "testlib"),
        (r#"read n; exec 4>"$2" 3<"$1"; echo $n >&4; read got <&3; echo $((got == 8))"#.into(), "cms"),
        (TESTER.into(), "atcoder"),
    ] {
        workdir.script("judge", &judge);
        let refusal = workdir.run("--interactor judge --tests tests ./double").exits(2).stderr;
        assert!(refusal.contains(&format!("fits --convention {convention},")), "{refusal}");
        workdir.run(advised(&refusal)).exits(0);
    }
    assert_eq!([workdir.read("tests/1.in"), workdir.read("tests/1.ans")], ["4\n", "8\n"]);

    for convention in ["kattis", "testlib"] {
        let failed = case(&workdir, &format!("--interactor tool.py --convention {convention} --tests tests"), DOUBLE);
        let hint = failed["explanation"]["hint"].as_str().unwrap();
        assert!(advised(hint).contains("'tool.py -f {input} {solver}' --convention exit --tests"), "{failed}");
    }
}

#[test]
fn bad_options_get_one_clear_error() {
    let workdir = problem();
    workdir.script("idle", "echo 'usage: idle FILE'");
    for (options, cause) in [
        ("'./tester {solvr}'", "unknown placeholder {solvr}; the known ones are {solver}, {input}"),
        ("'{solver} x'", "must start with a program"),
        ("'./tester {solver}' --accept '('", "for --accept: not a regular expression"),
        ("'./tester {solver}' --score Score", "put the number in brackets"),
        ("'./tester {solver}' --accept Score", "--accept Score also matches"),
        ("'./tester {solver}' --processes 2", "--processes goes with --convention cms"),
        ("'./tester {solver}' --include tester", "--include takes a folder"),
        ("'./tester {input}' --convention atcoder", "needs {solver} too"),
        ("'./tester {input}' --convention cms", "takes no placeholder"),
        ("'./idle {solver}'", "the judge never started the solver\nit printed:\n  stdout: usage: idle FILE"),
        ("idle", "none of kattis, testlib"),
    ] {
        workdir.run(&format!("--tests tests --interactor {options} ./double")).refuses(cause);
    }
}

#[test]
fn a_judge_that_dies_of_its_own_bug_gives_je() {
    if !has_tool("python3") {
        return;
    }
    let workdir = problem();
    for (ending, convention, solver, verdict, message) in [
        ("prnt(got)", "codejam", DOUBLE, "JE", "NameError"),
        ("open('absent')", "testlib", DOUBLE, "JE", "FileNotFoundError"),
        ("got.size", "exit", DOUBLE, "JE", "AttributeError"),
        ("int(got)", "codejam", "echo eight", "WA", "ValueError"),
        ("input()", "testlib", DOUBLE, "WA", "EOFError"),
        ("re.match('8', got).group()", "codejam", "echo 9", "WA", "AttributeError"),
        ("eval(got)", "codejam", "echo eight", "WA", "NameError"),
    ] {
        let judge = format!("import re\nprint(4, flush=True)\ngot = input()\nassert len(got) < 6\n{ending}\n");
        workdir.write("judge.py", judge);
        let options = format!("--interactor judge.py --convention {convention} --cases 1");
        assert_case(&case(&workdir, &options, solver), verdict, message);
    }
}

#[test]
fn a_traceback_after_the_words_of_success_rejects() {
    let workdir = Workdir::new();
    let rounds = r#"[ "$(echo 1 | "$@")" = 2 ] || exit 1; echo Success.
[ "$(echo 2 | "$@")" = 4 ] || printf 'Traceback (most recent call last):\nAssertionError\n' >&2"#;
    workdir.script("tool", rounds);
    for (solver, verdict) in [("read n; echo $((2 * n))", "AC"), ("read n; echo 2", "WA")] {
        workdir.script("solver", solver);
        let run = workdir.run("--interactor './tool {solver}' --accept ^Success --cases 1 --json ./solver").json();
        assert_eq!(run["verdict"], verdict);
    }
}

/// `--accept` reads only stdout and stderr, so suggesting it alone would give a right solver WA.
#[test]
fn a_judge_that_writes_its_verdict_to_a_file_is_told_to_print_it() {
    let workdir = problem();
    workdir.script("judge", r#"cat "$1"; read n; if [ "$n" = 8 ]; then echo "AC"; else echo "WA"; fi >"$2""#);
    workdir.run("--interactor './judge {input} {output}' --tests tests ./double").refuses("write /dev/stderr in place");
    let advised = "--interactor './judge {input} /dev/stderr' --accept ^AC --tests tests";
    assert_case(&case(&workdir, advised, DOUBLE), "AC", "");
    assert_case(&case(&workdir, advised, "read n; echo 9"), "WA", "");
}
