//! A solver that is joined directly to its judge gets the same verdict as one whose bytes are relayed.
#![cfg(target_os = "linux")]

use std::sync::Mutex;

use serde_json::Value;

use crate::common::Workdir;

/// Asks for something that needs the bytes, so that they are relayed.
const RELAYED: &str = "--transcript kept";
const LIMITS: &str = "--time-limit 0.2s --wall-limit 0.5s --memory-limit 32M";
/// These modes need a file of moves, wait for the test to end them, or are decided by a narrow margin of time.
const LEFT_OUT: [&str; 5] =
    ["moves-then-memory", "leave-children-and-wait", "kill-parent", "win-then-compute", "read-while-waiting-timed"];
/// These take seconds to reach a limit, a few bytes at a time. The output limit has cases of its own below.
const SLOW_FLOODS: [&str; 4] = ["flood-guesses", "flood-slowly", "endless-line", "flood-stderr"];

fn case(workdir: &Workdir, judge: &str, options: &str, solver: &str) -> Value {
    let ran = workdir.run(&format!("--interactor '{judge}' --tests 1.in --json {options} {solver}"));
    ran.json()["cases"][0].take()
}

fn outline(case: &Value) -> [&Value; 2] {
    [&case["verdict"], &case["explanation"]["cause"]]
}

/// Gives the joined result, once it is known to be like the relayed one.
#[track_caller]
fn both_ways(workdir: &Workdir, judge: &str, options: &str, solver: &str) -> Value {
    let [joined, relayed] = ["", RELAYED].map(|way| case(workdir, judge, &format!("{options} {way}"), solver));
    assert_eq!(outline(&joined), outline(&relayed), "{solver} against {judge}\n{joined:#}\n{relayed:#}");
    assert!(!joined["message"].as_str().unwrap().contains("played again"), "{solver} against {judge}\n{joined:#}");
    joined
}

fn each_misbehaviour_against(judge: &str) {
    let modes = include_str!("../programs/misbehave.c").split("MODE(\"").skip(1);
    let modes = modes.map(|rest| rest.split_once('"').unwrap().0);
    let modes = Mutex::new(modes.filter(|mode| !LEFT_OUT.contains(mode) && !SLOW_FLOODS.contains(mode)));
    let next_mode = || modes.lock().unwrap().next();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                let workdir = Workdir::with_either_judge();
                workdir.write("1.in", "");
                while let Some(mode) = next_mode() {
                    let limits =
                        if ["flood-comments", "pipeline"].contains(&mode) { "--time-limit 30s" } else { LIMITS };
                    let number = if mode.contains("memory") { 48 } else { 2 };
                    both_ways(&workdir, judge, limits, &format!("./misbehave {mode} {number}"));
                }
            });
        }
    });
}

#[test]
fn each_misbehaviour_against_an_interactor() {
    each_misbehaviour_against("./either_judge {input}");
}

#[test]
fn each_misbehaviour_against_a_judge_that_starts_the_solver() {
    each_misbehaviour_against("./either_judge {input} {solver}");
}

/// A judge in the Kattis convention, and a solver that adds a line to the file `plays` whenever it starts.
fn scripts(judge: &str, solver: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("1.in", "");
    workdir.script("judge", judge);
    workdir.script("solver", &format!("echo >> plays; {solver}"));
    workdir
}

fn play(workdir: &Workdir, options: &str) -> Value {
    case(workdir, "./judge", &format!("--convention kattis {options}"), "./solver")
}

fn plays(workdir: &Workdir) -> usize {
    workdir.read("plays").lines().count()
}

