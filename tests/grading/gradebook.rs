//! `report --format gradebook`, on rosters as the course systems write them and as teachers save them.

mod pairing;

use crate::common::{Ran, Workdir};
use serde_json::{Value, json};

/// In the rosters, `ADA` and `BOB` stand where the marks go.
const CANVAS: &str = "\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (71),Words (72),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,20.00,(read only)
\"Lovelace, Ada\",11,007,ada,A,4.50,ADA,90.00
\"Ørsted, Bob\",12,008,bob,A,,BOB,
\"Young, Cy\",13,009,cy,A,3.00,,60.00
";

const MOODLE: &str = "\u{feff}\
Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Grade can be changed\",\"Feedback comments\"
\"Participant 11\",\"Ada Lovelace\",Submitted,ADA,20.00,Yes,\"Two
lines, \"\"quoted\"\"\"
\"Participant 12\",\"Bob Ørsted\",Submitted,BOB,20.00,Yes,
\"Participant 13\",\"Cy Young\",\"No submission\",,20.00,Yes,
";

const BLACKBOARD: &str = "\
\"Last Name\",\"First Name\",\"Username\",\"Total [Total Pts: up to 20 Score] |8\",\"Words [Total Pts: 20 Score] |9\"\r
\"Lovelace\",\"Ada\",\"11\",\"\",\"ADA\"\r
\"Ørsted\",\"Bob\",\"12\",\"\",\"BOB\"\r
\"Young\",\"Cy\",\"13\",\"\",\"\"\r
";

fn submission(name: &str, id: Option<&str>, verdict: &str, score: f64) -> Value {
    let case = json!({"name": "1", "verdict": verdict, "score": score, "message": "", "cpu_ms": 1, "wall_ms": 1,
        "memory_kib": 1, "rounds": []});
    json!({"name": name, "id": id, "rank": 1, "verdict": verdict, "score": score, "cases": [case]})
}

/// Ada beats the textbook, and Bob has a third of its score.
fn ada_and_bob() -> Vec<Value> {
    vec![submission("ada", Some("11"), "AC", 130.0), submission("bob", Some("12"), "PA", 100.0 / 3.0)]
}

fn marked(roster: &str, ada: &str, bob: &str) -> String {
    roster.replace("ADA", ada).replace("BOB", bob)
}

fn blank(roster: &str) -> String {
    marked(roster, "", "")
}

fn workdir_with(roster: impl AsRef<[u8]>, class: &[Value]) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("roster.csv", roster);
    workdir.write("class.json", json!({"format": 1, "game": "word", "seed": "1", "submissions": class}).to_string());
    workdir
}

fn fill(roster: &str, class: &[Value], options: &str) -> Ran {
    workdir_with(roster, class).run(&format!("report --format gradebook --roster roster.csv {options} class.json"))
}

#[test]
fn marks_are_scaled_and_capped_and_nothing_else_changes() {
    for (roster, options) in [(CANVAS, "--column words"), (MOODLE, ""), (BLACKBOARD, "")] {
        let ran = fill(&blank(roster), &ada_and_bob(), options).exits(0);
        assert_eq!(ran.stdout, marked(roster, "20.00", "6.67"));
        assert!(ran.stderr.starts_with("Filled in 2 marks out of 20"), "{}", ran.stderr);
        let absent = ran.stderr.split_once("No submission, so left as they were:\n").unwrap().1;
        assert!(absent.contains("Young") && absent.ends_with("(13)\n"), "{}", ran.stderr);
    }
}

#[test]
fn a_roster_keeps_its_encoding() {
    let with_tabs = BLACKBOARD.replace(',', "\t");
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let latin1 = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<_>>();
    for encode in [utf16, latin1] {
        let workdir = workdir_with(encode(&blank(&with_tabs)), &ada_and_bob());
        workdir.run("report --format gradebook --roster roster.csv --out marked.csv class.json").exits(0);
        assert_eq!(std::fs::read(workdir.path("marked.csv")).unwrap(), encode(&marked(&with_tabs, "20.00", "6.67")));
    }
}

