//! Ctrl-C, and the exceptions that end a child, which take the place of Unix signals.

use std::io;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use windows_sys::Win32::Foundation as status;
use windows_sys::Win32::System::Console::{CTRL_C_EVENT, SetConsoleCtrlHandler};
use windows_sys::core::BOOL;

use super::checked;
use crate::base::error::{Error, Result};
use crate::process::{CrashKind, Exit};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// The exit status after Ctrl-C.
pub const INTERRUPTED_STATUS: u8 = 130;

/// The exit statuses with which Windows ends a faulty program. A name follows the words "killed by".
const EXCEPTIONS: [(i32, &str, CrashKind); 14] = [
    (status::STATUS_ACCESS_VIOLATION, "an access violation", CrashKind::BadMemoryAccess),
    (status::STATUS_GUARD_PAGE_VIOLATION, "a guard page violation", CrashKind::BadMemoryAccess),
    (status::STATUS_HEAP_CORRUPTION, "heap corruption", CrashKind::BadMemoryAccess),
    (status::STATUS_STACK_OVERFLOW, "a stack overflow", CrashKind::StackOverflow),
    (status::STATUS_INTEGER_DIVIDE_BY_ZERO, "a division by zero", CrashKind::Arithmetic),
    (status::STATUS_INTEGER_OVERFLOW, "an integer overflow", CrashKind::Arithmetic),
    // Despite its name, this is how `abort` ends a program with the newer C library.
    (status::STATUS_STACK_BUFFER_OVERRUN, "an abort or a buffer overrun", CrashKind::Abort),
    (status::STATUS_ILLEGAL_INSTRUCTION, "an illegal instruction", CrashKind::Abort),
    (status::STATUS_BREAKPOINT, "a breakpoint", CrashKind::Abort),
    (VISUAL_CPP_EXCEPTION, "an uncaught C++ exception", CrashKind::Abort),
    (DOT_NET_EXCEPTION, "an uncaught .NET exception", CrashKind::Abort),
    (status::STATUS_DLL_NOT_FOUND, "the loader, as a DLL is missing", CrashKind::Library),
    (status::STATUS_ENTRYPOINT_NOT_FOUND, "the loader, as a DLL lacks a function", CrashKind::Library),
    (status::STATUS_INVALID_IMAGE_FORMAT, "the loader, as a DLL is for another processor", CrashKind::Library),
];
const VISUAL_CPP_EXCEPTION: i32 = 0xE06D_7363_u32 as i32;
const DOT_NET_EXCEPTION: i32 = 0xE043_4352_u32 as i32;

pub fn check_interrupt() -> Result<()> {
    if interrupted() { Err(Error::Interrupted) } else { Ok(()) }
}

pub fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Turns Ctrl-C into [`interrupted`]. A second one ends the referee at once, as do Ctrl-Break and closing the window.
pub fn catch_interrupts() -> io::Result<()> {
    extern "system" fn handle(event: u32) -> BOOL {
        (event == CTRL_C_EVENT && !INTERRUPTED.swap(true, Ordering::Relaxed)).into()
    }
    static FIRST: Once = Once::new();
    let mut result = Ok(());
    // SAFETY: the handler only sets a flag.
    FIRST.call_once(|| result = checked(unsafe { SetConsoleCtrlHandler(Some(handle), 1) }));
    result
}

fn exception(code: i32) -> Option<(&'static str, CrashKind)> {
    EXCEPTIONS.into_iter().find_map(|(known, name, kind)| (known == code).then_some((name, kind)))
}

pub fn exit_of(code: i32) -> Exit {
    if exception(code).is_some() { Exit::Signal(code) } else { Exit::Code(code) }
}

pub fn signal_name(code: i32) -> Option<&'static str> {
    exception(code).map(|(name, _)| name)
}

pub fn crash_kind(exit: Exit) -> Option<CrashKind> {
    let Exit::Signal(code) = exit else { return None };
    exception(code).map(|(_, kind)| kind)
}
