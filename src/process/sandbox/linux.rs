//! Puts the guards on a process between its `fork` and its `exec`.

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::Resource;
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::{Policy, SYSTEM_PATH, calls, files};
use crate::error::{Context, Result, bad_input, ensure};
use crate::process::{MAX_FILE_SIZE, rlimits};

/// The kernel counts tasks by user, so the limit is this many more than the machine has now.
const SPARE_TASKS: u64 = 4096;

const ENFORCED: [&str; 6] = ["files", "metadata", "network", "signals", "capabilities", "environment"];

/// Names what the sandbox enforces, or says why this kernel cannot.
pub fn check() -> Result<Vec<String>> {
    files::empty_ruleset().ok().context("the sandbox needs Linux 6.12 or later with Landlock enabled")?;
    // A container may refuse what the kernel offers, and only trying tells.
    let mut trial = Command::new("/bin/sh");
    trial.args(["-c", ":"]).stdin(Stdio::null());
    let nothing = Policy { readable: Vec::new(), writable: Vec::new(), hidden: Vec::new() };
    let status = confine(&nothing, &mut trial)
        .and_then(|()| trial.status())
        .map_err(|error| bad_input!("cannot start a process in the sandbox: {error}"))?;
    ensure!(status.success(), "a shell fails in the sandbox ({status})");
    Ok(ENFORCED.map(String::from).into())
}

/// Makes `command` start in the sandbox. Of the environment it keeps only what was set on `command`.
pub fn confine(policy: &Policy, command: &mut Command) -> io::Result<()> {
    clean_environment(policy, command);
    let mut ruleset = Some(files::ruleset(policy)?);
    let filter = calls::filter()?;
    let max_tasks = tasks_on_machine() + SPARE_TASKS;
    let enter = move || {
        rlimits::fix(Resource::Fsize, MAX_FILE_SIZE)?;
        rlimits::fix(Resource::Nproc, max_tasks)?;
        close_inherited_on_exec()?;
        // Both guards set no_new_privs, so that root does not get these back at `exec`.
        let none = CapabilitySet::empty();
        set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
        files::enforce(ruleset.take().ok_or(io::ErrorKind::InvalidInput)?)?;
        seccompiler::apply_filter(filter).map_err(|_| io::Error::last_os_error())
    };
    // SAFETY: `enter` only makes system calls; it neither allocates nor locks.
    unsafe { command.pre_exec(enter) };
    Ok(())
}

fn clean_environment(policy: &Policy, command: &mut Command) {
    let chosen: Vec<_> =
        command.get_envs().filter_map(|(name, value)| Some((name.to_owned(), value?.to_owned()))).collect();
    command.env_clear().env("PATH", SYSTEM_PATH).env("LANG", "C.UTF-8");
    if let Some(scratch) = policy.writable.first() {
        command.env("HOME", scratch).env("TMPDIR", scratch);
    }
    command.envs(chosen);
}

/// Whatever started the referee may have left it an open file or socket, which no guard would cover.
fn close_inherited_on_exec() -> io::Result<()> {
    // SAFETY: the call takes no pointer, and only marks descriptors.
    match unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}

fn tasks_on_machine() -> u64 {
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' ']).nth(4).and_then(|count| count.parse().ok()).unwrap_or(0)
}
