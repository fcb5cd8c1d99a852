//! A forgotten flush is told from an endless loop, and from a solver that is only waiting for itself.
#![cfg(target_os = "linux")]

use crate::common::misbehave::{GAME, assert_case};
use crate::common::{Ran, Workdir, has_tool};

#[track_caller]
fn assert_deadlock(case: &serde_json::Value, hint: &str) {
    assert_case(case, "ILE", "round 1: deadlock");
    assert!(case["explanation"]["hint"].as_str().unwrap().contains(hint), "{case}");
}

#[test]
fn a_forgotten_flush_is_found_in_any_thread_or_child() {
    let workdir = Workdir::with_misbehave();
    assert_deadlock(&workdir.judge("", "no-flush"), "fflush(stdout)");
    assert_deadlock(&workdir.judge("", "no-flush-on-thread"), "no move is waiting to be flushed");
    workdir.write(
        "forks.c",
        "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>
        int main(void) { if (fork() == 0) { puts(\"PASS\"); while (getchar() != EOF) {} } wait(0); }",
    );
    assert_deadlock(&workdir.run(&format!("{GAME} --json forks.c")).json()["cases"][0], "fflush(stdout)");
    assert_deadlock(&workdir.judge("", "no-newline"), "\"GUESS double\" has none");
}

#[test]
fn a_forgotten_flush_is_found_in_other_languages() {
    let workdir = Workdir::with_misbehave();
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(nullptr);
        std::cout << \"PASS\\n\"; for (std::string word; std::cin >> word;) {} }";
    let rust = "use std::io::*; fn main() { let mut out = BufWriter::new(stdout());
        writeln!(out, \"PASS\").unwrap(); stdin().lines().count(); }";
    let python = "import sys\nprint('PASS')\nsys.stdin.read()\n";
    for (tool, file, source) in [("g++", "a.cpp", cpp), ("rustc", "a.rs", rust), ("python3", "a.py", python)] {
        if has_tool(tool) {
            workdir.write(file, source);
            assert_deadlock(&workdir.run(&format!("{GAME} --json {file}")).exits(1).json()["cases"][0], "flush");
        }
    }
}

#[test]
fn it_needs_no_root() {
    let workdir = Workdir::with_misbehave();
    let ran: Ran = workdir.unprivileged(&format!("{GAME} --json ./misbehave no-flush")).output().unwrap().into();
    assert_deadlock(&ran.json()["cases"][0], "flush");
}

#[test]
fn a_solver_that_can_wake_itself_is_left_alone() {
    let workdir = Workdir::with_misbehave();
    for mode in [
        "read-while-computing",
        "read-while-sleeping",
        "read-while-waiting-timed",
        "read-while-child-sleeps",
        "read-until-alarm",
    ] {
        assert_case(&workdir.judge("", mode), "AC", "");
        // With a delay that outlasts the wall limit, it is certain to be sampled while it waits.
        let case = workdir.judge("--time-limit 20 --wall-limit 0.2", &format!("{mode} 50000"));
        assert!(case["message"].as_str().unwrap().contains("at the wall limit"), "{case}");
    }
}

#[test]
fn a_child_that_its_own_alarm_ends_is_left_alone() {
    let workdir = Workdir::with_misbehave();
    for (file, child) in [("own.c", "while (getchar() != EOF) {}"), ("inherited.c", "execlp(\"wc\", \"wc\", NULL);")] {
        let source = format!(
            "#include <stdio.h>\n#include <sys/wait.h>\n#include <unistd.h>
            int main(void) {{ if (fork() == 0) {{ ualarm(100000, 0); {child} }} wait(0); puts(\"PASS\"); }}"
        );
        workdir.write(file, source);
        assert_case(&workdir.run(&format!("{GAME} --json {file}")).json()["cases"][0], "PA", "round 1");
    }
}

#[test]
fn when_in_doubt_the_wall_limit_gives_the_same_hint() {
    let case = Workdir::with_misbehave().judge("--wall-limit 0.3s", "no-flush-in-poll");
    assert_case(&case, "ILE", "waiting for input at the wall limit");
    assert!(case["explanation"]["hint"].as_str().unwrap().contains("fflush(stdout)"));
}
