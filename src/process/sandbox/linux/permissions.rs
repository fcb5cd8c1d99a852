//! Takes rights on a file away from other users, for as long as any keeper on the machine needs that.
//!
//! The rights that were taken are noted in a record, on which each keeper holds a shared lock. The last keeper to
//! release its lock gives the rights back. If that keeper is killed outright, the record stays, and the next keeper
//! that uses the file gives them back when it is done.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};

use crate::process::files::create_private_folders;

/// Shared by all referees on the machine, whatever their `TMPDIR`.
const LOCKS: &str = "/run/referee";

pub const READ: u8 = 0o4;
pub const WRITE: u8 = 0o2;
pub const EXECUTE: u8 = 0o1;

pub struct Withheld {
    target: File,
    /// Notes the rights that were taken away, in one byte for each time that this was done.
    record: File,
    record_path: PathBuf,
}

pub fn lock_file(name: &str) -> io::Result<File> {
    create_private_folders(Path::new(LOCKS))
        .and_then(|()| File::options().create(true).append(true).open(Path::new(LOCKS).join(name)))
        .map_err(|error| io::Error::new(error.kind(), format!("cannot keep locks in {LOCKS}: {error}")))
}

/// Only one process at a time changes permissions.
fn take_turn() -> io::Result<File> {
    let turn = lock_file("permissions")?;
    turn.lock().map(|()| turn)
}

pub fn others_may(path: &Path, rights: u8) -> bool {
    path.metadata().is_ok_and(|found| found.mode() as u8 & rights == rights)
}

/// The first folder on the way to a real path that other users may not enter.
pub fn barrier(path: &Path) -> Option<&Path> {
    path.ancestors().skip(1).filter(|folder| !others_may(folder, EXECUTE)).last()
}

impl Withheld {
    pub fn new(path: &Path, rights: u8) -> io::Result<Self> {
        let _turn = take_turn()?;
        let target = File::open(path)?;
        let found = target.metadata()?;
        let name = format!("{}-{}", found.dev(), found.ino());
        let mut record = lock_file(&name)?;
        record.lock_shared()?;
        let taken = found.mode() as u8 & rights;
        if taken != 0 {
            record.write_all(&[taken])?;
            // Some file systems refuse this, and some ignore it. The caller looks at the result.
            let _ = target.set_permissions(Permissions::from_mode(found.mode() & !u32::from(taken)));
        }
        Ok(Self { target, record, record_path: Path::new(LOCKS).join(name) })
    }

    fn give_back(&self) -> io::Result<()> {
        let _turn = take_turn()?;
        self.record.unlock()?;
        self.record.try_lock()?;
        let taken = fs::read(&self.record_path)?.into_iter().fold(0, |all, rights| all | u32::from(rights));
        fs::remove_file(&self.record_path)?;
        match taken {
            0 => Ok(()),
            _ => self.target.set_permissions(Permissions::from_mode(self.target.metadata()?.mode() | taken)),
        }
    }
}

impl Drop for Withheld {
    fn drop(&mut self) {
        // This fails while another keeper still needs the rights withheld. That keeper gives them back later.
        let _ = self.give_back();
    }
}
