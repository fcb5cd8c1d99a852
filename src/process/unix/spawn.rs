//! How a keeper starts a process: its streams, its limits and its sandbox.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, getpid};

use super::{os, rlimits};
use crate::process::{Launch, MAX_FILE_SIZE, Role, sandbox};

pub fn spawn(launch: &Launch, streams: Vec<OwnedFd>) -> io::Result<Pid> {
    let [input, output, errors] = streams.try_into().map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))?;
    let mut command = Command::new(&launch.argv[0]);
    command.args(&launch.argv[1..]).envs(launch.env.iter().cloned()).process_group(0);
    command.stdin(input).stdout(output).stderr(errors);
    if let Some(directory) = &launch.directory {
        command.current_dir(directory);
    }
    let (limits, keeper) = (kernel_limits(launch), getpid());
    // SAFETY: the keeper has one thread, and the closure only makes system calls.
    unsafe {
        command.pre_exec(move || {
            limits.iter().try_for_each(|&(resource, limit)| rlimits::fix(resource, limit))?;
            os::die_with(keeper)
        });
    }
    if let Some(policy) = &launch.sandbox {
        // Without an errno: the failure is the referee's, whatever its cause.
        sandbox::confine(policy, &mut command).map_err(|error| io::Error::other(format!("sandbox: {error}")))?;
    }
    let deadline = Instant::now() + Duration::from_secs(1);
    loop {
        match command.spawn() {
            // A program written a moment ago may still be open for writing.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5));
            }
            spawned => return spawned.map(|child| Pid::from_child(&child)),
        }
    }
}

fn kernel_limits(Launch { role, limits, .. }: &Launch) -> Vec<(Resource, u64)> {
    let memory = limits.memory_kib * 1024;
    // The CPU limit is for when the referee is suspended or busy, and cannot sample.
    let mut all = vec![(Resource::Core, 0), (Resource::Cpu, limits.cpu.as_secs() + 2)];
    match role {
        Role::Contestant | Role::Judge => all.push((Resource::Stack, os::stack_limit(memory))),
        Role::Tool => {
            all.push((Resource::Fsize, MAX_FILE_SIZE));
            // Unlike the address space, this leaves out what Java and Go only reserve.
            all.extend(cfg!(target_os = "linux").then_some((Resource::Data, memory)));
        }
    }
    all
}
