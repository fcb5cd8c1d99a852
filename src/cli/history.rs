//! `referee history`: the runs that were made beside a `referee.toml`.

use std::path::{Path, PathBuf};

use serde_json::json;

use super::{Status, output, snapshot};
use crate::base::error::{Context, Result, ensure};
use crate::base::files;
use crate::base::text::{counted, escaped, shown_path};
use crate::problem::{RESTORED_MARK, spec};
use crate::process::shell;
use crate::report;
use crate::results::history::{self, Snapshot};
use crate::results::{Conditions, Document};

/// The version of what `--json` prints.
const JSON_FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
    /// Write the sources of run N into the folder DIR; no file is replaced
    #[arg(long, num_args = 2, value_names = ["N", "DIR"], conflicts_with = "json", action = clap::ArgAction::Set)]
    restore: Vec<PathBuf>,
}

pub fn run(options: &Options) -> Result<Status> {
    if let [number, folder] = &options.restore[..] {
        return restore(number, folder).map(|()| Status::Passed);
    }
    let (numbers, file) = (history::numbers()?, spec::FILE_NAME);
    ensure!(
        is_kept() || !numbers.is_empty(),
        "there is no {file} here, and only runs beside one are recorded; write one with `referee init`"
    );
    let read = |number| history::read(number).inspect_err(|error| log::warn!("{error}")).ok();
    let records: Vec<_> = numbers.into_iter().filter_map(read).collect();
    let runs = history::standings(&records);
    output::print_with(!options.json, |stdout| {
        Ok(match options.json {
            true => report::write_json(&json!({ "format": JSON_FORMAT, "runs": runs }), stdout),
            false if runs.is_empty() => writeln!(stdout, "No run has been recorded here yet."),
            false => report::history::write(&runs, stdout),
        }?)
    })?;
    Ok(Status::Passed)
}

fn restore(number: &Path, folder: &Path) -> Result<()> {
    let typed = shown_path(number);
    let number = typed.parse().ok().with_context(|| format!("--restore: \"{typed}\" is not the number of a run"))?;
    let sources = history::read(number)?.sources.filter(|sources| !sources.files.is_empty());
    let sources = sources.with_context(|| format!("run {number} was recorded without sources"))?;
    let is_new_folder = !folder.exists();
    snapshot::restore(&sources.load().with_context(|| format!("run {number}"))?, folder)?;
    // Without the mark, these files could be taken for those of a judge nearby, which would start a new series.
    if is_new_folder {
        files::write_new(&folder.join(RESTORED_MARK), "".as_bytes())?;
    }
    let command = shell::join(snapshot::command_in(&sources, folder).iter().map(|word| word.to_string_lossy()));
    let (count, command) = (counted(sources.files.len(), "file"), escaped(command));
    output::print_with(false, |stdout| {
        Ok(writeln!(stdout, "Restored {count} of run {number}. To judge that version:\n  referee {command}")?)
    })
}

/// Adds a run to the history. If that fails, as in a read-only folder, it prints a warning and the command goes on.
pub fn record(run: &Document, note: Option<&str>, snapshot: Result<Option<Snapshot>>) {
    let snapshot = snapshot.inspect_err(|error| log::warn!("the sources are not in the history: {error}"));
    let arguments: Vec<String> =
        crate::process::arguments().iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let command = format!("referee {}", shell::join(arguments));
    if let Some(cause) = cause_of_new_series(&run.conditions) {
        log::info!("this run starts a new series in the history: {cause}");
    }
    if let Err(error) = history::add(command, note.map(escaped), snapshot.ok().flatten().as_ref(), run) {
        log::warn!("this run is not in the history: {error}");
    }
}

/// How these conditions differ from the latest run's, if no recorded run had them. That is said only for someone else's
/// judge, where the cause may be a file that the user has not thought of.
fn cause_of_new_series(conditions: &Conditions) -> Option<String> {
    // A built-in game has no `nearby` files, so this returns early for it.
    conditions.settings.as_ref().filter(|settings| !settings.nearby.is_empty())?;
    let newest_first = history::numbers().ok()?.into_iter().rev().flat_map(history::read);
    let mut mismatches = newest_first.map(|record| record.conditions.mismatch(conditions));
    let from_latest = mismatches.next().flatten()?;
    mismatches.all(|mismatch| mismatch.is_some()).then_some(from_latest)
}

/// Whether runs in the working folder are recorded.
pub fn is_kept() -> bool {
    Path::new(spec::FILE_NAME).is_file()
}
