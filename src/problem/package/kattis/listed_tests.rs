//! Counts the secret tests that BAPCtools' `generators.yaml` lists, to tell whether a repository holds them all.

use std::collections::BTreeMap;
use std::path::Path;

use serde_json::Value;

use crate::problem::package::files::yaml;

pub const FILE: &str = "generators/generators.yaml";

/// The fewest secret tests that `bt generate` would make. It is 0 if the file is missing, or only `bt` can read it.
pub fn fewest(root: &Path) -> usize {
    yaml::<Value>(root, FILE, &BTreeMap::new()).map_or(0, |settings| tests_in(&settings["data"]["secret"]))
}

/// A group has its entries under `data`, as a map or as a list of maps.
fn tests_in(group: &Value) -> usize {
    let maps = group["data"].as_array().map_or(std::slice::from_ref(&group["data"]), Vec::as_slice);
    let entries = maps.iter().filter_map(Value::as_object).flat_map(|map| map.values());
    entries.map(|entry| if is_test(entry) { 1 } else { tests_in(entry) }).sum()
}

fn is_test(entry: &Value) -> bool {
    entry.is_string() || ["generate", "copy", "in", "input"].iter().any(|key| entry.get(key).is_some())
}
