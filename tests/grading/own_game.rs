//! The handout and the autograder of a game with the teacher's own judge.

use std::fs;

use serde_json::json;
use walkdir::WalkDir;

use super::gradescope::{autograde, container};
use crate::common::{Workdir, has_sandbox, has_tool};

/// Accepts the solver that answers the test's line, followed by the word in the file that it is given.
const JUDGE: &str = r#"word=$(cat "$1") && greeting=$(cat greeting.txt) || exit 1
echo $greeting $(cat "$2"); read answer; [ "$answer" = "$(cat "$2") $word" ] && exit 42; exit 43"#;

const ASSIGNMENT: &str = r#"
interactor = "judge/run ../words/hard.txt"
convention = "kattis"
statement = "task.md"
files = ["greeting.txt"]
seed = 13570246813570246

[[part]]
name = "samples"
points = 0
interactor = "judge ../words/easy.txt"
tests = "tests/sample"

[[part]]
name = "open"
points = 30
cases = 2
interactor = "judge ../words/easy.txt"

[[part]]
name = "secret"
points = 70
hidden = true
tests = "tests"
files = ["greeting.txt", "judge/tricks"]
"#;

fn answering(word: &str) -> String {
    format!("read greeting test; echo $test {word}")
}

/// Each file that students must not get holds the word `classified`.
fn teachers_workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.script("judge/run", JUDGE);
    workdir.script("solver", &answering("classified"));
    for (name, text) in [
        ("referee.toml", ASSIGNMENT),
        ("task.md", "# Echo\r\n\r\nRepeat the test.\r\n"),
        ("greeting.txt", "hello"),
        ("../words/easy.txt", "plain"),
        ("../words/hard.txt", "classified"),
        ("judge/tricks/first.txt", "classified"),
        ("tests/sample/1.in", "one"),
        ("tests/sample/1.ans", "one plain"),
        ("tests/secret/1.in", "classified"),
        ("tests/secret/1.ans", "classified"),
    ] {
        workdir.write(name, text);
    }
    std::os::unix::fs::symlink("../tests/secret/1.in", workdir.path("judge/link.txt")).unwrap();
    workdir
}

/// The files of the handout, none of which may hold a secret.
fn files_of_handout(workdir: &Workdir) -> Vec<String> {
    let root = workdir.path("handout");
    let paths = WalkDir::new(&root).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    let files = paths.filter(|path| path.is_file()).inspect(|file| {
        let text = fs::read_to_string(file).unwrap();
        assert!(!["classified", "hard.txt", "tricks", "1357024"].iter().any(|it| text.contains(it)), "{text}");
    });
    files.map(|file| file.strip_prefix(&root).unwrap().to_str().unwrap().into()).collect()
}

#[test]
fn a_handout_holds_the_judge_and_nothing_hidden_and_runs_anywhere() {
    let workdir = teachers_workdir();
    let said = workdir.run("export --format handout handout").exits(0).stdout;
    assert!(said.contains("holds the judge") && said.contains("words/easy.txt"), "{said}");
    let gathered = ["work/greeting.txt", "work/judge/run", "work/tests/sample/1.ans", "work/tests/sample/1.in"];
    let mut expected = vec!["README.md".into(), "greeting.txt".into(), "judge-files/words/easy.txt".to_owned()];
    expected.extend(gathered.map(|name| format!("judge-files/{name}")).into_iter().chain(["referee.toml".into()]));
    assert_eq!(files_of_handout(&workdir), expected);
    let readme = workdir.read("handout/README.md");
    assert!(readme.starts_with("# Echo\n\nRepeat the test.\n") && readme.contains("holds the judge"), "{readme}");

    let laptop = Workdir::new();
    fs::rename(workdir.path("handout"), laptop.path("")).unwrap();
    drop(workdir);
    laptop.script("mine", &answering("plain"));
    let run = laptop.run("--json ./mine").exits(0).json();
    assert_eq!([&run["score"], &run["max_score"]], [30.0; 2]);
}

