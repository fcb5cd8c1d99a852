//! Which of a student's versions counts when a grade folder is graded again.

use serde_json::{Value, json};

use crate::common::course::{files, zipped};
use crate::common::{Ran, Workdir};

const RIGHT: &str = "#include <stdio.h>\nint main(void) { getchar(); puts(\"GUESS 4*6\"); }\n";
const WRONG: &str = "#include <stdio.h>\nint main(void) { getchar(); puts(\"PASS\"); }\n";

fn grade(workdir: &Workdir, options: &str) -> Ran {
    workdir.run(&format!("grade --game 24 --hand '4 6' --time-limit 9 --no-sandbox --json --out r {options}"))
}

fn rows(ran: Ran) -> Value {
    let row = |each: &Value| json!([each["name"], each["score"], each["late"]]);
    ran.exits(0).json()["submissions"].as_array().unwrap().iter().map(row).collect()
}

fn download(workdir: &Workdir, name: &str, uploads: &[(&str, &str)]) {
    workdir.write(name, zipped(&files(uploads)));
}

#[test]
fn a_second_file_of_a_student_leaves_no_stale_row_and_the_gradebook_asks_which_counts() {
    for input in ["class", "class.zip"] {
        let workdir = Workdir::new();
        let mut class = files(&[("ann.c", WRONG), ("bo.c", RIGHT)]);
        let mut graded = Vec::new();
        for added in [Vec::new(), files(&[("ann.cpp", RIGHT)])] {
            class.extend(added);
            class.iter().for_each(|(name, text)| _ = workdir.write(&format!("class/{name}"), text));
            workdir.write("class.zip", zipped(&class));
            graded.push(rows(grade(&workdir, input)));
        }
        assert_eq!(graded[1], json!([["ann.cpp", 100.0, null], ["bo", 100.0, null], ["ann.c", 0.0, null]]));
        workdir.write("roster.csv", "login,mark\nann,\nbo,\n");
        let gradebook = "report --format gradebook --roster roster.csv r";
        let refusal = workdir.run(gradebook).exits(2).stderr;
        assert!(refusal.contains("both fit the student ann"), "{refusal}");
        workdir.write("r/decisions.toml", refusal.split_once('\n').unwrap().1.replacen("# ", "", 1));
        assert_eq!(workdir.run(gradebook).exits(0).stdout, "login,mark\nann,100.00\nbo,100.00\n");
    }
}

#[test]
fn the_first_download_takes_nobody_back_unless_the_teacher_says_so() {
    for (late_source, late_score) in [(RIGHT, 100.0), (WRONG, 0.0)] {
        let workdir = Workdir::new();
        download(&workdir, "first.zip", &[("doe_11_501_a.c", WRONG)]);
        download(&workdir, "late.zip", &[("doe_LATE_11_502_a-1.c", late_source)]);
        grade(&workdir, "first.zip").exits(0);
        grade(&workdir, "late.zip").exits(0);
        for options in ["first.zip", "--regrade failed first.zip", "--regrade all --prune first.zip"] {
            let ran = grade(&workdir, options);
            assert!(ran.stderr.contains("doe keeps a newer upload") && ran.stderr.contains("--revert doe"), "{ran:?}");
            assert_eq!(rows(ran), json!([["doe", late_score, true]]));
            assert_eq!(workdir.read("r/uploads/doe/a.c"), late_source);
        }
        grade(&workdir, "--revert roe first.zip").refuses("no submission has the name or id \"roe\"");
        assert_eq!(rows(grade(&workdir, "--revert doe first.zip")), json!([["doe", 0.0, false]]));
    }
}

#[test]
fn a_file_that_is_put_back_counts_but_an_older_folder_does_not() {
    let workdir = Workdir::new();
    for (source, score) in [(WRONG, 0.0), (RIGHT, 100.0), (WRONG, 0.0)] {
        workdir.write("class/ann.c", source);
        assert_eq!(rows(grade(&workdir, "class")), json!([["ann", score, null]]));
    }
    workdir.write("late/ann.c", format!("{RIGHT}\n"));
    for input in ["late", "class", "class"] {
        assert_eq!(rows(grade(&workdir, input)), json!([["ann", 100.0, null]]));
    }
}

