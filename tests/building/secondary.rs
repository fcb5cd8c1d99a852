//! How the secondary languages and the user's own table fit in. Shell scripts stand in for their toolchains.

use std::process::Command;

use serde_json::Value;

use crate::common::package::{MODERN, kattis};
use crate::common::sources::ran;
use crate::common::{Ran, Workdir};

const GAME: &str = "--game word --dict only.txt --rounds 1 --json";
const WINNER: &str = "read line; echo GUESS only";

/// The referee, on a machine that has only the tools in `bin`, and on which `.sol` is an ordinary language.
fn command(workdir: &Workdir, arguments: &str) -> Command {
    workdir.write("only.txt", "only\n");
    workdir.write("sol.toml", "[sol]\nextensions = ['sol']\ninput = ['read ']\nrun = '/bin/sh {main}'");
    let mut command = workdir.command(&arguments.replacen("--", "--languages sol.toml --", 1));
    command.env("PATH", workdir.path("bin"));
    command
}

fn play(workdir: &Workdir, program: &str) -> Ran {
    ran(&mut command(workdir, &format!("{GAME} {program}")))
}

fn grade(workdir: &Workdir) -> Vec<Value> {
    let graded = ran(&mut command(workdir, &format!("grade {GAME} --no-sandbox --out marks class")));
    graded.json()["submissions"].as_array().unwrap().clone()
}

/// A `ruby` that accepts every file, and runs it as a shell script.
fn install_ruby(workdir: &Workdir) {
    workdir.script("bin/ruby", "[ \"$2\" = -c ] || exec /bin/sh \"$2\"");
}

#[test]
fn a_helper_changes_neither_the_file_that_runs_nor_the_mark() {
    let helpers = [("x.pl", "print 1"), ("x.rb", "exit 1 # STDIN"), ("x.lua", "return"), ("index.d.ts", "stdin")];
    for has_ruby in [false, true] {
        let workdir = Workdir::new();
        workdir.write("class/good/solver.sol", WINNER);
        workdir.write("class/wrong/solver.sol", "read line; exit 3");
        workdir.script("class/script/solver", WINNER);
        for (name, text) in helpers {
            for student in ["good", "wrong", "script"] {
                // Without Ruby, nobody can tell whether a script that reads stdin beside a failing one is the solver.
                if has_ruby || (student, name) != ("wrong", "x.rb") {
                    workdir.write(&format!("class/{student}/{name}"), text);
                }
            }
        }
        if has_ruby {
            install_ruby(&workdir);
        }
        for result in grade(&workdir) {
            let name = result["name"].as_str().unwrap();
            let verdict = if name == "wrong" { "RTE" } else { "AC" };
            assert!(result["entry"].as_str().unwrap().starts_with("solver"), "{result}");
            assert!(result["verdict"] == verdict && result["review"].is_null(), "{result}");
            assert_eq!(play(&workdir, &format!("class/{name}")).has_verdict(verdict).json()["entry"], result["entry"]);
        }
    }
}

#[test]
fn a_secondary_solver_runs_beside_a_helper_and_is_not_marked_without_its_toolchain() {
    let workdir = Workdir::new();
    workdir.write("class/ada/solver.rb", format!("{WINNER} # STDIN"));
    workdir.write("class/ada/plot.sol", "read line");
    play(&workdir, "class/ada").refuses("ruby is not installed");
    assert!(grade(&workdir)[0]["score"].is_null());
    install_ruby(&workdir);
    let result = &grade(&workdir)[0];
    assert!(result["entry"] == "solver.rb" && result["verdict"] == "AC", "{result}");
}

#[test]
fn a_judge_is_not_displaced_by_its_helper() {
    let workdir = Workdir::new();
    workdir.write("judge/check.sol", "read answer; [ \"$answer\" = right ]");
    workdir.write("judge/main.pl", "<STDIN>");
    workdir.script("solver", "echo right");
    ran(&mut command(&workdir, "--interactor judge --convention exit --cases 1 --json ./solver")).has_verdict("AC");
}

#[test]
fn an_executable_script_is_started_by_its_own_line() {
    let workdir = Workdir::new();
    for path in ["class/ada.pl", "class/bob/solver.rb"] {
        workdir.executable(path, &format!("#!/bin/sh -e\n{WINNER}\n"));
        play(&workdir, path).has_verdict("AC");
    }
    assert!(grade(&workdir).iter().all(|result| result["verdict"] == "AC"));
    if crate::common::has_sandbox() {
        play(&workdir, "--sandbox class/ada.pl").has_verdict("AC");
    }
}

#[test]
fn the_first_installed_toolchain_is_used_unless_the_user_names_one() {
    let workdir = Workdir::new();
    workdir.write("s.lua", "");
    play(&workdir, "s.lua").refuses("lua5.4, lua, lua5.3 or luajit is not installed");
    workdir.script("bin/luajit", "echo GUESS only");
    play(&workdir, "s.lua").has_verdict("AC");
    workdir.script("bin/lua", "[ \"$1\" != -e ]");
    play(&workdir, "s.lua").has_verdict("RTE");
    workdir.write("../config/referee/languages.toml", "[lua]\nbuild = []\nrun = 'mylua {main}'");
    play(&workdir, "s.lua").refuses("mylua is not installed");
    // A whole definition inherits no build command.
    workdir.write("../config/referee/languages.toml", "[lua]\nextensions = ['lua']\nrun = 'luajit {main}'");
    play(&workdir, "s.lua").has_verdict("AC");
}

