//! What a teacher types or changes after the first grading.

use crate::common::Workdir;

const GRADE: &str = "grade --no-sandbox --out results class";
const ASSIGNMENT: &str = "game = '24'\ncases = 1\nrounds = 1\n[[part]]\nname = 'exam'\npoints = 10\n";
const PASSER: &str = "echo PASS; cat >/dev/null";

#[test]
fn a_name_can_be_typed_with_composed_accents() {
    let (stored, typed) = ("Zoe\u{308}", "Zo\u{eb}");
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.script(&format!("class/{stored}"), PASSER);
    workdir.run(GRADE).exits(0);
    workdir.write("results/decisions.toml", format!("['{typed}']\nmark = 7"));
    assert!(workdir.report(&format!("--submission {typed} results")).contains("score 7.00 of 10"));
    workdir.run(&format!("{GRADE} --regrade {typed} --revert {typed}")).exits(0);
}

#[test]
fn no_report_for_students_shows_a_part_that_was_hidden_after_grading() {
    let workdir = Workdir::new();
    let grade = format!("{GRADE} --problem hw");
    let hiding = format!("{ASSIGNMENT}hidden = true\n");
    workdir.write("hw/referee.toml", ASSIGNMENT);
    workdir.script("class/ada", PASSER);
    workdir.write("class.json", workdir.run(&format!("{grade} --json")).exits(0).stdout);

    workdir.write("hw/referee.toml", &hiding);
    let refusal = "now hides the part exam, but these results do not; run `grade` again";
    for options in ["--format feedback --out pages", "--format gradescope", "--submission ada"] {
        workdir.run(&format!("report {options} results")).refuses(refusal);
    }
    assert!(!workdir.path("pages").exists());
    workdir.report("--format html results");

    // A saved file does not name its assignment, so only the file in the working folder counts, if it has those parts.
    workdir.write("referee.toml", hiding.replace("exam", "other"));
    assert!(workdir.report("--submission ada class.json").contains("exam/1"));
    workdir.write("referee.toml", &hiding);
    workdir.run("report --submission ada class.json").refuses(refusal);

    workdir.run(&grade).exits(0);
    assert!(!workdir.report("--submission ada results").contains("exam/1"));
}

#[test]
fn an_edited_page_is_kept_and_called_edited() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.script("class/ada", PASSER);
    workdir.run(GRADE).exits(0);
    workdir.report("--format feedback --out pages results");
    workdir.write("pages/ada/feedback.html", workdir.read("pages/ada/feedback.html") + "Well done");
    workdir.run("report --format feedback --out pages results").refuses("or was edited");
}

#[test]
fn by_round_at_the_top_of_the_file_counts_for_an_interactors_part_too() {
    let workdir = Workdir::new();
    let assignment = "interactor = 'judge'\nconvention = 'kattis'\ncases = 1\n[[part]]\nname = 'all'\npoints = 10\n";
    workdir.script("judge", "echo 1; read got; [ \"$got\" = PASS ] && exit 42; exit 43");
    workdir.write("referee.toml", format!("by-round = true\n{assignment}"));
    workdir.script("class/ada", PASSER);
    workdir.run(GRADE).exits(0);
    workdir.report("--submission ada results");
    workdir.write("referee.toml", assignment);
    workdir.run("report --submission ada results").refuses("has changed the points or the scoring");
}

#[test]
fn old_results_are_reported_once_a_reused_assignment_is_moved_away() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.script("class/ada", PASSER);
    workdir.run(GRADE).exits(0);
    workdir.write("referee.toml", ASSIGNMENT.replace("points = 10", "points = 30"));
    workdir.run("report --submission ada results").refuses("for another assignment, move that file away");
    std::fs::rename(workdir.path("referee.toml"), workdir.path("next.toml")).unwrap();
    assert!(workdir.report("--submission ada results").contains("of 10"));
}

#[test]
fn an_edited_table_is_kept_under_a_new_name_too() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.script("class/ada", PASSER);
    workdir.run(GRADE).exits(0);
    for format in ["csv", "text"] {
        workdir.run(&format!("report --format {format} --out first.{format} results")).exits(0);
        let edited = workdir.read(&format!("first.{format}")).replace("ada", "Ada");
        workdir.write("renamed", &edited);
        workdir.run(&format!("report --format {format} --out renamed results")).refuses("or was edited");
        assert_eq!(workdir.read("renamed"), edited);
    }
}
