//! The grade folder, in which `grade` keeps each finished case, so that it can resume and so that reports can be made
//! later.
//!
//! `grade.json` says what is graded and how. Each finished case is `submissions/NAME/CASE.json`, with its transcript
//! beside it unless it was AC. Every file appears whole or not at all, so the folder can be read whenever `grade` is
//! interrupted.

mod answers;
mod files;
mod later_uploads;
mod manifest;
mod read;
mod shard;
mod timings;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

pub use files::is_transcript;
use files::{file_name, lock, remove_results, write};
use later_uploads::LaterUpload;
pub use later_uploads::ShownNote;
pub use manifest::{Manifest, SubmissionRecord, Versions};
pub use read::read;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
pub use shard::Shard;
use walkdir::WalkDir;

use crate::base::error::{Context, Error, Result, bail, ensure};
use crate::base::json_file;
use crate::base::litter::is_litter;
use crate::base::outputs::Outputs;
use crate::base::text::shown_path;
use crate::results::{CaseResult, Decision, EntryPoint, FORMAT, NearbyFiles, SubmissionResult, common_guards, upgrade};

const MANIFEST: &str = "grade.json";
const LOCK: &str = "grade.lock";
const SUBMISSIONS: &str = "submissions";
/// Where a course system's download is unpacked.
pub const UPLOADS: &str = "uploads";
/// The file in which the teacher decides about single submissions. We read it and never write it.
pub const DECISIONS: &str = "decisions.toml";
/// The file that says which upload each of those decisions was for.
pub const DECIDED_UPLOADS: &str = "decided-uploads.json";

/// The content of a case's JSON file: its result, and what shows whether that is still valid.
#[derive(Serialize, Deserialize)]
pub struct CaseFile<Case> {
    format: u32,
    /// The digest of the submission's files when it played the case.
    fingerprint: String,
    /// The file that the teacher had chosen to start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    main: Option<String>,
    /// A digest of the settings that the case was played under. With this and the seed, the case stays usable if the
    /// manifest is lost.
    stamp: Option<String>,
    seed: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    later: Option<LaterUpload>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    entry: Option<EntryPoint>,
    case: Case,
}

/// A grade folder with its manifest.
struct GradeFolder {
    path: PathBuf,
    manifest: Manifest,
    stamp: Option<String>,
}

/// A grade folder that this process alone may write to.
pub struct OpenGradeFolder {
    folder: GradeFolder,
    _lock: File,
}

/// A folder that is locked for grading, and whose manifest is yet to be written.
pub struct LockedFolder {
    path: PathBuf,
    lock: File,
}

impl GradeFolder {
    fn new(path: &Path, manifest: Manifest) -> Self {
        Self { path: path.into(), stamp: manifest.stamp(), manifest }
    }

    fn submission_path(&self, submission: &SubmissionRecord) -> PathBuf {
        self.path.join(SUBMISSIONS).join(file_name(&submission.name))
    }

    fn case_path(&self, submission: &SubmissionRecord, case: &str) -> PathBuf {
        self.submission_path(submission).join(file_name(case) + ".json")
    }

    /// Adds to a scored submission what the folder knows besides its cases, such as its id and the file that was run.
    /// All its cases must be stored already.
    fn describe(&self, record: &SubmissionRecord, submission: SubmissionResult) -> SubmissionResult {
        let stored_entry = |case: &CaseResult| {
            json_file::read(&self.case_path(record, &case.name), parse_json::<CaseFile<IgnoredAny>>).ok()?.entry
        };
        let entry = submission.cases.iter().find_map(stored_entry);
        let mut submission = SubmissionResult {
            upload: record.upload.clone(),
            decision: record.main.clone().map(|main| Decision { main: Some(main), ..Decision::default() }),
            timings: self.read_timings(record),
            ..submission.with_entry_point(entry)
        };
        if let Some(later) = self.manifest.later_uploads.get(&record.name) {
            later.describe(&mut submission);
        }
        submission
    }

