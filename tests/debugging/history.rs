//! The loop of a contest: `history`, `compare` on earlier runs, `--watch`, and runs of one program in a report.

use std::fs::{self, File};
use std::process::Child;

use crate::common::{Workdir, eventually, project_file};
use serde_json::{Value, json};

/// The score of a case is what the solver answers, and its test is its number.
const JUDGE: &str = "cat $1; read score; [ $score = no ] && exit 43; echo $score > $3/score.txt; exit 42";
const PROBLEM: &str = "interactor = 'judge'\nconvention = 'kattis'\ntests = 'tests'\n";

/// Its `solver` answers with the argument that has the number of the case.
fn contest() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("referee.toml", PROBLEM);
    workdir.script("judge", JUDGE);
    (1..=2).for_each(|case| drop(workdir.write(&format!("tests/{case}.in"), format!("{case}\n"))));
    workdir.script("solver", "read case; shift $((case - 1)); echo $1");
    workdir
}

fn column(workdir: &Workdir, field: &str) -> Value {
    let history = workdir.run("history --json").exits(0).json();
    history["runs"].as_array().unwrap().iter().map(|run| run[field].clone()).collect()
}

#[test]
fn runs_are_listed_against_the_best_of_each_case() {
    let workdir = contest();
    assert!(workdir.run("history").exits(0).stdout.starts_with("No run"));
    for arguments in ["./solver 10 40", "./solver 20 no", "--time-limit 9s ./solver 99 99", "./solver 15 10"] {
        workdir.run(arguments);
    }
    assert_eq!(column(&workdir, "score"), json!([25.0, 10.0, 99.0, 12.5]));
    assert_eq!(column(&workdir, "series"), json!([1, 1, 2, 1]));
    assert_eq!(column(&workdir, "percent_of_best"), json!([75.0, 50.0, 100.0, 50.0]));
    let shown = workdir.run("history").exits(0).stdout.split_whitespace().collect::<Vec<_>>().join(" ");
    for part in ["WA 10.00 50.0% 1/2 referee ./solver 20 no", "2 AC 10.00 40.00 1 1 AC 15.00 20.00 2"] {
        assert!(shown.contains(part), "{shown}");
    }
}

#[test]
fn where_lower_is_better_the_lowest_legal_score_is_the_best() {
    let workdir = contest();
    for scores in ["10 40", "20 no"] {
        workdir.run(&format!("--minimize ./solver {scores}"));
    }
    workdir.run("./solver 1 1");
    assert_eq!(column(&workdir, "percent_of_best"), json!([100.0, 25.0, 100.0]));
}

#[test]
fn a_run_with_the_time_of_a_debug_build_is_not_set_against_others() {
    let workdir = contest();
    workdir.run("./solver 1 1").exits(0);
    workdir.run("--debug ./solver 9 9").exits(0);
    assert_eq!(column(&workdir, "series"), json!([1, 2]));
    workdir.run("compare 2 1").refuses("--debug was on, not the default");
}

#[test]
fn a_series_outlasts_changes_to_solvers_but_not_to_what_the_judge_may_read() {
    let workdir = contest();
    workdir.write("second.py", "import helper\nprint(helper.SCORE)");
    for step in 1..=2 {
        workdir.write("helper.py", format!("SCORE = {step}"));
        workdir.run("second.py").exits(0);
        // An executable that was built by hand, and that writes files of its own.
        workdir.write("src/solver.cpp", format!("// {step}"));
        workdir.script("solver", &format!("echo >>debug.txt; touch trace{step}; echo {step}"));
        workdir.run("./solver").exits(0);
    }
    workdir.run("compare 1 second.py").exits(0);
    workdir.write("tests/1.want", "");
    workdir.run("./solver").exits(0);
    assert_eq!(column(&workdir, "series"), json!([1, 1, 1, 1, 2]));
    workdir.run("compare 4 5").refuses("tests/1.want is not the same");
}

