//! Nothing that a student is shown earns a mark, or tells of the teacher's machine.

use std::fs;

use serde_json::Value;

use crate::common::{Workdir, has_tool};

const SEED: &str = "13570246813570246";
const FORMATS: [&str; 6] = ["text", "json", "csv", "junit", "gradescope", "html"];
pub const SKELETON: &str = "while read line; do case $line in ROUND\\ *) echo PASS;; esac; done";

/// Few rounds of each game, in parts that are dealt at random.
const ASSIGNMENT: &str = r#"
by-round = true
rounds = 6

[[part]]
name = "word"
points = 10
game = "word"
cases = 1
dict = "words.txt"

[[part]]
name = "boggle"
points = 10
game = "boggle"
dice = "big"
dict = "words.txt"

[[part]]
name = "cards"
points = 10
game = "24"
cards = 5
find = "one"
rounds = 2
"#;

pub fn course() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    fs::copy(crate::common::project_file("src/games/dictionary/lists/common.txt"), workdir.path("words.txt")).unwrap();
    workdir
}

/// A solver that only looks answers up. They are all those of the cases that `shown` gives commands for, which a
/// student gets by running the commands.
pub fn table_from(workdir: &Workdir, shown: &str) -> String {
    let mut rows = String::new();
    for command in shown.lines().filter_map(|line| line.strip_prefix("  again: referee ")) {
        let options = command.rsplit_once(' ').unwrap().0;
        let run = workdir.run(&format!("--json {options} ./skeleton")).json();
        for (round, number) in run["cases"][0]["rounds"].as_array().unwrap().iter().zip(1..) {
            let guesses = |list: &Value| -> String {
                list.as_array().into_iter().flatten().map(|it| format!("GUESS {}\\n", it.as_str().unwrap())).collect()
            };
            rows += &match (round["secret"].as_str(), round["hand"].as_str(), round["board"].as_str()) {
                (Some(secret), ..) => format!("'word ROUND {number}') echo GUESS {secret};;\n"),
                (_, Some(hand), _) if round["missed"][0].is_string() => {
                    format!("'24 HAND 5 {hand}') echo 'GUESS {}';;\n", round["missed"][0].as_str().unwrap())
                }
                (.., Some(board)) => {
                    format!("'boggle {}') printf '{}PASS\\n';;\n", board.to_lowercase(), guesses(&round["missed"]))
                }
                _ => String::new(),
            };
        }
    }
    format!(
        r#"read _ game _
while read line; do
case "$game $line" in boggle\ BOARD*) read a; read b; read c; read d; read e; line=$(echo $a/$b/$c/$d/$e | tr -d ' ');; esac
case "$game $line" in
{rows}word\ RESULT*\ 0|24\ HAND*|boggle\ */*) echo PASS;;
esac; done"#
    )
}

fn points(class: &Value, name: &str) -> Vec<f64> {
    let submission = class["submissions"].as_array().unwrap().iter().find(|each| each["name"] == name).unwrap();
    submission["groups"].as_array().unwrap().iter().map(|group| group["score"].as_f64().unwrap()).collect()
}

#[test]
fn a_table_from_feedback_earns_a_late_upload_nothing() {
    let workdir = course();
    workdir.script("skeleton", SKELETON);
    workdir.script("class/ada", SKELETON);
    let grade = |more: &str| workdir.run(&format!("grade --no-sandbox --json --seed {SEED} {more} class")).exits(0);
    // The grade folder cannot know of feedback that is made from a saved file.
    workdir.write("class.json", grade("--out results").stdout);
    let table = table_from(&workdir, &workdir.run("report --submission ada class.json").exits(0).stdout);
    workdir.script("class/ada", &table);
    workdir.script("class/bob", &format!("{table}\n# Bob"));

    let on_shown_cases = points(&grade("--out same_cases").json(), "bob");
    assert!(on_shown_cases.iter().all(|&points| points > 9.0), "the table must work: {on_shown_cases:?}");
    let late = grade("--out results").json();
    for class in [&late, &grade("--out results").json(), &grade("--out results --regrade all").json()] {
        assert_eq!([points(class, "ada"), points(class, "bob")], [[0.0; 3]; 2]);
        let [ada, bob] = [0, 1].map(|place| &class["submissions"][place]);
        assert_eq!(ada["cases"][2]["rounds"], bob["cases"][2]["rounds"], "one download plays the same cases");
        assert_eq!(ada["seed"], late["submissions"][0]["seed"]);
    }

    fs::remove_file(workdir.path("results/grade.json")).unwrap();
    assert_eq!(grade("--out results").json()["submissions"][0]["seed"], late["submissions"][0]["seed"]);

    let own_seed = late["submissions"][0]["seed"].as_str().unwrap();
    assert!(!workdir.run("report --format json --submission ada results").exits(0).stdout.contains(own_seed));
    let case = &late["submissions"][0]["cases"][2];
    let again = case["explanation"]["again"].as_str().unwrap().replacen("referee", "--json", 1);
    assert_eq!(workdir.run(&again).json()["cases"][0]["rounds"], case["rounds"]);
}

#[test]
fn each_download_gets_its_own_cases_and_earlier_uploads_keep_theirs() {
    let workdir = Workdir::new();
    let mut hands = Vec::new();
    for name in ["a", "b", "c"] {
        workdir.script(&format!("class/{name}"), &format!("exit 1 # {name}"));
        let class = workdir.run("grade --game 24 --cases 1 --no-sandbox --json --out results class").exits(0).json();
        let command = |each: &Value| each["cases"][0]["explanation"]["again_anywhere"].as_str().unwrap().to_owned();
        let now: Vec<_> = class["submissions"].as_array().unwrap().iter().map(command).collect();
        let now: Vec<_> = now.iter().map(|command| command.split(" --case").next().unwrap().to_owned()).collect();
        assert_eq!(now[..hands.len()], hands);
        assert!(!hands.contains(now.last().unwrap()));
        hands = now;
    }
}

#[test]
fn a_late_upload_is_held_once_cases_that_never_change_were_shown() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = 24\n[[part]]\nname = 'given'\npoints = 5\nhand = '4 6'");
    let grade = |newcomer: &str| {
        workdir.script(&format!("class/{newcomer}"), &format!("echo 'GUESS 4*6' # {newcomer}"));
        workdir.run("grade --no-sandbox --json --out results class").exits(0)
    };
    grade("a");
    workdir.write("class.json", grade("b").stdout);
    workdir.run("report --format feedback --out pages class.json").refuses("give the grade folder");
    workdir.run("report --format feedback --out pages results").exits(0);
    let class = grade("c").json();
    let scores: Vec<_> = class["submissions"].as_array().unwrap().iter().map(|each| each["score"].as_f64()).collect();
    assert_eq!(scores, [Some(5.0), Some(5.0), None]);
    assert!(class["submissions"][2]["review"].as_str().unwrap().contains("never change"));
}

#[test]
fn no_output_for_students_holds_the_seed_and_each_failure_has_a_command() {
    for (game, is_same_case) in [("boggle", true), ("24", true), ("word --case 1", true), ("word --case 5", false)] {
        let workdir = Workdir::new();
        workdir.script("class/ada", SKELETON);
        let grade = format!("grade --game {game} --case 1 --seed {SEED} --no-sandbox --json --out results class");
        let class = workdir.run(&grade).exits(0);
        workdir.write("class.json", &class.stdout);
        for source in ["results", "class.json"] {
            for format in FORMATS {
                let shown = workdir.run(&format!("report --format {format} --submission ada {source}")).exits(0);
                assert!(!shown.stdout.contains(SEED), "{game} {format}: {}", shown.stdout);
            }
        }
        workdir.run("report --format feedback --out pages results").exits(0);
        assert!(!workdir.read("pages/ada/feedback.html").contains(SEED));

        let shown = workdir.run("report --format json --submission ada results").exits(0).json();
        let explanation = &shown["cases"].as_array().unwrap().last().unwrap()["explanation"];
        let again = explanation["again"].as_str().unwrap().replacen("referee", "--json", 1);
        workdir.script("ada", SKELETON);
        let played = workdir.run(&again.replace(" ada", " ./ada")).exits(1).json()["cases"][0].take();
        let graded = class.json()["submissions"][0]["cases"].as_array().unwrap().last().unwrap().clone();
        assert_eq!((&played["verdict"], &played["limits"]), (&graded["verdict"], &graded["limits"]), "{again}");
        assert_eq!(played["rounds"] == graded["rounds"], is_same_case, "{again}");
        assert_eq!(explanation["details"].to_string().contains("a case like this one"), !is_same_case);
    }
}

#[test]
fn students_are_not_shown_solutions_of_24_as_hands_come_again() {
    let workdir = Workdir::new();
    workdir.script("class/ada", SKELETON);
    let class = workdir.run("grade --game 24 --hand '3 3 8 8' --no-sandbox --json --out results class").exits(0).json();
    let solution = class["submissions"][0]["cases"][0]["rounds"][0]["missed"][0].as_str().unwrap();
    for format in FORMATS {
        let shown = workdir.run(&format!("report --format {format} --submission ada results")).exits(0).stdout;
        assert!(shown.contains("found 0 of 1 solution") && !shown.contains(solution), "{format}: {shown}");
    }
}

#[test]
fn no_path_of_the_teachers_machine_is_shown() {
    if !has_tool("python3") || !has_tool("gcc") || !has_tool("g++") {
        return;
    }
    let workdir = Workdir::new();
    let reads = "from pathlib import Path\ninput()\n(Path(__file__).parent / 'words.txt').read_text()";
    workdir.write("my class/reads/main.py", reads);
    workdir.write("my class/imports.py", "input()\nfrom collections import Countr");
    workdir.write("my class/prints.py", "import os\ninput()\nprint(os.environ['REFEREE_DIR'] + '/dict.txt')");
    workdir.write("my class/crashes.c", "int main(void) { return *(volatile int *)0; }");
    workdir.write("my class/links.c", "int absent(void);\nint main(void) { return absent(); }");
    workdir.write("my class/misuses.cpp", "#include <utility>\nint main() { std::swap(1, 2); }");
    let class = workdir.path("my class");
    workdir.run(&format!("grade --game word --case 1 --no-sandbox --out results '{}'", class.display())).exits(0);
    for (name, explained) in [
        ("reads", "words.txt"),
        ("imports", "Countr"),
        ("prints", "PE"),
        ("crashes", "crashes.c"),
        ("links", "absent"),
        ("misuses", "swap"),
    ] {
        let shown = workdir.run(&format!("report --format json --submission {name} results")).exits(0).stdout;
        assert!(shown.contains(explained), "{shown}");
        for path in ["/usr/", "/tmp/", "/lib/", "my class", env!("CARGO_TARGET_TMPDIR")] {
            assert!(!shown.contains(path), "{path} is in {shown}");
        }
    }
}

#[test]
fn a_judges_message_and_other_students_names_are_not_shown() {
    let workdir = Workdir::new();
    workdir.script("class/ada", "exit 0");
    let mut class = workdir.run("grade --game 24 --cases 1 --no-sandbox --json --out results class").exits(0).json();
    class["game"] = "interactor".into();
    class["submissions"][0]["identical"] = "abelard".into();
    for (for_students, shown) in [(Value::Null, "the judge rejected"), ("too low".into(), "too low")] {
        let case = &mut class["submissions"][0]["cases"][0];
        (case["verdict"], case["message"], case["student_message"]) = ("WA".into(), "it is 7351".into(), for_students);
        workdir.write("class.json", class.to_string());
        for format in FORMATS {
            let text = workdir.run(&format!("report --format {format} --submission ada class.json")).exits(0).stdout;
            assert!(text.contains(shown) && !text.contains("it is 7351") && !text.contains("abelard"), "{text}");
        }
    }
}

#[test]
fn of_a_secret_test_students_get_the_verdict_and_the_message_for_teams() {
    let workdir = Workdir::new();
    workdir.write("p/problem.yaml", "validation: custom interactive");
    workdir.write("p/.timelimit", "5");
    for (test, input) in [("sample/1", "public-input"), ("secret/1", "private-input")] {
        workdir.write(&format!("p/data/{test}.in"), format!("{input}\n"));
        workdir.write(&format!("p/data/{test}.ans"), "");
    }
    let judge = r#"cat "$1"; read answer; [ "$answer" = public-input ] && exit 42
echo for-judges >"$3/judgemessage.txt"; echo for-teams >"$3/teammessage.txt"; exit 43"#;
    workdir.script("p/output_validators/v/run", judge);
    workdir.script("class/ada", "read line; echo $line >&2; echo $line");
    let teachers = workdir.run("grade --problem p --no-sandbox --json --out results class").exits(0).stdout;
    assert!(teachers.contains("private-input") && teachers.contains("for-judges"), "{teachers}");
    for format in FORMATS {
        let shown = workdir.run(&format!("report --format {format} --submission ada results")).exits(0).stdout;
        assert!(shown.contains("for-teams") && shown.contains("WA"), "{format}: {shown}");
        assert!(!shown.contains("private-input") && !shown.contains("for-judges"), "{format}: {shown}");
    }
}

#[test]
fn in_a_handout_new_writes_the_skeleton() {
    let workdir = Workdir::new();
    workdir.run("export --game 24 --format handout handout").exits(0);
    assert!(workdir.command("new --game 24 --lang cpp ../a").current_dir(workdir.path("handout")).output().is_ok());
    for options in ["handout/b", "--skeleton skeleton", "starter"] {
        workdir.run(&format!("new --game 24 --lang cpp {options}")).exits(0);
    }
    let is_skeleton =
        |folder| workdir.read(&format!("{folder}/twenty_four.cpp")) == workdir.read("skeleton/twenty_four.cpp");
    assert_eq!(["a", "handout/b", "starter"].map(is_skeleton), [true, true, false]);
}

#[test]
fn every_word_once_is_refused_for_marks() {
    let workdir = Workdir::new();
    workdir.script("class/ada", SKELETON);
    workdir.write("referee.toml", "game = 'word'\n[[part]]\nname = 'a'\npoints = 1\nrounds = 'all'");
    for command in ["grade --no-sandbox --out out class", "export --format gradescope out"] {
        workdir.run(command).refuses("line 5: `rounds` cannot be \"all\"");
        assert!(!workdir.path("out").exists());
    }
}

#[test]
fn a_package_is_not_exported_with_a_seed_that_anyone_knows() {
    let workdir = Workdir::new();
    let export = |options: &str, folder: &str| {
        let said = workdir.run(&format!("export --game 24 --cases 1 {options} {folder}")).exits(0).stdout;
        (said, workdir.read(&format!("{folder}/data/secret/1.in")))
    };
    let (said, case) = export("", "drawn");
    let seed = said.split("--seed ").nth(1).unwrap().split('.').next().unwrap();
    assert!(seed.len() > 9, "{said}");
    assert_eq!(export(&format!("--seed {seed}"), "again").1, case);
}

#[test]
fn an_export_that_fails_half_way_leaves_nothing() {
    let workdir = Workdir::new();
    // The statement is written last, and by then the dictionary has its name.
    workdir.write("README.md", "host\nour\n");
    workdir.run("export --game word --dict README.md --format handout new/handout").refuses("README.md");
    assert!(!workdir.path("new").exists());
}
