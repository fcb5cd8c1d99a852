//! Builds and toolchains in the sandbox.
#![cfg(target_os = "linux")]

use std::fs;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::common::layers::{has_landlock, is_supervised, layers};
use crate::common::sources::{ONE_WORD_GAME, WINNER_IN_C, installed_languages, ran, sample};
use crate::common::{REFEREE, Workdir, has_tool};
use rustix::process::geteuid;

const NOBODY: u32 = 65534;

/// A working directory, if this kernel has the sandbox.
fn sandboxed_workdir() -> Option<Workdir> {
    let workdir = Workdir::open();
    workdir.write("only.txt", "only\n");
    workdir.executable("winner", "#!/bin/sh\necho GUESS only\n");
    crate::common::has_sandbox().then_some(workdir)
}

#[test]
fn a_build_cannot_read_other_files() {
    let Some(workdir) = sandboxed_workdir() else { return };
    let other = workdir.write("class/alice.c", WINNER_IN_C);
    workdir.write("class/absolute.c", format!("#include {other:?}\n"));
    workdir.write("class/beside.c", "#include \"alice.c\"\n");
    for copier in ["class/absolute.c", "class/beside.c"] {
        workdir.play(&[copier]).has_verdict("AC");
        workdir.play(&["--sandbox", copier]).has_verdict("CE").says("alice.c");
    }
}

#[test]
fn a_hidden_folder_is_carved_out_of_a_readable_one() {
    let Some(workdir) = sandboxed_workdir() else { return };
    let (open, private) =
        (workdir.write("course/notes", "GUESS only"), workdir.write("course/home/notes", "GUESS only"));
    let table = format!(
        "[lookup]\nextensions = ['path']\nrun = 'xargs -0 -a {{main}} cat'\nreadable = [{:?}]",
        workdir.path("course")
    );
    workdir.write("table.toml", table);
    let look_up = |file: &Path, flags: &[&str]| {
        workdir.write("wanted.path", file.to_str().unwrap());
        ran(workdir
            .game(flags)
            .args(["--languages", "table.toml", "wanted.path"])
            .env("HOME", workdir.path("course/home")))
    };
    look_up(&open, &["--sandbox"]).has_verdict("AC");
    look_up(&private, &["--sandbox"]).has_verdict("RTE");
    look_up(&private, &[]).has_verdict("AC");
}

#[test]
fn an_interpreter_can_be_named_in_the_command_or_the_script() {
    let Some(workdir) = sandboxed_workdir().filter(|_| has_tool("python3")) else { return };
    workdir.executable("solver", "#!/usr/bin/env python3\nprint('GUESS only')\n");
    workdir.play(&["--sandbox", "python3", "solver"]).has_verdict("AC");
    workdir.play(&["--sandbox", "./solver"]).has_verdict("AC");
}

/// Plays the word starter of each installed language, and a Cargo project.
fn every_language_wins(workdir: &Workdir, referee: impl Fn() -> Command) {
    let mut programs = vec!["project".to_owned()];
    workdir.write("project/Cargo.toml", "[package]\nname = 'solver'\nversion = '0.1.0'\nedition = '2021'\n");
    workdir.write("project/src/main.rs", sample("rust/word.rs"));
    for (language, extension) in installed_languages() {
        programs.push(format!("word.{extension}"));
        workdir.write(&format!("word.{extension}"), sample(&format!("{language}/word.{extension}")));
    }
    for program in programs {
        ran(referee().args(["--sandbox", &program])).has_verdict("AC");
    }
}

#[test]
fn every_language_runs_inside() {
    let Some(workdir) = sandboxed_workdir() else { return };
    every_language_wins(&workdir, || workdir.game(&[]));
}

/// Without a supervisor and with a spare user, most is different from the best layer.
#[test]
fn the_systems_languages_run_in_the_weaker_layers() {
    for layer in layers().filter(|layer| ["landlock-1", "user-unsupervised"].contains(layer)) {
        let workdir = Workdir::open();
        for (language, extension) in installed_languages().filter(|&(language, _)| language != "rust") {
            let program = format!("word.{extension}");
            workdir.write(&program, sample(&format!("{language}/{program}")));
            workdir.play_in(layer, &[&program]).has_verdict("AC");
        }
    }
}

#[test]
fn cargo_builds_a_library_under_the_first_landlock() {
    for layer in layers().filter(|&layer| layer == "landlock-1") {
        let workdir = Workdir::open();
        workdir.write("project/Cargo.toml", "[package]\nname = 'solver'\nversion = '0.1.0'\nedition = '2021'\n");
        workdir.write("project/src/lib.rs", "pub fn word() -> &'static str { \"only\" }");
        workdir.write("project/src/main.rs", "fn main() { println!(\"GUESS {}\", solver::word()); }");
        workdir.play_in(layer, &["project"]).has_verdict("AC");
    }
}

#[test]
fn multiprocessing_works_or_is_named() {
    let Some(workdir) = sandboxed_workdir().filter(|_| has_tool("/usr/bin/python3")) else { return };
    let solver = "import multiprocessing, sys
if __name__ == '__main__':
    context = multiprocessing.get_context(sys.argv[1])
    shared = context.Value('i', 3)
    with context.Pool(2) as pool:
        assert sum(pool.map(abs, [-1, -2])) == shared.value
    print('GUESS only')";
    workdir.write("pool.py", solver);
    for layer in layers() {
        for start_method in ["fork", "spawn"] {
            let played = workdir.play_in(layer, &["pool.py", start_method]);
            if has_landlock(layer) && !is_supervised(layer) {
                played.has_verdict("RTE").says("the sandbox").says("multiprocessing needs");
            } else {
                played.has_verdict("AC");
            }
        }
    }
    workdir.play(&["--sandbox", "pool.py", "forkserver"]).has_verdict("RTE").says("get_context(\\\"fork\\\")");
}

