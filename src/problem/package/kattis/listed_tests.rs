//! Reads which secret tests a generator would make, to tell whether a repository holds them all.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde_json::Value;
use walkdir::WalkDir;

use crate::problem::package::files::yaml;

pub const FILE: &str = "generators/generators.yaml";

/// The fewest secret tests that `bt generate` would make. It is 0 if the file is missing, or only `bt` can read it.
pub fn min_secret_tests(root: &Path) -> usize {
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

/// A test or a group that a generator script names, and that the package lacks.
///
/// This knows the commands of `testdata_tools`, which most scripts use: `group NAME`, `tc NAME` and `tc_manual FILE`.
/// An indented line may never run, and a name with a variable is unknown, so those are passed over.
pub fn first_missing(script: &str, root: &Path) -> Option<String> {
    let data = root.join("data");
    let inputs = Vec::from_iter(inputs_in(&data.join("secret")).chain(inputs_in(&data.join("sample"))));
    // The tools put a number before the name, as in `007-small.in`.
    let has_test = |name: &str| {
        let ending = format!("{name}.in");
        inputs.iter().any(|input| input.to_string_lossy().ends_with(&ending))
    };
    let has_group = |name: &str| inputs.iter().any(|input| input.starts_with(data.join("secret").join(name)));
    let lines = script.lines().filter(|line| !line.starts_with(char::is_whitespace));
    let commands = lines.map(|line| Vec::from_iter(line.split_whitespace()));
    commands.take_while(|words| words.first() != Some(&"exit")).find_map(|words| {
        let (name, is_there) = match words[..] {
            ["group", name, ..] => (name, has_group(name)),
            ["tc", name, ..] => (name, has_test(name)),
            ["tc_manual", file] => (file, has_test(Path::new(file).file_stem()?.to_str()?)),
            _ => return None,
        };
        let is_literal = name.chars().all(|letter| letter.is_alphanumeric() || "-_./".contains(letter));
        (is_literal && !is_there).then(|| name.to_owned())
    })
}

/// The `*.in` files in a folder and below it. A link that leads nowhere is left out.
pub fn inputs_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let all = WalkDir::new(folder).follow_links(true).into_iter().flatten();
    all.map(walkdir::DirEntry::into_path).filter(|path| path.extension().is_some_and(|it| it == "in"))
}
