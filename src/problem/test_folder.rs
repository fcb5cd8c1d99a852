//! Finds the tests of someone else's problem.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Context, Result, ensure};
use crate::base::litter::is_litter;
use crate::base::text::{escaped, shown_path, with_slashes};
use crate::build::file_digest;
use crate::process::check_interrupt;
use crate::results::Settings;

const MAX_ENTRIES: usize = 100_000;
/// With more files than this, they share one digest, to keep results small. A message then cannot name a changed file.
const MAX_NAMED_FILES: usize = 400;
const ANSWER_EXTENSIONS: &[&str] = &["ans", "out"];
/// The folders in which a Kattis package tests its own validators.
const NOT_TESTS: [&str; 4] = ["invalid_input", "invalid_answer", "invalid_output", "valid_output"];

pub struct TestFiles {
    /// Its path below the folder of tests, without `.in`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl TestFiles {
    pub fn all(&self) -> impl Iterator<Item = &PathBuf> {
        std::iter::once(&self.input).chain(&self.answer)
    }
}

/// Records the content of some files below `root`, which a message calls `place`.
pub fn record(root: &Path, files: &[&PathBuf], place: &str, settings: &mut Settings) -> Result<()> {
    let mut listing = String::new();
    for file in files {
        check_interrupt()?;
        let (name, digest) = (escaped(with_slashes(file.strip_prefix(root).unwrap_or(file))), file_digest(file)?);
        if files.len() <= MAX_NAMED_FILES {
            settings.set_content(format!("{name} in {place}"), digest);
        } else {
            listing += &format!("{name} {digest}\n");
        }
    }
    if !listing.is_empty() {
        settings.set_content(place, listing);
    }
    Ok(())
}

/// Finds the `*.in` files under a folder, sorted so that `2.in` comes before `10.in`. If there are none, it looks for
/// Polygon's files: `01` with the answer `01.a`, and so on.
pub fn read(folder: &Path) -> Result<Vec<TestFiles>> {
    read_folder(folder, Extensions::Usual)
}

/// The tests that `--tests` names. That may also be one file, or a folder of files of any one extension.
pub fn read_named(path: &Path) -> Result<Vec<TestFiles>> {
    if !path.is_file() {
        return read_folder(path, Extensions::Any);
    }
    let input = std::path::absolute(path)?;
    let answer = answer_to(&input, ANSWER_EXTENSIONS);
    Ok(vec![TestFiles { name: shown_path(path.file_stem().unwrap_or_default().as_ref()), input, answer }])
}

/// The file beside an input that has the first of these extensions.
fn answer_to(input: &Path, extensions: &[&str]) -> Option<PathBuf> {
    extensions.iter().map(|extension| input.with_extension(extension)).find(|file| file.is_file() && file != input)
}

/// Which files of a folder may be the inputs of tests.
#[derive(PartialEq)]
enum Extensions {
    /// `*.in`, or names of digits alone.
    Usual,
    /// Those, or else files that all have the same extension.
    Any,
}

fn read_folder(folder: &Path, extensions: Extensions) -> Result<Vec<TestFiles>> {
    let root = std::path::absolute(folder)?;
    let entries = WalkDir::new(&root).min_depth(1).follow_links(true).into_iter();
    let entries = entries.filter_entry(|entry| !is_ignored(entry)).take(MAX_ENTRIES + 1).collect::<Result<Vec<_>, _>>();
    let mut entries = entries
        .map_err(std::io::Error::from)
        .with_context(|| format!("cannot read the tests in {}", shown_path(folder)))?;
    ensure!(entries.len() <= MAX_ENTRIES, "{}: over the limit of {MAX_ENTRIES} files and folders", shown_path(folder));
    entries.sort_by_cached_key(|entry| {
        (entry.path().iter().map(natural_order).collect::<Vec<_>>(), entry.path().to_owned())
    });
    let named = |is_input: fn(&Path) -> bool, answer_extensions: &[&str]| {
        let files = entries.iter().filter(|entry| entry.file_type().is_file()).map(DirEntry::path);
        let tests = files.filter(|file| is_input(file)).map(|input| TestFiles {
            name: shown_path(&input.strip_prefix(&root).unwrap_or(input).with_extension("")),
            input: input.into(),
            answer: answer_to(input, answer_extensions),
        });
        tests.collect::<Vec<_>>()
    };
    let mut tests = named(|file| file.extension().is_some_and(|extension| extension == "in"), ANSWER_EXTENSIONS);
    if tests.is_empty() {
        tests = named(
            |file| file.file_name().is_some_and(|name| name.as_encoded_bytes().iter().all(u8::is_ascii_digit)),
            &["a"],
        );
    }
    if tests.is_empty() && extensions == Extensions::Any {
        tests =
            named(|file| !ANSWER_EXTENSIONS.iter().any(|&it| file.extension() == Some(it.as_ref())), ANSWER_EXTENSIONS);
        let is_uniform = tests.windows(2).all(|pair| pair[0].input.extension() == pair[1].input.extension());
        ensure!(
            is_uniform,
            "{}: expected a folder with *.in files, or with files of one extension",
            shown_path(folder)
        );
    }
    ensure!(!tests.is_empty(), "{}: expected a folder with *.in files", shown_path(folder));
    Ok(tests)
}

/// Returns a sort key for a name, in which each run of digits counts as one number: 2 comes before 10.
fn natural_order(name: &OsStr) -> Vec<u8> {
    const DIGITS: usize = 20;
    let runs = name.as_encoded_bytes().chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
    let padding = |run: &[u8]| if run[0].is_ascii_digit() { DIGITS.saturating_sub(run.len()) } else { 0 };
    runs.flat_map(|run| std::iter::repeat_n(b'0', padding(run)).chain(run.iter().copied())).collect()
}

fn is_ignored(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    is_litter(name) || NOT_TESTS.iter().any(|&ignored| name == ignored)
}
