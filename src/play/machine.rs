//! Tells when the machine may be the cause of a solver's failure. The case is then JE, so the solver does not get a
//! zero for it.
//!
//! What a solver prints is never enough for that. The disk must also be short of space, or the referee must have
//! inherited a hard limit, and the solver can arrange neither.

use std::time::Duration;

use super::blame::Violation;
use crate::base::text::MIB;
use crate::process::{
    CrashKind, DiskRoom, Exit, HardLimits, Limits, MAX_DESCRIPTORS, MAX_SCRATCH, MAX_THREADS, StopReason, Usage,
    crash_kind,
};

// How the runtimes word each shortage, in lower case. The numbered "runtime error"s in this file are Free Pascal's.
const NO_SPACE: &[&str] = &["no space left", "not enough space", "quota exceeded", "disk full", "runtime error 101"];
const NO_THREAD: &[&str] =
    &["temporarily unavailable", "start new thread", "native thread", "new os thread", "pthread_create", "eagain"];
const NO_MEMORY: &[&str] = &[
    "out of memory",
    "outofmemory",
    "memoryerror",
    "insufficient memory",
    "bad_alloc",
    "not allocate",
    "to allocate",
    "allocation of",
    "allocation fail",
    "not reserve",
    "to reserve",
    "failed to map",
    "map failed",
    "process oom",
    "initialization of vm",
    "runtime error 203",
];

/// What a runtime and its libraries reserve at the least, beyond the memory that they use.
const RESERVED: u64 = 256 * MIB;
/// The kernel counts CPU time against its limit in coarser steps than it reports it.
const CPU_SLACK: Duration = Duration::from_millis(200);

/// What is known of a solver that has ended.
pub struct Evidence<'a> {
    pub violation: Option<Violation>,
    pub usage: Usage,
    pub limits: Limits,
    /// Whether its runtime has named the cause of a crash, as with an uncaught exception.
    pub is_crash_explained: bool,
    pub stderr: &'a [u8],
    /// The end of the dialogue. Java reports some of its own failures on stdout.
    pub last_lines: &'a [String],
}

impl Evidence<'_> {
    /// The shortage that could explain a failure, with its remedy.
    pub fn shortage(&self, disk: DiskRoom, hard: HardLimits) -> Option<String> {
        use StopReason::{Memory, Output, OwnProgram, Scratch, Tasks};
        // A shortage cannot make a solver use too much, so these limits are always its own fault.
        if let Some(Violation::Limit(Memory | Output | OwnProgram | Scratch | Tasks)) = self.violation {
            return None;
        }
        let is_disk_at_fault = match disk {
            DiskRoom::Full => true,
            DiskRoom::Short => self.crash().is_some() && !self.is_crash_explained || self.mentions(NO_SPACE),
            DiskRoom::Enough => false,
        };
        if is_disk_at_fault {
            return Some("the disk of the temporary folder is full; free some space, or set TMPDIR".into());
        }
        let option = self.limit_at_fault(hard)?;
        let failure = self.crash().map_or_else(|| "failed".into(), |exit| format!("failed ({exit})"));
        Some(format!("it {failure}, perhaps because of `ulimit {option}`; start the referee without that limit"))
    }

    /// The option of `ulimit` whose limit may have caused the failure.
    fn limit_at_fault(&self, hard: HardLimits) -> Option<&'static str> {
        let memory = self.limits.memory_kib * 1024;
        let kind = self.crash().and_then(crash_kind);
        let is_signal = matches!(self.crash(), Some(Exit::Signal(_)));
        let may_lack_memory = |limit: u64| {
            // A refused allocation may leave no trace but a crash. A growing array reserves up to twice what it uses.
            let is_near = limit < 2 * memory + RESERVED;
            let is_unexplained =
                self.crash().is_some() && !self.is_crash_explained && kind != Some(CrashKind::Arithmetic);
            limit < memory + RESERVED
                || is_near && is_unexplained
                || self.mentions(NO_MEMORY)
                || self.mentions(NO_THREAD)
        };
        // An overflow of the stack looks like any bad access, unless the runtime names it.
        let may_lack_stack = |limit: u64| {
            let is_bad_access = kind == Some(CrashKind::BadMemoryAccess);
            limit < memory
                && (is_bad_access || self.mentions(&["stack overflow", "runtime error 202", "runtime error 216"]))
        };
        let may_lack_time = |seconds: u64| is_signal && (self.usage.cpu + CPU_SLACK).as_secs() >= seconds;
        let is_file_too_large = || kind == Some(CrashKind::FileTooLarge) || self.mentions(&["file too large"]);
        let suspects = [
            ("-t", hard.cpu_seconds.is_some_and(may_lack_time)),
            ("-f", hard.file_size.is_some_and(|limit| limit < MAX_SCRATCH && is_file_too_large())),
            ("-n", hard.descriptors.is_some_and(|limit| limit < MAX_DESCRIPTORS && self.mentions(&["too many open"]))),
            ("-u", hard.tasks.is_some_and(|limit| limit <= 2 * MAX_THREADS as u64 && self.mentions(NO_THREAD))),
            ("-s", hard.stack.is_some_and(may_lack_stack)),
            // Either option sets this limit. The message adds the first "`ulimit " and the last "`".
            ("-v` or `ulimit -d", hard.address_space.is_some_and(may_lack_memory)),
        ];
        suspects.into_iter().find_map(|(option, is_suspect)| is_suspect.then_some(option))
    }

    fn crash(&self) -> Option<Exit> {
        match self.violation {
            Some(Violation::Exit(exit)) => Some(exit),
            _ => None,
        }
    }

    fn mentions(&self, phrases: &[&str]) -> bool {
        let text = format!("{}\n{}", String::from_utf8_lossy(self.stderr), self.last_lines.join("\n")).to_lowercase();
        phrases.iter().any(|phrase| text.contains(phrase))
    }
}
