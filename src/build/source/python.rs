//! Starts a Python script that its author runs from a folder above it, with `python -m` or from an IDE.

use std::path::{Path, PathBuf};

use super::tree::{Content, FileTree};
use crate::base::text::decode;
use crate::build::split;

const LAUNCHER: &str = "referee_launcher.py";

/// Adds a launcher if `script` imports from a folder above its own. Returns the new tree, whose paths start with
/// `wrapper`, and the launcher's path in it. Returns `None` if no launcher is needed.
pub fn with_launcher(tree: &FileTree, wrapper: &Path, script: &Path) -> Option<(FileTree, PathBuf)> {
    let text = decode(&tree.files.get(script).filter(|_| script.extension().is_some_and(|it| it == "py"))?.bytes);
    let script = wrapper.join(script);
    let names: Vec<_> = tree.files.keys().map(|name| wrapper.join(name)).collect();
    let root = imported_modules(&text).find_map(|module| root_for(module, &script, &names))?;
    let below = script.strip_prefix(root).ok()?;
    // A JSON string is a Python string too.
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let own_folder = quoted(split(below).0.to_str()?);
    let module =
        quoted(&below.with_extension("").iter().map(|part| part.to_str()).collect::<Option<Vec<_>>>()?.join("."));
    let launcher = format!(
        "import os, runpy, sys\n\
         sys.path.insert(1, os.path.join(os.path.dirname(os.path.abspath(__file__)), {own_folder}))\n\
         runpy.run_module({module}, run_name='__main__', alter_sys=True)\n"
    );
    let contents = tree.files.values().cloned();
    let (mut tree, path) = (FileTree::default(), root.join(LAUNCHER));
    tree.files.extend(names.iter().cloned().zip(contents));
    tree.has_room_for(&path).then(|| {
        tree.files.insert(path.clone(), Content::plain(launcher));
        (tree, path)
    })
}

/// The module after each `from` or `import`. Indented lines are skipped, as an import under `try` may be optional.
fn imported_modules(text: &str) -> impl Iterator<Item = &str> {
    let rests = text.lines().filter_map(|line| line.strip_prefix("from ").or_else(|| line.strip_prefix("import ")));
    rests.filter_map(|rest| rest.trim_start().split([' ', ',', ';']).next())
}

/// The folder above the script's own from which `module` can be imported.
fn root_for<'a>(module: &str, script: &'a Path, names: &[PathBuf]) -> Option<&'a Path> {
    let dots = module.len() - module.trim_start_matches('.').len();
    if dots > 0 {
        return script.ancestors().nth(dots + 1);
    }
    let path = PathBuf::from(module.replace('.', "/"));
    let holds_it = |folder: &&Path| {
        // The script itself does not count as the module. Otherwise `import random` in `random/a.py` would match its
        // folder.
        let is_source = |name: &&PathBuf| *name != script && name.extension().is_some_and(|it| it == "py");
        names.iter().filter(is_source).any(|name| name.with_extension("").starts_with(folder.join(&path)))
    };
    script.ancestors().skip(1).find(holds_it).filter(|&root| root != split(script).0)
}