#[test]
fn the_two_share_a_pipe_unless_the_bytes_are_needed() {
    let judge =
        r#"read pipe; [ "$pipe" = "$(readlink /proc/$$/fd/0)" ] && echo joined > way || echo relayed > way; exit 42"#;
    let workdir = scripts(judge, "exec readlink /proc/self/fd/1");
    for options in ["", RELAYED, "--save saved", "--html page.html"] {
        assert_eq!(play(&workdir, options)["verdict"], "AC");
        assert_eq!(workdir.read("way"), if options.is_empty() { "joined\n" } else { "relayed\n" }, "{options}");
    }
    assert_eq!(plays(&workdir), 4);
}

#[test]
fn odd_uses_of_the_pipes_get_the_same_verdict() {
    let lines = "yes | head -n 200000";
    for (judge, solver, verdict) in [
        // Each writes more than a pipe holds before it reads.
        (format!("{lines}; [ $(head -n 200000 | wc -l) = 200000 ] && exit 42"), format!("{lines}; wc -l >&2"), "AC"),
        (format!("read word; {lines} && exit 42"), "echo word".into(), "AC"),
        ("exit 42".into(), format!("cat; {lines}"), "AC"),
        ("exec >&-; read word; exit 42".into(), "cat; echo word".into(), "AC"),
        ("[ \"$(cat)\" = word ] && exit 42".into(), "printf word; exec >&-; cat >&2".into(), "AC"),
        ("read word || exit 43; exit 42".into(), "printf word".into(), "WA"),
        ("read word || exit 43; exit 42".into(), "printf word; exit 1".into(), "RTE"),
        ("cat > /dev/null; exit 42".into(), "head -c 67108864 /dev/zero".into(), "AC"),
        ("cat > /dev/null; exit 42".into(), "head -c 67108865 /dev/zero".into(), "OLE"),
        ("head -c 67108865 /dev/zero; read word; exit 42".into(), "cat > /dev/null".into(), "JE"),
    ] {
        let workdir = scripts(&judge, &solver);
        let joined = both_ways(&workdir, "./judge", "--convention kattis --time-limit 10s", "./solver");
        assert_eq!(joined["verdict"], verdict, "{judge} against {solver}\n{joined:#}");
    }
}

#[test]
fn a_slow_judge_is_not_on_the_solvers_clock() {
    let workdir = scripts("for turn in 1 2 3; do sleep 0.3; echo; done; exit 42", "read a; read b; read c");
    let case = play(&workdir, "--wall-limit 0.5s");
    assert!(case["verdict"] == "AC" && plays(&workdir) == 1, "{case:#}");
}

#[test]
fn the_wall_limit_is_the_same_when_both_sides_are_busy_or_both_wait() {
    for (judge, solver, verdict) in [
        // The solver computes while it waits for each slow reply.
        (
            "for turn in 1 2 3 4 5 6 7 8; do read pid; sleep 0.2; echo; >$pid.$turn; done; exit 42",
            "for turn in 1 2 3 4 5 6 7 8; do echo $$; until [ -e $$.$turn ]; do :; done; read reply; done",
            "AC",
        ),
        // The solver idles in a read with a timeout, while the judge waits for it in the same way.
        (
            "exec bash -c 'while read -t 9 line; do :; done; exit 42'",
            "exec bash -c 'for turn in {1..9}; do read -t 0.3 line; echo; done'",
            "ILE",
        ),
    ] {
        let options = "--convention kattis --time-limit 10s --wall-limit 0.5s";
        let joined = both_ways(&scripts(judge, solver), "./judge", options, "./solver");
        assert_eq!(joined["verdict"], verdict, "{judge} against {solver}\n{joined:#}");
    }
}

#[test]
fn a_failure_that_only_a_full_pipe_causes_does_not_count() {
    let write = "dd if=/dev/zero bs=4096 count=15";
    for (judge, solver, verdict) in [
        ("sleep 1; cat > /dev/null; exit 42", format!("{write}; sleep 0.5; {write} oflag=nonblock"), "AC"),
        ("yes | head -n 200000; read word; exit 43", "echo no; sleep 1; exec tail /dev/zero".into(), "WA"),
    ] {
        let joined =
            both_ways(&scripts(judge, &solver), "./judge", "--convention kattis --memory-limit 32M", "./solver");
        assert_eq!(joined["verdict"], verdict, "{judge} against {solver}\n{joined:#}");
    }
}

