//! Whose mark a submission is: in the gradebook, in feedback and in the CSV.

use serde_json::{Value, json};

use super::{fill, submission, workdir_with};
use crate::common::course::{files, zipped};

const CANVAS: &str = "Student,ID,Section,HW (7)\n    Points Possible,,,20.00\n";
const MOODLE: &str = "Identifier,Full name,Status,Group,Grade,Maximum Grade\n";

/// A submission with full marks from a course system.
fn from(system: &str, name: &str, id: &str) -> Value {
    with(submission(name, Some(id), "AC", 100.0), "system", json!(system))
}

fn folder(name: &str) -> Value {
    submission(name, None, "AC", 100.0)
}

fn with(mut submission: Value, field: &str, value: Value) -> Value {
    submission[field] = value;
    submission
}

/// The cells in which `roster` has a `*` get the mark, and no others.
#[track_caller]
fn assert_marks(roster: &str, class: &[Value], mark: &str) -> String {
    let ran = fill(&roster.replace('*', ""), class, "").exits(0);
    assert_eq!(ran.stdout, roster.replace('*', mark));
    ran.stderr
}

#[test]
fn the_roster_settles_a_canvas_name_with_two_readings() {
    let team = [with(from("canvas", "team_2", "103"), "other_id", json!("2"))];
    assert_marks(&format!("{CANVAS}S1,2,A,\nS2,103,A,*\n"), &team, "20.00");
    assert_marks(&format!("{CANVAS}\"Am, Te\",2,A,*\nS2,103,A,\n"), &team, "20.00");
    fill(&format!("{CANVAS}S1,2,A,\n"), &team, "")
        .refuses("\n[\"team_2\"]\nstudent = \"\"  # It has files whose names");

    let doe = [with(from("canvas", "doejane", "700"), "other_id", json!("9001"))];
    assert_marks(&format!("{CANVAS}\"Doe, Jane\",700,A,*\nS2,9001,A,\n"), &doe, "20.00");
    fill(&format!("{CANVAS}S1,700,A,\nS2,9001,A,\n"), &doe, "").refuses("S1 (700), S2 (9001)");
}

#[test]
fn a_number_from_an_earlier_release_or_another_system_needs_the_name_to_agree() {
    let roster = format!("{CANVAS}\"Doe, Jane\",2,A,*\n");
    assert_marks(&roster, &[submission("doejane", Some("2"), "AC", 100.0)], "20.00");
    assert_marks(&roster, &[from("canvas", "redteam", "2")], "20.00");
    assert_marks(&format!("{roster}Al Roe,9,A,\n"), &[from("moodle", "Jane Doe", "9")], "20.00");
    let roster = roster.replace('*', "");
    fill(&roster, &[submission("team", Some("2"), "AC", 100.0)], "").refuses("a student with another name");
    fill(&roster, &[from("moodle", "Al Roe", "2")], "").refuses("none of its students");
}

const GROUPS: &str = "\
Participant 10,S1,Submitted for grading - 2 days 3 hours late -  - ,Red & Blue,*,20
Participant 11,S2,Submitted for grading - Extension granted until: 3 May - ,Red & Blue,*,20
Participant 12,S3,No submission - Assignment is overdue by: 4 days,Idle,,20
Participant 13,S4,Submitted for grading,Group 1-1,*,20
Participant 14,S5,No submission,Group 11,,20
Participant 15,S6,Submitted for grading,a_b: c,*,20
";

fn groups() -> [Value; 3] {
    [from("moodle", "Red amp; Blue", "12"), from("moodle", "Group 1-1", "14"), from("moodle", "a b c", "10")]
}

