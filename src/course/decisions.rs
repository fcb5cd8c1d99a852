//! Reads and applies `decisions.toml`, in which a teacher decides about single submissions. The teacher writes that
//! file, and we never change it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::{Spanned, Value};

use super::decided_uploads::{self, DecidedUploads};
use super::versions::upload_id;
use crate::base::error::{Context, Result, bad_input, bail, ensure};
use crate::base::text::{escaped, excerpt, is_same_name, line_at, shown_path};
use crate::base::toml_file;
use crate::problem::spec;
use crate::process::files::is_same_file;
use crate::results::grade_folder::{DECISIONS, SubmissionRecord};
use crate::results::{Decision, Document, SubmissionResult};

/// A bound on `mark` and `adjust`, which keeps out infinity and keeps sums exact.
const MAX_POINTS: f64 = 1e15;

/// The teacher's decisions, by the name of the submission.
#[derive(Default)]
pub struct Decisions(HashMap<String, Entry>);

struct Entry {
    /// The file and the line, for messages.
    origin: String,
    decision: Decision,
    students: Vec<String>,
    /// The id of the upload that `mark` or `accept` is for, if the teacher has written it.
    named_upload: Option<String>,
    /// That id as the grade folder remembers it.
    remembered_upload: Option<String>,
    /// The id of the upload that is graded now.
    current_upload: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a submission's name or id in brackets, such as [\"1042\"], before this line")]
struct Table {
    main: Option<String>,
    #[serde(default)]
    accept: bool,
    mark: Option<f64>,
    adjust: Option<f64>,
    note: Option<String>,
    student: Option<Value>,
    upload: Option<String>,
}

impl Decisions {
    /// Reads `decisions.toml` from each of the grade folders that has one. A shard's file may decide on anyone in the
    /// class.
    pub fn read(folders: &[PathBuf], class: &[SubmissionRecord]) -> Result<Self> {
        let mut decisions = Self::default();
        for folder in folders.iter().filter(|folder| folder.join(DECISIONS).symlink_metadata().is_ok()) {
            let path = folder.join(DECISIONS);
            toml_file::read(&path, |text| decisions.add(text, &shown_path(&path), class))?;
            let known = DecidedUploads::read(folder)?;
            for (name, entry) in decisions.0.iter_mut().filter(|(_, entry)| entry.remembered_upload.is_none()) {
                entry.remembered_upload = known.upload_of(name, &entry.decision);
            }
        }
        Ok(decisions)
    }

    /// Records in the grade folder which upload each decision is for.
    pub fn remember_uploads(&self, folder: &Path) -> Result<()> {
        let decisions = self.0.iter().map(|(name, entry)| (name.as_str(), &entry.decision, entry.decided_upload()));
        decided_uploads::write(folder, decisions)
    }

    /// Adds the decisions in `text`. `file` is the name of the file that it came from, for messages.
    pub fn add(&mut self, text: &str, file: &str, class: &[SubmissionRecord]) -> Result<()> {
        for (key, table) in parse(text)? {
            let line = format!("line {}", line_at(text, key.span().start));
            let record = find_submission(key.get_ref(), class).context(&line)?;
            let name = record.name.as_str();
            let entry = Entry::new(table, format!("{file}: {line}"), upload_id(record)).context(&line)?;
            match self.0.get(name) {
                // Shards may each have a copy of one file.
                Some(other) if !other.says_the_same_as(&entry) => {
                    bail!("{line}: {} has another decision in {}; keep one of them", excerpt(name), other.origin)
                }
                _ => self.0.insert(name.into(), entry),
            };
        }
        Ok(())
    }

    /// The file that the teacher has chosen to start.
    pub fn main_of(&self, name: &str) -> Option<String> {
        self.0.get(name)?.decision.main.clone()
    }

    /// Changes the marks, and ranks the class by the new ones.
    pub fn apply(&self, Document { conditions, mut submissions, .. }: Document) -> Result<Document> {
        submissions.iter_mut().try_for_each(|submission| self.apply_to(submission))?;
        Ok(Document::class(conditions, submissions))
    }