#[test]
fn the_hint_says_when_the_sandbox_has_denied_something() {
    let Some(workdir) = sandboxed_workdir() else { return };
    let secret = workdir.write("secret", "text");
    workdir.script("reader", &format!("cat {secret:?} && exit 1"));
    let hint = |flags: &[&str]| workdir.play(flags).json()["cases"][0]["explanation"]["hint"].to_string();
    assert!(hint(&["--sandbox", "./reader"]).contains("the sandbox"));
    workdir.script("reader", "echo Permission denied >&2; exit 1");
    assert!(!hint(&["./reader"]).contains("sandbox"));
    assert!(!hint(&["--sandbox", "false"]).contains("sandbox"));
}

#[test]
fn a_program_with_the_address_sanitizer_runs() {
    let workdir = Workdir::open();
    workdir.write("winner.c", WINNER_IN_C);
    let compiled = workdir.program("cc").args(["-fsanitize=address", "-o", "checked", "winner.c"]).output().unwrap();
    if !compiled.status.success() {
        return crate::common::skip("no AddressSanitizer");
    }
    for layer in layers() {
        workdir.play_in(layer, &["./checked"]).has_verdict("AC");
    }
}

/// Root hands this test to `nobody`, whose Rust and Python are behind shims in its home folder.
#[test]
fn every_language_runs_inside_for_an_ordinary_user_with_toolchains_at_home() {
    let Some(workdir) = sandboxed_workdir().filter(|_| has_tool("/usr/bin/python3")) else { return };
    let home = workdir.path("home");
    let path = std::env::join_paths(install_at_home(&workdir).into_iter().chain(open_to_all())).unwrap();
    fs::copy(REFEREE, workdir.path("referee")).unwrap();
    // Another test may have closed the original to other users for a moment.
    fs::set_permissions(workdir.path("referee"), fs::Permissions::from_mode(0o755)).unwrap();
    let user = geteuid().is_root().then_some(NOBODY);
    chown(&home, user, user).unwrap();
    every_language_wins(&workdir, || {
        // Through `env`, as another test's child may still hold the fresh copy open for writing.
        let mut referee = workdir.program("env");
        referee.arg("./referee").args(ONE_WORD_GAME.split(' ')).env_clear().env("HOME", &home).env("PATH", &path);
        if let Some(user) = user {
            referee.uid(user).gid(user);
        }
        referee
    });
    assert!(home.join(".cache/referee").is_dir());
}

/// Lays out Rust as rustup does and Python as pyenv does, and gives the folders of their shims.
fn install_at_home(workdir: &Workdir) -> [PathBuf; 2] {
    let succeeds = |command: &mut Command| command.stderr(Stdio::null()).status().unwrap().success();
    let manager = |name: &str, toolchain: &Path| {
        workdir.executable(name, &format!("#!/bin/sh\n[ \"$1\" = which ] && echo '{}'/bin/$2\n", toolchain.display()))
    };
    let sysroot =
        String::from_utf8(Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout).unwrap();
    let sysroot = Path::new(sysroot.trim_end());
    let rust = workdir.path("home/.rustup/toolchains/stable");
    if sysroot.parent().is_some_and(|folder| folder.ends_with("toolchains")) {
        fs::create_dir_all(&rust).unwrap();
        let copy =
            |how| succeeds(Command::new("cp").arg(how).args([sysroot.join("bin"), sysroot.join("lib")]).arg(&rust));
        assert!(copy("-Rl") || copy("-R"));
        let rustup = manager("home/.cargo/bin/rustup", &rust);
        for proxy in ["rustc", "cargo"] {
            fs::hard_link(&rustup, rustup.with_file_name(proxy)).unwrap();
        }
    }
    let python = workdir.path("home/.pyenv/versions/3");
    assert!(succeeds(Command::new("/usr/bin/python3").args(["-m", "venv", "--without-pip", "--copies"]).arg(&python)));
    let pyenv = manager("home/.pyenv/libexec/pyenv", &python);
    workdir.executable("home/.pyenv/shims/python3", &format!("#!/bin/sh\nexec {pyenv:?} exec python3 \"$@\"\n"));
    [workdir.path("home/.cargo/bin"), workdir.path("home/.pyenv/shims")]
}

fn open_to_all() -> Vec<PathBuf> {
    let is_open = |folder: &Path| folder.metadata().is_ok_and(|found| found.permissions().mode() & 0o001 != 0);
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).filter(|folder| !geteuid().is_root() || folder.ancestors().all(is_open)).collect()
}

#[test]
fn a_build_that_fills_its_folder_is_stopped() {
    let Some(workdir) = sandboxed_workdir() else { return };
    // Sparse files, which take no room on the disk.
    workdir.write("x.toml", "[x]\nextensions = ['x']\nbuild = 'sh {main}'\nrun = 'echo GUESS only'");
    workdir.write("a.x", "truncate -s 250M 1 2 3 4 5 6 7 8 9; sleep 30");
    workdir.play(&["--sandbox", "--languages", "x.toml", "a.x"]).has_verdict("CE").says("wrote more than 2048 MiB");
}
