//! Windows and Linux deal the same cases, give the same scores, and read each other's files.

use std::fs;

use super::wine::{AMPLE_TIME, Wine};
use crate::common::{Ran, project_file};

type System = fn(&Wine, &str) -> Ran;

const LINUX: System = |wine, arguments| wine.run(arguments);
const WINDOWS: System = Wine::on_windows;

#[test]
#[ignore = "run by .ci/windows"]
fn a_seed_gives_the_same_dialogue_and_scores() {
    let wine = Wine::new();
    for game in ["word --case 1", "word --dict words.txt --adversary --case 1", "boggle --case 1", "24 --case 1"] {
        let [on_linux, on_windows] = [(LINUX, "linux"), (WINDOWS, "windows")].map(|(system, folder)| {
            let run = format!("--game {game} --seed 77 {AMPLE_TIME} --json --transcript {folder} --reference");
            let run = system(&wine, &run).exits(0).json();
            let dialogue = wine
                .read(&format!("{folder}/1.txt"))
                .lines()
                .filter(|line| line.starts_with(['<', '>']))
                .map(String::from)
                .collect();
            (run["score"].as_f64().unwrap(), dialogue)
        });
        let (score, dialogue): &(f64, Vec<String>) = &on_linux;
        assert!(dialogue.len() > 5);
        assert_eq!(on_linux, on_windows, "{game}");
        assert_eq!(LINUX(&wine, "replay --json windows/1.txt").exits(0).json()["score"], *score);
        assert_eq!(WINDOWS(&wine, "replay --json linux/1.txt").exits(0).json()["score"], *score);
    }
}

#[test]
#[ignore = "run by .ci/windows"]
fn grading_carries_on_on_the_other_system_and_reports_are_the_same() {
    let wine = Wine::new();
    let example = |name| project_file("examples/guess-the-number").join(name);
    wine.copy(&example("judge.py"), "judge.py");
    wine.copy(&example("solver.py"), "class/ada/main.py");
    wine.write("class/ada/notes/plan.txt", "halve");
    wine.copy(&project_file("samples/python/twenty_four.py"), "solvers/Zoë.py");
    for problem in ["--interactor judge.py --convention kattis --cases 2 class", "--game 24 --cases 2 solvers"] {
        for (first, second) in [(LINUX, WINDOWS), (WINDOWS, LINUX)] {
            let _ = fs::remove_dir_all(wine.path("out"));
            let grade = format!("grade --no-sandbox --seed 5 {AMPLE_TIME} --out out {problem}");
            first(&wine, &grade).exits(0);
            let resumed = second(&wine, &grade).exits(0);
            assert!(resumed.stderr.contains("0 cases played, 2 kept"), "{resumed:?}");
        }
        for format in ["text", "json", "csv", "junit", "gradescope", "html"] {
            let report = |system: System| system(&wine, &format!("report --format {format} out")).exits(0).stdout;
            assert_eq!(report(LINUX), report(WINDOWS), "{format}");
        }
    }
}
