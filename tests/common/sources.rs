//! What the tests of languages, starters and the sandbox share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::common::{Ran, Workdir, has_tool, project_file};

/// Each language with its extension and the command that it needs.
const LANGUAGES: [(&str, &str, &str); 8] = [
    ("c", "c", "gcc"),
    ("cpp", "cpp", "g++"),
    ("python", "py", "python3"),
    ("java", "java", "javac"),
    ("javascript", "js", "node"),
    ("rust", "rs", "rustc"),
    ("go", "go", "go"),
    ("pascal", "pas", "fpc"),
];

/// One round of the word game, in which the only word is `only`.
pub const ONE_WORD_GAME: &str = "--game word --dict only.txt --rounds 1 --time-limit 10s --json";

pub const WINNER_IN_C: &str = "#include <stdio.h>\nint main(void) { puts(\"GUESS only\"); }\n";

/// Their names and extensions.
pub fn installed_languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    LANGUAGES.into_iter().filter(|(_, _, tool)| has_tool(tool)).map(|(name, extension, _)| (name, extension))
}

pub fn sample(path: &str) -> String {
    fs::read_to_string(project_file("samples").join(path)).unwrap()
}

pub fn ran(command: &mut Command) -> Ran {
    command.output().unwrap().into()
}

impl Workdir {
    pub fn executable(&self, name: &str, text: &str) -> PathBuf {
        let path = self.write(name, text);
        fs::set_permissions(&path, fs::Permissions::from_mode(0o755)).unwrap();
        path
    }

    /// The one-word game. Its build cache starts empty, so that the build is tested too.
    pub fn game(&self, arguments: &[&str]) -> Command {
        if !self.path("only.txt").exists() {
            self.write("only.txt", "only\n");
        }
        let mut command = self.command(ONE_WORD_GAME);
        command.args(arguments).env("XDG_CACHE_HOME", self.path("cache"));
        command
    }

    pub fn play(&self, arguments: &[&str]) -> Ran {
        ran(&mut self.game(arguments))
    }
}

impl Ran {
    #[track_caller]
    pub fn has_verdict(&self, verdict: &str) -> &Self {
        assert_eq!(self.json()["verdict"], verdict, "{self:?}");
        self
    }

    #[track_caller]
    pub fn is_textbook_play(&self) {
        assert_eq!(self.has_verdict("AC").json()["score"], 100.0, "{self:?}");
    }

    #[track_caller]
    pub fn says(&self, words: &str) -> &Self {
        assert!(self.stdout.contains(words) || self.stderr.contains(words), "no {words:?} in {self:?}");
        self
    }
}
