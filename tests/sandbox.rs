//! Every guard, tried on something that the test made, with and without the sandbox.
#![cfg(target_os = "linux")]

mod common;
mod sources;

use std::fmt::Display;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{PermissionsExt, chown};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use common::{Desk, REFEREE, has_tool};
use rustix::process::geteuid;
use sources::{ONE_WORD_GAME, WINNER_IN_C, installed_languages, ran, sample};

const NOBODY: u32 = 65534;

/// A desk, if this kernel has the sandbox.
fn sandboxed_desk() -> Option<Desk> {
    let desk = Desk::new();
    desk.write("only.txt", "only\n");
    desk.executable("winner", "#!/bin/sh\necho GUESS only\n");
    common::has_sandbox().then_some(desk)
}

fn curious_desk() -> Option<Desk> {
    let desk = sandboxed_desk()?;
    desk.write("curious.c", include_str!("sources/curious.c"));
    assert!(desk.program("cc").args(["-o", "curious", "curious.c"]).status().unwrap().success());
    Some(desk)
}

/// `extra` are further arguments; the sandbox lets a program read the files among them.
#[track_caller]
fn only_the_sandbox_stops(desk: &Desk, attempt: &str, target: impl Display, extra: &[&str]) {
    let argument = format!("{attempt}={target}");
    let run = |flags: &[&str]| ran(desk.game(flags).args(["./curious", &argument]).args(extra).env("PRIVATE", "1"));
    let (confined, free) = (run(&["--sandbox"]), run(&[]));
    let message = confined.json()["cases"][0]["message"].to_string();
    assert!(message.contains("status 77"), "{argument} was not stopped: {}", confined.stdout);
    assert_eq!(free.json()["verdict"], "AC", "{argument} fails anyway: {}", free.stdout);
}

#[test]
fn other_files_are_out_of_reach() {
    let Some(desk) = curious_desk() else { return };
    let secret = desk.write("secret", "text");
    for attempt in ["read", "write", "link", "symlink", "watch", "truncate", "remove", "create"] {
        only_the_sandbox_stops(&desk, attempt, secret.display(), &[]);
    }
    only_the_sandbox_stops(&desk, "read", desk.path("").display(), &[]);
    desk.play(&["--sandbox", "./curious", "scratch="]).has_verdict("AC");
}

#[test]
fn a_readable_file_cannot_be_changed() {
    let Some(desk) = curious_desk() else { return };
    let data = desk.write("data", "text");
    desk.play(&["--sandbox", "./curious", &format!("read={}", data.display()), "data"]).has_verdict("AC");
    for attempt in ["write", "truncate", "chmod", "fchmod", "fchmodat2", "chown", "touch", "xattr", "ioctl", "remove"] {
        only_the_sandbox_stops(&desk, attempt, data.display(), &["data"]);
    }
}

#[test]
fn no_socket_can_be_reached() {
    let Some(desk) = curious_desk() else { return };
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    only_the_sandbox_stops(&desk, "tcp", tcp.local_addr().unwrap().port(), &[]);
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    only_the_sandbox_stops(&desk, "udp", udp.local_addr().unwrap().port(), &[]);
    let _stream = UnixListener::bind(desk.path("stream")).unwrap();
    only_the_sandbox_stops(&desk, "unix", desk.path("stream").display(), &[]);
    let _datagram = UnixDatagram::bind(desk.path("datagram")).unwrap();
    only_the_sandbox_stops(&desk, "datagram", desk.path("datagram").display(), &[]);
    let name = desk.path("abstract").display().to_string();
    let _abstract = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    only_the_sandbox_stops(&desk, "abstract", name, &[]);
}

#[test]
fn other_processes_are_out_of_reach() {
    let Some(desk) = curious_desk() else { return };
    // It ends when its stdin closes, even if the test fails.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    for attempt in ["signal", "renice", "prlimit", "affinity"] {
        only_the_sandbox_stops(&desk, attempt, bystander.id(), &[]);
    }
    for file in ["cmdline", "environ", "maps"] {
        only_the_sandbox_stops(&desk, "read", format!("/proc/{}/{file}", bystander.id()), &[]);
    }
    // Many systems keep an ordinary user from this anyway.
    if geteuid().is_root() {
        only_the_sandbox_stops(&desk, "read", format!("/proc/{}/mem", bystander.id()), &[]);
    }
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn nothing_is_inherited_and_nothing_escapes_the_limits() {
    let Some(desk) = curious_desk() else { return };
    only_the_sandbox_stops(&desk, "variable", "PRIVATE", &[]);
    for attempt in ["setsid", "setpgid", "memfd", "shm", "fallocate"] {
        only_the_sandbox_stops(&desk, attempt, "", &[]);
    }
    if geteuid().is_root() {
        only_the_sandbox_stops(&desk, "capability", "", &[]);
    }
}

#[test]
fn a_build_cannot_read_other_files() {
    let Some(desk) = sandboxed_desk() else { return };
    let other = desk.write("class/alice.c", WINNER_IN_C);
    desk.write("class/absolute.c", format!("#include {other:?}\n"));
    desk.write("class/beside.c", "#include \"alice.c\"\n");
    for copier in ["class/absolute.c", "class/beside.c"] {
        desk.play(&[copier]).has_verdict("AC");
        desk.play(&["--sandbox", copier]).has_verdict("CE").says("alice.c");
    }
}

