//! The files in `samples/`, embedded.

use include_dir::{Dir, File, include_dir};

static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/samples");

/// A file's name and text.
pub type SampleFile = (&'static str, &'static str);

#[derive(Clone, Copy)]
pub enum Kind {
    /// A working solver.
    Starter,
    /// Speaks the protocol, and passes every round.
    Skeleton,
}

/// `game` is as the command line names it.
pub fn solver(kind: Kind, game: &str, language: &str) -> Option<SampleFile> {
    let stem = if game == "24" { "twenty_four" } else { game };
    let folder = match kind {
        Kind::Starter => SAMPLES.get_dir(language),
        Kind::Skeleton => SAMPLES.get_dir(format!("{language}/skeleton")),
    };
    folder?.files().find(|file| file.path().file_stem().is_some_and(|it| it == stem)).and_then(sample)
}

/// Whether a file is a skeleton that nobody has edited. Line ends and other blanks do not count.
pub fn is_skeleton(text: &str) -> bool {
    let folders = languages().filter_map(|language| SAMPLES.get_dir(format!("{language}/skeleton")));
    let mut skeletons = folders.flat_map(Dir::files).filter_map(File::contents_utf8);
    skeletons.any(|skeleton| skeleton.split_whitespace().eq(text.split_whitespace()))
}

/// The languages that have a starter for some game.
pub fn languages() -> impl Iterator<Item = &'static str> {
    SAMPLES.dirs().filter_map(|folder| folder.path().to_str())
}

/// What every build may include.
pub fn libraries() -> impl Iterator<Item = SampleFile> {
    ["cpp/GuessLib.h", "pascal/guesslib.pas"].into_iter().filter_map(|path| sample(SAMPLES.get_file(path)?))
}

fn sample(file: &'static File) -> Option<SampleFile> {
    Some((file.path().file_name()?.to_str()?, file.contents_utf8()?))
}
