//! A full disk, a kill from outside and Ctrl-Z cost a solver nothing, and win it nothing.
#![cfg(target_os = "linux")]

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::Signal;

use crate::common::layers::has_sandbox;
use crate::common::misbehave::{GAME, assert_case, signal, state_of};
use crate::common::sources::ran;
use crate::common::{REFEREE, Ran, Workdir, eventually, skip};

const WIN: &str = r"printf 'GUESS double\nGUESS our\n'";

/// Plays a shell script with the temporary folder on a new disk of this size. `None` if no disk can be mounted.
fn on_small_disk(mib: u32, option: &str, solver: &str) -> Option<serde_json::Value> {
    let workdir = Workdir::with_misbehave();
    workdir.script("solver", &format!("cd \"$REFEREE_DIR\"; {solver}"));
    let mounted = |then: &str| {
        let script = format!("mount -t tmpfs -o size={mib}m tmpfs \"$TMPDIR\" && {then}");
        ran(workdir.program("unshare").args(["-m", "sh", "-c", &script, REFEREE]))
    };
    if mounted("true").status != Some(0) {
        skip("no right to mount a file system");
        return None;
    }
    Some(mounted(&format!("exec \"$0\" {GAME} --time-limit 10 --json {option} ./solver")).json()["cases"][0].take())
}

#[test]
fn a_full_disk_is_je_unless_the_solver_has_flooded_it() {
    let needs_3_mib = "head -c 3145728 /dev/zero >cache";
    for option in [""].into_iter().chain(has_sandbox().then_some("--sandbox")) {
        for (mib, solver, verdict) in [
            (2, format!("{needs_3_mib} 2>/dev/null || exit 1; {WIN}"), "JE"),
            (2, format!("{needs_3_mib} 2>/dev/null || echo sorry; {WIN}"), "JE"),
            (2, format!("{needs_3_mib} || {{ rm cache; exit 0; }}; {WIN}"), "JE"),
            (8, format!("{needs_3_mib} || exit 1; {WIN}"), "AC"),
            (8, format!("{needs_3_mib}; echo nonsense"), "PE"),
            (70, "exec cat /dev/zero >flood".into(), "OLE"),
            (70, "echo 'No space left on device' >&2; exit 1".into(), "RTE"),
        ] {
            let Some(case) = on_small_disk(mib, option, &solver) else { return };
            assert_eq!(case["verdict"], verdict, "{option} {solver}: {case}");
        }
    }
}

fn start(workdir: &Workdir, arguments: &str) -> Child {
    workdir.command(&format!("{GAME} --json {arguments}")).stdout(Stdio::piped()).spawn().unwrap()
}

/// Suspends the referee until the noted processes have stopped too, and does something meanwhile.
fn suspend(workdir: &Workdir, mut referee: Child, meanwhile: impl FnOnce()) -> Ran {
    signal(&referee, Signal::STOP);
    let stopped = std::panic::catch_unwind(|| {
        eventually("the solver stops", || workdir.noted_processes().iter().all(|&pid| state_of(pid) == Some('T')));
    });
    if stopped.is_err() {
        referee.kill().unwrap();
    }
    meanwhile();
    signal(&referee, Signal::CONT);
    referee.wait_with_output().unwrap().into()
}

#[test]
fn a_solver_and_its_children_pause_with_the_referee_and_lose_no_time() {
    let workdir = Workdir::with_misbehave();
    workdir.script("child", "echo $$ >>pids; until [ -e go ]; do :; done");
    workdir.script("busy", "mkdir once || exit 1; echo $$ >>pids; setsid ./child; exec ./misbehave fair");
    let referee = start(&workdir, "--time-limit 10 --wall-limit 2 ./busy");
    workdir.wait_for_processes(2);
    let outlast_wall_limit = || {
        std::thread::sleep(Duration::from_millis(2100));
        workdir.write("go", "");
    };
    suspend(&workdir, referee, outlast_wall_limit).exits(0);
}

#[test]
fn a_case_that_fails_after_a_pause_is_played_again() {
    let workdir = Workdir::with_misbehave();
    // It stands for a solver that gives up when its own clock has run out.
    let first_time = "echo $$ >pids; until [ -e go ]; do :; done; echo PASS; echo PASS";
    workdir.script("clocked", &format!("if mkdir once; then {first_time}; else {WIN}; fi"));
    let referee = start(&workdir, "--time-limit 30 ./clocked");
    workdir.wait_for_processes(1);
    suspend(&workdir, referee, || drop(workdir.write("go", ""))).exits(0);
}

#[test]
fn a_solver_that_is_killed_plays_once_more() {
    for name in ["KILL", "TERM"] {
        let workdir = Workdir::with_misbehave();
        workdir.script("once", &format!("mkdir seen && kill -{name} $$; {WIN}"));
        workdir.run(&format!("{GAME} ./once")).exits(0);

        workdir.script("always", &format!("echo $$ >>pids; kill -{name} $$"));
        assert_case(&workdir.run(&format!("{GAME} --json ./always")).json()["cases"][0], "RTE", name);
        assert_eq!(workdir.noted_processes().len(), 2);
    }
}
