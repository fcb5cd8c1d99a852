//! `referee doctor` against what runs really do.

use crate::common::{Ran, Workdir};
use serde_json::{Value, json};

/// With only the tools of one more language on PATH.
fn doctor(workdir: &Workdir, options: &str) -> Ran {
    workdir.write(
        "table.toml",
        "[mine]\nextensions = ['mine']\nbuild = 'works {main}'\nrun = 'broken'\nneeds = ['absent']",
    );
    workdir.script("bin/works", "printf '\\nworks 1.2\\033[31m\\nmore\\n'");
    workdir.script("bin/broken", "echo no licence >&2; exit 3");
    let mut command = workdir.command(&format!("doctor --languages table.toml {options}"));
    Ran::from(command.env("PATH", workdir.path("bin")).output().unwrap()).exits(0)
}

#[test]
fn each_tool_has_a_version_or_a_problem() {
    let workdir = Workdir::new();
    let findings = doctor(&workdir, "--json").json();
    let expected = json!({"language": "mine", "tools": [
        {"name": "works", "path": workdir.path("bin/works"), "version": "works 1.2\u{1b}[31m", "problem": null},
        {"name": "broken", "path": workdir.path("bin/broken"), "version": null, "problem": "`broken --version` failed: no licence"},
        {"name": "absent", "path": null, "version": null, "problem": "not installed, or not on PATH"},
    ]});
    assert_eq!(findings["languages"][0], expected);
    let text = doctor(&workdir, "").stdout;
    assert!(text.contains("works 1.2") && text.contains("python") && !text.contains('\u{1b}'), "{text}");
}

#[test]
fn it_names_the_guards_that_a_run_records() {
    if crate::common::has_sandbox() {
        let workdir = Workdir::new();
        let run = workdir.run("--game word --case 1 --json --sandbox true").json();
        assert_eq!(doctor(&workdir, "--json").json()["sandbox"]["guards"], run["sandbox"]);
    }
}

#[test]
fn it_says_why_there_is_no_sandbox() {
    let mut command = Workdir::new().command("doctor --json");
    command.current_dir("/").env_remove("TMPDIR").env("PATH", "").env("REFEREE_SANDBOX_LAYER", "none");
    let sandbox = Ran::from(command.output().unwrap()).exits(0).json()["sandbox"].take();
    assert_eq!((&sandbox["layer"], &sandbox["guards"]), (&Value::Null, &json!([])));
    assert!(!sandbox["notes"][0].as_str().unwrap().is_empty());
}

#[test]
fn the_manual_names_every_field() {
    fn check(value: &Value) {
        value.as_array().into_iter().flatten().for_each(check);
        for (name, value) in value.as_object().into_iter().flatten() {
            assert!(include_str!("../../docs/json.md").contains(&format!("`{name}`")), "{name}");
            check(value);
        }
    }
    check(&doctor(&Workdir::new(), "--json").json());
}
