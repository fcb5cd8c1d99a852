//! Which verdict a misbehaving contestant gets, and that it always gets the same one.

use crate::common::Workdir;
use crate::common::misbehave::{GAME, assert_case};

#[track_caller]
fn check(options: &str, mode: &str, verdict: &str, message: &str) -> serde_json::Value {
    let case = Workdir::with_misbehave().judge(options, mode);
    assert_case(&case, verdict, message);
    case
}

#[test]
fn two_hundred_runs_give_one_verdict() {
    let workdir = Workdir::with_misbehave();
    for (mode, verdict) in [
        ("bad-move-then-crash", "PE"),
        ("bad-move-then-hang", "WA"),
        ("half-a-line-then-crash", "RTE"),
        ("win-and-exit", "AC"),
        ("win-then-fail", "RTE"),
        ("quit", "WA"),
        ("endless-line", "OLE"),
        ("no-flush", "ILE"),
    ] {
        let run = workdir.run(&format!("{GAME} --json --cases 200 -j 8 ./misbehave {mode}")).json();
        let cases = run["cases"].as_array().unwrap();
        assert_eq!(cases.len(), 200);
        cases.iter().for_each(|case| assert_case(case, verdict, cases[0]["message"].as_str().unwrap()));
    }
}

#[test]
fn memory_outranks_a_later_bad_move() {
    check("--memory-limit 16M", "memory-then-bad-move 17", "MLE", "16 MiB");
}

#[test]
fn closed_pipes_are_no_fault() {
    check("", "close-stdin", "AC", "");
    check("", "close-stdout-without-newline", "AC", "");
}

#[test]
fn limits_hold_after_the_game_is_won() {
    check("--memory-limit 16M", "win-then-memory 17", "MLE", "after FINISH");
    check("--time-limit 0.1s", "win-then-compute", "TLE", "CPU limit of 100ms");
    check("--wall-limit 0.3s", "win-then-sleep", "ILE", "after FINISH: idle");
}

#[test]
fn our_own_kill_is_never_rte() {
    check("--time-limit 0.1s", "compute", "TLE", "round 1: over the CPU limit");
    check("--time-limit 20s --wall-limit 0.3s", "compute", "TLE", "still computing");
    check("", "kill-itself", "RTE", "SIGKILL");
}

#[test]
fn a_signal_is_named() {
    check("", "abort", "RTE", "killed by SIGABRT");
    check("", "segfault", "RTE", "killed by SIGSEGV");
    check("", "win-then-fail", "RTE", "exited with status 3");
}

#[test]
fn one_that_never_reads_does_not_block_the_referee() {
    let run = Workdir::with_misbehave()
        .run("--game boggle --case 1 --json --wall-limit 0.3s ./misbehave sleep")
        .exits(1)
        .json();
    assert_case(&run["cases"][0], "ILE", "idle at the wall limit");
}

#[test]
fn any_number_of_moves_may_be_sent_without_reading() {
    assert_eq!(check("--max-misses 200000", "pipeline", "AC", "")["total"], 200_002);
    check("--max-misses 199999", "pipeline", "WA", "line 200000: too many misses");
}

#[test]
fn floods_and_drips_meet_their_limits() {
    check("--max-misses 999999999 --time-limit 0.05s", "flood-guesses", "TLE", "CPU limit");
    check("--time-limit 20s", "flood-comments", "OLE", "64 MiB");
    check("", "endless-line", "OLE", "line 1: a line over 64 KiB");
    check("--wall-limit 0.5s", "drip", "ILE", "wall limit");
}

#[test]
fn stderr_is_drained_and_its_ends_are_shown() {
    check("--time-limit 20s", "flood-stderr", "AC", "");
    let case = check("--time-limit 20s", "flood-stderr fail", "RTE", "status 1");
    let lines = case["explanation"]["stderr"].as_array().unwrap();
    assert_eq!((lines[0].as_str(), lines[lines.len() - 1].as_str()), (Some("first words"), Some("last words")));
    assert!(lines.len() < 20);
}

#[test]
fn threads_and_children_count_for_cpu() {
    for mode in ["compute-in-threads", "compute-in-orphan", "compute-in-unwaited-children"] {
        let case = check("--time-limit 0.3s --wall-limit 30s", mode, "TLE", "CPU limit");
        assert!(case["cpu_ms"].as_f64().unwrap() >= 300.0, "{case}");
    }
}