#[test]
fn a_tools_own_files_come_from_its_highest_version() {
    let workdir = Workdir::new();
    workdir.write("s.cs", "");
    workdir.script("bin/dotnet", "case $1 in */sdk/10.0.1/*) ;; */program.dll) echo GUESS only ;; *) exit 1 ;; esac");
    // A runtime without the SDK cannot build.
    play(&workdir, "s.cs").refuses(".NET SDK");
    for version in ["9.0.300", "10.0.1"] {
        workdir.write(&format!("bin/sdk/{version}/Roslyn/bincore/csc.dll"), "");
    }
    workdir.write("bin/sdk/11.0.1/left over", "");
    workdir.write("bin/packs/Microsoft.NETCore.App.Ref/10.0.1/ref/net10.0/System.dll", "");
    play(&workdir, "s.cs").has_verdict("AC");
}

#[test]
fn a_language_that_we_lack_is_told_two_ways_that_work() {
    let workdir = Workdir::new();
    workdir.write("s.zz", WINNER);
    let table = workdir.path("../config/referee/languages.toml");
    play(&workdir, "s.zz").exits(2).says("INTERPRETER s.zz").says("--languages FILE").says("referee/languages.toml");
    ran(&mut workdir.command(&format!("{GAME} sh s.zz"))).has_verdict("AC");
    workdir.write(table.to_str().unwrap(), "[zz]\nextensions = ['zz']\nrun = '/bin/sh {main}'");
    play(&workdir, "s.zz").has_verdict("AC");
    workdir.run("doctor").says("zz").says("referee/languages.toml");
    workdir.write(table.to_str().unwrap(), "[zz]\nrun = 1");
    play(&workdir, "s.zz").exits(2).says("languages.toml").says("line 2");
}

#[test]
fn grades_depend_on_the_users_table_and_a_problems_table_comes_first() {
    let workdir = Workdir::new();
    let write_table = |run: &str| {
        workdir.write("../config/referee/languages.toml", format!("[zz]\nextensions = ['zz']\nrun = '{run}'"))
    };
    write_table("/bin/sh {main}");
    workdir.write("class/ada.zz", "exit 3");
    let result = &grade(&workdir)[0];
    assert_eq!(result["verdict"], "RTE");
    let shown = ran(&mut command(&workdir, "--game word --dict only.txt class/ada.zz")).stdout;
    let again = shown.lines().find_map(|line| line.split_once("again: referee ")).unwrap().1;
    workdir.run(again).exits(1).says("status 3");

    write_table("/bin/false {main}");
    ran(&mut command(&workdir, &format!("grade {GAME} --no-sandbox --out marks class"))).refuses("table of languages");
    workdir.write("referee.toml", "game = 'word'\n[languages.zz]\nextensions = ['zz']\nrun = '/bin/sh {main}'");
    workdir.run("--cases 1 class/ada.zz").says("status 3");
}

#[test]
fn a_packages_submission_is_judged_if_its_toolchain_is_there_and_left_out_if_not() {
    let workdir = kattis(&format!("{MODERN}languages: [ruby, sol]"), &[("secret/1.in", "one"), ("secret/1.ans", "")]);
    for name in ["echo.rb", "echo.sol"] {
        workdir.write(&format!("p/submissions/accepted/{name}"), "read word; echo $word");
    }
    let verify = || ran(&mut command(&workdir, "verify --jobs 1 p"));
    verify().exits(0).says("echo.rb is left out: its language is not installed");
    install_ruby(&workdir);
    let verified = verify().exits(0);
    assert!(!verified.says("echo.rb").stdout.contains("left out") && !verified.stderr.contains("left out"));
}

#[test]
fn the_report_of_each_runtime_names_the_line_of_a_crash() {
    let reports = [
        ("Unhandled exception. boom\n   at System.Int32.Parse(String s)\n   at A.Main() in s.cs:line 2", "s.cs"),
        ("program: boom\nCallStack (from HasCallStack):\n  error, called at s.hs:2:8 in main:Main", "s.hs"),
        ("program: s.hs:(2,1)-(3,9): Non-exhaustive patterns in function boom", "s.hs"),
        ("lua: ...ong/s.lua:2: boom\nstack traceback:\n\t[C]: in ?\n\t...ong/s.lua:2: in local 'f'", "s.lua"),
        (
            "Fatal error: exception boom\nRaised at Stdlib.failwith in file \"stdlib.ml\", line 29, characters 17-33\n\
             Called from S.f in file \"s.ml\" (inlined), line 2, characters 11-26",
            "s.ml",
        ),
        ("a warning at s.pl line 1.\nboom at s.pl line 2, <STDIN> line 7.", "s.pl"),
        ("Fatal error: Uncaught boom in s.php:2\nStack trace:\n#0 {main}\n  thrown in s.php on line 2", "s.php"),
        ("<internal:kernel>:9:in 'Kernel#Integer': boom (ArgumentError)\n\tfrom s.rb:2:in 'Object#f'", "s.rb"),
    ];
    let workdir = Workdir::new();
    workdir.script("solver", "/bin/cat report >&2; exit 1");
    for (report, file) in reports {
        workdir.write("report", format!("{report}\n"));
        let crash = &play(&workdir, "./solver").json()["cases"][0]["explanation"]["crash"];
        assert!(crash["file"] == file && crash["line"] == 2, "{report}: {crash}");
        assert!(crash["cause"].as_str().unwrap().contains("boom"), "{crash}");
    }
}
