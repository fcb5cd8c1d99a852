//! Builds a package's validator, checker or grader, and never writes into the package.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::time::Duration;

use walkdir::WalkDir;

use crate::base::error::{Result, bail, ensure};
use crate::base::progress;
use crate::base::text;
use crate::build::{Builder, Prepared, Program, with_constants};
use crate::process::bounded::{self, Job};
use crate::process::{Launcher, files};

const BUILD_TIME: Duration = Duration::from_secs(300);
/// Runs the folder `program` as a Python package, whose files may import each other by relative or by plain names.
const PYTHON_PACKAGE_STARTER: &str = "import os, runpy, sys
sys.path.insert(1, os.path.join(os.path.dirname(os.path.abspath(__file__)), 'program'))
runpy.run_module('program', run_name='__main__', alter_sys=True)
";

/// Builds the program at `path`. If it has scripts, or the package has constants, it is first copied to the new folder
/// `copy`, so that the package stays unchanged.
pub fn build(path: &Path, copy: &Path, constants: &BTreeMap<String, String>, builder: &Builder) -> Result<Program> {
    let has_scripts = path.join("build").is_file() || path.join("run").is_file();
    if !has_scripts && path.join("__main__.py").is_file() {
        copy_program(path, &copy.join("program"), constants)?;
        fs::write(copy.join("start.py"), PYTHON_PACKAGE_STARTER)?;
        return prepare(&[copy.join("start.py").into()], builder);
    }
    if !has_scripts && constants.is_empty() {
        return prepare(&[path.into()], builder);
    }
    copy_program(path, copy, constants)?;
    if !has_scripts {
        return prepare(&[copy.into()], builder);
    }
    if copy.join("build").is_file() {
        let argv = ["/bin/sh", "-c", "./build"].map(Into::into).into();
        let job = Job { argv, directory: Some(copy.into()), time_limit: BUILD_TIME, ..Job::default() };
        let line = format!("building {}", text::shown_path(path));
        let finished = progress::announce(&line, || bounded::run(&mut Launcher::new()?, job))?;
        let ending = finished.excess.clone().unwrap_or_else(|| finished.exit.to_string());
        ensure!(finished.succeeded(), "its `build` script {ending}\n{}", text::decode(&finished.output));
        ensure!(copy.join("run").is_file(), "its `build` script made no `run`");
    }
    let run = OsString::from(copy.join("run"));
    // The package format lets a `run` script omit its `#!` line, so `sh` runs one that cannot be started directly.
    prepare(std::slice::from_ref(&run), builder).or_else(|_| prepare(&["sh".into(), run], builder))
}

pub fn prepare(command: &[OsString], builder: &Builder) -> Result<Program> {
    match builder.prepare(command)? {
        Prepared::Ready(program) => Ok(program),
        Prepared::CompileError { message, output } => bail!("{message}\n{}", output.join("\n")),
    }
}

/// The last line of a program's stderr, for an error message.
pub fn last_line(stderr: &[u8]) -> String {
    text::excerpt(text::decode(stderr).trim_end().lines().last().unwrap_or_default())
}

fn copy_program(path: &Path, copy: &Path, constants: &BTreeMap<String, String>) -> Result<()> {
    let base = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
    for entry in WalkDir::new(path).follow_links(true) {
        let entry = entry.map_err(std::io::Error::from)?;
        if !entry.file_type().is_file() {
            continue;
        }
        let target = copy.join(entry.path().strip_prefix(base).expect("the walk stays below its root"));
        let bytes = match String::from_utf8(fs::read(entry.path())?) {
            Ok(text) => with_constants(&text, constants).into_bytes(),
            Err(binary) => binary.into_bytes(),
        };
        // An archive may have dropped the permissions.
        let is_script = ["build", "run"].iter().any(|&script| entry.file_name() == script);
        let is_executable = is_script || files::is_marked_executable(&entry.path().metadata()?);
        fs::create_dir_all(target.parent().unwrap_or(copy))?;
        files::create_new(&target, if is_executable { 0o755 } else { 0o644 })?.write_all(&bytes)?;
    }
    Ok(())
}
