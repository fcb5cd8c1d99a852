//! Which file runs, what is held for review, and the repairs that are reported.

use serde_json::{Value, json};

use super::folders::{graded, sandbox, write};
use crate::common::course::{HELLO, PASSER};
use crate::common::sources::{ONE_WORD_GAME, sample};
use crate::common::{Workdir, has_tool};

const ASSIGNMENT: &str = "game = 'word'\nwords = 'only'\nrounds = 1\ncases = 1\ntime-limit = '10s'\n";

/// A program that reads its input, and then runs these statements.
fn solver(statements: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ getchar(); {statements} }}\n")
}

fn winner() -> String {
    solver(r#"puts("GUESS only");"#)
}

fn loser() -> String {
    solver(r#"puts("GUESS no\nPASS");"#)
}

fn grade(workdir: &Workdir) -> Vec<Value> {
    graded(workdir, &format!("{ONE_WORD_GAME} {}", sandbox()))
}

#[track_caller]
fn is_held(row: &Value, words: &str) {
    let review = row["review"].as_str().unwrap_or_else(|| panic!("not held: {row}"));
    assert!(review.contains(words) && !review.contains("class/"), "{review}");
    assert!(!row["cases"].as_array().unwrap().is_empty(), "{row}");
}

#[track_caller]
fn is_marked(row: &Value, verdict: &str, entry: &str) {
    assert!(row["review"].is_null() && row["verdict"] == verdict && row["entry"] == entry, "{row}");
}

#[test]
fn two_solvers_are_held_only_if_their_marks_differ() {
    let workdir = Workdir::new();
    write(&workdir, "class/0", &[("main.c", PASSER), ("old/final.c", &winner())]);
    write(&workdir, "class/1", &[("a.c", &winner()), ("b.c", &format!("{} int other;", winner()))]);
    write(&workdir, "class/2", &[("hw.c", &loser()), ("hw_v2.c", &winner()), ("hello.c", HELLO)]);
    write(&workdir, "class/3", &[("main.c", HELLO), ("test.c", &winner())]);
    let rows = grade(&workdir);
    is_marked(&rows[0], "AC", "old/final.c");
    is_marked(&rows[1], "AC", "a.c");
    is_held(&rows[2], "hw.c 50.00, hw_v2.c 100.00");
    assert_eq!((&rows[2]["candidates"], &rows[2]["entry"]), (&json!(["hw.c", "hw_v2.c"]), &json!("hw.c")));
    is_marked(&rows[3], "AC", "test.c");
    assert_eq!(grade(&workdir), rows, "the reason is stored with the cases");

    workdir.play(&["class/1"]).has_verdict("AC");
    workdir.play(&["class/2"]).exits(2).says("hw.c and hw_v2.c").says("--main");
    workdir.play(&["--main", "hw_v2", "class/2"]).has_verdict("AC");
}

#[test]
fn a_solver_that_passes_in_the_first_case_still_plays() {
    let workdir = Workdir::new();
    let late = r#"char line[99]; while (fgets(line, 99, stdin)) if (line[0] == 'H')
        return puts(line[7] == '4' ? "GUESS 4*6\nPASS" : "PASS") < 0;"#;
    write(&workdir, "class/0", &[("a.c", &solver(r#"puts("GUESS 1\nPASS");"#)), ("late.c", &solver(late))]);
    let part = |hand| format!("[[part]]\nname = '{}'\npoints = 1\nhand = ['{hand}']\n", str::replace(hand, " ", "x"));
    workdir.write("referee.toml", format!("game = '24'\ntime-limit = '10s'\n{}{}", part("3 8"), part("4 6")));
    is_held(&graded(&workdir, &format!("--json {}", sandbox()))[0], "a.c and late.c");
}

#[test]
fn a_script_that_is_only_tried_writes_nothing_among_the_users_files() {
    let workdir = Workdir::new();
    workdir.write("results.csv", "mine");
    write(&workdir, "hw", &[("a.c", &solver(r#"fopen("results.csv", "w");"#)), ("word.c", &winner())]);
    workdir.play(&["hw"]).has_verdict("AC");
    assert_eq!(workdir.read("results.csv"), "mine");
}

#[test]
fn a_submission_without_a_program_that_we_can_build_is_held() {
    let workdir = Workdir::new();
    let needs_flag = format!("char table[SIZE];\n{}", winner());
    write(&workdir, "class/0", &[("hw.ipynb", "{}")]);
    workdir.write("class/1.rkt", "#lang racket");
    write(&workdir, "class/2", &[("word.c", &needs_flag), ("Makefile", "")]);
    write(&workdir, "class/3", &[("word.c", &needs_flag), ("old.c", &loser()), ("CMakeLists.txt", "")]);
    write(&workdir, "class/4", &[("main.c", HELLO), ("solver.rkt", "#lang racket")]);
    write(&workdir, "class/5", &[("word.c", &needs_flag)]);
    write(&workdir, "class/6", &[("word.c", &winner()), ("Makefile", "")]);
    write(&workdir, "class/7", &[("word.cpp", &sample("cpp/skeleton/word.cpp")), ("hw.ipynb", "{}")]);
    write(&workdir, "class/8", &[("word.c", &format!("{} // table.bin", winner()))]);
    workdir.write("class/8/table.bin", vec![0; 33 << 20]);
    let rows = grade(&workdir);
    is_held(&rows[8], "not given table.bin");
    let reasons = ["only hw.ipynb", "1.rkt: not a program", "Makefile is not run", "CMakeLists.txt", "solver.rkt"];
    rows.iter().zip(reasons).for_each(|(row, reason)| is_held(row, reason));
    assert!(rows[..3].iter().all(|row| row["verdict"] == "CE"));
    is_marked(&rows[5], "CE", "word.c");
    is_marked(&rows[6], "AC", "word.c");
    is_held(&rows[7], "unchanged skeleton");
}

#[test]
fn a_starter_is_held_in_an_assignment_only() {
    let workdir = Workdir::new();
    let starter = sample("c/word.c");
    let disguised = format!("/* By me */ {}// The end", starter.replace("    ", "\t").replace('\n', "\r\n"));
    workdir.write("class/0.c", &disguised);
    write(&workdir, "class/1", &[("mine.c", &disguised), ("main.c", HELLO)]);
    workdir.write("class/2.c", format!("{starter}int mine;"));
    assert!(grade(&workdir).iter().all(|row| row["review"].is_null()));

    workdir.write("referee.toml", ASSIGNMENT);
    let rows = graded(&workdir, &format!("--json --regrade all {}", sandbox()));
    is_held(&rows[0], "0.c is the referee's own starter");
    is_held(&rows[1], "mine.c is the referee's own starter");
    is_marked(&rows[2], "AC", "2.c");
}

#[test]
fn main_runs_the_file_that_it_names_or_nothing() {
    let workdir = Workdir::new();
    write(&workdir, "hw", &[("word.c", &winner()), ("old/word.c", &loser()), ("idle.c", PASSER)]);
    workdir.play(&["--main", "word.c", "hw"]).has_verdict("AC");
    workdir.play(&["--main", "old/word.c", "hw"]).has_verdict("PA");
    assert_eq!(workdir.play(&["--main", "IDLE", "hw"]).has_verdict("PA").json()["entry"], "idle.c");
    workdir.play(&["--main", "nosuch.c", "hw"]).refuses("no program named nosuch.c");
}

#[test]
fn another_games_solver_does_not_take_the_place_of_a_skeleton() {
    let workdir = Workdir::new();
    write(&workdir, "hw", &[("word.c", &winner()), ("boggle.c", PASSER)]);
    assert_eq!(workdir.run("--game boggle --cases 1 --rounds 1 --json hw").json()["entry"], "boggle.c");
}

#[test]
fn each_repair_is_reported_and_costs_no_mark() {
    let workdir = Workdir::new();
    let stock = "#pragma once\r\n#include \"targetver.h\"\r\n#include <stdio.h>\r\n#include <tchar.h>\r\n";
    let wide: Vec<u8> = format!("\u{feff}{stock}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let main = "#include \"stdafx.h\"\nint _tmain(int count, _TCHAR* words[]) { puts(\"GUESS only\"); return 0; }";
    write(&workdir, "class/0", &[("word.c.txt", &winner())]);
    workdir.write("class/1.c.txt", winner());
    let parts = [("hw.cpp", main), ("stdafx.cpp", "#include \"stdafx.h\""), ("targetver.h", "#include <SDKDDKVer.h>")];
    write(&workdir, "class/2", &parts);
    workdir.write("class/2/stdafx.h", wide);
    workdir.write("class/3.cpp", main);
    workdir.write("class/4.c", format!("#include \"pch.h\"\n{}", winner()));
    workdir.write("class/5.c", winner().replace("{ ", "{\u{a0}"));
    write(&workdir, "class/6", &[("word.c", &winner()), ("notes.c", "to do")]);
    let reads_helper = solver(r#"puts(fopen("helper.dat", "r") ? "PASS" : "GUESS only");"#);
    write(&workdir, "class/7", &[("word.c", &reads_helper)]);
    std::fs::copy(which::which("true").unwrap(), workdir.path("class/7/helper.dat")).unwrap();
    workdir.write("class/8.c", winner());
    let rows = grade(&workdir);
    let repairs = ["word.c.txt", "1.c.txt", "tchar.h", "stdafx.h", "pch.h", "no-break", "notes.c", "helper.dat"];
    for (row, repair) in rows.iter().zip(repairs) {
        assert!(
            row["verdict"] == "AC" && row["review"].is_null() && row["repairs"].to_string().contains(repair),
            "{row}"
        );
    }
    assert!(rows[8]["repairs"].is_null());
    assert!(workdir.play(&["class/4.c"]).has_verdict("AC").stderr.contains("supplied Visual Studio's pch.h"));
}

#[test]
fn a_limit_on_code_does_not_change_the_file() {
    if has_tool("python3") {
        let workdir = Workdir::new();
        let judge = "import sys\nprint(4, flush=True)\nsys.exit(42 if sys.stdin.readline().strip() == '8' else 43)";
        let manifest = "validation: custom interactive\nlimits:\n  code: 128\n";
        let tests = [("data/secret/1.in", ""), ("data/secret/1.ans", ""), (".timelimit", "10")];
        write(&workdir, "p", &[("problem.yaml", manifest), ("output_validators/v/v.py", judge)]);
        write(&workdir, "p", &tests);
        write(&workdir, "mine", &[("gen.py", "x = 1"), ("solver.py", "print(2 * int(input()))")]);
        assert_eq!(workdir.run("--problem p --json mine").exits(0).json()["entry"], "solver.py");
    }
}

#[test]
fn the_teachers_choice_comes_before_main_and_ends_the_review() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", format!("{ASSIGNMENT}main = 'solver'"));
    write(&workdir, "class/0", &[("solver.c", &loser()), ("final.c", &winner())]);
    write(&workdir, "class/1", &[("a.c", &loser()), ("b.c", &winner())]);
    write(&workdir, "class/2", &[("a.c", &winner())]);
    let options = format!("--json {}", sandbox());
    is_held(&graded(&workdir, &options)[1], "no program named solver");
    workdir.write("out/decisions.toml", "['0']\nmain = 'final.c'\n['1']\nmain = 'b.c'\n['2']\nmain = 'typo.c'\n");
    let rows = graded(&workdir, &options);
    is_marked(&rows[0], "AC", "final.c");
    is_marked(&rows[1], "AC", "b.c");
    is_held(&rows[2], "no program named typo.c");
    assert!(rows[2]["cases"][0]["explanation"]["again"].as_str().unwrap().contains("--main typo.c"));
}

#[test]
fn the_teachers_choice_is_for_the_part_whose_file_was_in_question() {
    let workdir = Workdir::new();
    let part = |name| format!("[[part]]\nname = '{name}'\npoints = 1\nmain = '{name}'\n");
    workdir.write("referee.toml", format!("{ASSIGNMENT}{}{}", part("first"), part("second")));
    write(&workdir, "class/0", &[("first.c", &winner()), ("misnamed.c", &winner())]);
    let options = format!("--json {}", sandbox());
    is_held(&graded(&workdir, &options)[0], "no program named second");
    workdir.write("out/decisions.toml", "['0']\nmain = 'misnamed.c'\n");
    is_marked(&graded(&workdir, &options)[0], "AC", "first.c, misnamed.c");
}
