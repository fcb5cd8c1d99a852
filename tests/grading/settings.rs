//! Results are kept, or ranked together, only if all that decides them is the same; and a refusal names what is not.

use std::fs;

use crate::common::{Ran, Workdir, has_tool};
use serde_json::{Value, json};

const CARDS: &str = "--game 24 --hand '4 6'";

fn class() -> Workdir {
    let workdir = Workdir::new();
    workdir.script("class/ada", "echo ada >>runs; echo 'GUESS 4*6'");
    workdir.script("class/bob", "echo bob >>runs; [ -e library ] && echo 'GUESS 4*6'");
    workdir
}

fn grade(workdir: &Workdir, options: &str) -> Ran {
    workdir.write("runs", "");
    workdir.run(&format!("grade --json --no-sandbox -j 1 {options} --out out class"))
}

fn scores(ran: Ran) -> Value {
    ran.exits(0).json()["submissions"].as_array().unwrap().iter().map(|each| each["score"].clone()).collect()
}

#[test]
fn a_change_to_any_file_that_an_interactor_uses_is_noticed() {
    if !has_tool("python3") {
        return;
    }
    let python = "#!/usr/bin/env python3\nimport rules\nfrom lib import more\nopen('calls.txt', 'a').write('.')\n\
                  exit(42 if rules.OK and more.OK and open('tab' + 'le.txt').read() else 43)\n";
    for interactor in ["judge/main.py", "judge/runnable", "judge/start.sh", "'python3 judge/main.py 0'"] {
        let workdir = class();
        workdir.write("judge/main.py", python);
        fs::write(workdir.script("judge/runnable", ""), python).unwrap();
        workdir.script("judge/start.sh", "exec python3 \"$(dirname \"$0\")/main.py\" \"$@\"");
        let used = ["judge/rules.py", "judge/lib/more.py", "table.txt"];
        used.iter().for_each(|file| _ = workdir.write(file, "OK = True\n"));
        let options = format!("--interactor {interactor} --convention kattis --cases 1");
        // The file that the judge writes itself is no change.
        for runs in ["ada\nbob\n", "", ""] {
            grade(&workdir, &options).exits(0);
            assert_eq!(workdir.read("runs"), runs, "{interactor}");
        }
        for file in used {
            workdir.write(file, "OK = False\n");
            grade(&workdir, &options).refuses(&format!("file {} is not the same", file.trim_start_matches("judge/")));
            workdir.write(file, "OK = True\n");
        }
    }
}

const WANT: &str = r#"read got; [ "$got" = "$(cat "${1%.in}.want" want.txt .more)" ] && exit 42; exit 43"#;

#[test]
fn a_file_that_a_judge_finds_by_itself_is_named_when_it_is_added_changed_or_removed() {
    for (tests, file) in
        [("tests", "tests/1.want"), ("../far", "../far/1.want"), ("tests", "want.txt"), ("tests", ".more")]
    {
        let workdir = class();
        workdir.script("judge", WANT);
        workdir.write(&format!("{tests}/1.in"), "");
        let grade =
            |more: &str| grade(&workdir, &format!("--interactor judge --convention kattis --tests {tests} {more}"));
        let named = format!("{} is not the same", file.trim_start_matches("../far/"));
        assert_eq!(scores(grade("")), json!([0.0, 0.0]));
        workdir.write(file, "GUESS 4*6");
        grade("").refuses(&named);
        assert_eq!(scores(grade("--regrade all")), json!([100.0, 0.0]));
        workdir.write(file, "GUESS 6*4");
        grade("").refuses(&named);
        fs::remove_file(workdir.path(file)).unwrap();
        grade("").refuses(&named);
    }
}

