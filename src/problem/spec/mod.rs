//! What to judge, as a value. The command line and `referee.toml` both produce it, and `problem` loads it.

mod file;
mod judge_commands;
pub mod keys;

use std::path::{Path, PathBuf};

pub use judge_commands::{JudgeWord, judge_words, quoted_in};
use serde::Serialize;

use crate::base::error::{Error, Result, bad_input, ensure};
use crate::base::files;
use crate::base::options::{Definition, Given, Options, Shape};
use crate::base::text::shown_path;
use crate::build::LanguageTable;
use crate::build::archive;
use crate::games::{GAMES, Game};

pub const FILE_NAME: &str = "referee.toml";
pub const KATTIS_MANIFEST: &str = "problem.yaml";
pub const POLYGON_MANIFEST: &str = "problem.xml";
const PACKAGE_MANIFESTS: [&str; 2] = [KATTIS_MANIFEST, POLYGON_MANIFEST];

/// Serialises as a `referee.toml`, without what the command line added.
#[derive(Clone, Default, Serialize)]
pub struct Spec {
    /// The keys before the first part, which are defaults for all parts.
    #[serde(flatten)]
    pub defaults: Options,
    #[serde(skip_serializing_if = "LanguageTable::is_empty")]
    pub languages: LanguageTable,
    #[serde(rename = "part", skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Options>,
    /// The options that were typed, which override those of the file.
    #[serde(skip)]
    pub command_line: Options,
    #[serde(skip)]
    pub file: Option<PathBuf>,
    /// The file that `--languages` names. `languages` includes what it says.
    #[serde(skip)]
    pub languages_file: Option<PathBuf>,
    /// A problem package, which takes the place of the file.
    #[serde(skip)]
    pub package: Option<PathBuf>,
}

impl Spec {
    /// Reads a `referee.toml`, or the one in a folder, or else names a package.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { path.join(FILE_NAME) } else { path.into() };
        // Only the reader of packages can tell whether a folder is one, since some have no manifest.
        if (path.is_dir() || archive::is_archive(path)) && !path.join(FILE_NAME).exists() {
            return Ok(Self { package: Some(path.into()), ..Self::default() });
        }
        let is_manifest = PACKAGE_MANIFESTS.iter().any(|name| path.ends_with(name));
        ensure!(!is_manifest, "{}: name the package's folder, not this file", shown_path(path));
        file::read(&file)
    }

    /// The real path of the folder that holds `referee.toml`, or of the working folder if there is no such file.
    pub fn folder(&self) -> PathBuf {
        files::resolved(&Path::new(".").join(self.file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""))))
    }

    /// The options that hold outside any part.
    pub fn top_level(&self) -> Options {
        self.defaults.overridden_by(&self.command_line)
    }

    /// The options that hold in each part, or in the whole problem if it has no parts.
    ///
    /// A default that does not go with a part's game is left out there, but it must go with some part.
    pub fn resolved(&self) -> Result<Vec<Options>> {
        ensure!(self.package.is_none(), "this command takes a game or a {FILE_NAME}, not a package");
        [&self.defaults, &self.command_line].into_iter().chain(&self.parts).try_for_each(Options::refuse_conflicts)?;
        let no_part = [Options::default()];
        let parts = if self.parts.is_empty() { &no_part } else { &self.parts[..] };
        let (mut resolved, mut games) = (Vec::new(), Vec::new());
        for part in parts {
            let mut options = self.defaults.overridden_by(part).overridden_by(&self.command_line);
            let game = options.get(&keys::GAME)?;
            if game.is_none() && options.given(&keys::INTERACTOR).is_none() {
                return Err(self.lacks_game(part));
            }
            let taken = self.taken_by(game);
            if let Some(misplaced) = part.iter().find(|given| !given.is_among(&taken)) {
                return Err(misplaced_option_error(misplaced, game));
            }
            options.retain(|given| given.is_among(&taken));
            resolved.push(options);
            games.push(game);
        }
        // A submission is built with the same files for all parts.
        if let Some(include) = resolved.iter().find_map(|options| options.given(&keys::INCLUDE))
            && resolved.iter().any(|options| options.path(&keys::INCLUDE) != Some(include.path()))
        {
            return Err(include.error(format!(
                "{} must be the same for all parts, and so cannot be used if any part is a built-in game",
                include.label()
            )));
        }
        let taken: Vec<_> = games.iter().flat_map(|&game| self.taken_by(game)).collect();
        match self.top_level().iter().find(|given| !given.is_among(&taken)) {
            Some(misplaced) => Err(misplaced_option_error(misplaced, games[0])),
            None => Ok(resolved),
        }
    }

    fn taken_by(&self, game: Option<&Game>) -> Vec<Definition> {
        let of_parts = if self.parts.is_empty() { &[] } else { keys::OF_PARTS };
        // `game` and `interactor` are always accepted here, because overriding has left only one of them.
        [&keys::of_problem(game), of_parts, keys::OF_EXPORTS, &[keys::GAME.definition, keys::INTERACTOR.definition]]
            .concat()
    }

    fn lacks_game(&self, part: &Options) -> Error {
        let file = self.file.as_deref().map_or(FILE_NAME.into(), shown_path);
        match part.given(&keys::NAME) {
            Some(name) => name.error("this part has no `game` or `interactor`, and there is no default"),
            None => bad_input!("{file}: has no `game` or `interactor`; start it with game = \"word\""),
        }
    }

    /// The files and folders that it names or came from, which a sandbox must hide.
    pub fn paths(&self) -> Vec<PathBuf> {
        let layers = [&self.defaults, &self.command_line].into_iter().chain(&self.parts);
        let named = layers.flat_map(Options::iter).filter(|given| given.definition.shape == Shape::Path);
        named
            .map(Given::path)
            .chain(self.file.clone())
            .chain(self.package.clone())
            .filter(|path| path.exists())
            .collect()
    }
}

/// The error for an option that does not go with this game. Without a game, the problem has an interactor.
pub fn misplaced_option_error(given: &Given, game: Option<&Game>) -> Error {
    let owner = GAMES.iter().find(|game| given.is_among(game.dealing.options));
    let cause = match (owner, game) {
        (Some(owner), _) => format!("is an option of --game {}", owner.name),
        _ if given.is_among(keys::OF_PARTS) => "is a key of a [[part]], and there is none".into(),
        (None, Some(game)) => format!("is not an option of --game {}", game.name),
        (None, None) => "cannot be used with --interactor".into(),
    };
    given.error(format!("{} {cause}", given.label()))
}
