//! Finds installed compilers and interpreters, and the folders that they need.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, UNIX_EPOCH};

use crate::base::error::{Context, Result, bail};
use crate::base::text::{self, excerpt, shown_path};
use crate::process::bounded::{Finished, Streams, run_tool};
use crate::process::{Launch, Launcher, Limits, Role, files, programs};

const ASK_TIME: Duration = Duration::from_secs(20);
/// The memory limit is 1 TiB, and so none in practice, because even `java -version` takes a share of the machine's memory.
const ASK_LIMITS: Limits = Limits { cpu: ASK_TIME, wall: ASK_TIME, memory_kib: 1 << 30 };

/// Finds commands on PATH. It remembers each answer, since asking a version manager is slow.
#[derive(Default)]
pub struct Toolchains(Mutex<HashMap<OsString, Option<PathBuf>>>);

impl Toolchains {
    /// The absolute path of a command. A link stays a link: a virtual environment depends on it.
    pub fn find(&self, name: impl AsRef<OsStr>) -> Result<Option<PathBuf>> {
        let name = name.as_ref();
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(found) = known.get(name) {
            return Ok(found.clone());
        }
        let found = programs::find_command(name).map(|path| behind_shim(std::path::absolute(path)?)).transpose()?;
        known.insert(name.to_owned(), found.clone());
        Ok(found)
    }
}

/// Runs a short command that holds nothing of a submission, such as `gcc --version`. It is an error if the command does
/// not end in time.
pub fn ask(tool: &Path, arguments: &[impl AsRef<OsStr>]) -> Result<Finished> {
    let argv = [tool.as_os_str()].into_iter().chain(arguments.iter().map(AsRef::as_ref)).map(Into::into).collect();
    let launch = Launch { role: Role::Tool, argv, env: Vec::new(), directory: None, limits: ASK_LIMITS, sandbox: None };
    let mut launcher = Launcher::new()?;
    let finished = run_tool(&mut launcher, launch, Streams::Log)?;
    launcher.leave_for_next();
    match &finished.excess {
        Some(excess) => bail!("it {excess}"),
        None => Ok(finished),
    }
}

/// If `path` is a version manager's shim, returns the real tool behind it. A shim costs time in every case, and reads
/// settings in the home folder, which the sandbox hides.
fn behind_shim(path: PathBuf) -> Result<PathBuf> {
    let Some(manager) = version_manager(&path) else { return Ok(path) };
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let answer = ask(&manager, &["which", name.trim_end_matches(EXE_SUFFIX)]);
    let answer =
        answer.with_context(|| format!("cannot ask {} where {} leads", shown_path(&manager), shown_path(&path)))?;
    let lines = answer.output.split(|&byte| byte == b'\n').map(|line| Path::new(files::name_from_bytes(line)));
    let real = lines.rev().find(|line| answer.succeeded() && line.is_absolute() && line.is_file());
    real.map(Path::to_owned)
        .with_context(|| format!("{} leads to no installed version: {}", shown_path(&path), excerpt(&answer.output)))
}

/// The program that `path` hands over to: rustup, mise, pyenv or a manager that works as pyenv does.
fn version_manager(path: &Path) -> Option<PathBuf> {
    let rustup = programs::file_of(&path.with_file_name("rustup"));
    if path != rustup && files::is_same_file(&rustup, path) {
        return Some(rustup);
    }
    if !path.parent()?.ends_with("shims") {
        return None;
    }
    if let Some(mise) = path.canonicalize().ok().filter(|real| real.ends_with("mise")) {
        return Some(mise);
    }
    // A shim of pyenv is a script with a line such as `exec /path/to/pyenv exec "$program" "$@"`.
    let script = text::read_at_most(path, text::MIB).ok()?;
    text::decode(&script).lines().find_map(|line| match &shell_words::split(line).ok()?[..] {
        [exec, manager, verb, ..] if exec == "exec" && verb == "exec" => Some(manager.into()),
        _ => None,
    })
}

/// What a tool must be able to read: itself, and the installation whose `bin` it is in.
pub fn installation(tool: &Path, hidden: &[PathBuf]) -> Vec<PathBuf> {
    let mut readable = vec![tool.to_owned()];
    for path in [Some(tool.to_owned()), tool.canonicalize().ok()].into_iter().flatten() {
        let bin = path.parent().filter(|folder| folder.ends_with("bin"));
        let Some(prefix) = bin.and_then(Path::parent).and_then(|prefix| prefix.canonicalize().ok()) else { continue };
        // The home folder and `~/.local` hold private files beside their programs.
        if prefix.ends_with(".local") || hidden.iter().any(|secret| secret.starts_with(&prefix)) {
            readable.extend(["lib", "lib64", "libexec", "include", "pyvenv.cfg"].map(|part| prefix.join(part)));
        } else if prefix.join("lib").is_dir() || prefix.join("libexec").is_dir() {
            readable.push(prefix);
        }
    }
    readable.dedup();
    readable
}

/// Returns the tool's path, size and time of change as a text, which changes when the tool is replaced.
pub fn version_stamp(tool: &Path) -> String {
    let stamp = tool.metadata().ok().map(|found| {
        let modified = found.modified().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok()).unwrap_or_default();
        (found.len(), modified.as_secs(), modified.subsec_nanos())
    });
    format!("{tool:?} {stamp:?}")
}
