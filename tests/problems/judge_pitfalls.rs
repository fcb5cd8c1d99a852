//! Judges whose habits could lead to a wrong verdict or score.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::misbehave::assert_case;
use crate::common::package::c_solver;
use crate::common::{Ran, Workdir, eventually, has_sandbox};

const TOOL: &str = "--interactor './tool {input} {solver}' --tests tests";

fn problem(tool: &str) -> Workdir {
    let workdir = Workdir::new();
    (1..=4).for_each(|test| _ = workdir.write(&format!("tests/{test}.in"), format!("{test}\n")));
    workdir.script("tool", tool);
    workdir.script("class/right", "read n; echo $n");
    workdir
}

#[test]
fn a_fixed_scratch_file_gives_no_wa() {
    for (tidying, named) in [(":", "out.txt"), ("rm -f out.txt", "a temporary file")] {
        let workdir = problem(&format!("$2 < $1 > out.txt; sleep 0.1; cmp -s $1 out.txt; s=$?; {tidying}; exit $s"));
        let ran = workdir.run(&format!("{TOOL} -j 2 class/right")).exits(0);
        assert!(ran.stderr.contains(named) && ran.stderr.contains("one at a time"), "{ran:?}");
        if has_sandbox() {
            let ran = workdir.run(&format!("grade {TOOL} -j 2 --out out class")).exits(0);
            assert!(ran.stderr.contains("one at a time") && !ran.stdout.contains("WA"), "{ran:?}");
        }
    }
}

#[test]
fn a_solver_that_crashes_on_the_files_of_another_case_is_played_again() {
    let workdir = problem("cat $1; read got; [ \"$got\" = $(cat $1) ] && exit 42; exit 43");
    workdir.script("solver", "read n; mkdir work || exit 1; sleep 0.3; rmdir work; echo $n");
    let ran = workdir.run("--interactor ./tool --convention kattis --tests tests -j 2 ./solver").exits(0);
    assert!(ran.stderr.contains("one at a time"), "{ran:?}");
}

#[test]
fn a_file_for_each_test_leaves_cases_side_by_side_unless_another_is_shared() {
    for (also, is_serial) in [(":", false), ("echo $1 > last.txt", true), ("touch busy; rm -f busy", true)] {
        let workdir = problem(&format!("log=$(basename $1).log; $2 < $1 > $log; {also}; cmp -s $1 $log"));
        let ran = workdir.run(&format!("{TOOL} -j 2 class/right")).exits(0);
        assert_eq!(ran.stderr.contains("one at a time"), is_serial, "{also}: {ran:?}");
    }
}

#[test]
fn students_who_play_the_same_test_do_not_share_its_file() {
    let workdir = problem(
        "echo 1; read got; log=$(basename $1).log; echo $got > $log; sleep 0.1; cmp -s $1 $log && exit 42; exit 43",
    );
    workdir.script("class/right", "read n; echo 1");
    workdir.script("class/wrong", "read n; echo 0");
    for (tests, count) in [("one", 1), ("two", 2)] {
        (1..=count).for_each(|test| _ = workdir.write(&format!("{tests}/{test}.in"), "1\n"));
        let judge = format!("--interactor ./tool --convention kattis --tests {tests}");
        let ran = workdir.run(&format!("grade {judge} --no-sandbox -j 4 --json --out out-{tests} class")).exits(0);
        assert_eq!(ran.stderr.contains("one at a time"), count == 1, "{ran:?}");
        let class = ran.json();
        assert_eq!([0, 1].map(|place| class["submissions"][place]["score"].as_f64()), [Some(100.0), Some(0.0)]);
    }
}

