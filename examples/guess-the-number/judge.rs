// Guess the number: the solver prints guesses, and hears higher, lower or correct.
//
// The referee starts this once for each case, with an input file, an answer file and a folder for feedback.
// Its stdin and stdout lead to the solver.

use std::path::Path;
use std::{env, fs, io, process};

const ACCEPT: i32 = 42;
const REJECT: i32 = 43;

fn finish(status: i32, file: &str, text: &str) -> ! {
    fs::write(Path::new(&env::args_os().nth(3).unwrap()).join(file), text).unwrap();
    process::exit(status)
}

fn main() {
    // The input file holds a large random number. Make the whole case from it, so that a seed repeats the case.
    let number: u64 = fs::read_to_string(env::args_os().nth(1).unwrap()).unwrap().trim().parse().unwrap();
    let secret = number % 1000 + 1;
    let mut moves = io::stdin().lines();
    for count in 1..=1000 {
        let line = moves.next().and_then(Result::ok).unwrap_or_default();
        let Ok(guess) = line.trim().parse::<u64>() else {
            finish(REJECT, "teammessage.txt", &format!("guess {count}: expected a number"));
        };
        if guess == secret {
            println!("correct");
            finish(ACCEPT, "score.txt", &count.to_string());
        }
        println!("{}", if guess < secret { "higher" } else { "lower" });
    }
    finish(REJECT, "teammessage.txt", "1000 wrong guesses");
}
