//! Runs the Windows program in a folder of the test's own.

use std::fs;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::misbehave::GAME;
use crate::common::{Ran, Workdir, project_file};

/// Wine is slow to start a process, and the referee is not optimised.
pub const AMPLE_TIME: &str = "--time-limit 30";

static MISBEHAVE: LazyLock<PathBuf> = LazyLock::new(|| {
    let program = Path::new(env!("CARGO_TARGET_TMPDIR")).join("misbehave.exe");
    compile("gcc", &project_file("tests/programs/windows/misbehave.c"), &program);
    program
});

/// With MinGW's `gcc` or `g++` for Linux.
pub fn compile(compiler: &str, source: &Path, program: &Path) {
    let mut command = Command::new(format!("x86_64-w64-mingw32-{compiler}"));
    command.args(["-Wall", "-Werror", "-static", "-I"]).arg(project_file("samples/cpp"));
    assert!(command.arg("-o").arg(program).arg(source).status().unwrap().success());
}

pub fn setting(name: &str) -> PathBuf {
    std::env::var_os(name).expect("run these tests with .ci/windows").into()
}

/// Wine shows the root folder as a drive.
pub fn windows_path(path: &Path) -> String {
    format!("Z:{}", path.display()).replace('/', "\\")
}

/// A working directory that holds `words.txt` and `misbehave.exe`. Its own methods run the Linux program.
pub struct Wine(Workdir);

impl Deref for Wine {
    type Target = Workdir;

    fn deref(&self) -> &Workdir {
        &self.0
    }
}

impl Wine {
    pub fn new() -> Self {
        let workdir = Self(Workdir::new());
        workdir.write("words.txt", "host\r\nhour\r\nour\r\nbook\r\ndouble\r\ncopy\r\n");
        workdir.copy(&MISBEHAVE, "misbehave.exe");
        workdir
    }

    pub fn copy(&self, file: &Path, name: &str) {
        self.write(name, fs::read(file).unwrap());
    }

    pub fn under_wine(&self, program: &Path) -> Command {
        let mut command = self.program("wine");
        // With another TMPDIR, Wine would start a second server.
        command.env("TMPDIR", std::env::temp_dir()).arg(program);
        command
    }

    /// The Windows program, with a real Python on its `PATH`, and a space and Greek in the name of its cache.
    pub fn windows_command(&self, arguments: &str) -> Command {
        let mut command = self.under_wine(&setting("REFEREE_WINDOWS_PROGRAM"));
        command.args(shell_words::split(arguments).unwrap());
        command.env("WINEPATH", windows_path(&setting("REFEREE_WINDOWS_PYTHON")));
        command.env("XDG_CACHE_HOME", windows_path(&self.path("../my κρύπτη")));
        command
    }

    pub fn on_windows(&self, arguments: &str) -> Ran {
        self.windows_command(arguments).output().unwrap().into()
    }

    /// The only case of a run of `misbehave.exe`.
    #[track_caller]
    pub fn judge(&self, options: &str, mode: &str) -> Value {
        self.on_windows(&format!("{GAME} --json {options} misbehave.exe {mode}")).json()["cases"][0].take()
    }
}
