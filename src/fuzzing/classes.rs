//! What students and course systems hand to a teacher.

use std::collections::HashSet;
use std::io::{Cursor, Write};
use std::sync::LazyLock;

use tar::EntryType;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::stored::show;
use super::{accepted, assert_printable, bundled, files_in, folder_of};
use crate::base::error::Error;
use crate::base::text::{self, MIB};
use crate::build::archive::{self, Allowance};
use crate::course::decisions::Decisions;
use crate::course::download::Class;
use crate::course::gradebook;
use crate::course::versions::UploadHistory;
use crate::results::grade_folder::SubmissionRecord;
use crate::results::{Conditions, Document, SubmissionResult, UploadDetails};
use crate::scoring::Group;

const MAX_ENTRIES: usize = 100;

/// A zip or a tar file.
pub fn archives(file: &[u8]) {
    let folder = folder_of(&[("archive".into(), file.into())]);
    let (archive, target) = (folder.path().join("archive"), folder.path().join("a/b/target"));
    let outcome = archive::unpack(&archive, &target, &mut Allowance::new(MIB, MAX_ENTRIES));
    assert!(matches!(outcome, Ok(()) | Err(Error::Input(_))), "the archive is to blame for {outcome:?}");
    accepted(outcome);
    let mut files = files_in(folder.path());
    files.remove(&archive);
    assert!(files.keys().all(|path| path.starts_with(&target)), "{files:?}");
    assert!(files.len() <= MAX_ENTRIES && files.values().sum::<u64>() <= MIB);
}

/// Builds a tar file and a zip from the entries in `input`, so that their checksums are right, and unpacks both. `NAME
/// -> PATH` is a symbolic link, and `NAME => PATH` a hard one.
pub fn archive_names(input: &[u8]) {
    let entries = &bundled(input, "")[1..];
    let mut tar = tar::Builder::new(Vec::new());
    for (entry, content) in entries {
        let (kind, name, link) = match (entry.split_once(" -> "), entry.split_once(" => ")) {
            (Some((name, link)), _) => (EntryType::Symlink, name, link),
            (_, Some((name, link))) => (EntryType::Link, name, link),
            _ => (if entry.ends_with('/') { EntryType::Directory } else { EntryType::Regular }, &entry[..], ""),
        };
        // The header is filled in by hand, because the tar crate's setters refuse unsafe names, such as those with
        // `..`.
        let mut header = tar::Header::new_gnu();
        let fields = header.as_old_mut();
        fields
            .name
            .iter_mut()
            .zip(name.bytes())
            .chain(fields.linkname.iter_mut().zip(link.bytes()))
            .for_each(|(place, byte)| *place = byte);
        header.set_entry_type(kind);
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, &content[..]).expect("a vector takes any write");
    }
    archives(&tar.into_inner().expect("a vector takes any write"));
    archives(&zipped(entries));
}

/// The record of what an earlier `grade` unpacked, which may be empty, and then the files of a course system's download.
pub fn uploads(input: &[u8]) {
    let files = bundled(input, "a/b/out/uploads/.unpacked-by-referee");
    let (record, uploaded) = files.split_first().expect("there is a first file");
    let folder = folder_of(&[record.clone(), ("class.zip".into(), zipped(uploaded))]);
    let (download, out) = (folder.path().join("class.zip"), folder.path().join("a/b/out"));
    let Some(class) = accepted(Class::read(&download, None, &out)) else { return };
    class.notes.iter().for_each(|note| assert_printable(note));
    let history = UploadHistory::new(&[], &download, &[]);
    let unpacked = class.unpack(&out, &history);
    if !record.1.is_empty() {
        // A record may be refused, and may name the students in any way. But it must not lead a file out of `uploads`.
        accepted(unpacked);
        assert!(files_in(folder.path()).keys().all(|file| *file == download || file.starts_with(out.join("uploads"))));
        return;
    }
    let submissions = unpacked.expect("no student's files keep the others from being unpacked");
    let (mut names, mut paths) = (HashSet::new(), HashSet::new());
    for submission in &submissions {
        [&submission.name]
            .into_iter()
            .chain(&submission.upload.id)
            .for_each(|text| assert_eq!(text::escaped(text), *text));
        submission.failure.as_ref().inspect(|error| assert_printable(&error.to_string()));
        assert!(names.insert(&submission.name) && paths.insert(&*submission.path));
    }
    for file in files_in(folder.path()).into_keys().filter(|file| *file != download) {
        // The record of what was unpacked lies directly in `uploads`, and belongs to no student.
        let is_directly_in_uploads = file.parent() == Some(&out.join("uploads"));
        assert!(
            is_directly_in_uploads || file.ancestors().any(|folder| paths.contains(folder)),
            "{file:?} is no student's"
        );
    }
}

