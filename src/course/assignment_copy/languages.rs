//! A copy includes the table of languages. These checks keep paths of the teacher's machine out of it.

use std::path::Path;

use crate::base::error::{Result, bail};
use crate::base::text::{self, excerpt};
use crate::problem::spec::{self, Spec};

/// Fails if the table has any absolute path, since nothing is known about students' machines.
pub fn ensure_no_paths(spec: &Spec) -> Result<()> {
    match absolute_paths(spec).first() {
        Some(path) => bail!(
            "the table of languages names {}, which students lack; give a name on PATH. The table includes \
             referee/languages.toml in your configuration folder",
            excerpt(path)
        ),
        None => Ok(()),
    }
}

/// Fails if an absolute path comes only from the file in the user's configuration folder, which describes this machine.
/// A path in `referee.toml` or `--languages` may be meant for the other machine.
pub fn ensure_no_personal_paths(spec: &Spec) -> Result<()> {
    let mut given = String::new();
    for file in spec.file.iter().chain(&spec.languages_file) {
        given += &text::decode(&text::read_input(file)?);
    }
    match absolute_paths(spec).iter().find(|path| !given.contains(*path)) {
        Some(path) => bail!(
            "referee/languages.toml in your configuration folder names {}, which the autograder may lack; give a name \
             on PATH there, or set that key in {} or with --languages",
            excerpt(path),
            spec::FILE_NAME
        ),
        None => Ok(()),
    }
}

fn absolute_paths(spec: &Spec) -> Vec<String> {
    let table = serde_json::to_string(&spec.languages).expect("TOML is plain data");
    let words = table.split(['"', '\'', ' ', '=', ',']);
    // In JSON, a path that the command itself puts in quotes ends with the backslash of the closing quote.
    let words = words.map(|word| word.trim_start_matches("-I").trim_start_matches("-L").trim_end_matches('\\'));
    words.filter(|word| word.len() > 1 && Path::new(word).is_absolute()).map(String::from).collect()
}
