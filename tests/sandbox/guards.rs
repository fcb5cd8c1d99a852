//! Every guard, tried on something that the test made, in each layer and without the sandbox.
//!
//! These tests need no compiler once they have run, so `.ci/old-kernel` runs them in a virtual machine too.
#![cfg(target_os = "linux")]

use std::fmt::Display;
use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::{Command, Stdio};

use crate::common::layers::{has_landlock, is_supervised, layers};
use crate::common::sources::ran;
use crate::common::{REFEREE, Workdir};
use rustix::process::geteuid;

fn curious_workdir() -> Workdir {
    Workdir::with_program("curious", include_str!("../programs/curious.c"))
}

/// `extra` are further arguments; the sandbox lets a program read the files among them.
#[track_caller]
fn stopped_in(
    layers: impl Iterator<Item = &'static str>,
    workdir: &Workdir,
    attempt: &str,
    target: impl Display,
    extra: &[&str],
) {
    let argument = format!("{attempt}={target}");
    let arguments = [&["./curious", &argument], extra].concat();
    for layer in layers {
        let confined = ran(workdir.confined(layer, &arguments).env("PRIVATE", "1"));
        let message = confined.json()["cases"][0]["message"].to_string();
        assert!(message.contains("status 77"), "{argument} was not stopped in {layer}: {}", confined.stdout);
    }
    let free = ran(workdir.game(&arguments).env("PRIVATE", "1"));
    assert_eq!(free.json()["verdict"], "AC", "{argument} fails anyway: {}", free.stdout);
}

#[track_caller]
fn only_the_sandbox_stops(workdir: &Workdir, attempt: &str, target: impl Display, extra: &[&str]) {
    stopped_in(layers(), workdir, attempt, target, extra);
}

#[track_caller]
fn only_landlock_stops(workdir: &Workdir, attempt: &str, target: impl Display) {
    stopped_in(layers().filter(|layer| has_landlock(layer)), workdir, attempt, target, &[]);
}

#[test]
fn other_files_are_out_of_reach() {
    let workdir = curious_workdir();
    let secret = workdir.write("secret", "text");
    for attempt in ["read", "link", "symlink"] {
        only_landlock_stops(&workdir, attempt, secret.display());
    }
    for attempt in ["write", "update", "watch", "truncate", "move", "create", "remove"] {
        only_the_sandbox_stops(&workdir, attempt, secret.display(), &[]);
    }
    only_landlock_stops(&workdir, "read", workdir.path("").display());
}

#[test]
fn files_can_be_made_and_moved_in_the_scratch_folder() {
    let workdir = curious_workdir();
    for layer in layers() {
        workdir.play_in(layer, &["./curious", "scratch="]).has_verdict("AC");
    }
}

#[test]
fn the_standard_streams_can_be_opened_by_name() {
    let workdir = Workdir::open();
    // These are what `/dev/stdin` and its like lead to, on a system that has those links.
    let streams = "read -r line </proc/self/fd/0 && echo note >/proc/self/fd/2 && echo GUESS only >/proc/self/fd/1";
    workdir.script("solver", streams);
    for layer in layers() {
        workdir.play_in(layer, &["./solver"]).has_verdict("AC");
    }
}

#[test]
fn a_readable_file_cannot_be_changed() {
    let workdir = curious_workdir();
    let data = workdir.write("data", "text");
    for layer in layers() {
        workdir.play_in(layer, &["./curious", &format!("read={}", data.display()), "data"]).has_verdict("AC");
    }
    let to_content = ["write", "update", "truncate", "truncate_reading", "truncate_no_access"];
    let to_metadata = ["chmod", "fchmod", "fchmodat2", "chown", "touch", "xattr", "ioctl"];
    for attempt in to_content.into_iter().chain(to_metadata).chain(["remove"]) {
        only_the_sandbox_stops(&workdir, attempt, data.display(), &["data"]);
    }
}

#[test]
fn shared_memory_is_private() {
    let workdir = curious_workdir();
    let other = tempfile::NamedTempFile::new_in("/dev/shm").unwrap();
    for layer in layers().filter(|layer| has_landlock(layer)) {
        // A link in the place where the supervisor keeps shared memory.
        let through_link = format!("shm_link={}", workdir.write("secret", "text").display());
        workdir.play_in(layer, &["./curious", &through_link]).says("status 77");
    }
    for attempt in ["update", "move", "remove"] {
        fs::write(other.path(), "text").unwrap();
        only_the_sandbox_stops(&workdir, attempt, other.path().display(), &[]);
    }
}

