//! Both halves of a stand-in. It hands its stdin and stdout over to the referee, so it copies no bytes itself.
//!
//! Its folder holds three files: the program, a socket that takes the descriptors, and a FIFO called the *bell*. The
//! stand-in writes a byte to the bell after it has used the socket. That wakes the play loop, which waits only on
//! pipes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::net::{UnixDatagram, UnixStream};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use rustix::net::RecvFlags;
use rustix::stdio;

use super::{PipePair, fifo, link};
use crate::base::error::{OrMachine, Result};
use crate::process::Exit;
use crate::process::stand_in::{Arrival, NAME, StandInCommand, encoded_arguments};

const SOCKET: &str = "socket";
const BELL: &str = "bell";
const MAX_ARGUMENT_BYTES: usize = 256 << 10;

/// The referee's half, which waits for stand-ins. Once it is dropped, a new stand-in fails at once.
pub struct StandInListener {
    socket: UnixDatagram,
    /// How many stand-ins have rung the bell, and have not been accepted yet.
    waiting: usize,
}

/// The referee's connection to one stand-in.
pub struct StandIn(UnixStream);

impl StandInListener {
    /// Puts the stand-in in an empty folder. The pipes in the result are the bell, which must be served during waits.
    pub fn new(folder: &Path) -> Result<(Self, StandInCommand, PipePair)> {
        let prepare = || -> io::Result<_> {
            place_program(&folder.join(NAME))?;
            fifo::make(&folder.join(BELL))?;
            // With a writer of our own, the bell never reaches its end.
            let bell = File::options().read(true).write(true).open(folder.join(BELL))?;
            Ok((bind(folder)?, StandInCommand::new(&folder.join(NAME))?, OwnedFd::from(bell)))
        };
        let (socket, command, bell) = prepare().or_machine("cannot prepare the solver's stand-in")?;
        Ok((Self { socket, waiting: 0 }, command, PipePair::of_ends(None, bell.into())?))
    }

    /// Gives the next stand-in that has been started, if there is one. It never blocks.
    pub fn accept(&mut self, bell: &mut PipePair) -> Result<Option<Arrival>> {
        let mut rings = Vec::new();
        bell.output.take_stdout(&mut rings);
        self.waiting += rings.len();
        if self.waiting == 0 {
            return Ok(None);
        }
        self.waiting -= 1;
        let (arguments, [input, output, control]) = self.receive().or_machine("cannot hear the solver's stand-in")?;
        let pipes = PipePair::new(output.into(), input.into())?;
        Ok(Some(Arrival { arguments, pipes, stand_in: StandIn(control.into()) }))
    }

    fn receive(&self) -> io::Result<(Vec<String>, [OwnedFd; 3])> {
        let mut body = vec![0; MAX_ARGUMENT_BYTES];
        let (length, descriptors) = link::receive_descriptors(self.socket.as_fd(), &mut body, RecvFlags::DONTWAIT)?;
        let descriptors = descriptors.try_into().map_err(|_| io::Error::from_raw_os_error(libc::EMFILE))?;
        Ok((serde_json::from_slice(&body[..length])?, descriptors))
    }
}

impl StandIn {
    /// Makes it end as the solver did. The judge may have killed it already, which does no harm.
    pub fn end(mut self, exit: Exit) {
        let _ = self.0.write_all(&serde_json::to_vec(&exit).expect("an exit is plain data"));
    }
}

/// Puts this program at `path`. A judge that is given wrong arguments may write to that path. Linux refuses a write to
/// a running program, so a link is safe there. macOS allows it, and so gets a copy, which its file system makes
/// cheaply.
fn place_program(path: &Path) -> io::Result<()> {
    let program = std::env::current_exe()?;
    if !cfg!(target_os = "linux") {
        return fs::copy(program, path).map(drop);
    }
    // The second path still works after the program's file has been replaced.
    let program = if program.exists() { program } else { format!("/proc/{}/exe", std::process::id()).into() };
    std::os::unix::fs::symlink(program, path)
}

/// The path of a socket may have only about 100 bytes, so on Linux a deep folder is named by a descriptor.
fn bind(folder: &Path) -> io::Result<UnixDatagram> {
    match UnixDatagram::bind(folder.join(SOCKET)) {
        Err(error) if error.kind() == io::ErrorKind::InvalidInput && cfg!(target_os = "linux") => {
            let opened = File::open(folder)?;
            UnixDatagram::bind(format!("/proc/self/fd/{}/{SOCKET}", opened.as_raw_fd()))
        }
        bound => bound,
    }
}

/// Does a stand-in's whole job if this process was started as one, and gives its exit status.
pub(super) fn serve_if_stand_in() -> Option<ExitCode> {
    let name = PathBuf::from(std::env::args_os().next()?);
    if name.file_name()? != NAME {
        return None;
    }
    Some(match hand_over(name) {
        Ok(Exit::Code(code)) => ExitCode::from(code as u8),
        Ok(Exit::Signal(signal)) => die_of(signal),
        Ok(Exit::Killed) => die_of(libc::SIGKILL),
        Err(_) => ExitCode::FAILURE,
    })
}

/// Gives stdin and stdout to the referee, and waits to hear how the solver has ended.
fn hand_over(name: PathBuf) -> io::Result<Exit> {
    let program = if name.as_os_str() == NAME { which::which(NAME).map_err(io::Error::other)? } else { name };
    std::env::set_current_dir(program.parent().ok_or(io::ErrorKind::NotFound)?)?;
    let socket = UnixDatagram::unbound()?;
    socket.connect(SOCKET)?;

    let (control, referees_end) = UnixStream::pair()?;
    let descriptors = [stdio::stdin(), stdio::stdout(), referees_end.as_fd()];
    link::send_descriptors(socket.as_fd(), &encoded_arguments()?, &descriptors)?;
    drop(referees_end);

    // Our own copies would hide from the judge that the solver has closed its output.
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    stdio::dup2_stdin(&nothing)?;
    stdio::dup2_stdout(&nothing)?;
    File::options().read(true).write(true).open(BELL)?.write_all(b"\n")?;

    // As a file it is read with a plain `read`, which the search for deadlocks understands.
    let mut exit = Vec::new();
    File::from(OwnedFd::from(control)).read_to_end(&mut exit)?;
    Ok(serde_json::from_slice(&exit)?)
}

fn die_of(signal: i32) -> ExitCode {
    // SAFETY: both calls take plain numbers, and the default action needs no handler.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
    // The judge has blocked that signal. This is how a shell would report it.
    ExitCode::from(128 | signal as u8)
}