#[test]
fn a_moodle_group_finds_its_members_and_nobody_else() {
    let notes = assert_marks(&format!("{MOODLE}{GROUPS}"), &groups(), "20.00");
    assert!(notes.ends_with("Late, and marked without a penalty:\n  S1 (10)\n"), "{notes}");
    let german = format!("ID,Name,Status,Gruppe,Bewertung,Bestwertung\n{GROUPS}");
    let notes =
        assert_marks(&german.replace("Participant ", "Teilnehmer/in").replace(" late", " später"), &groups(), "20.00");
    assert!(notes.contains("Perhaps late") && notes.contains("S1 (10): Submitted"), "{notes}");
    // A Mac stores an accent apart from its letter.
    let roster = format!("{MOODLE}Participant 10,Zoë,Submitted,Grün,*,20\n");
    assert_marks(&roster, &[from("moodle", "Gru\u{308}n", "7")], "20.00");
    assert_marks(&roster, &[from("moodle", "Zoe\u{308}", "10")], "20.00");
    // Before Moodle 4.1, each member had a copy of the group's upload.
    let roster = format!("{MOODLE}Participant 10,Al Roe,Submitted,Red,*,20\n");
    assert_marks(&roster, &[from("moodle", "Red-Al Roe", "10")], "20.00");

    let roster = format!("{MOODLE}{}", GROUPS.replace('*', ""));
    fill(&roster.replace("Red & Blue", "Green"), &groups(), "").refuses("may be a group's: S3 (12)");
    fill(&roster.replace("Idle", "Red & Blue"), &groups(), "").refuses("fits several groups");
    fill(&roster.replace("Group 11", "Group: 1-1"), &groups(), "").refuses("fits several groups");
    let without_groups = "Identifier,Full name,Grade,Maximum Grade\nParticipant 12,S3,,20\n";
    fill(without_groups, &groups(), "").refuses("[\"Red amp; Blue\"]\nstudent = ");
}

#[test]
fn the_teachers_word_overrides_all_pairing() {
    let roster = "Student,ID,SIS Login ID,HW (7)\nPoints Possible,,,20\nA,1,a@x.edu,*\nB,2,b@x.edu,*\nC,3,c@x.edu,\n";
    let team = |students| with(from("canvas", "team", "3"), "students", students);
    let own = with(submission("b", Some("2"), "WA", 0.0), "system", json!("canvas"));
    let notes = assert_marks(roster, &[team(json!(["1", "B@x.edu"])), own], "20.00");
    assert!(notes.contains("another submission:\n  b (2)"), "{notes}");
    let roster = roster.replace('*', "");
    fill(&roster, &[team(json!(["1", "zed"]))], "").refuses("gives \"team\" to \"zed\", who is not in the roster");
    fill(&roster, &[team(json!(["1"])), with(folder("x"), "students", json!(["a"]))], "").refuses("both fit");
}

#[test]
fn a_held_submission_leaves_its_cell_alone_and_is_named_first() {
    let held = with(with(from("canvas", "b", "2"), "review", json!("no program")), "score", Value::Null);
    let class = [from("canvas", "a", "1"), held];
    let notes = assert_marks(&format!("{CANVAS}A,1,A,*\nB,2,A,\nC,3,A,\n"), &class, "20.00");
    assert_eq!(notes.lines().nth(2), Some("  B (2): no program"));
}

#[test]
fn a_column_that_holds_other_marks_is_filled_only_when_it_is_named() {
    let class = [from("canvas", "a", "1")];
    for rows in ["A,1,A,18.00\n", "A,1,A,\nB,2,A,0\n"] {
        fill(&format!("{CANVAS}{rows}"), &class, "").refuses("already holds marks");
        assert!(fill(&format!("{CANVAS}{rows}"), &class, "--column HW").exits(0).stdout.contains("A,1,A,20.00\n"));
    }
    fill(&format!("{CANVAS}A,1,A,20\nB,2,A,EX\n"), &class, "").exits(0);
}

#[test]
fn folders_reach_a_plain_roster() {
    let classroom = "identifier,github_username,github_id,name,mark\nJane,jd42,1,,*\nal,roe-al,2,,*\nxy,zed,3,,\n";
    assert_marks(classroom, &["hw-3-jd42", "hw-3-roe-al", "hw-3-xy", "hw-3-mary-zed"].map(folder), "100.00");
    assert_marks("Name;E-mail;Grade\nJane Doe;jd42@x.edu;*\nAl Roe;ar@x.edu;\n", &[folder("hw3-jd42")], "100,00");
    assert_marks("id,name,mark\n1,Jane Doe,*\n2,Al Roe,\n", &[from("canvas", "doejane", "2")], "100.00");

    let added = fill("login,name\njd42,Jane\nar,Al\n", &[folder("jd42")], "--column hw3").exits(0);
    assert_eq!(added.stdout, "login,name,hw3\njd42,Jane,100.00\nar,Al,\n");
    fill("login\njd42\n", &[folder("jd42")], "--column login").refuses("says who the students are");
    fill("login\njane\n", &[folder("mary-jane")], "").refuses("none of its students");
    fill("id\n1\n2\n", &["team-1", "team-2"].map(folder), "").refuses("none of its students");
    fill("name\nAl Roe\nAl Roe\n", &[folder("roe_al")], "").refuses("fits several students");
}

