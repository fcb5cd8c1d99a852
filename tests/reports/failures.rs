//! What reports say of a failure: no figure that flatters it, and no path of the teacher's machine.

use serde_json::{Value, json};

use crate::common::Workdir;

#[test]
fn where_lower_is_better_a_group_with_a_failed_case_has_no_score() {
    let submission = |name: &str, verdict: &str, scores: [f64; 2]| {
        let case = |name: &str, verdict: &str, score: f64| {
            json!({"name": name, "verdict": verdict, "score": score, "message": "", "cpu_ms": 5, "wall_ms": 5,
                "memory_kib": 5, "rounds": []})
        };
        let (sum, cases) = (scores[0] + scores[1], [case("g/a", "AC", scores[0]), case("g/b", verdict, scores[1])]);
        let group = json!({"name": "g", "verdict": "AC", "score": sum, "max_score": Value::Null});
        json!({"name": name, "verdict": verdict, "score": sum, "groups": [group], "cases": cases})
    };
    let class = [submission("good", "AC", [4.0, 7.0]), submission("quitter", "WA", [3.0, 0.0])];
    let workdir = Workdir::new();
    let document =
        json!({"format": 2, "game": "interactor", "seed": "1", "scoring": {"minimize": true}, "submissions": class});
    workdir.write("class.json", document.to_string());
    let report = |format: &str| workdir.run(&format!("report --format {format} class.json")).exits(0).stdout;
    let (text, csv, page) = (report("text"), report("csv"), report("html"));
    assert!(text.contains("11.00") && !text.contains("3.00"), "{text}");
    assert!(csv.contains("\n1,good,AC,11,11,4,7,") && csv.contains("\n,quitter,WA,,,3,,"), "{csv}");
    assert!(page.contains("<b>AC</b> 11</a>") && !page.contains("<b>AC</b> 3</a>"));
    assert!(!report("junit").contains(r#"name="part g" value="3"#));
}

#[test]
fn where_lower_is_better_the_history_gives_a_failed_case_no_score() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "interactor = 'judge'\nconvention = 'kattis'\ncases = 1\nminimize = true\n");
    workdir.script("judge", "read cost || exit 43; echo $cost >\"$3score.txt\"; exit 42");
    for solver in ["echo 9", ""] {
        workdir.script("solver", solver);
        workdir.run("./solver");
    }
    let shown = workdir.run("history").exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(shown.ends_with("in run 1 WA 9.00 1"), "{shown}");
}

#[test]
fn a_student_sees_no_scratch_folder() {
    let workdir = Workdir::new();
    workdir.script("class/ada", "folder=/tmp/referee-1GS0afZakTgq; echo \"in $folder cwd$folder/a.py\" >&2; exit 1");
    workdir.run("grade --game 24 --cases 1 --no-sandbox --out r class").exits(0);
    let shown = workdir.run("report --submission ada r").exits(0).stdout;
    assert!(shown.contains("in . cwda.py"), "{shown}");
}
