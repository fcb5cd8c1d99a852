//! A contestant's sources, and what a contestant or an interactor leaves when it ends.

use std::path::Component;

use super::{accepted, assert_printable, bundled, folder_of};
use crate::build::archive::{is_archive, plain_path};
use crate::build::{self, LanguageTable};
use crate::play;
use crate::process::files::mark_executable;

/// The files of a submission.
pub fn sources(input: &[u8]) {
    let mut files = bundled(input, "");
    // Archives are left out: opening one would start a keeper, and they have fuzz targets of their own.
    files.retain(|(name, _)| !plain_path(name).ancestors().any(is_archive));
    let folder = folder_of(&files);
    for paths in accepted(build::fuzzing::planned_files(folder.path())).unwrap_or_default() {
        for (path, next) in paths.iter().zip(paths.iter().skip(1)) {
            assert!(!next.starts_with(path), "{path:?} is a file and a folder");
        }
        let mut parts = paths.iter().flat_map(|path| path.components());
        assert!(parts.all(|part| matches!(part, Component::Normal(_))), "{paths:?} leave the build's folder");
    }
}

/// A `--languages` file.
pub fn languages(file: &[u8]) {
    let folder = folder_of(&[("languages.toml".into(), file.into())]);
    let table = accepted(LanguageTable::default().overridden_by(&folder.path().join("languages.toml")));
    table.inspect(build::fuzzing::expand_commands);
}

/// The start of an executable, which may be a `#!` line.
pub fn executables(file: &[u8]) {
    let folder = folder_of(&[("solver".into(), file.into())]);
    let path = folder.path().join("solver");
    mark_executable(&path).expect("the temporary folder is writable");
    accepted(build::fuzzing::inspect_executable(&path));
}

/// The stderr of a contestant that crashed.
pub fn traces(stderr: &[u8]) {
    if let Some(diagnosis) = play::diagnose(stderr) {
        assert_printable(&diagnosis.cause);
        diagnosis.into_crash().inspect(|crash| assert_printable(&crash.to_string()));
    }
    for has_crashed in [false, true] {
        let lines = play::excerpt(stderr, has_crashed);
        assert!(lines.len() <= 50, "{} lines", lines.len());
        lines.iter().for_each(|line| assert_printable(line));
    }
}

/// An interactor's exit status as one byte, its stderr, and then its feedback files.
pub fn rulings(input: &[u8]) {
    let Some((&status, rest)) = input.split_first() else { return };
    let files = bundled(rest, "");
    let (feedback, scratch) = (folder_of(&files), folder_of(&[]));
    for ruling in play::rulings(status.into(), &files[0].1, feedback.path(), scratch.path()) {
        match ruling {
            Err(failure) => assert_printable(&failure),
            Ok(play::Judgement { objection, scorecard, remark, .. }) => {
                assert!(scorecard.score.is_finite());
                let messages = [objection.map(|it| it.message), scorecard.shortfall.map(|it| it.message), Some(remark)];
                messages.iter().flatten().for_each(|message| assert_printable(message));
            }
        }
    }
}
