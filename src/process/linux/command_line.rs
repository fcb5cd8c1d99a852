//! Hides this process's arguments, which may hold a seed or the secret words, from other users.

use std::sync::Once;

use super::procfs;
use crate::base::error::{Result, bail};
use crate::base::text::escaped;
use crate::process::arguments;

/// The options whose values tell what the cases are.
const SECRET_OPTIONS: &[&str] = &["--seed", "--secrets", "--board", "--hand"];

/// Fails if a program that started the referee, such as `sudo`, shows one of the referee's secret options in its own
/// command line. The referee can blank only its own.
pub fn refuse_secrets_in_wrappers() -> Result<()> {
    let ours: Vec<_> = arguments().iter().map(|argument| argument.to_string_lossy()).collect();
    let separate = ours.windows(2).map(|pair| (&*pair[0], &*pair[1]));
    let joined = ours.iter().filter_map(|argument| argument.split_once('='));
    let secrets: Vec<_> = separate.chain(joined).filter(|(option, _)| SECRET_OPTIONS.contains(option)).collect();
    let mut process = std::process::id();
    while let Some(parent) = parent_of(process) {
        let line =
            String::from_utf8_lossy(&std::fs::read(format!("/proc/{parent}/cmdline")).unwrap_or_default()).into_owned();
        if let Some((option, _)) = secrets.iter().find(|(option, value)| line.contains(option) && line.contains(value))
        {
            bail!(
                "without Landlock, a submission can read {option} in the command line of `{}`, which started the referee; \
                 put that option in referee.toml, or start the referee directly from a root shell",
                escaped(line.split('\0').next().unwrap_or_default())
            );
        }
        process = parent;
    }
    Ok(())
}

fn parent_of(process: u32) -> Option<u32> {
    let status = procfs::read(format!("/proc/{process}/status"))?;
    status.lines().find_map(|line| line.strip_prefix("PPid:"))?.trim().parse().ok().filter(|&parent| parent != 0)
}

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
