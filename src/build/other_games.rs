//! Keeps the solver of one game from being played in another, where it would crash or even earn points.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use regex_lite::Regex;

use super::builder::Builder;
use super::executable::is_program;
use super::source::candidates::Candidate;
use super::source::folder::Folder;
use super::source::names::{is_named, is_project_file, names_game};
use super::{Choice, Chosen, Prepared};
use crate::base::text::shown_path;
use crate::games::GAMES;
use crate::games::starters::file_stem_of;

/// The extensions of text files that are surely no program, headers included.
const NOT_PROGRAMS: [&str; 27] = [
    "ans", "bak", "cfg", "csv", "dat", "dic", "h", "hh", "hpp", "html", "hxx", "in", "inc", "ini", "json", "lock",
    "log", "md", "out", "pdf", "rst", "rtf", "toml", "tsv", "txt", "yaml", "yml",
];

impl Builder {
    /// Removes the candidates that are named after another game of the problem. If the folder then has no program for
    /// this game, it returns the choice that says so.
    pub(super) fn without_program_for_game(&self, all: &mut Vec<Candidate>, folder: &Folder) -> Option<Choice> {
        let game = self.game.as_deref()?;
        let path = |file: &Path| folder.wrapper.join(file);
        let is_for_this = |file: &Path| names_game(file, game) || is_called_after(&path(file), game);
        let is_for = |other: &str, file: &Path| !is_for_this(file) && is_called_after(&path(file), other);
        let is_for_other_part = |file: &Path| self.games.iter().any(|other| is_for(other, file));
        let is_for_any_other = |file: &Path| GAMES.iter().any(|other| is_for(other.name, file));
        if !all.iter().any(|it| !it.is_helper && is_for_any_other(&it.file)) {
            return None;
        }
        // A file that is named after the game of another part is never played in this one.
        let refused = all.iter().find(|it| !it.is_helper && is_for_other_part(&it.file)).cloned();
        if refused.is_some() {
            all.retain(|it| !is_for_other_part(&it.file));
        }
        if all.iter().any(|it| is_for_this(&it.file)) {
            return None;
        }
        // No candidate is named after this game, but its solver may be in a language that we cannot run.
        let has_no_program = all.iter().all(|it| it.is_helper);
        let may_be_solver =
            |file: &&PathBuf| is_called_after(&path(file), game) || (has_no_program && !is_for_any_other(file));
        if let Some(file) = self.files_in_unknown_languages(folder).find(may_be_solver) {
            return Some(Choice::of_nothing(folder.refusal(format!(
                "{} may be the program for the game {game}, but is in no language that the referee knows; use another \
                 language, or have this one added with --languages",
                shown_path(&path(file))
            ))));
        }
        // It is clear that the game was left out, so its cases fail and nobody needs to review that.
        let refused = refused.filter(|_| has_no_program)?;
        let message =
            format!("no program was handed in for the game {game}; {} is named after another", refused.name(folder));
        let prepared = Prepared::CompileError { message, output: Vec::new() };
        Some(Choice::of(Ok(Chosen::new(prepared, &path(&refused.file), refused.language()))))
    }

    /// A solver of one game may make legal moves in another. So if there is a file for this game, `boggle.py`, then
    /// `word.py` is left out, and so is `word_v2.py` if the problem has a part with that game.
    pub(super) fn leave_out_other_games(&self, all: &mut Vec<Candidate>) {
        let Some(game) = &self.game else { return };
        let is_for = |other: &str, file: &Path| {
            is_named(file, file_stem_of(other)) || (self.games.iter().any(|it| it == other) && names_game(file, other))
        };
        if all.iter().any(|it| !it.is_helper && names_game(&it.file, game)) {
            all.retain(|it| names_game(&it.file, game) || !GAMES.iter().any(|other| is_for(other.name, &it.file)));
        }
    }

    /// The text files that may be programs, although the table has no language for them.
    fn files_in_unknown_languages<'a>(&'a self, folder: &'a Folder) -> impl Iterator<Item = &'a PathBuf> {
        folder.tree.files.keys().filter(|name| {
            let bytes = &folder.tree.files[*name].bytes;
            let may_be_program = match name.extension() {
                Some(extension) => !NOT_PROGRAMS.iter().any(|it| extension.eq_ignore_ascii_case(it)),
                None => is_program(bytes),
            };
            may_be_program && !bytes.contains(&0) && !self.languages().is_code(name) && !is_project_file(name)
        })
    }
}

/// Whether a file or one of its folders is clearly named after a game, as `WordSolver.java`, `word_v2.py` and
/// `24/main.c` are. `crossword.py` and `team2024.py` are not.
fn is_called_after(path: &Path, game: &str) -> bool {
    // This is asked for every file of every student, so each game's pattern is compiled only once.
    static PATTERNS: Mutex<BTreeMap<String, Regex>> = Mutex::new(BTreeMap::new());
    let mut patterns = PATTERNS.lock().unwrap_or_else(PoisonError::into_inner);
    let pattern = patterns.entry(game.into()).or_insert_with(|| pattern_of_names(game));
    let plain = |step: &std::ffi::OsStr| step.to_string_lossy().to_lowercase().replace(['_', '-', ' '], "");
    path.with_extension("").iter().any(|step| pattern.is_match(&plain(step)))
}

fn pattern_of_names(game: &str) -> Regex {
    let name = if game == "24" { "(?:24|twentyfour)".into() } else { format!(r"{}\d*", regex_lite::escape(game)) };
    let filler = r"(?:my|solver?|solution|play|player|game|bot|main|final|new|old|v\d+)*";
    Regex::new(&format!("^{filler}{name}{filler}$")).expect("the pattern is valid")
}
