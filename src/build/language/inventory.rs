//! Which languages this machine can build and run, for `referee doctor`.

use std::path::Path;

use serde::Serialize;

use super::Language;
use super::toolchain::{Toolchains, ask};
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::text::{self, excerpt};
use crate::build::LanguageTable;

#[derive(Serialize)]
pub struct Toolchain {
    pub language: String,
    pub tools: Vec<Tool>,
}

#[derive(Serialize)]
pub struct Tool {
    pub name: String,
    pub path: Option<String>,
    /// The first line of what it says of itself.
    pub version: Option<String>,
    /// Why there is no version.
    pub problem: Option<String>,
}

pub fn toolchains(table: &LanguageTable) -> Result<Vec<Toolchain>> {
    let finder = Toolchains::default();
    let toolchain = |language: &Language| {
        let tools = tool_names(language).into_iter().map(|name| inspect(name, &finder)).collect::<Result<_>>()?;
        Ok(Toolchain { language: language.name.clone(), tools })
    };
    table.languages()?.all().iter().map(toolchain).collect()
}

fn tool_names(language: &Language) -> Vec<&str> {
    let mut names: Vec<_> = language.build.tool().into_iter().chain(language.run.tool()).collect();
    names.extend(language.needs.iter().map(String::as_str));
    names.dedup();
    names
}

fn inspect(name: &str, finder: &Toolchains) -> Result<Tool> {
    let found = finder.find(name).and_then(|path| path.context("not installed, or not on PATH"));
    let path = found.as_ref().ok().map(|path| path.to_string_lossy().into_owned());
    let (version, problem) = match found.and_then(|path| version(name, &path)) {
        Ok(version) => (Some(version), None),
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        Err(error) => (None, Some(error.to_string())),
    };
    Ok(Tool { name: name.to_owned(), path, version, problem })
}

fn version(name: &str, path: &Path) -> Result<String> {
    let option = match name {
        "go" => "version",
        "fpc" => "-iV",
        "java" | "javac" => "-version",
        _ => "--version",
    };
    let answer = ask(path, &[option])?;
    let output = text::decode(&answer.output);
    let first_line = output.lines().map(str::trim).find(|line| !line.is_empty()).unwrap_or_default();
    ensure!(answer.succeeded(), "`{name} {option}` failed: {}", excerpt(first_line));
    Ok(first_line.to_owned())
}