#[test]
fn a_teacher_who_keeps_everything_in_one_folder_can_carry_on() {
    let workdir = class();
    workdir.script("judge", WANT);
    workdir.write("want.txt", "GUESS 4*6");
    workdir.write("referee.toml", "interactor = 'judge'\nconvention = 'kattis'\ncases = 1\n");
    workdir.write("roster.csv", "Login,Mark\nada,\nbob,\n");
    grade(&workdir, "--html page.html").exits(0);
    let gradebook = "--format gradebook --roster roster.csv --column Mark --out marks.csv";
    for report in
        [gradebook, "--format csv --out table.csv", "--format feedback --out pages", "--format xlsx --out marks.xlsx"]
    {
        workdir.run(&format!("report {report} out")).exits(0);
    }
    workdir.write("class.json", workdir.run("report --format json out").stdout);
    workdir.run("--transcript played class/ada").exits(0);
    workdir.script("class/cy", "echo cy >>runs");
    grade(&workdir, "").exits(0);
    assert_eq!(workdir.read("runs"), "cy\n");

    workdir.script("late/dee", "echo dee >>runs");
    workdir.write("runs", "");
    workdir.run("grade --no-sandbox --out out late").exits(0);
    grade(&workdir, "").exits(0);
    assert_eq!(workdir.read("runs"), "");
}

#[test]
fn the_files_of_each_parts_judge_count() {
    let workdir = class();
    let part = |name| format!("[[part]]\nname = '{name}'\npoints = 1\ninteractor = '../{name}/judge'\n");
    workdir.write("referee.toml", format!("convention = 'kattis'\ncases = 1\n{}{}", part("a"), part("b")));
    for name in ["a", "b"] {
        workdir.script(&format!("../{name}/judge"), "exit 42");
        workdir.write(&format!("../{name}/table"), "");
    }
    for name in ["a", "b"] {
        grade(&workdir, "--regrade all").exits(0);
        workdir.write(&format!("../{name}/table"), "new");
        grade(&workdir, "").refuses("the interactor's file table is not the same");
    }
}

#[test]
fn every_file_of_a_package_counts_but_its_statement_and_examples() {
    let workdir = crate::common::package::kattis(crate::common::package::LEGACY, &[("secret/1.in", "a")]);
    workdir.script("class/ada", "echo ada >>runs; cat");
    let used = ["data/secret/1.out", "data/secret/1.ans", "tables/big.txt", "output_validators/echo/more"];
    used.iter().for_each(|file| _ = workdir.write(&format!("p/{file}"), "old"));
    grade(&workdir, "--problem p").exits(0);
    for unused in ["p/submissions/accepted/a.py", "p/problem_statement/problem.tex", "notes.txt"] {
        workdir.write(unused, "");
    }
    grade(&workdir, "--problem p").exits(0);
    assert_eq!(workdir.read("runs"), "");
    for file in used {
        workdir.write(&format!("p/{file}"), "new");
        grade(&workdir, "--problem p").refuses(file);
        workdir.write(&format!("p/{file}"), "old");
    }
}

#[test]
fn among_too_many_files_no_verdict_is_kept() {
    let workdir = class();
    workdir.script("judge", WANT);
    // Each link makes the folder count once more.
    (0..200).for_each(|number| _ = workdir.write(&format!("many/{number}"), ""));
    (0..100).for_each(|number| std::os::unix::fs::symlink("many", workdir.path(&format!("link{number}"))).unwrap());
    let options = "--interactor judge --convention kattis --cases 1";
    assert!(grade(&workdir, options).exits(0).stderr.contains("keep the judge in a smaller folder"));
    grade(&workdir, options).refuses("too many files");
}

#[test]
fn runs_of_an_interactor_are_ranked_together_by_its_content_and_not_by_an_unused_seed() {
    let workdir = class();
    workdir.write("tests/1.in", "");
    for (folder, status) in [("one", 42), ("copy", 42), ("other", 43)] {
        workdir.script(&format!("{folder}/judge"), &format!("exit {status}"));
    }
    let save = |name: &str, options: &str| {
        workdir.write(name, workdir.run(&format!("--json --convention kattis {options} class/ada")).stdout)
    };
    save("a", "--interactor one/judge --tests tests");
    save("b", "--interactor copy/judge --tests tests --seed 5");
    workdir.run("report a b").exits(0);
    save("b", "--interactor other/judge --tests tests");
    workdir.run("report a b").refuses("b does not match a: the interactor's file judge is not the same");
    workdir.write("tests/1.ans", "1");
    save("b", "--interactor one/judge --tests tests");
    workdir.run("report a b").refuses("the folder of tests is not the same");
    save("a", "--interactor one/judge");
    save("b", "--interactor one/judge --seed 5");
    workdir.run("report a b").refuses("--seed was 5, not 1");
}

