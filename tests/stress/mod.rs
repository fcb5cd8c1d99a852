//! Long runs. They take minutes, so they run on request: `cargo test --release --test main stress:: -- --ignored`.
//! `REFEREE_STRESS_CASES` sets the number of cases in a mixed run.
#![cfg(target_os = "linux")]

mod load;
mod machine;
mod mix;

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::common::misbehave::GAME;
use crate::common::{Workdir, eventually};
use load::{JOBS, run_under_load};
use mix::{Class, Mode};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

/// Ten cases, in parts of each kind.
const ASSIGNMENT: &str = r#"game = "word"
dict = "words.txt"
secrets = "double,our"
part = [
    { name = "plain", points = 50, cases = 4 },
    { name = "strict", points = 30, cases = 3, all-or-nothing = true },
    { name = "hidden", points = 20, cases = 3, hidden = true, full-score = 50 },
]
"#;

/// Makes the referee's command from its arguments, for one user or another.
type Referee = fn(&Workdir, &str) -> Command;

/// A copy, since one test replaces it.
fn as_this_user(workdir: &Workdir, arguments: &str) -> Command {
    assert!(workdir.program("cp").args([crate::common::REFEREE, "../referee"]).status().unwrap().success());
    let mut command = workdir.program(workdir.path("../referee"));
    command.args(shell_words::split(arguments).unwrap());
    command
}

fn mixed_run(referee: Referee) {
    let total: usize = std::env::var("REFEREE_STRESS_CASES").map_or(20_000, |count| count.parse().unwrap());
    let graded: usize = mix::classes().iter().map(|class| grade_class(referee, class, total)).sum();
    let troubled = machine::grade_through_failures(referee, total) + machine::play_while_replaced(referee, total);

    let judged = against_judge_programs(referee, total.div_ceil(40));

    let cases = total - graded - troubled - judged;
    let options = format!("{GAME} --cases {cases} {}", mix::GAME_LIMITS);
    play_modes(referee, &Workdir::with_misbehave(), "game", &options, &mix::AGAINST_GAME, cases);
}

/// Plays `tests` cases against an interactor, and a quarter as many against each other kind of judge, all relayed. Then
/// it plays about as many joined. Gives their sum.
fn against_judge_programs(referee: Referee, tests: usize) -> usize {
    let (all_modes, stand_in_modes, few) =
        (&mix::AGAINST_INTERACTOR[..], &mix::AGAINST_STAND_IN[..], tests.div_ceil(4));
    let judges = [
        ("interactor", mix::INTERACTOR, "./judge --convention kattis", all_modes, tests),
        ("testing tool", mix::TESTING_TOOL, "'./judge {solver} {output}'", stand_in_modes, few),
        ("tester", mix::ATCODER_TESTER, "'./judge {solver} {output}' --convention atcoder", stand_in_modes, few),
        ("manager", mix::CMS_MANAGER, "./judge --convention cms", all_modes, few),
    ];
    for (name, script, interactor, modes, tests) in judges {
        let workdir = Workdir::with_misbehave();
        workdir.script("judge", script);
        workdir.script("tool", mix::TESTING_TOOL);
        (0..tests).for_each(|test| _ = workdir.write(&format!("tests/{test}.in"), ""));
        let options = format!("--interactor {interactor} --tests tests --transcript kept {}", mix::INTERACTOR_LIMITS);
        play_modes(referee, &workdir, name, &options, modes, tests);
    }
    let joined = [("'./either_judge {input}'", tests), ("'./either_judge {input} {solver}'", few)];
    tests + 3 * few + joined.map(|(judge, tests)| play_joined(referee, judge, tests)).iter().sum::<usize>()
}

/// After a failure, a contestant's other cases are relayed. So each run has one mode, and a failing one has no more cases
/// than start at once. Gives the number of cases that were played.
fn play_joined(referee: Referee, judge: &str, total: usize) -> usize {
    let total_weight: usize = mix::JOINED.iter().map(|&(.., weight)| weight as usize).sum();
    let mut played = 0;
    for (mode, number, verdict, weight) in mix::JOINED {
        let count = (total * weight as usize).div_ceil(total_weight);
        let (runs, tests) = if verdict == "AC" { (1, count) } else { (count.div_ceil(JOBS), count.min(JOBS)) };
        let workdir = Workdir::with_either_judge();
        (0..tests).for_each(|test| _ = workdir.write(&format!("tests/{test}.in"), ""));
        let options = format!("--interactor {judge} --tests tests {} --json -j {JOBS}", mix::INTERACTOR_LIMITS);
        for _ in 0..runs {
            let command = referee(&workdir, &format!("{options} ./misbehave {mode} {number}"));
            let name = format!("joined to {judge}, {mode}, {tests} cases");
            let run = run_under_load(&workdir, &name, command, i32::from(verdict != "AC"));
            for case in run["cases"].as_array().unwrap() {
                let has_differed = case["message"].as_str().unwrap().contains("played again");
                assert!(case["verdict"] == verdict && !has_differed, "{mode}: {case}");
                played += 1;
            }
        }
    }
    played
}

#[test]
#[ignore = "loads the machine"]
fn each_kind_of_judge_program_under_load() {
    against_judge_programs(as_this_user, 120);
}

