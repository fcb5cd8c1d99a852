//! Tells [`Outputs`] what a command reads, so that no output harms it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::base::outputs::Outputs;
use crate::build::ProgramFiles;
use crate::problem::spec::keys::TESTS;
use crate::problem::spec::{self, Spec};

/// Keeps outputs away from the problem's files, and from those of a program if `command` is not empty.
pub fn protect(outputs: &mut Outputs, spec: &Spec, command: &[OsString]) {
    add_problem(outputs, spec);
    add_program(outputs, command, spec);
}

fn add_problem(outputs: &mut Outputs, spec: &Spec) {
    spec.paths().iter().chain(&spec.languages_file).for_each(|path| outputs.reads(path));
    spec.package.iter().for_each(|package| outputs.forbid_writes_in(package, "the package"));
    for options in [&spec.defaults, &spec.command_line].into_iter().chain(&spec.parts) {
        options.path(&TESTS).iter().for_each(|tests| outputs.forbid_writes_in(tests, "the tests"));
    }
    spec.judge_commands().for_each(|judge| add_program(outputs, &judge, spec));
    files_named_by_judges(spec).iter().for_each(|file| outputs.reads(file));
}

/// Finds the files that an interactor or a checker probably reads: those beside it or in the working folder whose names
/// appear in quotes in its sources. A judge may read other files too, so this list is used only to protect and watch
/// files, and never to decide that stored results are still valid.
pub fn files_named_by_judges(spec: &Spec) -> Vec<PathBuf> {
    let Ok(files) = ProgramFiles::new(&spec.languages) else { return Vec::new() };
    let mut named = Vec::new();
    for source in spec.judge_commands().flat_map(|judge| files.sources(&judge)) {
        let paths =
            spec::quoted_in(&source).into_iter().flat_map(|name| [source.with_file_name("").join(&name), name.into()]);
        named.extend(paths.filter(|path| path.is_file()));
    }
    named
}

/// Adds a program, the files among its arguments, and the sources that those use.
fn add_program(outputs: &mut Outputs, command: &[OsString], spec: &Spec) {
    let paths = command.iter().map(Path::new).enumerate();
    paths
        .filter(|(position, path)| path.is_file() || (*position == 0 && path.is_dir()))
        .for_each(|(_, path)| outputs.reads(path));
    if let Ok(files) = ProgramFiles::new(&spec.languages) {
        files.sources(command).iter().for_each(|source| outputs.reads(source));
    }
}
