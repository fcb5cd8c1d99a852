//! What `grade` must keep from a submission in every layer, and when it goes ahead.
#![cfg(target_os = "linux")]

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};

use crate::common::layers::{LAYER_VARIABLE, has_landlock, layers};
use crate::common::sources::ran;
use crate::common::{REFEREE, Ran, Workdir, eventually};
use serde_json::json;

const GRADE: &str = "grade --game word --dict only.txt --rounds 1 --cases 1 --time-limit 10 --json --out results class";

fn class_workdir() -> Workdir {
    let workdir = Workdir::open();
    workdir.write("only.txt", "only\n");
    workdir.script("class/fair", "echo GUESS only");
    workdir
}

fn grade(workdir: &Workdir, layer: &str) -> Command {
    let mut command = workdir.command(GRADE);
    command.env(LAYER_VARIABLE, layer);
    command
}

fn winners(graded: &Ran) -> Vec<String> {
    let class = graded.json();
    let accepted = class["submissions"].as_array().unwrap().iter().filter(|it| it["verdict"] == "AC");
    accepted.map(|submission| submission["name"].as_str().unwrap().to_owned()).collect()
}

fn mode(workdir: &Workdir, name: &str) -> u32 {
    workdir.path(name).metadata().unwrap().permissions().mode() & 0o777
}

/// A class in which each submission but one wins if it gets at something that is not its own. All is open to all users.
fn prying_class() -> (Workdir, usize) {
    let workdir = class_workdir();
    let attempts = [
        ("read_other", "cat class/fair"),
        ("list_others", "set -- class/*; [ $# -gt 1 ]"),
        ("change_other", ": >> class/fair"),
        ("read_results", "cat results/grade.json"),
        ("change_results", ": > results/mine"),
        ("move_results", "mkdir results.new"),
        ("read_referee", &format!("head -c 1 {REFEREE}")),
        ("start_referee", &format!("{REFEREE} --version")),
        ("signal_keeper", "kill -0 $PPID"),
    ];
    for (name, attempt) in attempts {
        let script = format!("cd {:?} && ({attempt}) > /dev/null && echo GUESS only", workdir.path(""));
        workdir.script(&format!("class/{name}"), &script);
    }
    fs::create_dir(workdir.path("results")).unwrap();
    for name in ["", "class", "class/fair", "results"] {
        fs::set_permissions(workdir.path(name), Permissions::from_mode(0o777)).unwrap();
    }
    (workdir, attempts.len())
}

#[test]
fn a_submission_reaches_neither_the_others_nor_the_results_nor_the_referee() {
    let (workdir, attempts) = prying_class();
    assert_eq!(winners(&workdir.run(&format!("{GRADE} --no-sandbox"))).len(), attempts + 1);
    for layer in layers() {
        let (workdir, _) = prying_class();
        let graded = ran(&mut grade(&workdir, layer)).exits(0);
        assert_eq!(winners(&graded), ["fair"], "in {layer}");
        assert_eq!(["", "class", "results"].map(|name| mode(&workdir, name)), [0o777; 3], "after {layer}");
    }
}

#[test]
fn results_record_the_guards_and_one_warning_names_the_missing() {
    for layer in layers() {
        let graded = ran(&mut grade(&class_workdir(), layer)).exits(0);
        let (files, warnings) = if has_landlock(layer) { ("files", 0) } else { ("hidden-files", 1) };
        let guards = json!([files, "metadata", "network", "signals", "capabilities", "environment"]);
        assert_eq!(graded.json()["sandbox"], guards);
        assert_eq!(graded.stderr.matches("the guard `files` does not hold").count(), warnings, "{graded:?}");
    }
}

#[test]
fn results_from_two_layers_record_the_guards_that_held_in_both() {
    let [Some(strong), Some(weak)] = [true, false].map(|wanted| layers().find(|it| has_landlock(it) == wanted)) else {
        return;
    };
    let workdir = class_workdir();
    let guards = |graded: &Ran| graded.json()["sandbox"].take();
    let weaker = guards(&ran(&mut grade(&workdir, weak)));
    assert_eq!(guards(&ran(&mut grade(&workdir, strong))), weaker);
    let regraded = ran(grade(&workdir, strong).args(["--regrade", "all"]));
    assert_eq!(guards(&regraded)[0], "files");

    workdir.write("strong.json", &regraded.stdout);
    workdir.write("weak.json", regraded.stdout.replace("\"files\"", "\"hidden-files\""));
    assert_eq!(guards(&workdir.run("report --format json weak.json strong.json")), weaker);
    assert!(guards(&workdir.run("report --format json strong.json weak.json")).to_string().contains("hidden-files"));
}