#[test]
fn a_roster_from_a_spreadsheet_or_another_language_is_filled_in_its_own_style() {
    let rosters = [
        ("ID,W (7),Student\n,20,Points Possible\n11,ADA,A\n12,BOB,B\n", "", "20.00", "6.67"),
        ("USERNAME,W [TOTAL PTS: 20 SCORE] |9\n11,ADA\n12,BOB\n", "", "20.00", "6.67"),
        ("sep=;\nStudent;ID;Section;W (7)\nPoints Possible;;;20\nA;11;;ADA\n;;;\nB;12;;BOB", "", "20,00", "6,67"),
        (
            "LastName,FirstName,ID,W (7)\nPoints Possible,,,\"1,000.00\"\nL,Ada,11,ADA\nO,B,12,BOB\n",
            "",
            "1000.00",
            "333.33",
        ),
        (
            "ID,Name,Bewertung,Bestwertung\nTeilnehmer/in11,A,ADA,\"7,50\"\nTeilnehmer/in12,B,BOB,\"7,50\"\n",
            "--column Bewertung",
            "\"7,50\"",
            "\"2,50\"",
        ),
    ];
    for (roster, options, ada, bob) in rosters {
        assert_eq!(fill(&blank(roster), &ada_and_bob(), options).exits(0).stdout, marked(roster, ada, bob));
    }
    let short_rows = fill("Student,ID,Section,W (7)\nPoints Possible,,,10\nA,11\n", &ada_and_bob(), "").exits(0);
    assert!(short_rows.stdout.ends_with("\nA,11,,10.00\n"), "{}", short_rows.stdout);
}

