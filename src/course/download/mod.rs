//! Turns a folder of submissions, or a course system's download, into one submission for each student.

mod blackboard;
mod canvas;
mod files;
mod moodle;
mod plain;
mod upload;

use std::fs;
use std::path::{Path, PathBuf};

use files::Download;
use upload::Upload;

use crate::base::choice::by_name;
use crate::base::error::{Context, Error, OrMachine, Result, ensure};
use crate::base::text::{listed, shown_path};
use crate::build;
use crate::process::files::is_same_file;

/// The folder, in a grade folder, that uploads are unpacked into.
const UPLOADS: &str = "uploads";
/// Tells that folder from one of the user's, which must not be cleared.
const MARK: &str = ".unpacked-by-referee";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum CourseSystem {
    Canvas,
    Moodle,
    Blackboard,
}

by_name!(CourseSystem {
    Canvas = "canvas": "lastfirst_[LATE_]USER_FILE_name.ext",
    Moodle = "moodle": "Full Name_ID_assignsubmission_file/",
    Blackboard = "blackboard": "Assignment_user_attempt_TIME_name.ext",
});

impl CourseSystem {
    /// The system that named most of these entries. Canvas is last, as its names are the least distinct.
    fn of_entries(names: &[String]) -> Option<Self> {
        let has_named_most =
            |system: &Self| 2 * names.iter().filter(|name| system.has_named(name)).count() > names.len();
        [Self::Moodle, Self::Blackboard, Self::Canvas].into_iter().find(has_named_most)
    }

    fn has_named(self, entry: &str) -> bool {
        match self {
            Self::Canvas => canvas::parse(entry).is_some(),
            Self::Moodle => moodle::parse(entry).is_some(),
            Self::Blackboard => blackboard::parse(entry).is_some(),
        }
    }
}

/// One student's work, as a file or a folder on disk.
pub struct SubmittedFiles {
    /// No other has it.
    pub name: String,
    /// Only from a course system, as is `late`.
    pub id: Option<String>,
    pub late: Option<bool>,
    pub path: PathBuf,
    /// Why it could not be put at `path`.
    pub failure: Option<Error>,
}

impl SubmittedFiles {
    /// Changes when the submission does. It is empty if the files cannot be read; building them will then say why.
    pub fn fingerprint(&self) -> String {
        match self.failure {
            Some(_) => "not unpacked".into(),
            None => build::fingerprint(&self.path).unwrap_or_default(),
        }
    }
}

/// Who is in a class. Nothing has been written yet.
pub struct Class {
    members: Members,
    /// What the teacher should know.
    pub notes: Vec<String>,
}

enum Members {
    InPlace(Vec<SubmittedFiles>),
    Uploaded(Download, Vec<Upload>),
}

impl Class {
    /// `path` is a folder or a zip. The grade folder `out` is no part of it.
    pub fn read(path: &Path, system: Option<CourseSystem>, out: &Path) -> Result<Self> {
        if path.is_file() || system.is_some() {
            Self::downloaded(Download::open(path, out)?, system)
        } else {
            Self::in_place(path, out)
        }
    }

    pub fn size(&self) -> usize {
        match &self.members {
            Members::InPlace(submissions) => submissions.len(),
            Members::Uploaded(_, uploads) => uploads.len(),
        }
    }

    /// Takes out the teacher's own files, such as a `referee.toml` that lies among the submissions.
    pub fn leave_out(&mut self, own_files: &[PathBuf]) {
        let Members::InPlace(submissions) = &mut self.members else { return };
        // Not by where a link leads: a student's link to the dictionary is still that student's submission.
        let is_own = |path: &Path| own_files.iter().any(|own| is_same_file(own, path)) && !path.is_symlink();
        let left_out: Vec<_> = submissions.extract_if(.., |each| is_own(&each.path)).map(|each| each.path).collect();
        if !left_out.is_empty() {
            self.notes.push(format!("note: left out, as a part of the problem or its report: {}", listed(&left_out)));
        }
    }

    /// Gives the submissions by name. Uploads are unpacked in the grade folder, which the caller has locked.
    pub fn unpack(self, out: &Path) -> Result<Vec<SubmittedFiles>> {
        let mut submissions = match self.members {
            Members::InPlace(submissions) => submissions,
            Members::Uploaded(mut download, uploads) => {
                let folder = out.join(UPLOADS);
                clear(&folder, download.path())?;
                upload::unpack_all(uploads, &mut download, &folder)?
            }
        };
        submissions.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(submissions)
    }

    fn in_place(folder: &Path, out: &Path) -> Result<Self> {
        let submissions = plain::submissions(folder, out)?;
        let entries = submissions.iter().filter_map(|each| Some(each.path.file_name()?.to_string_lossy().into_owned()));
        let hint = CourseSystem::of_entries(&entries.collect::<Vec<_>>()).map(|system| {
            let folder = shown_path(folder);
            format!(
                "hint: {folder} looks like a download from a course system; add --from {system} for one row a student"
            )
        });
        Ok(Self { members: Members::InPlace(submissions), notes: Vec::from_iter(hint) })
    }

    fn downloaded(mut download: Download, system: Option<CourseSystem>) -> Result<Self> {
        let entries = download.entries();
        let Some(system) = system.or_else(|| CourseSystem::of_entries(&entries)) else {
            let uploads = plain::uploads(&download);
            return Ok(Self { members: Members::Uploaded(download, uploads), notes: Vec::new() });
        };
        let uploads = match system {
            CourseSystem::Canvas => canvas::uploads(&download),
            CourseSystem::Moodle => moodle::uploads(&download),
            CourseSystem::Blackboard => blackboard::uploads(&mut download)?,
        };
        let strays: Vec<_> = entries.iter().filter(|entry| !system.has_named(entry)).collect();
        let path = shown_path(download.path());
        if uploads.is_empty() && !strays.is_empty() {
            let remedy =
                CourseSystem::of_entries(&entries).map_or(String::new(), |other| format!("; try --from {other}"));
            return Err(Error::Input(format!(
                "{path}: nothing is named as {system} names uploads: {}{remedy}",
                listed(&strays)
            )));
        }
        let note = (!strays.is_empty())
            .then(|| format!("note: left out of {path}, as no student's upload: {}", listed(&strays)));
        Ok(Self { members: Members::Uploaded(download, uploads), notes: Vec::from_iter(note) })
    }
}

/// Leaves `folder` empty but for its mark.
fn clear(folder: &Path, download: &Path) -> Result<()> {
    let name = shown_path(folder);
    if let Ok(mut entries) = folder.read_dir() {
        let is_ours = folder.join(MARK).exists() || entries.next().is_none();
        let holds_download = download.canonicalize()?.starts_with(folder.canonicalize()?);
        ensure!(is_ours && !holds_download, "{name} is where uploads are unpacked; move your files out of it");
        // The mark stays, in case this grader is stopped.
        for entry in folder.read_dir()?.flatten().filter(|entry| entry.file_name() != MARK) {
            let path = entry.path();
            let removed = if path.is_dir() { fs::remove_dir_all(path) } else { fs::remove_file(path) };
            removed.with_context(|| format!("cannot clear {name}"))?;
        }
    }
    fs::create_dir_all(folder).and_then(|()| fs::write(folder.join(MARK), "")).or_machine(format!("cannot make {name}"))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
