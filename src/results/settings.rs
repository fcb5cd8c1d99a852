//! Everything except the contestant that decides the result of a case. Each entry has a name, so that a refusal can
//! say what differs.

use std::collections::BTreeMap;
use std::fmt::Display;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::NearbyFiles;
use crate::base::options::Key;
use crate::base::text::{self, excerpt};

/// The settings that took effect, however they were typed. A seed that dealt nothing is left out, and a file is
/// recorded by its content and not its path.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    /// The value of each option, by its name. An option that is absent had its default.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    options: IndexMap<String, String>,
    /// The digest of each file or table, by what a message calls it.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    contents: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub parts: IndexMap<String, Settings>,
    /// The files near the judge. Only the outermost settings have them, for all parts together.
    #[serde(skip_serializing_if = "NearbyFiles::is_empty")]
    pub nearby: NearbyFiles,
}

impl Settings {
    pub fn set<T>(&mut self, key: &Key<T>, value: Option<impl Display>) {
        self.options.extend(value.map(|value| (key.name().into(), value.to_string())));
    }

    pub fn set_list<T>(&mut self, key: &Key<T>, values: impl IntoIterator<Item: Display>) {
        let values: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
        self.set(key, Some(values.join(",")));
    }

    pub fn set_content(&mut self, what: impl Into<String>, content: impl AsRef<[u8]>) {
        self.contents.insert(what.into(), short_digest(content));
    }

    pub fn extend(&mut self, other: Self) {
        self.options.extend(other.options);
        self.contents.extend(other.contents);
        self.parts.extend(other.parts);
    }

    pub fn option<T>(&self, key: &Key<T>) -> Option<&str> {
        self.options.get(key.name()).map(String::as_str)
    }

    /// The seed, or `None` if no case is dealt from it.
    pub fn seed(&self) -> Option<&str> {
        self.options.get("seed").map(String::as_str)
    }

    /// Whether any case is dealt from a seed, so that more cases or other ones can be had.
    pub fn deals_cases(&self) -> bool {
        self.seed().is_some() || self.parts.values().any(Self::deals_cases)
    }

    /// Equal settings have equal digests, whatever their order.
    pub fn digest(&self) -> String {
        let compared = Self { nearby: self.nearby.compared_part(), ..self.clone() };
        let mut value = serde_json::to_value(compared).expect("settings are plain data");
        value.sort_all_objects();
        short_digest(value.to_string())
    }

    /// Describes the first difference from `other`, such as `--dice was new, not classic`.
    pub fn difference(&self, other: &Self) -> Option<String> {
        self.option_difference(other)
            .or_else(|| self.nearby.missing_record(&other.nearby))
            .or_else(|| self.content_difference(other))
            .or_else(|| self.part_difference(other))
            .or_else(|| self.nearby.difference(&other.nearby))
    }

    fn option_difference(&self, other: &Self) -> Option<String> {
        let names = self.options.keys().chain(other.options.keys());
        // Name the cause rather than its effect: `--board` also removes the seed and the rounds. So options that both
        // sides have come first, and the seed and the rounds last.
        let differs = |name: &&String| self.options.get(*name) != other.options.get(*name);
        let is_shared = |name: &&String| self.options.contains_key(*name) && other.options.contains_key(*name);
        let is_cause = |name: &&String| !["seed", "rounds"].contains(&name.as_str());
        let differing: Vec<&String> = names.filter(differs).collect();
        let first_where = |fits: &dyn Fn(&&String) -> bool| differing.iter().copied().find(|name| fits(name));
        let name = first_where(&is_shared).or_else(|| first_where(&is_cause)).or(differing.first().copied())?;
        let [ours, theirs] = [self, other].map(|side| side.options.get(name).map_or("the default".into(), excerpt));
        Some(format!("--{} was {ours}, not {theirs}", excerpt(name)))
    }

    fn content_difference(&self, other: &Self) -> Option<String> {
        let mut names = self.contents.keys().chain(other.contents.keys());
        let name = names.find(|&name| self.contents.get(name) != other.contents.get(name))?;
        Some(format!("{} is not the same", excerpt(name)))
    }

    fn part_difference(&self, other: &Self) -> Option<String> {
        self.parts.keys().chain(other.parts.keys()).find_map(|name| {
            let shown = excerpt(name);
            match (self.parts.get(name), other.parts.get(name)) {
                (Some(ours), Some(theirs)) => Some(format!("in part {shown}, {}", ours.difference(theirs)?)),
                _ => Some(format!("only one of them has the part {shown}")),
            }
        })
    }
}

fn short_digest(content: impl AsRef<[u8]>) -> String {
    text::hex(&Sha256::digest(content)[..16])
}
