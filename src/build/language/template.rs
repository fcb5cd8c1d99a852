//! Commands with `{placeholders}`. They are split into words first, so a path is always one word.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::memory::{Argument, Piece, Size};
use crate::build::NO_BREAK_SPACE;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Placeholder {
    Main,
    Sources,
    Siblings,
    Class,
    Src,
    Folder,
    Out,
    Tmp,
    Include,
    Size(Size),
}

const PLACEHOLDERS: [(&str, Placeholder); 14] = [
    ("main", Placeholder::Main),
    ("sources", Placeholder::Sources),
    ("siblings", Placeholder::Siblings),
    ("class", Placeholder::Class),
    ("src", Placeholder::Src),
    ("folder", Placeholder::Folder),
    ("out", Placeholder::Out),
    ("tmp", Placeholder::Tmp),
    ("include", Placeholder::Include),
    ("memory", Placeholder::Size(Size::Memory)),
    ("heap", Placeholder::Size(Size::Heap)),
    ("young", Placeholder::Size(Size::Young)),
    ("maxheap", Placeholder::Size(Size::MaxHeap)),
    ("stack", Placeholder::Size(Size::Stack)),
];

const TOOL_FILES: &str = "tool:";

const LISTS: [Placeholder; 2] = [Placeholder::Sources, Placeholder::Siblings];

/// What the placeholders stand for.
pub struct Values<'a> {
    /// The folder that holds `out`, `tmp` and `include`.
    pub base: &'a Path,
    /// The folder that `main` and `sources` are relative to.
    pub src: &'a Path,
    pub main: &'a Path,
    pub sources: &'a [PathBuf],
    pub class: &'a str,
}

impl Values<'_> {
    fn of(&self, placeholder: Placeholder) -> Vec<Piece> {
        let located = |file: &PathBuf| self.src.join(file);
        let paths = match placeholder {
            Placeholder::Size(size) => return vec![Piece::Size(size)],
            Placeholder::Main => vec![self.src.join(self.main)],
            Placeholder::Sources => self.sources.iter().map(located).collect(),
            Placeholder::Siblings => {
                self.sources.iter().filter(|file| file.parent() == self.main.parent()).map(located).collect()
            }
            Placeholder::Class => vec![self.class.into()],
            Placeholder::Src => vec![self.src.into()],
            Placeholder::Folder => vec![self.src.iter().chain(self.main.parent().into_iter().flatten()).collect()],
            Placeholder::Out => vec![self.base.join("out")],
            Placeholder::Tmp => vec![self.base.join("tmp")],
            Placeholder::Include => vec![self.base.join("include")],
        };
        paths.into_iter().map(|path| Piece::Text(path.into())).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
enum Segment {
    Text(String),
    Placeholder(Placeholder),
    /// `{tool:PATTERN}`: files in the folder of the command's tool. They are looked up before the command is used.
    ToolFiles(String),
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "String")]
pub struct Word(Vec<Segment>);

impl TryFrom<String> for Word {
    type Error = String;

    /// Braces around anything but letters, or after a `$`, are text: a command may hold a shell script.
    fn try_from(word: String) -> Result<Self, String> {
        let mut pieces = word.split('{');
        let mut before = pieces.next().unwrap_or_default();
        let mut parts = vec![Segment::Text(before.to_owned())];
        for piece in pieces {
            let is_name = |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            match piece.split_once('}').filter(|_| !before.ends_with('$')) {
                Some((name, rest)) if is_name(name) => {
                    parts.extend([Segment::Placeholder(placeholder(name)?), Segment::Text(rest.into())])
                }
                Some((name, rest)) if name.starts_with(TOOL_FILES) => {
                    parts.extend([Segment::ToolFiles(name[TOOL_FILES.len()..].into()), Segment::Text(rest.into())])
                }
                _ => parts.push(Segment::Text(format!("{{{piece}"))),
            }
            before = piece;
        }
        if parts.iter().filter(|part| matches!(part, Segment::Placeholder(it) if LISTS.contains(it))).count() > 1 {
            return Err("a word may hold only one list of files".to_owned());
        }
        Ok(Self(parts))
    }
}