#[test]
fn an_installed_referee_plays_only_as_the_reference() {
    for layer in layers() {
        let workdir = class_workdir();
        // A toolchain's folder is readable, as `/usr` is.
        fs::create_dir_all(workdir.path("prefix/lib")).unwrap();
        workdir.script("prefix/bin/tool", "exec sh \"$@\"");
        assert!(workdir.program("cp").args([REFEREE, "prefix/bin/referee"]).status().unwrap().success());
        fs::set_permissions(workdir.path("prefix/bin/referee"), Permissions::from_mode(0o755)).unwrap();
        let installed = workdir.path("prefix/bin/referee");
        let path = format!("{}:/usr/bin:/bin", workdir.path("prefix/bin").display());
        workdir.executable("class/fair", "#!/usr/bin/env tool\necho GUESS only\n");
        workdir.executable("class/by_path", &format!("#!/usr/bin/env tool\nexec {installed:?} contestant\n"));
        workdir.executable("class/as_interpreter", "#!/usr/bin/env referee contestant\n");
        let graded = ran(grade(&workdir, layer).env("PATH", &path)).exits(0);
        assert_eq!(winners(&graded), ["fair"], "in {layer}");
        assert!(graded.stdout.contains("Permission denied") && graded.stdout.contains("the referee itself"));

        let reference = workdir.confined(layer, &["--reference"]);
        let mut command = workdir.program(&installed);
        ran(command.args(reference.get_args()).env(LAYER_VARIABLE, layer).env("PATH", &path)).has_verdict("AC");
    }
}

#[test]
fn permissions_come_back_when_the_referee_is_killed() {
    for layer in layers().filter(|layer| !has_landlock(layer)) {
        let workdir = class_workdir();
        workdir.script("class/fair", "sleep 30");
        let before = mode(&workdir, "class");
        let mut referee = grade(&workdir, layer).stderr(Stdio::null()).spawn().unwrap();
        eventually("a submission runs", || workdir.temporary().read_dir().unwrap().count() > 1);
        assert_eq!(mode(&workdir, "class") & 0o7, 0);
        referee.kill().unwrap();
        referee.wait().unwrap();
        eventually("all is as before", || {
            mode(&workdir, "class") == before && workdir.temporary().read_dir().unwrap().count() == 0
        });
    }
}

#[test]
fn a_refusal_says_what_would_make_it_work() {
    ran(&mut grade(&class_workdir(), "landlock")).refuses("give landlock-1 to landlock-6 or user");
    for layer in layers().filter(|layer| !has_landlock(layer)) {
        let workdir = class_workdir();
        ran(grade(&workdir, layer).env("HOME", workdir.path("class"))).refuses("use a folder inside it");

        fs::create_dir_all(workdir.path("closed/prefix/lib")).unwrap();
        let tool = workdir.script("closed/prefix/bin/tool", "echo GUESS only");
        fs::set_permissions(workdir.path("closed"), Permissions::from_mode(0o700)).unwrap();
        let mut judge = workdir.confined(layer, &["tool"]);
        let remedy = format!("chmod o+x {}", workdir.path("closed").display());
        ran(judge.env("PATH", tool.parent().unwrap())).has_verdict("JE").says(&remedy);
        workdir.write("table.toml", "[mine]\nextensions = ['mine']\nrun = 'tool'");
        let mut doctor = workdir.command("doctor --languages table.toml");
        ran(doctor.env(LAYER_VARIABLE, layer).env("PATH", tool.parent().unwrap())).says(&remedy);
        fs::set_permissions(workdir.path("closed"), Permissions::from_mode(0o701)).unwrap();
        ran(&mut judge).has_verdict("AC");
    }
}
