//! A fair solver is measured fairly on any machine, and a machine that cannot measure says so.
#![cfg(target_os = "linux")]

use std::process::Stdio;

use crate::common::misbehave::{GAME, assert_case};
use crate::common::{REFEREE, Ran, Workdir, eventually, has_sandbox, has_tool, project_file, skip};
use serde_json::Value;

/// Runs a shell command in which `$0` is the referee.
fn shell(workdir: &Workdir, command: &str) -> Ran {
    workdir.program("sh").args(["-c", command, REFEREE]).output().unwrap().into()
}

fn first_case(ran: Ran) -> Value {
    ran.json()["cases"][0].take()
}

/// The referee on a system that refuses one call.
fn without_call(workdir: &Workdir, call: libc::c_long, arguments: &str) -> Ran {
    let source = project_file("tests/programs/without_call.c");
    assert!(workdir.program("cc").args(["-o", "without_call"]).arg(source).status().unwrap().success());
    shell(workdir, &format!("./without_call {call} \"$0\" {GAME} --json {arguments}"))
}

fn has_namespaces(workdir: &Workdir) -> bool {
    let is_allowed = shell(workdir, "unshare -pf --mount-proc true").status == Some(0);
    if !is_allowed {
        skip("no right to make a PID namespace");
    }
    is_allowed
}

#[track_caller]
fn assert_mib(case: &Value, expected: std::ops::Range<u64>) {
    assert!(expected.contains(&(case["memory_kib"].as_u64().unwrap() >> 10)), "{case}");
}

/// For a solver that sleeps up to its wall limit, and so is certain to be sampled. Containers often refuse `kcmp`.
#[track_caller]
fn assert_sleeper_holds(mode: &str, mib: std::ops::Range<u64>) {
    let (workdir, arguments) =
        (Workdir::with_misbehave(), format!("--memory-limit 60M --wall-limit 1 ./misbehave {mode}"));
    for ran in [workdir.run(&format!("{GAME} --json {arguments}")), without_call(&workdir, libc::SYS_kcmp, &arguments)]
    {
        let case = first_case(ran);
        assert_case(&case, "ILE", "idle");
        assert_mib(&case, mib.clone());
    }
}

#[test]
fn a_child_that_runs_in_its_parents_memory_adds_nothing() {
    assert_sleeper_holds("memory-then-vfork-and-sleep 40", 40..44);
}

#[test]
fn children_add_their_own_pages_and_not_those_that_they_share() {
    assert_sleeper_holds("memory-shared-with-children 30", 38..42);
}

#[test]
fn children_that_come_and_go_during_a_sample_add_nothing() {
    let arguments = "--json --cases 8 -j 8 --time-limit 20 ./misbehave memory-then-workers 100";
    for case in
        Workdir::with_misbehave().run(&format!("{GAME} {arguments}")).exits(0).json()["cases"].as_array().unwrap()
    {
        assert_mib(case, 100..104);
    }
}

#[test]
fn threads_start_however_much_the_machine_lets_them_reserve() {
    let workdir = Workdir::with_misbehave();
    assert_case(&workdir.judge("--memory-limit 1024G", "start-threads"), "AC", "");
    for mode in ["start-threads", "recurse 64"] {
        shell(&workdir, &format!("ulimit -v 2000000; \"$0\" {GAME} ./misbehave {mode}")).exits(0);
    }
}

#[test]
fn helpers_that_wait_for_a_core_one_after_another_are_not_charged_for_it() {
    if has_tool("taskset") {
        // Each case needs 0.12 s, and together they keep one core busy for three wall limits.
        let core = rustix::thread::sched_getcpu();
        let arguments = "--cases 12 -j 12 --wall-limit 0.5 ./misbehave compute-in-turns";
        shell(&Workdir::with_misbehave(), &format!("taskset -c {core} \"$0\" {GAME} {arguments}")).exits(0);
    }
}

