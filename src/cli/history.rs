//! `referee history`: the runs that were made beside a `referee.toml`.

use serde_json::json;

use super::{Status, output};
use crate::base::error::{Result, ensure};
use crate::problem::spec;
use crate::process::shell;
use crate::report;
use crate::results::Document;
use crate::results::history;

/// The version of what `--json` prints.
const JSON_FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    /// Print one JSON document in place of the table
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options) -> Result<Status> {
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

/// If the run cannot be recorded, as in a read-only folder, that is only a warning.
pub fn record(run: &Document) {
    let arguments: Vec<String> =
        crate::process::arguments().iter().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let command = format!("referee {}", shell::join(arguments));
    if let Err(error) = history::add(command, &run.conditions, &run.submissions[0]) {
        log::warn!("this run is not in the history: {error}");
    }
}

/// Whether runs in the working folder are recorded.
pub fn is_kept() -> bool {
    std::path::Path::new(crate::problem::spec::FILE_NAME).is_file()
}
