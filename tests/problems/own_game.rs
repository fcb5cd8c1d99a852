//! The game that `referee new --interactor` writes.

use crate::common::{Workdir, has_tool};

#[test]
fn each_judge_deals_the_same_cases_accepts_its_solver_and_rejects_a_malformed_guess() {
    let mut scores = Vec::new();
    for (language, tool) in [("python", "python3"), ("cpp", "g++"), ("java", "javac"), ("rust", "rustc")] {
        if !has_tool(tool) {
            continue;
        }
        let workdir = Workdir::new();
        let written = workdir.run(&format!("new --interactor --lang {language} 'my game'")).exits(0).stdout;
        let command = written.lines().find_map(|line| line.strip_prefix("  referee ")).unwrap();
        let run = workdir.run(&format!("--json --cases 1 {command}")).exits(0).json();
        assert_eq!([&run["score"], &run["max_score"]], [100.0; 2], "{language}");
        scores.push([0, 1].map(|case| run["cases"][case]["score"].clone()));
        for solver in ["true", "echo 1 2", r"printf '\377\n'"] {
            let run = workdir.run(&format!("--problem 'my game' --case open/1 --json {solver}")).exits(1).json();
            assert_eq!(run["cases"][0]["message"], "guess 1: expected a number", "{language}: {solver}");
        }
    }
    assert!(scores.iter().all(|each| *each == scores[0]), "{scores:?}");
}

#[test]
fn nothing_is_written_in_another_language_or_over_a_file() {
    let workdir = Workdir::new();
    workdir.run("new --interactor --lang pascal game").refuses("choose from cpp, java, python, rust");
    workdir.run("new --interactor --game word --lang python game").refuses("cannot be used with");
    workdir.write("game/referee.toml", "mine");
    workdir.run("new --interactor --lang python game").refuses("referee.toml exists already");
    assert_eq!(workdir.path("game").read_dir().unwrap().count(), 1);
}