#[test]
fn a_hidden_folder_is_carved_out_of_a_readable_one() {
    let Some(desk) = sandboxed_desk() else { return };
    let (open, private) = (desk.write("course/notes", "GUESS only"), desk.write("course/home/notes", "GUESS only"));
    let table = format!(
        "[lookup]\nextensions = ['path']\nrun = 'xargs -0 -a {{main}} cat'\nreadable = [{:?}]",
        desk.path("course")
    );
    desk.write("table.toml", table);
    let look_up = |file: &Path, flags: &[&str]| {
        desk.write("wanted.path", file.to_str().unwrap());
        ran(desk.game(flags).args(["--languages", "table.toml", "wanted.path"]).env("HOME", desk.path("course/home")))
    };
    look_up(&open, &["--sandbox"]).has_verdict("AC");
    look_up(&private, &["--sandbox"]).has_verdict("RTE");
    look_up(&private, &[]).has_verdict("AC");
}

#[test]
fn an_interpreter_can_be_named_in_the_command_or_the_script() {
    let Some(desk) = sandboxed_desk().filter(|_| has_tool("python3")) else { return };
    desk.executable("solver", "#!/usr/bin/env python3\nprint('GUESS only')\n");
    desk.play(&["--sandbox", "python3", "solver"]).has_verdict("AC");
    desk.play(&["--sandbox", "./solver"]).has_verdict("AC");
}

/// Plays the word starter of each installed language, and a Cargo project.
fn every_language_wins(desk: &Desk, referee: impl Fn() -> Command) {
    let mut programs = vec!["project".to_owned()];
    desk.write("project/Cargo.toml", "[package]\nname = 'solver'\nversion = '0.1.0'\nedition = '2021'\n");
    desk.write("project/src/main.rs", sample("rust/word.rs"));
    for (language, extension) in installed_languages() {
        programs.push(format!("word.{extension}"));
        desk.write(&format!("word.{extension}"), sample(&format!("{language}/word.{extension}")));
    }
    for program in programs {
        ran(referee().args(["--sandbox", &program])).has_verdict("AC");
    }
}

#[test]
fn every_language_runs_inside() {
    let Some(desk) = sandboxed_desk() else { return };
    every_language_wins(&desk, || desk.game(&[]));
}

/// Root hands this test to `nobody`, whose Rust and Python are behind shims in its home folder.
#[test]
fn every_language_runs_inside_for_an_ordinary_user_with_toolchains_at_home() {
    let Some(desk) = sandboxed_desk().filter(|_| has_tool("/usr/bin/python3")) else { return };
    let home = desk.path("home");
    let path = std::env::join_paths(install_at_home(&desk).into_iter().chain(open_to_all())).unwrap();
    fs::copy(REFEREE, desk.path("referee")).unwrap();
    fs::set_permissions(desk.path(".."), fs::Permissions::from_mode(0o755)).unwrap();
    let user = geteuid().is_root().then_some(NOBODY);
    chown(&home, user, user).unwrap();
    every_language_wins(&desk, || {
        // Through `env`, as another test's child may still hold the fresh copy open for writing.
        let mut referee = desk.program("env");
        referee.arg("./referee").args(ONE_WORD_GAME.split(' ')).env_clear().env("HOME", &home).env("PATH", &path);
        if let Some(user) = user {
            referee.uid(user).gid(user);
        }
        referee
    });
    assert!(home.join(".cache/referee").is_dir());
}

/// Lays out Rust as rustup does and Python as pyenv does, and gives the folders of their shims.
fn install_at_home(desk: &Desk) -> [PathBuf; 2] {
    let succeeds = |command: &mut Command| command.stderr(Stdio::null()).status().unwrap().success();
    let manager = |name: &str, toolchain: &Path| {
        desk.executable(name, &format!("#!/bin/sh\n[ \"$1\" = which ] && echo '{}'/bin/$2\n", toolchain.display()))
    };
    let sysroot =
        String::from_utf8(Command::new("rustc").args(["--print", "sysroot"]).output().unwrap().stdout).unwrap();
    let sysroot = Path::new(sysroot.trim_end());
    let rust = desk.path("home/.rustup/toolchains/stable");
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
    let python = desk.path("home/.pyenv/versions/3");
    assert!(succeeds(Command::new("/usr/bin/python3").args(["-m", "venv", "--without-pip", "--copies"]).arg(&python)));
    let pyenv = manager("home/.pyenv/libexec/pyenv", &python);
    desk.executable("home/.pyenv/shims/python3", &format!("#!/bin/sh\nexec {pyenv:?} exec python3 \"$@\"\n"));
    [desk.path("home/.cargo/bin"), desk.path("home/.pyenv/shims")]
}

fn open_to_all() -> Vec<PathBuf> {
    let is_open = |folder: &Path| folder.metadata().is_ok_and(|found| found.permissions().mode() & 0o001 != 0);
    let path = std::env::var_os("PATH").unwrap();
    std::env::split_paths(&path).filter(|folder| !geteuid().is_root() || folder.ancestors().all(is_open)).collect()
}

#[test]
fn a_build_that_fills_its_folder_is_stopped() {
    let Some(desk) = sandboxed_desk() else { return };
    // Sparse files, which take no room on the disk.
    desk.write("x.toml", "[x]\nextensions = ['x']\nbuild = 'sh {main}'\nrun = 'echo GUESS only'");
    desk.write("a.x", "truncate -s 250M 1 2 3 4 5 6 7 8 9; sleep 30");
    desk.play(&["--sandbox", "--languages", "x.toml", "a.x"]).has_verdict("CE").says("wrote more than 2048 MiB");
}
