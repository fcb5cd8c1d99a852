//! `referee report`, and the text that a run prints.

use std::fs;

use crate::common::saved::{WORD, workdir_with_words};
use crate::common::{Ran, Workdir};
use serde_json::{Value, json};

const FORMATS: [&str; 6] = ["text", "json", "csv", "junit", "gradescope", "html"];

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn rows(csv: &str) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(csv.as_bytes());
    reader.deserialize().map(Result::unwrap).collect()
}

/// Evaluates a Python expression of `root`, so that a real parser reads the XML.
fn from_xml(workdir: &Workdir, xml: &str, expression: &str) -> Value {
    workdir.write("junit.xml", xml);
    let script = format!(
        "import json, sys, xml.etree.ElementTree as tree\nroot = tree.parse(sys.argv[1])\nprint(json.dumps({expression}))"
    );
    Ran::from(workdir.program("python3").args(["-c", &script, "junit.xml"]).output().unwrap()).exits(0).json()
}

#[test]
fn a_saved_run_reads_back_and_explains_itself() {
    let workdir = workdir_with_words();
    let run = workdir.save("dee", WORD, "GUESS host\ncandidates left: 12\n");
    assert_eq!(parsed(&workdir.report("--format json dee.json")), run);

    let text = workdir.report("dee.json");
    let lines: Vec<_> = text.lines().collect();
    assert!(lines[0].starts_with("case  verdict  rounds") && lines[0].ends_with("memory"), "{text}");
    let headline = format!("case 1  PE  {}", run["cases"][0]["message"].as_str().unwrap());
    let places = [&headline, "  < RESULT 1 1 0", "  > candidates left: 12", "  hint: ", "  again: referee "]
        .map(|start| lines.iter().position(|line| line.starts_with(start)).expect(start));
    assert!(places.is_sorted(), "{text}");
    assert_eq!(lines.last(), Some(&"PE  score 0.00  (word, seed 1; 1 case: 1 PE)"));
}

#[test]
fn cases_that_fail_alike_are_explained_once() {
    let workdir = workdir_with_words();
    let mut run = workdir.save("run", "--game word --dict words.txt --cases 40", "hello\n");
    let text = workdir.report("run.json");
    assert_eq!(text.matches("hint:").count(), 1);
    assert!(text.contains("(the same message in cases 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 and 29 more)"), "{text}");

    for (number, case) in run["cases"].as_array_mut().unwrap().iter_mut().enumerate() {
        case["message"] = format!("trouble {number}").into();
    }
    run["cases"][39]["verdict"] = "TLE".into();
    workdir.write("run.json", run.to_string());
    let text = workdir.report("run.json");
    assert_eq!((text.matches("hint:").count(), text.matches("trouble").count()), (2, 7), "{text}");
    assert!(text.contains("case 40  TLE  trouble 39") && text.contains("and 33 more cases"), "{text}");
}

#[test]
fn runs_merge_into_a_ranking_in_every_format() {
    let workdir = workdir_with_words();
    let class = workdir.save_class();
    let table = rows(&workdir.report(&format!("--format csv {class}")));
    assert_eq!(
        table[0].join(" "),
        "rank name verdict score case 1 reason review to_paste remarks id late entry language"
    );
    let ranking: Vec<_> = table[1..].iter().map(|row| row[..3].join(" ")).collect();
    assert_eq!(ranking, ["1 ada AC", "1 bob AC", "3 cy PA", "4 dee PE"]);

    let text = workdir.report(class);
    assert!(text.lines().nth(3).unwrap().contains("case 1: round 2: gave up"), "{text}");
    workdir.write("class.json", workdir.report(&format!("--format json {class}")));
    for format in FORMATS {
        let report = |paths| workdir.report(&format!("--format {format} {paths}"));
        assert_eq!(report("class.json"), report(class), "{format}");
        assert_eq!(report("--submission cy class.json"), report("--submission cy cy.json"), "{format}");
    }
    workdir.run("report --submission eve class.json").refuses("no submission is named \"eve\"");

    let junit = workdir.report("--format junit class.json");
    let suites =
        "[[suite.get('name')] + [f.get('type') for f in suite.iter('failure')] for suite in root.iter('testsuite')]";
    assert_eq!(from_xml(&workdir, &junit, suites), json!([["ada"], ["bob"], ["cy", "PA"], ["dee", "PE"]]));
}