#[test]
fn a_slow_interactor_is_not_charged_to_the_solver() {
    let workdir = Workdir::with_misbehave();
    workdir.write("tests/1.in", "");
    workdir.script("judge", "while read -r question; do sleep 0.1; echo answer; done; exit 42");
    let play = |options: &str| {
        first_case(workdir.run(&format!("--interactor ./judge --convention kattis --tests tests --json {options}")))
    };
    assert_case(&play("--wall-limit 0.4 ./misbehave ask 10"), "AC", "");

    // It would reject the flood after ten seconds, which is within its own time limit.
    workdir.script("judge", "for move in $(seq 100); do read -r question; sleep 0.1; done; exit 43");
    assert_case(&play("--time-limit 0.1 --wall-limit 60 ./misbehave flood-slowly"), "TLE", "CPU limit");
}

#[test]
fn a_proc_that_does_not_show_our_processes_is_named() {
    let workdir = Workdir::with_misbehave();
    if has_namespaces(&workdir) {
        let run = format!("\"$0\" {GAME} --json ./misbehave fair");
        assert_case(
            &first_case(shell(&workdir, &format!("unshare -pf {run}")).exits(3)),
            "JE",
            "another PID namespace",
        );
        shell(&workdir, &format!("unshare -pf --mount-proc {run}")).exits(0);
        let covered = format!("unshare -m sh -c 'mount -t tmpfs none /proc && {run}' \"$0\"");
        assert_case(&first_case(shell(&workdir, &covered).exits(3)), "JE", "/proc is not mounted");
    }
}

#[test]
fn a_solver_that_proc_hides_is_not_guessed_at() {
    let workdir = Workdir::with_misbehave();
    if has_namespaces(&workdir) && has_tool("setpriv") {
        let referee = workdir.unprivileged("").get_program().to_str().unwrap().to_owned();
        let judge = |mode: &str| {
            let run = format!(
                "setpriv --reuid 65534 --regid 65534 --clear-groups {referee} {GAME} --json ./misbehave {mode}"
            );
            first_case(shell(&workdir, &format!("unshare -pfm sh -c 'mount -t proc -o hidepid=2 proc /proc && {run}'")))
        };
        assert_case(&judge("no-flush"), "ILE", "deadlock");
        assert_case(&judge("hide-and-sleep"), "JE", "hidepid");
    }
}

#[test]
fn a_keeper_that_cannot_start_says_why() {
    let ran = without_call(&Workdir::with_misbehave(), libc::SYS_setpgid, "--cases 2 -j 2 ./misbehave fair").exits(3);
    for case in ran.json()["cases"].as_array().unwrap() {
        assert_case(case, "JE", "keeper process failed: Operation not permitted");
    }
}

#[test]
fn a_keeper_that_dies_says_how() {
    assert_case(&Workdir::with_misbehave().judge("", "kill-parent"), "JE", "keeper process is gone: killed by SIGKILL");
}

#[test]
fn an_empty_tmpdir_is_taken_as_unset() {
    let workdir = Workdir::with_misbehave();
    // The comment keeps the build out of the shared cache.
    let source = "#include <stdio.h>\nint main(void) { puts(\"GUESS double\\nGUESS our\"); }";
    workdir.write("solver.c", format!("{source} // {}", workdir.path("").display()));
    shell(&workdir, &format!("TMPDIR= \"$0\" {GAME} solver.c")).exits(0);
}

#[test]
fn the_reference_plays_although_the_referee_has_been_replaced() {
    for options in [""].into_iter().chain(has_sandbox().then_some("--sandbox")) {
        let workdir = Workdir::with_misbehave();
        shell(&workdir, "cp \"$0\" referee").exits(0);
        let secrets = ["double"; 200].join(",");
        // The dialogue of so many rounds does not fit in a pipe, so the run cannot end before it is read.
        let arguments =
            format!("--game word --dict words.txt --secrets {secrets} --cases 8 -j 1 -v --reference {options}");
        let mut command = workdir.program("./referee");
        let running = command.args(arguments.split_whitespace()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
        let running = running.unwrap();
        eventually("it plays", || rustix::io::ioctl_fionread(running.stderr.as_ref().unwrap()).unwrap() > 0);
        std::fs::rename(workdir.script("newer", "exit 1"), workdir.path("referee")).unwrap();
        let ran = Ran::from(running.wait_with_output().unwrap()).exits(0);
        assert!(ran.stderr.len() > 80 << 10, "{}", ran.stderr.len());
    }
}
