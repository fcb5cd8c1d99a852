//! The top of a class's page when it is a contest, or when the teacher has something to decide.

use serde_json::{Value, json};

use super::open;
use crate::common::Workdir;
use crate::common::browser::{Browser, DESKTOP, PHONE};

/// A case of each part, with this score and CPU time.
fn entrant(name: &str, plays: [(f64, f64); 2]) -> Value {
    let parts = ["mazes", "towers"];
    let cases = parts.iter().zip(plays).map(|(part, (score, cpu_ms))| {
        json!({
            "name": format!("{part}/1"), "verdict": "AC", "score": score, "message": "", "rounds": [],
            "cpu_ms": cpu_ms, "wall_ms": 1, "memory_kib": 1,
        })
    });
    let groups = parts.map(|part| json!({"name": part, "verdict": "AC", "score": 50, "max_score": 100}));
    json!({"name": name, "id": "4711", "verdict": "AC", "score": 100, "groups": groups, "cases": Value::from_iter(cases)})
}

fn saved_class(is_contest: bool) -> Workdir {
    let mut class = [
        entrant("ada", [(40.0, 20.0), (10.0, 1500.0)]),
        entrant("bob", [(10.0, 7.0), (20.0, 9.0)]),
        entrant("cy", [(1.0, 1.0), (1.0, 1.0)]),
    ];
    (class[2]["review"], class[2]["measured"], class[2]["score"]) = ("two programs".into(), 100.into(), Value::Null);
    if !is_contest {
        (class[1]["decision"], class[1]["measured"]) = (json!({"adjust": -5, "note": "Two days late"}), 100.into());
        class[1]["score"] = 95.into();
    }
    let scoring = json!({"rule": "sum", "contest": is_contest});
    let class = json!({"format": 3, "game": "interactor", "seed": "8128", "scoring": scoring, "submissions": class});
    let workdir = Workdir::new();
    workdir.write("class.json", class.to_string());
    workdir
}

#[test]
fn standings_give_places_and_the_score_and_time_of_each_game_and_nothing_private() {
    let workdir = saved_class(true);
    for mut browser in Browser::each() {
        for width in [DESKTOP, PHONE] {
            browser.resize(width);
            open(&mut browser, &workdir, "class.json");
            let rows = ["1 ada 150.00 100.00 20 ms 50.00 1.50 s 1.52 s", "2 bob 125.00 25.00 7 ms 100.00 9 ms 16 ms"];
            assert_eq!(browser.texts("tbody tr")[..2], rows);
            assert!(browser.can_see("tbody td:not(:empty), tbody th"), "{width}");
            let shown = browser.texts("body").concat() + browser.value("document.title").as_str().unwrap();
            assert!(["8128", "4711", "two programs"].iter().all(|private| !shown.contains(private)), "{shown}");
        }
    }
}

#[test]
fn no_part_of_a_contests_page_has_what_only_the_organiser_may_know() {
    let workdir = saved_class(true);
    let mut class: Value = serde_json::from_str(&workdir.read("class.json")).unwrap();
    class["submissions"][1]["decision"] = json!({"mark": 0, "note": "Copied from ada"});
    workdir.write("class.json", class.to_string());
    let page = workdir.run("report --format html class.json").exits(0).stdout;
    for private in ["id 4711", "two programs", "decisions.toml", "Copied from"] {
        assert!(!page.contains(private), "{private}");
    }
    assert!(page.contains("the organiser has yet to decide"));
}

#[test]
fn a_ranking_opens_on_those_held_for_review_and_shows_each_decision() {
    let workdir = saved_class(false);
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "class.json");
        assert!(browser.can_see(".review a, .review pre"));
        let decisions =
            ["The teacher adjusted the mark by -5.", "The cases earned 100.", "Teacher's note: Two days late"];
        assert_eq!(browser.texts(".decision"), decisions);
        browser.click("a", "bob");
        assert_eq!(browser.texts(".remark"), decisions);
        assert_eq!(browser.texts("tfoot tr"), ["all parts 100"]);
    }
}