#[test]
fn a_student_whose_name_changed_in_canvas_is_the_same_student() {
    let workdir = Workdir::new();
    download(&workdir, "first.zip", &[("doejane_11_501_a.c", WRONG)]);
    download(&workdir, "late.zip", &[("roejane_LATE_11_502_a.c", RIGHT)]);
    grade(&workdir, "first.zip").exits(0);
    for input in ["late.zip", "first.zip"] {
        assert_eq!(rows(grade(&workdir, input)), json!([["doejane", 100.0, true]]));
    }
}

#[test]
fn a_mended_upload_has_no_mark_until_it_is_graded() {
    let workdir = Workdir::new();
    download(&workdir, "first.zip", &[("doe_11_501_a.c", WRONG), ("roe_12_502_a.c", WRONG)]);
    grade(&workdir, "first.zip").exits(0);
    workdir.write("r/uploads/doe/a.c", RIGHT);
    for (decision, score) in [("mark = 0", json!(0.0)), ("", Value::Null), ("accept = true", Value::Null)] {
        workdir.write("r/decisions.toml", format!("[doe]\n{decision}"));
        let reported = rows(workdir.run("report --format json r"));
        assert!(reported.as_array().unwrap().contains(&json!(["doe", score, false])), "{reported}");
    }
    let marks = json!([["doe", 100.0, false], ["roe", 0.0, false]]);
    assert_eq!(rows(grade(&workdir, "first.zip")), marks);
    assert_eq!(rows(workdir.run("report --format json r")), marks);
}

#[test]
fn a_mark_for_one_upload_is_not_given_to_the_next_until_the_teacher_says_so() {
    let workdir = Workdir::new();
    download(&workdir, "first.zip", &[("doe_11_501_a.c", WRONG)]);
    download(&workdir, "again.zip", &[("doe_LATE_11_502_a.c", WRONG)]);
    download(&workdir, "fixed.zip", &[("doe_LATE_11_503_a.c", RIGHT)]);
    download(&workdir, "last.zip", &[("doe_LATE_11_504_a.c", &format!("{WRONG}\n"))]);
    let score = |ran: Ran| rows(ran)[0][1].clone();
    let decide = |lines: &str| {
        workdir.write("r/decisions.toml", format!("[doe]\n{lines}"));
        score(workdir.run("report --format json r"))
    };
    grade(&workdir, "first.zip").exits(0);
    assert_eq!(decide("mark = 40"), 40.0);
    assert_eq!(score(grade(&workdir, "again.zip")), 40.0);
    assert_eq!(score(grade(&workdir, "fixed.zip")), Value::Null);

    let held = grade(&workdir, "fixed.zip").exits(0).json();
    let review = held["submissions"][0]["review"].as_str().unwrap();
    let confirmed = format!("mark = 40\nupload = '{}'", review.split('"').nth(1).unwrap());
    assert_eq!(decide("mark = 40\naccept = true"), Value::Null);
    assert_eq!(decide("adjust = -5"), 95.0);
    assert_eq!(decide("mark = 90"), 90.0);
    assert_eq!(decide(&confirmed), 40.0);
    assert_eq!(score(grade(&workdir, "fixed.zip")), 40.0);
    assert_eq!(score(grade(&workdir, "last.zip")), Value::Null);
}

#[test]
fn an_accept_does_not_end_the_review_of_a_later_upload() {
    let workdir = Workdir::new();
    workdir.write("class/ann/a.ipynb", "{}");
    grade(&workdir, "class").exits(0);
    workdir.write("r/decisions.toml", "[ann]\naccept = true");
    assert_eq!(rows(grade(&workdir, "class")), json!([["ann", 0.0, null]]));
    workdir.write("class/ann/a.ipynb", "{\"cells\": []}");
    assert_eq!(rows(grade(&workdir, "class")), json!([["ann", null, null]]));
    workdir.write("class/ann/a.c", RIGHT);
    assert_eq!(rows(grade(&workdir, "class")), json!([["ann", 100.0, null]]));
}