#[test]
fn children_count_for_memory() {
    check("--memory-limit 64M", "memory-in-children 30", "MLE", "64 MiB");
}

#[test]
fn only_resident_memory_is_limited() {
    check("--memory-limit 32M", "reserve-address-space", "AC", "");
    check("--memory-limit 32M", "memory 200", "MLE", "32 MiB");
}

#[test]
fn the_stack_may_fill_the_memory_limit() {
    check("--memory-limit 128M", "recurse 64", "AC", "");
    check("--memory-limit 32M", "recurse 64", "MLE", "");
}

#[test]
fn the_peak_memory_is_the_contestants_own() {
    let workdir = Workdir::with_misbehave();
    let word =
        |number: usize| -> String { (0..30).map(|place| (b'a' + (number >> place & 1) as u8) as char).collect() };
    workdir.write(
        "words.txt",
        (0..400_000).map(word).chain(["double".into(), "our".into()]).collect::<Vec<_>>().join("\n"),
    );
    let kib = |mode| workdir.judge("", mode)["memory_kib"].as_u64().unwrap();
    assert!(kib("win-and-exit") < 4 << 10);
    assert!((40 << 10..44 << 10).contains(&kib("memory 40")));
}

#[test]
fn lines_are_read_tolerantly() {
    let workdir = Workdir::with_misbehave();
    workdir.script("loose", r"printf '\n# hello\r\n  guess \t DOUBLE \r\n\nGuess our'");
    workdir.run(&format!("{GAME} ./loose")).exits(0);
}

#[test]
fn a_line_may_have_64_kib_and_no_more() {
    let workdir = Workdir::with_misbehave();
    for (length, verdict) in [(64 << 10, "AC"), ((64 << 10) + 1, "OLE")] {
        workdir.write("moves", "#".repeat(length) + "\r\nGUESS double\nGUESS our\n");
        assert_eq!(workdir.run(&format!("{GAME} --json cat moves")).json()["verdict"], verdict);
    }
}

#[test]
fn an_exit_passes_only_the_last_round() {
    let workdir = Workdir::with_misbehave();
    let run = workdir.run(&format!("{GAME} --json echo GUESS double")).exits(1).json();
    assert_eq!((&run["verdict"], &run["cases"][0]["total"]), (&"PA".into(), &8.into()));
    assert_case(&workdir.judge("", "quit"), "WA", "round 1: expected a move, but it exited");
}

#[test]
fn only_comments_may_follow_finish() {
    let workdir = Workdir::with_misbehave();
    workdir.run(&format!(r"{GAME} printf 'GUESS double\nGUESS our\n# bye\n'")).exits(0);
    let run = workdir.run(&format!(r"{GAME} --json printf 'GUESS double\nGUESS our\nPASS\n'")).json();
    assert_case(&run["cases"][0], "PE", "after FINISH, line 3");
}

#[test]
fn odd_bytes_stay_text() {
    let workdir = Workdir::with_misbehave();
    workdir.script("odd", &format!(r"printf '\033[2J\377' >&2; printf '\033]0;x\007\377{}\n'", "词".repeat(300)));
    let ran = workdir.run(&format!("{GAME} -v --transcript kept ./odd")).exits(1);
    for shown in [&ran.stdout, &ran.stderr, &workdir.read("kept/1.txt")] {
        assert!(shown.contains(r"\x1b]0;x\x07\xff词词"), "{shown}");
        assert!(!shown.contains(|character: char| character.is_control() && character != '\n'), "{shown:?}");
    }
    assert!(ran.stdout.contains(r"\x1b[2J\xff") && ran.stdout.contains("词...\""), "{}", ran.stdout);
}

/// Hands of seven cards keep the judge busy. The moves go in one write, so a first answer shows that all were read.
#[test]
fn a_busy_judge_still_holds_the_limits_and_keeps_the_order_of_faults() {
    let workdir = Workdir::with_misbehave();
    let case = |passes: usize, then: &str| {
        workdir.write("moves", "PASS\n".repeat(passes) + then);
        let solver = "./misbehave moves-then-memory 400";
        workdir.run(&format!("--game 24 --cards 7 --rounds 40 --memory-limit 30M --json {solver}")).json()["cases"][0]
            .take()
    };
    assert_case(&case(20, "oops\n"), "PE", "round 21");
    let hog = case(39, "");
    assert_case(&hog, "MLE", "30 MiB");
    assert_eq!(hog["rounds"].as_array().unwrap().len(), 40, "all that it wrote is judged");
}
