//! Pipes that a program opens by name. Neither side waits for the other to open them, whatever the order.

use std::ffi::CString;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use rustix::fs::{Mode, OFlags};

use super::PipePair;
use crate::base::error::{OrMachine, Result};

/// The names under which a program can open its own stdin and stdout, if the system has any.
pub const STANDARD_STREAM_PATHS: Option<[&str; 2]> = Some(["/dev/stdin", "/dev/stdout"]);

impl PipePair {
    /// Makes two FIFOs in a folder. The program is to read from the first path, and to write to the second.
    pub fn named(folder: &Path, number: usize) -> Result<(Self, [PathBuf; 2])> {
        let [input, output] = ["from", "to"].map(|direction| folder.join(format!("{direction}-solver-{number}")));
        let prepare = || -> io::Result<_> {
            make(&input)?;
            make(&output)?;
            Ok((open(&output, OFlags::RDONLY)?, open(&output, OFlags::WRONLY)?))
        };
        let (reader, spare_writer) = prepare().or_machine("cannot make a FIFO")?;
        let mut pipes = Self::of_ends(None, reader.into())?;
        (pipes.unopened_input, pipes.spare_writer) = (Some(input.clone()), Some(spare_writer));
        Ok((pipes, [input, output]))
    }

    /// Opens the input if the program has opened its end by now. Until then, what is sent stays in the queue.
    pub fn connect(&mut self) {
        if let Some(writer) = self.unopened_input.as_ref().and_then(|path| open(path, OFlags::WRONLY).ok()) {
            (self.writer, self.unopened_input) = (Some(writer.into()), None);
            self.write();
        }
    }
}

pub(super) fn make(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: the path ends with a NUL, and outlives the call.
    if unsafe { libc::mkfifo(path.as_ptr(), 0o600) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}

fn open(path: &Path, access: OFlags) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, access | OFlags::NONBLOCK | OFlags::CLOEXEC, Mode::empty())?)
}
