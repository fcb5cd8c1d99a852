//! A crash is traced to a line of the contestant's own code, in every language.

use crate::common::misbehave::{GAME, assert_case};
use crate::common::{Workdir, has_sandbox, has_tool};
use serde_json::Value;

#[track_caller]
fn assert_crash(case: &Value, place: &str, function: &str, cause: &str) {
    let crash = &case["explanation"]["crash"];
    assert_eq!(case["verdict"], "RTE", "{case}");
    assert_eq!(format!("{}:{}", crash["file"].as_str().unwrap_or_default(), crash["line"]), place, "{case}");
    assert_eq!(crash["function"], function, "{case}");
    assert!(crash["cause"].as_str().unwrap().contains(cause), "{case}");
}

fn judge(workdir: &Workdir, options: &str, file: &str, source: &str) -> Value {
    workdir.write(file, source);
    workdir.run(&format!("{GAME} --json {options} {file}")).exits(1).json()["cases"][0].take()
}

const PYTHON: &str = "import json, sys
def play():
    print(*range(100), sep='\\n', file=sys.stderr)
    json.loads('')
play()";
const JAVA: &str = r#"class Crash {
    static int play() { return Integer.parseInt("x"); }
    public static void main(String[] arguments) { play(); }
}"#;
const GO: &str = r#"package main
import "strings"
func play() { strings.Repeat("a", -1) }
func main() { play() }"#;
const NODE: &str = "const fs = require('fs');\nfunction play() { fs.readFileSync('absent'); }\nplay();";

#[test]
fn a_trace_gives_the_own_frame_and_the_message() {
    let workdir = Workdir::with_misbehave();
    for (tool, starter, file, source, line, function, cause) in [
        ("python3", "", "crash.py", PYTHON, 4, "play", "JSONDecodeError"),
        ("pypy3", "pypy3", "crash.py", PYTHON, 4, "play", "JSONDecodeError"),
        ("javac", "", "Crash.java", JAVA, 2, "Crash.play", "NumberFormatException"),
        ("go", "", "crash.go", GO, 3, "play", "negative Repeat count"),
        ("node", "", "crash.js", NODE, 2, "play", "ENOENT"),
    ] {
        if has_tool(tool) {
            let case = judge(&workdir, starter, file, source);
            assert_crash(&case, &format!("{file}:{line}"), function, cause);
            assert_case(&case, "RTE", cause);
        }
    }
}

#[test]
fn the_reason_in_a_ranking_is_the_exception() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::with_misbehave();
    workdir.write("class/ada.py", "import no_such_module\n");
    let ranking = workdir.run(&format!("grade {GAME} --no-sandbox --out results class")).stdout;
    let csv = workdir.run("report --format csv results").exits(0).stdout;
    for report in [ranking, csv] {
        assert!(report.contains("ModuleNotFoundError: No module named 'no_such_module'"), "{report}");
    }
}

const OVERRUN: &str = "#include <stdlib.h>
int fill(int *table, int size) {
    for (int i = 0; i >= 0; i++) table[i] = size;
    return table[size];
}
int main(int count, char **arguments) { return fill(malloc(8), count); }";
const VECTOR: &str = "#include <vector>
struct Solver { int play(std::vector<int> &left) { return left.at(3); } };
int main() { std::vector<int> left; return Solver().play(left); }";
const RUST: &str = "fn play(left: &[u8]) -> u8 {\n left[std::env::args().count()] }\nfn main() { play(&[]); }";
const PASCAL: &str = "procedure Play(p: PLongInt);\nbegin\n p^ := 1\nend;\nbegin Play(nil) end.";

#[test]
fn a_compiled_program_is_played_again_with_symbols() {
    let workdir = Workdir::with_misbehave();
    for (tool, file, source, message, line, function, cause) in [
        ("gcc", "crash.c", OVERRUN, "killed by SIGSEGV", 3, "fill", "heap-buffer-overflow: WRITE of size 4"),
        ("g++", "crash.cpp", VECTOR, "killed by SIGABRT", 2, "Solver::play", "uncaught std::out_of_range"),
        ("rustc", "crash.rs", RUST, "exited with status 101", 2, "play", "index out of bounds"),
        ("fpc", "crash.pas", PASCAL, "exited with status 216", 3, "PLAY", "bad memory access"),
    ] {
        if has_tool(tool) {
            let case = judge(&workdir, "", file, source);
            assert_crash(&case, &format!("{file}:{line}"), function, cause);
            assert_case(&case, "RTE", message);
        }
    }
}

#[test]
fn only_the_first_crash_is_played_again_and_a_class_keeps_it() {
    let workdir = Workdir::new();
    workdir.write("class/ada/crash.c", OVERRUN);
    let sandbox = if has_sandbox() { "" } else { "--no-sandbox" };
    workdir.run(&format!("grade --game 24 --cases 3 -j 3 {sandbox} --out results class")).exits(0);
    let class = workdir.run("report --format json results").json();
    let cases = class["submissions"][0]["cases"].as_array().unwrap();
    assert_crash(&cases[0], "crash.c:3", "fill", "heap-buffer-overflow");
    assert!(cases[1..].iter().all(|case| case["verdict"] == "RTE" && case["explanation"]["crash"].is_null()));
    assert!(workdir.path("results/submissions/ada/1.txt").exists());
}

#[test]
fn the_debug_build_finds_what_the_fast_one_survives() {
    let workdir = Workdir::with_misbehave();
    workdir.write(
        "lucky.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main(int count, char **words) {
            volatile char *one = malloc(1); if (count == 2) one[count] = 1; puts(\"GUESS double\\nGUESS our\"); }",
    );
    workdir.run(&format!("{GAME} lucky.c argument")).exits(0);
    workdir.run(&format!("{GAME} --debug lucky.c")).exits(0);
    let case = workdir.run(&format!("{GAME} --time-limit 1 --debug --json lucky.c argument")).json()["cases"][0].take();
    assert_crash(&case, "lucky.c:4", "main", "heap-buffer-overflow");
    assert_eq!(case["limits"]["cpu_ms"], 10_000);
    assert!(case["explanation"]["again"].as_str().unwrap().contains(" --debug "));
    assert!(!case["explanation"]["stderr"].to_string().contains("Shadow"));
}

#[test]
fn a_crash_keeps_its_path_in_a_folder_that_is_named_after_the_referee() {
    if has_tool("python3") {
        let workdir = Workdir::new();
        workdir.write("referee-homework/src/word.py", "1 / 0");
        let mut run = workdir.command("--game word --case 1 --json src/word.py");
        let ran = crate::common::Ran::from(run.current_dir(workdir.path("referee-homework")).output().unwrap());
        assert_crash(&ran.json()["cases"][0], "src/word.py:1", "<module>", "ZeroDivisionError");
    }
}
