//! A person guesses a word at the terminal.

use std::io::{Result, Write};

use super::lexicon::Lexicon;
use super::oracle::Oracle;
use super::round::Guess;
use super::rules::{GuessRule, MAX_LETTERS};
use crate::base::text;
use crate::games::Console;
use crate::games::dictionary::WordId;

const SHOWN_GUESSES: usize = 15;
const SHOWN_WORDS: usize = 40;

pub fn play(mut oracle: Oracle, round: usize, console: &mut Console) -> Result<()> {
    let (good, refused, strong) = (Console::GOOD, Console::REFUSED, Console::STRONG);
    let lexicon = oracle.lexicon;
    oracle.start_round(round);
    let mut possible: Vec<_> = lexicon.ids().collect();
    let mut guesses = Vec::new();
    introduce(&oracle, console)?;
    let guessed = loop {
        let typed = console.ask(&format!("Guess {}:", guesses.len() + 1))?.unwrap_or_default();
        match typed.as_str() {
            "" => break false,
            "?" => list_words(lexicon, &possible, console)?,
            _ => match oracle.answer(typed.as_bytes()) {
                Err(refusal) => {
                    writeln!(console, "  {refused}\"{}\" {refusal}.{refused:#}", text::clipped(typed.as_bytes(), 40))?;
                }
                Ok((_, answer)) if answer.correct => break true,
                Ok((guess, answer)) => {
                    possible.retain(|&id| lexicon.answer(guess, id) == answer);
                    let (x, y, left) = (answer.common, answer.placed, possible.len());
                    guesses.push(Guess { guess: guess.to_owned(), x, y, left });
                    show_guesses(&guesses, console)?;
                }
            },
        }
    };
    let secret = lexicon.word(oracle.secret());
    let par = oracle.par([oracle.secret()].into_iter());
    if guessed {
        let cost = guesses.len() + 1;
        writeln!(console, "\n{good}Correct! You found \"{secret}\" in {cost}.{good:#} Par is {par}.")
    } else {
        writeln!(console, "\nThe word was {strong}\"{secret}\"{strong:#}. Par is {par}.")
    }
}

fn introduce(oracle: &Oracle, console: &mut Console) -> Result<()> {
    let (strong, faint) = (Console::STRONG, Console::FAINT);
    let words = text::counted(oracle.lexicon.len(), "word");
    if oracle.is_adversary() {
        writeln!(console, "{strong}I have {words}, and will settle on one only when I must.{strong:#}")?;
    } else {
        writeln!(console, "{strong}I have picked one of {words}.{strong:#}")?;
    }
    let legal = match oracle.rule {
        GuessRule::Any => "any letters",
        GuessRule::Dictionary => "words from my list",
        GuessRule::Consistent => "words that are still possible",
    };
    console.instruct(format!(
        "Guess {legal}. I say how many letters your guess has in common\n\
         with my word, and how many of those are in the right place.\n\
         {faint}Type ? to see the possible words, or an empty line to give up.{faint:#}\n"
    ))
}

fn show_guesses(guesses: &[Guess], console: &mut Console) -> Result<()> {
    let (strong, faint) = (Console::STRONG, Console::FAINT);
    let shown = (1..guesses.len() + 1).zip(guesses).skip(guesses.len().saturating_sub(SHOWN_GUESSES));
    let rows: Vec<_> =
        shown.map(|(number, row)| (number, text::clipped(row.guess.as_bytes(), MAX_LETTERS), row)).collect();
    let width = rows.iter().map(|(_, guess, _)| guess.len()).fold(9, usize::max);
    writeln!(console, "\n{faint}     {:width$}  in common  in place  still possible{faint:#}", "guess")?;
    for (number, guess, Guess { x, y, left, .. }) in rows {
        let style = if number == guesses.len() { strong } else { anstyle::Style::new() };
        writeln!(console, "{style}{number:3}  {guess:width$}  {x:9}  {y:8}  {left:14}{style:#}")?;
    }
    writeln!(console)
}

fn list_words(lexicon: &Lexicon, possible: &[WordId], console: &mut Console) -> Result<()> {
    let hidden = possible.len().saturating_sub(SHOWN_WORDS);
    let rest = (hidden > 0).then(|| format!("and {hidden} more"));
    console.list(" ", possible.iter().take(SHOWN_WORDS).map(|&id| lexicon.word(id)).chain(rest.as_deref()))
}
