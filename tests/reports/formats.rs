//! Files that a release stored must open in every later one. Never change the samples in tests/stored.

use std::fs;

use crate::common::{Workdir, project_file};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const MANUAL: &str = concat!(include_str!("../../docs/json.md"), include_str!("../../docs/grading.md"));

/// A working directory with a copy of the samples.
fn samples() -> Workdir {
    samples_in("v1")
}

fn samples_in(folder: &str) -> Workdir {
    let (workdir, samples) = (Workdir::new(), project_file(&format!("tests/stored/{folder}/.")));
    assert!(workdir.program("cp").arg("-R").arg(samples).arg(".").status().unwrap().success());
    workdir
}

fn stored(workdir: &Workdir, name: &str) -> Value {
    serde_json::from_str(&workdir.read(name)).unwrap()
}

/// Whether `new` has all that `old` has. It may have more fields, other wording and a later format.
fn keeps(new: &Value, old: &Value) -> bool {
    match (new, old) {
        (Value::Object(new), Value::Object(old)) => old.iter().all(|(key, old)| {
            new.get(key)
                .is_some_and(|new| ["message", "explanation", "format"].contains(&key.as_str()) || keeps(new, old))
        }),
        (Value::Array(new), Value::Array(old)) => {
            new.len() == old.len() && new.iter().zip(old).all(|(new, old)| keeps(new, old))
        }
        _ => new == old,
    }
}

#[track_caller]
fn assert_keeps(new: &Value, old: &Value) {
    assert!(keeps(new, old), "\nnew: {new}\nold: {old}");
}

#[test]
fn transcripts_replay() {
    let workdir = samples();
    for (file, verdict, score) in [
        ("word.txt", "PA", 400.0 / 9.0),
        ("adversary.txt", "AC", 150.0),
        ("boggle.txt", "PA", 50.0 * (4.0 / 7.0 + 6.0 / 11.0)),
        ("embedded.txt", "AC", 100.0),
        ("24.txt", "RTE", 0.0),
        ("grade/submissions/chatty/1.txt", "PE", 0.0),
    ] {
        let run = workdir.run(&format!("replay --json {file}")).json();
        assert_eq!(run["verdict"], verdict, "{file}");
        assert!((run["score"].as_f64().unwrap() - score).abs() < 1e-9, "{file}: {run}");
    }
    assert_keeps(&workdir.run("replay --json word.txt").json()["cases"], &stored(&workdir, "run.json")["cases"]);
}

#[test]
fn results_open_in_every_report_format() {
    let workdir = samples();
    for (path, document, part) in [
        ("run.json", "run.json", "gave up"),
        ("class.json", "class.json", "Near Miss"),
        ("grade", "class.json", "chatty"),
    ] {
        assert_keeps(
            &workdir.run(&format!("report --format json {path}")).exits(0).json(),
            &stored(&workdir, document),
        );
        for format in ["text", "csv", "junit", "gradescope", "html"] {
            let report = workdir.run(&format!("report --format {format} {path}")).exits(0).stdout;
            assert!(report.contains(part), "{path}: {report}");
        }
    }
}

/// Format 1 stored too little to show that its cases are current.
#[test]
fn a_folder_of_format_1_is_graded_again_only_on_request() {
    let workdir = samples();
    let grade = "grade --json --no-sandbox --game 24 --hand '3 3 8 8' --out grade submissions";
    workdir.run(grade).refuses("add --regrade all");
    let class = stored(&workdir, "class.json");
    assert_keeps(&workdir.run("report --format json grade").exits(0).json(), &class);
    let again = workdir.run(&format!("{grade} --regrade all")).exits(0).json();
    assert_eq!(marks(&again), marks(&class));
    assert!(workdir.run(grade).exits(0).stderr.contains("0 cases played, 3 kept"));
}

