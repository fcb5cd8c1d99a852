//! A worker's handle on its keeper.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::fs;
use std::io::{self, ErrorKind};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, RwLock};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{Pid, WaitId, WaitIdOptions, WaitOptions, waitid, waitpid};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

use super::link::{self, Request, Response};
use super::{Sampler, keeper, os, removal};
use crate::base::error::{Error, OrMachine, Result};
use crate::base::text::shown_path;
use crate::process::SCRATCH_PREFIX;
use crate::process::outcome::ExitReport;
use crate::process::{Exit, Launch, Role, Scratch, sandbox};

/// Starts one process tree at a time. Drop it after any error: that kills what it started.
pub struct Launcher {
    socket: UnixStream,
    keeper: Pid,
    origin: Origin,
    /// What has been started and has no response yet.
    started: Option<(Role, OsString)>,
    /// The CPU time of all earlier children, which the keeper's own figures include.
    earlier_cpu: Duration,
    /// The real path of the temporary folder.
    temporary_folder: OnceCell<PathBuf>,
}

/// How a keeper was started.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// By [`EarlyKeeper`].
    Forked,
    Spawned,
}

/// This lock keeps a keeper from being spawned while a child's pipes are being handed over. A new keeper holds copies
/// of all our descriptors until its `exec`, and a copy of a child's stdout would hide that the child has closed it. A
/// worker holds the lock for reading while it has the child's ends open, and `spawn_keeper` holds it for writing.
pub(super) static SPAWNING: RwLock<()> = RwLock::new(());

/// The keeper that the next [`Launcher::new`] takes: the early one, or one that [`Launcher::leave_for_next`] has left.
static EARLY: Mutex<Option<Launcher>> = Mutex::new(None);
/// The early keeper, once it has been told to exit. It is reaped only when [`EarlyKeeper`] is dropped, so that the
/// referee can write the results while the keeper exits.
static EXITING: Mutex<Option<Pid>> = Mutex::new(None);

/// Holds a keeper for the first [`Launcher::new`]. It is forked, which costs far less than starting the program again,
/// but is only right while the referee is still small and has one thread.
pub struct EarlyKeeper(());

impl EarlyKeeper {
    /// Only the first call forks. Make it before any thread starts and any large file is loaded.
    pub fn fork() -> Self {
        static FIRST: Once = Once::new();
        // After a failure, the first case tries again and reports it.
        FIRST.call_once(|| *locked(&EARLY) = Launcher::with_keeper(Origin::Forked).ok());
        Self(())
    }
}

impl Drop for EarlyKeeper {
    fn drop(&mut self) {
        locked(&EARLY).take();
        if let Some(keeper) = locked(&EXITING).take() {
            reap(keeper);
        }
    }
}

fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

fn reap(keeper: Pid) {
    let _ = retry_on_intr(|| waitpid(Some(keeper), WaitOptions::empty()));
}

fn fork_keeper(its_end: UnixStream, our_end: &UnixStream) -> io::Result<Pid> {
    let nowhere = fs::File::create("/dev/null")?;
    // SAFETY: there is one thread, so the child may do anything. It never returns, so it drops nothing of ours.
    unsafe {
        match libc::fork() {
            -1 => Err(io::Error::last_os_error()),
            0 => {
                libc::close(our_end.as_raw_fd());
                if dup2_stdin(its_end).and(dup2_stdout(&nowhere)).and(dup2_stderr(&nowhere)).is_ok() {
                    let _ = std::panic::catch_unwind(keeper::serve);
                }
                libc::_exit(0)
            }
            keeper => Ok(Pid::from_raw_unchecked(keeper)),
        }
    }
}

fn spawn_keeper(its_end: UnixStream) -> io::Result<Pid> {
    let mut command = Command::new(os::own_program()?);
    command.arg0("case-keeper").arg(keeper::FLAG);
    command.stdin(OwnedFd::from(its_end)).stdout(Stdio::null()).stderr(Stdio::null());
    let _no_open_pipes = SPAWNING.write();
    command.spawn().map(|keeper| Pid::from_child(&keeper))
}

impl Launcher {
    pub fn new() -> Result<Self> {
        let early = locked(&EARLY).take();
        early.map_or_else(|| Self::with_keeper(Origin::Spawned), Ok)
    }

    /// Keeps this keeper for the next [`Self::new`], which then need not start one. No tree may be running.
    pub fn leave_for_next(self) {
        locked(&EARLY).get_or_insert(self);
    }

    fn with_keeper(origin: Origin) -> Result<Self> {
        os::check_measurable().or_machine("cannot measure programs")?;
        let (socket, its_end) = UnixStream::pair().or_machine("cannot make a socket")?;
        let keeper = match origin {
            Origin::Forked => fork_keeper(its_end, &socket),
            Origin::Spawned => spawn_keeper(its_end),
        };
        let keeper = keeper.or_machine("cannot start the referee's keeper process")?;
        Ok(Self {
            socket,
            keeper,
            origin,
            started: None,
            earlier_cpu: Duration::ZERO,
            temporary_folder: OnceCell::new(),
        })
    }

    /// A fresh private folder, by its real path. The keeper is told of it before it exists, so that it is removed
    /// whenever the referee dies. Call this only between trees, and drop the last folder first.
    pub fn scratch(&self) -> Result<Scratch> {
        self.new_scratch(None, |path| fs::DirBuilder::new().mode(0o700).create(path))
    }

