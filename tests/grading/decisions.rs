//! Review, and the teacher's `decisions.toml`.

use serde_json::{Value, json};

use crate::common::{Ran, Workdir};

const ASSIGNMENT: &str =
    "game = '24'\nfind = 'one'\nhand = ['4 6', '3 8']\ntime-limit = 9\n[[part]]\nname = 'all'\npoints = 20\n";
const GRADE: &str = "grade --no-sandbox --out results class";

/// A solver in C that makes these moves after reading a line.
fn solver(moves: &str) -> String {
    format!("#include <stdio.h>\nint main(void) {{ getchar(); puts(\"{moves}\"); }}\n")
}

/// `ada` and `twin` earn 20 with the same file, `bo` has two solvers that differ, and `cy` has no program.
fn graded_class() -> Workdir {
    let workdir = Workdir::new();
    let both = solver(r"GUESS 4*6\nGUESS 3*8");
    workdir.write("referee.toml", ASSIGNMENT);
    ["ada/a.c", "twin/a.c", "bo/second.c"].iter().for_each(|file| _ = workdir.write(&format!("class/{file}"), &both));
    workdir.write("class/bo/first.c", solver(r"GUESS 4*6\nPASS"));
    workdir.write("class/cy/solver.ipynb", "{}");
    workdir.run(GRADE).exits(0);
    workdir
}

fn marks(ran: Ran) -> Value {
    let row = |each: &Value| json!([each["name"], each["rank"], each["score"], each["review"].is_string()]);
    ran.exits(0).json()["submissions"].as_array().unwrap().iter().map(row).collect()
}

fn reported(workdir: &Workdir) -> Value {
    marks(workdir.run("report --format json results"))
}

#[test]
fn every_report_lists_those_held_first_with_lines_that_can_be_pasted() {
    let workdir = graded_class();
    let held =
        json!([["ada", 1, 20.0, false], ["twin", 1, 20.0, false], ["bo", null, null, true], ["cy", null, null, true]]);
    assert_eq!(reported(&workdir), held);
    for format in ["text", "html", "junit", "csv"] {
        let report = workdir.run(&format!("report --format {format} results")).exits(0).stdout;
        let (lines, first_marked) = (report.find("# main = ").expect(format), report.find("twin").expect(format));
        assert!(lines < first_marked, "{report}");
    }
    workdir.run("report --format xlsx --out marks.xlsx results").exits(0);
    let mut workbook = zip::ZipArchive::new(std::fs::File::open(workdir.path("marks.xlsx")).unwrap()).unwrap();
    let strings = std::io::read_to_string(workbook.by_name("xl/sharedStrings.xml").unwrap()).unwrap();
    assert!(strings.contains("[\"bo\"]\n# main = "), "{strings}");
    let text = workdir.run("report results").exits(0).stdout;
    assert!(text.contains("Identical uploads, each marked as usual: ada, twin"), "{text}");
    let lines: Vec<&str> = text.lines().filter(|line| line.starts_with(['#', '['])).collect();
    workdir.write("results/decisions.toml", lines.join("\n"));
    assert_eq!(reported(&workdir), held);
    workdir.write("results/decisions.toml", lines.join("\n").replace("# main = \"second", "main = \"second"));
    assert_eq!(marks(workdir.run(&format!("{GRADE} --json")))[1], json!(["bo", 1, 20.0, false]));
}

#[test]
fn decisions_change_marks_survive_regrading_and_show_in_feedback() {
    let workdir = graded_class();
    let decisions = "[ada]\nadjust = -5\nnote = 'Two <b>days</b> late'\n[twin]\nadjust = -50\n\
                     [bo]\nmark = 17.5\nadjust = 1\n[cy]\naccept = true\n";
    workdir.write("results/decisions.toml", decisions);
    let decided =
        json!([["bo", 1, 18.5, false], ["ada", 2, 15.0, false], ["cy", 3, 0.0, false], ["twin", 3, 0.0, false]]);
    assert_eq!(reported(&workdir), decided);
    let ran = workdir.run(&format!("{GRADE} --json --regrade all"));
    workdir.write("class.json", &ran.stdout);
    assert_eq!(marks(ran), decided);
    assert_eq!(marks(workdir.run("report --format json class.json")), decided);
    assert_eq!(workdir.read("results/decisions.toml"), decisions);

    workdir.run("report --format feedback --out pages results").exits(0);
    let page = workdir.read("pages/ada/feedback.html");
    for shown in ["adjusted the mark by -5", "The cases earned 20", "Two &#60;b&#62;days", "score 15.00 of 20"] {
        assert!(page.contains(shown), "{shown}");
    }
    assert!(!page.contains("twin") && !workdir.read("pages/twin/feedback.html").contains("days"));
}

