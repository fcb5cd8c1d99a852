//! Removes what a contestant has left, however deep it is and whatever its permissions.
//!
//! `fs::remove_dir_all` holds a descriptor for each level, which could take all that the other cases need.

use std::ffi::{CStr, CString};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{
    AtFlags, CWD, Dir, Mode, OFlags, RenameFlags, chmodat, fchmod, fstat, openat, renameat, renameat_with, statat,
    unlinkat,
};
use rustix::io::{Errno, Result};

use super::files::is_owned;

/// Removes a file, or a folder with all that is in it. It follows no link, and leaves what cannot be removed.
pub fn remove_tree(path: &Path) {
    if std::fs::remove_file(path).is_err() {
        let _ = open_folder(CWD, path).and_then(|top| empty(top.as_fd()));
        let _ = std::fs::remove_dir(path);
    }
}

/// Empties a folder of our own, and tells whether it is now like a new one.
pub fn empty_as_new(path: &Path) -> bool {
    // A folder that has held many names stays large, which would count against the next case.
    const NEW_SIZE: u64 = 4096;
    let is_like_new = |folder: OwnedFd| {
        empty(folder.as_fd()).is_ok() && fstat(folder).is_ok_and(|found| found.st_size as u64 <= NEW_SIZE)
    };
    is_owned(path) && open_folder(CWD, path).is_ok_and(is_like_new)
}

/// Fails if the new name is taken.
pub fn rename_to_new(old: &Path, new: &Path) -> std::io::Result<()> {
    Ok(renameat_with(CWD, old, CWD, new, RenameFlags::NOREPLACE)?)
}

/// Subfolders are moved up into `top` and emptied later, so that the depth never grows.
fn empty(top: BorrowedFd) -> Result<()> {
    let mut folders = remove_files(top)?;
    let mut new_names = (0u64..).map(|number| CString::new(format!("moved-{number}")).expect("it has no NUL"));
    while let Some(name) = folders.pop() {
        let folder = open_folder(top, name.as_c_str())?;
        for inner in remove_files(folder.as_fd())? {
            let is_free = |name: &CString| statat(top, name, AtFlags::SYMLINK_NOFOLLOW).is_err();
            let new_name = new_names.find(is_free).expect("the names never end");
            // Moving a folder changes its `..`, which takes the right to write in it.
            open_folder(folder.as_fd(), inner.as_c_str())?;
            renameat(&folder, &inner, top, &new_name)?;
            folders.push(new_name);
        }
        unlinkat(top, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

/// Removes a folder's files, and gives the names of its subfolders.
fn remove_files(folder: BorrowedFd) -> Result<Vec<CString>> {
    let mut names =
        Dir::read_from(folder)?.map(|entry| Ok(entry?.file_name().to_owned())).collect::<Result<Vec<_>>>()?;
    let is_dots = |name: &CStr| name == c"." || name == c"..";
    names.retain(|name| !is_dots(name) && unlinkat(folder, name, AtFlags::empty()).is_err());
    Ok(names)
}

/// Opens a folder, and gives its owner all rights in it, so that it can be emptied.
fn open_folder(parent: BorrowedFd, name: impl rustix::path::Arg + Copy) -> Result<OwnedFd> {
    let flags = OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    let open = || openat(parent, name, flags, Mode::empty());
    let folder = match open() {
        Err(Errno::ACCESS) => chmodat(parent, name, Mode::RWXU, AtFlags::empty()).and_then(|()| open()),
        opened => opened,
    }?;
    let _ = fchmod(&folder, Mode::RWXU);
    Ok(folder)
}
