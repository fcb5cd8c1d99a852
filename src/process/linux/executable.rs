//! What the executable of a living process says about it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::base::text::MIB;
use crate::process::Runtime;

const SEARCHED_BYTES: u64 = 16 * MIB;
const PIECE_BYTES: usize = 64 << 10;

const ALARM_CALLS: [&[u8]; 2] = [b"alarm\0", b"setitimer\0"];
const GO_SIGNALS: &[u8] = b"os/signal.signal_recv";

/// Text that a compiler leaves in what it builds. The first match counts, as most of them link C as well.
const COMPILER_MARKS: [(&[u8], Runtime); 9] = [
    (b"\x04\0\0\0Go\0\0", Runtime::Go),
    (b"/rustc/", Runtime::Rust),
    (b"FPC 3.", Runtime::Pascal),
    (b"(\"GHC RTS\"", Runtime::Haskell),
    (b"OCAMLRUNPARAM\0", Runtime::OCaml),
    (b"_ZSt4cout", Runtime::Cpp),
    (b"libstdc++", Runtime::Cpp),
    (b"GCC: (", Runtime::C),
    (b"clang version", Runtime::C),
];

#[derive(Clone, Copy)]
pub struct ExecutableTraits {
    pub runtime: Option<Runtime>,
    /// Whether it has the functions that a program needs to set an alarm or, in Go, to hear one.
    pub may_use_alarm: bool,
}

/// Reads each executable once.
#[derive(Default)]
pub struct Executables(RefCell<HashMap<PathBuf, ExecutableTraits>>);

impl Executables {
    pub fn of(&self, pid: i32) -> ExecutableTraits {
        let link = PathBuf::from(format!("/proc/{pid}/exe"));
        // A zombie has no executable.
        let Ok(path) = fs::read_link(&link) else { return ExecutableTraits { runtime: None, may_use_alarm: false } };
        *self.0.borrow_mut().entry(path).or_insert_with_key(|path| match interpreter(path) {
            Some(runtime) => ExecutableTraits {
                runtime: Some(runtime),
                may_use_alarm: matches!(runtime, Runtime::Perl | Runtime::Php | Runtime::Python),
            },
            None => compiled(&link),
        })
    }
}

fn interpreter(path: &Path) -> Option<Runtime> {
    let name = path.file_name()?.to_str()?;
    match name.split(|character: char| !character.is_ascii_alphabetic()).next()? {
        "java" => Some(Runtime::Java),
        "dotnet" | "mono" => Some(Runtime::CSharp),
        "lua" | "luajit" => Some(Runtime::Lua),
        "perl" => Some(Runtime::Perl),
        "php" => Some(Runtime::Php),
        "ruby" => Some(Runtime::Ruby),
        "node" | "nodejs" => Some(Runtime::Node),
        "python" | "pypy" => Some(Runtime::Python),
        "sh" | "dash" | "bash" | "zsh" => Some(Runtime::Shell),
        _ => None,
    }
}

fn compiled(path: &Path) -> ExecutableTraits {
    let marks = COMPILER_MARKS.into_iter().map(|(mark, _)| mark).chain(ALARM_CALLS).chain([GO_SIGNALS]);
    let Ok((found, length)) = File::open(path).and_then(|file| search(file.take(SEARCHED_BYTES), marks.collect()))
    else {
        return ExecutableTraits { runtime: None, may_use_alarm: true };
    };
    let runtime = COMPILER_MARKS.into_iter().find(|(mark, _)| found.contains(mark)).map(|(_, runtime)| runtime);
    let may_use_alarm = match runtime {
        Some(Runtime::Go) => found.contains(&GO_SIGNALS) || length == SEARCHED_BYTES,
        _ => ALARM_CALLS.iter().any(|call| found.contains(call)),
    };
    ExecutableTraits { runtime, may_use_alarm }
}

/// The marks that a file holds, and its length. It is read piece by piece, as every worker may be reading one.
fn search(mut file: impl Read, mut missing: Vec<&[u8]>) -> io::Result<(Vec<&[u8]>, u64)> {
    let overlap = missing.iter().map(|mark| mark.len()).max().unwrap_or(0);
    let (mut found, mut length, mut window) = (Vec::new(), 0, Vec::with_capacity(overlap + PIECE_BYTES));
    loop {
        match file.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut window)? {
            0 => return Ok((found, length)),
            read => length += read as u64,
        }
        found.extend(missing.extract_if(.., |mark| memchr::memmem::find(&window, mark).is_some()));
        window.drain(..window.len().saturating_sub(overlap));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_found_across_two_pieces() {
        for start in PIECE_BYTES - 7..=PIECE_BYTES {
            let file = [&vec![0; start][..], b"needle", &[0; 100]].concat();
            let (found, length) = search(&file[..], vec![b"absent", b"needle"]).unwrap();
            assert_eq!((found, length), (vec![&b"needle"[..]], file.len() as u64));
        }
    }
}
