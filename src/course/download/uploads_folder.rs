//! The folder `uploads/` of a grade folder, in which each student keeps one name and one folder through all downloads.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use unicode_normalization::UnicodeNormalization;

use super::files::Download;
use super::record::{self, Record, Unpacked};
use super::update::{FolderListing, update};
use super::upload::{Upload, folder_name};
use super::{CourseSystem, NOT_UNPACKED, Submission};
use crate::base::error::{Error, OrMachine, Result, ensure};
use crate::base::text::{escaped, listed, shown_path};
use crate::build;
use crate::course::versions::{Age, UploadHistory, version};
use crate::results::UploadDetails;
use crate::results::grade_folder::{SubmissionRecord, UPLOADS};

/// A scratch folder, in which one upload at a time is unpacked before it is compared with the student's folder.
const SCRATCH: &str = ".unpacking";

/// Unpacks each upload below the grade folder `out`. An upload that cannot be unpacked has its error recorded in
/// `failure`, and the others go on. A failure of the machine or an interrupt stops them all.
pub fn unpack_all(
    mut uploads: Vec<Upload>,
    download: &mut Download,
    system: CourseSystem,
    out: &Path,
    history: &UploadHistory,
) -> Result<Vec<Submission>> {
    let parent = out.join(UPLOADS);
    ensure_is_ours(&parent, download.path())?;
    let graded = record::graded_earlier(out);
    let mut record = Record::read(&parent, &graded)?;
    apply_known_title(&mut uploads, &mut record);
    follow_new_names(&uploads, system, &mut record, &graded);
    let places = enrol(&uploads, &mut record, &graded, &parent);
    // Write the record before making any folder, so that each folder's owner is known even if `grade` is interrupted.
    record.write(&parent)?;

    let (scratch, mut submissions, mut changed) = (parent.join(SCRATCH), Vec::new(), Vec::new());
    for (upload, place) in uploads.into_iter().zip(places) {
        let entry = &mut record.uploads[place];
        let path = parent.join(&entry.folder);
        remove_scratch(&scratch)?;
        let failure = match upload.unpack(download, &scratch) {
            Err(error @ (Error::Machine(_) | Error::Interrupted)) => {
                return remove_scratch(&scratch).and(record.write(&parent)).and(Err(error));
            }
            outcome => outcome.err(),
        };
        let as_uploaded = match failure {
            Some(_) => NOT_UNPACKED.into(),
            None => build::fingerprint(&scratch).unwrap_or_default(),
        };
        let age = Age::of(upload.attempt, entry.latest_attempt);
        entry.latest_attempt = entry.latest_attempt.max(upload.attempt);
        let counts = history.newer_than(&entry.name, &version(&as_uploaded, upload.late), age).is_none();
        if counts && failure.is_none() && update_student_folder(entry, &scratch, &path, &graded)? {
            changed.push(path.clone());
        }
        submissions.push(Submission {
            name: entry.name.clone(),
            upload: UploadDetails {
                id: entry.id.clone(),
                late: upload.late,
                system: (system != CourseSystem::Plain).then(|| system.to_string()),
                other_id: upload.other_id,
            },
            path,
            failure,
            as_uploaded: Some(as_uploaded),
            age,
        });
    }
    remove_scratch(&scratch)?;
    record.write(&parent)?;
    if !changed.is_empty() {
        log::info!("graded with your changes: {}", listed(&changed));
    }
    Ok(submissions)
}

fn ensure_is_ours(folder: &Path, download: &Path) -> Result<()> {
    let Ok(entries) = folder.read_dir() else { return Ok(()) };
    // If `grade` was interrupted while it wrote the first record, it left only a hidden file.
    let is_unused = entries.flatten().all(|entry| entry.file_name().as_encoded_bytes().starts_with(b"."));
    let is_ours = folder.join(record::FILE_NAME).exists() || is_unused;
    let holds_download = download.canonicalize()?.starts_with(folder.canonicalize()?);
    let name = shown_path(folder);
    ensure!(is_ours && !holds_download, "{name} is where uploads are unpacked; move your files out of it");
    Ok(())
}

/// Without receipts, Blackboard's names do not say where the assignment's title ends: `HW_a_b` alone could be from `b`.
/// So such names are split as those of the first download were.
fn apply_known_title(uploads: &mut [Upload], record: &mut Record) {
    let Some(title) = &record.blackboard_title else {
        let title = |upload: &Upload| Some(upload.title_and_user.as_ref()?.strip_suffix(upload.id.as_ref()?)?.into());
        record.blackboard_title = uploads.iter().find_map(title);
        return;
    };
    // An upload has an `other_id` only if its name can be split in two ways.
    for upload in uploads.iter_mut().filter(|upload| upload.other_id.is_some()) {
        if let Some(user) = upload.title_and_user.as_ref().and_then(|both| both.strip_prefix(title)) {
            let known = record.uploads.iter().find(|entry| entry.id.as_deref() == Some(user));
            upload.name = known.map_or(user, |entry| &entry.uploaded_as).to_owned();
            upload.id = Some(user.into());
        }
    }
}

