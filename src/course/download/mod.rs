//! Turns a folder of submissions, or a course system's download, into one submission for each student.

mod blackboard;
mod canvas;
mod documents;
mod files;
mod level;
mod moodle;
mod plain;
mod record;
mod update;
mod upload;
mod uploads_folder;

use std::path::{Path, PathBuf};

use documents::is_document_or_text;
use files::Download;
use upload::Upload;

use super::versions::{Age, UploadHistory};
use crate::base::choice;
use crate::base::error::{Error, Result, bail};
use crate::base::text::{listed, shown_path};
use crate::build;
use crate::process::files::is_same_file;
use crate::results::UploadDetails;

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    strum::Display,
    strum::EnumString,
    strum::EnumMessage,
    strum::VariantArray,
    strum::VariantNames,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
#[strum(parse_err_ty = String, parse_err_fn = choice::unknown::<CourseSystem>)]
pub enum CourseSystem {
    #[strum(message = "lastfirst_[LATE_]USER_FILE_name.ext")]
    Canvas,
    #[strum(message = "Full Name_ID_assignsubmission_file/")]
    Moodle,
    #[strum(message = "Assignment_user_attempt_TIME_name.ext")]
    Blackboard,
    /// No course system made the names.
    #[strum(message = "a file or a folder for each student")]
    Plain,
}

impl CourseSystem {
    /// Detects the course system whose pattern of names fits most of these entries. Documents do not count. Canvas is
    /// tried last, as its names are the least distinct.
    fn of_entries(names: &[String]) -> Option<Self> {
        let has_named_most = |system: &Self| {
            let (named, others): (Vec<_>, Vec<_>) = names.iter().partition(|name| system.has_named(name));
            let programs =
                |names: &[&String]| names.iter().filter(|name| !is_document_or_text(Path::new(name))).count();
            // Only programs are counted, so that a plain class is not mistaken for a download because of its PDF
            // reports' names.
            !named.is_empty() && (programs(&others) == 0 || programs(&named) > programs(&others))
        };
        let system = [Self::Moodle, Self::Blackboard, Self::Canvas].into_iter().find(has_named_most);
        system.filter(|&system| system != Self::Canvas || canvas::could_have_named(names))
    }

    fn has_named(self, entry: &str) -> bool {
        match self {
            Self::Canvas => !canvas::readings(entry).is_empty(),
            Self::Moodle => moodle::parse(entry).is_some(),
            Self::Blackboard => blackboard::parse(entry).is_some(),
            Self::Plain => true,
        }
    }
}

/// This is stored in place of the fingerprint of an upload that could not be unpacked.
pub(super) const NOT_UNPACKED: &str = "not unpacked";

/// One student's work, as a file or a folder on disk.
pub struct Submission {
    /// The name that reports show, which is unique in the class.
    pub name: String,
    pub upload: UploadDetails,
    pub path: PathBuf,
    /// Why the upload could not be unpacked to `path`.
    pub failure: Option<Error>,
    /// The fingerprint of an upload as the download has it, without the teacher's changes.
    pub as_uploaded: Option<String>,
    pub age: Age,
}

impl Submission {
    /// A digest of the submission's files. It is empty if they cannot be read; building them will then say why.
    pub fn fingerprint(&self) -> String {
        match self.failure {
            Some(_) => NOT_UNPACKED.into(),
            None => build::fingerprint(&self.path).unwrap_or_default(),
        }
    }
}

/// The submissions that were found in a folder or a download. Nothing has been unpacked yet.
pub struct Class {
    members: Members,
    /// Notes for the teacher, such as which files were left out.
    pub notes: Vec<String>,
}

enum Members {
    InPlace(Vec<Submission>),
    Uploaded(Download, CourseSystem, Vec<Upload>),
}

impl Class {
    /// Finds the submissions in a folder or a zip. The grade folder `out` is left out, if it lies inside.
    pub fn read(path: &Path, system: Option<CourseSystem>, out: &Path) -> Result<Self> {
        let system = system.or_else(|| level::system_of_folder(path, out));
        if path.is_file() || system.is_some_and(|system| system != CourseSystem::Plain) {
            let students: Vec<_> = record::graded_earlier(out).into_iter().map(|each| each.name).collect();
            return Self::downloaded(Download::open(path, system, out, &students)?, system);
        }
        let (submissions, strays) = plain::submissions(path, out)?;
        Ok(Self { members: Members::InPlace(submissions), notes: note_on_stray_files(path, &strays) })
    }

