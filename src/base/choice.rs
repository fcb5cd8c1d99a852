//! Helpers for enums that a user chooses by name. Each value has the same name in an option, in the protocol and in a
//! transcript, and `strum` derives it.

use std::str::FromStr;

use strum::{EnumMessage, VariantArray, VariantNames};

/// An enum in which each variant has a name, and a message that says what it means.
pub trait Choice: VariantArray + VariantNames + EnumMessage + FromStr<Err = String> {}

impl<T: VariantArray + VariantNames + EnumMessage + FromStr<Err = String>> Choice for T {}

/// Each name and what it means.
pub fn described<T: Choice>() -> Vec<(&'static str, &'static str)> {
    let meanings = <T as VariantArray>::VARIANTS.iter().map(|value| value.get_message().unwrap_or_default());
    <T as VariantNames>::VARIANTS.iter().copied().zip(meanings).collect()
}

/// The error for a word that names no variant.
pub fn unknown<T: VariantNames>(_word: &str) -> String {
    expected(T::VARIANTS.into())
}

/// Builds a message such as `expected all or one`.
pub fn expected(names: Vec<&str>) -> String {
    format!("expected {}", alternatives(names))
}

/// Joins two or more names, as in `csv, xlsx or html`.
pub fn alternatives(mut names: Vec<&str>) -> String {
    let last = names.pop().unwrap_or_default();
    format!("{} or {last}", names.join(", "))
}
