//! A solver for 24 that finds nothing. Write `find_solutions`; the rest speaks the protocol.
//! Print debugging output with `eprintln!`.

use std::io;
use std::str::FromStr;

/// Expressions such as "(10-4)*(9-5)" that use each value once and make the target.
fn find_solutions(values: &[i64], target: i64) -> Vec<String> {
    Vec::new() // TODO
}

fn read_fields() -> Vec<String> {
    let line = io::stdin().lines().next().expect("the referee has left").expect("a line of text");
    line.split(' ').map(String::from).collect()
}

fn number<Number: FromStr>(field: &str) -> Number {
    field.parse().ok().expect("a number")
}

fn card_value(card: &str) -> i64 {
    match &card[..card.len() - 1] {
        "A" => 1,
        "J" => 11,
        "Q" => 12,
        "K" => 13,
        rank => number(rank),
    }
}

fn play_round(values: &[i64], target: i64, one_is_enough: bool) {
    for solution in find_solutions(values, target) {
        println!("GUESS {solution}"); // stdout is flushed at the end of each line
        let result = read_fields(); // RESULT 1 ok
        if one_is_enough && result[2] == "ok" {
            return; // That ended the round.
        }
    }
    println!("PASS");
}

fn main() {
    read_fields(); // GAME 24 1
    let rules = read_fields(); // RULES 24 all 1000
    read_fields(); // ROUNDS 20
    while read_fields()[0] == "ROUND" {
        let hand = read_fields(); // HAND 4 5C 10S 9C 4H
        let values: Vec<i64> = hand[2..].iter().map(|card| card_value(card)).collect();
        play_round(&values, number(&rules[1]), rules[2] == "one");
    }
}