    /// The file or folder of each submission that is graded where it lies.
    pub fn paths(&self) -> Vec<PathBuf> {
        let Members::InPlace(submissions) = &self.members else { return Vec::new() };
        submissions.iter().map(|each| each.path.clone()).collect()
    }

    pub fn size(&self) -> usize {
        match &self.members {
            Members::InPlace(submissions) => submissions.len(),
            Members::Uploaded(.., uploads) => uploads.len(),
        }
    }

    /// Takes out the teacher's own files, such as a `referee.toml` that lies among the submissions.
    pub fn leave_out(&mut self, own_files: &[PathBuf]) {
        let Members::InPlace(submissions) = &mut self.members else { return };
        // Links are never left out: a student's link to the dictionary is still that student's submission.
        let is_own = |path: &Path| own_files.iter().any(|own| is_same_file(own, path)) && !path.is_symlink();
        let left_out: Vec<_> = submissions.extract_if(.., |each| is_own(&each.path)).map(|each| each.path).collect();
        if !left_out.is_empty() {
            self.notes.push(format!("note: left out, because they belong to the problem: {}", listed(&left_out)));
        }
    }

    /// Keeps the number in the name of the assignment's `main` file, such as `hw-3.py`. In a Canvas download, that
    /// number would otherwise be removed as the version number of a repeated upload.
    pub fn keep_name(&mut self, main: Option<&str>) {
        if let (Members::Uploaded(_, CourseSystem::Canvas, uploads), Some(main)) = (&mut self.members, main) {
            uploads.iter_mut().for_each(|upload| canvas::keep_name(upload, main));
        }
    }

    /// Returns the submissions, sorted by name. Uploads are unpacked in the grade folder. The caller must have locked
    /// that, and must not have rewritten its `grade.json` yet. A superseded upload leaves its student's folder as it
    /// is.
    pub fn unpack(self, out: &Path, history: &UploadHistory) -> Result<Vec<Submission>> {
        let mut submissions = match self.members {
            Members::InPlace(submissions) => submissions,
            Members::Uploaded(mut download, system, uploads) => {
                uploads_folder::unpack_all(uploads, &mut download, system, out, history)?
            }
        };
        submissions.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(submissions)
    }

    fn downloaded(mut download: Download, system: Option<CourseSystem>) -> Result<Self> {
        let entries = download.entries();
        let system = system.or_else(|| CourseSystem::of_entries(&entries)).unwrap_or(CourseSystem::Plain);
        let strays: Vec<_> = entries.iter().filter(|entry| !system.has_named(entry)).map(PathBuf::from).collect();
        if !strays.is_empty() && strays.len() == entries.len() {
            let (path, strays) = (shown_path(download.path()), listed(&strays));
            let other = CourseSystem::of_entries(&entries).unwrap_or(CourseSystem::Plain);
            bail!("{path}: nothing is named as {system} names uploads: {strays}; try --from {other}");
        }
        let (uploads, strays) = match system {
            CourseSystem::Canvas => (canvas::uploads(&download), strays),
            CourseSystem::Moodle => (moodle::uploads(&download), strays),
            CourseSystem::Blackboard => (blackboard::uploads(&mut download)?, strays),
            CourseSystem::Plain => plain::uploads(&download),
        };
        let notes = note_on_stray_files(download.path(), &strays);
        Ok(Self { members: Members::Uploaded(download, system, uploads), notes })
    }
}

fn note_on_stray_files(class: &Path, strays: &[PathBuf]) -> Vec<String> {
    let names: Vec<_> = strays.iter().filter_map(|stray| stray.file_name()).collect();
    let note = || {
        format!("note: left out of {}, because they are not students' uploads: {}", shown_path(class), listed(&names))
    };
    Vec::from_iter((!names.is_empty()).then(note))
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}
