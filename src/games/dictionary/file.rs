//! Reads a user's dictionary file, which may have a count, a title or other lines that are not words.

use std::path::Path;

use super::listing::{self, Count, Parsed, Skipped};
use super::{Dictionary, DistinctWords, MAX_WORDS, is_word, stanford};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text;

impl Dictionary {
    /// Reads a file, and warns on stderr of entries that it skips. A word over `max_letters` is an error.
    pub fn load(path: &Path, max_letters: usize) -> Result<Self> {
        listing::load(path, |bytes| Self::parse(bytes, max_letters))
    }

    /// Parses a word a line, or Stanford's binary lexicon.
    pub fn parse(bytes: &[u8], max_letters: usize) -> Result<Parsed<Self>> {
        match bytes.strip_prefix(stanford::MAGIC) {
            Some(lexicon) if lexicon.first().is_some_and(u8::is_ascii_digit) => {
                let lines = stanford::words(lexicon, max_letters).context("binary lexicon")?;
                Ok(Parsed { content: Self::from_lines(lines), warnings: Vec::new() })
            }
            _ => parse_text(&text::decode(bytes), max_letters),
        }
    }
}

fn parse_text(written: &str, max_letters: usize) -> Result<Parsed<Dictionary>> {
    let mut words = DistinctWords::with_capacity(listing::checked_line_count(written)?.min(MAX_WORDS) + 1);
    let lowered = written.to_ascii_lowercase();
    let mut skipped = Skipped::default();
    let mut count = None;
    let mut following = 0;
    for (line, entry) in listing::entries(&lowered) {
        following += 1;
        if is_word(entry, usize::MAX) {
            ensure!(
                entry.len() <= max_letters,
                "line {line}: \"{}\" has {} letters, over the limit of {max_letters}",
                text::excerpt(entry),
                entry.len()
            );
            words.insert(entry);
            ensure!(words.len() <= MAX_WORDS, "line {line}: over the limit of {MAX_WORDS} words");
        } else if let Some(stated) = Count::parse(line, entry).filter(|_| count.is_none() && words.len() == 0) {
            count = Some(stated);
            following = 0;
        } else {
            // Lower-casing keeps every byte's offset, so the entry can be shown as it was written.
            let start = entry.as_ptr().addr() - lowered.as_ptr().addr();
            skipped.add(line, &written[start..start + entry.len()]);
        }
    }
    let mut warnings = Vec::from_iter(skipped.warning("not a word of the letters a-z"));
    if let Some(count) = count {
        warnings.extend(count.check(following, words.len())?);
    }
    match (words.len(), warnings.first()) {
        (0, Some(skipped)) => bail!("holds no words; a dictionary has one word a line ({skipped})"),
        (0, None) => bail!("holds no words"),
        _ => Ok(Parsed { content: words.into_dictionary(), warnings }),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn refusal(content: &str) -> String {
        format!("{:#}", Dictionary::parse(content.as_bytes(), 8).err().expect("a refusal"))
    }

    #[test]
    fn skipped_entries_get_one_warning_and_count_towards_the_count_line() {
        let parsed = Dictionary::parse(b"My Words\n4\nour\nhost's\n10th\nhost\n", 8).unwrap();
        assert_eq!(parsed.content.lines(), "our\nhost\n");
        assert_eq!(
            parsed.warnings,
            ["skipped 3 entries, the first on line 1: \"My Words\" is not a word of the letters a-z"]
        );
    }

    #[test]
    fn a_small_count_loses_no_words() {
        let parsed = Dictionary::parse(b"1\nour\nhost\n", 8).unwrap();
        assert_eq!(parsed.content.len(), 2);
        assert_eq!(parsed.warnings, ["line 1: the count is 1, but 2 entries follow; all are used"]);
    }

    #[test]
    fn refusals_name_the_cause() {
        assert!(refusal("3\nour\nhost\n").starts_with("line 1: the count is 3, but only 2 entries follow"));
        assert!(refusal("99999999999999999999999\nour\n").contains("but only 1 entry follows"));
        assert_eq!(refusal(" \n\n"), "holds no words");
        assert!(refusal("our host\n").contains("one word a line"));
        assert_eq!(refusal("our\nabcdefghi\n"), "line 2: \"abcdefghi\" has 9 letters, over the limit of 8");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn keeps_the_first_of_each_word_in_order(words in prop::collection::vec("[a-cA-C]{1,2}", 1..12)) {
            let mut expected = Vec::new();
            for word in words.iter().map(|word| word.to_lowercase()) {
                if !expected.contains(&word) {
                    expected.push(word);
                }
            }
            let parsed = Dictionary::parse(words.join("\r\n ").as_bytes(), 8).unwrap();
            prop_assert_eq!(parsed.content.words().collect::<Vec<_>>(), expected);
        }

        #[test]
        fn any_text_gives_words_or_an_error(content in "[aB1 \"',é\u{feff}\r\n]{0,30}") {
            if let Ok(parsed) = Dictionary::parse(content.as_bytes(), 3) {
                prop_assert!(parsed.content.len() > 0 && parsed.content.words().all(|word| is_word(word, 3)));
            }
        }
    }
}