#[test]
fn a_restored_solver_or_one_in_a_subfolder_is_no_file_of_the_judge() {
    let workdir = contest();
    workdir.write("mine/main.py", "import helper\nprint(helper.SCORE)");
    workdir.write("mine/helper.py", "SCORE = 1");
    workdir.run("mine").exits(0);
    workdir.run("history --restore 1 first").exits(0);
    workdir.write("attempts/greedy.py", "print(input())");
    assert!(!workdir.run("mine").exits(0).stderr.contains("new series"));
    workdir.run("compare 1 2").exits(0);

    workdir.write("notes.md", "");
    workdir.run("compare --cases 1 1 2").exits(0);
    let said = workdir.run("mine").exits(0).stderr;
    assert!(said.contains("new series") && said.contains("notes.md"), "{said}");
}

#[test]
fn an_option_of_ours_after_the_program_is_pointed_out() {
    let workdir = contest();
    let said = |arguments: &str| workdir.run(arguments).exits(0).stderr;
    assert!(said("./solver 1 1 --cases 2").contains("--cases was taken as an argument of ./solver"));
    assert!(said("./solver 1 1 --seed=3 -j4 --depth").contains("--seed and -j4 were taken as arguments"));
    for meant in ["-- ./solver 1 1 --cases 2", "./solver 1 1 -- --cases 2", "./solver 1 1 --depth -verbose -"] {
        assert_eq!(said(meant), "", "{meant}");
    }
}

#[test]
fn elsewhere_nothing_is_written() {
    let workdir = contest();
    fs::create_dir(workdir.path("other")).unwrap();
    let elsewhere = |arguments| {
        crate::common::Ran::from(workdir.command(arguments).current_dir(workdir.path("other")).output().unwrap())
    };
    elsewhere("--problem .. ../solver 1 2").exits(0);
    elsewhere("history").refuses("there is no referee.toml here");
    assert!(!workdir.path(".referee").exists() && fs::read_dir(workdir.path("other")).unwrap().next().is_none());
}

#[test]
fn a_run_that_cannot_be_recorded_has_its_result() {
    let workdir = contest();
    // Unlike a read-only folder, this stops root too.
    workdir.write(".referee", "");
    let ran = workdir.run("--json ./solver 1 3").exits(0);
    assert!(ran.json()["score"] == 2.0 && ran.stderr.contains("this run is not in the history"), "{ran:?}");
}

#[test]
fn recording_does_not_change_a_submission() {
    let workdir = Workdir::new();
    workdir.write("class/ada/referee.toml", "game = 'word'\ncases = 1\n");
    workdir.write("class/ada/word.c", fs::read(project_file("samples/c/word.c")).unwrap());
    let grade = || workdir.run("grade --game word --cases 1 --no-sandbox --json --out out class").exits(0).json();
    let before = grade();
    assert!(workdir.command(".").current_dir(workdir.path("class/ada")).output().unwrap().status.success());
    assert!(workdir.path("class/ada/.referee/1.json").exists());
    // A case that was played again would have other times.
    assert_eq!(grade(), before);
}

#[test]
fn the_first_format_is_read_and_what_is_damaged_or_later_is_passed_over() {
    let (workdir, sample) = (contest(), fs::read_to_string(project_file("tests/stored/history-1.json")).unwrap());
    workdir.write(".referee/1.json", &sample);
    workdir.write(".referee/2.json", &sample[..100]);
    workdir.write(".referee/3.json", sample.replace("\"history_format\":1", "\"history_format\":99"));
    workdir.write(".referee/4.json", sample.clone() + &" ".repeat(4 << 20));
    workdir.run("./solver 20 20").exits(0);
    assert_eq!(column(&workdir, "number"), json!([1, 5]));
    // The old record does not say which files lay around its judge, so it is not set against the new one.
    assert_eq!(column(&workdir, "series"), json!([1, 2]));
    let warnings = workdir.run("history").stderr;
    for warning in ["2.json: line 1, column 100: the file is cut short", "in format 99", "over the limit of 4 MiB"] {
        assert!(warnings.contains(warning), "{warnings}");
    }
}