#[test]
fn the_later_attempt_counts_in_whatever_order_the_downloads_are_graded() {
    for (old, new, id) in [
        ("doe_11_9001_a.c", "doe_11_9500_a-1.c", "11"),
        ("HW_jd_attempt_2026-06-01-10-00-00_a.c", "HW_jd_attempt_2026-06-05-10-00-00_a.c", "jd"),
    ] {
        let workdir = Workdir::new();
        download(&workdir, "old.zip", &[(old, WRONG)]);
        download(&workdir, "new.zip", &[(new, RIGHT)]);
        let score = |options: &str| rows(grade(&workdir, options))[0][1].clone();
        assert_eq!(["new.zip", "old.zip", &format!("--regrade {id} new.zip")].map(score), [100.0; 3]);
        assert_eq!([&format!("--revert {id} old.zip"), "new.zip", "old.zip"].map(score), [0.0; 3]);
        workdir.run("report --format csv --force --out old.zip r").refuses("is an input");
    }
}

#[test]
fn files_without_a_date_that_replace_others_are_pointed_out() {
    let workdir = Workdir::new();
    workdir.write("one/ann.c", RIGHT);
    workdir.write("other/ann.c", WRONG);
    let warns = |input: &str| grade(&workdir, input).exits(0).stderr.contains("ann has other files than before");
    assert_eq!(["one", "other", "other"].map(warns), [false, true, false]);
}

#[test]
fn a_lone_blackboard_upload_is_split_as_the_first_download_was() {
    let workdir = Workdir::new();
    let name = |user: &str, day: u8| format!("HW 3_{user}_attempt_2026-06-0{day}-10-00-00_a.c");
    download(&workdir, "first.zip", &[(&name("a_b", 1), WRONG), (&name("b", 1), WRONG)]);
    download(&workdir, "late.zip", &[(&name("a_b", 5), RIGHT)]);
    grade(&workdir, "first.zip").exits(0);
    assert_eq!(rows(grade(&workdir, "late.zip")), json!([["a_b", 100.0, null], ["b", 0.0, null]]));
}

#[test]
fn new_cases_are_announced_once() {
    let workdir = Workdir::new();
    let announces = |source: &str| {
        workdir.write("class/ann.c", source);
        let ran = workdir.run("grade --game 24 --cases 1 --rounds 1 --no-sandbox --out r class");
        ran.exits(0).stderr.contains("new cases are dealt")
    };
    assert_eq!([RIGHT, WRONG, WRONG].map(announces), [false, true, false]);
}

#[test]
fn a_mark_for_another_upload_is_confirmed_with_the_line_that_the_review_offers() {
    let workdir = Workdir::new();
    workdir.write("class/ann.c", WRONG);
    grade(&workdir, "class").exits(0);
    workdir.write("r/decisions.toml", "[ann]\nmark = 40\n");
    workdir.write("class/ann.c", RIGHT);
    workdir.write("class.json", grade(&workdir, "class").exits(0).stdout);
    for results in ["r", "class.json"] {
        let shown = workdir.report(&format!("--submission ann {results}"));
        assert!(shown.contains("your teacher has yet to look") && !shown.contains("upload ="), "{shown}");
    }
    workdir.run("report --format csv --force --out r/decided-uploads.json r").refuses("is an input");

    let review = workdir.report("r");
    assert!(!review.contains("[\"ann\"]") && !review.contains("# mark"), "{review}");
    let line = review.lines().find_map(|line| line.split_once("add the line: upload")).unwrap().1;
    workdir.write("r/decisions.toml", format!("[ann]\nmark = 40\nupload{line}\n"));
    assert_eq!(rows(workdir.run("report --format json r")), json!([["ann", 40.0, null]]));
}

#[test]
fn an_older_download_in_the_place_of_a_newer_one_counts_only_with_revert() {
    let (first, stray) = (("doe_11_501_a.c", RIGHT), ("doe_11_502_b.c", "int main(void) {}\n"));
    for input in ["unpacked", "all.zip"] {
        let workdir = Workdir::new();
        [first, stray].iter().for_each(|(name, text)| _ = workdir.write(&format!("unpacked/{name}"), text));
        download(&workdir, "all.zip", &[first, stray]);
        grade(&workdir, input).exits(0);
        std::fs::remove_file(workdir.path("unpacked/doe_11_502_b.c")).unwrap();
        download(&workdir, "all.zip", &[first]);
        assert!(grade(&workdir, input).exits(0).stderr.contains("keeps a newer upload"));
        assert!(workdir.path("r/uploads/doe/b.c").exists());
        grade(&workdir, &format!("--revert doe {input}")).exits(0);
        assert!(!workdir.path("r/uploads/doe/b.c").exists());
    }
}
