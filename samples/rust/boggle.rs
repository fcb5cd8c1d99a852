//! Plays Boggle: follows every path on the board for as long as it spells the start of a word.

use std::collections::BTreeSet;
use std::error::Error;
use std::{io, mem};

/// Rows of tiles. A tile is empty while it is on the path.
type Board = Vec<Vec<String>>;

fn extend<'a>(words: &'a [String], board: &mut Board, before: &str, at: (usize, usize), found: &mut BTreeSet<&'a str>) {
    let (row, column) = at;
    let tile = mem::take(&mut board[row][column]);
    let path = format!("{before}{tile}");
    let words = &words[words.partition_point(|word| *word < path)..];
    if !tile.is_empty() && words.first().is_some_and(|word| word.starts_with(&path)) {
        if words[0] == path {
            found.insert(&words[0]);
        }
        for row in row.saturating_sub(1)..board.len().min(row + 2) {
            for column in column.saturating_sub(1)..board[row].len().min(column + 2) {
                extend(words, board, &path, (row, column), found);
            }
        }
    }
    board[row][column] = tile;
}

fn play_round(sorted_words: &[String], mut board: Board) {
    let mut found = BTreeSet::new();
    for row in 0..board.len() {
        for column in 0..board[row].len() {
            extend(sorted_words, &mut board, "", (row, column), &mut found);
        }
    }
    // Moves need not wait for their answers; `main` skips the RESULT lines.
    for word in found {
        println!("GUESS {word}");
    }
    println!("PASS");
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut lines = io::stdin().lines().map_while(Result::ok);
    let mut words: Vec<String> = Vec::new();
    while let Some(line) = lines.next() {
        match line.split(' ').collect::<Vec<_>>()[..] {
            ["DICT", count] => words = lines.by_ref().take(count.parse()?).collect(),
            ["RULES", _, shortest, _] => {
                let shortest: usize = shortest.parse()?;
                words.retain(|word| word.len() >= shortest);
                words.sort();
            }
            ["BOARD", rows, _] => {
                let board = lines.by_ref().take(rows.parse()?).map(|row| row.split(' ').map(String::from).collect());
                play_round(&words, board.collect());
            }
            _ => {}
        }
    }
    Ok(())
}
