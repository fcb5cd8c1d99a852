//! `referee doctor`: what this machine can measure, enforce and build.

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;

use super::Status;
use super::shared_options::LanguagesFile;
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path};
use crate::build::{self, LanguageTable, Toolchain};
use crate::process::{self, Ability, sandbox};
use crate::report;

/// The version of what `--json` prints.
const FORMAT: u32 = 1;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    languages: LanguagesFile,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Examination {
    format: u32,
    version: &'static str,
    measures: Vec<Ability>,
    sandbox: Sandbox,
    languages: Vec<Toolchain>,
}

#[derive(Default, Serialize)]
struct Sandbox {
    layer: Option<String>,
    guards: Vec<String>,
    /// What does not hold or work in that layer, or why there is none.
    notes: Vec<String>,
}

pub fn run(options: &Options) -> Result<Status> {
    let table = options.languages.applied_to(LanguageTable::default())?;
    process::catch_interrupts()?;
    let languages = build::toolchains(&table)?;
    let examination = Examination {
        format: FORMAT,
        version: env!("CARGO_PKG_VERSION"),
        measures: process::abilities(),
        sandbox: examine_sandbox(&languages)?,
        languages,
    };
    let mut output = io::stdout().lock();
    if options.json {
        report::write_json(&examination, &mut output)?;
    } else {
        write_text(&examination, &mut output)?;
    }
    Ok(Status::Passed)
}

fn examine_sandbox(languages: &[Toolchain]) -> Result<Sandbox> {
    match sandbox::check(&[]) {
        Ok(layer) => {
            let notes = layer.warning().into_iter().chain(layer.restrictions()).map(String::from);
            let notes = notes.chain(languages.iter().filter_map(unreachable_tool_note)).collect();
            Ok(Sandbox { layer: Some(layer.to_string()), guards: layer.guards(), notes })
        }
        Err(Error::Interrupted) => Err(Error::Interrupted),
        Err(error) => {
            Ok(Sandbox { notes: error.to_string().lines().map(String::from).collect(), ..Sandbox::default() })
        }
    }
}

/// Returns a note if the sandbox's user may not enter a folder that holds one of the language's tools.
fn unreachable_tool_note(Toolchain { language, tools }: &Toolchain) -> Option<String> {
    let closed = tools.iter().find_map(|tool| sandbox::closed_folder_above(Path::new(tool.path.as_ref()?)))?;
    Some(format!(
        "submissions cannot use {language}: install it for all users, or run: chmod o+x {}",
        shown_path(closed)
    ))
}

fn write_text(examination: &Examination, output: &mut impl Write) -> io::Result<()> {
    writeln!(output, "referee {}\n\nMeasures", examination.version)?;
    for Ability { name, is_available, otherwise } in &examination.measures {
        let answer = if *is_available { "yes".to_owned() } else { format!("no: {otherwise}") };
        writeln!(output, "  {name:<21}{answer}")?;
    }

    let Sandbox { layer, guards, notes } = &examination.sandbox;
    match layer {
        Some(layer) => {
            writeln!(output, "\nSandbox\n  {:<21}{layer}\n  {:<21}{}", "layer", "guards", guards.join(", "))?
        }
        None => writeln!(output, "\nSandbox\n  none, so grade needs --no-sandbox")?,
    }
    notes.iter().try_for_each(|note| writeln!(output, "  {}", escaped(note)))?;

    writeln!(output, "\nLanguages")?;
    for Toolchain { language, tools } in &examination.languages {
        for (index, tool) in tools.iter().enumerate() {
            let language = if index == 0 { language.as_str() } else { "" };
            let state = tool.version.as_ref().or(tool.problem.as_ref()).map_or("installed", String::as_str);
            let place = tool.path.as_ref().map(|path| format!("  ({path})")).unwrap_or_default();
            writeln!(output, "{}", escaped(format!("  {language:<11} {:<8} {state}{place}", tool.name)))?;
        }
    }
    if let Some(file) = LanguageTable::users_file().filter(|file| file.exists()) {
        writeln!(output, "  with the changes in {}", shown_path(&file))?;
    }
    Ok(())
}
