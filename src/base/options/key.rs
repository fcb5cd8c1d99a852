//! What an option is called and what it takes. Flags, help texts and the keys of `referee.toml` all come from this.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use crate::base::choice::{self, Choice};

/// An option whose values are of type `T`.
pub struct Key<T> {
    pub definition: Definition,
    pub(super) parse: fn(&str) -> Result<T, String>,
}

#[derive(Clone, Copy)]
pub struct Definition {
    /// The long name, without the leading dashes.
    pub name: &'static str,
    pub short: Option<char>,
    pub value_name: &'static str,
    pub help: &'static str,
    pub shape: Shape,
    /// Lists the values that it takes, each with its meaning. The list is empty if any value may be given.
    pub choices: fn() -> Vec<(&'static str, &'static str)>,
    /// The options that cannot be given together with this one. If one of the two is only a default, it is dropped.
    pub conflicts: &'static [&'static str],
}

/// How the value of an option is written.
#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Flag,
    Single,
    /// A path. In `referee.toml`, it is relative to that file's folder.
    Path,
    /// A list, for which the option is repeated for each value.
    Repeated,
    CommaSeparated,
}

impl<T> Key<T> {
    pub const fn new(
        name: &'static str,
        value_name: &'static str,
        help: &'static str,
        parse: fn(&str) -> Result<T, String>,
    ) -> Self {
        let definition =
            Definition { name, short: None, value_name, help, shape: Shape::Single, choices: Vec::new, conflicts: &[] };
        Self { definition, parse }
    }

    pub const fn shaped(mut self, shape: Shape) -> Self {
        self.definition.shape = shape;
        self
    }

    pub const fn short(mut self, letter: char) -> Self {
        self.definition.short = Some(letter);
        self
    }

    pub const fn with_choices(mut self, choices: fn() -> Vec<(&'static str, &'static str)>) -> Self {
        self.definition.choices = choices;
        self
    }

    pub const fn conflicts_with(mut self, others: &'static [&'static str]) -> Self {
        self.definition.conflicts = others;
        self
    }

    /// Returns the command-line arguments that set this option to `value`.
    pub fn with(&self, value: impl Display) -> Vec<String> {
        vec![format!("--{}", self.name()), value.to_string()]
    }

    pub const fn name(&self) -> &'static str {
        self.definition.name
    }
}

impl<T: Choice> Key<T> {
    pub const fn choice(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(name, value_name, help, T::from_str).with_choices(choice::described::<T>)
    }
}

impl Key<bool> {
    pub const fn flag(name: &'static str, help: &'static str) -> Self {
        Self::new(name, "", help, |value| value.parse().map_err(|_| "expected true or false".into()))
            .shaped(Shape::Flag)
    }
}

impl Key<String> {
    /// An option that names a file. `Options::get` returns it as typed, and `Options::path` returns a path that can be
    /// opened.
    pub const fn path(name: &'static str, value_name: &'static str, help: &'static str) -> Self {
        Self::new(name, value_name, help, from_str).shaped(Shape::Path)
    }
}

pub fn from_str<T: FromStr<Err: Display>>(value: &str) -> Result<T, String> {
    value.parse().map_err(|error: T::Err| error.to_string())
}

pub fn number_in<T: FromStr + PartialOrd + Display>(value: &str, range: RangeInclusive<T>) -> Result<T, String> {
    let number = value.parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| format!("expected a whole number from {} to {}", range.start(), range.end()))
}