#[test]
fn the_last_thousand_runs_are_kept_and_runs_at_once_lose_none() {
    let workdir = contest();
    workdir.run("./solver 1 1").exits(0);
    for number in [8, 9, 1000] {
        workdir.write(&format!(".referee/{number}.json"), workdir.read(".referee/1.json"));
    }
    std::thread::scope(|scope| (0..8).for_each(|_| drop(scope.spawn(|| workdir.run("./solver 1 1").exits(0)))));
    assert_eq!(column(&workdir, "number"), json!([9, 1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007, 1008]));
}

#[test]
fn each_version_is_stored_once_and_can_be_restored() {
    let workdir = contest();
    for (score, note) in [(5, ""), (9, "--note 'a wider beam'"), (5, "")] {
        workdir.script("solver", &format!("echo {score}"));
        workdir.run(&format!("{note} ./solver")).exits(0);
    }
    let versions = column(&workdir, "version");
    assert!(versions[0] == versions[2] && versions[0] != versions[1], "{versions}");
    assert_eq!(column(&workdir, "note"), json!([null, "a wider beam", null]));
    assert_eq!(fs::read_dir(workdir.path(".referee/sources")).unwrap().count(), 2);

    workdir.run("history --restore 2 .").refuses("solver exists, and is never replaced");
    assert!(workdir.read("solver").contains("echo 5"));
    for _ in 0..2 {
        assert!(workdir.run("history --restore 2 best").exits(0).stdout.ends_with("referee best/solver\n"));
    }
    assert_eq!(workdir.run("--json best/solver").exits(0).json()["score"], 9.0);
    workdir.run("echo 1").exits(0);
    workdir.run("history --restore 5 other").refuses("run 5 was recorded without sources");
    workdir.run("history --restore best 2").refuses("is not the number of a run");
    Workdir::new().run("--game 24 --note lost --reference").refuses("--note is for a recorded run");
}

#[test]
fn a_folder_is_restored_with_its_data_and_a_file_with_its_headers() {
    let workdir = contest();
    workdir.write("mine/main.c", "#include <stdio.h>\n#include \"lib/score.h\"\nint main(void) { puts(SCORE); }");
    workdir.write("mine/lib/score.h", "#define SCORE \"7\"");
    workdir.write("mine/openers.txt", "host");
    for (number, program) in [(1, "mine"), (2, "mine/main.c")] {
        workdir.run(program).exits(0);
        workdir.run(&format!("history --restore {number} v{number}")).exits(0);
        assert_eq!(workdir.read(&format!("v{number}/lib/score.h")), "#define SCORE \"7\"");
    }
    assert!(workdir.path("v1/openers.txt").exists() && !workdir.path("v2/openers.txt").exists());
}

#[test]
fn stored_sources_are_read_but_not_trusted() {
    const SHA256_OF_ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    let (workdir, sample) = (contest(), fs::read_to_string(project_file("tests/stored/history-1.json")).unwrap());
    let restore = |path: &str, content: &str| {
        let mut record: Value = serde_json::from_str(&sample).unwrap();
        let file = json!({"path": path, "sha256": SHA256_OF_ABC, "executable": false});
        record["sources"] = json!({"command": [{"text": "python3"}, {"path": path}], "files": [file]});
        workdir.write(".referee/1.json", record.to_string());
        workdir.write(&format!(".referee/sources/{SHA256_OF_ABC}"), content);
        workdir.run("history --restore 1 old")
    };
    restore("../s.py", "abc").refuses("leads out of the folder");
    restore("s.py", "abd").refuses("the recorded copy of s.py is damaged");
    assert!(!workdir.path("old").exists() && !workdir.path("s.py").exists());
    assert!(restore("s.py", "abc").exits(0).stdout.contains("referee python3 old/s.py"));
    assert_eq!(workdir.read("old/s.py"), "abc");
}

