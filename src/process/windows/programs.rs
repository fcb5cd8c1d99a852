//! What programs look like on Windows, and where they are.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

/// The first bytes of a program.
pub const NATIVE_MARKS: &[&[u8]] = &[b"MZ"];
/// The first bytes of a script that the system can start.
pub const SCRIPT_MARKS: &[&[u8]] = &[];
pub const SCRIPT_ADVICE: &str = "start a script with its interpreter, as in: cmd /c solver.bat";
/// The largest stack that an interpreter may count on. It is the size that the header of `node.exe` asks for.
pub const MAX_STACK_KIB: u64 = 8 << 10;
/// Changes to the built-in table of languages.
pub const LANGUAGES: &str = include_str!("languages.toml");

/// A program's file says how large its stack may grow. Only the part that is used takes memory.
const STACK_64_BIT: u64 = 1 << 30;
const STACK_32_BIT: u32 = 256 << 20;

/// Whether the name alone makes a file a program.
pub fn has_program_name(path: &Path) -> bool {
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe") || it.eq_ignore_ascii_case("com"))
}

/// What to tell the user of a program that may not be run.
pub fn how_to_allow(_path: &str) -> String {
    "give it a name that ends with .exe".into()
}

/// The file that a path to a program means, as its `.exe` may be left out.
pub fn file_of(path: &Path) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(".exe");
    if !path.exists() && Path::new(&longer).is_file() { longer.into() } else { path.into() }
}

/// Looks on `PATH`. Python has three names here, and two may be the Store's stubs, which only offer to install it.
pub fn find_command(name: &OsStr) -> Option<PathBuf> {
    if name != "python3" {
        return which::which(name).ok();
    }
    let found = ["python", "python3", "py"].into_iter().flat_map(which::which_all).flatten();
    found.min_by_key(|path| path.parent().is_some_and(|folder| folder.ends_with("WindowsApps")))
}

/// Gives a file that was just built, if it is a program, the large stack that Unix gives at the start.
///
/// Each linker has another option for this, but all write the same field of the PE header.
pub fn enlarge_stack(file: &mut [u8]) {
    const HEADER_POINTER: usize = 0x3c;
    // From the start of that header.
    const MAGIC: usize = 24;
    const STACK_RESERVE: usize = 96;

    let pointer = file.get(HEADER_POINTER..).and_then(<[u8]>::first_chunk).filter(|_| file.starts_with(b"MZ"));
    let header = pointer.map(|&bytes| u32::from_le_bytes(bytes) as usize).and_then(|start| file.get_mut(start..));
    let Some(header) = header.filter(|it| it.starts_with(b"PE\0\0") && it.len() >= STACK_RESERVE + 8) else { return };
    let size: &[u8] = match header[MAGIC..MAGIC + 2] {
        [0x0b, 0x02] => &STACK_64_BIT.to_le_bytes(),
        [0x0b, 0x01] => &STACK_32_BIT.to_le_bytes(),
        _ => return,
    };
    header[STACK_RESERVE..][..size.len()].copy_from_slice(size);
}
