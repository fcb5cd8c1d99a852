//! A result as it reads on a student's machine, which lacks the teacher's `referee.toml`, paths and seed.

use std::fs;
use std::path::{Path, PathBuf};

use super::Contestant;
use super::environment::Builds;
use crate::base::text::{escaped, shown_path};
use crate::base::verdict::Verdict;
use crate::problem::spec::keys::{TIME_LIMIT, WALL_LIMIT};
use crate::problem::{Case, Plan};
use crate::process::shell;
use crate::results::{CaseLimits, CaseResult, EntryPoint, Explanation};

/// Plays the case again. `limits` are those that it was played under. There is no command for an interactor, which students lack.
pub fn command(
    plan: &Plan,
    case: &Case,
    limits: CaseLimits,
    contestant: &Contestant,
    entry: Option<EntryPoint>,
) -> Option<String> {
    let (mut options, name) = plan.standalone(case)?;
    // The teacher's table of languages may have given this language more time. A build that failed has no limits.
    if limits.cpu_ms > 0 && u128::from(limits.cpu_ms) != case.limits(1.0).cpu.as_millis() {
        options.set(&TIME_LIMIT, format!("{}ms", limits.cpu_ms));
        options.set(&WALL_LIMIT, format!("{}ms", limits.wall_ms));
    }
    let words = options.iter().flat_map(|given| given.words()).chain(["--case".into(), name.into()]);
    Some(escaped(format!("referee {} {}", shell::join(words), program(contestant, entry))))
}

/// PROGRAM, as seen from the folder that holds the student's files.
fn program(contestant: &Contestant, entry: Option<EntryPoint>) -> String {
    let path = Path::new(&contestant.command[0]);
    if contestant.command.len() > 1 || !path.exists() {
        return contestant.typed.clone();
    }
    let is_lone = |file: &str| match fs::read_dir(path) {
        Ok(entries) => path.join(file).is_file() && entries.count() == 1 && !file.contains('/'),
        Err(_) => path.ends_with(file),
    };
    match entry.filter(|entry| is_lone(&entry.file)) {
        Some(EntryPoint { file, .. }) if file.starts_with('-') => shell::quote(&format!("./{file}")).into(),
        Some(EntryPoint { file, .. }) => shell::quote(&file).into(),
        None => ".".into(),
    }
}

/// Takes the folders in which the grader keeps a submission out of a CE's message, the file of a crash, and stderr.
pub fn shorten_paths(result: &mut CaseResult, contestant: &Contestant, builds: &Builds) {
    let path = Path::new(&contestant.command[0]);
    let Some(name) = path.file_name().map(Path::new) else { return };
    if let Some(rest) = result.message.strip_prefix(&shown_path(path)).filter(|_| result.verdict == Verdict::Ce) {
        result.message = shown_path(name) + rest;
    }
    let Some(Explanation { crash, stderr, .. }) = &mut result.explanation else { return };
    for folder in builds.source_folders().map(|folder| shown_path(&folder.join(""))) {
        stderr.iter_mut().for_each(|line| *line = line.replace(&folder, ""));
    }
    if let Some(crash) = crash {
        let steps: Vec<_> = Path::new(&crash.file).iter().collect();
        let mut endings = (0..steps.len()).map(|start| PathBuf::from_iter(&steps[start..]));
        let is_own = |file: &PathBuf| if path.is_dir() { path.join(file).is_file() } else { file == name };
        if let Some(file) = endings.find(|file| file.is_relative() && is_own(file)) {
            crash.file = file.to_string_lossy().into_owned();
        }
    }
}
