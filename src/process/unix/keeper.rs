//! The keeper process: starts a contestant or a build, reaps its tree, and kills what is left of it.

use std::ffi::OsString;
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group, setpgid};

use super::link::{self, Request, Response};
use super::spawn::spawn;
use super::suspension::Suspension;
use super::{inherited, os, signals};
use crate::process::outcome::ExitReport;
use crate::process::sandbox::{Confinement, Layer};
use crate::process::{Exit, Launch, Usage, scratch};

/// The argument that makes this program a keeper.
pub const FLAG: &str = "--internal-keeper";

/// Does a keeper's whole job if this process was started as one, and tells whether it was.
pub fn serve_if_keeper() -> bool {
    let is_keeper = std::env::args_os().nth(1).is_some_and(|flag| flag == FLAG);
    if is_keeper {
        serve();
    }
    is_keeper
}

/// Takes requests from the socket that is stdin. The worker sees any failure as the end of that socket.
pub fn serve() {
    let mut scratch_folders = Vec::new();
    let _ = match Keeper::new() {
        Ok(keeper) => keeper.serve(&mut scratch_folders),
        Err(error) => refuse_to_start(&error),
    };
    for folder in scratch_folders {
        scratch::remove(folder.as_ref());
    }
}

/// Answers every request to start with the reason why this process cannot be a keeper.
fn refuse_to_start(error: &io::Error) -> io::Result<()> {
    let worker = worker_socket()?;
    let cause = format!("the referee's keeper process failed: {error}");
    loop {
        if let (Request::Start(..), _) = link::receive(&worker)? {
            link::send(&worker, &Response::NotStarted { errno: None, cause: cause.clone() }, &[])?;
        }
    }
}

fn worker_socket() -> io::Result<UnixStream> {
    let worker = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    worker.local_addr().map(|_| worker)
}

struct Keeper {
    worker: UnixStream,
    /// This becomes readable when SIGCHLD arrives.
    exits: UnixStream,
}

impl Keeper {
    fn new() -> io::Result<Self> {
        os::become_keeper()?;
        leave_terminal()?;
        signals::catch_interrupts()?;
        inherited::reset();
        let worker = worker_socket()?;
        let (exits, handler_end) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(libc::SIGCHLD, handler_end)?;
        Ok(Self { worker, exits })
    }

    fn serve(&self, scratch_folders: &mut Vec<OsString>) -> io::Result<()> {
        loop {
            match link::receive(&self.worker)? {
                (Request::Start(launch, layer), streams) => self.run(&launch, layer, streams)?,
                (Request::RemoveAtExit(folders), _) => *scratch_folders = folders,
                // The kill request arrived after the child had exited, so its response has been sent.
                (Request::Kill, _) => {}
            }
        }
    }

    fn run(&self, launch: &Launch, layer: Option<Layer>, streams: Vec<OwnedFd>) -> io::Result<()> {
        let started = Instant::now();
        let response = match spawn(launch, layer, streams) {
            Ok((leader, mut confinement)) => {
                let mut tree = StartedTree {
                    leader,
                    started,
                    status: None,
                    usage: Usage::default(),
                    killed: 0,
                    suspension: Suspension::new(),
                };
                let kill_requested = self.watch(&mut tree, confinement.as_mut());
                // The tree is killed in any case. A failure of the watch counts as a request to kill it.
                let report = tree.kill(!matches!(kill_requested, Ok(false)));
                kill_requested?;
                Response::Ended(report)
            }
            Err(error) => Response::NotStarted { errno: error.raw_os_error(), cause: error.to_string() },
        };
        link::send(&self.worker, &response, &[])
    }

    /// Returns false when the tree's first process exits, and true when the worker asks to kill it.
    fn watch(&self, tree: &mut StartedTree, mut confinement: Option<&mut Confinement>) -> io::Result<bool> {
        loop {
            let calls = confinement.as_deref().and_then(Confinement::requests);
            let sources = [self.worker.as_fd(), self.exits.as_fd()].into_iter().chain(calls);
            let mut events: Vec<_> = sources.map(|source| PollFd::from_borrowed_fd(source, PollFlags::IN)).collect();
            let timeout = tree.suspension.follow_referee().try_into().map_err(io::Error::other)?;
            match poll(&mut events, Some(&timeout)) {
                Ok(0) | Err(Errno::INTR) => continue,
                ready => ready?,
            };
            let (has_request, has_exits) = (!events[0].revents().is_empty(), !events[1].revents().is_empty());
            // While a tree runs, the only request is to kill it.
            if has_request {
                return link::receive::<Request>(&self.worker).map(|_| true);
            }
            if !has_exits {
                let is_call_waiting = events[2].revents().contains(PollFlags::IN);
                if let Some(confinement) = &mut confinement {
                    // If the listener is ready but no call is waiting, the last confined process has ended, and there
                    // will be no more calls.
                    if is_call_waiting { confinement.answer() } else { confinement.stop_answering() }
                }
                continue;
            }
            let _signals = (&self.exits).read(&mut [0; 256])?;
            while let Some(pid) = next_exited() {
                // The leader stays unreaped for now, so that its id cannot pass to another process before the kill.
                if pid == tree.leader {
                    return Ok(false);
                }
                tree.reap(Some(pid), 0);
            }
        }
    }
}

