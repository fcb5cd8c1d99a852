//! Which changes among a judge's files are a teacher's edits, and which are logs and rosters.

use crate::common::{Ran, Workdir};

fn class(judge: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.script("judge", judge);
    workdir.script("class/ada", "echo right");
    workdir.script("class/bob", "echo right");
    workdir
}

fn grade(workdir: &Workdir, options: &str) -> Ran {
    let problem = "--interactor judge --convention kattis --cases 1";
    workdir.run(&format!("grade {problem} --no-sandbox -j 1 {options} --out out class"))
}

#[test]
fn a_table_of_the_judge_counts_even_if_it_looks_like_a_roster() {
    let workdir = class("exit 42");
    let canvas = "Student,ID,SIS Login ID,Section,HW (7)\nPoints Possible,,,,20\nA,1,ada,S,\nB,2,bob,S,\n";
    workdir.write("canvas.csv", canvas);
    workdir.write("limits.csv", "name,limit\nada,1\nbob,2\n");
    grade(&workdir, "").exits(0);
    workdir.write("canvas.csv", canvas.replace("S,\n", "S,20\n"));
    for marks in ["login,mark\nada,\nbob,\n", "login,mark\nada,1\nbob,2\n"] {
        workdir.write("added.csv", marks);
        assert!(grade(&workdir, "").exits(0).stderr.contains("0 cases played"));
    }
    for table in ["limits.csv", "added.csv"] {
        workdir.write(table, "name,limit\nada,3\nbob,4\n");
        grade(&workdir, "").refuses(&format!("{table} is not the same"));
        grade(&workdir, "--regrade all").exits(0);
    }
}

#[test]
fn a_file_that_is_edited_during_grading_leaves_no_verdict_behind() {
    let workdir = class(r#"read got; [ "$got" = "$(cat want.txt)" ] && exit 42; exit 43"#);
    workdir.write("want.txt", "right");
    // Ada's program stands in for a teacher who edits the file at that moment.
    workdir.script("class/ada", "[ -e ../edited ] || { touch ../edited; echo a slip >want.txt; }; echo right");
    grade(&workdir, "").refuses("want.txt changed while the class was graded");
    workdir.run("report out").refuses("unfinished");
    workdir.write("want.txt", "right");
    assert!(grade(&workdir, "").exits(0).stdout.contains("2 submissions: 2 AC"));
}

#[test]
fn a_log_that_the_judge_writes_only_on_a_win_does_not_stop_a_resumption() {
    for has_log in [false, true] {
        let workdir = class(r#"read got; [ "$got" = right ] || exit 43; echo won >>wins.log; exit 42"#);
        if has_log {
            workdir.write("wins.log", "won\n");
        }
        for options in ["", "--regrade ada", "--regrade all"] {
            grade(&workdir, options).exits(0);
            assert!(grade(&workdir, "").exits(0).stderr.contains("0 cases played, 2 kept"));
        }
    }
}