#[test]
fn runs_of_one_name_are_joined_or_told_apart() {
    let workdir = workdir_with_words();
    for case in ["1", "2"] {
        workdir.save("ada", &format!("--game word --rounds 1 --case {case}"), "PASS\n");
        fs::rename(workdir.path("ada.json"), workdir.path(case)).unwrap();
    }
    let joined = rows(&workdir.report("--format csv 2 1"));
    assert_eq!((joined.len(), joined[0][4..6].join(", ")), (2, "case 1, case 2".into()));

    fs::copy(workdir.path("1"), workdir.path("again")).unwrap();
    let apart = rows(&workdir.report("--format csv 1 again"));
    assert_eq!([&apart[1][1], &apart[2][1]], ["ada (1)", "ada (again)"]);
}

#[test]
fn a_merged_class_claims_only_the_guards_that_all_its_runs_had() {
    let workdir = workdir_with_words();
    for (name, guards) in [("ada", json!(["files", "network"])), ("bob", json!(["network"])), ("cy", json!([]))] {
        let mut run = workdir.save(name, WORD, "PASS\nPASS\n");
        run["sandbox"] = guards;
        workdir.write(&format!("{name}.json"), run.to_string());
    }
    assert!(workdir.report("ada.json bob.json").ends_with("(word, seed 1; sandbox: network)\n"));
    assert!(workdir.report("ada.json cy.json").ends_with("(word, seed 1; no sandbox)\n"));
}

