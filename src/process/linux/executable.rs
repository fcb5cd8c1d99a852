//! What the executable of a living process says about it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use crate::process::Runtime;
use crate::text::MIB;

const SEARCHED_BYTES: u64 = 16 * MIB;

/// Text that a compiler leaves in what it builds. The first match counts, as most of them link C as well.
const COMPILER_MARKS: [(&[u8], Runtime); 7] = [
    (b"\x04\0\0\0Go\0\0", Runtime::Go),
    (b"/rustc/", Runtime::Rust),
    (b"FPC 3.", Runtime::Pascal),
    (b"_ZSt4cout", Runtime::Cpp),
    (b"libstdc++", Runtime::Cpp),
    (b"GCC: (", Runtime::C),
    (b"clang version", Runtime::C),
];

#[derive(Clone, Copy)]
pub struct Executable {
    pub runtime: Option<Runtime>,
    /// Whether it has the functions that a program needs to set an alarm or, in Go, to hear one.
    pub may_use_alarm: bool,
}

/// Reads each executable once.
#[derive(Default)]
pub struct Executables(RefCell<HashMap<PathBuf, Executable>>);

impl Executables {
    pub fn of(&self, pid: i32) -> Executable {
        let link = PathBuf::from(format!("/proc/{pid}/exe"));
        // A zombie has none.
        let Ok(path) = fs::read_link(&link) else { return Executable { runtime: None, may_use_alarm: false } };
        *self.0.borrow_mut().entry(path).or_insert_with_key(|path| match interpreter(path) {
            Some(runtime) => Executable { runtime: Some(runtime), may_use_alarm: runtime == Runtime::Python },
            None => compiled(&link),
        })
    }
}

fn interpreter(path: &Path) -> Option<Runtime> {
    let name = path.file_name()?.to_str()?;
    match name.split(|character: char| !character.is_ascii_alphabetic()).next()? {
        "java" => Some(Runtime::Java),
        "node" | "nodejs" => Some(Runtime::Node),
        "python" | "pypy" => Some(Runtime::Python),
        "sh" | "dash" | "bash" | "zsh" => Some(Runtime::Shell),
        _ => None,
    }
}

fn compiled(path: &Path) -> Executable {
    let mut bytes = Vec::new();
    if File::open(path).and_then(|file| file.take(SEARCHED_BYTES).read_to_end(&mut bytes)).is_err() {
        return Executable { runtime: None, may_use_alarm: true };
    }
    let has = |text: &[u8]| memchr::memmem::find(&bytes, text).is_some();
    let runtime = COMPILER_MARKS.into_iter().find(|(mark, _)| has(mark)).map(|(_, runtime)| runtime);
    let may_use_alarm = match runtime {
        Some(Runtime::Go) => has(b"os/signal.signal_recv") || bytes.len() as u64 == SEARCHED_BYTES,
        _ => has(b"alarm\0") || has(b"setitimer\0"),
    };
    Executable { runtime, may_use_alarm }
}
