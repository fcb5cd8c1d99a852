//! Plays the word game's reference on every word of a dictionary beside two plain strategies, and then on the default
//! cases and on awkward dictionaries within the default limits.
//!
//!     cargo bench --bench word [-- DICTIONARY]
//!
//! DICTIONARY has a word a line in lower case. Without it, the benchmark takes every third embedded common word.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::Value;
use tempfile::NamedTempFile;

const RULES: [&str; 3] = ["any", "dictionary", "consistent"];
/// The greedy baseline compares every word with every other.
const MAX_GREEDY: usize = 10_000;

fn main() -> Result<()> {
    let text = match std::env::args_os().skip(1).find(|argument| argument != "--bench").map(PathBuf::from) {
        Some(path) => std::fs::read_to_string(&path).with_context(|| path.display().to_string())?,
        None => {
            include_str!("../src/games/dictionary/lists/common.txt").lines().step_by(3).collect::<Vec<_>>().join("\n")
        }
    };
    let words: Vec<&str> =
        text.split_whitespace().filter(|word| word.bytes().all(|b| b.is_ascii_lowercase())).collect();
    every_word(&words)?;

    println!("\nThe case with the most CPU time, by rule; 20 rounds or fewer");
    within_limits("default cases", None)?;
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut letter = || char::from(random.random_range(b'a'..=b'z'));
    let random_words = (0..1_000_000).map(|_| (0..32).map(|_| letter()).collect::<String>());
    within_limits("10^6 random, 32 letters", Some(file_of(random_words)?.path()))?;
    let ending = |number: u32| (0..5).map(move |place| char::from(b'a' + (number / 26u32.pow(place) % 26) as u8));
    let similar_words = (0..1_000_000).map(|number| "a".repeat(27).chars().chain(ending(number)).collect::<String>());
    within_limits("10^6 alike in 27 of 32", Some(file_of(similar_words)?.path()))?;
    within_limits("8! anagrams", Some(file_of(anagrams("abcdefgh"))?.path()))
}

fn every_word(words: &[&str]) -> Result<()> {
    println!("{} words, each played once\n{:24}   total    mean  score  max  CPU s", words.len(), "");
    let par = total(words, &|possible| possible[0]);
    let row = |name: &str, total: usize| {
        format!(
            "{name:24} {total:7} {:7.4} {:6.1}",
            total as f64 / words.len() as f64,
            100.0 * par as f64 / total as f64
        )
    };
    println!("{}", row("textbook", par));
    if words.len() <= MAX_GREEDY {
        println!("{}", row("greedy, dictionary", total(words, &|possible| most_telling(words, possible))));
    }
    let file = file_of(words)?;
    for rule in RULES {
        let case = &reference(Some(file.path()), &["--guesses", rule, "--rounds", "all"])?[0];
        let row = row(&format!("reference, {rule}"), number(case, "total") as usize);
        println!("{row} {:4} {:6.1}", number(case, "max"), number(case, "cpu_ms") / 1000.0);
    }
    Ok(())
}

fn within_limits(name: &str, dictionary: Option<&Path>) -> Result<()> {
    print!("{name:24}");
    for rule in RULES {
        let cases = reference(dictionary, &["--guesses", rule])?;
        let most = |field| cases.iter().map(|case| number(case, field)).fold(0.0, f64::max);
        print!("  {rule} {:4.0} ms {:3.0} MiB", most("cpu_ms"), most("memory_kib") / 1024.0);
    }
    println!();
    Ok(())
}

/// The cases of a run that must be accepted.
fn reference(dictionary: Option<&Path>, options: &[&str]) -> Result<Vec<Value>> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command.args(["--game", "word", "--reference", "--json", "-j", "1"]).args(options);
    if let Some(path) = dictionary {
        command.arg("--dict").arg(path);
    }
    let output = command.output()?;
    let mut run: Value = serde_json::from_slice(&output.stdout).with_context(|| format!("{output:?}"))?;
    ensure!(run["verdict"] == "AC", "{options:?} gave {}", run["verdict"]);
    Ok(serde_json::from_value(run["cases"].take())?)
}

fn number(case: &Value, field: &str) -> f64 {
    case[field].as_f64().unwrap_or(f64::NAN)
}

fn file_of(words: impl IntoIterator<Item = impl AsRef<str>>) -> Result<NamedTempFile> {
    let file = NamedTempFile::new()?;
    std::fs::write(&file, words.into_iter().map(|word| format!("{}\n", word.as_ref())).collect::<String>())?;
    Ok(file)
}

fn anagrams(letters: &str) -> Vec<String> {
    let starting_with =
        |first| anagrams(&letters.replace(first, "")).into_iter().map(move |rest| format!("{first}{rest}"));
    if letters.is_empty() { vec![String::new()] } else { letters.chars().flat_map(starting_with).collect() }
}

/// The guesses for all the `possible` words when `choose` picks each one.
fn total<'a>(possible: &[&'a str], choose: &dyn Fn(&[&'a str]) -> &'a str) -> usize {
    possible.len() + parts(choose(possible), possible).values().map(|part| total(part, choose)).sum::<usize>()
}

/// The guess that leaves the least entropy; among equals, one that may be the secret.
fn most_telling<'a>(words: &[&'a str], possible: &[&'a str]) -> &'a str {
    if possible.len() <= 2 {
        return possible[0];
    }
    let bits = |part: &Vec<&str>| (1e6 * part.len() as f64 * (2.0 * part.len() as f64).log2()) as u64;
    let left = |guess: &&str| parts(guess, possible).values().map(bits).sum::<u64>();
    possible.iter().chain(words).copied().min_by_key(left).unwrap_or(possible[0])
}

/// The words other than the guess, by their answer to it.
fn parts<'a>(guess: &str, possible: &[&'a str]) -> HashMap<(usize, usize), Vec<&'a str>> {
    let mut counts = [0; 256];
    guess.bytes().for_each(|letter| counts[usize::from(letter)] += 1u8);
    let mut parts: HashMap<_, Vec<_>> = HashMap::new();
    for &word in possible.iter().filter(|&&word| word != guess) {
        let mut unmatched = counts;
        let take = |count: &mut u8| std::mem::replace(count, count.saturating_sub(1)) > 0;
        let common = word.bytes().filter(|&letter| take(&mut unmatched[usize::from(letter)])).count();
        let placed = word.bytes().zip(guess.bytes()).filter(|(own, guessed)| own == guessed).count();
        parts.entry((common, placed)).or_default().push(word);
    }
    parts
}
