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

/// The command that plays the case again under the same `limits`. There is none for an interactor, which students lack.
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

/// Names a submission's files as its author does, without the folders in which the grader keeps them.
pub fn shorten_paths(result: &mut CaseResult, contestant: &Contestant, builds: &Builds) {
    let path = Path::new(&contestant.command[0]);
    let Some(name) = path.file_name().map(Path::new) else { return };
    let folders = builds.source_folders().chain(path.is_dir().then_some(path));
    let mut changes: Vec<_> = folders.map(|folder| (shown_path(&folder.join("")), String::new())).collect();
    changes.push((shown_path(path), shown_path(name)));
    let shorten = |text: &mut String| changes.iter().for_each(|(long, short)| *text = text.replace(long, short));
    if result.verdict == Verdict::Ce {
        shorten(&mut result.message);
    }
    let Some(Explanation { crash, stderr, details, hint, .. }) = &mut result.explanation else { return };
    stderr.iter_mut().chain(details).chain([hint]).chain(crash.as_mut().map(|it| &mut it.cause)).for_each(shorten);
    if let Some(crash) = crash {
        let steps: Vec<_> = Path::new(&crash.file).iter().collect();
        let mut endings = (0..steps.len()).map(|start| PathBuf::from_iter(&steps[start..]));
        let is_own = |file: &PathBuf| if path.is_dir() { path.join(file).is_file() } else { file == name };
        if let Some(file) = endings.find(|file| file.is_relative() && is_own(file)) {
            crash.file = file.to_string_lossy().into_owned();
        }
    }
}
