//! Plays the word game by the textbook: always guess the first word that is still possible.

use std::error::Error;
use std::io;

/// The letters in common and the positions that match.
fn feedback(guess: &str, secret: &str) -> (usize, usize) {
    let count = |word: &str, letter| word.bytes().filter(|&other| other == letter).count();
    let common = (b'a'..=b'z').map(|letter| count(guess, letter).min(count(secret, letter))).sum();
    (common, guess.bytes().zip(secret.bytes()).filter(|(ours, theirs)| ours == theirs).count())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let mut words = Vec::new();
    let mut possible = Vec::new();
    while let Some(line) = lines.next() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["DICT", count] => words = lines.by_ref().take(count.parse()?).collect(),
            ["ROUND", _] => {
                possible.clone_from(&words);
                println!("GUESS {}", possible[0]); // stdout is flushed at the end of each line
            }
            ["RESULT", common, placed, "0"] => {
                let (guess, answer) = (possible.remove(0), (common.parse()?, placed.parse()?));
                possible.retain(|word| feedback(&guess, word) == answer);
                println!("GUESS {}", possible[0]);
            }
            _ => {}
        }
    }
    Ok(())
}
