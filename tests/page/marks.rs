//! A student can tell where a mark comes from, and is told nothing false or secret.

use super::open;
use crate::common::Workdir;
use crate::common::browser::Browser;
use crate::common::package::{LEGACY_SCORING, kattis};
use crate::common::saved::workdir_with_words;

const GRADE: &str = "grade --no-sandbox --out results class";

fn words(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// `ada` passes the group a, which is worth 70, and fails both cases of b.
fn graded_package(rules_of_secret: &str) -> Workdir {
    let data = [
        ("secret/testdata.yaml", rules_of_secret),
        ("secret/a/1.in", "a"),
        ("secret/a/testdata.yaml", "accept_score: 70\ngrader_flags: sum"),
        ("secret/b/1.in", "b"),
        ("secret/b/2.in", "c"),
        ("secret/b/testdata.yaml", "on_reject: continue\ngrader_flags: sum"),
    ];
    let workdir = kattis(LEGACY_SCORING, &data);
    workdir.script("class/ada", "read word; [ $word = a ] || exit 7; echo a");
    workdir.run(&format!("{GRADE} --problem p")).exits(0);
    workdir
}

#[test]
fn a_total_that_is_not_the_sum_of_the_groups_is_explained() {
    for (rules, reason) in [
        ("on_reject: continue", "the package rejects a submission that fails any group"),
        ("on_reject: continue\ngrader_flags: min always_accept", "secret scores the lowest of its groups"),
    ] {
        let workdir = graded_package(rules);
        let sentence = format!("The total is 0, though the groups add up to 70: {reason}");
        for options in ["--submission ada", "--format gradescope", "--format text", "--format csv"] {
            let report = workdir.report(&format!("{options} results"));
            assert!(report.contains(&sentence), "{report}");
        }
        for mut browser in Browser::each() {
            open(&mut browser, &workdir, "--submission ada results");
            assert!(browser.texts(".remark")[0].starts_with(&sentence));
        }
    }
}

#[test]
fn withheld_measurements_are_blank() {
    let workdir = graded_package("on_reject: continue");
    let text = workdir.report("--submission ada results");
    assert!(!text.contains("MiB") && text.contains("(the same verdict in case secret/b/2)"), "{text}");
    let table = workdir.report("--format csv --submission ada results");
    assert!(table.contains("secret/a/1,AC,70,0,,,,"), "{table}");
}

#[test]
fn a_case_that_is_marked_by_round_shows_what_it_counts_for() {
    let workdir = workdir_with_words();
    let part = "[[part]]\nname = 'a'\npoints = 30\ndict = 'words.txt'\nsecrets = 'double,our,book'";
    workdir.write("referee.toml", format!("game = 'word'\nby-round = true\n{part}"));
    workdir.script("class/ada", r"printf 'GUESS double\nPASS\nGUESS book\n'; cat >/dev/null");
    workdir.run(GRADE).exits(0);
    let text = words(&workdir.report("--submission ada results"));
    assert!(text.contains("score counts for") && text.contains("loses its share"), "{text}");
    assert!(!text.contains("given up costs"), "{text}");
    assert!(workdir.report("--format gradescope results").contains("which counts for 66.67"));
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "--submission ada results");
        assert_eq!(browser.texts(".counted"), ["66.67"]);
        assert!(browser.texts(".parts tbody tr")[0].ends_with("is 66.67, which earns 30 × 66.67 / 100"));
    }
}

#[test]
fn a_part_where_lower_is_better_has_no_mean_after_a_failure() {
    let workdir = Workdir::new();
    let part = "[[part]]\nname = 'a'\npoints = 30\nfull-score = 3\nminimize = true";
    workdir.write("referee.toml", format!("interactor = 'judge'\nconvention = 'kattis'\ntests = '1.in'\n{part}"));
    workdir.write("1.in", "1\n");
    workdir.script("judge", "read answer; exit 43");
    workdir.script("solver", "echo 1");
    let text = workdir.run("./solver").exits(1).stdout;
    assert!(text.contains("earns nothing if a case fails") && !text.contains("the mean is"), "{text}");
}

#[test]
fn a_missing_program_is_no_compile_error_and_a_later_upload_names_its_seed() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = '24'\ncases = 1\nrounds = 1");
    workdir.write("class/ada/notes.txt", "Sorry");
    workdir.run(GRADE).exits(0);
    workdir.script("class/bob", "echo PASS; cat >/dev/null");
    let class = workdir.run(&format!("{GRADE} --json")).exits(0).json();
    let seed = class["submissions"][0]["seed"].as_str().unwrap();
    assert!(!workdir.report("--submission ada results").contains("again:"));
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "--submission ada results");
        let shown = browser.texts("main").concat();
        assert!(browser.texts(".summary")[0].starts_with("CE no program was found"));
        assert!(!shown.contains("compile error") && !shown.contains("play it again"), "{shown}");

        open(&mut browser, &workdir, "results");
        browser.click("tbody a", "bob");
        let note = format!("Uploaded after the first grading, so it played new cases, from seed {seed}.");
        assert_eq!(browser.texts(".remark"), [note]);
    }
}

#[test]
fn a_saved_run_is_not_taken_for_a_later_upload() {
    let workdir = Workdir::new();
    workdir.write("run.json", workdir.run("--game 24 --cases 1 --rounds 1 --json --reference").exits(0).stdout);
    let page = workdir.run("report --format html run.json").exits(0).stdout;
    assert!(page.contains("seed 1") && !page.contains("Uploaded after"), "{page}");
}

#[test]
fn the_page_of_a_contest_has_only_what_entrants_may_see() {
    let workdir = Workdir::new();
    let top = "contest = true\ninteractor = 'judge'\nconvention = 'kattis'";
    let open_part = "[[part]]\nname = 'open'\npoints = 30\ntests = 'open.in'";
    let last = "[[part]]\nname = 'last'\npoints = 70\ntests = 'last.in'\nhidden = true";
    workdir.write("referee.toml", format!("{top}\n{open_part}\n{last}"));
    workdir.write("open.in", "PUBLIC_TEST\n");
    workdir.write("last.in", "HIDDEN_TEST\n");
    let messages = r#"echo FOR_JUDGES >"$3judgemessage.txt"; echo FOR_TEAMS >"$3teammessage.txt""#;
    workdir.script("judge", &format!(r#"cat "$1"; read answer; {messages}; [ $answer = good ] && exit 42; exit 43"#));
    workdir.script("class/ada", "read test; echo good");
    workdir.script("class/bob", "read test; echo bad");
    workdir.run(&format!("{GRADE} --html standings.html")).exits(0);
    let has = |report: String| ["PUBLIC_TEST", "FOR_TEAMS", "HIDDEN_TEST", "FOR_JUDGES"].map(|it| report.contains(it));
    assert_eq!(has(workdir.read("standings.html")), [true, true, false, false]);
    assert_eq!(has(workdir.report("--format json results")), [true; 4]);
    for mut browser in Browser::each() {
        assert_eq!(has(open(&mut browser, &workdir, "results")), [true, true, false, false]);
        assert_eq!(browser.texts("tbody tr:first-child .cell")[1], "70.00");
    }
}
