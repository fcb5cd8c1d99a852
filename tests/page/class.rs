//! The ranking of a class: what it says, and that it keeps the reader's place.

use serde_json::{Value, json};

use super::open;
use crate::common::browser::{Browser, PHONE};
use crate::common::saved::{WORD, workdir_with_words};
use crate::common::{Workdir, has_tool};

const LONG_NAME: &str = "Assignment3_submission_2026_final_version_of_";

/// 38 students on six cases. Most are AC in all; the last six fail, each from the third case on.
fn class_of_38() -> Workdir {
    let workdir = workdir_with_words();
    let case = |moves| workdir.save("run", WORD, moves)["cases"][0].clone();
    let (solved, given_up) = (case("GUESS double\nGUESS our\n"), case("GUESS double\nPASS\n"));
    let (chatty, talkative) = (case("left: 12\n"), case("GUESS double\nthinking\n"));
    let illegal = case("GUESS r2d2\n");
    let mut students: Vec<_> = (1..=32).map(|number| (format!("student {number}"), &solved, &solved)).collect();
    students.extend([
        ("Zoë".into(), &given_up, &chatty),
        (format!("{LONG_NAME}alice"), &solved, &chatty),
        (format!("{LONG_NAME}bob"), &solved, &talkative),
        ("quitter".into(), &given_up, &given_up),
        ("droid".into(), &solved, &illegal),
        ("robot".into(), &solved, &illegal),
    ]);
    let submission = |(rank, (name, early, late)): (usize, (String, &Value, &Value))| {
        let mut cases = [early, early, late, late, late, late].map(Value::clone);
        (1..).zip(&mut cases).for_each(|(number, case)| case["name"] = format!("{number}").into());
        json!({"name": name, "rank": rank, "verdict": late["verdict"], "score": 101 - rank, "cases": cases})
    };
    let mut submissions: Vec<_> = (1..).zip(students).map(submission).collect();
    let upload = json!({"id": "4711", "late": true, "entry": "src/main.py", "language": "python"});
    submissions[37].as_object_mut().unwrap().extend(upload.as_object().unwrap().clone());
    workdir
        .write("class.json", json!({"format": 1, "game": "word", "seed": "1", "submissions": submissions}).to_string());
    workdir
}

fn open_class() -> impl Iterator<Item = Browser> {
    let workdir = class_of_38();
    Browser::each().map(move |mut browser| {
        open(&mut browser, &workdir, "class.json");
        browser
    })
}

#[test]
fn it_sums_up_the_scores_and_the_causes_of_failure() {
    for mut browser in open_class() {
        assert_eq!(browser.texts("figcaption"), ["Submissions by score; median 81.50"]);
        let bins = browser.texts("figure tr");
        assert_eq!(bins[..2], ["100 1", "95 to <100 5"]);
        assert_eq!(bins.last().unwrap(), "60 to <65 2");
        assert_eq!(
            browser.texts(".key span"),
            ["AC accepted", "PA partly accepted", "WA wrong answer", "PE protocol error"]
        );

        let causes = browser.texts("summary");
        assert_eq!(causes.iter().map(|cause| &cause[..7]).collect::<Vec<_>>(), ["3 × PE", "2 × WA", "1 × PA"]);
        assert!(
            causes[0].ends_with("a line is not a move") && causes[1].ends_with("WA a guess is not made of letters"),
            "{causes:?}"
        );
        browser.choose("summary", &causes[1]);
        assert_eq!(browser.texts("details a"), ["droid", "robot"]);
        browser.reload();
        browser.choose("details a", "robot");
        assert_eq!(browser.texts("h1"), ["robot"]);
    }
}

#[test]
fn a_name_opens_the_case_that_decided_the_verdict_and_the_title_follows() {
    for mut browser in open_class() {
        assert_eq!(browser.value("document.title"), "Ranking · word, seed 1");
        browser.choose(".name a", "Zoë");
        assert_eq!(browser.texts(".case h2"), ["Case 3 PE protocol error"]);
        assert!(browser.texts(".key")[0].contains("par: guesses that the textbook strategy needs"));
        assert_eq!(browser.value("document.title"), "Zoë · word, seed 1");
        browser.choose("a", "worst: round 2");
        assert_eq!(browser.value("document.title"), "Zoë, case 1, round 2 · word, seed 1");
    }
}

#[test]
fn sort_filter_and_scroll_outlast_a_visit_and_a_reload() {
    for mut browser in open_class() {
        browser.focus("input", "");
        browser.write("STUDENT");
        browser.choose("button", "name");
        browser.press("Enter");
        browser.press("End");
        let place = "[scrollY, document.querySelector('#ranking .scroll').scrollTop]";
        let (names, scrolled) = (browser.texts("tbody .name"), browser.value(place));
        assert_eq!((names.len(), names[0].as_str()), (32, "student 32"));
        assert!(scrolled[0].as_f64() > Some(0.0) && scrolled[1].as_f64() > Some(0.0), "{scrolled}");

        let ways_back: [fn(&mut Browser); 3] = [
            |browser| browser.choose("a", "← Ranking"),
            Browser::back,
            |browser| {
                browser.reload();
                browser.back();
            },
        ];
        for go_back in ways_back {
            browser.choose("a", "student 1");
            assert_eq!(browser.texts("h1"), ["student 1"]);
            go_back(&mut browser);
            assert_eq!(browser.texts(":focus"), ["student 1"]);
            assert_eq!(browser.value(place), scrolled);
            browser.reload();
            assert_eq!((browser.texts("tbody .name"), browser.value(place)), (names.clone(), scrolled.clone()));
        }
        assert!(browser.can_see("thead th"));
    }
}

