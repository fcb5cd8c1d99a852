//! A word guesser that gives up every round. Write `choose_guess`; the rest speaks the protocol.
//! Print debugging output with `eprintln!`.

use std::io;
use std::str::FromStr;

/// A wrong guess, and how it compares with the secret.
struct Clue {
    guess: String,
    /// Letters that both have.
    common: usize,
    /// Positions at which both have the same letter.
    placed: usize,
}

/// The next guess, given the dictionary and this round's clues. `None` gives up the round.
fn choose_guess(words: &[String], clues: &[Clue]) -> Option<String> {
    None // TODO
}

fn read_fields() -> Vec<String> {
    let line = io::stdin().lines().next().expect("the referee has left").expect("a line of text");
    line.split(' ').map(String::from).collect()
}

fn number<Number: FromStr>(field: &str) -> Number {
    field.parse().ok().expect("a number")
}

fn play_round(words: &[String]) {
    let mut clues = Vec::new();
    while let Some(guess) = choose_guess(words, &clues) {
        println!("GUESS {guess}"); // stdout is flushed at the end of each line
        let result = read_fields(); // RESULT 2 1 0
        if result[3] == "1" {
            return;
        }
        clues.push(Clue { guess, common: number(&result[1]), placed: number(&result[2]) });
    }
    println!("PASS");
}

fn main() {
    read_fields(); // GAME word 1
    let count: usize = number(&read_fields()[1]); // DICT 3000
    let words: Vec<String> = (0..count).flat_map(|_| read_fields()).collect();
    read_fields(); // RULES any 4000
    read_fields(); // ROUNDS 20
    while read_fields()[0] == "ROUND" {
        play_round(&words);
    }
}