#[test]
fn the_best_version_outlasts_both_limits() {
    let workdir = contest();
    let play = |score: u32| {
        workdir.script("solver", &format!("echo {score}"));
        workdir.run("./solver").exits(0)
    };
    play(9);
    play(1);
    // Run 2 gets a source that fills the store.
    let (large, mut record) =
        ("0".repeat(64), serde_json::from_str::<Value>(&workdir.read(".referee/2.json")).unwrap());
    File::create(workdir.path(&format!(".referee/sources/{large}"))).unwrap().set_len(64 << 20).unwrap();
    record["sources"]["files"][0]["sha256"] = large.clone().into();
    workdir.write(".referee/2.json", record.to_string());
    play(2);
    assert!(!workdir.path(&format!(".referee/sources/{large}")).exists());
    workdir.run("history --restore 2 lost").refuses("is gone");

    workdir.write(".referee/2000.json", workdir.read(".referee/3.json"));
    play(3);
    assert_eq!(column(&workdir, "number"), json!([1, 2000, 2001]));
    workdir.run("history --restore 1 best").exits(0);
    assert!(workdir.read("best/solver").contains("echo 9"));

    workdir.script("solver", &format!("echo 4; exit\n{}", "#\n".repeat(2 << 20)));
    assert!(workdir.run("./solver").exits(0).stderr.contains("not in the history: they are over the limit of 4 MiB"));
}

#[test]
fn compare_takes_recorded_runs_saved_runs_and_programs() {
    let workdir = contest();
    workdir.run("./solver 10 40");
    workdir.write("saved.json", workdir.run("--json ./solver 20 10").stdout);
    workdir.run("--case 2 ./solver 0 45");
    for (sides, cases, difference) in [
        ("1 2", 2, 10.0),
        ("saved.json 1", 2, -10.0),
        ("1 './solver 1 1'", 2, 24.0),
        ("'./solver 1 1' saved.json", 2, -14.0),
        ("1 3", 1, -5.0),
        ("3 './solver 1 1'", 1, 44.0),
        ("--case 1 1 2", 1, -10.0),
    ] {
        let comparison = workdir.run(&format!("compare --json {sides}")).exits(0).json();
        assert_eq!((&comparison["cases"], &comparison["difference"]), (&json!(cases), &json!(difference)), "{sides}");
    }
    assert_eq!(column(&workdir, "number"), json!([1, 2, 3]));
    let warns = |sides: &str| workdir.run(&format!("compare {sides}")).stderr.contains("has only 1 case, so not all 2");
    assert!(warns("3 './solver 1 1'") && !warns("1 './solver 1 1'"));

    workdir.run("--time-limit 9s ./solver 1 1");
    workdir.run("--case 1 ./solver 1 1");
    workdir.run("compare 4 1").refuses("--time-limit was 9000ms, not the default");
    workdir.run("compare 4 './solver 1 1'").refuses("--time-limit was 9000ms, not the default");
    workdir.run("compare 3 5").refuses("no case in common");
    workdir.run("compare 1 77").refuses("there is no run 77");
    workdir.run("compare 1 absent.json").refuses("absent.json");
}

#[test]
fn recorded_versions_play_again_on_more_cases() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "interactor = 'judge'\nconvention = 'kattis'\ncases = 2\n");
    workdir.script("judge", JUDGE);
    for score in [9, 5, 1] {
        workdir.script("solver", &format!("read case; echo {score}"));
        workdir.write("../saved.json", workdir.run("--json ./solver").exits(0).stdout);
    }
    assert!(workdir.run("compare 1 2").exits(0).stdout.ends_with("cases that differ; play more with --cases\n"));
    for (sides, difference) in [("1 2", 4.0), ("1 ./solver", 8.0)] {
        let found = workdir.run(&format!("compare --json --cases 8 {sides}")).exits(0).json();
        assert_eq!(json!([found["cases"], found["difference"], found["better"]]), json!([8, difference, "A"]));
    }
    let text = workdir.run("compare --cases 8 1 ../saved.json").exits(0).stdout;
    assert!(text.contains("no recorded sources, so make it again"), "{text}");
    let all = workdir.run("compare --json 2 ./solver 1").exits(0).json();
    assert_eq!(Vec::from_iter(all["standings"].as_array().unwrap().iter().map(|it| &it["score"])), [9.0, 5.0, 1.0]);
}

