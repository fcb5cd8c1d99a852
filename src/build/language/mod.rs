//! The table of languages, and a user's changes to it. The modules below find the tools and fill in their commands.

pub mod address_space;
pub mod fallback_headers;
pub mod inventory;
pub mod memory;
pub mod table;
pub mod template;
pub mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

use self::template::{CommandTemplate, Word};
use crate::base::error::{Result, ensure};
use crate::base::text::{decode, escaped};
use crate::base::units;
use crate::build::is_below;
use crate::process::programs;

const BUILT_IN: &str = include_str!("languages.toml");
const DEFAULT_BUILD_TIME: Duration = Duration::from_secs(60);

/// One table of the file. A key that is left out keeps its built-in value.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageKeys {
    extensions: Option<Vec<String>>,
    manifest: Option<String>,
    entry: Option<Vec<String>>,
    imports: Option<Vec<String>>,
    input: Option<Vec<String>>,
    build: Option<CommandTemplate>,
    build_env: Option<BTreeMap<String, String>>,
    #[serde(deserialize_with = "duration")]
    build_time_limit: Option<Duration>,
    debug_flags: Option<CommandTemplate>,
    debug_run: Option<CommandTemplate>,
    needs: Option<Vec<String>>,
    product: Option<Word>,
    run: Option<CommandTemplate>,
    readable: Option<Vec<PathBuf>>,
    #[serde(deserialize_with = "factor")]
    time_factor: Option<f64>,
    example: Option<BTreeMap<PathBuf, String>>,
}

/// `docs/languages.md` describes each field under the same name.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub manifest: Option<String>,
    pub entry: Vec<String>,
    pub imports: Vec<String>,
    pub input: Vec<String>,
    pub build: CommandTemplate,
    pub build_env: BTreeMap<String, String>,
    pub build_time_limit: Duration,
    pub debug_flags: CommandTemplate,
    pub debug_run: Option<CommandTemplate>,
    pub needs: Vec<String>,
    pub product: Option<Word>,
    pub run: CommandTemplate,
    pub readable: Vec<PathBuf>,
    pub time_factor: f64,
    pub example: BTreeMap<PathBuf, String>,
    /// Not a key of the table: whether the commands have been changed to those of a package's judge.
    pub is_for_contest: bool,
}

impl Language {
    fn new(name: String) -> Self {
        Self { name, build_time_limit: DEFAULT_BUILD_TIME, time_factor: 1.0, ..Self::default() }
    }

    pub fn has_entry(&self, source: &[u8]) -> bool {
        has_mark(source, &self.entry)
    }

    pub fn reads_input(&self, source: &[u8]) -> bool {
        has_mark(source, &self.input)
    }

    pub fn has_headers(&self) -> bool {
        self.imports.iter().any(|mark| mark == "#include")
    }

    pub fn is_java(&self) -> bool {
        self.extensions.iter().any(|extension| extension == "java")
    }

    fn changed_by(self, settings: LanguageKeys) -> Self {
        let without_dots = |all: Vec<String>| all.iter().map(|one| one.trim_start_matches('.').to_owned()).collect();
        Self {
            name: self.name,
            extensions: settings.extensions.map_or(self.extensions, without_dots),
            manifest: settings.manifest.or(self.manifest),
            entry: settings.entry.unwrap_or(self.entry),
            imports: settings.imports.unwrap_or(self.imports),
            input: settings.input.unwrap_or(self.input),
            build: settings.build.unwrap_or(self.build),
            build_env: settings.build_env.unwrap_or(self.build_env),
            build_time_limit: settings.build_time_limit.unwrap_or(self.build_time_limit),
            debug_flags: settings.debug_flags.unwrap_or(self.debug_flags),
            debug_run: settings.debug_run.or(self.debug_run),
            needs: settings.needs.unwrap_or(self.needs),
            product: settings.product.or(self.product),
            run: settings.run.unwrap_or(self.run),
            readable: settings.readable.unwrap_or(self.readable),
            time_factor: settings.time_factor.unwrap_or(self.time_factor),
            example: settings.example.unwrap_or(self.example),
            is_for_contest: false,
        }
    }
}

/// Whether a line that is no comment holds one of the marks at the start of a word, however it is spaced.
fn has_mark(source: &[u8], marks: &[String]) -> bool {
    let code = |line: &str| !line.trim_start().starts_with(['/', '*']);
    decode(source).lines().filter(|line| code(line)).any(|line| {
        let line = line.split_whitespace().collect::<Vec<_>>().join(" ").replace(" (", "(");
        let starts_word = |at: usize| !line[..at].ends_with(|letter: char| letter.is_alphanumeric() || letter == '_');
        marks.iter().any(|mark| line.match_indices(mark.as_str()).any(|(at, _)| starts_word(at)))
    })
}

/// The user's languages come first, so that they win an extension.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        [BUILT_IN, programs::LANGUAGES].into_iter().fold(Self(Vec::new()), |languages, text| {
            let tables = toml::from_str(text).expect("the built-in table is TOML");
            languages.changed_by(tables).expect("the built-in table is valid")
        })
    }

    pub fn changed_by(mut self, tables: BTreeMap<String, LanguageKeys>) -> Result<Self> {
        let mut changed = Vec::new();
        for (name, settings) in tables {
            let known = self.0.iter().position(|language| language.name == name);
            let language = known.map_or_else(|| Language::new(name), |at| self.0.remove(at)).changed_by(settings);
            let name = escaped(&language.name);
            ensure!(!language.run.is_empty(), "[{name}] needs a `run` command");
            ensure!(
                known.is_some() || !language.extensions.is_empty() || language.manifest.is_some(),
                "[{name}] needs `extensions` or a `manifest`"
            );
            ensure!(language.example.keys().all(|file| is_below(file)), "[{name}] `example` needs plain file names");
            changed.push(language);
        }
        changed.append(&mut self.0);
        Ok(Self(changed))
    }

    pub fn all(&self) -> &[Language] {
        &self.0
    }

    /// `.C` is C++ and `.c` is C, but `WORD.PAS` is Pascal.
    pub fn of_file(&self, path: &Path) -> Option<&Language> {
        let extension = path.extension()?.to_str()?;
        let owner = |wanted: &str| self.0.iter().find(|language| language.extensions.iter().any(|own| own == wanted));
        owner(extension).or_else(|| owner(&extension.to_lowercase()))
    }

    /// `.c, .cpp, ...`, for messages.
    pub fn usual_extensions(&self) -> String {
        let first = self.0.iter().filter_map(|language| language.extensions.first());
        first.map(|extension| format!(".{}", escaped(extension))).collect::<Vec<_>>().join(", ")
    }
}

fn duration<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    units::time(&String::deserialize(from)?).map(Some).map_err(de::Error::custom)
}

fn factor<'de, D: Deserializer<'de>>(from: D) -> Result<Option<f64>, D::Error> {
    let factor = f64::deserialize(from)?;
    let sensible = (0.01..=1000.0).contains(&factor);
    sensible.then_some(Some(factor)).ok_or_else(|| de::Error::custom("time_factor must be from 0.01 to 1000"))
}
