//! The commands other than a plain run.

use std::fs::File;

use super::wine::{AMPLE_TIME, Wine};
use crate::common::misbehave::GAME;
use crate::common::{Ran, project_file};

#[track_caller]
fn assert_says(ran: Ran, text: &str) {
    assert!(ran.stdout.contains(text), "expected {text:?} in {ran:?}");
}

#[test]
#[ignore = "run by .ci/windows"]
fn the_command_to_play_again_is_quoted_for_powershell() {
    let wine = Wine::new();
    wine.copy(&wine.path("misbehave.exe"), "Zoë's/a.exe");
    let ran = wine.on_windows(&format!(r#"{GAME} "Zoë's\a.exe" quit 'a\b' '$x' -a.b"#)).exits(1);
    assert_says(ran, r"--secrets 'double,our' --case 1 'Zoë''s\a.exe' quit a\b '$x' '-a.b'");
}

#[test]
#[ignore = "run by .ci/windows"]
fn grade_needs_to_be_told_that_there_is_no_sandbox() {
    let wine = Wine::new();
    wine.copy(&project_file("samples/python/twenty_four.py"), "class/ada.py");
    let grade = format!("grade --game 24 --hand '3 3 8 8' {AMPLE_TIME} --out out class");
    wine.on_windows(&grade).refuses("--no-sandbox");
    assert_eq!(
        wine.on_windows(&format!("{grade} --no-sandbox --json")).exits(0).json()["submissions"][0]["verdict"],
        "AC"
    );
}

#[test]
#[ignore = "run by .ci/windows"]
fn check_compare_solve_and_play_work() {
    let wine = Wine::new();
    assert_says(wine.on_windows("check --game 24 misbehave.exe bad-pointer").exits(1), "an access violation");
    let compared =
        wine.on_windows(&format!(r"compare {GAME} {AMPLE_TIME} '.\misbehave.exe fair' '.\misbehave.exe quit'"));
    assert_says(compared, "250.00");
    assert_says(wine.on_windows("solve 24 --hand '3 3 8 8'").exits(0), "8/(3-8/3)");
    let typed = File::open(wine.write("typed", "8/(3-8/3)\r\n")).unwrap();
    let played = wine.windows_command("play 24 --hand '3 3 8 8'").stdin(typed).output().unwrap();
    assert_says(Ran::from(played).exits(0), "Correct!");
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_package_is_verified() {
    let wine = Wine::new();
    wine.write("p/problem.yaml", "validation: custom interactive\nlimits: {time_limit: 30}\n");
    wine.write("p/data/secret/easy/1.in", "hello\n");
    wine.write("p/data/secret/easy/1.ans", "");
    let validator = "import sys\nword = open(sys.argv[1]).read().strip()\nprint(word, flush=True)\n\
                     sys.exit(42 if input() == word else 43)\n";
    wine.write("p/output_validators/echo/echo.py", validator);
    wine.write("p/submissions/accepted/echo.py", "print(input())");
    wine.write("p/submissions/wrong_answer/no.py", "print('no')");
    wine.on_windows("verify p").exits(0);
    let run = wine.on_windows(r"--problem p --json 'p\submissions\accepted\echo.py'").exits(0).json();
    assert_eq!(run["cases"][0]["name"], "secret/easy/1");
    wine.write("p/submissions/accepted/no.py", "print('no')");
    wine.on_windows("verify p").exits(1);
}