#[test]
fn a_refusal_names_the_real_difference() {
    let workdir = class();
    workdir.write("words.txt", "tea\neat\n");
    workdir.write("more.txt", "tea\neat\nate\n");
    let boggle = "--game boggle --seed 1 --dict words.txt";
    grade(&workdir, boggle).exits(0);
    workdir.write("first", workdir.run(&format!("--json {boggle} class/ada")).stdout);
    for (options, cause) in [
        (format!("{boggle} --dice classic"), "--dice was"),
        (format!("{boggle} --board te/ax"), "--board was"),
        (format!("{boggle} --rounds 3"), "--rounds was"),
        (format!("{boggle} --rules hasbro"), "--rules was"),
        (format!("{boggle} --max-misses 3"), "--max-misses was"),
        (format!("{boggle} --memory-limit 1G"), "--memory-limit was"),
        (boggle.replace("words.txt", "more.txt"), "the dictionary is not the same"),
        (boggle.replace("boggle", "word"), "--game was"),
    ] {
        grade(&workdir, &options).refuses(cause);
        workdir.write("second", workdir.run(&format!("--json {options} class/ada")).stdout);
        workdir.run("report first second").refuses(cause);
    }
    grade(&workdir, &format!("{boggle} --cases 2")).refuses("--cases or --case differs: it had 3 cases, not 2");
    grade(&workdir, "--game boggle --words TEA,eat --rules stanford --rounds 10 --memory-limit 0.5G").exits(0);
    assert_eq!(workdir.read("runs"), "");
}

#[test]
fn a_comment_in_the_table_of_languages_is_no_difference() {
    let workdir = class();
    let with = |table: &str| {
        workdir.write("table.toml", table);
        grade(&workdir, &format!("{CARDS} --languages table.toml"))
    };
    with("[c]\ntime_factor = 2\nneeds = []\n").exits(0);
    with("# Slower.\r\nc.needs = []\r\nc.time_factor = 2 # twice\r\n").exits(0);
    assert_eq!(workdir.read("runs"), "");
    with("[c]\ntime_factor = 3\nneeds = []\n").refuses("the table of languages is not the same");
}

#[test]
fn without_its_manifest_a_folder_keeps_only_the_cases_of_the_same_settings() {
    let workdir = class();
    let seed = grade(&workdir, "--game 24 --cases 1").exits(0).json()["seed"].take();
    workdir.write("out/grade.json", "{\"format\": 1, \"sett");
    grade(&workdir, "--game 24 --cases 1").refuses("delete that file and run the grade command again");
    for (options, runs) in [("--game 24 --cases 1", ""), ("--game word --cases 1", "ada\nbob\n")] {
        fs::remove_file(workdir.path("out/grade.json")).unwrap();
        assert_eq!(grade(&workdir, options).exits(0).json()["seed"], seed);
        assert_eq!(workdir.read("runs"), runs, "{options}");
    }
}

#[test]
fn regrade_plays_again_those_that_it_names() {
    let workdir = class();
    let seed = grade(&workdir, CARDS).exits(0).json()["seed"].take();
    workdir.write("library", "");
    for (options, runs, expected) in [
        ("", "", [100.0, 0.0]),
        ("--regrade ada", "ada\n", [100.0, 0.0]),
        ("--regrade failed", "bob\n", [100.0, 100.0]),
        ("--regrade all --time-limit 9", "ada\nbob\n", [100.0, 100.0]),
    ] {
        assert_eq!(scores(grade(&workdir, &format!("{CARDS} {options}"))), json!(expected), "{options}");
        assert_eq!(workdir.read("runs"), runs, "{options}");
    }
    assert_eq!(workdir.run("report --format json out").json()["seed"], seed);
    grade(&workdir, &format!("{CARDS} --regrade failed")).refuses("--regrade all");
    grade(&workdir, &format!("{CARDS} --time-limit 9 --regrade eve")).refuses("no submission is named \"eve\"");
}