#[test]
fn results_of_other_cases_are_not_ranked_together() {
    let workdir = workdir_with_words();
    workdir.save("a", "--game word --cases 2 --rounds 1", "PASS\n");
    for (options, moves, cause) in [
        ("--game 24 --cases 2 --rounds 1", "PASS\n", "b.json does not match a.json: --game was 24, not word"),
        ("--game word --cases 2 --rounds 1 --seed 7", "PASS\n", "b.json does not match a.json: --seed was 7, not 1"),
        ("--game word --cases 3 --rounds 1", "PASS\n", "a.json has 2 cases, but b.json has 3"),
        ("--game word --cases 2 --rounds 2", "PASS\nPASS\n", "--rounds was 2, not 1"),
    ] {
        workdir.save("b", options, moves);
        workdir.run("report a.json b.json").refuses(cause);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_name_and_the_cause() {
    let workdir = workdir_with_words();
    let run = workdir.save("run", WORD, "PASS\nPASS\n").to_string();
    for (content, cause) in [
        ("", "bad.json: the file is empty"),
        ("case  verdict", "bad.json: not a saved result"),
        (r#"{"name": "package"}"#, "bad.json: not a saved result"),
        (r#"{"format": 4}"#, "bad.json: it is in format 4, but"),
        (&run[..100], "bad.json: line 1, column 100: the file is cut short"),
        (&run.replace("\"PA\"", "\"OK\""), "the file is damaged: unknown variant `OK`"),
        (&format!("{run}\n{run}"), "bad.json: line 2, column 1: the file is damaged"),
    ] {
        workdir.write("bad.json", content);
        workdir.run("report bad.json").refuses(cause);
    }
    workdir.run("report absent.json").refuses("cannot read absent.json");
    workdir.write("bad.json", run.replace("\"secret\"", "\"word\""));
    workdir.run("report --format html bad.json").refuses("case 1: round 1 is damaged");
    fs::File::create(workdir.path("bad.json")).unwrap().set_len(1 << 30).unwrap();
    workdir.run("report bad.json").refuses("over the limit of 256 MiB");
}

#[test]
fn a_file_that_powershell_saved_reads_the_same() {
    let workdir = workdir_with_words();
    let run = format!("\u{feff}{:#}\n", workdir.save("run", WORD, "PASS\nPASS\n")).replace('\n', "\r\n");
    workdir.write("wide.json", run.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    assert_eq!(workdir.report("wide.json"), workdir.report("run.json"));
}

/// Replaces every string that is not a verdict.
fn overwrite(value: &mut Value, text: &str) {
    match value {
        Value::String(string) => *string = text.to_owned(),
        Value::Array(items) => items.iter_mut().for_each(|item| overwrite(item, text)),
        Value::Object(fields) => {
            fields.iter_mut().filter(|(name, _)| *name != "verdict").for_each(|(_, field)| overwrite(field, text));
        }
        _ => {}
    }
}

#[test]
fn whatever_a_file_holds_stays_text() {
    let workdir = workdir_with_words();
    let mut run = workdir.save("run", WORD, "oops\n");
    run["cases"][0]["@figure\x07"] = "".into();
    overwrite(&mut run, "=1+1;-2\x1b[2J\0\r\u{9b}\u{202e}\u{ffff}]]><a b=\"&\">");
    workdir.write("run.json", run.to_string());
    for paths in ["run.json", "run.json ./run.json"] {
        let report = |format| workdir.report(&format!("--format {format} {paths}"));
        for format in ["text", "csv", "junit", "gradescope", "html"] {
            let report = report(format);
            assert!(report.contains("x1b[2J"), "{format}");
            assert!(!report.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{format}");
        }
        for cell in rows(&report("csv")).concat() {
            assert!(cell.split(';').all(|part| !part.starts_with(['=', '+', '-', '@'])), "{cell}");
        }
        let message = from_xml(&workdir, &report("junit"), "root.find('.//failure').get('message')");
        assert_eq!(message, r#"=1+1;-2\x1b[2J\x00\r\u{9b}\u{202e}\u{ffff}]]><a b="&">"#);
    }
}

#[test]
fn extreme_numbers_and_empty_lists_do_not_crash_a_report() {
    let workdir = workdir_with_words();
    let mut run = workdir.save("run", WORD, "PASS\nPASS\n");
    run["unplayed"] = u64::MAX.into();
    run["score"] = f64::MAX.into();
    run["cases"][0]["wall_ms"] = (-1e300).into();
    run["cases"][0]["cpu_ms"] = f64::MAX.into();
    run["cases"][0]["memory_kib"] = u64::MAX.into();
    workdir.write("extreme.json", run.to_string());
    run["cases"] = json!([]);
    workdir.write("no-cases.json", run.to_string());
    workdir.write("nobody.json", r#"{"format": 1, "game": "word", "seed": "1", "submissions": []}"#);
    for paths in ["extreme.json", "no-cases.json", "nobody.json", "extreme.json no-cases.json nobody.json"] {
        for format in FORMATS {
            assert!(!workdir.report(&format!("--format {format} {paths}")).is_empty());
        }
    }
}

#[test]
fn gradescope_tests_add_up_to_the_score() {
    let workdir = workdir_with_words();
    let run = workdir.save("run", "--game word --cases 3 --rounds 1", "PASS\n");
    let results = parsed(&workdir.report("--format gradescope run.json"));
    let tests = results["tests"].as_array().unwrap();
    let total = |field| tests.iter().map(|test| test[field].as_f64().unwrap()).sum::<f64>();
    let score = run["score"].as_f64().unwrap();
    for (found, expected) in
        [(total("score"), score), (results["score"].as_f64().unwrap(), score), (total("max_score"), 100.0)]
    {
        assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
    }
    assert!(tests.iter().all(|test| test["status"] == "failed" && test["output_format"] == "text"));
    assert!(tests[2]["output"].as_str().unwrap().starts_with("case 3  PA  round 1: gave up"));
}

#[test]
fn the_reference_contestant_is_not_shown_as_a_file_that_ran() {
    let workdir = Workdir::new();
    let run = workdir.run("--game 24 --hand '4 6' --json --html run.html --reference").exits(0).json();
    assert!(run["entry"].is_null() && !workdir.read("run.html").contains("ran <code>"), "{run}");
}

#[test]
fn junit_gives_no_time_for_a_case_whose_time_is_withheld() {
    let workdir = Workdir::new();
    let case = |name: &str| {
        json!({"name": name, "verdict": "AC", "score": 100, "message": "", "rounds": [],
               "cpu_ms": 0, "wall_ms": 0, "memory_kib": 0})
    };
    let groups = json!([{"name": "open", "rule": "mean"}, {"name": "secret", "rule": "mean", "hidden": true}]);
    let run = json!({
        "format": 3, "game": "interactor", "seed": "hidden", "scoring": {"rule": "sum", "groups": groups},
        "name": "ada", "verdict": "AC", "score": 200, "cases": [case("open/1"), case("secret/1")],
    });
    workdir.write("run.json", run.to_string());
    let junit = workdir.run("report --format junit run.json").exits(0).stdout;
    let has_time = |name: &str| junit.lines().find(|line| line.contains(name)).unwrap().contains(" time=");
    assert!(has_time("case open/1") && !has_time("case secret/1"), "{junit}");
}
