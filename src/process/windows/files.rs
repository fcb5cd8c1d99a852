//! What the rest of the program needs from files and the standard library has no portable call for.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, FromRawHandle};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use windows_sys::Win32::Foundation::ERROR_CANT_RESOLVE_FILENAME;
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_BACKUP_SEMANTICS, FILE_WRITE_ATTRIBUTES, GetDiskFreeSpaceExW, GetShortPathNameW,
};
use windows_sys::Win32::System::Console::{STD_OUTPUT_HANDLE, SetStdHandle};

use super::{checked, programs};

/// A virus scanner holds a new file open for a moment, and an open file may keep its folder from being removed.
const REMOVAL_PATIENCE: Duration = Duration::from_millis(500);

/// A name that another program has printed or written. It is empty if it is not UTF-8.
pub fn name_from_bytes(bytes: &[u8]) -> &OsStr {
    OsStr::new(str::from_utf8(bytes).unwrap_or_default())
}

/// Each user has a temporary folder of their own, so names in it need not differ.
pub fn user_id() -> u32 {
    0
}

/// Whether both paths lead to one existing file.
pub fn is_same_file(first: &Path, second: &Path) -> bool {
    same_file::is_same_file(first, second).unwrap_or(false)
}

/// Only checks that the path exists. Callers ask about folders in the user's profile, where no other user can write.
pub fn is_owned(path: &Path) -> bool {
    path.exists()
}

pub fn may_write(folder: &Path) -> bool {
    tempfile::tempfile_in(folder).is_ok()
}

pub fn may_execute(path: &Path) -> bool {
    programs::has_program_name(path)
}

pub fn may_hold_programs(_folder: &Path) -> bool {
    true
}

/// Windows has no permission bit for executables, so this is always false.
pub fn is_marked_executable(_metadata: &Metadata) -> bool {
    false
}

/// Does nothing, since Windows has no permission bit for executables.
pub fn mark_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub fn is_link_loop(error: &io::Error) -> bool {
    error.raw_os_error() == Some(ERROR_CANT_RESOLVE_FILENAME as i32)
}

/// Makes a folder and its missing parents. They are as private as the folder above them.
pub fn create_private_folders(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

/// Makes a file that must not exist yet.
pub fn create_new(path: &Path, _unix_permissions: u32) -> io::Result<File> {
    File::create_new(path)
}

/// Sets a folder's time of change to now.
pub fn touch(folder: &Path) -> io::Result<()> {
    let folder =
        File::options().access_mode(FILE_WRITE_ATTRIBUTES).custom_flags(FILE_FLAG_BACKUP_SEMANTICS).open(folder);
    folder?.set_modified(SystemTime::now())
}

/// A path without links, in a form that other programs accept.
///
/// Many programs do not know the prefix `\\?\`. GCC and Java also lose letters that are not in the system's code page,
/// which a user's name may contain. A path that is not ASCII is therefore given by its short names, if the disk has
/// them.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let real = dunce::canonicalize(path)?;
    Ok(if real.as_os_str().is_ascii() { real } else { short_path(&real).unwrap_or(real) })
}

fn short_path(path: &Path) -> Option<PathBuf> {
    let long: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut short = [0; 1024];
    // SAFETY: the name ends with a NUL, and the buffer is as long as we say.
    let length = unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), short.len() as u32) };
    short.get(..length as usize).filter(|it| !it.is_empty()).map(|it| OsString::from_wide(it).into())
}

/// Removes a file, or a folder with all that is in it. It follows no link, and leaves what cannot be removed.
pub fn remove_tree(path: &Path) {
    let deadline = Instant::now() + REMOVAL_PATIENCE;
    while fs::remove_dir_all(path).or_else(|_| fs::remove_file(path)).is_err()
        && path.exists()
        && Instant::now() < deadline
    {
        std::thread::sleep(REMOVAL_PATIENCE / 50);
    }
}

/// The only handle on stdout, so that dropping it closes the stream. Later prints go to stderr.
pub fn take_stdout() -> io::Result<File> {
    let stdout = io::stdout().as_raw_handle();
    // SAFETY: once the handle is no longer the standard one, nothing else uses it.
    unsafe {
        checked(SetStdHandle(STD_OUTPUT_HANDLE, io::stderr().as_raw_handle()))?;
        Ok(File::from_raw_handle(stdout))
    }
}

/// The bytes that this user may still write to the disk under a folder, if the system tells.
pub fn free_space(folder: &Path) -> Option<u64> {
    let name: Vec<u16> = folder.as_os_str().encode_wide().chain([0]).collect();
    let (mut free, unwanted) = (0, std::ptr::null_mut());
    // SAFETY: the name ends with NUL, the first result points to a live local, and the others may be null.
    checked(unsafe { GetDiskFreeSpaceExW(name.as_ptr(), &mut free, unwanted, unwanted) }).ok().map(|()| free)
}
