//! Tells from a sandboxed program's stderr that the sandbox has denied it something.
//!
//! The kernel tells only the program. Many runtimes also try things that are denied and go on without them, so only a
//! denial that the program itself reports can be taken for the cause of its failure.

/// How C, Python, Rust, Go, Node, Java and Pascal word EACCES and EPERM.
const DENIALS: [&str; 5] =
    ["permission denied", "operation not permitted", "accessdeniedexception", "access denied", "runtime error 5 "];

pub fn denial_hint(stderr: &[u8]) -> Option<String> {
    let text = String::from_utf8_lossy(stderr).to_lowercase();
    if !DENIALS.iter().any(|denial| text.contains(denial)) {
        return None;
    }
    let advice = if text.contains("forkserver") || text.contains("multiprocessing/managers") {
        "multiprocessing's forkserver and Manager need a socket; use multiprocessing.get_context(\"fork\"), without a Manager"
    } else if text.contains("multiprocessing/synchronize") || text.contains("/dev/shm/") {
        "multiprocessing needs /dev/shm, which the sandbox cannot provide on this machine; use threads or one process"
    } else {
        "a submission may read its own files, write in its working directory and signal its own processes, and it has \
         no network"
    };
    Some(format!("the sandbox denied it something, as its stderr shows: {advice}"))
}
