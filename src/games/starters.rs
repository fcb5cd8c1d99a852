//! The starters, skeletons and helper libraries of `samples/`. They are embedded so that the program can hand them out,
//! and can recognise an unchanged copy.

use std::path::Path;
use std::sync::OnceLock;

use include_dir::{Dir, File, include_dir};

use super::GAMES;
use crate::base::text::decode;

static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// A larger source is not compared with the samples, since nobody adds this many bytes of comments to one.
const MAX_COPY_SIZE: usize = 1 << 20;

/// A file's name and text.
pub type SampleFile = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub enum Kind {
    /// A working solver.
    Starter,
    /// Speaks the protocol, and passes every round.
    Skeleton,
}

/// What a game's starter is called. Many languages do not allow the name of a file to be a number.
pub fn file_stem_of(game: &str) -> &str {
    if game == "24" { "twenty_four" } else { game }
}

/// The sample solver of a game in a language, if there is one. `game` is the name that `--game` takes.
pub fn solver(kind: Kind, game: &str, language: &str) -> Option<SampleFile> {
    let stem = file_stem_of(game);
    let folder = match kind {
        Kind::Starter => SAMPLES.get_dir(language),
        Kind::Skeleton => SAMPLES.get_dir(format!("{language}/skeleton")),
    };
    folder?.files().find(|file| file.path().file_stem().is_some_and(|it| it == stem)).and_then(sample)
}

/// Whether a source is one of our starters, or skeletons, but for comments and spacing. `name` tells its language.
pub fn is_copy_of(kind: Kind, name: &Path, source: &[u8]) -> bool {
    let extension = name.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let syntax = match &extension[..] {
        "py" | "py3" => &PYTHON,
        "pas" | "pp" | "lpr" | "dpr" => &PASCAL,
        _ => &LIKE_C,
    };
    source.len() <= MAX_COPY_SIZE && syntax.code_of_samples(kind).contains(&code_of(&decode(source), syntax.comments))
}

static PYTHON: Syntax = Syntax::new(&[("#", "\n"), ("\"\"\"", "\"\"\""), ("'''", "'''")]);
static PASCAL: Syntax = Syntax::new(&[("//", "\n"), ("{", "}"), ("(*", "*)")]);
static LIKE_C: Syntax = Syntax::new(&[("//", "\n"), ("/*", "*/")]);

/// A way to write comments. It keeps the samples without theirs, since every student of a class is compared with them.
struct Syntax {
    comments: &'static [Comment],
    starters: OnceLock<Vec<String>>,
    skeletons: OnceLock<Vec<String>>,
}

impl Syntax {
    const fn new(comments: &'static [Comment]) -> Self {
        Self { comments, starters: OnceLock::new(), skeletons: OnceLock::new() }
    }

    fn code_of_samples(&self, kind: Kind) -> &[String] {
        let kept = match kind {
            Kind::Starter => &self.starters,
            Kind::Skeleton => &self.skeletons,
        };
        kept.get_or_init(|| {
            let samples =
                GAMES.iter().flat_map(|game| languages().filter_map(|language| solver(kind, game.name, language)));
            samples.map(|(_, text)| code_of(text, self.comments)).collect()
        })
    }
}

/// What opens a comment, and what closes it. Python's docstrings count as comments.
type Comment = (&'static str, &'static str);

/// The text without comments and blanks. Quotes are not looked at: a string that holds a comment's mark is cut short in
/// the sample and in its copy alike.
fn code_of(mut text: &str, comments: &[Comment]) -> String {
    let mut code = String::new();
    while let Some(letter) = text.chars().next() {
        match comments.iter().find_map(|&(open, close)| Some((text.strip_prefix(open)?, close))) {
            Some((inside, close)) => text = inside.split_once(close).map_or("", |(_, rest)| rest),
            None => {
                code.extend(Some(letter).filter(|letter| !letter.is_whitespace()));
                text = &text[letter.len_utf8()..];
            }
        }
    }
    code
}

/// The languages that have a starter for some game.
pub fn languages() -> impl Iterator<Item = &'static str> {
    SAMPLES.dirs().filter_map(|folder| folder.path().to_str())
}

/// The helper libraries that any contestant's source may include.
pub fn libraries() -> impl Iterator<Item = SampleFile> {
    ["cpp/GuessLib.h", "pascal/guesslib.pas"].into_iter().filter_map(|path| sample(SAMPLES.get_file(path)?))
}

fn sample(file: &'static File) -> Option<SampleFile> {
    Some((file.path().file_name()?.to_str()?, file.contents_utf8()?))
}