    /// Returns `None` if this version of the submission has not played the case under these settings.
    fn read_case(&self, submission: &SubmissionRecord, case: &str) -> Result<Option<CaseResult>> {
        let path = self.case_path(submission, case);
        let stored: Option<CaseFile<CaseResult>> =
            path.exists().then(|| json_file::read(&path, parse_json)).transpose()?;
        let has_our_settings = |stored: &CaseFile<_>| match (&stored.stamp, &self.stamp) {
            (Some(its), Some(ours)) => its == ours,
            // Format 1 stored no stamp. Such a case counts only in a folder that was begun in that format.
            (None, Some(_)) => self.manifest.incomplete_settings.is_some(),
            (_, None) => true,
        };
        let is_ours = |stored: &CaseFile<CaseResult>| {
            (&stored.fingerprint, &stored.main, &*stored.case.name) == (&submission.fingerprint, &submission.main, case)
        };
        // A later upload may have played cases of its own before the folder became a contest.
        let has_our_seed = |stored: &CaseFile<_>| {
            let own_seed = stored.later.as_ref().and_then(LaterUpload::seed);
            own_seed.is_none() || own_seed == self.manifest.own_seed(submission)
        };
        let Some(mut stored) = stored.filter(has_our_settings).filter(is_ours).filter(has_our_seed) else {
            return Ok(None);
        };
        if stored.format < FORMAT {
            upgrade::case(&mut stored.case);
        }
        Ok(Some(stored.case))
    }
}

impl OpenGradeFolder {
    /// The seed of an earlier grading, from its manifest or else from one of its cases.
    pub fn earlier_seed(folder: &Path) -> Option<u64> {
        let from_cases = || {
            let files = WalkDir::new(folder.join(SUBMISSIONS)).sort_by_file_name().into_iter().flatten();
            let mut cases = files.filter(|file| file.path().extension().is_some_and(|extension| extension == "json"));
            cases.find_map(|file| json_file::read(file.path(), parse_json::<CaseFile<IgnoredAny>>).ok()?.seed)
        };
        let manifest = read_manifest(folder).ok().flatten();
        manifest.map(|manifest| manifest.settings.seed).or_else(from_cases)?.parse().ok()
    }

    /// Creates and locks the folder. An existing folder must be empty, or be a grade folder.
    pub fn reserve(path: &Path) -> Result<LockedFolder> {
        let name = shown_path(path);
        fs::create_dir_all(path).with_context(|| format!("cannot make the folder {name}"))?;
        if !path.join(MANIFEST).exists() && !path.join(LOCK).exists() {
            let mut entries = fs::read_dir(path)?.flatten().map(|entry| entry.file_name());
            let is_empty = entries.all(|name| is_litter(&name) || name == "lost+found" || name == DECISIONS);
            ensure!(is_empty, "{name} holds other files; give --out a new or empty folder");
        }
        Ok(LockedFolder { path: path.into(), lock: lock(path)? })
    }

    /// Writes the manifest, and opens the folder for results. With `starts_over`, the cases of an earlier grading are
    /// removed. Without it, [`LockedFolder::check_can_resume`] must have checked the manifest.
    pub fn open(
        LockedFolder { path, lock: _lock }: LockedFolder,
        manifest: Manifest,
        starts_over: bool,
    ) -> Result<Self> {
        if starts_over {
            let folders = path.join(SUBMISSIONS).read_dir().into_iter().flatten().flatten();
            let mut folders = folders.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()));
            folders.try_for_each(|folder| remove_results(&folder.path()))?;
        }
        let store = Self { folder: GradeFolder::new(&path, manifest), _lock };
        store.write_manifest()?;
        Ok(store)
    }

    fn write_manifest(&self) -> Result<()> {
        let json = serde_json::to_vec_pretty(self.manifest()).expect("a manifest is plain data");
        write(&self.folder.path.join(MANIFEST), json.as_slice())
    }

    /// Records which files near the judge were written during play, such as logs, and so are not compared in future.
    /// The digests in `nearby` must be unchanged, so that the stored cases stay valid.
    pub fn record_written_files(&mut self, nearby: NearbyFiles) -> Result<()> {
        match &mut self.folder.manifest.settings.details {
            Some(settings) if settings.nearby != nearby => settings.nearby = nearby,
            _ => return Ok(()),
        }
        self.write_manifest()
    }

    pub fn manifest(&self) -> &Manifest {
        &self.folder.manifest
    }

    /// Returns the stored result of a case, if it is still valid. A damaged file counts as missing, so that its case is
    /// played again.
    pub fn find(&self, submission: &SubmissionRecord, case: &str) -> Option<CaseResult> {
        self.folder.read_case(submission, case).ok().flatten()
    }

    pub fn describe(&self, record: &SubmissionRecord, submission: SubmissionResult) -> SubmissionResult {
        self.folder.describe(record, submission)
    }

    /// Removes the stored cases of a submission, so that it is played again even if this `grade` is interrupted.
    pub fn forget(&self, submission: &SubmissionRecord) -> Result<()> {
        remove_results(&self.folder.submission_path(submission))
    }

    /// Stores the result of a case, and replaces or removes its transcript.
    pub fn keep(
        &self,
        submission: &SubmissionRecord,
        entry: Option<EntryPoint>,
        case: &CaseResult,
        transcript: Option<&mut dyn Read>,
    ) -> Result<()> {
        let path = self.folder.case_path(submission, &case.name).with_extension("txt");
        // A teacher may have put a note under that name.
        if !path.exists() || is_transcript(&path) {
            match transcript {
                Some(transcript) => write(&path, transcript)?,
                // An earlier version of the submission may have left one.
                None => drop(crate::base::files::remove(&path)),
            }
        }
        self.keep_result(submission, entry, case)
    }

    /// Stores the result of a case, and leaves its transcript as it is.
    pub fn keep_result(
        &self,
        submission: &SubmissionRecord,
        entry: Option<EntryPoint>,
        case: &CaseResult,
    ) -> Result<()> {
        let path = self.folder.case_path(submission, &case.name);
        let (stamp, seed) = (self.folder.stamp.clone(), Some(self.manifest().settings.seed.clone()));
        let stored = CaseFile {
            format: FORMAT,
            fingerprint: submission.fingerprint.clone(),
            main: submission.main.clone(),
            stamp,
            seed,
            later: self.manifest().later_uploads.get(&submission.name).cloned(),
            entry,
            case,
        };
        write(&path, serde_json::to_vec(&stored).expect("a result is plain data").as_slice())
    }
}

