//! The placeholders in a judge's command, such as `{input}`.

use std::ffi::{OsStr, OsString};

use strum::VariantArray;

#[derive(Clone, Copy, PartialEq, VariantArray)]
pub enum Placeholder {
    Solver,
    Input,
    Answer,
    Output,
}

impl Placeholder {
    pub fn written(self) -> &'static str {
        match self {
            Self::Solver => "{solver}",
            Self::Input => "{input}",
            Self::Answer => "{answer}",
            Self::Output => "{output}",
        }
    }

    pub fn is_in(self, word: &OsStr) -> bool {
        word.to_str().is_some_and(|word| word.contains(self.written()))
    }

    /// Whether a word holds a placeholder. It is an error if it holds another name in braces, other than `${NAME}`.
    pub fn is_any_in(word: &OsStr) -> Result<bool, String> {
        let word = word.to_str().unwrap_or_default();
        for (start, _) in word.match_indices('{').filter(|&(start, _)| !word[..start].ends_with('$')) {
            let Some((name, _)) = word[start + 1..].split_once('}') else { break };
            let is_name = !name.is_empty() && name.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '_');
            if is_name && Self::at_start_of(&word[start..]).is_none() {
                let known = Vec::from_iter(Self::VARIANTS.iter().map(|known| known.written()));
                return Err(format!("unknown placeholder {{{name}}}; the known ones are {}", known.join(", ")));
            }
        }
        Ok(Self::VARIANTS.iter().any(|placeholder| placeholder.is_in(word.as_ref())))
    }

    /// Replaces each placeholder in a word. A value is not searched for more.
    pub(super) fn fill_in(word: &OsStr, value_of: impl Fn(Self) -> OsString) -> OsString {
        let Some(mut rest) = word.to_str() else { return word.into() };
        let mut filled = OsString::new();
        while let Some(letter) = rest.chars().next() {
            let placeholder = Self::at_start_of(rest);
            let length = placeholder.map_or(letter.len_utf8(), |placeholder| placeholder.written().len());
            filled.push(placeholder.map_or_else(|| rest[..length].into(), &value_of));
            rest = &rest[length..];
        }
        filled
    }

    fn at_start_of(text: &str) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|placeholder| text.starts_with(placeholder.written()))
    }
}
