//! `referee replay` with a problem: the judge of an interactor's transcript is asked again.

use crate::common::Workdir;
use crate::common::package::{MODERN_SCORING, kattis};

const SEVERAL_SEATS: &str = include_str!("../stored/transcript-2.txt");
const KATTIS: &str = "--interactor ./judge --convention kattis";
/// It wants its number back twice, and then the end of the output.
const JUDGE: &str = r#"read n < "$1"; for turn in 1 2; do echo $n; read said; [ "$said" = $n ] || exit 43; done
read more && exit 43; echo 7 > "$3score.txt"; exit 42"#;
/// A CMS manager, which has each of two processes double its number.
pub const MANAGER: &str = r#"read n; exec 3< "$1" 4> "$2" 5< "$3" 6> "$4"
echo $n >&4; read n <&3; echo $n >&6; read n <&5; [ "$n" = 16 ] && echo 1 || echo 0"#;
const ECHO: &str = "read n; echo $n; read n; echo $n";

/// Plays a case and replays it, and returns its verdict. The transcript is left in `kept`.
#[track_caller]
fn play_and_replay(workdir: &Workdir, problem: &str, run_only: &str, solver: &str) -> String {
    workdir.script("solver", solver);
    let ran = workdir.run(&format!("--json --transcript kept {problem} {run_only} ./solver"));
    let played = ran.json()["cases"][0].take();
    let again = workdir.run(&format!("replay --json {problem} kept/{}.txt", played["name"].as_str().unwrap()));
    let replayed = again.exits(ran.status.unwrap()).json()["cases"][0].take();
    for field in ["name", "verdict", "score", "message", "cpu_ms", "limits"] {
        assert_eq!(replayed[field], played[field], "{field} of {solver}");
    }
    played["verdict"].as_str().unwrap().into()
}

#[test]
fn a_true_transcript_gives_the_result_again() {
    let workdir = Workdir::new();
    workdir.script("judge", JUDGE);
    for (solver, verdict) in [
        (ECHO, "AC"),
        ("read n; echo $n; read n; echo no; read n", "WA"),
        ("read n; echo $n", "WA"),
        ("read n; echo $n; exit 3", "RTE"),
        ("read n; read n", "ILE"),
    ] {
        assert_eq!(play_and_replay(&workdir, KATTIS, "--seed 5 --case 3", solver), verdict);
    }
}

#[test]
fn each_pass_is_replayed_with_a_new_process() {
    let metadata = MODERN_SCORING.replace("interactive", "interactive, multi-pass");
    let workdir = kattis(&metadata.replace("time_limit", "validation_passes: 3, time_limit"), &[("secret/1.in", "3")]);
    let next = r#"[ $left = 1 ] || echo $((left - 1)) > "$3nextpass.in"; exit 42"#;
    let check = r#"read left < "$1"; echo $left; [ "$(cat)" = $left ] || exit 43"#;
    workdir.script("p/output_validators/echo/run", &format!("{check}; {next}"));
    assert_eq!(play_and_replay(&workdir, "--problem p", "", "read n; echo $n"), "AC");
    assert_eq!(play_and_replay(&workdir, "--problem p", "", "read n; echo 3"), "WA");
}

#[test]
fn a_judge_that_answers_differently_is_reported() {
    let workdir = Workdir::new();
    workdir.script("judge", JUDGE);
    workdir.write("t/1.in", "4\n");
    let problem = format!("{KATTIS} --tests t");
    play_and_replay(&workdir, &problem, "", ECHO);
    workdir.run("replay kept/1.txt").refuses("give --problem, or --interactor");
    workdir.run("replay --game word kept/1.txt").refuses("this problem is a game");
    for (old, new, cause) in [
        ("echo $n", "echo 5", r#"line 7: the transcript has "< 4", but the judge gives "< 5""#),
        ("1 2", "1", r#"line 9: the transcript has "< 4", but the judge gives no line there"#),
        ("1 2", "1 2 3", r#"the transcript has no more lines, but the judge gives "< 4""#),
        ("exit 42", "exit 43", "the transcript has AC, but the judge gives WA"),
        ("echo 7", "echo 8", "the transcript has the score 7, but the judge gives 8"),
    ] {
        workdir.script("judge", &JUDGE.replace(old, new));
        workdir.run(&format!("replay {problem} kept/1.txt")).refuses(cause);
    }

    workdir.script("judge", JUDGE);
    play_and_replay(&workdir, &problem, "", "read n; echo no; exec sleep 100");
    workdir.script("judge", "echo 4; read said; read more; exit 42");
    workdir.run(&format!("replay {problem} kept/1.txt")).refuses("the transcript has WA, but the judge gives no such");
}

#[test]
fn both_versions_are_read() {
    let workdir = Workdir::new();
    workdir.write("1.interaction", "<4\n>8\n");
    workdir.write("seats.txt", SEVERAL_SEATS);
    let lacks_seat = r#"seats.txt: line 10: the transcript has "1< 8", but the judge gives no line there"#;
    workdir.run("replay --interactor 1.interaction seats.txt").refuses(lacks_seat);

    let first = SEVERAL_SEATS.replace("transcript 2", "transcript 1").replace("exited\n1< 8\n1> 16\n1exited\n", "");
    workdir.write("first.txt", first);
    workdir.run("replay --interactor 1.interaction first.txt").exits(0);
}

#[test]
fn a_judge_that_starts_the_solver_is_replayed() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", "4\n");
    workdir.script("tool", r#"read n; for run in 1 2; do n=$(echo $n | "$@") || exit 1; done; [ "$n" = 16 ]"#);
    for (solver, verdict) in [("read n; echo $((2 * n))", "AC"), ("read n; echo $n", "WA")] {
        assert_eq!(play_and_replay(&workdir, "--interactor './tool {solver}' --tests t", "", solver), verdict);
    }
}

#[test]
fn the_stored_transcript_holds_against_a_manager_of_two_processes() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", "4\n");
    workdir.write("seats.txt", SEVERAL_SEATS);
    workdir.script("manager", MANAGER);
    let replay = "replay --interactor ./manager --convention cms --processes 2 --tests t seats.txt";
    workdir.run(replay).exits(0);
    workdir.write("seats.txt", SEVERAL_SEATS.replace("1> 16", "1> 17"));
    workdir.run(replay).refuses("the transcript has AC, but the judge gives WA");
}