#[test]
fn nobody_gets_a_silent_zero_or_loses_a_mark_unnoticed() {
    let roster = "Student,ID,W (7)\nPoints Possible,,10\nAda,1,3\nBob,2,EX\nCy,3,4\nDee,4,5\nEd,5,\n";
    let mut class = vec![
        submission("ada", Some("1"), "AC", 100.0),
        submission("bob", Some("2"), "AC", 100.0),
        submission("cy", Some("3"), "JE", 0.0),
        submission("ed", Some("5"), "CE", 0.0),
        submission("\u{1b}[2Jfay", Some("6"), "AC", 100.0),
    ];
    class[0]["late"] = true.into();
    fill(roster, &class, "").refuses("line 3: the column \"W\" already holds marks");
    let ran = fill(roster, &class, "--column W").exits(0);
    assert_eq!(ran.stdout, roster.replace("Ada,1,3", "Ada,1,10.00").replace("Ed,5,", "Ed,5,0.00"));
    let notes = "\
Filled in 2 marks out of 10 under \"W\".
No submission, so left as they were:
  Dee (4)
Not in the roster, so without a mark:
  \\x1b[2Jfay (6)
Not judged in full, so left as they were; run `grade` again:
  Cy (3)
Excused in the roster, so left as they were:
  Bob (2)
Had another mark:
  Ada (1): 3 is now 10.00
Late, and marked without a penalty:
  Ada (1)
";
    assert_eq!(ran.stderr, notes);
}

#[test]
fn a_submission_without_an_id_is_paired_by_login_or_name_unless_that_is_ambiguous() {
    let named = |names: [&str; 2]| names.map(|name| submission(name, None, "AC", 50.0));
    let ran = fill(&blank(CANVAS), &named(["ADA", "Ørsted, Bob"]), "--column Words").exits(0);
    assert_eq!(ran.stdout, marked(CANVAS, "10.00", "10.00"));
    fill(&blank(CANVAS), &named(["ada", "007"]), "--column Words").refuses("both fit the student 11");
    let namesakes = blank(MOODLE).replace("Cy Young", "Ada Lovelace");
    fill(&namesakes, &named(["Ada Lovelace", "12"]), "")
        .refuses("fits several students: Ada Lovelace (11), Ada Lovelace (13)");
}

#[test]
fn a_groups_mark_goes_to_its_members_and_not_to_the_student_with_its_number() {
    let roster = "Identifier,Full name,Group,Grade,Maximum grade\n\
        Participant 1,A,Team: red,ADA,10\nParticipant 2,B,Team: red,ADA,10\nParticipant 3,C,Team blue,,10\n";
    let translated = roster.replace("Identifier", "ID").replace("Group,Grade", "Gruppe,Bewertung");
    for (roster, options) in [(roster, ""), (&translated, "--column Bewertung")] {
        let ran = fill(&blank(roster), &[submission("Team red", Some("3"), "AC", 100.0)], options).exits(0);
        assert_eq!(ran.stdout, marked(roster, "10.00", ""));
    }
}

#[test]
fn a_roster_that_cannot_be_filled_for_certain_is_refused() {
    let (canvas, moodle, blackboard) = (blank(CANVAS), blank(MOODLE), blank(BLACKBOARD));
    let refusals = [
        (canvas.clone(), "", "--column: \"Quiz (71)\", \"Words (72)\""),
        (canvas.clone(), "--column 'Current Score'", "no column that takes marks in points is named"),
        (canvas.replace("Points Possible", "").replace("(read only)", ""), "", "\"Points Possible\" is missing"),
        (canvas.replace("20.00", "0.00"), "--column Words", "line 3: the maximum mark is \"0.00\""),
        (canvas.replace("\"Young, Cy\"", "Young, Cy"), "", "line 6: 9 cells under 8 headings"),
        (canvas.replace(",12,", ",12.0,"), "--column Words", "line 5: a spreadsheet has turned an id into \"12.0\""),
        (canvas.replace(",13,", ",1E+13,"), "--column Words", "line 6: a spreadsheet has turned an id"),
        (moodle.replace("\"Maximum Grade\"", "Scale"), "", "graded on a scale"),
        (moodle.replacen("20.00", "9", 1), "", "line 4: the maximum mark in column 5 is not that of line 2"),
        (moodle.replace("Participant 1", "Participant 9"), "", "none of its students made any of these 2"),
        (blackboard.replace(": 20 Score", ": 1,000 Score"), "", "could be 1 or 1000"),
        (blackboard.replace(": 20 Score", ": 20 Letter"), "", "no column takes marks in points"),
        ("colour,mark\nred,\n".into(), "", "roster.csv: not a roster"),
        (String::new(), "", "roster.csv: not a roster"),
        (",".repeat(17 << 20), "", "over the limit of 16 MiB"),
    ];
    for (roster, options, cause) in refusals {
        let workdir = workdir_with(&roster, &ada_and_bob());
        let command = format!("report --format gradebook --roster roster.csv --out marked.csv {options} class.json");
        workdir.run(&command).refuses(cause);
        assert!(workdir.read("roster.csv") == roster && !workdir.path("marked.csv").exists(), "{cause}");
    }
}

#[test]
fn options_of_another_format_are_refused() {
    let workdir = workdir_with(CANVAS, &ada_and_bob());
    workdir.run("report --format gradebook class.json").refuses("--roster");
    workdir
        .run("report --format html --roster roster.csv class.json")
        .refuses("--roster goes with --format csv, xlsx, gradebook or feedback");
    for format in ["xlsx", "feedback"] {
        workdir.run(&format!("report --format {format} class.json")).refuses("--out");
    }
}

#[test]
fn a_score_without_a_maximum_above_0_is_no_mark() {
    for (max_score, cause) in [(json!(0), "are worth no points"), (Value::Null, "sets no highest score")] {
        let mut ada = submission("ada", Some("11"), "AC", 0.0);
        ada["groups"] = json!([{"name": "a", "verdict": "AC", "score": 0, "max_score": max_score}]);
        ada["max_score"] = max_score;
        fill(&blank(MOODLE), &[ada], "").refuses(cause);
    }
}
