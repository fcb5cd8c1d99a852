//! Records the files near an interactor or a checker. Such a program may read any of these files, so stored results are
//! valid only while the files are unchanged.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::text::clipped;

const NAME_WIDTH: usize = 300;

/// The files that a judge could read. Each is recorded under the name that messages use for it, such as `the
/// interactor's file lib/table.txt`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NearbyFiles {
    /// The digest of each file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// Files and folders that are not compared, because this command or an earlier one used them as a solver, a class
    /// or an output.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// Files that are not compared because the judge or the contestants changed them, such as logs.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub written: BTreeSet<String>,
    /// If there were too many files to check, this holds a random number, so that these results compare as different
    /// from all others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
}

impl NearbyFiles {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adopts the digests of an earlier record if no compared file differs. The digest of the settings then stays the
    /// same, and stored cases stay valid, even if this command leaves out more files.
    pub fn adopt_digests_if_unchanged(&mut self, earlier: Self) {
        if self.difference(&earlier).is_none() {
            self.files = earlier.files;
            self.written.extend(earlier.written);
        }
    }

    /// A copy without `left_out` and `written`, which can grow while the judge stays the same.
    pub(super) fn compared_part(&self) -> Self {
        Self { files: self.files.clone(), unchecked: self.unchecked.clone(), ..Self::default() }
    }

    /// Describes the difference if only one side has a record. The two then cannot be shown to have had the same judge.
    pub(super) fn missing_record(&self, other: &Self) -> Option<String> {
        (self.is_empty() != other.is_empty())
            .then(|| "only one of them records which files its judge could read".into())
    }

    /// Names a file that differs. A file is ignored if either side has it as left out or written.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        if self.unchecked != other.unchecked {
            return Some("there are too many files near the judge to check that none has changed".into());
        }
        let differs = |name: &&String| self.files.get(*name) != other.files.get(*name);
        let mut changed = self.files.keys().chain(other.files.keys()).filter(differs);
        let name = changed.find(|name| !self.is_ignored(name) && !other.is_ignored(name))?;
        let shown = clipped(name.as_bytes(), NAME_WIDTH);
        Some(match self.files.contains_key(name) && other.files.contains_key(name) {
            true => format!("{shown} is not the same"),
            false => {
                format!("{shown} is not the same (it was added or removed, and a judge may read any file near it)")
            }
        })
    }

    /// Whether the file of this name is left out of comparisons.
    pub fn is_ignored(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        self.written.contains(name) || folders.chain([name]).any(|name| self.left_out.contains(name))
    }
}
