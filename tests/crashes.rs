//! A crash is traced to a line of the contestant's own code, in every language.

mod common;

use common::misbehave::{GAME, assert_case};
use common::{Desk, has_tool};
use serde_json::Value;

#[track_caller]
fn assert_crash(case: &Value, place: &str, function: &str, cause: &str) {
    let crash = &case["explanation"]["crash"];
    assert_eq!(case["verdict"], "RTE", "{case}");
    assert_eq!(format!("{}:{}", crash["file"].as_str().unwrap_or_default(), crash["line"]), place, "{case}");
    assert_eq!(crash["function"], function, "{case}");
    assert!(crash["cause"].as_str().unwrap().contains(cause), "{case}");
}

fn judge(desk: &Desk, options: &str, file: &str, source: &str) -> Value {
    desk.write(file, source);
    desk.run(&format!("{GAME} --json {options} {file}")).exits(1).json()["cases"][0].take()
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
    let desk = Desk::with_misbehave();
    for (tool, starter, file, source, line, function, cause) in [
        ("python3", "", "crash.py", PYTHON, 4, "play", "JSONDecodeError"),
        ("pypy3", "pypy3", "crash.py", PYTHON, 4, "play", "JSONDecodeError"),
        ("javac", "", "Crash.java", JAVA, 2, "Crash.play", "NumberFormatException"),
        ("go", "", "crash.go", GO, 3, "play", "negative Repeat count"),
        ("node", "", "crash.js", NODE, 2, "play", "ENOENT"),
    ] {
        if has_tool(tool) {
            let case = judge(&desk, starter, file, source);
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
    let desk = Desk::with_misbehave();
    desk.write("class/ada.py", "import no_such_module\n");
    let ranking = desk.run(&format!("grade {GAME} --no-sandbox --out results class")).stdout;
    let csv = desk.run("report --format csv results").exits(0).stdout;
    for report in [ranking, csv] {
        assert!(report.contains("ModuleNotFoundError: No module named 'no_such_module'"), "{report}");
    }
}
