//! The table of languages, and a user's changes to it. The modules below find the tools and fill in their commands.

pub mod address_space;
mod alternatives;
pub mod fallback_headers;
pub mod inventory;
pub mod memory;
pub mod table;
pub mod template;
pub mod toolchain;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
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
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageKeys {
    extensions: Option<Vec<String>>,
    not_sources: Option<Vec<String>>,
    secondary: Option<bool>,
    manifest: Option<String>,
    entry: Option<Vec<String>>,
    imports: Option<Vec<String>>,
    modules_by_name: Option<bool>,
    input: Option<Vec<String>>,
    build: Option<CommandTemplate>,
    build_env: Option<BTreeMap<String, String>>,
    #[serde(deserialize_with = "duration")]
    build_time_limit: Option<Duration>,
    build_runs_code: Option<bool>,
    support: Option<BTreeMap<PathBuf, String>>,
    debug_flags: Option<CommandTemplate>,
    debug_run: Option<CommandTemplate>,
    needs: Option<Vec<String>>,
    product: Option<Word>,
    run: Option<CommandTemplate>,
    readable: Option<Vec<PathBuf>>,
    #[serde(deserialize_with = "factor")]
    time_factor: Option<f64>,
    example: Option<BTreeMap<PathBuf, String>>,
    alternatives: Option<Vec<LanguageKeys>>,
    works_if: Option<Vec<String>>,
    toolchain: Option<String>,
    version_flags: Option<BTreeMap<String, String>>,
}

/// `docs/languages.md` describes each field under the same name.
#[derive(Clone, Debug, Default)]
pub struct Language {
    pub name: String,
    pub extensions: Vec<String>,
    pub not_sources: Vec<String>,
    /// Whether files in this language are often only helpers of a program in another, as Perl scripts are. Such a file
    /// is preferred less when the program of a folder is chosen.
    pub secondary: bool,
    pub manifest: Option<String>,
    pub entry: Vec<String>,
    pub imports: Vec<String>,
    pub modules_by_name: bool,
    pub input: Vec<String>,
    pub build: CommandTemplate,
    pub build_env: BTreeMap<String, String>,
    pub build_time_limit: Duration,
    pub build_runs_code: bool,
    pub support: BTreeMap<PathBuf, String>,
    pub debug_flags: CommandTemplate,
    pub debug_run: Option<CommandTemplate>,
    pub needs: Vec<String>,
    pub product: Option<Word>,
    pub run: CommandTemplate,
    pub readable: Vec<PathBuf>,
    pub time_factor: f64,
    pub example: BTreeMap<PathBuf, String>,
    pub alternatives: Vec<LanguageKeys>,
    pub works_if: Vec<String>,
    pub toolchain: Option<String>,
    pub version_flags: BTreeMap<String, String>,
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

    /// Whether its build makes a program, so that the sources are not needed to run it.
    pub fn is_compiled(&self) -> bool {
        !self.entry.is_empty() || self.run.tool().is_none()
    }

    pub fn is_java(&self) -> bool {
        self.extensions.iter().any(|extension| extension == "java")
    }

    fn changed_by(self, settings: LanguageKeys) -> Self {
        let without_dots = |all: Vec<String>| all.iter().map(|one| one.trim_start_matches('.').to_owned()).collect();
        // Whoever gives a command has chosen the toolchain, so no other may take its place.
        let keeps_toolchain = settings.build.is_none() && settings.run.is_none();
        Self {
            name: self.name,
            not_sources: settings.not_sources.unwrap_or(self.not_sources),
            secondary: settings.secondary.unwrap_or(self.secondary),
            modules_by_name: settings.modules_by_name.unwrap_or(self.modules_by_name),
            build_runs_code: settings.build_runs_code.unwrap_or(self.build_runs_code),
            support: settings.support.unwrap_or(self.support),
            alternatives: settings.alternatives.or(keeps_toolchain.then_some(self.alternatives)).unwrap_or_default(),
            works_if: settings.works_if.or(keeps_toolchain.then_some(self.works_if)).unwrap_or_default(),
            toolchain: settings.toolchain.or(self.toolchain.filter(|_| keeps_toolchain)),
            version_flags: settings.version_flags.unwrap_or(self.version_flags),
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

/// All languages. The user's come first, so that theirs is chosen if two have the same extension.
#[derive(Clone, Debug)]
pub struct Languages(Vec<Language>);

impl Languages {
    pub fn built_in() -> Self {
        static PARSED: LazyLock<Languages> = LazyLock::new(|| {
            [BUILT_IN, programs::LANGUAGES].into_iter().fold(Languages(Vec::new()), |languages, text| {
                let tables = toml::from_str(text).expect("the built-in table is TOML");
                languages.changed_by(tables).expect("the built-in table is valid")
            })
        });
        PARSED.clone()
    }

    pub fn changed_by(mut self, tables: BTreeMap<String, LanguageKeys>) -> Result<Self> {
        let mut changed = Vec::new();
        for (name, settings) in tables {
            let known = self.0.iter().position(|language| language.name == name).map(|at| self.0.remove(at));
            // If the user gives both `extensions` and `run` for a secondary language, our definition is dropped, because
            // its other keys may not suit their toolchain.
            let is_whole = settings.extensions.is_some() && settings.run.is_some();
            let known = known.filter(|language| !(language.secondary && is_whole));
            let is_known = known.is_some();
            let language = known.unwrap_or_else(|| Language::new(name)).changed_by(settings);
            let name = escaped(&language.name);
            ensure!(!language.run.is_empty(), "[{name}] needs a `run` command");
            ensure!(
                is_known || !language.extensions.is_empty() || language.manifest.is_some(),
                "[{name}] needs `extensions` or a `manifest`"
            );
            ensure!(language.example.keys().all(|file| is_below(file)), "[{name}] `example` needs plain file names");
            let support = language.alternatives.iter().flat_map(|keys| &keys.support).chain([&language.support]);
            ensure!(
                support.flat_map(BTreeMap::keys).all(|it| is_below(it)),
                "[{name}] `support` needs plain file names"
            );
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
        let name = path.file_name()?.to_string_lossy().to_lowercase();
        let language = owner(extension).or_else(|| owner(&extension.to_lowercase()))?;
        language.not_sources.iter().all(|ending| !name.ends_with(&ending.to_lowercase())).then_some(language)
    }

    /// Whether the file is a source, or a module or declaration that a source may use.
    pub fn is_code(&self, path: &Path) -> bool {
        let extension = path.extension().unwrap_or_default();
        self.0.iter().flat_map(|language| &language.extensions).any(|own| extension.eq_ignore_ascii_case(own))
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