#[test]
fn a_fixed_file_for_the_score_mixes_up_no_scores() {
    let workdir = problem("$2 < $1 > score.txt; sleep 0.1; echo Score: $(cat score.txt)");
    let run = workdir.run(&format!("{TOOL} --score 'Score: (.+)' -j 2 --json class/right")).json();
    let scores = Vec::from_iter(run["cases"].as_array().unwrap().iter().map(|case| case["score"].as_f64().unwrap()));
    assert_eq!(scores, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn the_referees_own_outputs_cause_no_probe() {
    let workdir = problem("echo $1 >> ../plays; [ \"$($2 < $1)\" = $(cat $1) ]");
    let mut command = workdir.command(&format!("{TOOL} -j 2 --verbose --transcript kept --save saved class/right"));
    let log = std::fs::File::create(workdir.path("log.txt")).unwrap();
    assert!(command.stdout(log.try_clone().unwrap()).stderr(log).status().unwrap().success());
    let plays = workdir.read("../plays");
    // Besides the four cases, the judge is tried once with nonsense.
    assert_eq!(plays.lines().count(), 5, "{plays}");
}

#[test]
fn a_shared_file_among_the_transcripts_mixes_up_no_scores() {
    let workdir = problem("$2 < $1 > out/score.txt; sleep 0.1; echo Score: $(cat out/score.txt)");
    workdir.write("out/score.txt", "");
    let run = workdir.run(&format!("{TOOL} --score 'Score: (.+)' -j 2 --json --transcript out class/right")).json();
    let scores = Vec::from_iter(run["cases"].as_array().unwrap().iter().map(|case| case["score"].as_f64().unwrap()));
    assert_eq!(scores, [1.0, 2.0, 3.0, 4.0]);
}

#[test]
fn the_referees_own_scratch_folders_are_not_taken_for_the_judges() {
    let workdir = problem("echo $1 >> judge.log; [ \"$($2 < $1)\" = $(cat $1) ]");
    let mut command = workdir.command(&format!("{TOOL} -j 2 class/right"));
    let ran = Ran::from(command.env("TMPDIR", workdir.path("")).output().unwrap()).exits(0);
    assert!(!ran.stderr.contains("one at a time"), "{ran:?}");
}

#[test]
fn a_log_neither_stops_the_run_nor_gives_a_second_try() {
    let workdir = problem("echo $1 >> judge.log; [ \"$($2 < $1)\" = $(cat $1) ]");
    workdir.script("solver", "read n; grep -qx $n seen && echo $n; echo $n >> seen");
    let run = workdir.run(&format!("{TOOL} -j 2 --json ./solver")).exits(1).json();
    assert!(run["cases"].as_array().unwrap().iter().all(|case| case["verdict"] == "WA"), "{run:#}");
}

#[test]
fn the_hint_names_the_word_that_rejects_and_a_count_of_no_mistakes_does_not() {
    for (line, word) in [
        ("Wrong guesses: 0 | Correct", None),
        ("Wrong guesses: 0 | Incorrect", Some("Incorrect")),
        ("Wrong guesses: 0 1", Some("Wrong")),
        ("Wrong guesses: 3 | Correct", Some("Wrong")),
        ("Wrong guess: 0", Some("Wrong")),
        ("that is a wrong answer", Some("wrong answer")),
    ] {
        let workdir = problem(&format!("[ \"$($2 < $1)\" = $(cat $1) ] && echo '{line}'"));
        let case = workdir.run(&format!("{TOOL} --case 1 --json class/right")).json()["cases"][0].take();
        assert_eq!(case["verdict"], if word.is_some() { "WA" } else { "AC" }, "{line}");
        if let Some(word) = word {
            let hint = case["explanation"]["hint"].as_str().unwrap();
            assert!(hint.contains(&format!("\"{word}\"")) && hint.contains("--accept"), "{hint}");
        }
    }
}

#[test]
fn the_last_score_is_found_in_a_long_log_or_else_there_is_none() {
    for options in ["--score '^Score = (\\d+)'", "--convention atcoder"] {
        let case = |bytes: u32| {
            let log = format!("head -c {bytes} /dev/zero | tr '\\0' . | fold -w 4000; echo");
            let workdir = problem(&format!("$2 < $1; exec >&2; echo 'Score = 12'; {log}; echo 'Score = 99'; {log}"));
            workdir.run(&format!("{TOOL} {options} --time-limit 20s --case 1 --json class/right")).json()["cases"][0]
                .take()
        };
        assert_eq!(case(300_000)["score"], 99.0);
        if options.contains("atcoder") {
            assert_case(&case(17_000_000), "JE", "no score in the last 8 MiB");
        }
    }
}

const SILENT_TOOL: &str = "[ \"$($2 < $1)\" = $(cat $1) ]";

#[test]
fn a_rejection_by_accept_says_so() {
    for (said, message) in [(":", "no line of the judge matches --accept"), ("echo Valid", "Valid")] {
        let workdir = problem(&format!("{SILENT_TOOL} && {said}"));
        let run = workdir.run(&format!("{TOOL} --accept ^Success --case 1 --json class/right")).json();
        assert_case(&run["cases"][0], "WA", message);
        assert!(run["cases"][0]["explanation"]["hint"].as_str().unwrap().contains("^Success"), "{run:#}");
    }
}

#[test]
fn students_see_neither_the_pattern_of_accept_nor_advice_on_the_judge() {
    for (tool, accept, advice) in [
        (SILENT_TOOL.to_owned(), "--accept ^s3cret", "drop that option"),
        ("[ -z \"$($2 < /dev/null)\" ]".to_owned(), "--accept ^s3cret", "before it had written anything"),
        (format!("{SILENT_TOOL} && echo Incorrect"), "", "counts as a rejection"),
    ] {
        let workdir = problem(&tool);
        let class = workdir.run(&format!("grade {TOOL} {accept} --no-sandbox --json --out out class")).exits(0).json();
        assert!(
            class["submissions"][0]["cases"][0]["explanation"]["hint"].as_str().unwrap().contains(advice),
            "{class:#}"
        );
        for format in ["text", "json", "html"] {
            let shown = workdir.report(&format!("--submission right --format {format} out"));
            assert!(["s3cret", "--accept", advice].iter().all(|private| !shown.contains(private)), "{shown}");
        }
    }
}

#[test]
fn a_solver_is_built_as_in_a_contest() {
    let workdir = problem(SILENT_TOOL);
    workdir.write("mine.c", c_solver("\n#ifndef ONLINE_JUDGE\nabort();\n#endif\n"));
    workdir.run(&format!("{TOOL} --case 1 mine.c")).exits(0);
}

#[test]
fn a_judge_that_takes_the_number_of_a_test_set_is_recognised() {
    let workdir = problem("echo $1; read got; [ $got = $1 ]");
    assert!(workdir.run("--interactor './tool 0' class/right").exits(2).stderr.contains("fits --convention codejam"));
}

#[test]
fn a_judge_that_misses_a_file_is_told_where_it_runs() {
    let workdir = problem("cat words.txt || exit 1");
    let ran = workdir.run("--interactor ./tool --convention kattis --cases 1 class/right").exits(3);
    assert!(ran.stdout.contains("runs in your working folder"), "{ran:?}");
}

#[test]
fn a_list_of_tests_is_not_taken_for_the_program() {
    problem(SILENT_TOOL)
        .run(&format!("{TOOL}/1.in tests/2.in class/right"))
        .refuses("--tests takes one file or a folder");
}

#[test]
fn an_interrupt_before_the_first_result_gives_no_verdict() {
    let workdir = problem(SILENT_TOOL);
    workdir.script("slow", "touch started; exec sleep 60");
    let mut command = workdir.command(&format!("{TOOL} --time-limit 60 ./slow"));
    let referee = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    eventually("the solver starts", || workdir.path("started").exists());
    kill_process(Pid::from_child(&referee), Signal::INT).unwrap();
    let ran = Ran::from(referee.wait_with_output().unwrap()).exits(130);
    assert!(ran.stdout.is_empty() && ran.stderr.contains("no case was finished"), "{ran:?}");
}

#[test]
fn the_options_in_force_are_not_offered_as_better_ones() {
    let workdir = problem("mkdir work || exit 1; [ \"$($2 < $1)\" = $(cat $1) ] && rmdir work");
    let ran = workdir.run(&format!("{TOOL} -j 1 class/right")).exits(3);
    assert!(!ran.stdout.contains("this judge fits") && !ran.stderr.contains("this judge fits"), "{ran:?}");
}
