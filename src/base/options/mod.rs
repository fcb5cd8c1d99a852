//! Named options, from the command line or from a file. Each remembers where it was given, for errors and paths.

mod key;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Component, Path, PathBuf};

use indexmap::IndexMap;
pub use key::{Definition, Key, Shape, from_str, number_in};
use serde::{Serialize, Serializer};

use crate::base::error::{Context, Error, Result, bad_input};
use crate::base::text::{excerpt, shown_path};

/// The options that were given, by name. They serialise as the keys of `referee.toml`.
#[derive(Clone, Default, Serialize)]
pub struct Options(IndexMap<&'static str, Given>);

/// One option as it was given.
#[derive(Clone)]
pub struct Given {
    pub definition: Definition,
    /// The values as they were typed. A flag has the value `true` or `false`.
    pub values: Vec<OsString>,
    pub origin: Origin,
}

#[derive(Clone)]
pub enum Origin {
    CommandLine,
    File { path: PathBuf, line: usize },
}

impl Options {
    pub fn insert(&mut self, given: Given) {
        self.0.insert(given.definition.name, given);
    }

    /// Sets an option as if it had been typed on the command line.
    pub fn set<T>(&mut self, key: &Key<T>, value: impl Display) {
        self.insert(Given::typed(key, [value]));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Given> {
        self.0.values()
    }

    pub fn retain(&mut self, mut keeps: impl FnMut(&Given) -> bool) {
        self.0.retain(|_, given| keeps(given));
    }

    pub fn given<T>(&self, key: &Key<T>) -> Option<&Given> {
        self.0.get(key.name())
    }

    pub fn get<T>(&self, key: &Key<T>) -> Result<Option<T>> {
        Ok(self.all(key)?.pop())
    }

    pub fn flag(&self, key: &Key<bool>) -> Result<bool> {
        Ok(self.get(key)?.unwrap_or(false))
    }

    pub fn all<T>(&self, key: &Key<T>) -> Result<Vec<T>> {
        let Some(given) = self.given(key) else { return Ok(Vec::new()) };
        let parse = |value: &str| {
            let invalid = |cause| format!("invalid value '{}' for {}: {cause}", excerpt(value), given.label());
            (key.parse)(value).map_err(|cause| given.error(invalid(cause)))
        };
        let values: Vec<_> = given.values.iter().map(|value| value.to_string_lossy()).collect();
        let is_separator = |letter| letter == ',' && given.definition.shape == Shape::CommaSeparated;
        values.iter().flat_map(|value| value.split(is_separator)).map(parse).collect()
    }

    /// Returns the value of a path option, adjusted so that it can be opened from the working directory.
    pub fn path(&self, key: &Key<String>) -> Option<PathBuf> {
        self.given(key).map(Given::path)
    }

    /// Runs a step that uses an option. If the option came from a file, an error of the step names the file and line.
    pub fn using<Value, T>(&self, key: &Key<Value>, step: impl FnOnce() -> Result<T>) -> Result<T> {
        match self.given(key).and_then(Given::place) {
            Some(place) => step().context(place),
            None => step(),
        }
    }

    /// Treats these options as defaults for `others`. A default is dropped if `others` has the same option, or one that
    /// conflicts with it.
    pub fn overridden_by(&self, others: &Self) -> Self {
        let mut joined = self.clone();
        joined.retain(|default| !others.iter().any(|other| other.excludes(default) || default.excludes(other)));
        others.iter().for_each(|given| joined.insert(given.clone()));
        joined
    }

    /// Returns a copy for use on another machine, where the files that the options name are in the working directory.
    pub fn portable(&self) -> Self {
        let mut options = self.clone();
        for given in options.0.values_mut().filter(|given| given.definition.shape == Shape::Path) {
            (given.values, given.origin) = (vec![given.portable_path().into()], Origin::CommandLine);
        }
        options
    }

    pub fn refuse_conflicts(&self) -> Result<()> {
        for given in self.iter() {
            if let Some(other) = self.iter().find(|other| given.excludes(other)) {
                // An option such as `--board` conflicts with `--rounds` for a reason that is not obvious, so say it.
                let why = if other.definition.name == "rounds" { " sets the rounds, so it" } else { "" };
                return Err(given.error(format!("{}{why} cannot be used with {}", given.label(), other.label())));
            }
        }
        Ok(())
    }
}

impl Given {
    /// An option with these values, as if it had been typed on the command line.
    pub fn typed<T>(key: &Key<T>, values: impl IntoIterator<Item: Display>) -> Self {
        let values = values.into_iter().map(|value| value.to_string().into()).collect();
        Self { definition: key.definition, values, origin: Origin::CommandLine }
    }

    /// Whether this option is one of `definitions`.
    pub fn is_among(&self, definitions: &[Definition]) -> bool {
        definitions.iter().any(|definition| definition.name == self.definition.name)
    }

    /// The option's name for a message: `--dice` if it came from the command line, and `` `dice` `` if from a file.
    pub fn label(&self) -> String {
        match self.origin {
            Origin::CommandLine => format!("--{}", self.definition.name),
            Origin::File { .. } => format!("`{}`", self.definition.name),
        }
    }

    /// Makes an error about this option. If the option came from a file, the error names the file and line.
    pub fn error(&self, cause: impl Display) -> Error {
        let error = bad_input!("{cause}");
        match self.place() {
            Some(place) => error.context(place),
            None => error,
        }
    }

    fn place(&self) -> Option<String> {
        match &self.origin {
            Origin::CommandLine => None,
            Origin::File { path, line } => Some(format!("{}: line {line}", shown_path(path))),
        }
    }

    /// The folder to which a path in this option is relative.
    pub fn folder(&self) -> &Path {
        match &self.origin {
            Origin::CommandLine => Path::new(""),
            Origin::File { path, .. } => path.parent().unwrap_or(Path::new("")),
        }
    }

    pub fn path(&self) -> PathBuf {
        self.folder().join(&self.values[0])
    }

    /// The path as it was typed, or only the file's name if the path leaves its folder.
    pub fn portable_path(&self) -> String {
        let steps: Vec<_> = Path::new(&self.values[0]).components().filter(|&step| step != Component::CurDir).collect();
        let stays_inside = steps.iter().all(|step| matches!(step, Component::Normal(_)));
        let kept = if stays_inside { &steps } else { &steps[steps.len() - 1..] };
        kept.iter().map(|step| step.as_os_str().to_string_lossy()).collect::<Vec<_>>().join("/")
    }

    fn is_off(&self) -> bool {
        self.definition.shape == Shape::Flag && self.values[0] == "false"
    }

    fn excludes(&self, other: &Self) -> bool {
        self.definition.conflicts.contains(&other.definition.name) && !self.is_off() && !other.is_off()
    }

    /// Returns the command-line arguments that give this option again.
    pub fn words(&self) -> Vec<String> {
        let flag = format!("--{}", self.definition.name);
        let values = self.values.iter().map(|value| value.to_string_lossy().into_owned());
        match self.definition.shape {
            Shape::Flag => Vec::from_iter((!self.is_off()).then_some(flag)),
            Shape::Path => vec![flag, self.path().to_string_lossy().into_owned()],
            Shape::CommaSeparated => vec![flag, values.collect::<Vec<_>>().join(",")],
            Shape::Single | Shape::Repeated => values.flat_map(|value| [flag.clone(), value]).collect(),
        }
    }
}

impl Serialize for Given {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let first = self.values[0].to_string_lossy();
        match self.definition.shape {
            Shape::Flag => to.serialize_bool(!self.is_off()),
            Shape::Repeated | Shape::CommaSeparated => {
                to.collect_seq(self.values.iter().map(|value| value.to_string_lossy()))
            }
            // A value is written as a number only if it reads back as the same text, so `007` stays text.
            Shape::Single | Shape::Path => match (first.parse::<i64>(), first.parse::<f64>()) {
                (Ok(whole), _) if whole.to_string() == first => to.serialize_i64(whole),
                (_, Ok(number)) if first.contains('.') && number.to_string() == first => to.serialize_f64(number),
                _ => to.serialize_str(&first),
            },
        }
    }
}