/// Fills in `file` as a course system's roster. If the input's length is even, the column for the marks is named too.
pub fn rosters(file: &[u8]) {
    static CLASS: LazyLock<Document> = LazyLock::new(|| {
        let submission = |(name, id, score): (&str, Option<&str>, f64)| {
            let blank = SubmissionResult::new(name.into(), &Group::default(), Vec::new(), &[]);
            let upload = UploadDetails { id: id.map(Into::into), ..UploadDetails::default() };
            SubmissionResult { upload, score: Some(score), ..blank }
        };
        let class = [("A", Some("1"), 100.0), ("B", Some("2"), 33.3), ("c", None, 0.0), ("Team", Some("9"), 50.0)];
        Document::class(Conditions::default(), class.map(submission).into())
    });
    let column = file.len().is_multiple_of(2).then_some("Words");
    let fill = |file: &[u8]| {
        gradebook::fill(&folder_of(&[("roster".into(), file.into())]).path().join("roster"), column, &CLASS)
    };
    // An error may hold several lines to paste into `decisions.toml`, so each line is checked on its own.
    let accepted = |result: Result<gradebook::Filled, Error>| {
        result.inspect_err(|error| error.to_string().lines().for_each(assert_printable)).ok()
    };
    let Some(filled) = accepted(fill(file)) else { return };
    filled.notes.iter().for_each(|note| assert_eq!(text::escaped(note), *note));
    accepted(fill(&filled.roster))
        .inspect(|again| assert_eq!(again.roster, filled.roster, "the marks are there already"));
}

/// A teacher's `decisions.toml`.
pub fn decisions(file: &[u8]) {
    let record = |(name, id): (&str, &str)| SubmissionRecord {
        name: name.into(),
        fingerprint: String::new(),
        path: None,
        main: None,
        upload: UploadDetails { id: Some(id.into()), ..UploadDetails::default() },
        versions: None,
    };
    let records = [("ann", "1"), ("bo", "2"), ("1", "3")].map(record);
    let mut decisions = Decisions::default();
    if accepted(decisions.add(&text::decode(file), "decisions.toml", &records)).is_none() {
        return;
    }
    let result = |record: &SubmissionRecord| {
        let blank = SubmissionResult::new(record.name.clone(), &Group::default(), Vec::new(), &[]);
        SubmissionResult { score: Some(50.0), max_score: Some(100.0), ..blank }
    };
    let class = Document::class(Conditions::default(), records.iter().map(result).collect());
    let Some(decided) = accepted(decisions.apply(class)) else { return };
    assert!(decided.submissions.iter().all(|each| each.score.is_none_or(|mark| mark.is_finite() && mark >= 0.0)));
    show(&decided);
}

fn zipped(entries: &[(String, Vec<u8>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for (entry, content) in entries {
        // The crate refuses a name that is there already.
        let _ = match entry.split_once(" -> ") {
            Some((name, link)) => zip.add_symlink(name, link, options),
            None => zip.start_file(entry, options).and_then(|()| Ok(zip.write_all(content)?)),
        };
    }
    zip.finish().expect("a vector takes any write").into_inner()
}