/// Gives the keeper its own process group and detaches it from the terminal, so that neither Ctrl-C nor a signal to the
/// referee's group reaches it. A new session would do that too, but Linux schedules sessions as groups, which slows
/// every exchange and makes `nice` ineffective.
fn leave_terminal() -> io::Result<()> {
    setpgid(None, None)?;
    if let Ok(terminal) = std::fs::File::open("/dev/tty") {
        // SAFETY: this request takes no argument.
        unsafe { libc::ioctl(terminal.as_raw_fd(), libc::TIOCNOTTY as _) };
    }
    Ok(())
}

/// A child that has exited, left unreaped.
fn next_exited() -> Option<Pid> {
    loop {
        let (child, code) = next_event(libc::P_ALL, 0, libc::WEXITED | libc::WNOWAIT)?;
        if matches!(code, libc::CLD_EXITED | libc::CLD_KILLED | libc::CLD_DUMPED) {
            return Some(child);
        }
        // macOS also reports a child that has only stopped. That report is taken, or it would hide the next.
        next_event(libc::P_PID, child.as_raw_pid() as libc::id_t, libc::WSTOPPED | libc::WCONTINUED)?;
    }
}

/// A child whose state has changed, and the `si_code` that says how. It does not block.
fn next_event(kind: libc::idtype_t, id: libc::id_t, options: libc::c_int) -> Option<(Pid, libc::c_int)> {
    // SAFETY: all zeros is a valid siginfo_t, and its pid field is 0 or set by waitid.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(kind, id, &mut info, options | libc::WNOHANG);
        Some((Pid::from_raw(info.si_pid())?, info.si_code))
    }
}

/// Every child of the keeper is part of this tree, so it is safe to wait for any child. In the referee it would not be.
struct StartedTree {
    leader: Pid,
    started: Instant,
    status: Option<ExitStatus>,
    usage: Usage,
    /// How many processes besides the leader have ended by SIGKILL.
    killed: usize,
    suspension: Suspension,
}

#[derive(PartialEq)]
enum Reaped {
    One,
    NoneYet,
    NoneLeft,
}

impl StartedTree {
    fn reap(&mut self, pid: Option<Pid>, options: i32) -> Reaped {
        let mut status = 0;
        // SAFETY: all zeros is a valid rusage, and both pointers are to live locals.
        let (reaped, used) = unsafe {
            let mut used: libc::rusage = std::mem::zeroed();
            (libc::wait4(pid.map_or(-1, Pid::as_raw_pid), &mut status, options, &mut used), used)
        };
        match reaped {
            -1 if io::Error::last_os_error().kind() != io::ErrorKind::Interrupted => return Reaped::NoneLeft,
            -1 | 0 => return Reaped::NoneYet,
            _ => {}
        }
        for time in [used.ru_utime, used.ru_stime] {
            self.usage.cpu += Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
        }
        self.usage.memory_kib = self.usage.memory_kib.max(used.ru_maxrss as u64 / os::MAXRSS_PER_KIB);
        if reaped == self.leader.as_raw_pid() {
            self.status = Some(ExitStatus::from_raw(status));
        } else if ExitStatus::from_raw(status).signal() == Some(libc::SIGKILL) {
            self.killed += 1;
        }
        Reaped::One
    }

    fn kill(mut self, was_requested: bool) -> ExitReport {
        self.usage.wall = self.started.elapsed();
        let mut children = vec![self.leader];
        // Only our unreaped children are signalled, because their ids cannot be reused. Their orphans then become our
        // children.
        loop {
            children.retain(|&child| kill_with_group(child));
            if children.is_empty() {
                break;
            }
            let mut reaped = self.reap(None, 0);
            while reaped == Reaped::One {
                reaped = self.reap(None, libc::WNOHANG);
            }
            if reaped == Reaped::NoneLeft {
                break;
            }
            children = os::children(getpid());
        }
        if self.status.is_none() {
            self.reap(Some(self.leader), libc::WNOHANG);
        }
        let exit = match self.status.map(|status| (status.code(), status.signal())) {
            Some((Some(code), _)) => Exit::Code(code),
            Some((_, Some(signal))) if !(was_requested && signal == libc::SIGKILL) => Exit::Signal(signal),
            _ => Exit::Killed,
        };
        ExitReport { exit, usage: self.usage, processes: 1 + self.killed, was_suspended: self.suspension.has_happened }
    }
}

/// Kills a child and its process group. Returns false if we may not kill the child, as with a setuid program. The
/// caller must not wait for such a child, because the wait could last for ever.
fn kill_with_group(child: Pid) -> bool {
    let _ = kill_process_group(child, Signal::KILL);
    kill_process(child, Signal::KILL).is_ok()
}
