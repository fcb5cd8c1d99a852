//! A package's groups: which case failed in each, and which were skipped.

use super::open;
use crate::common::Workdir;
use crate::common::browser::{Browser, PHONE};
use crate::common::package::{MODERN_SCORING, kattis};

/// `ada` passes the group a, and crashes in the second case of b, which c requires.
fn graded_package() -> Workdir {
    let data = [
        ("sample/1.in", "s"),
        ("secret/a/1.in", "a"),
        ("secret/a/test_group.yaml", "max_score: 20"),
        ("secret/b/1.in", "b"),
        ("secret/b/2.in", "bomb"),
        ("secret/b/test_group.yaml", "max_score: 30"),
        ("secret/c/1.in", "c"),
        ("secret/c/test_group.yaml", "max_score: 50\nrequire_pass: secret/b"),
    ];
    let workdir = kattis(MODERN_SCORING, &data);
    workdir.script("class/ada", "read word; [ $word = bomb ] && exit 7; echo $word");
    workdir.script("class/bob", "read word; echo $word");
    workdir.run("grade --no-sandbox --problem p --out results class").exits(0);
    workdir
}

#[test]
fn a_crash_in_one_group_is_the_reason_for_partial_points() {
    let workdir = graded_package();
    for format in ["text", "csv"] {
        assert!(workdir.report(&format!("--format {format} results")).contains("RTE in case secret/b/2: exit"));
    }
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "results");
        assert_eq!(browser.texts("summary"), ["1 × RTE it exited with a status other than 0"]);
        assert_eq!(browser.texts("tbody tr:last-child .cell"), ["AC 0", "AC 20", "RTE 0", "skipped"]);
        for link in ["ada", "RTE 0", "skipped"] {
            browser.click("tbody a", link);
            assert_eq!(browser.texts(".case h2"), ["Case secret/b/2 RTE run-time error"]);
            browser.back();
        }
    }
}

#[test]
fn each_group_names_its_first_failure_or_why_it_was_skipped() {
    let workdir = graded_package();
    let text = workdir.run("--problem p class/ada").exits(1).stdout;
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(text.contains("secret/b RTE 0.00 30 case secret/b/2: exit"), "{text}");
    assert!(text.contains("secret/c skipped 0.00 50 it is played only if secret/b is passed"), "{text}");
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        open(&mut browser, &workdir, "--submission ada results");
        assert!(browser.texts(".why")[0].starts_with("RTE in case secret/b/2: run-time error This case is secret"));
        let rows = browser.texts(".parts tbody tr");
        assert_eq!(
            rows[2],
            "secret/b RTE 0 of 30 case secret/b/2: run-time error no points unless every case is accepted"
        );
        assert_eq!(rows[3], "secret/c skipped 0 of 50 it is played only if secret/b is passed");
        assert!(browser.can_see(".why p, .parts .skipped") && browser.texts(".dialogue").is_empty());
    }
}