impl LockedFolder {
    /// Checks that the earlier grading can be continued: its settings and its shard must be those of `manifest`. It
    /// also reduces the sandbox guards in `manifest` to those that held in both gradings.
    pub fn check_can_resume(&self, earlier: &Manifest, manifest: &mut Manifest) -> Result<()> {
        const REMEDY: &str =
            "use those settings again, add --regrade all to play every case again, or give another --out";
        let name = shown_path(&self.path);
        ensure!(
            earlier.incomplete_settings.is_none(),
            "{name} was begun by an earlier release, which stored too little to show that its cases are current; \
             `referee report` still reads it; add --regrade all to play every case again, or give another --out"
        );
        if let Some(difference) = earlier.difference(manifest) {
            bail!("{name} was graded with other settings: {difference}; {REMEDY}");
        }
        let shard = earlier.shard.map_or("no --shard".into(), |shard| format!("--shard {shard}"));
        ensure!(earlier.shard == manifest.shard, "{name} was graded with {shard}; give another --out");
        manifest.sandbox = common_guards(&earlier.sandbox, &manifest.sandbox);
        Ok(())
    }
}

/// Keeps a command's other outputs away from the files of a grade folder, and from the class that it was graded on.
pub fn protect(folder: &Path, outputs: &mut Outputs) {
    [MANIFEST, LOCK, DECISIONS, DECIDED_UPLOADS].iter().for_each(|name| outputs.reads(&folder.join(name)));
    outputs.forbid_writes_in(&folder.join(SUBMISSIONS), "the results of a class");
    outputs.forbid_writes_in(&folder.join(UPLOADS), "a class");
    class_folders(folder).iter().for_each(|class| outputs.forbid_writes_in(class, "a class"));
}

/// The folders that held the submissions when they were graded.
pub fn class_folders(folder: &Path) -> BTreeSet<PathBuf> {
    let submissions = read_manifest(folder).ok().flatten().map(|manifest| manifest.submissions).unwrap_or_default();
    submissions.iter().filter_map(|each| Some(folder.join(each.path.as_deref()?.parent()?))).collect()
}

/// Whether a path lies where a grade folder keeps results or uploads. Both paths are resolved.
pub fn is_own_part(folder: &Path, path: &Path) -> bool {
    [SUBMISSIONS, UPLOADS].iter().any(|part| path.starts_with(folder.join(part)))
}

/// Returns `None` if the folder has not been graded yet.
pub fn read_manifest(folder: &Path) -> Result<Option<Manifest>> {
    const REMEDY: &str = "delete that file and run the grade command again; it keeps the cases that match its settings";
    let path = folder.join(MANIFEST);
    let parse = |json: &str| {
        let is_newer = json_file::format_of(json).is_ok_and(|format| format > FORMAT.into());
        let with_remedy = |error| if is_newer { error } else { Error::Input(format!("{error}; {REMEDY}")) };
        let mut manifest: Manifest = parse_json(json).map_err(with_remedy)?;
        if manifest.format < FORMAT {
            upgrade::manifest(&mut manifest, json)?;
        }
        Ok(manifest)
    };
    path.exists().then(|| json_file::read(&path, parse)).transpose()
}

pub fn parse_json<Content: DeserializeOwned>(json: &str) -> Result<Content> {
    json_file::ensure_format(json_file::format_of(json)?, FORMAT)?;
    json_file::from_json(json)
}
