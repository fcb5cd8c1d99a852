//! Works out who is graded: the submissions that this command was given, and those that an earlier `grade` recorded in
//! the grade folder.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::download::SubmittedFiles;
use crate::base::error::Error;
use crate::base::files::resolved;
use crate::build;
use crate::results::grade_folder::Enrolled;

pub struct Member {
    pub enrolled: Enrolled,
    pub files: Files,
}

pub enum Files {
    At(PathBuf),
    /// The upload could not be unpacked to this folder.
    NotUnpacked(PathBuf, Error),
    /// The files no longer exist, and only the stored results are left.
    Gone,
}

impl Member {
    pub fn submitted(submitted: SubmittedFiles, grade_folder: &Path) -> Self {
        let fingerprint = submitted.fingerprint();
        let SubmittedFiles { name, id, system, other_id, late, path, failure } = submitted;
        let stored_path = path.strip_prefix(grade_folder).map_or_else(|_| in_real_folder(&path), Path::to_owned);
        // JSON cannot hold a path that is not UTF-8. Such a submission keeps its results, and cannot be found again.
        let stored_path = stored_path.to_str().map(PathBuf::from);
        let enrolled = Enrolled { name, fingerprint, path: stored_path, main: None, id, late, system, other_id };
        let files = match failure {
            Some(error) => Files::NotUnpacked(path, error),
            None => Files::At(path),
        };
        Self { enrolled, files }
    }

    /// A member who was graded earlier, but is not in this command's input. Files that still exist are graded as they
    /// are now, since the teacher may have mended them.
    pub fn kept(mut enrolled: Enrolled, grade_folder: &Path) -> Self {
        let path = enrolled.path.as_ref().map(|path| grade_folder.join(path));
        match path.and_then(|path| Some((build::fingerprint(&path).ok().filter(|_| path.exists())?, path))) {
            Some((fingerprint, path)) => {
                enrolled.fingerprint = fingerprint;
                Self { enrolled, files: Files::At(path) }
            }
            None => Self { enrolled, files: Files::Gone },
        }
    }
}

/// The submissions of an earlier grading that are not among the members.
pub fn absent(earlier: &[Enrolled], members: &[Member]) -> Vec<Enrolled> {
    let present: HashSet<&str> = members.iter().map(|member| member.enrolled.name.as_str()).collect();
    earlier.iter().filter(|each| !present.contains(each.name.as_str())).cloned().collect()
}

/// Resolves the links in a path, except in its last name. A submission may be a link, and it is the link that belongs
/// to the class.
fn in_real_folder(path: &Path) -> PathBuf {
    resolved(path.parent().unwrap_or(path)).join(path.file_name().unwrap_or_default())
}
