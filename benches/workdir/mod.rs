//! Times commands in a folder of the benchmark's own.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tempfile::TempDir;

/// `REFEREE_BINARY` may name another build to measure, such as the static one, by its absolute path.
static REFEREE: LazyLock<String> =
    LazyLock::new(|| std::env::var("REFEREE_BINARY").unwrap_or_else(|_| env!("CARGO_BIN_EXE_referee").into()));

pub struct Workdir(TempDir);

pub type Section = fn(&Workdir) -> Result<()>;

impl Workdir {
    pub fn new() -> Result<Self> {
        Ok(Self(TempDir::new()?))
    }

    /// Runs the sections that the command line names, or else all.
    pub fn run(&self, sections: &[(&str, Section)]) -> Result<()> {
        let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
        let is_wanted = |name: &str| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name);
        sections.iter().filter(|(name, _)| is_wanted(name)).try_for_each(|(_, section)| section(self))
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> Result<()> {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        Ok(fs::write(path, content)?)
    }

    /// Runs a command, in which `referee` is the binary under test, and which must end with this status. What it prints
    /// goes to the files `stdout` and `stderr`.
    pub fn time(&self, line: &str, status: i32) -> Result<Duration> {
        let words = shell_words::split(line)?;
        let words: Vec<&String> = words.iter().map(|word| if word == "referee" { &*REFEREE } else { word }).collect();
        let mut command = Command::new(words[0]);
        command.args(&words[1..]).current_dir(&self.0).stdin(Stdio::null());
        command.stdout(fs::File::create(self.path("stdout"))?).stderr(fs::File::create(self.path("stderr"))?);
        // Cargo's library path would slow the start of every program.
        command.env_remove("LD_LIBRARY_PATH").env_remove("PYTHONUNBUFFERED");
        let started = Instant::now();
        let ended = command.status()?;
        let time = started.elapsed();
        ensure!(ended.code() == Some(status), "{line}: {ended}\n{}", fs::read_to_string(self.path("stderr"))?);
        Ok(time)
    }

    /// The time, and the peak resident memory in MiB of the largest process.
    pub fn time_and_memory(&self, line: &str, status: i32) -> Result<(Duration, f64)> {
        let time = self.time(&format!("time -q -f %M -o peak {line}"), status)?;
        Ok((time, fs::read_to_string(self.path("peak"))?.trim().parse::<f64>()? / 1024.0))
    }
}
