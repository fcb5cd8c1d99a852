//! Both halves of a stand-in. It copies bytes between its stdin and stdout and two named pipes of the referee's.
//!
//! A stand-in takes the first free number by creating a file of that name in its folder, and writes its arguments to
//! it. Then it opens the three pipes of that number. The referee makes those as soon as the number before is taken.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use windows_sys::Win32::Storage::FileSystem::PIPE_ACCESS_OUTBOUND;

use super::job::KILLED;
use super::pipe::Pipe;
use super::pipes::{PipePair, pipe_name};
use crate::base::error::{OrMachine, Result};
use crate::process::Exit;
use crate::process::stand_in::{Arrival, NAME, StandInCommand, encoded_arguments};

const FAILURE: &str = "cannot prepare the solver's stand-in";
/// How long a stand-in waits for the referee to make its pipes.
const PATIENCE: Duration = Duration::from_secs(30);

/// The referee's half, which waits for stand-ins.
pub struct StandInListener {
    folder: PathBuf,
    /// The number of the next stand-in, and the pipes that wait for it.
    number: usize,
    pipes: PipePair,
    control: Pipe,
}

/// The referee's connection to one stand-in.
pub struct StandIn(Pipe);

impl StandInListener {
    /// Puts the stand-in in an empty folder. The returned pipes are closed. On Unix they wake the play loop when a
    /// stand-in starts; here the loop polls.
    pub fn new(folder: &Path) -> Result<(Self, StandInCommand, PipePair)> {
        // A link to a running program could not be removed with the folder.
        let program = folder.join(NAME).with_extension("exe");
        std::env::current_exe().and_then(|own| fs::copy(own, &program)).or_machine(FAILURE)?;
        let command = StandInCommand::new(&program).or_machine(FAILURE)?;
        Ok((Self::listening(folder, 0)?, command, PipePair::closed()))
    }

    fn listening(folder: &Path, number: usize) -> Result<Self> {
        let (pipes, _) = PipePair::named(folder, number)?;
        let control = Pipe::named(&pipe_name(folder, "exit", number), PIPE_ACCESS_OUTBOUND).or_machine(FAILURE)?;
        Ok(Self { folder: folder.into(), number, pipes, control })
    }

    /// Gives the next stand-in that has been started, if there is one. It never blocks.
    pub fn accept(&mut self, _bell: &mut PipePair) -> Result<Option<Arrival>> {
        if !self.control.is_connected().or_machine(FAILURE)? {
            return Ok(None);
        }
        let next = Self::listening(&self.folder, self.number + 1)?;
        let Self { folder, number, pipes, control } = std::mem::replace(self, next);
        let arguments = fs::read(folder.join(number.to_string())).or_machine(FAILURE)?;
        let arguments = serde_json::from_slice(&arguments).or_machine(FAILURE)?;
        Ok(Some(Arrival { arguments, pipes, stand_in: StandIn(control) }))
    }
}

impl StandIn {
    /// Makes it end as the solver did. The judge may have killed it already, which does no harm.
    pub fn end(mut self, exit: Exit) {
        let status = match exit {
            Exit::Code(status) | Exit::Signal(status) => status,
            Exit::Killed => KILLED as i32,
        };
        // The pipe is empty, so the write is over at once, and its bytes can be read after our end is closed.
        let _ = self.0.write(&status.to_le_bytes());
    }
}

/// Does a stand-in's whole job if this process was started as one, and gives its exit status.
pub(super) fn serve_if_stand_in() -> Option<ExitCode> {
    let program = std::env::current_exe().ok()?;
    if !program.file_stem()?.eq_ignore_ascii_case(NAME) {
        return None;
    }
    // An `ExitCode` has only eight bits, and a status here has 32.
    match relay(program.parent()?) {
        Ok(status) => std::process::exit(status),
        Err(_) => Some(ExitCode::FAILURE),
    }
}

/// Copies bytes until the solver's output has ended, and then waits to hear its exit status.
fn relay(folder: &Path) -> io::Result<i32> {
    let number = take_number(folder)?;
    let open = |kind, is_written| open_pipe(&pipe_name(folder, kind, number), is_written);
    // The referee watches only the last of these, so by then the others are connected.
    let (from_solver, to_solver, mut control) = (open("from", false)?, open("to", true)?, open("exit", false)?);
    std::thread::Builder::new().spawn(move || copy(io::stdin(), to_solver))?;
    copy(from_solver, super::files::take_stdout()?);
    let mut status = [0; 4];
    control.read_exact(&mut status)?;
    Ok(i32::from_le_bytes(status))
}

fn take_number(folder: &Path) -> io::Result<usize> {
    let mut number = 0;
    loop {
        match File::create_new(folder.join(number.to_string())) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            file => return file?.write_all(&encoded_arguments()?).map(|()| number),
        }
    }
}

fn open_pipe(name: &str, is_written: bool) -> io::Result<File> {
    let deadline = Instant::now() + PATIENCE;
    loop {
        match File::options().read(!is_written).write(is_written).open(name) {
            Err(_) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
            opened => return opened,
        }
    }
}

/// Passes on each piece as soon as it comes, until either side closes. Then it closes the other.
fn copy(mut from: impl Read, mut to: File) {
    let mut buffer = vec![0; 64 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        if to.write_all(&buffer[..length]).is_err() {
            return;
        }
    }
}
