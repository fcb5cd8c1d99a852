//! Lets a person play a Boggle board at the terminal. The computer then shows the words that they missed.

use std::io::{Result, Write};

use anstyle::Style;

use super::board::{self, Board, Tile};
use super::path;
use super::rules::Status;
use super::turn::Turn;
use crate::base::text;
use crate::games::Console;

const ON_PATH: Style = Console::GOOD.invert();

pub fn play(mut turn: Turn, console: &mut Console) -> Result<()> {
    draw(turn.board, &[], console)?;
    let shortest = turn.rules.min_length;
    console.instruct(format!(
        "Find words of {shortest}+ letters. An empty line ends your turn; ? shows the board.\n\
         A word runs along tiles that touch at a side or a corner, and uses none twice."
    ))?;
    while let Some(typed) = console.ask("Word:")?.filter(|typed| !typed.is_empty()) {
        if typed == "?" {
            draw(turn.board, &[], console)?;
            continue;
        }
        let word = typed.to_ascii_lowercase();
        match turn.guess(word.as_bytes()) {
            (Status::Ok, points) => {
                draw(turn.board, &path::of_word(turn.board, &word).unwrap_or_default(), console)?;
                let (style, tally) = (Console::GOOD, turn.tally());
                let so_far = score(tally.found as usize, tally.points);
                writeln!(console, "{style}{word} +{points}{style:#}  You have {so_far}.")?;
            }
            (status, _) => {
                let (style, reason) = (Console::REFUSED, turn.reason(word.as_bytes(), status));
                writeln!(console, "{style}{}: {reason}{style:#}", text::excerpt(&typed))?;
            }
        }
    }
    computers_turn(&turn, console)
}

fn score(words: usize, points: u64) -> String {
    format!("{}, {}", text::counted(words, "word"), text::counted(points as usize, "point"))
}

/// Draws the board. Brackets mark the path, so that it shows without colour too.
fn draw(board: &Board, path: &[usize], console: &mut Console) -> Result<()> {
    let faint = Console::FAINT;
    let edge = format!("  {faint}+{}+{faint:#}", "-".repeat(4 * board.width() + 1));
    writeln!(console, "\n{edge}")?;
    for (row, tiles) in board.rows().enumerate() {
        write!(console, "  {faint}|{faint:#} ")?;
        for (column, &tile) in tiles.iter().enumerate() {
            let face = if tile == Tile::QU { "Qu".into() } else { tile.letters().to_uppercase() };
            let on_path = path.iter().any(|&cell| board::position(cell) == (row, column));
            let (style, face) =
                if on_path { (ON_PATH, format!("[{face}]")) } else { (Console::STRONG, format!(" {face}")) };
            write!(console, "{style}{face}{style:#}{}", " ".repeat(4 - face.len()))?;
        }
        writeln!(console, "{faint}|{faint:#}")?;
    }
    writeln!(console, "{edge}")
}

fn computers_turn(turn: &Turn, console: &mut Console) -> Result<()> {
    let strong = Console::STRONG;
    let mut rest: Vec<&str> = turn.missed().collect();
    rest.sort_unstable_by_key(|&word| (std::cmp::Reverse(turn.rules.points(word.len())), word));
    writeln!(
        console,
        "\n{strong}The computer finds{}{strong:#}",
        if rest.is_empty() { " nothing more." } else { ":" }
    )?;
    for words in rest.chunk_by(|a, b| turn.rules.points(a.len()) == turn.rules.points(b.len())) {
        let worth = text::counted(turn.rules.points(words[0].len()) as usize, "point");
        console.list(&format!("  {worth:<10}"), words.iter().copied())?;
    }
    let tally = turn.tally();
    let computer = tally.available - tally.points;
    writeln!(console, "\nYou:      {}", score(tally.found as usize, tally.points))?;
    writeln!(console, "Computer: {}", score(rest.len(), computer))?;
    let outcome = match tally.points.cmp(&computer) {
        std::cmp::Ordering::Greater => "You win!",
        std::cmp::Ordering::Equal => "A draw.",
        std::cmp::Ordering::Less => "The computer wins.",
    };
    writeln!(console, "{strong}{outcome}{strong:#}")
}