fn placeholder(name: &str) -> Result<Placeholder, String> {
    PLACEHOLDERS.iter().find(|(known, _)| *known == name).map(|&(_, placeholder)| placeholder).ok_or_else(|| {
        let known = PLACEHOLDERS.map(|(known, _)| format!("{{{known}}}")).join(", ");
        format!("unknown placeholder {{{name}}}, expected one of {known}")
    })
}

impl Word {
    /// A word with a list in it is repeated for each file.
    pub fn expand(&self, values: &Values) -> Vec<Argument> {
        self.0.iter().fold(vec![Argument::default()], |starts, part| {
            let ends = match part {
                Segment::Text(text) | Segment::ToolFiles(text) => vec![Piece::Text(text.into())],
                Segment::Placeholder(placeholder) => values.of(*placeholder),
            };
            let joined = |start: &Argument, end: &Piece| Argument(start.0.iter().chain([end]).cloned().collect());
            starts.iter().flat_map(|start| ends.iter().map(move |end| joined(start, end))).collect()
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "Written")]
pub struct CommandTemplate(Vec<Word>);

#[derive(Deserialize)]
#[serde(untagged, expecting = "a command must be a string or a list of strings")]
enum Written {
    Line(String),
    Words(Vec<String>),
}

impl TryFrom<Written> for CommandTemplate {
    type Error = String;

    fn try_from(written: Written) -> Result<Self, String> {
        let words = match written {
            Written::Line(line) => {
                shell_words::split(&line.replace(NO_BREAK_SPACE, " ")).map_err(|error| error.to_string())?
            }
            Written::Words(words) => words,
        };
        words.into_iter().map(Word::try_from).collect::<Result<_, _>>().map(Self)
    }
}

impl CommandTemplate {
    /// Words without placeholders.
    pub fn literal(words: &[&str]) -> Self {
        Self(words.iter().map(|&word| Word(vec![Segment::Text(word.into())])).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn followed_by(&self, words: &Self) -> Self {
        Self([&self.0[..], &words.0].concat())
    }

    /// The same command, with these words in place of its first.
    pub fn started_by(&self, words: &[&str]) -> Self {
        Self([&Self::literal(words).0, self.0.get(1..).unwrap_or_default()].concat())
    }

    pub fn has_tool_files(&self) -> bool {
        self.0.iter().flat_map(|word| &word.0).any(|part| matches!(part, Segment::ToolFiles(_)))
    }

    /// The same command, with each word that has a `{tool:PATTERN}` repeated for the files that `find` gives. It is
    /// `None` if a pattern has no file.
    pub fn with_tool_files(&self, find: impl Fn(&str) -> Vec<PathBuf>) -> Option<Self> {
        let mut words = Vec::new();
        for word in &self.0 {
            let pattern = word.0.iter().enumerate().find_map(|(at, part)| match part {
                Segment::ToolFiles(pattern) => Some((at, pattern)),
                _ => None,
            });
            let Some((at, pattern)) = pattern else {
                words.push(word.clone());
                continue;
            };
            for file in Some(find(pattern)).filter(|files| !files.is_empty())? {
                let mut word = word.clone();
                word.0[at] = Segment::Text(file.to_string_lossy().into());
                words.push(word);
            }
        }
        Some(Self(words))
    }

    /// The installed program that the command starts, unless it starts something that was built.
    pub fn tool(&self) -> Option<&str> {
        match self.0.first()?.0.as_slice() {
            [Segment::Text(name)] => Some(name),
            _ => None,
        }
    }

    /// Whether the command takes a list of sources, through `{sources}` or `{siblings}`.
    pub fn takes_many_files(&self) -> bool {
        self.holds(&LISTS)
    }

    pub fn takes_sources(&self) -> bool {
        self.holds(&[Placeholder::Main, Placeholder::Src]) || self.takes_many_files()
    }

    fn holds(&self, any: &[Placeholder]) -> bool {
        self.0.iter().flat_map(|word| &word.0).any(|part| matches!(part, Segment::Placeholder(it) if any.contains(it)))
    }

    pub fn expand(&self, values: &Values) -> Vec<Argument> {
        self.0.iter().flat_map(|word| word.expand(values)).collect()
    }
}
