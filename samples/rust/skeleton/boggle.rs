//! A Boggle solver that finds nothing. Write `find_words`; the rest speaks the protocol.
//! Print debugging output with `eprintln!`.

use std::io;
use std::str::FromStr;

/// Made once, and then asked about every board.
struct Solver {
    words: Vec<String>,
    min_length: usize,
}

impl Solver {
    fn new(words: Vec<String>, min_length: usize) -> Self {
        Self { words, min_length }
    }

    /// The words on the board. `board[row][column]` is one letter, or "qu".
    fn find_words(&self, board: &[Vec<String>]) -> Vec<String> {
        Vec::new() // TODO
    }
}

fn read_fields() -> Vec<String> {
    let line = io::stdin().lines().next().expect("the referee has left").expect("a line of text");
    line.split(' ').map(String::from).collect()
}

fn number<Number: FromStr>(field: &str) -> Number {
    field.parse().ok().expect("a number")
}

fn main() {
    read_fields(); // GAME boggle 1
    let count: usize = number(&read_fields()[1]); // DICT 111593
    let words = (0..count).flat_map(|_| read_fields()).collect();
    let min_length = number(&read_fields()[2]); // RULES stanford 4 1000
    read_fields(); // ROUNDS 10
    let solver = Solver::new(words, min_length);
    while read_fields()[0] == "ROUND" {
        let rows: usize = number(&read_fields()[1]); // BOARD 4 4
        let board: Vec<_> = (0..rows).map(|_| read_fields()).collect();
        for word in solver.find_words(&board) {
            println!("GUESS {word}"); // stdout is flushed at the end of each line
            read_fields(); // RESULT 1 ok
        }
        println!("PASS");
    }
}