#[test]
fn a_handout_takes_only_the_tests_that_are_played_and_the_imports_that_are_code() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    let parts = "[[part]]\nname = 'first'\npoints = 0\ncases = 1\n[[part]]\nname = 'all'\npoints = 9\nhidden = true";
    let head = "interactor = 'python3 judge.py'\nconvention = 'kattis'\ntests = 'tests'\nstatement = 'doc/a b.pdf'";
    workdir.write("referee.toml", format!("{head}\n{parts}"));
    workdir.write("judge.py", "import rules  # We do not import solver.\nexit(rules.REJECT)");
    for (name, text) in [("rules.py", "REJECT = 43"), ("tests/1.in", "one"), ("doc/a b.pdf", "%PDF")] {
        workdir.write(name, text);
    }
    ["solver.py", "tests/2.in"].iter().for_each(|name| drop(workdir.write(name, "classified")));
    workdir.run("export --format handout handout").exits(0);
    assert_eq!(
        files_of_handout(&workdir),
        ["README.md", "a b.pdf", "judge.py", "referee.toml", "rules.py", "tests/1.in"]
    );
    assert!(workdir.read("handout/README.md").contains("[a b.pdf](<a b.pdf>)"));
}

#[test]
fn the_word_solver_in_a_judge_does_not_put_the_teachers_solver_into_the_handout() {
    for (extension, judge) in [
        ("js", "const solver = require('./rules');\nconsole.error('no move from the solver');"),
        (
            "ts",
            "/* Reads from\n   solver to end. */\nimport {\n  a,\n} from './rules'; // from the solver\nlet solver;",
        ),
        ("py", "\"\"\"Do not import solver here.\"\"\"\nfrom rules import a\nsolver = 1"),
        ("rb", "require_relative 'rules'\nabort \"we require a move of the solver\""),
        ("pl", "use rules;\ndie 'the solver must use digits';"),
        ("php", "<?php\nrequire __DIR__ . '/rules.php';\necho 'solver must include a move';"),
        ("lua", "local solver = require('rules') -- we require a solver"),
        ("rs", "mod rules;\nfn f<'a>(x: &'a str) { panic!(\"the solver must include a move\") }"),
        ("cpp", "/* #include \"solver\" */\n#include \"rules.cpp\"\nint solver;"),
        ("pas", "uses Rules;\n{ the solver uses stdin }\nvar solver: integer;"),
        ("hs", "import Rules -- import no solver\nsolver = 1"),
        ("ml", "type side = Judge | Solver\nlet solver = Rules.limit"),
    ] {
        let workdir = Workdir::new();
        // The judge's source is only an argument of this script, so no toolchain is needed.
        workdir.script("reject", "exit 43");
        let [source, rules, solver] = ["judge", "rules", "solver"].map(|stem| format!("{stem}.{extension}"));
        let assignment = format!("interactor = './reject {source}'\nconvention = 'kattis'\nstatement = 'task.md'");
        workdir.write("referee.toml", assignment);
        for (name, text) in [("task.md", "# Task"), (&source, judge), (&rules, ""), (&solver, "classified")] {
            workdir.write(name, text);
        }
        workdir.run("export --format handout handout").exits(0);
        assert_eq!(files_of_handout(&workdir), ["README.md", &source, "referee.toml", "reject", &rules]);
    }
}

#[test]
fn a_handout_that_would_leak_or_not_work_is_refused() {
    let unlisted = ASSIGNMENT.replace("\"greeting.txt\", ", "").replace("files = [\"greeting.txt\"]", "");
    let workdir = teachers_workdir();
    let absolute = format!("cat '{}'", workdir.path("greeting.txt").display());
    for (assignment, more_of_judge, cause) in [
        (&*unlisted, "", "a copy of the judge failed"),
        (&unlisted, "cat 'greeting.txt'", "names greeting.txt, which the export would lack"),
        (ASSIGNMENT, &absolute, "which another machine lacks"),
        (&ASSIGNMENT.replace("tests/sample", "tests"), "", "plays all the tests of the hidden part secret"),
        (&ASSIGNMENT.replace("points = 0", "points = 1"), "", "the cases of the part samples never change"),
        (&ASSIGNMENT.replace("[\"greeting.txt\"]", "[\".\"]"), "", "holds the whole assignment"),
        (&ASSIGNMENT.replace("[\"greeting.txt\"]", "[\"gone.txt\"]"), "", "line 5: cannot read gone.txt"),
        (&ASSIGNMENT.replace("statement = \"task.md\"", ""), "", "needs the rules of your game"),
        (&ASSIGNMENT.replace("hidden = true", "").replace("points", "hidden = true\npoints"), "", "no part with an"),
    ] {
        workdir.write("referee.toml", assignment);
        workdir.script("judge/run", &format!("{JUDGE}\n{more_of_judge}"));
        workdir.run("export --format handout handout").refuses(cause);
        assert!(!workdir.path("handout").exists());
    }
    workdir.run("export package").refuses("takes --format handout or gradescope");
}