/// Format 1 played its tests as 1, 10, 2, and drew a seed that dealt nothing.
#[test]
fn the_folder_of_an_interactor_in_format_1_opens() {
    let workdir = samples_in("v1-interactor");
    let class = workdir.run("report --format json grade").exits(0).json();
    assert_eq!(marks(&class), [json!(["silent", "WA", 200.0 / 3.0])]);
    assert_eq!(class["submissions"][0]["cases"].as_array().unwrap().len(), 3);
    let grade = "grade --json --no-sandbox --interactor ./judge --convention kattis --tests tests --out grade class";
    workdir.run(grade).refuses("add --regrade all");
    assert_eq!(marks(&workdir.run(&format!("{grade} --regrade all")).exits(0).json()), marks(&class));
}

fn marks(class: &Value) -> Vec<Value> {
    let submissions = class["submissions"].as_array().unwrap().iter();
    submissions.map(|each| json!([each["name"], each["verdict"], each["score"]])).collect()
}

#[track_caller]
fn assert_opens_as(workdir: &Workdir, class: &Value) {
    for path in ["class.json", "grade"] {
        assert_keeps(&workdir.run(&format!("report --format json {path}")).exits(0).json(), class);
    }
}

/// The sample's `class.json` and `grade` folder open, and the same command finds nothing left to play.
#[track_caller]
fn assert_opens_and_carries_on(workdir: &Workdir, options: &str) {
    let class = stored(workdir, "class.json");
    assert_opens_as(workdir, &class);
    let ran = workdir.run(&format!("grade --json --no-sandbox {options} --out grade class")).exits(0);
    assert!(ran.stderr.contains("0 cases played"), "{}", ran.stderr);
    assert_keeps(&ran.json(), &class);
}

#[test]
fn the_results_of_an_assignment_open_and_its_grading_carries_on() {
    assert_opens_and_carries_on(&samples_in("v2/assignment"), "");
}

#[test]
fn the_results_of_a_download_open_and_its_seed_deals_the_same_numbers() {
    let workdir = samples_in("v2/download");
    // Lower is better here, and the second student crashed. Format 2 gave that a score and a rank.
    let mut class = stored(&workdir, "class.json");
    (class["submissions"][1]["score"], class["submissions"][1]["rank"]) = (Value::Null, Value::Null);
    assert_opens_as(&workdir, &class);
    let class = workdir.run("grade --json --no-sandbox --from canvas --regrade all --out grade class").exits(0).json();
    assert_eq!(class["submissions"][0]["score"], 515.5);
    let class = workdir.run("report --format json class.json").exits(0).json();
    assert_eq!(class["submissions"][1]["cases"][0]["explanation"]["crash"]["line"], 3);
}

#[test]
fn the_results_of_a_package_open_and_are_graded_again_on_request() {
    let workdir = samples_in("v2/kattis");
    let class = stored(&workdir, "class.json");
    assert_opens_as(&workdir, &class);
    // Format 2 did not record every file that the judge could read.
    let grade = "grade --json --no-sandbox --problem p --out grade class";
    workdir.run(grade).refuses("--regrade all");
    assert_eq!(marks(&workdir.run(&format!("{grade} --regrade all")).exits(0).json()), marks(&class));
    assert_keeps(&workdir.run("report --format json run.json").exits(0).json(), &stored(&workdir, "run.json"));
    assert!(workdir.run("report verify.json").exits(0).stdout.contains("accepted/echo.c"));
}

/// A transcript starts with the rules and all rounds of its case.
#[test]
fn a_seed_always_deals_the_same_cases() {
    let workdir = samples();
    let words: Vec<String> = (1..=32).map(|length| "a".repeat(length)).collect();
    workdir.write("words.txt", words.join("\n"));
    let problems = ["word", "word --dict words.txt --adversary", "boggle --rules hasbro", "24"];
    let digests = problems.map(|problem| {
        let _ = fs::remove_dir_all(workdir.path("dealt"));
        let run = workdir.run(&format!("--game {problem} --json --transcript dealt false")).exits(1).json();
        let mut digest = Sha256::new();
        for case in run["cases"].as_array().unwrap() {
            let transcript = workdir.read(&format!("dealt/{}.txt", case["name"].as_str().unwrap()));
            digest.update(transcript.split("\n<").next().unwrap());
        }
        digest.finalize()[..6].iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    });
    assert_eq!(digests, ["1d96f819559b", "e3b88587bba0", "a786533c83b3", "2b17648c17e5"]);
}