#[test]
fn a_chosen_file_gives_no_mark_until_it_has_been_played() {
    let workdir = graded_class();
    let bo = |class: Value| class.as_array().unwrap().iter().find(|row| row[0] == "bo").unwrap()[2].clone();
    for (main, mark) in [("first.c", json!(10.0)), ("second.c", json!(20.0)), ("third.c", json!(null))] {
        workdir.write("results/decisions.toml", format!("[bo]\nmain = '{main}'\n"));
        assert_eq!(bo(reported(&workdir)), Value::Null);
        assert_eq!(bo(marks(workdir.run(&format!("{GRADE} --json")))), mark);
        assert_eq!(bo(reported(&workdir)), mark);
    }
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let workdir = graded_class();
    for (decisions, cause) in [
        (
            "[bo]\naccept = true\n[adda]\nmark = 1",
            "line 3: no submission has the name or id \"adda\"; the nearest is \"ada\"",
        ),
        ("[bo]\nmarks = 1", "line 2: unknown key `marks`; did you mean `mark`?"),
        ("mark = 1", "line 1: invalid type: integer `1`, expected a submission's name"),
        ("[bo]\nmark = 85", "line 1: the mark 85 is over the 20 points"),
        ("[bo]\nmark = nan", "line 1: `mark` must be a number"),
        ("[bo]\nmark = 1\n[bo]\nmark = 2", "line 3: duplicate key: a submission has only one entry"),
        ("[bo]\nstudent = [true]", "line 1: `student` must be"),
    ] {
        workdir.write("results/decisions.toml", decisions);
        for command in ["report results", GRADE] {
            workdir.run(command).refuses(&format!("decisions.toml: {cause}"));
        }
    }
}

#[test]
fn decisions_under_another_name_or_in_another_place_are_refused() {
    let workdir = graded_class();
    for file in ["results/decisions.toml.txt", "results/Decision.toml", "results/decisions.txt", "decisions.toml"] {
        let path = workdir.write(file, "[ada]\nadjust = -5\n");
        for command in ["report results", GRADE] {
            let refusal = workdir.run(command).exits(2).stderr;
            assert!(refusal.contains(&format!("{file} is not read")), "{refusal}");
            assert!(refusal.contains("belong in results/decisions.toml"), "{refusal}");
        }
        std::fs::remove_file(path).unwrap();
    }
    for file in ["results/decisions.toml", "results/decisions.toml.bak", "results/decisions.txt", "decisions.toml"] {
        workdir.write(file, "[ada]\nadjust = -5\n");
    }
    assert_eq!(reported(&workdir)[1], json!(["ada", 2, 15.0, false]));
}

#[test]
fn an_earlier_accept_does_not_give_an_edited_upload_its_old_score_in_a_contest() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.write("class/Ada_1_assignsubmission_file/a.c", solver(r"GUESS 4*6\nGUESS 3*8"));
    workdir.run(&format!("{GRADE} --contest")).exits(0);
    workdir.write("results/decisions.toml", "[Ada]\naccept = true\n");
    assert_eq!(reported(&workdir), json!([["Ada", 1, 20.0, false]]));

    workdir.write("results/uploads/Ada/a.c", solver(r"PASS\nPASS"));
    let held = json!([["Ada", null, null, true]]);
    let saved = workdir.run("report --format json results");
    workdir.write("saved.json", &saved.stdout);
    assert_eq!(marks(saved), held);
    assert_eq!(marks(workdir.run("report --format json saved.json")), held);
}

#[test]
fn a_report_is_replaced_after_a_decision_unless_it_was_edited() {
    let workdir = graded_class();
    workdir.write("roster.csv", "login,mark\nada,\n");
    for format in ["csv", "text", "gradebook --roster roster.csv"] {
        let report = format!("report --format {format} --out marks results");
        workdir.write("results/decisions.toml", "");
        workdir.run(&format!("{report} --force")).exits(0);
        workdir.write("results/decisions.toml", "[ada]\nmark = 17.25");
        workdir.run(&report).exits(0);
        let edited = workdir.read("marks").replace("17.25", "18.25");
        workdir.write("marks", &edited);
        workdir.run(&report).refuses("--force");
        assert!(edited.contains("18.25") && workdir.read("marks") == edited, "{format}");
    }
}

#[test]
fn no_marks_are_returned_by_points_that_have_changed() {
    let workdir = graded_class();
    workdir.write("roster.csv", "login,mark\nada,\n");
    workdir.write("referee.toml", ASSIGNMENT.replace("points = 20", "points = 30"));
    let gradebook = "report --format gradebook --roster roster.csv results";
    for command in [gradebook, "report --submission ada results"] {
        workdir.run(command).refuses("has changed the points or the scoring of the part all");
    }
    workdir.run(GRADE).exits(0);
    assert_eq!(workdir.run(gradebook).exits(0).stdout, "login,mark\nada,30.00\n");
}