/// Each case draws its mode. It names that on stderr, which is kept if it fails, and in the file `drawn`. That lies
/// outside the working folder, where a changed file would make the referee play a case again as a probe.
fn play_modes(referee: Referee, workdir: &Workdir, name: &str, options: &str, modes: &[Mode], count: usize) {
    let choices: String = modes.iter().map(|(mode, number, _, weight)| format!(" {weight}:{mode}:{number}")).collect();
    let command = referee(workdir, &format!("{options} --json -j {JOBS} ./misbehave any-of ../drawn{choices}"));
    let run = run_under_load(workdir, &format!("{name}, {count} cases"), command, 1);

    let verdicts: HashMap<&str, &str> = modes.iter().map(|&(mode, _, verdict, _)| (mode, verdict)).collect();
    let (accepted, failed): (Vec<_>, Vec<_>) =
        run["cases"].as_array().unwrap().iter().partition(|case| case["verdict"] == "AC");
    assert_eq!(accepted.len() + failed.len(), count);
    for case in failed {
        let mode = case["explanation"]["stderr"][0].as_str().unwrap_or_else(|| panic!("{case}"));
        assert_eq!(case["verdict"], verdicts[mode], "{case}");
    }
    assert_eq!(workdir.read("../drawn").lines().filter(|mode| verdicts[mode] == "AC").count(), accepted.len());
}

/// Gives the number of cases that were played.
fn grade_class(referee: Referee, class: &Class, total: usize) -> usize {
    let workdir = Workdir::with_misbehave();
    workdir.write("only.txt", "only\n");
    workdir.write("languages.toml", mix::LANGUAGES);
    for submission in &class.submissions {
        workdir.write(&format!("class/{}", submission.file), &submission.source);
    }
    let cases = total.div_ceil(class.one_case_in);
    let count = cases * class.submissions.len();
    let mut command =
        referee(&workdir, &format!("grade {} --cases {cases} --json -j {JOBS} --out out class", class.options));
    // Java could not use this cache, so the referee must keep one in the temporary folder.
    command.env("XDG_CACHE_HOME", workdir.path("a:b"));
    let graded = run_under_load(&workdir, &format!("{} in the sandbox, {count} cases", class.name), command, 0);
    for expected in &class.submissions {
        let submission = graded["submissions"].as_array().unwrap().iter().find(|each| each["name"] == *expected.name);
        let results = submission.unwrap()["cases"].as_array().unwrap();
        assert_eq!(results.len(), cases);
        for case in results {
            assert!(
                expected.verdict.split(" or ").any(|verdict| case["verdict"] == verdict),
                "{}: {case}",
                expected.name
            );
        }
    }
    count
}

#[test]
#[ignore = "takes minutes"]
fn mixed_solvers_under_load() {
    mixed_run(as_this_user);
}

#[test]
#[ignore = "takes minutes"]
fn mixed_solvers_under_load_without_root() {
    mixed_run(Workdir::unprivileged);
}

/// The script of each of 200 students.
fn scripts() -> impl Iterator<Item = (usize, String)> {
    (0..200).map(|number| {
        let ending = [r"printf 'GUESS double\nGUESS our\n'", "echo GUESS double", "echo oops", "exit 1"][number % 4];
        (number, format!("sleep 0.02; yes GUESS host | head -n {}; {ending}", number % 7))
    })
}

#[test]
#[ignore = "takes minutes"]
fn grade_survives_a_hundred_kills() {
    let workdir = Workdir::with_misbehave();
    scripts().for_each(|(number, script)| _ = workdir.script(&format!("class/s{number}"), &script));
    kill_a_hundred_times(&workdir, &format!("{GAME} --cases 10"), "class");
}

/// Each start unpacks the download again, so some kills find it doing that.
#[test]
#[ignore = "takes minutes"]
fn grading_an_assignment_from_a_download_survives_a_hundred_kills() {
    let workdir = Workdir::with_misbehave();
    workdir.write("referee.toml", ASSIGNMENT);
    let mut zip = ZipWriter::new(fs::File::create(workdir.path("class.zip")).unwrap());
    for (number, script) in scripts() {
        let options = SimpleFileOptions::default().unix_permissions(0o755);
        zip.start_file(format!("student{number}_{number}_1_solver"), options).unwrap();
        writeln!(zip, "#!/bin/sh\n{script}").unwrap();
    }
    zip.finish().unwrap();
    kill_a_hundred_times(&workdir, "", "class.zip");
}

/// Kills `grade` at random times. No finished case may be lost, and the marks must be those of an unbroken run.
fn kill_a_hundred_times(workdir: &Workdir, problem: &str, class: &str) {
    let grade = |out: &str| format!("grade {problem} --seed 1 -j 4 --json --out {out} {class}");
    let stored = || -> HashMap<_, _> {
        let files =
            walkdir::WalkDir::new(workdir.path("out/submissions")).into_iter().flatten().map(|entry| entry.into_path());
        files
            .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut before = HashMap::new();
    for kill in 0..100 {
        let mut grader = workdir.command(&grade("out")).stdout(Stdio::null()).spawn().unwrap();
        // Half of the kills wait for play to begin, however slow the start.
        if kill % 2 == 1 {
            eventually("another case is stored", || stored().len() > before.len());
        }
        std::thread::sleep(Duration::from_micros(random.random_range(0..[250_000, 100_000][kill % 2])));
        assert!(grader.try_wait().unwrap().is_none(), "the kill must find it at work");
        grader.kill().unwrap();
        grader.wait().unwrap();
        let after = stored();
        assert!(before.iter().all(|(path, content)| after.get(path) == Some(content)), "a finished case was lost");
        before = after;
    }
    println!("{} of 2000 cases were stored by the last kill", before.len());
    let table = |out: &str| -> Vec<Value> {
        let class = workdir.run(&grade(out)).exits(0).json();
        class["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| json!([each["rank"], each["name"], each["verdict"], each["score"], each["groups"]]))
            .collect()
    };
    assert_eq!(table("out"), table("unbroken"));
    eventually("scratch folders are removed", || workdir.is_tidy());
}
