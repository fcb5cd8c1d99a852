//! `referee play` with a problem: a person takes the solver's place.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::time::Duration;

use crate::common::package::{LEGACY, kattis};
use crate::common::{Ran, Workdir};

fn play(workdir: &Workdir, options: &str, typed: &str) -> Ran {
    let keyboard = File::open(workdir.write("typed", typed)).unwrap();
    workdir.command(&format!("play {options}")).stdin(keyboard).output().unwrap().into()
}

#[test]
fn every_kind_of_judge_gives_its_verdict() {
    let workdir = kattis(LEGACY, &[("secret/1.in", "8"), ("secret/2.in", "other")]);
    workdir.script("judge", "echo 4; read n; [ $n = 8 ]");
    workdir.write("1.interaction", "<4\n>8\n");
    workdir.write("passes.interaction", "<4\n>8\n---\n<5\n>10\n");
    workdir.write("referee.toml", "interactor = \"judge\"\nconvention = \"testlib\"\n");
    for options in ["--problem p", "--interactor ./judge --convention codejam", "--interactor 1.interaction", ""] {
        let screen = play(&workdir, options, "8\n").exits(0).stdout;
        assert!(screen.contains("\n> 8\n") && screen.contains("\nAC  score 100"), "{options}: {screen}");
        assert!(play(&workdir, options, "9\n").exits(1).stdout.contains("\nWA  score 0"), "{options}");
    }
    play(&workdir, "--problem p --case secret/2", "other\n").exits(0);
    let screen = play(&workdir, "--interactor passes.interaction", "8\n:quit\n10\n").exits(0).stdout;
    assert!(screen.contains("started the solver again"), "{screen}");
    assert_eq!(std::fs::read_dir(workdir.temporary()).unwrap().count(), 0);
}

#[test]
fn a_person_has_no_time_limit_and_a_rejection_ends_the_play() {
    let workdir = Workdir::new();
    workdir.script("judge", "echo 4; read n; echo again; read n; exit 43");
    let mut command =
        workdir.command("play --interactor ./judge --convention kattis --time-limit 10ms --wall-limit 10ms");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut keyboard, screen) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    let mut screen = screen.lines().map(Result::unwrap);
    for question in ["< 4", "< again"] {
        assert!(screen.any(|line| line == question));
        // The person thinks for longer than a solver may.
        std::thread::sleep(Duration::from_millis(100));
        writeln!(keyboard, "8").unwrap();
    }
    assert!(screen.any(|line| line.starts_with("WA")));
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn a_game_in_a_file_is_played_in_its_own_words() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = \"word\"\nwords = [\"quit\", \"help\"]\nsecrets = [\"help\"]\n");
    assert!(play(&workdir, "", "quit\nhelp\n").exits(0).stdout.contains("You found \"help\" in 2"));
    play(&workdir, "word --time-limit 1s", "").refuses("--time-limit has no meaning when a person plays");
    play(&Workdir::new(), "", "").refuses("give --game, --interactor or --problem");
}

#[test]
fn a_person_plays_each_process_of_a_manager() {
    let workdir = Workdir::new();
    workdir.write("t/1.in", "4\n");
    workdir.script("manager", super::replay_interactor::MANAGER);
    let options = "--interactor ./manager --convention cms --processes 2 --tests t";
    for typed in ["8\n1> 16\n", "8\n:quit\n16\n"] {
        let screen = play(&workdir, options, typed).exits(0).stdout;
        assert!(screen.contains("started process 1") && screen.contains("\n1> 16\n"), "{screen}");
    }
    play(&workdir, options, "16\n1> 8\n").exits(1);
}
