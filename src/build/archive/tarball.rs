//! Unpacks a tar file, which can only be read from its start to its end.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use tar::EntryType;

use super::{Contents, Target, is_executable, plain_path, read_error};
use crate::base::error::Result;
use crate::base::text::MIB;

/// Room for the headers and padding of one entry of a tar file.
const TAR_OVERHEAD: u64 = 4096;
/// The most bytes of headers that are read for one entry. Without a limit, the tar crate would hold a name of any
/// claimed length in memory.
const MAX_TAR_HEADER: u64 = MIB;

type Entry<'a, 'room> = tar::Entry<'a, Bounded<'room>>;

/// Unpacks a tar file in two passes, and calls `open` for each. The first pass only checks the limits, since reading is
/// far quicker than making files.
pub fn unpack(
    open: impl Fn() -> Result<Box<dyn Read>>,
    target: &mut Target,
    check: impl FnOnce(&Contents) -> Result<()>,
) -> Result<()> {
    let (mut trial, mut contents) = (target.allowance.clone(), Vec::new());
    for_each_entry(open()?, |entry, extra_header| {
        trial.spend(extra_header, 0)?;
        trial.spend(entry.size(), 1)?;
        if entry.header().entry_type().is_file() || entry.header().entry_type().is_dir() {
            contents.push((name_of(entry), entry.size()));
        }
        io::copy(entry, &mut io::sink()).map(drop).map_err(read_error)
    })?;
    check(&contents)?;
    for_each_entry(open()?, |entry, extra_header| {
        target.allowance.spend(extra_header, 0)?;
        let name = name_of(entry);
        let link = entry.link_name_bytes().map(|link| String::from_utf8_lossy(&link).into_owned()).unwrap_or_default();
        let (size, mode) = (entry.size(), entry.header().mode().unwrap_or_default());
        match entry.header().entry_type() {
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                target.file(&name, size, is_executable(mode), entry)
            }
            EntryType::Directory => target.folder(&name),
            EntryType::Symlink => target.link(name, Path::new(&link)),
            EntryType::Link => target.copy(name, plain_path(&link)),
            _ => target.allowance.spend(0, 1),
        }
    })
}

fn name_of(entry: &Entry) -> PathBuf {
    plain_path(&String::from_utf8_lossy(&entry.path_bytes()))
}

/// `visit` is also told by how many bytes the entry's headers are longer than usual.
fn for_each_entry(stream: Box<dyn Read>, mut visit: impl FnMut(&mut Entry, u64) -> Result<()>) -> Result<()> {
    let room = Cell::new(MAX_TAR_HEADER);
    let mut tar = tar::Archive::new(Bounded { stream, room: &room });
    for entry in tar.entries().map_err(read_error)? {
        let mut entry = entry.map_err(read_error)?;
        let extra_header = (MAX_TAR_HEADER - room.get()).saturating_sub(TAR_OVERHEAD);
        room.set(entry.size());
        visit(&mut entry, extra_header)?;
        room.set(MAX_TAR_HEADER);
    }
    Ok(())
}

/// A stream that ends after `room` more bytes. `room` is shared, so that it can be raised while the tar crate owns the
/// stream.
struct Bounded<'a> {
    stream: Box<dyn Read>,
    room: &'a Cell<u64>,
}

impl Read for Bounded<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = (&mut self.stream).take(self.room.get()).read(buffer)?;
        self.room.set(self.room.get() - count as u64);
        Ok(count)
    }
}
