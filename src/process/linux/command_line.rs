//! Hides this process's arguments, which may hold a seed or the secret words, from other users.

use std::sync::Once;

use crate::process::arguments;

/// Overwrites the arguments that `/proc/PID/cmdline` shows. From then on, only [`arguments`] has them.
pub fn hide_command_line() {
    unsafe extern "C" {
        /// The first argument, which the others follow in memory.
        static program_invocation_name: *mut u8;
    }
    static FIRST: Once = Once::new();
    FIRST.call_once(|| {
        let mut sizes = arguments().iter().map(|argument| argument.len() + 1);
        let (name_size, rest_size) = (sizes.next().unwrap_or(0), sizes.sum());
        // SAFETY: the kernel lays the arguments out one after another in writable memory, and the standard
        // library hands out only copies of them.
        unsafe { program_invocation_name.add(name_size).write_bytes(0, rest_size) };
    });
}
