//! How a keeper starts a process: its streams, its limits and its sandbox.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Resource, Signal, getpid, kill_process_group};

use super::{os, rlimits};
use crate::process::environment::unconfined_command;
use crate::process::sandbox::{Confinement, Layer};
use crate::process::{Launch, MAX_FILE_SIZE, Role};

/// Gives the tree's first process, and what confines the tree if it is sandboxed.
pub fn spawn(launch: &Launch, layer: Option<Layer>, streams: Vec<OwnedFd>) -> io::Result<(Pid, Option<Confinement>)> {
    // This error has no errno, because the failure is the referee's, whatever its cause.
    let of_sandbox = |error| io::Error::other(format!("sandbox: {error}"));
    let Some(policy) = &launch.sandbox else {
        return Ok((Pid::from_child(&start(launch, unconfined_command(launch), streams)?), None));
    };
    let layer = layer.ok_or_else(|| io::Error::other("the sandbox has not been checked"))?;
    let (mut confinement, command) = Confinement::new(launch, policy, layer).map_err(of_sandbox)?;
    confinement.hand_over(&streams);
    let mut leader = start(launch, command, streams)?;
    if let Err(error) = confinement.started(leader.id()) {
        let _ = kill_process_group(Pid::from_child(&leader), Signal::KILL);
        leader.wait()?;
        return Err(of_sandbox(error));
    }
    Ok((Pid::from_child(&leader), Some(confinement)))
}

fn start(launch: &Launch, mut command: Command, streams: Vec<OwnedFd>) -> io::Result<Child> {
    // A stream is missing only if the keeper had no free descriptor to receive it.
    let [input, output, errors] = streams.try_into().map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))?;
    command.process_group(0).stdin(input).stdout(output).stderr(errors);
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
    let deadline = Instant::now() + Duration::from_secs(1);
    loop {
        match command.spawn() {
            // A program written a moment ago may still be open for writing.
            Err(error) if error.kind() == io::ErrorKind::ExecutableFileBusy && Instant::now() < deadline => {
                std::thread::sleep(Duration::from_millis(5));
            }
            spawned => return spawned,
        }
    }
}

fn kernel_limits(Launch { role, limits, .. }: &Launch) -> Vec<(Resource, u64)> {
    let memory = limits.memory_kib * 1024;
    // The CPU limit is for when the referee is too busy to sample.
    let mut all = vec![(Resource::Core, 0), (Resource::Cpu, limits.cpu.as_secs() + 2)];
    match role {
        Role::Contestant(_) | Role::Judge => all.push((Resource::Stack, os::stack_limit(memory))),
        Role::Tool => {
            all.push((Resource::Fsize, MAX_FILE_SIZE));
            // A tool's memory is limited through its data size and not its address space, because Java and Go reserve
            // far more address space than they use.
            all.extend(cfg!(target_os = "linux").then_some((Resource::Data, memory)));
        }
    }
    all
}