#[test]
fn a_large_saved_run_is_not_charged_to_the_programs_memory() {
    let workdir = Workdir::new();
    let options = "--game 24 --hand '1 1 1 1' --memory-limit 16M --json";
    let mut saved = workdir.run(&format!("{options} echo PASS")).exits(0).json();
    saved["cases"][0]["message"] = " ".repeat(20 << 20).into();
    workdir.write("large.json", saved.to_string());
    assert_eq!(
        workdir.run(&format!("compare {options} large.json 'echo PASS'")).exits(0).json()["b"]["failed"],
        json!([])
    );
}

#[test]
fn a_program_plays_the_seed_of_the_run_that_it_is_compared_with() {
    let workdir = Workdir::new();
    workdir.write("a.json", workdir.run("--game 24 --cards 3 --cases 7 --seed 5 --json --reference").exits(0).stdout);
    let comparison = workdir.run("compare --json --game 24 --cards 3 a.json reference").exits(0).json();
    assert_eq!((&comparison["seed"], &comparison["ties"]), (&json!("5"), &json!(7)));
    workdir.run("compare --game 24 --cards 3 --seed 6 a.json reference").refuses("--seed was 5, not 6");
}

#[test]
fn a_report_tells_runs_of_one_program_apart_by_their_arguments() {
    let workdir = contest();
    let runs = ["./solver 1 1", "--case 1 ./solver 2 2", "--case 2 ./solver 2 2", "./solver 3 3", "./solver 3 3"];
    for (file, arguments) in ["a", "b", "c", "d", "e"].into_iter().zip(runs) {
        workdir.write(file, workdir.run(&format!("--json {arguments}")).stdout);
    }
    let class = workdir.run("report --format json a b c d e").exits(0).json();
    let names: Value = class["submissions"].as_array().unwrap().iter().map(|run| run["name"].clone()).collect();
    assert_eq!(names, json!(["solver 3 3 (d)", "solver 3 3 (e)", "solver 2 2", "solver 1 1"]));
}

struct Watching<'a>(&'a Workdir, Child);

impl<'a> Watching<'a> {
    fn start(workdir: &'a Workdir, arguments: &str) -> Self {
        let log = File::create(workdir.path("log")).unwrap();
        let mut command = workdir.command(&format!("--watch {arguments}"));
        let watching = Self(workdir, command.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        watching.shows(1, "");
        watching
    }

    /// The output of the run with this number must hold the text, and no other run may have followed.
    fn shows(&self, run: usize, text: &str) {
        eventually(text, || self.0.read("log").matches("waiting for").count() >= run);
        let log = self.0.read("log");
        let runs: Vec<&str> = log.split("waiting for").collect();
        assert!(runs.len() == run + 1 && runs[run - 1].contains(text), "{text} in run {run}:\n{log}");
    }
}

impl Drop for Watching<'_> {
    fn drop(&mut self) {
        let _ = self.1.kill().and_then(|()| self.1.wait());
    }
}

#[test]
fn watch_runs_again_on_each_save_and_shows_what_changed() {
    let workdir = contest();
    let save = |name: &str, text: &str| fs::rename(workdir.script("new", text), workdir.path(name)).unwrap();
    // What it writes itself must start no run.
    save("solver", "read case; echo $case >> notes.txt; echo 5");
    let mut watching = Watching::start(&workdir, "--html page.html ./solver");
    save("solver", "read case; echo $((case * 5))");
    watching.shows(2, "1 case changed: AC 5.00 -> AC 7.50 (+2.50)\nThat is within noise");
    save("referee.toml", "nonsense");
    watching.shows(3, "error: referee.toml");
    save("referee.toml", PROBLEM);
    watching.shows(4, "no case has changed");
    save("judge", &JUDGE.replace("echo $score", "echo 1"));
    watching.shows(5, "cannot be compared");
    assert_eq!(column(&workdir, "score"), json!([5.0, 7.5, 7.5, 1.0]));

    assert!(workdir.program("sh").args(["-c", &format!("kill -INT {}", watching.1.id())]).status().unwrap().success());
    assert_eq!(watching.1.wait().unwrap().code(), Some(130));
}

