//! Runs the real binary in a folder of the test's own.

pub mod browser;
pub mod course;
pub mod layers;
pub mod mastermind;
pub mod misbehave;
pub mod package;
pub mod saved;
pub mod search_path;
pub mod sources;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub use layers::has_sandbox;
use serde_json::Value;
use tempfile::TempDir;

pub const REFEREE: &str = env!("CARGO_BIN_EXE_referee");

/// A file of the project.
pub fn project_file(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Whether a tool is on PATH. If not, says what is skipped.
pub fn has_tool(tool: &str) -> bool {
    which::which(tool).inspect_err(|_| skip(&format!("no {tool}"))).is_ok()
}

/// Says that part of a test is skipped, and why. In CI nothing may be.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI skips nothing, but there is {reason}");
    // Past the test harness, which hides `eprintln!` for a test that passes.
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::Write::write_all(&mut std::io::stderr(), format!("skipped in {test}: {reason}\n").as_bytes()).unwrap();
}

/// Polls for something that must happen soon.
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(30);
    while !holds() {
        assert!(Instant::now() < deadline, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// A working directory, with a folder beside it for the referee's temporary files.
pub struct Workdir(TempDir);

impl Workdir {
    pub fn new() -> Self {
        let workdir = Self(TempDir::new().unwrap());
        fs::create_dir(workdir.path("")).unwrap();
        fs::create_dir(workdir.temporary()).unwrap();
        workdir
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("work").join(name)
    }

    pub fn temporary(&self) -> PathBuf {
        self.0.path().join("tmp")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// An executable shell script.
    pub fn script(&self, name: &str, body: &str) -> PathBuf {
        let path = self.write(name, format!("#!/bin/sh\n{body}\n"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// Any program, set to run here, with a build cache that all tests share.
    pub fn program(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.path("")).stdin(Stdio::null()).env("TMPDIR", self.temporary());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR")).env_remove("CLICOLOR_FORCE");
        command.env("PATH", &*search_path::SEARCH_PATH);
        // The user's own table of languages must not reach a test.
        command.env("XDG_CONFIG_HOME", self.0.path().join("config"));
        command
    }

    /// The referee, with arguments split as a shell would.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(REFEREE);
        command.args(shell_words::split(arguments).unwrap());
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

#[derive(Debug)]
pub struct Ran {
    /// Absent after a signal.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the referee writes UTF-8");
        Self { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, Some(status), "\nstdout: {}\nstderr: {}", self.stdout, self.stderr);
        self
    }

    /// Asserts exit status 2, and an error that holds this text.
    #[track_caller]
    pub fn refuses(self, cause: &str) {
        let ran = self.exits(2);
        assert!(ran.stderr.contains(cause), "expected {cause:?} in: {}", ran.stderr);
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
