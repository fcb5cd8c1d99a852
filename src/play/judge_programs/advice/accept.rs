//! Finds the `--accept` for a judge that gives its verdict in words.

use std::path::Path;

use regex_lite::Regex;

use crate::base::text::{self, MIB};
use crate::play::interactor::Printed;
use crate::play::judge_programs::Pattern;

/// The words with which judges accept, the least ambiguous first.
const WORDS_OF_ACCEPTANCE: [&str; 6] = ["(?i:success)", "(?i:accepted)", "AC", "(?i:correct)", "OK", "(?i:passed)"];

/// A pattern for the line that the judge prints for a right answer. `words` are its command, and `for_nonsense` is
/// what it has printed for a wrong one.
///
/// The line is looked for among the quoted texts in its source. If none is found, a judge that says WA for a wrong
/// answer is taken to say AC for a right one.
pub fn accept_pattern(words: &[String], for_nonsense: &Printed) -> Option<String> {
    let files = words.iter().map(Path::new).filter(|path| path.is_file());
    let sources: Vec<_> =
        files.filter_map(|path| String::from_utf8(text::read_at_most(path, MIB).ok()?).ok()).collect();
    let is_printed = |pattern: &str| Pattern::new(pattern).is_ok_and(|pattern| pattern.matches(for_nonsense));
    let mut candidates =
        WORDS_OF_ACCEPTANCE.iter().flat_map(|word| sources.iter().flat_map(|source| patterns_in(source, word)));
    candidates.find(|pattern| !is_printed(pattern)).or_else(|| is_printed(r"^WA\b").then(|| "^AC".into()))
}

/// A pattern for each quoted text that starts with this word, perhaps after a mark such as `[*] `.
fn patterns_in(source: &str, word: &str) -> Vec<String> {
    let quoted = Regex::new(&format!(r#"["'](?:\\n)*((?:\[.\] )?{word})\b"#)).expect("the pattern is valid");
    quoted.captures_iter(source).map(|found| format!("^{}", regex_lite::escape(&found[1]))).collect()
}