    fn apply_to(&self, submission: &mut SubmissionResult) -> Result<()> {
        let entry = self.0.get(&submission.name);
        let mut decision = entry.map(|entry| entry.decision.clone()).unwrap_or_default();
        let played_main = submission.decision.take().and_then(|played| played.main);
        if decision.main != played_main {
            submission.hold(format!("`main` in {DECISIONS} has changed since it was played; run grade again"));
            // The stored score was earned by another file than the one now chosen, so it cannot be accepted.
            (decision.accept, decision.main, submission.measured) = (false, None, None);
        }
        let Some(entry @ Entry { origin, students, .. }) = entry else { return Ok(()) };
        if let (Some(mark), Some(most)) = (decision.mark, submission.max_score) {
            let is_possible = mark <= most;
            ensure!(is_possible, "{origin}: the mark {mark} is over the {most} points that can be earned");
        }
        if entry.decided_upload() != entry.current_upload {
            withdraw(&mut decision, submission, &entry.current_upload);
        }
        submission.students.clone_from(students);
        if decision != Decision::default() {
            submission.apply(decision);
        }
        Ok(())
    }
}

fn parse(text: &str) -> Result<BTreeMap<Spanned<String>, Table>> {
    // This happens when the lines of a review are pasted for a student who has an entry already.
    const ONE_ENTRY: &str =
        "a submission has only one entry, with each key once; move these lines into the earlier one";
    toml_file::parse(text).map_err(|error| match error.to_string().contains("duplicate key") {
        true => bad_input!("{error}: {ONE_ENTRY}"),
        false => error,
    })
}

/// Takes back a `mark` or an `accept` that was given for another upload. The new upload is held, unless there was only an
/// `accept` and nothing is unclear about the new files.
fn withdraw(decision: &mut Decision, submission: &mut SubmissionResult, upload: &str) {
    let key = match (decision.mark.take(), std::mem::take(&mut decision.accept)) {
        (Some(_), _) => "mark",
        (None, true) if submission.review.is_some() => "accept",
        _ => return,
    };
    let reason = format!(
        "`{key}` in {DECISIONS} was given for another upload; remove it, or set upload = \"{upload}\" there to keep it"
    );
    let other_reason = submission.review.take().map(|other| format!("{other}; also, ")).unwrap_or_default();
    submission.hold(other_reason + &reason);
    submission.upload_to_confirm = Some(upload.into());
}

impl Entry {
    fn new(table: Table, origin: String, current_upload: String) -> Result<Self> {
        let Table { main, accept, mark, adjust, note, student, upload: named_upload } = table;
        ensure!(mark.is_none_or(|mark| (0.0..MAX_POINTS).contains(&mark)), "`mark` must be a number, and at least 0");
        ensure!(adjust.is_none_or(|points| points.abs() < MAX_POINTS), "`adjust` must be a number");
        ensure!(main.as_ref().is_none_or(|file| !file.trim().is_empty()), "`main` is empty");
        let listed = match student {
            Some(Value::Array(values)) => values,
            other => Vec::from_iter(other),
        };
        let student = |value| match value {
            Value::String(text) if !text.trim().is_empty() => Ok(escaped(text.trim())),
            Value::Integer(id) => Ok(id.to_string()),
            _ => bail!("`student` must be an id, a login or an email address in quotes, or a list of them"),
        };
        let students = listed.into_iter().map(student).collect::<Result<_>>()?;
        let decision = Decision { main, accept, mark, adjust, note };
        Ok(Self { origin, decision, students, named_upload, remembered_upload: None, current_upload })
    }

    fn says_the_same_as(&self, other: &Self) -> bool {
        self.decision == other.decision && self.students == other.students && self.named_upload == other.named_upload
    }

