//! Builds a program with symbols and run-time checks. That is done after a crash to find its line, and for `--debug`.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::language::Language;
use super::language::template::CommandTemplate;
use super::source::Source;
use super::source::tree::FileTree;
use super::{Prepared, Program};
use crate::base::error::Result;
use crate::process::MAX_FILE_SIZE;

/// What it takes to build a program again. The sources stay in the cache meanwhile.
#[derive(Clone, Debug)]
pub(super) struct DebugRecipe {
    language: Language,
    cached_sources: PathBuf,
    main: PathBuf,
    sources: Vec<PathBuf>,
    class: String,
    launcher: Option<PathBuf>,
    binary: Option<String>,
    /// How many words of the program's command are the language's, and not the user's arguments.
    language_words: usize,
}

impl Language {
    /// Returns this language with its debug flags added. It is `None` if there are no such flags, or they are added
    /// already.
    pub(super) fn for_debugging(&self) -> Option<Self> {
        (!self.debug_flags.is_empty()).then(|| Self {
            build: self.build.followed_by(&self.debug_flags),
            run: self.debug_run.as_ref().unwrap_or(&self.run).clone(),
            debug_flags: CommandTemplate::default(),
            ..self.clone()
        })
    }
}

impl DebugRecipe {
    /// Records how to build `source` again for debugging. It is `None` if the language has no debug build.
    pub fn new(source: &Source, cached_sources: &Path, language_words: usize) -> Option<Self> {
        let Source { language, main, sources, class, launcher, binary, .. } = source;
        Some(Self {
            language: language.for_debugging()?,
            cached_sources: cached_sources.to_owned(),
            main: main.clone(),
            sources: sources.clone(),
            class: class.clone(),
            launcher: launcher.clone(),
            binary: binary.clone(),
            language_words,
        })
    }
}

impl Builder {
    /// Builds `program` again for debugging. It returns `None` unless `program` is the usual build of a source, in a
    /// language that has a debug build.
    pub fn debug_build(&self, program: &Program) -> Result<Option<Prepared>> {
        let Some(recipe) = program.debug_recipe.as_deref().cloned() else { return Ok(None) };
        let DebugRecipe { language, cached_sources, main, sources, class, launcher, binary, language_words } = recipe;
        let tree = FileTree::of_folder(&cached_sources, MAX_FILE_SIZE)?;
        let repairs = program.repairs.clone();
        let source =
            Source { language: &language, tree, main, sources, class, origin: None, launcher, binary, repairs };
        let mut prepared = self.source(source, None)?;
        if let Prepared::Ready(debug) = &mut prepared {
            debug.command.extend_from_slice(&program.command[language_words..]);
            debug.readable.extend_from_slice(&program.readable);
            debug.own_files = program.own_files.clone();
        }
        Ok(Some(prepared))
    }
}
