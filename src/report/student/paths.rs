//! Takes the paths of the teacher's machine out of text that compilers, runtimes and programs wrote.

use std::path::PathBuf;

use crate::base::text::shown_path;
use crate::process::SCRATCH_PREFIX;

const SEPARATORS: [char; 2] = ['/', '\\'];
/// The number of random letters in the name of a scratch folder.
const SCRATCH_LETTERS: usize = 12;
/// How many names along a path are searched for a scratch folder's.
const MAX_SCRATCH_DEPTH: usize = 10;
const QUOTES: [char; 3] = ['"', '\'', '`'];

pub struct PathRemover {
    /// Folders of this machine that have a space in their path. Outside quotes, a space would seem to end the path.
    spaced_folders: Vec<String>,
}

impl PathRemover {
    pub fn for_this_machine() -> Self {
        let folders = [std::env::current_dir().ok(), Some(std::env::temp_dir()), std::env::home_dir()];
        Self::new(folders.into_iter().flatten())
    }

    fn new(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        let folders = folders.into_iter().map(|folder| shown_path(&folder));
        let mut spaced_folders: Vec<_> = folders.filter(|folder| folder.contains(' ')).collect();
        spaced_folders.sort_by_key(|folder| std::cmp::Reverse(folder.len()));
        Self { spaced_folders }
    }

    /// Replaces each absolute path by its last name, so `/usr/lib/python3/json/decoder.py` becomes `decoder.py`.
    pub fn clean(&self, text: &str) -> String {
        let mut kept = String::new();
        let mut rest = text;
        while let Some(next) = rest.chars().next() {
            let length = self.path_length(&kept, rest);
            let (head, tail) = rest.split_at(length.unwrap_or(next.len_utf8()));
            kept += if length.is_some() { last_name(head) } else { head };
            rest = tail;
        }
        kept
    }

    /// The length of the path at the start of `text`, if there is one.
    fn path_length(&self, before: &str, text: &str) -> Option<usize> {
        // A program may print its folder straight after a word.
        let leads_to_scratch = || {
            text.split('/')
                .take(MAX_SCRATCH_DEPTH)
                .take_while(|name| is_scratch(name) || !name.contains(ends_path))
                .any(is_scratch)
        };
        if !starts_at_root(text) || !(may_precede_path(before) || leads_to_scratch()) {
            return None;
        }
        let quote = before.chars().next_back().filter(|last| QUOTES.contains(last));
        let length = quote.and_then(|quote| text.find(quote)).unwrap_or_else(|| {
            let known = self.spaced_folders.iter().find(|folder| text.starts_with(*folder));
            // A drive's colon, or that of `file:`, is part of the path.
            let start = known.map_or_else(|| text.find(SEPARATORS).unwrap_or(0), String::len);
            text[start..].find(ends_path).map_or(text.len(), |end| start + end)
        });
        let path = &text[..length];
        // Text with fewer than three letters, such as the division `8 /4/J`, is not taken for a path. Paths with a
        // single separator and those in `/dev/` are left alone too, since they reveal nothing about the machine.
        let has_name = path.chars().filter(|letter| letter.is_alphabetic()).count() >= 3;
        (has_name && path.matches(SEPARATORS).count() >= 2 && !path.starts_with("/dev/")).then_some(length)
    }
}

/// Whether a name is that of a scratch folder in which a program ran.
fn is_scratch(name: &str) -> bool {
    let random = name.strip_prefix(SCRATCH_PREFIX).unwrap_or_default();
    random.bytes().take_while(u8::is_ascii_alphanumeric).count() == SCRATCH_LETTERS
}

fn starts_at_root(text: &str) -> bool {
    match text.as_bytes() {
        [b'/', next, ..] => next.is_ascii_alphanumeric() || b"._".contains(next) || !next.is_ascii(),
        [drive, b':', b'\\' | b'/', ..] => drive.is_ascii_uppercase(),
        _ => text.starts_with("file:///") || text.starts_with("../../"),
    }
}

/// Whether an absolute path can begin right after this text. It cannot after a name, because a slash there continues a
/// relative path, a web address or a Boggle board. Escaped control codes and the flags `-I` and `-L` end in a letter
/// too, but a path may follow them.
fn may_precede_path(before: &str) -> bool {
    let follows_escape = before.rsplit_once("\\x1b[").is_some_and(|(_, code)| {
        code.strip_suffix('m').is_some_and(|code| code.chars().all(|it| it.is_ascii_digit() || it == ';'))
    });
    follows_escape
        || ["\\t", "\\n", "-I", "-L"].iter().any(|prefix| before.ends_with(prefix))
        || !before.ends_with(|last: char| last.is_alphanumeric() || "/._-~)".contains(last))
}

fn ends_path(letter: char) -> bool {
    letter.is_whitespace() || QUOTES.contains(&letter) || ":,;()[]<>‘’".contains(letter)
}

fn last_name(path: &str) -> &str {
    let name = path.trim_end_matches(SEPARATORS).rsplit(SEPARATORS).next().unwrap_or_default();
    if is_scratch(name) { "." } else { name }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clean(text: &str) -> String {
        PathRemover::new(["/home/Jo Doe".into()]).clean(text)
    }

    #[test]
    fn a_path_becomes_its_last_name() {
        for (text, cleaned) in [
            (r#"File "/usr/lib/python3.11/pathlib.py", line 9"#, r#"File "pathlib.py", line 9"#),
            ("No such file: '/srv/My Course/ada/words.txt'", "No such file: 'words.txt'"),
            ("/usr/bin/ld: /tmp/cc1.o: in function `main':", "ld: cc1.o: in function `main':"),
            ("/home/Jo Doe/.cache/a.c:3:1: error", "a.c:3:1: error"),
            ("#1 (/lib/x86_64-linux-gnu/libc.so.6+0x27249)", "#1 (libc.so.6+0x27249)"),
            ("at file:///tmp/x/a.mjs:2:7", "at a.mjs:2:7"),
            (r"\t/usr/lib/go/src/runtime/panic.go:8", r"\tpanic.go:8"),
            (r"\x1b[1;31m/tmp/x/a.py", r"\x1b[1;31ma.py"),
            (r"C:\Users\jo\a.cpp(3): error", "a.cpp(3): error"),
            ("PATH=/opt/bin:/usr/sbin -I/opt/include", "PATH=bin:sbin -Iinclude"),
        ] {
            assert_eq!(clean(text), cleaned);
        }
    }

    #[test]
    fn other_slashes_stay() {
        for text in
            ["pers/latg/sine", "(1+2)/JS/QS", "8 /4/J", "lib/rules.py", "https://a.edu/b/c", "/dev/null", "// a/b/c"]
        {
            assert_eq!(clean(text), text);
        }
    }
}