#[test]
fn watch_goes_on_in_a_new_subfolder_and_in_a_folder_that_was_replaced() {
    let workdir = contest();
    let save = |name: &str, text: &str| fs::rename(workdir.write("new", text), workdir.path(name)).unwrap();
    workdir.write("mine/main.py", "print(1)");
    let watching = Watching::start(&workdir, "mine");
    fs::create_dir(workdir.path("mine/sub")).unwrap();
    for run in 2..=3 {
        save("mine/sub/more.py", &"#".repeat(run));
        watching.shows(run, "more.py was saved");
    }
    fs::rename(workdir.path("mine"), workdir.path(".git")).unwrap();
    watching.shows(4, "was removed");
    workdir.write("fresh/main.py", "print(2)");
    fs::rename(workdir.path("fresh"), workdir.path("mine")).unwrap();
    watching.shows(5, "AC 1.00 -> AC 2.00");
    save("mine/main.py", "print(30)");
    watching.shows(6, "AC 2.00 -> AC 30.00");
}

#[test]
fn what_a_run_writes_starts_no_other() {
    let workdir = contest();
    let watching = Watching::start(&workdir, "--html page.html --transcript kept ./solver 1 1");
    for run in 2..=3 {
        fs::rename(workdir.script("new", &format!("echo {run}")), workdir.path("solver")).unwrap();
        watching.shows(run, "solver was saved");
    }
}

#[test]
fn watch_follows_the_headers_of_a_file_and_the_sources_of_a_folder() {
    for program in ["mine/main.c", "mine"] {
        let workdir = contest();
        let save = |text: &str| fs::rename(workdir.write("new", text), workdir.path("mine/lib/score.h")).unwrap();
        workdir.write("mine/main.c", "#include <stdio.h>\n#include \"lib/score.h\"\nint main() { puts(SCORE); }");
        workdir.write("mine/lib/score.h", "#define SCORE \"1\"");
        let watching = Watching::start(&workdir, program);
        save("#define SCORE");
        watching.shows(2, "AC 1.00 -> CE 0.00");
        save("#define SCORE \"3\"");
        watching.shows(3, "CE 0.00 -> AC 3.00");
    }
}

#[test]
fn watch_follows_the_data_of_a_judge_and_not_its_log() {
    let workdir = Workdir::new();
    let judge =
        "import sys\nopen('judge.log', 'a').write('x')\nsys.exit(42 if input() == open('want.txt').read() else 43)";
    workdir.write("judge.py", judge);
    workdir.write("want.txt", "7");
    if crate::common::has_tool("python3") {
        let watching = Watching::start(&workdir, "--interactor judge.py --convention kattis --cases 1 echo 7");
        watching.shows(1, "AC");
        fs::rename(workdir.write("new", "8"), workdir.path("want.txt")).unwrap();
        watching.shows(2, "want.txt was saved");
        watching.shows(2, "WA");
    }
}

#[test]
fn a_copy_of_a_solver_starts_no_series_and_a_program_that_the_judge_names_does() {
    let workdir = contest();
    workdir.script("judge", &format!("# It could run model.py.\n{JUDGE}"));
    workdir.script("solver", "read case; echo 5");
    for file in ["first.py", "second.py", "model.py"] {
        workdir.write(file, "print(input())");
        workdir.run("./solver").exits(0);
    }
    assert_eq!(column(&workdir, "series"), json!([1, 1, 2]));
}
