//! The files that the referee stores, and reads back.

use strum::VariantArray;

use super::{accepted, bundled, folder_of};
use crate::base::text;
use crate::course::decisions::Decisions;
use crate::diagnose::{Replay, replay};
use crate::report::{self, Format};
use crate::results::grade_folder::{self, CaseFile, Manifest};
use crate::results::history::{self, standings};
use crate::results::json;
use crate::results::{self, CaseResult, Document, SourcedDocument};

pub fn transcripts(file: &[u8]) {
    if let Some(Replay::Judged(run)) = accepted(replay(file)) {
        let json = serde_json::to_string(&run).expect("a result is plain data");
        show(&json::parse(&json).expect("a replay's result can be stored"));
    }
}

/// The output of `--json`, or a file of a grade folder.
pub fn results(file: &[u8]) {
    let json = text::decode(file);
    accepted(grade_folder::parse_json::<CaseFile<CaseResult>>(&json));
    if let Some(manifest) = accepted(grade_folder::parse_json::<Manifest>(&json)) {
        assert_eq!(manifest.difference(&manifest), None);
        let has_all = manifest.submissions.iter().all(|submission| manifest.is_in_shard(submission));
        assert!(has_all || manifest.shard.is_some_and(|shard| shard.count > 1));
    }
    let Some(document) = accepted(json::parse(&json)) else { return };
    show(&document);
    let copies = ["a", "b"].map(|origin| SourcedDocument { origin: origin.into(), document: document.clone() });
    accepted(results::merge(copies.into())).inspect(show);
}

/// The files of a grade folder: its manifest, and then its cases, timings, grader's answers and decisions.
pub fn grade_folders(input: &[u8]) {
    let folder = folder_of(&bundled(input, "grade.json"));
    let folders = [folder.path().to_owned()];
    let Some((class, records)) = accepted(grade_folder::read(&folders)) else { return };
    accepted(Decisions::read(&folders, &records).and_then(|decisions| decisions.apply(class))).inspect(show);
}

/// Recorded runs, one a line.
pub fn histories(file: &[u8]) {
    let records: Vec<_> = text::decode(file).lines().filter_map(|json| accepted(history::parse(json))).collect();
    if records.is_empty() {
        return;
    }
    for sources in records.iter().filter_map(|record| record.sources.as_ref()) {
        sources.version();
        // The store of contents is missing here, so only a record that lists no file can load.
        assert_eq!(accepted(sources.load()).is_some(), sources.files.is_empty());
    }
    let (runs, mut table) = (standings(&records), Vec::new());
    assert!(runs.iter().all(|run| (0.0..=100.0).contains(&run.percent_of_best)));
    report::history::write(&runs, &mut table).expect("a vector takes any write");
    let table = String::from_utf8(table).expect("a table is text");
    // The table has colours of its own.
    assert!(table.lines().flat_map(|line| line.split("\x1b[")).all(|piece| text::escaped(piece) == piece), "{table:?}");
}

pub(super) fn show(document: &Document) {
    // Zipping a workbook would slow the search, and its cells are those of the CSV.
    for &format in Format::VARIANTS.iter().filter(|&&format| format != Format::Xlsx) {
        accepted(report::write(format, document, &mut std::io::sink()));
    }
}
