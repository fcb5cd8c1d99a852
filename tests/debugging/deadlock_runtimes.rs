//! Runtimes with threads and timers of their own: a deadlock is found at once, and never where there is none.
#![cfg(target_os = "linux")]

use crate::common::misbehave::{GAME, assert_case};
use crate::common::{Workdir, has_tool, project_file};

const JAVA: &str = r#"import java.io.*;
class Stuck { public static void main(String[] arguments) throws IOException {
    new PrintWriter(System.out).println("GUESS " + "book".substring(arguments.length));
    while (System.in.read() >= 0) {}
} }"#;
const GO: &str = r#"package main
import ("bufio"; "fmt"; "io"; "os"; "runtime")
func main() {
    out := bufio.NewWriter(os.Stdout)
    defer out.Flush()
    runtime.GC()
    fmt.Fprintln(out, "GUESS", "book")
    io.ReadAll(os.Stdin)
}"#;
const NODE: &str = "process.stdin.on('data', () => {}).on('end', () => console.log('GUESS book'));";
const PYTHON: &str = "import sys\nprint('GUESS', 'book')\nsys.stdin.read()\n";

#[test]
fn a_deadlock_is_found_among_the_threads_of_a_runtime() {
    let workdir = Workdir::with_misbehave();
    for (tool, starter, file, source) in [
        ("javac", "", "stuck.java", JAVA),
        // With the JVM's own choice of collector.
        ("java", "java", "stuck.java", JAVA),
        ("go", "", "stuck.go", GO),
        ("node", "", "stuck.js", NODE),
        ("pypy3", "pypy3", "stuck.py", PYTHON),
    ] {
        if has_tool(tool) {
            workdir.write(file, source);
            let run = workdir.run(&format!("{GAME} --time-limit 10 --json {starter} {file}")).exits(1).json();
            assert_case(&run["cases"][0], "ILE", "round 1: deadlock");
        }
    }
}

/// Each of these solvers is blocked on its stdin in all four rounds, and passes them by other means.
fn assert_no_false_alarm(runs: usize, jobs: usize) {
    let workdir = Workdir::with_misbehave();
    for (tool, starter, file) in [
        ("go", "", "patient.go"),
        ("pypy3", "pypy3", "patient.py"),
        ("node", "", "patient.js"),
        ("javac", "", "patient.java"),
    ] {
        if !has_tool(tool) {
            continue;
        }
        std::fs::copy(project_file("tests/programs/patient").join(file), workdir.path(file)).unwrap();
        let options = format!("--game word --dict words.txt --rounds 4 --cases {runs} -j {jobs} --time-limit 20");
        let run = workdir.run(&format!("{options} --json {starter} {file}")).json();
        let cases = run["cases"].as_array().unwrap();
        assert_eq!(cases.len(), runs);
        for case in cases {
            assert_case(case, "PA", "round 1");
            assert_eq!(case["rounds"].as_array().unwrap().len(), 4, "{case}");
        }
        println!("{file}: no false alarm in {runs} runs");
    }
}

#[test]
fn a_timer_a_sleeping_thread_or_a_worker_is_no_deadlock() {
    assert_no_false_alarm(3, 3);
}

#[test]
#[ignore = "takes minutes"]
fn there_is_no_false_alarm_in_1000_runs_under_load() {
    assert_no_false_alarm(1000, 4 * std::thread::available_parallelism().unwrap().get());
}
