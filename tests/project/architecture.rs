//! Holds the source to the table of modules in docs/architecture.md.

use std::collections::{BTreeSet, HashMap};
use std::fs;

use crate::common::project_file;
use walkdir::WalkDir;

/// The row of each module, counted from the top.
fn rows() -> HashMap<&'static str, usize> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.split("## Modules").nth(1).unwrap().split("\n## ").next().unwrap();
    let cells = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('|').next());
    cells.enumerate().flat_map(|(row, cell)| cell.split('`').step_by(2).map(move |module| (module, row))).collect()
}

/// The first name of each path that starts with `crate::`.
fn imports(source: &str) -> BTreeSet<&str> {
    let paths = source.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').map(str::trim).collect(),
        None => vec![rest],
    });
    paths.map(|path| path.split(|letter: char| !letter.is_alphanumeric() && letter != '_').next().unwrap()).collect()
}

#[test]
fn imports_run_down_the_table() {
    let (rows, root) = (rows(), project_file("src"));
    let mut count = 0;
    for file in WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path()) {
        let module = file.strip_prefix(&root).unwrap().iter().next().unwrap_or_default().to_str().unwrap();
        let module = module.trim_end_matches(".rs");
        if file.extension().is_none_or(|extension| extension != "rs")
            || ["lib", "main"].contains(&module)
            || file.ends_with("tests.rs")
        {
            continue;
        }
        let row = rows.get(module).unwrap_or_else(|| panic!("the table lacks {module}"));
        for import in imports(&fs::read_to_string(&file).unwrap()).into_iter().filter(|&import| import != module) {
            assert!(rows[import] > *row, "{} imports {import}, which is not below it", file.display());
            count += 1;
        }
    }
    assert!(count > 100, "only {count} imports were found");
}

#[test]
fn only_the_process_module_calls_the_system() {
    let root = project_file("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let mut callers = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        let source = fs::read_to_string(&file).unwrap();
        let names = ["std::os::", "libc::", "rustix::", "signal_hook::", "windows_sys::", "allow(unsafe_code)"];
        if let Some(name) = names.into_iter().find(|name| source.contains(name)) {
            assert!(file.starts_with(root.join("process")), "{} uses {name}; move that to src/process", file.display());
            callers += 1;
        }
    }
    assert!(callers > 5, "only {callers} files call the system");
}

#[test]
fn only_the_cli_module_uses_the_standard_streams() {
    // A child's streams are named alike, so these are the forms that can only mean our own.
    let names = [
        "io::stdin",
        "io::stdout",
        "io::stderr",
        " stdin()",
        " stdout()",
        " stderr()",
        "(stdout()",
        "(stderr()",
        "anstream::std",
        "print!",
        "println!",
        "dbg!",
        "indicatif",
        "rustyline",
        "take_stdout()",
    ];
    // These hand a descriptor over, and print nothing: a keeper's socket, a stand-in's streams, and the
    // output of an exported validator.
    let exceptions = [
        "process/unix/keeper.rs",
        "process/unix/files.rs",
        "process/unix/stand_in.rs",
        "process/windows/stand_in.rs",
        "process/windows/files.rs",
    ];
    let root = project_file("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let mut users = 0;
    for file in files.filter(|file| file.extension().is_some_and(|extension| extension == "rs")) {
        if file.ends_with("tests.rs") || exceptions.iter().any(|exception| file.ends_with(exception)) {
            continue;
        }
        let source = fs::read_to_string(&file).unwrap();
        if let Some(name) = names.into_iter().find(|name| source.contains(name)) {
            assert!(file.starts_with(root.join("cli")), "{} uses {name}; use `log`, or take a writer", file.display());
            users += 1;
        }
    }
    assert!(users > 5, "only {users} files use the standard streams");
}
