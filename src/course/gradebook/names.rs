//! Compares a name in a download with one in a roster. Each course system changes names in its own way.

use unicode_normalization::UnicodeNormalization;

/// Keeps only the letters and digits of a text, in lower case. macOS stores an accent apart from its letter, so the two
/// are joined first.
pub fn letters(text: &str) -> String {
    text.nfc().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Returns the [`letters`] of a person's name once for each rotation of its words, so that `Ada Lovelace` matches
/// `Lovelace, Ada`.
pub fn spellings(name: &str) -> Vec<String> {
    let words = words(name);
    (0..words.len()).map(|first| words[first..].concat() + &words[..first].concat()).collect()
}

/// Whether `uploaded` could be the person whom the roster calls `listed`. Such a likeness alone never matches a
/// submission to a student. It only confirms a match by id.
pub fn resembles(uploaded: &str, listed: &str) -> bool {
    let (uploaded, words) = (letters(uploaded), words(listed));
    words.contains(&uploaded) || (!words.is_empty() && words.iter().all(|word| uploaded.contains(word)))
}

/// Removes extensions and the suffixes of copies from a name, one at a time, and returns each result. `bo (1).zip`
/// gives `bo (1)` and then `bo`.
pub fn shorter_names(name: &str) -> Vec<&str> {
    let is_number = |text: &str| text.parse::<u8>().is_ok();
    let mut names = vec![name];
    while let Some(&last) = names.last() {
        let numbered = last.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).filter(|it| is_number(it.1));
        let copied = || last.rsplit_once(' ').filter(|(_, word)| word.eq_ignore_ascii_case("copy") || is_number(word));
        let Some((start, _)) = numbered.or_else(copied).or_else(|| last.rsplit_once('.')) else { break };
        names.push(start.trim_end_matches([' ', '-']));
    }
    names.split_off(1)
}

/// Returns the two names that Moodle may give a group in its download: the first with `&` escaped for HTML, and the
/// second without. In both, some punctuation is dropped and `_` becomes a space. Hyphens and letter case stay, so
/// `Group 1-1` is not `Group 11`.
pub fn in_moodle(group: &str) -> [String; 2] {
    let cleaned = |name: &str| {
        let kept = name.nfc().filter(|&it| !it.is_control() && !r#"&<>"`|':\/"#.contains(it));
        kept.collect::<String>().replace('_', " ").split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let plain = group.replace("&amp;", "&");
    [cleaned(&plain.replace('&', "&amp;")), cleaned(&plain)]
}

fn words(name: &str) -> Vec<String> {
    name.split(|character: char| character.is_whitespace() || character == ',')
        .map(letters)
        .filter(|word| !word.is_empty())
        .collect()
}
