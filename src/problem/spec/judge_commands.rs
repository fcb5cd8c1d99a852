//! The commands of a problem's interactors and checkers, as far as they name files.

use std::ffi::OsString;

use super::Spec;
use super::keys::{CHECKER, INTERACTOR};
use crate::base::options::Given;
use crate::process::shell;

impl Spec {
    /// The words of each interactor's and checker's command.
    pub fn judge_commands(&self) -> impl Iterator<Item = Vec<OsString>> {
        let layers = [&self.defaults, &self.command_line].into_iter().chain(&self.parts);
        layers
            .flat_map(|options| [&INTERACTOR, &CHECKER].into_iter().filter_map(|key| options.given(key)))
            .map(words_of)
    }
}

/// Splits the value of `--interactor` or `--checker` into words. The value is one path if that exists, and is otherwise
/// split as a command. Each word is made relative to the folder in which the option was given.
fn words_of(judge: &Given) -> Vec<OsString> {
    let words = shell::split(&judge.values[0].to_string_lossy()).ok().filter(|_| !judge.path().exists());
    words.map_or(vec![judge.path().into()], |words| words.iter().map(|word| judge.folder().join(word).into()).collect())
}
