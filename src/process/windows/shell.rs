//! Commands as they are typed in PowerShell.

use std::borrow::Cow;

/// PowerShell takes each of these for `'`.
const QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];

/// One argument of a command.
pub fn quote(word: &str) -> Cow<'_, str> {
    let is_plain = |letter: char| letter.is_alphanumeric() || r"_-+=./\:".contains(letter);
    // PowerShell cuts `-a.b` and `-a:b` in two.
    let would_be_cut = word.starts_with('-') && word.contains(['.', ':']);
    if !word.is_empty() && word.chars().all(is_plain) && !would_be_cut {
        return word.into();
    }
    let doubled = |letter| std::iter::repeat_n(letter, if QUOTES.contains(&letter) { 2 } else { 1 });
    format!("'{}'", String::from_iter(word.chars().flat_map(doubled))).into()
}

pub fn join(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    Vec::from_iter(words.into_iter().map(|word| quote(word.as_ref()).into_owned())).join(" ")
}

/// Splits a command into words. Text in quotes stays in one word, and a backslash is part of a path and escapes
/// nothing.
pub fn split(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    // No argument can hold a NUL, so NULs can stand in for the backslashes while the command is split.
    let words = shell_words::split(&command.replace('\\', "\0"))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}
