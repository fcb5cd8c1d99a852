//! The command of an interactor or a checker, as the user wrote it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::error::{Result, bail, ensure};
use crate::base::options::{Given, Key};
use crate::base::text::{escaped, shown_path, with_slashes};
use crate::build::{self, Builder, LanguageTable, Prepared, Program};
use crate::play::Placeholder;
use crate::process::{programs, shell};
use crate::results::Settings;

/// The command that the user gave for an interactor or a checker.
pub struct JudgeCommand {
    key: &'static Key<String>,
    /// A program and its arguments. Paths among them are relative to the working folder.
    words: Vec<OsString>,
    /// How many of those words come before the first placeholder.
    fixed: usize,
    /// The folder of the `referee.toml` that names it, or else the working folder.
    pub named_in: PathBuf,
}

impl JudgeCommand {
    pub fn new(key: &'static Key<String>, given: &Given) -> Result<Self> {
        if given.path().exists() {
            return Ok(Self { key, words: vec![given.path().into()], fixed: 1, named_in: given.folder().into() });
        }
        let words = shell::split(&given.values[0].to_string_lossy());
        let words = words.map_err(|error| given.error(format!("{}: {error}", given.label())))?;
        let locate = |word: String| {
            let path = programs::file_of(&given.folder().join(&word));
            if path.exists() { path.into() } else { word.into() }
        };
        if words.is_empty() {
            return Err(given.error(format!("{} is empty", given.label())));
        }
        let mut fixed = words.len();
        for (position, word) in words.iter().enumerate().rev() {
            if Placeholder::is_any_in(word.as_ref())
                .map_err(|cause| given.error(format!("{}: {cause}", given.label())))?
            {
                fixed = position;
            }
        }
        if fixed == 0 {
            return Err(given.error(format!("{} must start with a program, not with a placeholder", given.label())));
        }
        Ok(Self { key, words: words.into_iter().map(locate).collect(), fixed, named_in: given.folder().into() })
    }

    /// Its words up to the first placeholder.
    pub fn fixed_words(&self) -> Vec<String> {
        self.words[..self.fixed].iter().map(|word| word.to_string_lossy().into_owned()).collect()
    }

    /// Its words from the first placeholder on.
    pub fn template(&self) -> &[OsString] {
        &self.words[self.fixed..]
    }

    /// If the judge is a folder with a `run` script, as in a Kattis package, that script is the program.
    pub fn build(&self, builder: &Builder) -> Result<Program> {
        let (path, mut words) = (Path::new(&self.words[0]), self.words[..self.fixed].to_vec());
        if path.join("run").is_file() {
            words[0] = path.join("run").into();
        } else {
            let remedy = "has a `build` script and no `run`; run that script in its folder first";
            ensure!(!path.join("build").is_file(), "{}: {remedy}", shown_path(path));
        }
        match builder.prepare(&words)? {
            Prepared::Ready(program) => Ok(program),
            Prepared::CompileError { message, output } => {
                bail!("{}: {message}\n{}", shown_path(path), output.join("\n"))
            }
        }
    }

    /// The words of the command that are paths of the judge's own files, or of its folder.
    fn paths(&self) -> impl Iterator<Item = &Path> {
        let is_own = |&(position, path): &(usize, &Path)| path.is_file() || (position == 0 && path.is_dir());
        self.words.iter().map(Path::new).enumerate().filter(is_own).map(|(_, path)| path)
    }

    /// Records its files by their content and not their path, so that moving them does not change the settings.
    pub fn record(&self, languages: &LanguageTable, settings: &mut Settings) -> Result<()> {
        let paths: Vec<&Path> = self.paths().collect();
        let without_folders = self.words.iter().map(Path::new).map(|word| match word.file_name() {
            Some(name) if paths.contains(&word) => Path::new(name),
            _ => word,
        });
        settings.set(self.key, Some(shell_words::join(without_folders.map(Path::to_string_lossy))));
        let mut digests = BTreeMap::<PathBuf, String>::new();
        for path in paths.into_iter().filter(|path| path.is_file()) {
            for (name, digest) in build::built_files(path, languages)? {
                *digests.entry(name).or_default() += &digest;
            }
        }
        for (name, digest) in digests {
            settings.set_content(format!("{} file {}", self.owner(), escaped(with_slashes(&name))), digest);
        }
        Ok(())
    }

    fn owner(&self) -> String {
        format!("the {}'s", self.key.name())
    }

    /// The folders that the command names, and those that hold the files that it names. The folder of an installed tool
    /// such as `/usr/bin/python3` is left out.
    pub fn folders(&self) -> impl Iterator<Item = (String, PathBuf)> {
        let tools: Vec<PathBuf> = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).collect();
        let folders = self.words.iter().map(Path::new).enumerate().filter_map(move |(position, path)| {
            let folder = if path.is_file() { path.parent()? } else { Some(path).filter(|path| path.is_dir())? };
            let is_tool = position == 0 && self.words.len() > 1 && tools.iter().any(|tools| tools == folder);
            (!is_tool).then_some(folder)
        });
        folders.map(|folder| (self.owner(), folder.into()))
    }
}
