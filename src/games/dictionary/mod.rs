//! Word lists: the embedded ones, and users' files.

mod distinct;
mod file;
pub mod listing;
mod stanford;

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

pub use distinct::DistinctWords;

pub const MAX_WORDS: usize = 1_000_000;
/// The longest word of any dictionary. A game may allow less.
pub const MAX_LETTERS: usize = 64;

/// A word's position in its dictionary.
pub type WordId = u32;

/// Distinct words of the letters a-z, in a fixed order.
#[derive(Debug)]
pub struct Dictionary {
    /// The words, each followed by a newline, exactly as the protocol sends them.
    text: Cow<'static, str>,
    /// Where each word starts in `text`, and then its end.
    starts: Vec<u32>,
    embedded_name: Option<&'static str>,
}

/// The common words, one a line.
pub const COMMON_WORDS: &str = include_str!("lists/common.txt");

static COMMON: LazyLock<Arc<Dictionary>> = LazyLock::new(|| embed("scowl-20", COMMON_WORDS));
static LARGE: LazyLock<Arc<Dictionary>> = LazyLock::new(|| embed("scowl-70", include_str!("lists/large.txt")));

fn embed(name: &'static str, text: &'static str) -> Arc<Dictionary> {
    Arc::new(Dictionary { embedded_name: Some(name), ..Dictionary::from_lines(text) })
}

impl Dictionary {
    /// Common English words of 1-9 letters.
    pub fn common() -> Arc<Self> {
        COMMON.clone()
    }

    /// The large English list.
    pub fn large() -> Arc<Self> {
        LARGE.clone()
    }

    pub fn embedded(name: &str) -> Option<Arc<Self>> {
        [Self::common(), Self::large()].into_iter().find(|list| list.embedded_name == Some(name))
    }

    /// Makes a dictionary from words that are known to be distinct and of a-z only.
    pub fn from_words(words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut text = String::new();
        for word in words {
            text.push_str(word.as_ref());
            text.push('\n');
        }
        Self::from_lines(text)
    }

    /// Like [`Self::from_words`], from words that each end in a newline.
    pub fn from_lines(text: impl Into<Cow<'static, str>>) -> Self {
        let text = text.into();
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline as u32 + 1);
        Self { starts: std::iter::once(0).chain(ends).collect(), text, embedded_name: None }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn word(&self, index: usize) -> &str {
        &self.text[self.starts[index] as usize..self.starts[index + 1] as usize - 1]
    }

    pub fn words(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        (0..self.len()).map(|index| self.word(index))
    }

    /// The words, each followed by a newline.
    pub fn lines(&self) -> &str {
        &self.text
    }

    pub fn embedded_name(&self) -> Option<&'static str> {
        self.embedded_name
    }
}

/// Whether `entry` is 1 to `max_letters` of the letters a-z.
pub fn is_word(entry: &str, max_letters: usize) -> bool {
    (1..=max_letters).contains(&entry.len()) && entry.bytes().all(|byte| byte.is_ascii_lowercase())
}
