//! Tells [`Outputs`] what a command reads, so that no output harms it.

use std::ffi::OsString;
use std::path::Path;

use crate::base::options::Given;
use crate::base::outputs::Outputs;
use crate::build::SolverFiles;
use crate::problem::spec::Spec;
use crate::problem::spec::keys::{CHECKER, INTERACTOR, TESTS};
use crate::process::shell;

/// Keeps outputs away from the problem's files, and from those of a program if `command` is not empty.
pub fn protect(outputs: &mut Outputs, spec: &Spec, command: &[OsString]) {
    add_problem(outputs, spec);
    add_program(outputs, command, spec);
}

fn add_problem(outputs: &mut Outputs, spec: &Spec) {
    spec.paths().iter().chain(&spec.languages_file).for_each(|path| outputs.reads(path));
    spec.package.iter().for_each(|package| outputs.closes(package, "the package"));
    for options in [&spec.defaults, &spec.command_line].into_iter().chain(&spec.parts) {
        options.path(&TESTS).iter().for_each(|tests| outputs.closes(tests, "the tests"));
        for judge in [&INTERACTOR, &CHECKER].into_iter().filter_map(|key| options.given(key)) {
            add_program(outputs, &words_of(judge), spec);
        }
    }
}

/// Adds a program, the files among its arguments, and the sources that those use.
fn add_program(outputs: &mut Outputs, command: &[OsString], spec: &Spec) {
    let paths = command.iter().map(Path::new).enumerate();
    paths
        .filter(|(position, path)| path.is_file() || (*position == 0 && path.is_dir()))
        .for_each(|(_, path)| outputs.reads(path));
    if let Ok(files) = SolverFiles::new(&spec.languages) {
        files.sources(command).iter().for_each(|source| outputs.reads(source));
    }
}

/// A judge may be a path, or a whole command in quotes.
fn words_of(judge: &Given) -> Vec<OsString> {
    let words = shell::split(&judge.values[0].to_string_lossy()).ok().filter(|_| !judge.path().exists());
    words.map_or(vec![judge.path().into()], |words| words.iter().map(|word| judge.folder().join(word).into()).collect())
}
