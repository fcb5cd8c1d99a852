//! The commands of a problem's interactors and checkers, as far as they name files.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::Spec;
use super::keys::{CHECKER, INTERACTOR};
use crate::base::options::Given;
use crate::base::text;
use crate::process::{programs, shell};

impl Spec {
    /// The words of each interactor's and checker's command.
    pub fn judge_commands(&self) -> impl Iterator<Item = Vec<OsString>> {
        let layers = [&self.defaults, &self.command_line].into_iter().chain(&self.parts);
        layers
            .flat_map(|options| [&INTERACTOR, &CHECKER].into_iter().filter_map(|key| options.given(key)))
            .map(words_of)
    }
}

/// The words of a command, with the paths among them made relative to the working folder.
fn words_of(judge: &Given) -> Vec<OsString> {
    let words = typed_words(judge);
    words.map_or(vec![judge.path().into()], |words| words.iter().map(|word| judge.folder().join(word).into()).collect())
}

/// Splits the value of `--interactor` or `--checker` into words. Gives `None` if the whole value is one path.
fn typed_words(judge: &Given) -> Option<Vec<String>> {
    shell::split(&judge.values[0].to_string_lossy()).ok().filter(|_| !judge.path().exists())
}

pub enum JudgeWord {
    /// One of the judge's own files or folders.
    Path(PathBuf),
    /// An argument, or the name of an installed tool.
    Text(String),
}

/// The words of an interactor's or a checker's command. An installed tool such as `/usr/bin/python3` is given by its
/// name, under which another machine may have it too.
pub fn judge_words(judge: &Given) -> Vec<JudgeWord> {
    let Some(words) = typed_words(judge) else { return vec![JudgeWord::Path(judge.path())] };
    let classify = |(position, word): (usize, String)| {
        let path = programs::file_of(&judge.folder().join(&word));
        let may_be_tool = position == 0 && Path::new(&word).is_absolute();
        match path.file_name().filter(|name| may_be_tool && programs::find_command(name).is_some()) {
            Some(tool) => JudgeWord::Text(tool.to_string_lossy().into()),
            None if !word.is_empty() && path.exists() => JudgeWord::Path(path),
            None => JudgeWord::Text(word),
        }
    };
    words.into_iter().enumerate().map(classify).collect()
}

/// Each text that stands in quotes in a judge's source. The names of files that it opens are usually among them.
pub fn quoted_in(source: &Path) -> Vec<String> {
    let bytes = text::read_input(source).unwrap_or_default();
    text::decode(&bytes).lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2)).map(String::from).collect()
}