    /// The id of the upload that `mark` or `accept` is for.
    fn decided_upload(&self) -> &str {
        self.named_upload.as_ref().or(self.remembered_upload.as_ref()).unwrap_or(&self.current_upload)
    }
}

/// The one submission that has this name or id.
pub(super) fn find_submission<'a>(key: &str, class: &'a [SubmissionRecord]) -> Result<&'a SubmissionRecord> {
    let names = |each: &'a SubmissionRecord| std::iter::once(&each.name).chain(&each.upload.id);
    // The exact spelling comes first, since two names may differ only in how their accents are encoded.
    let is_exact = class.iter().flat_map(names).any(|name| name == key);
    let fits = |name: &String| if is_exact { name == key } else { is_same_name(name, key) };
    let mut fitting = class.iter().filter(|&each| names(each).any(fits));
    let shown = excerpt(key);
    match (fitting.next(), fitting.next()) {
        (Some(only), None) => Ok(only),
        (Some(one), Some(other)) => {
            bail!(
                "\"{shown}\" fits both {} and {}; name the one you mean in another way, by its name or its id",
                excerpt(&one.name),
                excerpt(&other.name)
            )
        }
        (None, _) => {
            let likeness =
                |each: &&SubmissionRecord| strsim::jaro_winkler(&key.to_lowercase(), &each.name.to_lowercase());
            let nearest = class.iter().max_by(|one, other| likeness(one).total_cmp(&likeness(other)));
            let hint = nearest.map(|each| format!("; the nearest is \"{}\"", excerpt(&each.name))).unwrap_or_default();
            bail!("no submission has the name or id \"{shown}\"{hint}")
        }
    }
}

/// Fails if a file looks like a misnamed or misplaced `decisions.toml`, because its decisions would be silently
/// ignored. It looks in each grade folder. If none of them has a `decisions.toml`, it also looks in the working folder
/// and beside the assignment.
pub fn ensure_none_is_misplaced(folders: &[PathBuf], assignment_folder: Option<&Path>) -> Result<()> {
    let has_real_file = folders.iter().any(|folder| folder.join(DECISIONS).exists());
    for folder in folders {
        let (real, working) = (folder.join(DECISIONS), Path::new(""));
        let parent = folder.parent().filter(|parent| parent.join(spec::FILE_NAME).exists());
        let elsewhere = [Some(working), parent, assignment_folder].into_iter().flatten().filter(|_| !has_real_file);
        for place in std::iter::once(folder.as_path()).chain(elsewhere) {
            // `decisions.txt` may be the teacher's notes, so it is suspect only in a grade folder, and only if there is
            // no `decisions.toml`.
            let is_text_suspect = place == folder && !has_real_file;
            let names = Path::new(".").join(place).read_dir().into_iter().flatten().flatten();
            let names = names.map(|entry| entry.file_name().to_string_lossy().into_owned());
            let suspects = names.filter(|name| is_named_like_decisions(name, is_text_suspect));
            // Some file systems ignore letter case.
            let is_unread = |file: &PathBuf| file.is_file() && !is_same_file(file, &real);
            if let Some(file) = suspects.map(|name| place.join(name)).filter(is_unread).min() {
                let (file, real) = (shown_path(&file), shown_path(&real));
                bail!("{file} is not read; your decisions belong in {real}, so move them there, and remove that file");
            }
        }
    }
    Ok(())
}

/// Whether a name is `decisions.toml`, perhaps with a typing mistake or with the `.txt` that Notepad adds. A backup
/// such as `decisions.toml.bak` does not count.
fn is_named_like_decisions(name: &str, is_text_suspect: bool) -> bool {
    let name = name.to_lowercase();
    let mut parts = name.split('.');
    let stem = parts.next().unwrap_or_default();
    stem.starts_with('d')
        && strsim::damerau_levenshtein(stem, "decisions") <= 2
        && parts.all(|extension| ["toml", "tml", "txt", "rtf"].contains(&extension))
        && (is_text_suspect || name.contains(".toml"))
}
