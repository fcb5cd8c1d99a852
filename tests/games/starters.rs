//! `referee new`, the starters that it writes, and GuessLib.

use std::fs;

use crate::common::sources::{installed_languages, ran, sample};
use crate::common::{Ran, Workdir, has_tool};

/// Writes a starter, and judges it on the default cases by the command that `new` prints.
fn judge_starter(game: &str, language: &str) -> Ran {
    let workdir = Workdir::new();
    let written = workdir.run(&format!("new --game {game} --lang {language} 'my solver'"));
    assert_eq!(written.status, Some(0), "{}", written.stdout);
    let command = shell_words::split(written.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(command[0], "referee");
    ran(workdir.command("--json").args(&command[1..]))
}

#[test]
fn each_word_starter_plays_by_the_textbook() {
    for (language, _) in installed_languages() {
        judge_starter("word", language).is_textbook_play();
    }
}

fn finds_everything(game: &str) {
    for (language, command) in [("python", "python3"), ("cpp", "g++"), ("java", "javac"), ("rust", "rustc")] {
        if has_tool(command) {
            judge_starter(game, language).has_verdict("AC");
        }
    }
}

#[test]
fn each_boggle_starter_finds_every_word() {
    finds_everything("boggle");
}

#[test]
fn each_24_starter_finds_every_solution() {
    finds_everything("24");
}

#[test]
fn new_copies_the_sample_and_never_overwrites() {
    let workdir = Workdir::new();
    let new = || workdir.run("new --game word --lang c .");
    new();
    assert_eq!(fs::read_to_string(workdir.path("word.c")).unwrap(), sample("c/word.c"));
    workdir.write("word.c", "my work");
    new().exits(2).says("word.c").says("exists");
    assert_eq!(fs::read_to_string(workdir.path("word.c")).unwrap(), "my work");
}

#[test]
fn new_names_the_languages_that_a_game_has() {
    let workdir = Workdir::new();
    workdir.run("new --game 24 --lang pascal out").exits(2).says("cpp, java, python, rust");
    assert!(!workdir.path("out").exists());
}

#[test]
fn guesslib_serves_programs_that_read_the_dictionary_on_stdin() {
    let programs = [
        ("old.cpp", "g++", include_str!("../programs/old_style.cpp")),
        ("OLD.PAS", "fpc", include_str!("../programs/old_style.pas")),
    ];
    for (name, _, text) in programs.into_iter().filter(|(_, compiler, _)| has_tool(compiler)) {
        let workdir = Workdir::new();
        workdir.write(name, text);
        workdir.run(&format!("--game word --json {name}")).is_textbook_play();
        assert!(!workdir.path("dict.txt").exists());
    }
}

#[test]
fn guesslib_passes_a_round_that_is_left_and_explains_misuse() {
    let programs = [
        ("a.cpp", "g++", "#include <GuessLib.h>\nint main() { Initialize(); CALLS Finish(); }", '"'),
        ("a.pas", "fpc", "uses GuessLib; begin Initialize(); CALLS Finish(); end.", '\''),
    ];
    for (name, _, frame, quote) in programs.into_iter().filter(|(_, compiler, _, _)| has_tool(compiler)) {
        let workdir = Workdir::new();
        workdir.write("only.txt", "only\n");
        let play = |calls: &str| {
            workdir.write(name, frame.replace("CALLS", &calls.replace('\'', &quote.to_string())));
            workdir.run(&format!("--game word --dict only.txt --rounds 3 --json {name}"))
        };
        let run = play("StartRound(); Guess('no'); StartRound(); Guess('only'); StartRound();");
        let json = run.has_verdict("PA").json();
        let rounds = json["cases"][0]["rounds"].as_array().unwrap();
        assert_eq!(rounds.iter().map(|round| &round["complete"]).collect::<Vec<_>>(), [false, true, false]);
        play("Guess('only');").has_verdict("RTE").says("call StartRound before Guess");
    }
}