#[test]
fn the_autograder_marks_every_part_without_the_teachers_folder() {
    if !has_sandbox() {
        return;
    }
    let workdir = teachers_workdir();
    let container = container(&workdir, "");
    drop(workdir);
    assert!(
        container.read("source/setup.sh").ends_with("chmod u+x \"$source\"/assignment/judge-files/work/judge/run\n")
    );
    for (word, points) in [("plain", [0.0, 30.0, 0.0]), ("classified", [0.0, 0.0, 70.0])] {
        let results = autograde(&container, &answering(word));
        assert_eq!(json!([0, 1, 2].map(|part| &results["tests"][part]["score"])), json!(points), "{results}");
        assert!(word != "plain" || !results.to_string().contains("classified"), "{results}");
    }
}

#[test]
fn a_reworded_statement_keeps_the_marks() {
    let workdir = teachers_workdir();
    workdir.script("../class/ada", &answering("plain"));
    workdir.run("grade --no-sandbox --out ../results ../class").exits(0);
    workdir.write("task.md", "Say it again.");
    workdir.run("grade --no-sandbox --out ../results ../class").exits(0).says("0 cases played");
}

/// Exports a handout, and returns its other files than the usual ones. The judges' sources are only arguments of a
/// script, so no toolchain is needed.
fn handed_out(top: &str, [public, hidden]: [&str; 2], files: &[(&str, &str)]) -> Vec<String> {
    let workdir = Workdir::new();
    workdir.script("reject", "exit 43");
    workdir.write("task.md", "# Task");
    let part = |name, judge| format!("[[part]]\nname = '{name}'\npoints = 1\ninteractor = './reject {judge}'\n");
    let parts = part("open", public) + &part("secret", hidden);
    workdir.write("referee.toml", format!("convention = 'kattis'\nstatement = 'task.md'\n{top}\n{parts}hidden = true"));
    files.iter().for_each(|(name, text)| drop(workdir.write(name, text)));
    workdir.run("export --format handout handout").exits(0);
    let mut files = files_of_handout(&workdir);
    files.retain(|name| !["README.md", "referee.toml", "reject"].contains(&name.as_str()));
    files
}

#[test]
fn a_handout_takes_the_imported_modules_of_a_package_and_no_others() {
    let shared = [
        ("hidden.py", "from lib.key import K"),
        ("lib/__init__.py", ""),
        ("lib/open.py", "from . import (\n  util as model,\n)"),
        ("lib/util.py", "U = 1"),
        ("lib/key.py", "K = 'classified'"),
    ];
    let expected = ["judge.py", "lib/__init__.py", "lib/open.py", "lib/util.py"];
    for judge in ["from lib.open import model", "from lib import open", "import os, lib.open as model"] {
        let unused = ["lib/model.py", "model.py", "open.py"].map(|name| (name, "classified"));
        let files = [&shared[..], &unused, &[("judge.py", judge)]].concat();
        assert_eq!(handed_out("", ["judge.py", "hidden.py"], &files), expected);
    }
    let files = [&shared[..], &[("judge.py", "")]].concat();
    let listed = handed_out("files = ['lib']", ["judge.py", "hidden.py"], &files);
    assert_eq!(listed, ["judge.py", "lib/open.py", "lib/util.py"]);

    for (judge, modules) in [
        (("judge.rs", "mod a;"), [("a/b.rs", ""), ("a.rs", "mod b;"), ("a/key.rs", "classified")]),
        (("judge.lua", "require 'a'"), [("a/b.lua", ""), ("a/init.lua", "require 'a.b'"), ("a/key.lua", "classified")]),
    ] {
        let files = [&modules[..], &[judge]].concat();
        assert_eq!(handed_out("", [judge.0; 2], &files), [modules[0].0, modules[1].0, judge.0]);
    }
}

#[test]
fn a_public_folder_loses_what_a_hidden_judge_names_and_its_copies() {
    let files = [
        ("hidden.py", "open('data/key.txt')"),
        ("data/key.txt", "classified"),
        ("data/key.txt.bak", "classified, but older"),
        ("data/twin.txt", "classified"),
        ("data/open.txt", "for anyone"),
    ];
    for hidden in ["--key=data/key.txt", "-kdata/key.txt", "data/key.txt", "hidden.py"] {
        let judges = ["--map=data/open.txt", &format!("--map=data/open.txt {hidden}")];
        assert_eq!(handed_out("files = ['data']", judges, &files), ["data/open.txt"], "{hidden}");
    }
}

#[test]
fn an_empty_statement_is_refused() {
    let workdir = teachers_workdir();
    workdir.write("task.md", " \n");
    workdir.run("export --format handout handout").refuses("task.md is empty");
}
