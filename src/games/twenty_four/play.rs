//! A person plays a round of 24.

use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};

use super::attempt::{Attempt, Status};
use super::expression::{Expression, SyntaxError};
use super::hand::{Card, Hand};
use super::rules::{Find, Rules};
use super::solver::Solutions;
use crate::base::text;
use crate::games::Console;

const MAX_REVEALED: usize = 20;
const RED_SUIT: Style = AnsiColor::Red.on_default().bold();
const GOOD: Style = Console::GOOD;
const REFUSED: Style = Console::REFUSED;
const STRONG: Style = Console::STRONG;
const FAINT: Style = Console::FAINT;

pub fn round(hand: &Hand, rules: Rules, console: &mut Console) -> Result<()> {
    let target = rules.target;
    let solutions = Solutions::new(hand, Rules { find: Find::All, ..rules });
    let mut attempt = Attempt::new(hand, rules);
    draw(hand, console)?;
    console.instruct(format!(
        "Make {STRONG}{target}{STRONG:#} with + - * / and brackets, using each card once.\n\
         {FAINT}A is 1, J is 11, Q is 12, K is 13. An empty line gives up.{FAINT:#}"
    ))?;

    while let Some(line) = console.ask(&format!("{target} ="))?.filter(|line| !line.is_empty()) {
        let typed = without_result(&line);
        let plain = in_protocol_form(typed);
        match Expression::parse(plain.as_bytes()).map(|expression| attempt.guess(&expression)) {
            Err(error) => {
                let (line, cause) = (text::clipped(line.as_bytes(), 40), as_typed(error, typed));
                writeln!(console, "  {REFUSED}\"{line}\" is not an expression: {cause}.{REFUSED:#}")?;
            }
            Ok(Status::Miss(miss)) => writeln!(console, "  {REFUSED}No: {miss}.{REFUSED:#}")?,
            Ok(Status::Repeat) => writeln!(console, "  {REFUSED}You have that one, in another form.{REFUSED:#}")?,
            Ok(Status::Ok) if rules.find == Find::One => return writeln!(console, "  {GOOD}Correct!{GOOD:#}"),
            Ok(Status::Ok) => {
                let (found, available) = (attempt.found(), solutions.count());
                writeln!(console, "  {GOOD}Correct!{GOOD:#} That is {found} of {available}.")?;
                if found == available {
                    return writeln!(console, "\n{GOOD}You found every solution.{GOOD:#}");
                }
            }
        }
    }
    reveal(&attempt, &solutions, target, console)
}

/// Drops `= 24` from the end.
fn without_result(line: &str) -> &str {
    match line.rsplit_once('=') {
        Some((expression, result)) if result.trim().parse::<i64>().is_ok() => expression.trim_end(),
        _ => line,
    }
}

/// Replaces the signs that people type, such as `x`, `×`, `÷`, square brackets and suit signs, with those of the
/// protocol. Each character becomes exactly one.
fn in_protocol_form(expression: &str) -> String {
    let plain = expression.chars().map(|character| match character {
        'x' | 'X' | '×' | '·' => '*',
        '÷' => '/',
        '−' | '–' => '-',
        '[' | '{' | '（' => '(',
        ']' | '}' | '）' => ')',
        _ => SUIT_SIGNS.iter().find(|(_, sign, _)| *sign == character).map_or(character, |&(suit, ..)| suit),
    });
    plain.collect()
}

/// Rewrites a syntax error so that it quotes what the person typed, and not the result of [`in_protocol_form`].
fn as_typed<'a>(error: SyntaxError, typed: &'a str) -> SyntaxError<'a> {
    let SyntaxError::Expected { what, rest } = error else { return SyntaxError::TooDeep };
    let characters = String::from_utf8_lossy(rest).chars().count();
    let start = typed.char_indices().rev().take(characters).last().map_or(typed.len(), |(start, _)| start);
    SyntaxError::Expected { what, rest: &typed.as_bytes()[start..] }
}

const SUIT_SIGNS: [(char, char, Style); 4] =
    [('C', '♣', STRONG), ('D', '♦', RED_SUIT), ('H', '♥', RED_SUIT), ('S', '♠', STRONG)];

fn draw(hand: &Hand, console: &mut Console) -> Result<()> {
    writeln!(console)?;
    let faces: Vec<_> = hand.cards().iter().map(|&card| face(card)).collect();
    for row in 0..faces[0].len() {
        faces.iter().try_for_each(|face| write!(console, " {}", face[row]))?;
        writeln!(console)?;
    }
    writeln!(console)
}

fn face(card: Card) -> [String; 5] {
    let &(_, sign, ink) = SUIT_SIGNS.iter().find(|(suit, ..)| *suit == card.suit).expect("every suit has a sign");
    let rank = card.rank();
    [
        "┌─────┐".into(),
        format!("│{ink}{rank:<5}{ink:#}│"),
        format!("│{ink}{sign:^5}{ink:#}│"),
        format!("│{ink}{rank:>5}{ink:#}│"),
        "└─────┘".into(),
    ]
}

fn reveal(attempt: &Attempt, solutions: &Solutions, target: i64, console: &mut Console) -> Result<()> {
    let (hand, found, available) = (attempt.hand, attempt.found(), solutions.count());
    if available == 0 {
        return writeln!(console, "\n{GOOD}Right: {hand} has no solution.{GOOD:#}");
    }
    writeln!(console, "\nYou found {found} of {} for {hand}. You missed:", text::counted(available, "solution"))?;
    attempt.missed(solutions).take(MAX_REVEALED).try_for_each(|solution| writeln!(console, "  {solution}"))?;
    if let more @ 1.. = (available - found).saturating_sub(MAX_REVEALED) {
        writeln!(console, "  {FAINT}and {more} more: referee solve 24 --hand \"{hand}\" --target {target}{FAINT:#}")?;
    }
    Ok(())
}
