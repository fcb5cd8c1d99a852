//! Each verdict, for a contestant against a game and against an interactor.

use serde_json::Value;

use super::wine::{AMPLE_TIME, Wine};
use crate::common::misbehave::assert_case;

#[track_caller]
fn check(options: &str, mode: &str, verdict: &str, message: &str) -> Value {
    let case = Wine::new().judge(options, mode);
    assert_case(&case, verdict, message);
    case
}

#[test]
#[ignore = "run by .ci/windows"]
fn fair_play_is_accepted_however_it_uses_its_pipes() {
    for mode in ["fair", "win-and-exit", "close-stdin", "empty-write"] {
        check(AMPLE_TIME, mode, "AC", "");
    }
    // It reads none of the answers, which are more than a pipe holds.
    assert_eq!(check("--time-limit 30 --max-misses 20000", "pipeline", "AC", "")["total"], 20_002);
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_crash_is_named() {
    check(AMPLE_TIME, "bad-pointer", "RTE", "killed by an access violation");
    check(AMPLE_TIME, "recurse 64", "RTE", "killed by a stack overflow");
    check(AMPLE_TIME, "divide", "RTE", "killed by a division by zero");
    check(AMPLE_TIME, "win-then-fail", "RTE", "exited with status -1");
    let noisy = check(AMPLE_TIME, "flood-stderr", "RTE", "exited with status 1");
    assert!(noisy["explanation"].to_string().contains("last words"), "{noisy}");
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_bad_move_comes_before_the_crash_that_follows_it() {
    check(AMPLE_TIME, "say-then-crash oops", "PE", "got \"oops\"");
    check(AMPLE_TIME, "quit", "WA", "it exited");
}

#[test]
#[ignore = "run by .ci/windows"]
fn the_whole_tree_is_held_to_the_limits() {
    for mode in ["compute", "compute-in-orphan"] {
        check("--time-limit 0.5 --wall-limit 50", mode, "TLE", "over the CPU limit");
    }
    for mode in ["memory 200", "memory-in-children"] {
        check("--time-limit 30 --memory-limit 128", mode, "MLE", "over the memory limit of 128 MiB");
    }
    check("--time-limit 30 --memory-limit 128", "reserve-memory", "AC", "");
    check(AMPLE_TIME, "flood-comments", "OLE", "over 64 MiB");
}

#[test]
#[ignore = "run by .ci/windows"]
fn waiting_ends_at_the_wall_limit_with_the_hint_to_flush() {
    check("--wall-limit 3", "sleep", "ILE", "at the wall limit");
    let case = check("--wall-limit 3", "no-flush", "ILE", "waiting for input at the wall limit");
    assert!(case["explanation"]["hint"].as_str().unwrap().contains("flush stdout after each move"), "{case}");
}

#[test]
#[ignore = "run by .ci/windows"]
fn an_interactor_and_its_contestant_are_each_blamed_for_their_own_faults() {
    let wine = Wine::new();
    wine.write("tests/1.in", "hello\n");
    for (limit, interactor, contestant, verdict, message) in [
        (30, "judge", "echo", "AC", ""),
        (30, "judge", "quit", "WA", "read"),
        (30, "judge", "say-then-crash wrong", "WA", "read wrong"),
        (30, "judge", "bad-pointer", "RTE", "an access violation"),
        (3, "judge", "no-flush", "ILE", "at the wall limit"),
        (30, "bad-pointer", "echo", "JE", "an access violation"),
        (3, "compute", "echo", "JE", "interactor"),
    ] {
        let problem = format!(r"--interactor '.\misbehave.exe {interactor}' --convention kattis --tests tests");
        let ran = wine.on_windows(&format!("{problem} --wall-limit {limit} --json misbehave.exe {contestant}"));
        assert_case(&ran.json()["cases"][0], verdict, message);
    }
}