#[test]
fn a_long_talk_is_not_taken_for_a_deadlock() {
    let workdir = scripts(
        "turn=0; while [ $turn != 10000 ]; do echo; read reply; turn=$((turn + 1)); done; exit 42",
        "while read line; do echo; done",
    );
    let case = play(&workdir, "--time-limit 20s");
    assert!(case["verdict"] == "AC" && plays(&workdir) == 1, "{case:#}");
}

const WANTS_YES: &str = "echo ready; read word; [ \"$word\" = yes ] && exit 42; exit 43";

#[test]
fn a_failure_stands_when_the_second_play_passes() {
    for (failure, verdict) in [("echo no", "WA"), ("exit 1", "RTE"), ("read a; read b", "ILE"), ("sleep 60", "ILE")] {
        let workdir = scripts(WANTS_YES, &format!("[ $(wc -l < plays) = 1 ] && {{ {failure}; }} || echo yes"));
        let case = play(&workdir, "--wall-limit 0.3s");
        assert_eq!(case["verdict"], verdict, "{case:#}");
        assert!(case["message"].as_str().unwrap().ends_with("played again to see the dialogue, it got AC"), "{case:#}");
        assert_eq!(case["explanation"]["exchanges"], serde_json::json!([]));
    }
}

#[test]
fn a_rejection_stands_though_the_pipe_was_full_or_the_judge_slow() {
    let verdict = r#"[ "$word" = yes ] && exit 42; exit 43"#;
    for (pause, first_play) in [
        ("sleep 0.5", "yes no | head -n 100000"),
        ("sleep 0.5", "echo no; dd if=/dev/zero bs=4096 count=99 oflag=nonblock"),
        ("for turn in 1 2 3 4 5 6 7; do sleep 0.5; echo; done", "echo no; cat > /dev/null"),
    ] {
        let judge = format!("read word; [ $word = yes ] || {{ {pause}; }}; {verdict}");
        let workdir = scripts(&judge, &format!("if [ $(wc -l < plays) = 1 ]; then {first_play}; else echo yes; fi"));
        let case = play(&workdir, "--wall-limit 3s");
        assert_eq!(case["verdict"], "WA", "{first_play}\n{case:#}");
    }
}

#[test]
fn the_user_is_told_of_a_play_that_is_dropped() {
    let judge = "exec 0<&-; echo go; until [ -e done ]; do sleep 0.05; done; exit 42";
    let workdir = scripts(judge, "read go; yes | head -n 200000; >done");
    let ran = workdir.run("--interactor ./judge --convention kattis --tests 1.in --wall-limit 2s ./solver").exits(0);
    assert!(ran.stderr.contains("its first play does not count") && plays(&workdir) == 2, "{ran:?}");
}

#[test]
fn a_failure_stands_when_the_judge_fails_in_the_second_play() {
    let case = play(&scripts("read word; [ $(wc -l < plays) = 1 ] && exit 43; exit 7", "echo no"), "");
    assert_eq!(case["verdict"], "WA", "{case:#}");
    assert!(case["message"].as_str().unwrap().ends_with("it got JE"), "{case:#}");
}

#[test]
fn only_the_first_failure_is_played_twice() {
    let workdir = scripts(WANTS_YES, "read ready; echo no");
    (1..=3).for_each(|test| _ = workdir.write(&format!("tests/{test}.in"), ""));
    let run = workdir.run("--interactor ./judge --convention kattis --tests tests -j 1 --json ./solver").json();
    for test in 0..3 {
        assert_eq!(run["cases"][test]["explanation"]["exchanges"], serde_json::json!(["< ready", "> no"]));
    }
    assert_eq!(plays(&workdir), 4);
}