/// Transcripts name these lists, and seeds draw from them.
#[test]
fn the_embedded_word_lists_never_change() {
    for (list, expected) in [("common", "a1e63b9fd866b3f9"), ("large", "6b8e005d181e3fc0")] {
        let digest = Sha256::digest(fs::read(project_file(&format!("src/games/dictionary/lists/{list}.txt"))).unwrap());
        assert_eq!(digest[..8].iter().map(|byte| format!("{byte:02x}")).collect::<String>(), expected, "{list}");
    }
}

#[test]
fn the_manual_names_every_field() {
    fn check(value: &Value) {
        value.as_array().into_iter().flatten().for_each(check);
        for (key, value) in value.as_object().into_iter().flatten() {
            assert!(MANUAL.contains(&format!("`{key}`")), "the manual lacks {key}");
            // These are keyed by the names of options and files.
            if !["options", "contents", "files"].contains(&key.as_str()) {
                check(value);
            }
        }
    }
    let workdir = samples();
    for game in ["word", "boggle", "24"] {
        check(&workdir.run(&format!("replay --json {game}.txt")).json());
    }
    check(&workdir.run("grade --json --no-sandbox --game 24 --hand '3 3 8 8' --out new submissions").json());
    check(&stored(&workdir, "new/grade.json"));
    check(&stored(&workdir, "new/submissions/exact/1.json"));
}