#[test]
fn a_student_is_a_few_keys_away() {
    for mut browser in open_class() {
        browser.focus("input", "");
        browser.press("Tab");
        browser.value(
            "Object.assign(document.activeElement, {value: 'PA'}).dispatchEvent(new Event('input', {bubbles: true}))",
        );
        assert_eq!(browser.texts("output, tbody .name"), ["2 of 38", "Zoë", "quitter"]);
        ["Tab", "ArrowDown"].into_iter().for_each(|key| browser.press(key));
        assert_eq!(browser.texts(":focus"), ["quitter"]);
        assert_eq!(browser.texts("table :is(a, button):not([tabindex='-1'])"), ["quitter"]);

        browser.focus("input", "");
        browser.write("zoe");
        browser.press("Enter");
        assert_eq!(browser.texts("h1"), ["Zoë"]);
    }
}

#[test]
fn an_id_finds_a_late_student_and_the_file_that_ran() {
    for mut browser in open_class() {
        browser.focus("input", "");
        browser.write("4711");
        assert_eq!(browser.texts("tbody .name"), ["robot id 4711 late"]);
        browser.press("Enter");
        assert!(browser.texts(".summary")[0].ends_with("id 4711 late ran src/main.py (python)"));
    }
}

#[test]
fn names_reasons_and_the_focus_are_never_cut_off() {
    for mut browser in open_class() {
        browser.focus("input", "");
        browser.write(LONG_NAME);
        browser.value("scrollTo(0, 9999)");
        assert!(browser.can_see(".name a, .reason"));

        browser.resize(PHONE);
        browser.value("scrollTo(0, 9999)");
        assert!(browser.can_see(".name a, .reason"));
        browser.focus(".name a", &format!("{LONG_NAME}bob"));
        for key in [["ArrowRight"; 6], ["ArrowLeft"; 6]].concat() {
            browser.press(key);
            assert!(browser.can_see(":focus"), "{:?}", browser.texts(":focus"));
        }

        browser.press("Enter");
        for case in ["3", "3", "1"] {
            browser.choose("a", &format!("case {case}"));
            assert!(browser.texts(".case h2")[0].starts_with(&format!("Case {case}")));
            assert!(browser.can_see(".case h2, .cause p, nav a"), "case {case}");
        }
    }
}

/// Each has crashed with an error of its own, in each of so many cases.
fn class_of_crashes(names: &[String], cases: usize) -> Workdir {
    let submission = |(number, name): (usize, &String)| {
        let crash = json!({"file": "a.py", "line": 1, "function": "", "cause": format!("Error{number}: 7")});
        let case = |name: usize| {
            json!({
                "name": name.to_string(), "verdict": "RTE", "score": 0, "message": format!("fault{number}"),
                "cpu_ms": 1, "wall_ms": 1, "memory_kib": 1, "rounds": [], "explanation": {"crash": crash},
            })
        };
        let cases = Value::from_iter((1..=cases).map(case));
        json!({"name": name, "id": format!("9{number}"), "late": true, "verdict": "RTE", "score": 0, "cases": cases})
    };
    let submissions = Value::from_iter(names.iter().enumerate().map(submission));
    let class = json!({"format": 3, "game": "interactor", "seed": "1", "submissions": submissions});
    let workdir = Workdir::new();
    workdir.write("class.json", class.to_string());
    workdir
}

#[test]
fn the_filter_finds_a_name_however_it_is_typed() {
    let names = ["Łukasz Kowalski", "Mary O’Neil", "Søren D'Arcy", "David Li"].map(String::from);
    let workdir = class_of_crashes(&names, 1);
    for mut browser in Browser::each() {
        for (typed, found) in
            [("lukasz", 0), ("kowalski, lukasz", 0), ("o'neil", 1), ("d’arcy", 2), ("soren", 2), ("id", 3), ("91", 1)]
        {
            open(&mut browser, &workdir, "class.json");
            browser.value("document.querySelector('input').select()");
            browser.focus("input", "");
            browser.write(typed);
            assert_eq!(browser.texts("tbody .name a"), [names[found].clone()], "{typed}");
        }
    }
}

#[test]
fn every_cause_is_listed_and_a_printed_ranking_is_whole() {
    if !has_tool("pdftotext") {
        return;
    }
    let names = Vec::from_iter((10..70).map(|number| format!("student{number}")));
    for cases in [8, 30] {
        let workdir = class_of_crashes(&names, cases);
        for mut browser in Browser::each() {
            open(&mut browser, &workdir, "class.json");
            assert_eq!(browser.texts("summary").len(), 60);
            let paper = browser.printed();
            assert!(names.iter().all(|name| paper.contains(name)), "{paper}");
            // Besides a cell for each case, each student has a verdict and a cause, and the summary and the key name it.
            assert_eq!(paper.matches("RTE").count(), 60 * (cases + 2) + 2, "{paper}");
            assert_eq!(paper.matches("a.py:1").count(), 60, "{paper}");
        }
    }
}
