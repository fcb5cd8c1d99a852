//! Nothing is left running or lying about, however a case or the referee ends.
#![cfg(target_os = "linux")]

use std::process::Stdio;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::common::misbehave::{GAME, assert_case, signal};
use crate::common::{REFEREE, Ran, Workdir, eventually};
use rustix::process::Signal;

const PATIENT: &str = "--json --wall-limit 60s";

#[test]
fn children_that_hold_the_pipes_or_left_the_session_are_killed() {
    let workdir = Workdir::with_misbehave();
    workdir.run(&format!("{GAME} --cases 10 -j 4 ./misbehave leave-children")).exits(0);
    assert_eq!(workdir.noted_processes().len(), 20);
    assert!(workdir.is_tidy());
}

#[test]
fn an_interrupt_keeps_finished_cases_and_leaves_nothing() {
    // Under `nohup` the referee would inherit an ignored HUP, and rightly keep to that. A handler is not inherited.
    signal_hook::flag::register(libc::SIGHUP, Arc::new(AtomicBool::new(false))).unwrap();
    for interrupt in [Signal::INT, Signal::TERM, Signal::HUP] {
        let workdir = Workdir::with_misbehave();
        workdir.script("second", "mkdir seen && exec ./misbehave fair; exec ./misbehave leave-children-and-wait");
        let mut command = workdir.command(&format!("{GAME} {PATIENT} --cases 3 -j 1 --transcript kept ./second"));
        let referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        workdir.wait_for_processes(3);
        signal(&referee, interrupt);
        let run = Ran::from(referee.wait_with_output().unwrap()).exits(130).json();
        assert_eq!((run["cases"].as_array().unwrap().len(), &run["unplayed"]), (1, &2.into()));
        assert_eq!((&run["cases"][0]["verdict"], &run["verdict"]), (&"AC".into(), &"PA".into()));
        assert_eq!(workdir.path("kept").read_dir().unwrap().count(), 1);
        assert!(workdir.is_tidy());
    }
}

#[test]
fn the_whole_tree_dies_with_the_referee() {
    let workdir = Workdir::with_misbehave();
    let mut referee = workdir
        .command(&format!("{GAME} {PATIENT} --cases 2 -j 2 ./misbehave leave-children-and-wait"))
        .spawn()
        .unwrap();
    workdir.wait_for_processes(6);
    referee.kill().unwrap();
    referee.wait().unwrap();
    eventually("all is cleaned up", || workdir.is_tidy());
}

#[test]
fn no_moment_of_a_kill_leaves_a_folder() {
    let workdir = Workdir::with_misbehave();
    for step in 0..20 {
        let mut referee = workdir.command(&format!("{GAME} --cases 4 -j 4 ./misbehave sleep")).spawn().unwrap();
        // The first folder shows that it is at work, and the other workers are starting theirs.
        while workdir.temporary().read_dir().unwrap().count() == 0 {
            assert!(referee.try_wait().unwrap().is_none());
        }
        std::thread::sleep(Duration::from_micros(100 * step));
        referee.kill().unwrap();
        referee.wait().unwrap();
        eventually("all is cleaned up", || workdir.is_tidy());
    }
}

#[test]
fn a_contestant_dies_with_its_keeper() {
    let workdir = Workdir::with_misbehave();
    assert_case(&workdir.judge("", "kill-parent"), "JE", "is gone");
    eventually("all is cleaned up", || workdir.is_tidy());
}

#[test]
fn a_closed_stdout_is_no_panic_and_keeps_the_exit_status() {
    let workdir = Workdir::with_misbehave();
    for (mode, status) in [("fair", 0), ("quit", 1)] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran: Ran = workdir.command(&format!("{GAME} ./misbehave {mode}")).stdout(writer).output().unwrap().into();
        assert_eq!(ran.exits(status).stderr, "");
    }
}

#[test]
fn a_contestant_inherits_no_descriptor_core_limit_or_ignored_signal() {
    let workdir = Workdir::with_misbehave();
    let script = format!(
        "trap '' CHLD; ulimit -c hard; exec \"$0\" {GAME} --cases 100 -j 8 ./misbehave check-inheritance 7</dev/null"
    );
    Ran::from(workdir.program("bash").args(["-c", &script, REFEREE]).output().unwrap()).exits(0);
}

#[test]
fn an_ignored_sigchld_does_not_hide_the_sandbox() {
    if crate::common::has_sandbox() {
        let script = format!("trap '' CHLD; exec \"$0\" {GAME} --sandbox ./misbehave fair");
        let workdir = Workdir::with_misbehave();
        Ran::from(workdir.program("bash").args(["-c", &script, REFEREE]).output().unwrap()).exits(0);
    }
}

#[test]
fn running_out_of_descriptors_is_je() {
    let workdir = Workdir::with_misbehave();
    let script = format!("ulimit -n 9; exec \"$0\" {GAME} --json ./misbehave fair");
    let ran: Ran = workdir.program("sh").args(["-c", &script, REFEREE]).output().unwrap().into();
    assert_case(&ran.exits(3).json()["cases"][0], "JE", "Too many open files");
    assert!(workdir.is_tidy());
}

#[test]
fn a_locked_scratch_folder_is_removed() {
    let workdir = Workdir::with_misbehave();
    workdir.script("lock", "cd $REFEREE_DIR; mkdir -p a/b; chmod 0 a/b a .; printf 'GUESS double\\nGUESS our\\n'");
    Ran::from(workdir.unprivileged(&format!("{GAME} ./lock")).output().unwrap()).exits(0);
    assert!(workdir.is_tidy());
}
