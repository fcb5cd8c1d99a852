//! Finding, building and starting programs.

use super::wine::{AMPLE_TIME, Wine, compile, windows_path};
use crate::common::misbehave::{GAME, assert_case};
use crate::common::project_file;

#[test]
#[ignore = "run by .ci/windows"]
fn a_program_is_found_with_or_without_exe_and_in_its_folder() {
    let wine = Wine::new();
    wine.copy(&wine.path("misbehave.exe"), "Zoë's λύση/my solver.exe");
    for program in [r"Zoë's λύση\my solver.exe", r".\Zoë's λύση\my solver", "Zoë's λύση", "misbehave"] {
        wine.on_windows(&format!("{GAME} {AMPLE_TIME} {} fair", shell_words::quote(program))).exits(0);
    }
    wine.script("solver.sh", "");
    wine.on_windows(&format!("{GAME} solver.sh")).refuses("start a script with its interpreter");
}

#[test]
#[ignore = "run by .ci/windows"]
fn python_starters_are_built_and_run() {
    let wine = Wine::new();
    for (game, cases) in [("word", "--case 1"), ("boggle", "--case 1"), ("24", "--hand '3 3 8 8'")] {
        wine.on_windows(&format!("new --game {game} --lang python 'η λύση {game}'")).exits(0);
        wine.on_windows(&format!("--game {game} {cases} {AMPLE_TIME} 'η λύση {game}'")).exits(0);
    }
    wine.write("broken.py", "print(");
    assert_case(&wine.on_windows(&format!("{GAME} --json broken.py")).json()["cases"][0], "CE", "did not compile");
    wine.write("λάθος.py", "x = 1\r\nraise ValueError('όχι')\r\n");
    let case = wine.on_windows(&format!("{GAME} {AMPLE_TIME} --json λάθος.py")).json()["cases"][0].take();
    assert_case(&case, "RTE", "ValueError: όχι");
    assert_eq!(case["explanation"]["crash"]["line"], 2, "{case}");
}

#[test]
#[ignore = "run by .ci/windows"]
fn the_python_launcher_is_preferred_to_the_stores_stub() {
    let wine = Wine::new();
    for name in ["WindowsApps/python.exe", "WindowsApps/python3.exe", "Launcher/py.exe"] {
        wine.copy(&wine.path("misbehave.exe"), name);
    }
    let path = ["WindowsApps", "Launcher"].map(|folder| windows_path(&wine.path(folder))).join(";");
    let output = wine.windows_command("doctor").env("WINEPATH", path).output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains(r"Launcher\py.exe"), "{report}");
}

/// The compiler is a stand-in, which copies a program that has MinGW's usual stack of 2 MiB.
#[test]
#[ignore = "run by .ci/windows"]
fn a_built_program_gets_a_large_stack_and_is_kept() {
    let wine = Wine::new();
    wine.copy(&wine.path("misbehave.exe"), "deep.copy");
    let log = windows_path(&wine.path("builds"));
    let build = format!("['misbehave', 'copy', '{{main}}', '{{out}}/program.exe', '{log}']");
    wine.write("languages.toml", format!("[copy]\nextensions = ['copy']\nbuild = {build}\nrun = '{{out}}/program'"));
    let judge = || {
        let mut command =
            wine.windows_command(&format!("{GAME} {AMPLE_TIME} --languages languages.toml deep.copy recurse 64"));
        let output = command.env("WINEPATH", windows_path(&wine.path(""))).output().unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    judge();
    judge();
    assert_eq!(wine.read("builds"), "built");
}

#[test]
#[ignore = "run by .ci/windows"]
fn guesslib_works_with_mingw() {
    let wine = Wine::new();
    compile("g++", &project_file("tests/programs/old_style.cpp"), &wine.path("old.exe"));
    wine.on_windows(&format!("--game word --case 1 {AMPLE_TIME} old.exe")).exits(0);
}
