//! Finds the level of a download at which each file or folder is one student's.
//!
//! Zipping a folder wraps its entries in that folder. But a lone folder may also be the work of the only student.

use std::collections::BTreeSet;
use std::path::Path;

use super::CourseSystem;
use super::documents::{has_extension, is_document_or_text};
use super::files::{DownloadedFile, files_below};
use crate::base::litter::is_litter;
use crate::build::archive::ListedFile;
use crate::process::files::is_same_file;

/// The most levels of lone folders that are searched for the students' entries.
const MAX_WRAPPERS: usize = 16;

/// Names, without an extension, that are found in a program's folder and are never a student's.
const PROJECT_NAMES: [&str; 3] = ["__init__", "main", "src"];
/// Names that suggest one solver's folder. A teacher may also keep such a file beside a class, so they count only if
/// there are at most [`MAX_FILES_OF_SOLVER`] programs.
const SOLVER_NAMES: [&str; 6] = ["boggle", "makefile", "solution", "solver", "twenty_four", "word"];
const MAX_FILES_OF_SOLVER: usize = 3;

pub enum Level {
    /// The students' entries are inside this many wrapping folders.
    Below(usize),
    /// The whole zip is the work of one student, after whom it is named.
    OneProgram,
}

/// Descends through lone folders to find the students' level. In order of preference, that is a level with a course
/// system's names, one with a student who was graded before, or one above the files of a single program. `students` are
/// the names of those who were graded before.
pub fn class_level(listed: &[ListedFile], system: Option<CourseSystem>, students: &[String]) -> Level {
    let mut levels = Vec::new();
    for depth in 0..MAX_WRAPPERS {
        let entries = Entries::of(&files_below(listed, depth));
        let names = entries.names();
        let is_download = match system {
            Some(CourseSystem::Plain) => false,
            Some(system) => names.iter().any(|name| system.has_named(name)),
            None => CourseSystem::of_entries(&names).is_some(),
        };
        if is_download {
            return Level::Below(depth);
        }
        let is_last = !entries.is_one_folder();
        levels.push(entries);
        if is_last {
            break;
        }
    }
    let deepest = levels.len() - 1;
    let has_known_student = |level: &Entries| level.0.iter().any(|(name, _)| students.contains(name));
    if let Some(depth) = levels[..deepest].iter().position(has_known_student) {
        return Level::Below(depth);
    }
    match levels.iter().position(Entries::are_one_program) {
        // The top level holds the files of one program.
        Some(0) => Level::OneProgram,
        // The folder one level up holds a single program, so it is a student's folder. The students are taken to be at
        // the top level or one below it, however deep that folder lies.
        Some(depth) => Level::Below((depth - 1).min(1)),
        // Several folders side by side are several students.
        None if levels[deepest].0.iter().filter(|(_, is_file)| !is_file).count() > 1 => Level::Below(deepest),
        // A folder that holds no program is one student's, and not a class.
        None if levels[deepest].programs().next().is_none() => Level::Below(deepest.saturating_sub(1).min(1)),
        // Loose programs are a class, unless they lie so deep that the lone folder above them is a student's.
        None => Level::Below(deepest.min(1)),
    }
}

/// The system whose download was unpacked into this folder, or into a lone folder in it. The grade folder is `out`.
pub fn system_of_folder(folder: &Path, out: &Path) -> Option<CourseSystem> {
    let mut folder = folder.to_owned();
    for _ in 0..MAX_WRAPPERS {
        let entries = folder.read_dir().ok()?.flatten().filter(|entry| !is_litter(&entry.file_name()));
        let is_folder = |entry: &std::fs::DirEntry| entry.file_type().is_ok_and(|kind| kind.is_dir());
        let entries: Vec<_> = entries.filter(|entry| !(is_folder(entry) && is_same_file(&entry.path(), out))).collect();
        let names: Vec<_> = entries.iter().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
        match (CourseSystem::of_entries(&names), &entries[..]) {
            (None, [only]) if is_folder(only) => folder = only.path(),
            (system, _) => return system,
        }
    }
    None
}

/// The names at one level. The flag is true for a file, and false for a folder.
struct Entries(BTreeSet<(String, bool)>);

impl Entries {
    fn of(files: &[DownloadedFile]) -> Self {
        Self(files.iter().map(|file| (file.entry.clone(), file.is_entry())).collect())
    }

    fn names(&self) -> Vec<String> {
        self.0.iter().map(|(name, _)| name.clone()).collect()
    }

    fn is_one_folder(&self) -> bool {
        self.0.len() == 1 && self.0.iter().all(|(_, is_file)| !is_file)
    }

    /// The entries that are not documents or notes.
    fn programs(&self) -> impl Iterator<Item = &Path> {
        let programs = self.0.iter().filter(|(name, is_file)| !is_file || !is_document_or_text(Path::new(name)));
        programs.map(|(name, _)| Path::new(name))
    }

    fn are_one_program(&self) -> bool {
        let has = |names: &[&str]| {
            let mut stems = self.programs().filter_map(Path::file_stem);
            stems.any(|stem| names.iter().any(|name| stem.eq_ignore_ascii_case(name)))
        };
        has(&PROJECT_NAMES)
            || self.programs().any(|name| has_extension(name, &["h", "hpp"]))
            || (has(&SOLVER_NAMES) && self.programs().count() <= MAX_FILES_OF_SOLVER)
    }
}
