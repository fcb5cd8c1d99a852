//! `-j` and `--languages`, which some commands take without the other options of a problem.

use std::path::PathBuf;

use clap::Args;

use super::values;
use crate::base::error::Result;
use crate::build::LanguageTable;

const MAX_JOBS: usize = 256;

#[derive(Args)]
#[group(skip)]
pub struct Jobs {
    /// Cases played at once [default: the number of cores]
    #[arg(id = "jobs", short = 'j', long = "jobs", value_name = "N", value_parser = values::count_up_to(MAX_JOBS))]
    pub given: Option<usize>,
}

#[derive(Args)]
#[group(skip)]
pub struct LanguagesFile {
    /// A TOML file that extends or overrides the table of languages
    #[arg(id = "languages", long = "languages", value_name = "FILE")]
    pub path: Option<PathBuf>,
}

impl Jobs {
    pub fn count(&self) -> usize {
        self.given.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from))
    }
}

impl LanguagesFile {
    /// Merges three tables, each of which overrides those before it: the one in the user's configuration folder,
    /// `table`, and the file that `--languages` names.
    pub fn applied_to(&self, table: LanguageTable) -> Result<LanguageTable> {
        self.path.iter().try_fold(table.with_users_file()?, |table, path| table.overridden_by(path))
    }
}
