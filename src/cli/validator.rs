//! The hidden subcommand that an exported package runs as its input validator and as its output validator.

use std::ffi::OsString;
use std::fs::File;
use std::path::{Path, PathBuf};

use super::Status;
use crate::base::error::{Context, Result};
use crate::base::files;
use crate::base::text::shown_path;
use crate::base::verdict::Verdict;
use crate::export::validator;
use crate::play::transcript::Reader;
use crate::process;

#[derive(clap::Subcommand)]
pub enum Options {
    /// Check the case on stdin
    Input { ignored: Vec<OsString> },
    /// Play a case on stdin and stdout
    Output {
        /// Accept PA too, and write the score
        #[arg(long)]
        scoring: bool,
        input: PathBuf,
        answer: PathBuf,
        feedback: PathBuf,
        ignored: Vec<OsString>,
    },
}

pub fn run(options: &Options) -> Result<Status> {
    match options {
        Options::Input { .. } => {
            let mut reader = Reader::new(std::io::stdin().lock());
            reader.header()?;
            reader.end()?;
            Ok(Status::ValidatorAccepts)
        }
        Options::Output { scoring, input, feedback, .. } => judge(input, feedback, *scoring),
    }
}

fn judge(input: &Path, feedback: &Path, is_scoring: bool) -> Result<Status> {
    let file = File::open(input).with_context(|| format!("cannot read {}", shown_path(input)))?;
    let header = Reader::new(file).header().with_context(|| shown_path(input))?;
    let result = validator::play(&header.deal, std::io::stdin().lock(), process::files::take_stdout()?)?;
    let tell = |name: &str, line: String| {
        let path = feedback.join(name);
        files::write_whole(&path, (line + "\n").as_bytes())
            .with_context(|| format!("cannot write {}", shown_path(&path)))
    };
    let score = if result.verdict.is_scored() { format!(", score {:.2}", result.score) } else { String::new() };
    let colon = if result.message.is_empty() { "" } else { ": " };
    tell("judgemessage.txt", format!("{}{score}{colon}{}", result.verdict, result.message))?;
    let is_accepted = if is_scoring { result.verdict.is_scored() } else { result.verdict == Verdict::Ac };
    if is_accepted && is_scoring {
        tell("score.txt", result.score.to_string())?;
    }
    Ok(match result.verdict {
        _ if is_accepted => Status::ValidatorAccepts,
        Verdict::Je => Status::RefereeFailed,
        _ => Status::ValidatorRejects,
    })
}
