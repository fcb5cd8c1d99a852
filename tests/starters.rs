//! `referee new`, the starters that it writes, and GuessLib.

mod common;
mod sources;

use std::fs;

use common::{Desk, Ran, has_tool};
use sources::{installed_languages, ran, sample};

/// Writes a starter, and judges it on the default cases by the command that `new` prints.
fn judge_starter(game: &str, language: &str) -> Ran {
    let desk = Desk::new();
    let written = desk.run(&format!("new --game {game} --lang {language} 'my solver'"));
    assert_eq!(written.status, Some(0), "{}", written.stdout);
    let command = shell_words::split(written.stdout.lines().last().unwrap()).unwrap();
    assert_eq!(command[0], "referee");
    ran(desk.command("--json").args(&command[1..]))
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
    let desk = Desk::new();
    let new = || desk.run("new --game word --lang c .");
    new();
    assert_eq!(fs::read_to_string(desk.path("word.c")).unwrap(), sample("c/word.c"));
    desk.write("word.c", "my work");
    new().exits(2).says("word.c").says("exists");
    assert_eq!(fs::read_to_string(desk.path("word.c")).unwrap(), "my work");
}

#[test]
fn new_names_the_languages_that_a_game_has() {
    let desk = Desk::new();
    desk.run("new --game 24 --lang pascal out").exits(2).says("cpp, java, python, rust");
    assert!(!desk.path("out").exists());
}

#[test]
fn guesslib_serves_programs_that_read_the_dictionary_on_stdin() {
    let programs = [
        ("old.cpp", "g++", include_str!("sources/old_style.cpp")),
        ("OLD.PAS", "fpc", include_str!("sources/old_style.pas")),
    ];
    for (name, _, text) in programs.into_iter().filter(|(_, compiler, _)| has_tool(compiler)) {
        let desk = Desk::new();
        desk.write(name, text);
        desk.run(&format!("--game word --json {name}")).is_textbook_play();
        assert!(!desk.path("dict.txt").exists());
    }
}

#[test]
fn guesslib_passes_a_round_that_is_left_and_explains_misuse() {
    let programs = [
        ("a.cpp", "g++", "#include <GuessLib.h>\nint main() { Initialize(); CALLS Finish(); }", '"'),
        ("a.pas", "fpc", "uses GuessLib; begin Initialize(); CALLS Finish(); end.", '\''),
    ];
    for (name, _, frame, quote) in programs.into_iter().filter(|(_, compiler, _, _)| has_tool(compiler)) {
        let desk = Desk::new();
        desk.write("only.txt", "only\n");
        let play = |calls: &str| {
            desk.write(name, frame.replace("CALLS", &calls.replace('\'', &quote.to_string())));
            desk.run(&format!("--game word --dict only.txt --rounds 3 --json {name}"))
        };
        let run = play("StartRound(); Guess('no'); StartRound(); Guess('only'); StartRound();");
        let json = run.has_verdict("PA").json();
        let rounds = json["cases"][0]["rounds"].as_array().unwrap();
        assert_eq!(rounds.iter().map(|round| &round["complete"]).collect::<Vec<_>>(), [false, true, false]);
        play("Guess('only');").has_verdict("RTE").says("call StartRound before Guess");
    }
}