#[test]
fn the_csv_has_ids_lateness_and_reviews_in_a_form_that_excel_keeps() {
    let held = with(with(from("canvas", "b", "8"), "review", json!("no program")), "score", Value::Null);
    let workdir = workdir_with("", &[with(from("canvas", "李雷", "007"), "late", json!(true)), held]);
    let table = "\u{feff}rank,name,verdict,score,case 1,reason,review,to_paste,remarks,id,late,entry,language\n\
        ,b,AC,,,no program,no program,\"[\"\"b\"\"]\n# mark = 100  # or any other mark\",,8,,,\n\
        1,李雷,AC,100,100,,,,,\"=\"\"007\"\"\",yes,,\n";
    assert_eq!(workdir.run("report --format csv class.json").exits(0).stdout, table);
    workdir.write("marks.csv", table.replace("100", "99"));
    workdir.run("report --format csv --out marks.csv class.json").refuses("or was edited");
    workdir.run("report --format csv --force --out marks.csv class.json").exits(0);
    assert_eq!(workdir.read("marks.csv"), table);
}

#[test]
fn a_groups_page_goes_to_each_member_and_is_never_addressed_to_its_own_number() {
    let class = [&groups()[..], &[folder("x_12_assignsubmission_file")]].concat();
    let workdir = workdir_with(format!("{MOODLE}{}", GROUPS.replace('*', "")), &class);
    let folders = |options: &str, out: &str| {
        workdir.run(&format!("report --format feedback {options} --out {out} class.json")).exits(0);
        let zip = zip::ZipArchive::new(std::fs::File::open(workdir.path(out)).unwrap()).unwrap();
        assert_eq!(zip.comment(), b"referee feedback");
        let mut names: Vec<_> = zip.file_names().map(|name| name.unwrap().replace("/feedback.html", "")).collect();
        names.sort();
        names
    };
    let stranger = "x 12 assignsubmission file";
    assert_eq!(folders("", "alone.zip"), ["Group 1-1 (14)", "Red amp; Blue (12)", "a b c (10)", stranger]);
    let members = ["S1_10", "S2_11", "S4_13", "S6_15"].map(|start| format!("{start}_assignsubmission_file"));
    assert_eq!(folders("--roster roster.csv", "members.zip"), [&members[..], &[stranger.into()]].concat());

    assert_eq!(folders("", "members.zip").len(), 4, "our own zip is replaced");

    // An earlier release addressed this page to the group's number.
    workdir.run("report --format feedback --out pages class.json").exits(0);
    let misaddressed = workdir.path("pages/Red_12_assignsubmission_file");
    std::fs::rename(workdir.path("pages/Red amp; Blue (12)"), &misaddressed).unwrap();
    workdir.write("pages/mine/feedback.html", "mine");
    workdir.run("report --format feedback --roster roster.csv --out pages class.json").exits(0);
    assert!(!misaddressed.exists() && workdir.read("pages/mine/feedback.html") == "mine");
    workdir.run("report --format feedback --submission 14 --roster roster.csv --out pages class.json").exits(0);
    let page = workdir.read("pages/S2_11_assignsubmission_file/feedback.html");
    assert!(page.contains("Red amp; Blue") && !page.contains("Group 1-1"));
    let table = workdir.run("report --format csv --roster roster.csv class.json").exits(0).stdout;
    assert!(table.contains(",12,yes,") && table.contains(",14,no,"), "{table}");
}

#[test]
fn feedback_replaces_nothing_but_feedback() {
    let workdir = workdir_with(CANVAS, &[folder("ada"), folder("bob")]);
    let download = zipped(&files(&[("ada/word.c", "")]));
    workdir.write("download.zip", &download);
    workdir.write("pages/bob/feedback.html", "mine");
    for out in ["download.zip", "pages", "class.json"] {
        workdir.run(&format!("report --format feedback --out {out} class.json")).refuses(out);
    }
    assert_eq!(std::fs::read(workdir.path("download.zip")).unwrap(), download);
    assert!(workdir.read("pages/bob/feedback.html") == "mine" && !workdir.path("pages/ada").exists());
    // A page of the last release has no digest, so it may have been edited.
    let page = "<!DOCTYPE html><header data-deal=\"\">referee · ";
    workdir.write("earlier.zip", zipped(&files(&[("ada/feedback.html", page)])));
    workdir.write("same/ada/feedback.html", page);
    workdir.write("outdated/eve/feedback.html", page);
    for out in ["earlier.zip", "same", "outdated"] {
        workdir.run(&format!("report --format feedback --out {out} class.json")).refuses("--force");
        workdir.run(&format!("report --format feedback --force --out {out} class.json")).exits(0);
    }
    assert!(!workdir.path("outdated/eve").exists());
}