/// Records the new name of a student who was renamed in the course system, so that they are not added a second time.
/// An id identifies them only if it is certain. In Moodle it never is, since it may be a group's or a participant's.
fn follow_new_names(uploads: &[Upload], system: CourseSystem, record: &mut Record, graded: &[SubmissionRecord]) {
    if !matches!(system, CourseSystem::Canvas | CourseSystem::Blackboard) {
        return;
    }
    let system = Some(system.to_string());
    let certain = graded.iter().filter(|each| each.upload.system == system && each.upload.other_id.is_none());
    let certain: HashSet<_> = certain.map(|each| &each.name).collect();
    let (mut uploaded, mut recorded) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    uploads.iter().for_each(|upload| uploaded.entry(upload.id.as_ref().map(escaped)).or_default().push(upload));
    record.uploads.iter_mut().for_each(|entry| recorded.entry(entry.id.clone()).or_default().push(entry));
    for (id, mut entries) in recorded {
        if let ([entry], Some([upload])) = (&mut entries[..], uploaded.get(&id).map(Vec::as_slice))
            && upload.other_id.is_none()
            && certain.contains(&entry.name)
        {
            entry.uploaded_as = escaped(&upload.name);
        }
    }
}

/// Returns the index of each upload in the record. A new student is added, with a name and a folder that nobody has
/// had.
fn enrol(uploads: &[Upload], record: &mut Record, graded: &[SubmissionRecord], parent: &Path) -> Vec<usize> {
    // macOS stores an accent apart from its letter. Names are normalised, so that a student is the same whether or not
    // the download was unpacked on a Mac.
    let identity = |name: &str, id: &Option<String>| (escaped(String::from_iter(name.nfc())), id.as_ref().map(escaped));
    let recorded = record.uploads.iter().enumerate();
    let mut known: HashMap<_, _> = recorded.map(|(at, it)| (identity(&it.uploaded_as, &it.id), at)).collect();
    let mut names: HashSet<_> = record.uploads.iter().map(|each| each.name.clone()).collect();
    // These students have results but no folder here, as when they were graded from a plain folder. They keep their
    // names.
    let unrecorded = graded.iter().filter(|each| names.insert(each.name.clone()));
    let mut earlier_names: HashMap<_, _> =
        unrecorded.map(|each| (identity(record::uploaded_as(each), &each.upload.id), each.name.clone())).collect();
    // Some file systems ignore letter case.
    let mut folders: HashSet<_> = record.uploads.iter().map(|each| each.folder.to_lowercase()).collect();
    let mut namesakes = HashMap::<_, usize>::new();
    uploads.iter().for_each(|upload| *namesakes.entry(&upload.name).or_default() += 1);

    let mut place_of = |upload: &Upload| {
        let identity = identity(&upload.name, &upload.id);
        if let Some(place) = known.remove(&identity) {
            return place;
        }
        let earlier_name = earlier_names.remove(&identity);
        let (uploaded_as, id) = identity;
        let name = earlier_name.unwrap_or_else(|| {
            let has_namesake = namesakes[&upload.name] > 1 || names.contains(&uploaded_as);
            let wanted = id.as_ref().filter(|_| has_namesake).map(|id| format!("{uploaded_as} ({id})"));
            unused(wanted.unwrap_or_else(|| uploaded_as.clone()), |name| names.insert(name.to_owned()))
        });
        let is_free = |name: &str| parent.join(name).symlink_metadata().is_err() && folders.insert(name.to_lowercase());
        let folder = unused(folder_name(&name), is_free);
        record.uploads.push(Unpacked { name, uploaded_as, id, folder, ..Unpacked::default() });
        record.uploads.len() - 1
    };
    uploads.iter().map(&mut place_of).collect()
}

/// Moves an upload from `scratch` to its student's folder. Tells whether the teacher's changes there will be graded.
fn update_student_folder(
    entry: &mut Unpacked,
    scratch: &Path,
    folder: &Path,
    graded: &[SubmissionRecord],
) -> Result<bool> {
    let failed = format!("cannot update {}", shown_path(folder));
    let upload = FolderListing::of(scratch).or_machine(&failed)?;
    if entry.files.is_none() && folder.exists() {
        // The record does not say what was unpacked. If the upload has the fingerprint that was last graded, it is the
        // same upload.
        let fingerprint = build::fingerprint(scratch).ok();
        let is_same = graded.iter().any(|it| it.name == entry.name && Some(&it.fingerprint) == fingerprint.as_ref());
        entry.files = is_same.then(|| upload.digests.clone());
    }
    let changes = update(folder, entry.files.as_ref(), &upload).or_machine(&failed)?;
    entry.files = Some(upload.digests);
    if let Some(aside) = changes.set_aside {
        let (name, aside) = (&entry.name, shown_path(&aside));
        log::warn!("{name} has a new upload, which is graded; the files that it displaced are now in {aside}");
    }
    Ok(changes.has_teachers_edits)
}

fn remove_scratch(scratch: &Path) -> Result<()> {
    if scratch.symlink_metadata().is_err() {
        return Ok(());
    }
    fs::remove_dir_all(scratch).or_machine(format!("cannot remove {}", shown_path(scratch)))
}

/// Returns the first of `wanted`, `wanted-2`, `wanted-3` and so on that `claim` accepts.
fn unused(wanted: String, mut claim: impl FnMut(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{wanted}-{number}"));
    std::iter::once(wanted.clone()).chain(numbered).find(|name| claim(name)).expect("the numbers do not end")
}