    /// The same as dropping `used` and calling [`Self::scratch`]. It renames the emptied folder if it can, which on a
    /// disk takes a quarter of the time.
    pub fn replace_scratch(&self, used: Scratch) -> Result<Scratch> {
        if removal::empty_as_new(used.path())
            && let Ok(fresh) = self.new_scratch(Some(used.path()), |path| removal::rename_to_new(used.path(), path))
        {
            return Ok(fresh);
        }
        drop(used);
        self.scratch()
    }

    fn new_scratch(&self, old_name: Option<&Path>, create: impl Fn(&Path) -> io::Result<()>) -> Result<Scratch> {
        let make = |path: &Path| {
            let names = old_name.into_iter().chain([path]).map(Into::into).collect();
            link::send(&self.socket, &Request::RemoveAtExit(names), &[])
                .map_err(|error| io::Error::other(self.keeper_error(&error)))?;
            create(path).map(|()| Scratch::adopt(path.into()))
        };
        let mut names = tempfile::Builder::new();
        names.prefix(SCRATCH_PREFIX).rand_bytes(12).disable_cleanup(true);
        let made = self.temporary_folder().and_then(|parent| names.make_in(parent, make));
        Ok(made.or_machine("cannot make a scratch folder")?.into_file())
    }

    fn temporary_folder(&self) -> io::Result<&PathBuf> {
        if let Some(folder) = self.temporary_folder.get() {
            return Ok(folder);
        }
        let folder = sandbox::temporary_folder().canonicalize()?;
        Ok(self.temporary_folder.get_or_init(|| folder))
    }

    #[cfg(target_os = "linux")]
    pub(super) fn keeper(&self) -> Pid {
        self.keeper
    }

    /// Readable once [`Self::exit_report`] will not block.
    pub(super) fn socket(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }

    pub(in crate::process) fn ends_within(&self, time: Duration) -> Result<bool> {
        match poll(&mut [PollFd::new(&self.socket, PollFlags::IN)], Some(&time.try_into().or_machine("cannot wait")?)) {
            Err(Errno::INTR) => Ok(false),
            ready => Ok(ready.or_machine("cannot wait")? > 0),
        }
    }

    /// Starts a tree with these files as its stdin, stdout and stderr. Without the first, it has no input.
    pub(in crate::process) fn start_on_files(
        &mut self,
        launch: Launch,
        input: Option<fs::File>,
        outputs: [&fs::File; 2],
    ) -> Result<Sampler> {
        let input = input.map_or_else(|| fs::File::open("/dev/null"), Ok)?;
        self.start(launch, [input.as_fd(), outputs[0].as_fd(), outputs[1].as_fd()])
    }

    /// Starts a tree on this stdin, stdout and stderr, and gives what measures it.
    pub(super) fn start(&mut self, launch: Launch, streams: [BorrowedFd; 3]) -> Result<Sampler> {
        let sampler = Sampler::new(self.keeper, self.earlier_cpu, streams[0])?;
        self.started = Some((launch.role, launch.argv[0].clone()));
        link::send(&self.socket, &Request::Start(Box::new(launch), sandbox::chosen_layer()), &streams)
            .map_err(|error| self.keeper_error(&error))?;
        Ok(sampler)
    }

    pub(in crate::process) fn kill(&self) -> Result<()> {
        link::send(&self.socket, &Request::Kill, &[])
            .and_then(|()| self.wake())
            .map_err(|error| self.keeper_error(&error))
    }

    /// Sends SIGCONT to the keeper, in case the contestant has stopped it with SIGSTOP.
    fn wake(&self) -> io::Result<()> {
        Ok(rustix::process::kill_process(self.keeper, rustix::process::Signal::CONT)?)
    }

    pub(in crate::process) fn exit_report(&mut self) -> Result<ExitReport> {
        // There is one response for each start, so waiting for another would never end.
        let (role, program) = self.started.take().ok_or_else(|| Error::Machine("no process is running".into()))?;
        match link::receive(&self.socket).map_err(|error| self.keeper_error(&error))?.0 {
            Response::Ended(report) => {
                self.earlier_cpu += report.usage.cpu;
                Ok(report)
            }
            Response::NotStarted { errno, cause } => Err(Self::not_started(role, program.as_ref(), errno, &cause)),
        }
    }

    /// Says how the keeper ended, as the error of its socket tells little.
    fn keeper_error(&self, error: &io::Error) -> Error {
        // Its socket closes a moment before its status is there. It stays unreaped, so that its id stays ours.
        let is_closed =
            matches!(error.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset | ErrorKind::UnexpectedEof);
        let wait = || waitid(WaitId::Pid(self.keeper), WaitIdOptions::EXITED | WaitIdOptions::NOWAIT);
        let status = if is_closed { retry_on_intr(wait).ok().flatten() } else { None };
        let exit = status
            .and_then(|status| status.exit_status().map(Exit::Code).or(status.terminating_signal().map(Exit::Signal)));
        let cause = exit.map_or_else(|| error.to_string(), |exit| exit.to_string());
        Error::Machine(format!("the referee's keeper process is gone: {cause}"))
    }

    fn not_started(role: Role, program: &Path, errno: Option<i32>, cause: &str) -> Error {
        // The program's file existed a moment ago, so ENOENT most likely refers to its loader or interpreter.
        let hint = if errno == Some(libc::ENOENT) { "; its loader or interpreter may be missing" } else { "" };
        let message = format!("{} cannot be started: {cause}{hint}", shown_path(program));
        match errno {
            None | Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE | libc::EIO) => {
                Error::Machine(message)
            }
            _ => role.error(message),
        }
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.wake();
        if self.origin == Origin::Forked && self.started.is_none() {
            *locked(&EXITING) = Some(self.keeper);
        } else {
            reap(self.keeper);
        }
    }
}
