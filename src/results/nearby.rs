//! The files that lay around someone else's judge when results were made. It may have read any of them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::base::text::clipped;

const NAME_WIDTH: usize = 300;

/// Every name is as a message gives it, such as `the interactor's file lib/table.txt`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct NearbyFiles {
    /// The digest of each file.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub files: BTreeMap<String, String>,
    /// The files and folders that this command or an earlier one took for a solver, a class or an output.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub left_out: BTreeSet<String>,
    /// The files that the programs themselves changed, such as logs.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub written: BTreeSet<String>,
    /// A random number, if there were too many files to check. Such results match no others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchecked: Option<String>,
}

impl NearbyFiles {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// If no file differs from an earlier record, takes over its digests, so that the stored cases stay valid even
    /// though more is left out now.
    pub fn carry_on_from(&mut self, earlier: Self) {
        if self.difference(&earlier).is_none() {
            self.files = earlier.files;
            self.written.extend(earlier.written);
        }
    }

    /// Without the lists of what was passed over, which grow while the judge stays the same.
    pub(super) fn compared_part(&self) -> Self {
        Self { files: self.files.clone(), unchecked: self.unchecked.clone(), ..Self::default() }
    }

    /// Results of the first releases have no such record, so they cannot be shown to be current.
    pub(super) fn missing_record(&self, other: &Self) -> Option<String> {
        (self.is_empty() != other.is_empty())
            .then(|| "only one of them records which files its judge could read".into())
    }

    /// Names a file that differs. What either side knew to be no part of the judge is passed over.
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        if self.unchecked != other.unchecked {
            return Some("the judge lies among too many files to tell whether one that it reads has changed".into());
        }
        let differs = |name: &&String| self.files.get(*name) != other.files.get(*name);
        let mut changed = self.files.keys().chain(other.files.keys()).filter(differs);
        let name = changed.find(|name| !self.passes_over(name) && !other.passes_over(name))?;
        let shown = clipped(name.as_bytes(), NAME_WIDTH);
        Some(match self.files.contains_key(name) && other.files.contains_key(name) {
            true => format!("{shown} is not the same"),
            false => {
                format!("{shown} is not the same (it was added or removed, and a judge may read any file near it)")
            }
        })
    }

    fn passes_over(&self, name: &str) -> bool {
        let folders = name.match_indices('/').map(|(end, _)| &name[..end]);
        self.written.contains(name) || folders.chain([name]).any(|name| self.left_out.contains(name))
    }
}
