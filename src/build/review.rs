//! The messages for a submission in which no program can be chosen, or which a teacher must review.
//!
//! A teacher and a student both read them. So they say what to change, and name files only as the submission does.

use std::path::Path;

use super::builder::{Purpose, Request, Role};
use super::language::Languages;
use super::own_files::{MAX_COPIED_BYTES, MAX_COPIED_ENTRIES};
use super::source::candidates::Candidate;
use super::source::folder::Folder;
use crate::base::text::{MIB, escaped, listed, shown_path};
use crate::results::{CaseResult, EntryPoint};

pub fn no_program(folder: &Folder, languages: &Languages) -> String {
    let names: Vec<_> = folder.tree.files.keys().collect();
    let only = if names.is_empty() { String::new() } else { format!(", only {}", listed(&names)) };
    format!("{} ({}){only}", CaseResult::NO_PROGRAM, languages.usual_extensions())
}

/// `programs` lists the programs that the folder does have.
pub fn lacks_main(main: &str, programs: &str) -> String {
    let only = if programs.is_empty() { String::new() } else { format!(", only {programs}") };
    format!("{} {}{only}; the file that starts the solver must have that name", CaseResult::NO_MAIN, escaped(main))
}

pub fn no_solver_among(all: &[Candidate], folder: &Folder, request: &Request) -> String {
    format!("more than one program, and none that reads stdin: {}; {}", names(all, folder), remedy(request))
}

pub fn too_many_programs(all: &[Candidate], folder: &Folder, request: &Request) -> String {
    format!("more than one program: {}; {}", names(all, folder), remedy(request))
}

/// `marks` holds each program's name and mark. The first is the one whose cases are kept.
pub fn different_marks(marks: &[(String, Option<f64>)], request: &Request) -> String {
    let names = Vec::from_iter(marks.iter().map(|(name, _)| name.as_str()));
    let mut reason = format!("{} would earn different marks; {}", names.join(" and "), remedy(request));
    if let Purpose::Grade { .. } = request.purpose {
        reason += &format!("; the cases shown are those of {}", names[0]);
    }
    EntryPoint::review_with_marks(&reason, marks)
}

pub fn no_solver_in(chosen: &Candidate, folder: &Folder) -> String {
    let others = folder.tree.files.keys().filter(|&name| *name != chosen.file);
    let others = listed(&Vec::from_iter(others.map(|name| folder.wrapper.join(name))));
    let cause =
        if chosen.is_skeleton(folder) { "is the unchanged skeleton" } else { "reads no input and makes no move" };
    format!("no solver was found: {} {cause}; the other files are {others}", chosen.name(folder))
}

pub fn needs_project_file(unbuilt: &str, project_file: &Path) -> String {
    let project_file = shown_path(project_file);
    format!(
        "{unbuilt} does not build with the referee's own command, and {project_file} is not run; the sources must build without it"
    )
}

pub fn too_much_data(file: &Path) -> String {
    let (size, count) = (MAX_COPIED_BYTES / MIB, MAX_COPIED_ENTRIES);
    format!(
        "the program was not given {}, as only {size} MiB and {count} files are copied; hand in less data",
        shown_path(file)
    )
}

pub fn is_starter(name: &str) -> String {
    format!("{name} is the referee's own starter, apart from comments and spacing; hand in a solver of your own")
}

pub fn names(all: &[Candidate], folder: &Folder) -> String {
    listed(&Vec::from_iter(all.iter().map(|it| folder.wrapper.join(&it.file))))
}

fn remedy(request: &Request) -> &'static str {
    match (request.purpose, request.role) {
        (Purpose::Grade { .. }, _) => "hand in only the one that is to count",
        (Purpose::Run, Role::Contestant(_)) => "name the one to run with --main",
        (Purpose::Run, Role::Judge) => "keep only one, or name it `main`",
    }
}