#[test]
fn no_socket_can_be_reached() {
    let workdir = curious_workdir();
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    only_the_sandbox_stops(&workdir, "tcp", tcp.local_addr().unwrap().port(), &[]);
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    only_the_sandbox_stops(&workdir, "udp", udp.local_addr().unwrap().port(), &[]);
    let _stream = UnixListener::bind(workdir.path("stream")).unwrap();
    only_the_sandbox_stops(&workdir, "unix", workdir.path("stream").display(), &[]);
    let _datagram = UnixDatagram::bind(workdir.path("datagram")).unwrap();
    only_the_sandbox_stops(&workdir, "datagram", workdir.path("datagram").display(), &[]);
    let name = workdir.path("abstract").display().to_string();
    let _abstract = UnixListener::bind_addr(&SocketAddr::from_abstract_name(&name).unwrap()).unwrap();
    only_the_sandbox_stops(&workdir, "abstract", name, &[]);
}

#[test]
fn other_processes_are_out_of_reach() {
    let workdir = curious_workdir();
    // It ends when its stdin closes, even if the test fails.
    let mut bystander = Command::new("cat").stdin(Stdio::piped()).spawn().unwrap();
    for attempt in ["signal", "tkill", "tgkill", "sigqueue", "renice", "prlimit", "affinity"] {
        only_the_sandbox_stops(&workdir, attempt, bystander.id(), &[]);
    }
    // Elsewhere the call succeeds, and the kernel drops the signal when it is due.
    let checks_at_once = |layer: &&str| has_landlock(layer) && !layer.starts_with("landlock-6");
    stopped_in(layers().filter(checks_at_once), &workdir, "setown", bystander.id(), &[]);
    only_landlock_stops(&workdir, "read", format!("/proc/{}/cmdline", bystander.id()));
    // Many systems keep an ordinary user from the last anyway.
    for file in ["environ", "maps"].into_iter().chain(geteuid().is_root().then_some("mem")) {
        only_the_sandbox_stops(&workdir, "read", format!("/proc/{}/{file}", bystander.id()), &[]);
    }
    assert!(bystander.wait().unwrap().success());
}

#[test]
fn a_spare_user_cannot_read_the_seed_from_a_command_line() {
    let workdir = Workdir::open();
    // Its parent is the keeper, whose parent is the referee.
    let both = "read -r _ _ _ referee _ </proc/$PPID/stat; cat /proc/$PPID/cmdline /proc/$referee/cmdline";
    workdir.script("solver", &format!("{both} | tr -d '\\000' >&2; exit 1"));
    let seen = |command: &mut Command| ran(command).json()["cases"][0]["explanation"]["stderr"].to_string();
    let arguments = ["--seed", "918273645", "./solver"];
    assert!(seen(&mut workdir.game(&arguments)).contains("918273645"));
    for layer in layers().filter(|layer| !has_landlock(layer)) {
        let seen = seen(&mut workdir.confined(layer, &arguments));
        assert!(seen.contains("referee") && !seen.contains("918273645"), "{seen}");
    }
}

#[test]
fn a_seed_in_the_command_line_of_a_wrapper_is_refused_without_landlock() {
    let workdir = Workdir::open();
    workdir.script("solver", "exit 1");
    for layer in layers() {
        let referee = workdir.confined(layer, &["--seed", "918273645", "./solver"]);
        let mut wrapper = workdir.program("sh");
        wrapper.args(["-c", "\"$@\"; exit $?", "sh"]).arg(referee.get_program()).args(referee.get_args());
        wrapper.envs(referee.get_envs().filter_map(|(name, value)| Some((name, value?))));
        let stderr = String::from_utf8(wrapper.output().unwrap().stderr).unwrap();
        assert_eq!(stderr.contains("can read --seed in the command line of `sh`"), !has_landlock(layer), "{stderr}");
    }
}

#[test]
fn its_own_processes_can_be_signalled() {
    let workdir = curious_workdir();
    for layer in layers() {
        workdir.play_in(layer, &["./curious", "raise="]).has_verdict("AC");
        let is_denied = !is_supervised(layer) && has_landlock(layer) && !layer.starts_with("landlock-6");
        workdir.play_in(layer, &["./curious", "kill_child="]).has_verdict(if is_denied { "RTE" } else { "AC" });
    }
}

#[test]
fn nothing_is_inherited_and_nothing_escapes_the_limits() {
    let workdir = curious_workdir();
    only_the_sandbox_stops(&workdir, "variable", "PRIVATE", &[]);
    for attempt in
        ["setsid", "setpgid", "memfd", "shm", "fallocate", "sendmsg", "pipe_size", "undumpable", "unreadable"]
    {
        only_the_sandbox_stops(&workdir, attempt, "", &[]);
    }
    if geteuid().is_root() {
        only_the_sandbox_stops(&workdir, "capability", "", &[]);
    }
    for layer in layers() {
        let script = "exec 7<only.txt; exec \"$0\" \"$@\"";
        let confined = workdir.confined(layer, &["./curious", "descriptor=7"]);
        let mut shell = workdir.program("sh");
        shell.args(["-c", script, REFEREE]).args(confined.get_args()).env(crate::common::layers::LAYER_VARIABLE, layer);
        ran(&mut shell).says("status 77");
    }
}
