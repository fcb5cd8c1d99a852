//! The history of runs, which `referee history` lists. Each run that is made beside a `referee.toml` is recorded as one
//! file in `.referee/` in the working directory.

mod sources;
mod standing;

use std::cmp::Reverse;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::{Deserialize, Serialize};
pub use sources::{MAX_RUN_SIZE, Snapshot, SourceFile, Sources, Word};
pub use standing::{BestCase, Standing, standings};

use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{MIB, shown_path};
use crate::base::{files, json_file};
use crate::results::{CaseResult, Conditions, Document, Explanation, SubmissionResult};

/// The leading dot keeps this folder out of a submission's files, so a new record does not change their fingerprint.
const FOLDER: &str = ".referee";
const FORMAT: u32 = 2;
const MAX_RUNS: u64 = 1000;
/// A run is kept, however old it is, while no run on the same cases has beaten it. At most this many are kept in that
/// way.
const MAX_BEST_RUNS: usize = 100;
const MAX_RECORD: u64 = 4 * MIB;

#[derive(Serialize, Deserialize)]
pub struct Record {
    history_format: u32,
    /// The run's number, which is the name of its file.
    #[serde(skip)]
    pub number: u64,
    /// In UTC, as RFC 3339 writes it.
    pub time: String,
    pub command: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Absent if the command named no file, or its files were too large.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sources: Option<Sources>,
    pub conditions: Conditions,
    pub run: SubmissionResult,
}

/// Records a run without its rounds, and drops the runs that are too old.
pub fn add(command: String, note: Option<String>, snapshot: Option<&Snapshot>, document: &Document) -> Result<()> {
    let time = humantime::format_rfc3339_seconds(SystemTime::now()).to_string();
    let (mut run, conditions) = (document.submissions[0].clone(), document.conditions.clone());
    let sources = snapshot.map(|snapshot| snapshot.sources.clone());
    run.cases.iter_mut().for_each(abridge);
    let record = Record { history_format: FORMAT, number: 0, time, command, note, sources, conditions, run };
    let json = serde_json::to_string(&record).expect("a record is plain data") + "\n";
    ensure!(json.len() as u64 <= MAX_RECORD, "it is over the limit of {} MiB", MAX_RECORD / MIB);

    let number = write(&json, snapshot).with_context(|| format!("cannot write in {FOLDER}"))?;
    prune(number)
}

/// Drops the oldest runs and sources if there are too many, but those of the best runs last.
fn prune(newest: u64) -> Result<()> {
    let (numbers, is_old) = (numbers()?, |number: u64| newest.saturating_sub(number) >= MAX_RUNS);
    if !numbers.iter().any(|&number| is_old(number)) && !sources::is_full() {
        return Ok(());
    }
    let mut records: Vec<Record> = numbers.iter().flat_map(|&number| read(number)).collect();
    let best: Vec<u64> = standing::best_runs(&records).into_iter().rev().take(MAX_BEST_RUNS).collect();
    let is_dropped = |number: u64| is_old(number) && !best.contains(&number);
    for number in numbers.into_iter().filter(|&number| is_dropped(number)) {
        // Another run may be removing it too.
        let _ = files::remove(&path(number));
    }
    records.retain(|record| !is_dropped(record.number));
    records.sort_by_key(|record| Reverse((record.number == newest, best.contains(&record.number), record.number)));
    sources::keep_only(records.iter().filter_map(|record| record.sources.as_ref()))
}

fn abridge(case: &mut CaseResult) {
    case.rounds.clear();
    case.record = Default::default();
    if let Some(Explanation { cause, hint, again, .. }) = case.explanation.take() {
        case.explanation = Some(Explanation { cause, hint, again, ..Explanation::default() });
    }
}

/// Writes a record under the next free number, and returns that. Runs that end at the same moment get different
/// numbers.
fn write(json: &str, snapshot: Option<&Snapshot>) -> Result<u64> {
    if !Path::new(FOLDER).exists() {
        files::write_whole(&Path::new(FOLDER).join(".gitignore"), "*\n".as_bytes())?;
    }
    snapshot.map(Snapshot::store).transpose()?;
    let mut number = numbers()?.pop().unwrap_or(0);
    loop {
        number = number.checked_add(1).context("no number is left for a run")?;
        match files::write_new(&path(number), json.as_bytes()) {
            Err(taken) if taken.kind() == ErrorKind::AlreadyExists => {}
            written => return Ok(written.map(|()| number)?),
        }
    }
}

/// The numbers of the recorded runs, oldest first.
pub fn numbers() -> Result<Vec<u64>> {
    let entries = match fs::read_dir(FOLDER) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries.with_context(|| format!("cannot read {FOLDER}"))?,
    };
    let number = |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
    let mut numbers: Vec<u64> = entries.flatten().filter_map(number).collect();
    numbers.sort_unstable();
    Ok(numbers)
}

pub fn read(number: u64) -> Result<Record> {
    let path = path(number);
    if !path.exists() {
        bail!("there is no run {number} here; `referee history` lists the runs");
    }
    let size = path.metadata().with_context(|| shown_path(&path))?.len();
    ensure!(size <= MAX_RECORD, "{}: over the limit of {} MiB", shown_path(&path), MAX_RECORD / MIB);
    Ok(Record { number, ..json_file::read(&path, parse)? })
}

pub fn parse(json: &str) -> Result<Record> {
    #[derive(Deserialize)]
    struct Outline {
        history_format: u64,
    }
    json_file::ensure_format(json_file::from_json::<Outline>(json)?.history_format, FORMAT)?;
    let mut record: Record = json_file::from_json(json)?;
    if record.history_format < FORMAT {
        super::upgrade::submission(&mut record.run, &record.conditions);
    }
    Ok(record)
}

fn path(number: u64) -> PathBuf {
    Path::new(FOLDER).join(format!("{number}.json"))
}
