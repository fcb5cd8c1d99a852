//! Reads a solver's files for the history, and writes them out again.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::error::{Context, Result, ensure};
use crate::base::outputs::{Kind, Outputs};
use crate::base::text::{self, MIB, shown_path};
use crate::build::{ProgramFiles, files_below};
use crate::problem::spec::Spec;
use crate::process::files::{is_marked_executable, mark_executable};
use crate::results::history::{MAX_RUN_SIZE, Snapshot, SourceFile, Sources, Word};

/// A restored file cannot be told from the user's own sources, so an existing file never counts as one that we wrote.
const RESTORED: Kind = Kind { name: "a restored source", is_ours: |_| false };

/// Reads the files of a command, which is empty for the reference contestant. It gives `None` if the command names no
/// file.
pub fn take(command: &[OsString], spec: &Spec) -> Result<Option<Snapshot>> {
    let Some(program) = command.first().map(Path::new) else {
        let sources = Sources { command: Vec::new(), files: Vec::new() };
        return Ok(Some(Snapshot { sources, contents: Vec::new() }));
    };
    let finder = ProgramFiles::new(&spec.languages)?;
    // In `/usr/bin/python3 solver.py`, the first word is a tool, and no part of the solver.
    let has_script = command[1..].iter().any(|word| Path::new(word).is_file());
    let is_tool = has_script && program.is_absolute() && !program.starts_with(std::env::current_dir()?);
    let own_words = &command[usize::from(is_tool)..];
    // The real path of a word that names one of the solver's files, or its folder.
    let named = |word: &OsString| {
        let is_own = own_words.contains(word) && (Path::new(word).is_file() || (word == program && program.is_dir()));
        Path::new(word).canonicalize().ok().filter(|_| is_own)
    };
    let paths: BTreeSet<PathBuf> = command.iter().filter_map(named).collect();
    let folder = paths.iter().find(|path| path.is_dir());

    let mut words = own_words.to_vec();
    if let Some(folder) = folder {
        words[0] = folder.into();
    }
    let mut files = finder.sources(&words);
    files.extend(paths.iter().filter(|path| path.is_file()).cloned());
    // The other files of a folder, such as its Makefile and its data, are taken too if they fit.
    let with_data = BTreeSet::from_iter(folder.into_iter().flat_map(|it| files_below(it)).chain(files.clone()));
    let size = |files: &BTreeSet<PathBuf>| files.iter().flat_map(|it| it.metadata()).map(|it| it.len()).sum::<u64>();
    let limit = format!("over the limit of {} MiB", MAX_RUN_SIZE / MIB);
    ensure!(size(&files) <= MAX_RUN_SIZE, "they are {limit}");
    if size(&with_data) <= MAX_RUN_SIZE {
        files = with_data;
    } else {
        log::warn!("the history has only the sources of {}, as all its files are {limit}", shown_path(program));
    }

    let Some(first) = files.first() else { return Ok(None) };
    let holds_all = |root: &&Path| files.iter().chain(&paths).all(|path| path.starts_with(root));
    let root = first.ancestors().skip(1).find(holds_all).context("they are on several drives")?;
    let relative = |path: &Path| {
        let inner = text::with_slashes(path.strip_prefix(root).expect("the root holds all paths"));
        String::from_utf8(inner).ok().with_context(|| format!("the name {} is not UTF-8", shown_path(path)))
    };
    let word = |word: &OsString| match named(word) {
        Some(path) => relative(&path).map(Word::Path),
        None => Ok(Word::Text(word.to_string_lossy().into())),
    };
    let sources = Sources { command: command.iter().map(word).collect::<Result<_>>()?, files: Vec::new() };
    let mut snapshot = Snapshot { sources, contents: Vec::new() };
    for file in &files {
        let content = text::read_at_most(file, MAX_RUN_SIZE)?;
        let executable = is_marked_executable(&file.metadata()?);
        snapshot.sources.files.push(SourceFile::new(relative(file)?, &content, executable));
        snapshot.contents.push(content);
    }
    Ok(Some(snapshot))
}

/// Writes the files into a folder, or none of them if one would replace a file with other content.
pub fn restore(Snapshot { sources, contents }: &Snapshot, folder: &Path) -> Result<()> {
    let mut outputs = Outputs::default();
    outputs.check_folder(folder)?;
    let mut missing = Vec::new();
    for (file, content) in sources.files.iter().zip(contents) {
        let path = folder.join(&file.path);
        if path.symlink_metadata().is_err() {
            missing.push((outputs.claim(&path, RESTORED)?, file, content));
            continue;
        }
        let is_same = path.is_file() && text::read_at_most(&path, MAX_RUN_SIZE).is_ok_and(|its| its == *content);
        ensure!(is_same, "{} exists, and is never replaced; name a new folder", shown_path(&path));
    }
    for (output, file, content) in missing {
        let mut draft = output.draft()?;
        output.with_name(draft.write_all(content).and_then(|()| draft.commit_new()))?;
        if file.executable {
            output.with_name(mark_executable(output.path()))?;
        }
    }
    Ok(())
}

/// The recorded command, for files that were restored into this folder.
pub fn command_in(sources: &Sources, folder: &Path) -> Vec<OsString> {
    let word = |word: &Word| match word {
        Word::Path(path) if path.is_empty() => folder.into(),
        Word::Path(path) => folder.join(path).into(),
        Word::Text(text) => text.into(),
    };
    sources.command.iter().map(word).collect()
}
