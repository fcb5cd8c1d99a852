//! Finds exactly the files that a Python source imports. A handout needs that, since the module beside an imported one
//! may hold the answers.

use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::build::split;

const IMPORT: &str = r"(?:\bfrom\s+([\w.]+)\s*)?\bimport\b\s*(\([^)]*\)|[^;\n]*)";

/// The modules that `file` imports, and the `__init__.py` of each package on the way to them. `code` is its text
/// without comments, and `main` is the script that is started.
pub fn imported_files(code: &str, file: &Path, main: &Path) -> Vec<PathBuf> {
    let code = code.replace("\\\r\n", " ").replace("\\\n", " ");
    let roots = search_path(&code, file, main);
    let mut files = Vec::new();
    for import in Regex::new(IMPORT).expect("the pattern is valid").captures_iter(&code) {
        let package = import.get(1).map_or("", |package| package.as_str());
        let dots = package.len() - package.trim_start_matches('.').len();
        // What follows a name is its alias, as in `import rules as r`.
        for name in import[2].trim_matches(['(', ')']).split(',').filter_map(|it| it.split_whitespace().next()) {
            let steps = Vec::from_iter(package.split('.').chain(name.split('.')).filter(|step| !step.is_empty()));
            if dots > 0 {
                let root = split(file).0.join("../".repeat(dots - 1));
                files.extend(Some(root.join("__init__.py")).filter(|file| file.is_file()));
                files.extend(files_along(&root, &steps));
            } else {
                let mut found = roots.iter().map(|root| files_along(root, &steps));
                files.extend(found.find(|files| !files.is_empty()).unwrap_or_default());
            }
        }
    }
    files
}

/// The folders in which a module is looked for. If the source changes `sys.path`, it may add the folder above, or any
/// that it names in quotes.
fn search_path(code: &str, file: &Path, main: &Path) -> Vec<PathBuf> {
    let own = split(file).0;
    let mut roots = vec![split(main).0.to_owned(), own.to_owned()];
    if code.contains("sys.path") {
        let quoted = code.lines().flat_map(|line| line.split(['"', '\'']).skip(1).step_by(2));
        let relative = quoted.chain([".."]).filter(|name| Path::new(name).is_relative());
        roots.extend(relative.flat_map(|name| [own.join(name), own.join("..").join(name)]).filter(|it| it.is_dir()));
    }
    roots
}

/// The files that are run to import the dotted name `steps` from `root`.
fn files_along(root: &Path, steps: &[&str]) -> Vec<PathBuf> {
    let (mut folder, mut files) = (root.to_owned(), Vec::new());
    for step in steps {
        let module = folder.join(format!("{step}.py"));
        folder.push(step);
        if folder.join("__init__.py").is_file() {
            files.push(folder.join("__init__.py"));
        } else if module.is_file() {
            files.push(module);
            break;
        }
    }
    files
}
