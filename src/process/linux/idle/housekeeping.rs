//! The threads that a runtime keeps for itself. Their timers never resume the contestant's code.

use super::call::Call;
use crate::process::Runtime;
use crate::process::linux::executable::Executables;
use crate::process::linux::memory::Memory;
use crate::process::linux::procfs::Process;

/// The threads of HotSpot that idle with a timeout, by the start of their names.
const JVM_THREADS: [&str; 11] = [
    "VM Thread",
    "VM Periodic Tas",
    "C1 CompilerThre",
    "C2 CompilerThre",
    "Sweeper thread",
    "Monitor Deflati",
    "Common-Cleaner",
    "G1 Service",
    "G1 Young RemSet",
    "G1 Refine#",
    "G1 Main Marker",
];

/// Go's monitor thread sleeps until the next timer is due, and for exactly this long if there is none before.
const GO_MONITOR_SECONDS: u64 = 60;

/// Whether a thread that is blocked in `call` is such a thread, and has nothing to do.
pub fn is_idle(process: &Process, thread: i32, call: &Call, executables: &Executables) -> bool {
    let Some(wait) = call.futex_wait() else { return false };
    match executables.of(process.pid).runtime {
        Some(Runtime::Java) => {
            let name = name_of(process, thread);
            JVM_THREADS.iter().any(|known| name.starts_with(known)) && !is_jvm_exiting(process)
        }
        Some(Runtime::CSharp) => is_dotnet_finalizer(process, thread),
        Some(Runtime::Go) if wait.is_relative => {
            Memory::of(process.pid).and_then(|memory| memory.words(wait.timeout)) == Some([GO_MONITOR_SECONDS, 0])
        }
        _ => false,
    }
}

/// In the sandbox the finalizer cannot be given its name. It is then known as the thread that .NET starts next after its
/// manager of locks, before any of the program's own.
fn is_dotnet_finalizer(process: &Process, thread: i32) -> bool {
    let previous = process.threads.windows(2).find(|pair| pair[1] == thread).map(|pair| pair[0]);
    name_of(process, thread).starts_with(".NET Finalizer")
        || previous.is_some_and(|previous| name_of(process, previous).starts_with(".NET SynchManag"))
}

/// On its way out, the JVM ends its periodic thread, and then waits a while for a thread that is reading.
fn is_jvm_exiting(process: &Process) -> bool {
    !process.threads.iter().any(|&thread| name_of(process, thread).starts_with("VM Periodic Tas"))
}

fn name_of(process: &Process, thread: i32) -> String {
    process.thread_file(thread, "comm").unwrap_or_default()
}
