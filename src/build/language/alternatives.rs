//! Chooses among a language's toolchains the first one that this machine has.

use std::path::{Path, PathBuf};

use super::Language;
use super::toolchain::{Toolchains, ask};
use crate::base::error::{Context, Result};
use crate::base::text::shown_path;

impl Language {
    /// The installed programs that its commands start or call.
    pub fn tools(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.build.tool().into_iter().collect();
        for name in self.run.tool().into_iter().chain(self.needs.iter().map(String::as_str)) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The language with the commands of the first toolchain that is installed, if any is.
    pub fn installed(&self, toolchains: &Toolchains) -> Result<Option<Self>> {
        let own = Self { alternatives: Vec::new(), ..self.clone() };
        let others = self.alternatives.iter().map(|keys| own.clone().changed_by(keys.clone()));
        for language in std::iter::once(own.clone()).chain(others) {
            if let Some(found) = language.if_installed(toolchains)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn if_installed(mut self, toolchains: &Toolchains) -> Result<Option<Self>> {
        for name in self.tools() {
            if toolchains.find(name)?.is_none() {
                return Ok(None);
            }
        }
        if let Some((name, arguments)) = std::mem::take(&mut self.works_if).split_first() {
            let Some(tool) = toolchains.find(name)? else { return Ok(None) };
            if !ask(&tool, arguments).with_context(|| format!("cannot try {}", shown_path(&tool)))?.succeeded() {
                return Ok(None);
            }
        }
        if self.build.has_tool_files() {
            let tool = self.build.tool().map(|name| toolchains.find(name)).transpose()?.flatten();
            let real = tool.and_then(|tool| crate::process::files::real_path(&tool).ok());
            let Some(folder) = real.as_deref().and_then(Path::parent) else { return Ok(None) };
            let Some(build) = self.build.with_tool_files(|pattern| matching(folder, pattern)) else { return Ok(None) };
            self.build = build;
            self.readable.push(folder.to_owned());
        }
        Ok(Some(self))
    }
}

/// The files below `folder` that `pattern` names. A `*` in place of a folder means the highest version that has such
/// files, and a `*` at the start of the last part means every file with that ending.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let entries = || Vec::from_iter(folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
    match (pattern.split_once('/'), pattern.strip_prefix('*')) {
        (Some(("*", rest)), _) => {
            let mut versions = entries();
            versions.sort_by_cached_key(|path| (numbers_in(path), path.clone()));
            versions.iter().rev().map(|it| matching(it, rest)).find(|files| !files.is_empty()).unwrap_or_default()
        }
        (Some((name, rest)), _) => matching(&folder.join(name), rest),
        (None, Some(ending)) => {
            let mut files = entries();
            files.retain(|file| file.to_string_lossy().ends_with(ending));
            files.sort();
            files
        }
        (None, None) => Vec::from_iter(Some(folder.join(pattern)).filter(|file| file.exists())),
    }
}

fn numbers_in(path: &Path) -> Vec<u64> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
