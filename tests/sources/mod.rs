//! What the tests of languages, starters and the sandbox share.
#![allow(dead_code)]

use std::ffi::OsStr;
use std::fs;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// Each language with its extension and the commands that it needs.
pub const LANGUAGES: [(&str, &str, &[&str]); 8] = [
    ("c", "c", &["gcc"]),
    ("cpp", "cpp", &["g++"]),
    ("python", "py", &["python3"]),
    ("java", "java", &["javac", "java"]),
    ("javascript", "js", &["node"]),
    ("rust", "rs", &["rustc"]),
    ("go", "go", &["go"]),
    ("pascal", "pas", &["fpc"]),
];

/// Wins the game of [`Desk::play`].
pub const WINNER_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"GUESS only\"); }\n";

/// Says that a test is skipped and why, or fails it in CI.
pub fn skip(reason: &str) {
    assert!(std::env::var_os("CI").is_none(), "CI skips nothing, but {reason}");
    // Unlike `eprintln!`, this is not captured by the test harness.
    writeln!(std::io::stderr(), "skipped {}: {reason}", std::thread::current().name().unwrap_or("a test")).unwrap();
}

pub fn installed(commands: &[&str]) -> bool {
    let missing = commands.iter().find(|command| which::which(command).is_err());
    missing.inspect(|command| skip(&format!("{command} is not installed"))).is_none()
}

pub fn sample(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("samples").join(path)).unwrap()
}

/// A temporary folder to run the referee in, with a build cache of its own.
pub struct Desk(TempDir);

impl Desk {
    pub fn new() -> Self {
        let desk = Self(tempfile::Builder::new().prefix("a desk ").tempdir().unwrap());
        desk.write("only.txt", "only\n");
        desk
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    pub fn script(&self, name: &str, text: &str) -> PathBuf {
        let path = self.write(name, text);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn referee(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_referee"));
        command.args(arguments);
        command
    }

    /// One round of the word game, in which the only word is `only`.
    pub fn game(&self, arguments: &[&str]) -> Command {
        let mut command = self.referee(&ONE_WORD_GAME);
        command.args(arguments);
        command
    }

    pub fn play(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.game(arguments))
    }
}

pub const ONE_WORD_GAME: [&str; 9] =
    ["--game", "word", "--dict", "only.txt", "--rounds", "1", "--time-limit", "10s", "--json"];

pub struct Run {
    pub status: Option<i32>,
    pub json: Value,
    /// Its stdout and stderr.
    pub text: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output { status, stdout, stderr } = command.output().unwrap();
        let json = serde_json::from_slice(&stdout).unwrap_or_default();
        Self { status: status.code(), json, text: String::from_utf8([stdout, stderr].concat()).unwrap() }
    }

    #[track_caller]
    pub fn has_verdict(&self, verdict: &str) -> &Self {
        assert_eq!(self.json["verdict"], verdict, "{}", self.text);
        self
    }

    #[track_caller]
    pub fn is_textbook_play(&self) {
        assert_eq!(self.has_verdict("AC").json["score"], 100.0, "{}", self.text);
    }

    #[track_caller]
    pub fn is_refused(&self) -> &Self {
        assert_eq!(self.status, Some(2), "{}", self.text);
        self
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.text.contains(words), "no {words:?} in {}", self.text);
        self
    }
}
