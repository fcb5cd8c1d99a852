//! The game that `referee new --interactor` writes, for a teacher to turn into a game of their own. Its files are those
//! of `examples/guess-the-number`.

use include_dir::{Dir, include_dir};

use crate::base::error::{Result, bail};
use crate::problem::spec;

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/examples/guess-the-number");

/// Each language that has a judge and a solver, and the extension of their files.
const LANGUAGES: [(&str, &str); 4] = [("cpp", "cpp"), ("java", "java"), ("python", "py"), ("rust", "rs")];

/// The name and text of each file: the solver, the judge, the statement and `referee.toml`.
pub fn files(language: &str) -> Result<[(String, String); 4]> {
    let Some((_, extension)) = LANGUAGES.iter().find(|(name, _)| *name == language) else {
        bail!(
            "there is no {language} judge to start from; choose from {}. You can then rewrite the judge or the solver \
             in any language",
            LANGUAGES.map(|(name, _)| name).join(", ")
        );
    };
    let (solver, judge) = (format!("solver.{extension}"), format!("judge.{extension}"));
    Ok([&solver, &judge, "statement.md", spec::FILE_NAME].map(|name| {
        let text = TEMPLATES.get_file(name).and_then(|file| file.contents_utf8()).expect("each template is embedded");
        (name.to_owned(), text.replace("solver.py", &solver).replace("judge.py", &judge))
    }))
}