#[test]
fn a_second_version_fits_its_student_only_beside_the_first() {
    let roster = "login,mark\nbo,\ned,\n";
    for second in ["bo (1)", "bo.py", "bo - Copy", "bo (2).tar.gz"] {
        fill(roster, &["bo", second].map(folder), "").refuses("both fit the student bo");
    }
    assert_marks("login,mark\nbo,\ned,*\n", &["bo.smith", "ed"].map(folder), "100.00");
}

#[test]
fn either_choice_between_a_groups_upload_and_a_members_own_loses_nobody() {
    let roster = "login,group,mark\nal,red,\nbo,red,\ncy,red,\n";
    let own = submission("al", None, "PA", 50.0);
    let choices = "[\"al\"]\n# student = [\"al\"]\n";
    let refusal = fill(roster, &[own.clone(), folder("red")], "").exits(2).stderr;
    assert!(refusal.contains(choices), "{refusal}");
    assert!(refusal.contains("[\"red\"]\n# student = [\"al\", \"bo\", \"cy\"]\n"), "{refusal}");
    let for_group = [own.clone(), with(folder("red"), "students", json!(["al", "bo", "cy"]))];
    assert_marks(&roster.replace(",\n", ",*\n"), &for_group, "100.00");
    let for_member = fill(roster, &[with(own, "students", json!(["al"])), folder("red")], "").exits(0);
    assert_eq!(for_member.stdout, "login,group,mark\nal,red,50.00\nbo,red,100.00\ncy,red,100.00\n");
}

#[test]
fn an_exact_login_outweighs_names_with_the_same_letters() {
    assert_marks("login,name,mark\nj.doe,J Doe,*\nj.doe2,J Doe,\n", &[folder("j.doe")], "100.00");
    fill("login,name\nada,Bo\nal,Ada\n", &[folder("ada")], "").refuses("fits several students");
}

#[test]
fn canvas_maximums_are_found_when_the_column_of_names_is_empty() {
    let roster = "Student,ID,Section,HW (7),Current Score\n,,,20.00,(read only)\n,1,A,*,\n";
    assert_marks(roster, &[from("canvas", "a", "1")], "20.00");
}

#[test]
fn the_columns_maximum_swallows_neither_a_teachers_mark_nor_a_penalty() {
    let decided = |measured: f64, score: f64, decision: Value| {
        let submission = with(with(folder("Al"), "score", json!(score)), "measured", json!(measured));
        [with(submission, "decision", decision)]
    };
    let (roster, bonus) = (format!("{CANVAS}Al,1,A,*\n"), decided(50.0, 110.0, json!({"mark": 110})));
    assert!(assert_marks(&roster, &bonus, "22.00").contains("Over the maximum"));
    assert_marks(&roster, &decided(130.0, 120.0, json!({"adjust": -10})), "18.00");
    fill(&format!("{MOODLE}Participant 1,Al,,,,20\n"), &bonus, "").refuses("Moodle takes no mark over the maximum");
}

#[test]
fn an_edited_page_is_not_replaced_and_no_page_lands_in_a_handout() {
    let workdir = workdir_with("", &[folder("ada")]);
    let feedback = |out: &str| workdir.run(&format!("report --format feedback --out {out} class.json"));
    feedback("pages").exits(0);
    let edited = workdir.read("pages/ada/feedback.html").replace("</main>", "<p>Well done!</p></main>");
    workdir.write("pages/ada/feedback.html", &edited);
    workdir.write("pages.zip", zipped(&files(&[("ada/feedback.html", &edited)])));
    ["pages", "pages.zip"].into_iter().for_each(|out| feedback(out).refuses("--force"));
    assert_eq!(workdir.read("pages/ada/feedback.html"), edited);

    workdir.run("export --format handout --game 24 handout").exits(0);
    ["handout/pages", "handout/pages.zip"].into_iter().for_each(|out| feedback(out).refuses("land in a handout"));
}