#[test]
fn the_manuals_transcript_replays_and_its_error_is_real() {
    let transcript = MANUAL.split("```transcript\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let error = MANUAL.lines().map(str::trim).find(|line| line.starts_with("error: ")).unwrap();
    let workdir = Workdir::new();
    workdir.write("kept/3.txt", transcript);
    workdir.run("replay kept/3.txt").exits(0);
    workdir.write("kept/3.txt", transcript.replace("RESULT 1 1 0", "RESULT 1 1 1"));
    workdir.run("replay kept/3.txt").refuses(error);
}

#[test]
fn an_unknown_field_is_passed_over() {
    let workdir = samples();
    let mut run = stored(&workdir, "run.json");
    run["cases"][0]["added_by_a_script"] = json!(7);
    workdir.write("more.json", run.to_string());
    for format in ["text", "csv", "html"] {
        let [plain, more] = ["run", "more"].map(|name| workdir.run(&format!("report --format {format} {name}.json")));
        assert!(plain.exits(0).stdout == more.exits(0).stdout, "{format}");
    }
}

/// The sample has a held submission, decisions, and a late upload that superseded an earlier one.
#[test]
fn a_download_in_format_3_opens_and_its_grading_carries_on() {
    let workdir = samples_in("v3/download");
    assert_opens_and_carries_on(&workdir, "");
    let ran = workdir.run("grade --json --no-sandbox --out grade first").exits(0);
    assert!(ran.stderr.contains("0 cases played") && ran.stderr.contains("keeps a newer upload"), "{}", ran.stderr);
    assert_keeps(&ran.json(), &stored(&workdir, "class.json"));
}

/// The sample ties the mark of `doe` to an upload that has since been replaced.
#[test]
fn the_uploads_of_decisions_in_version_1_open() {
    let workdir = samples_in("v3/download");
    workdir.write("grade/decided-uploads.json", include_str!("../stored/decided-uploads-1.json"));
    let class = workdir.run("report --format json grade").exits(0).json();
    let doe = class["submissions"].as_array().unwrap().iter().find(|each| each["name"] == "doe").unwrap();
    assert!(doe["score"].is_null() && doe["review"].as_str().unwrap().contains("another upload"), "{doe}");
}

/// The sample has the times of a tie, and an upload that is held because it came after the cases were shown.
#[test]
fn a_contest_in_format_3_opens_with_its_timings() {
    assert_opens_and_carries_on(&samples_in("v3/contest"), "");
}

#[test]
fn standings_in_which_one_time_is_missing_are_shown() {
    let workdir = samples_in("v3/contest");
    for entrant in 0..2 {
        let mut class = stored(&workdir, "class.json");
        class["submissions"][entrant].as_object_mut().unwrap().remove("cpu_ms").unwrap();
        workdir.write("edited.json", class.to_string());
        let table = workdir.run("report edited.json").exits(0).stdout;
        let headings = table.lines().find(|line| line.starts_with("rank")).unwrap();
        assert!(headings.ends_with("time") && !headings.contains("verdict"), "{table}");
    }
}

#[test]
fn a_package_in_format_3_opens_with_its_graders_answers() {
    assert_opens_and_carries_on(&samples_in("v3/package"), "--problem p");
}

/// One command wrote all these files. The folder `history` was its `.referee`.
#[test]
fn a_run_in_format_3_opens_with_its_transcript_and_its_recorded_sources() {
    let workdir = samples_in("v3/run");
    let run = stored(&workdir, "run.json");
    assert_keeps(&workdir.run("report --format json run.json").exits(0).json(), &run);
    assert_keeps(&workdir.run("replay --json kept/1.txt").exits(1).json()["cases"][0], &run["cases"][0]);

    fs::rename(workdir.path("history"), workdir.path(".referee")).unwrap();
    let recorded = workdir.run("history --json").exits(0).json()["runs"][0].take();
    assert_eq!(
        json!([recorded["note"], recorded["verdict"], recorded["cases"][1]["name"]]),
        json!(["first", "RTE", "2"])
    );
    workdir.run("history --restore 1 restored").exits(0);
    assert_eq!(workdir.read("restored/solver"), workdir.read("solver"));
    assert_eq!(workdir.program(workdir.path("restored/solver")).output().unwrap().status.code(), Some(3));
}

#[test]
fn a_history_in_format_2_is_listed() {
    let workdir = Workdir::new();
    workdir.write(".referee/1.json", include_str!("../stored/history-2.json"));
    let run = workdir.run("history --json").exits(0).json()["runs"][0].take();
    assert_eq!(json!([run["verdict"], run["score"], run["cases"][0]["best_run"]]), json!(["AC", 100.0, 1]));
}

#[test]
fn saved_streams_are_known_by_their_digests() {
    let workdir = samples_in("saved-1");
    workdir.script("solver", "echo PASS");
    let save = "--game 24 --hand '4 6' --save . ./solver";
    let sample = workdir.read("1.out");
    workdir.write("1.out", "mine");
    workdir.run(save).refuses("1.out exists");
    workdir.write("1.out", sample);
    workdir.run(save).exits(1);
    assert_eq!(workdir.read("1.out"), "PASS\n");
}

/// One case has a dialogue whose middle is left out, and both have a picture for the team and one for the judges.
#[test]
fn dialogues_and_images_in_format_3_open() {
    let workdir = samples_in("v3/dialogue");
    let case = &stored(&workdir, "class.json")["submissions"][0]["cases"][0];
    assert_eq!(json!([case["dialogue"]["omitted"], case["images"][1]["name"]]), json!([20, "judgeimage.png"]));
    let shown = workdir.run("report --format json --submission doe grade").exits(0).json();
    assert_eq!(shown["cases"][0]["images"], json!([case["images"][0]]));
    assert_opens_and_carries_on(&workdir, "");
}

/// The sample has a round that was given up, one that a fault ended, and two identical uploads.
#[test]
fn a_part_marked_by_round_in_format_3_opens() {
    let workdir = samples_in("v3/by-round");
    let class = workdir.run("report --format json grade").exits(0).json();
    let explanation = &class["submissions"][2]["cases"][0]["explanation"];
    assert_eq!(json!([explanation["failed_round"], explanation["rounds_dealt"]]), json!([1, 2]));
    assert_opens_and_carries_on(&workdir, "");
}

/// The sample's `assignment` is the path of its `referee.toml` on the machine that graded it.
#[test]
fn a_folder_in_format_3_leads_to_its_assignment() {
    let workdir = samples_in("v3/by-round");
    workdir.write("moved.toml", workdir.read("referee.toml") + "hidden = true\n");
    let for_student = "report --submission doe grade";
    workdir.run(for_student).exits(0);
    let manifest = workdir.read("grade/grade.json");
    let moved = json!(workdir.path("moved.toml")).to_string();
    workdir.write("grade/grade.json", manifest.replace(r#""/course/referee.toml""#, &moved));
    workdir.run(for_student).refuses("now hides the part words");
}
