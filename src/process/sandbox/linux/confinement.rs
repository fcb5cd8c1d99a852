//! Puts the guards on a process between its `fork` and its `exec`.

use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;

use rustix::process::{Resource, getpid};
use rustix::thread::{CapabilitySet, CapabilitySets, set_capabilities};

use super::seccomp::Filters;
use super::spare_user::SpareUser;
use super::supervisor::{self, Supervisor};
use super::{Isolation, Layer, Policy, SYSTEM_PATH, landlock, referees};
use crate::process::unix::rlimits;
use crate::process::{Launch, MAX_DESCRIPTORS, MAX_FILE_SIZE, Role, environment};

/// The kernel's limit on tasks counts all of a user's tasks, also those outside the tree. It is therefore set to the
/// number that the machine has now, plus this many.
const SPARE_TASKS: u64 = 4096;

/// What the sandbox keeps for one process tree. Drop it only when the tree is gone.
pub struct Confinement {
    supervisor: Option<Supervisor>,
    user: Option<SpareUser>,
}

impl Confinement {
    /// Prepares the sandbox for one tree, and gives the command that starts `launch` in it.
    pub fn new(launch: &Launch, policy: &Policy, layer: Layer) -> io::Result<(Self, Command)> {
        let policy = &Policy { hidden: [policy.hidden.clone(), referees()].concat(), ..policy.clone() };
        let (mut ruleset, user) = match layer.isolation {
            Isolation::Landlock { abi } => (Some(landlock::ruleset(policy, abi, launch.role)?), None),
            Isolation::SpareUser => (None, Some(SpareUser::new(policy)?)),
        };
        let mut command = command(launch, policy, user.as_ref());
        let is_contestant = matches!(launch.role, Role::Contestant(_));
        let mut filters = Filters::new(layer, is_contestant)?;
        let (keepers_end, its_end) = layer.is_supervised.then(UnixStream::pair).transpose()?.unzip();
        let supervisor = keepers_end.map(|socket| Supervisor::new(socket, policy, launch.limits, layer)).transpose()?;
        let max_tasks = tasks_on_machine() + SPARE_TASKS;
        let enter = move || {
            // Drop all capabilities. Landlock and seccomp both set no_new_privs below, so root does not get the
            // capabilities back at `exec`.
            let none = CapabilitySet::empty();
            set_capabilities(None, CapabilitySets { effective: none, permitted: none, inheritable: none })?;
            ruleset.take().map(landlock::enforce).transpose()?;
            filters.set_leader(getpid());
            if let Some(socket) = &its_end {
                supervisor::send_listener(filters.enforce_supervised()?.as_fd(), socket)?;
            }
            filters.enforce_fixed()?;
            rlimits::fix(Resource::Fsize, MAX_FILE_SIZE)?;
            rlimits::fix(Resource::Nproc, max_tasks)?;
            if is_contestant { rlimits::fix(Resource::Nofile, MAX_DESCRIPTORS) } else { Ok(()) }
        };
        // SAFETY: `enter` only makes system calls; it neither allocates nor locks.
        unsafe { command.pre_exec(enter) };
        Ok((Self { supervisor, user }, command))
    }

    /// Lets the command open its stdin, stdout and stderr by name.
    pub fn hand_over(&self, streams: &[OwnedFd]) {
        if let Some(user) = &self.user {
            streams.iter().for_each(|stream| user.hand_over_stream(stream));
        }
    }

    /// Call it once the command has been started as the leader of a process group.
    pub fn started(&mut self, leader: u32) -> io::Result<()> {
        self.supervisor.as_mut().map_or(Ok(()), |supervisor| supervisor.receive_listener(leader))
    }

    /// Readable when a system call waits for [`Self::answer`].
    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        self.supervisor.as_ref()?.requests()
    }

    pub fn stop_answering(&mut self) {
        self.supervisor = None;
    }

    pub fn answer(&mut self) {
        if let Some(supervisor) = &mut self.supervisor {
            supervisor.answer();
        }
    }
}

fn command(launch: &Launch, policy: &Policy, user: Option<&SpareUser>) -> Command {
    let relocated = |word: &OsStr| user.map_or_else(|| word.to_owned(), |user| user.relocated(word));
    let mut command = Command::new(relocated(&launch.argv[0]));
    command.args(launch.argv[1..].iter().map(|word| relocated(word)));
    command.env_clear().env("PATH", SYSTEM_PATH).envs(environment::FIXED);
    if let Some(scratch) = policy.writable.first() {
        // A confined program may be unable to look up its user, so `USER` gives it a name.
        command.env("HOME", scratch).env("TMPDIR", scratch).env("USER", "contestant");
    }
    command.envs(launch.env.iter().map(|(name, value)| (name, relocated(value))));
    if let Some(user) = user {
        command.uid(user.id()).gid(user.id());
    }
    command
}

/// `/proc/loadavg` reads like `0.20 0.18 0.12 1/80 11206`, where 80 is the number of tasks.
fn tasks_on_machine() -> u64 {
    let load = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    load.split(['/', ' ']).nth(4).and_then(|count| count.parse().ok()).unwrap_or(0)
}
