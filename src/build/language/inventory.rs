//! Which languages this machine can build and run, for `referee doctor`.

use std::path::Path;

use serde::Serialize;

use super::Language;
use super::toolchain::{Toolchains, ask};
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::text::{self, excerpt};
use crate::build::LanguageTable;

const MISSING: &str = "not installed, or not on PATH";

#[derive(Serialize)]
pub struct Toolchain {
    pub language: String,
    pub tools: Vec<Tool>,
}

#[derive(Serialize)]
pub struct Tool {
    pub name: String,
    pub path: Option<String>,
    /// The first line that it prints for `--version`. Some tools are not asked.
    pub version: Option<String>,
    /// Why there is no version.
    pub problem: Option<String>,
}

pub fn toolchains(table: &LanguageTable) -> Result<Vec<Toolchain>> {
    let (finder, languages) = (Toolchains::default(), table.languages()?);
    // Each tool takes a moment to start, so the languages are examined at the same time.
    std::thread::scope(|scope| {
        let threads = Vec::from_iter(languages.all().iter().map(|it| scope.spawn(|| examine(it, &finder))));
        threads.into_iter().map(|thread| thread.join().expect("examining a language does not panic")).collect()
    })
}

fn examine(language: &Language, finder: &Toolchains) -> Result<Toolchain> {
    // If a tool cannot be looked up, its own line says why.
    let installed = language.installed(finder).unwrap_or_default();
    let tools = match (&installed, &language.toolchain) {
        (None, Some(wanted)) => {
            let name = language.tools().first().copied().unwrap_or_default().to_owned();
            vec![Tool { name, path: None, version: None, problem: Some(format!("{MISSING}: {wanted}")) }]
        }
        _ => {
            let language = installed.as_ref().unwrap_or(language);
            language.tools().into_iter().map(|name| inspect(name, language, finder)).collect::<Result<_>>()?
        }
    };
    Ok(Toolchain { language: language.name.clone(), tools })
}

fn inspect(name: &str, language: &Language, finder: &Toolchains) -> Result<Tool> {
    let found = finder.find(name).and_then(|path| path.context(MISSING));
    let path = found.as_ref().ok().map(|path| path.to_string_lossy().into_owned());
    let option = language.version_flags.get(name).map_or("--version", String::as_str);
    let (version, problem) = match found.and_then(|path| version(name, &path, option)) {
        Ok(version) => (version, None),
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(error) => (None, Some(error.to_string())),
    };
    Ok(Tool { name: name.to_owned(), path, version, problem })
}

fn version(name: &str, path: &Path, option: &str) -> Result<Option<String>> {
    if option.is_empty() {
        return Ok(None);
    }
    let answer = ask(path, &[option])?;
    let output = text::decode(&answer.output);
    let first_line = output.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    ensure!(answer.succeeded(), "`{name} {option}` failed: {}", excerpt(first_line));
    Ok(Some(first_line.to_owned()))
}
