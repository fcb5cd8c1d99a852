//! A worker's handle on its keeper.

use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fmt, fs, io};

use anyhow::{Context, Result, anyhow};
use rustix::process::Pid;
use tempfile::TempDir;

use super::link::{self, Ending, Launch, Order, Report};
use super::{Scratch, keeper, os};

/// The program is at fault, not the machine: it is missing, or not of a kind that can run.
#[derive(Debug)]
pub struct CannotStart(String);

impl fmt::Display for CannotStart {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "the program cannot be started: {}", self.0)
    }
}

impl std::error::Error for CannotStart {}

/// Starts one [`Child`](super::Child) at a time. Drop it after any error: that kills what it started.
pub struct Launcher {
    socket: UnixStream,
    keeper: std::process::Child,
    /// Holds the scratch folders. The keeper removes it if we cannot.
    folder: TempDir,
    scratch_count: u64,
    /// The CPU time of all earlier children, which the keeper's own figures include.
    pub(super) spent: Duration,
}

impl Launcher {
    pub fn new() -> Result<Self> {
        let parent = std::path::absolute(std::env::temp_dir())?;
        let folder = tempfile::Builder::new()
            .prefix("referee-")
            .permissions(fs::Permissions::from_mode(0o700))
            .tempdir_in(parent);
        let folder = folder.context("cannot make a scratch folder")?;
        let (socket, keeper_end) = UnixStream::pair().context("cannot make a socket")?;
        let mut command = Command::new(os::own_program()?);
        command.arg0("case-keeper").arg(keeper::FLAG).arg(folder.path());
        command.stdin(OwnedFd::from(keeper_end)).stdout(Stdio::null()).stderr(Stdio::null());
        let keeper = command.spawn().context("cannot start a process")?;
        Ok(Self { socket, keeper, folder, scratch_count: 0, spent: Duration::ZERO })
    }

    pub fn scratch(&mut self) -> Result<Scratch> {
        self.scratch_count += 1;
        Scratch::create(self.folder.path().join(self.scratch_count.to_string())).context("cannot make a scratch folder")
    }

    pub(super) fn keeper(&self) -> Pid {
        Pid::from_child(&self.keeper)
    }

    /// Readable once [`Self::ending`] will not block.
    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub(super) fn start(&self, launch: Launch, streams: [BorrowedFd; 3]) -> io::Result<()> {
        link::send(&self.socket, &Order::Start(Box::new(launch)), &streams)
    }

    pub(super) fn kill(&self) -> io::Result<()> {
        link::send(&self.socket, &Order::Kill, &[])?;
        self.wake()
    }

    /// In case the contestant has sent its parent SIGSTOP.
    fn wake(&self) -> io::Result<()> {
        Ok(rustix::process::kill_process(self.keeper(), rustix::process::Signal::CONT)?)
    }

    pub(super) fn ending(&mut self) -> Result<Ending> {
        match link::receive(&self.socket).context("the process that watches the contestant is gone")?.0 {
            Report::Ended(ending) => {
                self.spent += ending.usage.cpu;
                Ok(ending)
            }
            Report::NotStarted {
                errno: None | Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE),
                cause,
            } => Err(anyhow!("cannot start a process: {cause}")),
            Report::NotStarted { cause, .. } => Err(CannotStart(cause).into()),
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.wake();
        let _ = self.keeper.wait();
    }
}
