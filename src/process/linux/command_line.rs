//! Hides this process's arguments, which may hold a seed or the secret words, from other users.

use std::sync::Once;

/// Overwrites the arguments that `/proc/PID/cmdline` shows. From then on, `std::env::args` gives empty ones.
pub fn hide_command_line() {
    unsafe extern "C" {
        /// The first argument, which the others follow in memory.
        static program_invocation_name: *mut u8;
    }
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        let mut sizes = std::env::args_os().map(|argument| argument.len() + 1);
        let (name_size, rest_size) = (sizes.next().unwrap_or(0), sizes.sum());
        // SAFETY: the kernel lays the arguments out one after another in writable memory, and they were read at the
        // start of the program, so nothing refers to them now.
        unsafe { program_invocation_name.add(name_size).write_bytes(0, rest_size) };
    });
}
