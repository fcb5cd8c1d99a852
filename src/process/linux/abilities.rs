//! What this kernel lets the referee measure.

use rustix::process::child_subreaper;

use super::procfs;
use crate::process::Ability;

pub fn abilities() -> Vec<Ability> {
    let has_proc = procfs::check_measurable().is_ok();
    let shows = |file: &str, text: &str| {
        has_proc && procfs::read(format!("/proc/thread-self/{file}")).is_some_and(|content| content.contains(text))
    };
    let ability = |name, is_available, otherwise| Ability { name, is_available, otherwise };
    vec![
        ability("CPU time and memory", has_proc, "nothing can be judged until this PID namespace's /proc is mounted"),
        ability("peak memory", shows("status", "VmHWM:"), "a short peak shows only when the process has ended"),
        ability("shared memory", shows("smaps_rollup", "Pss:"), "pages that processes share count once for each"),
        ability("waits for a core", shows("schedstat", " "), "a busy machine can cause ILE; give a lower -j"),
        ability("deadlocks", shows("syscall", " "), "a missing flush is reported only at the wall limit"),
        ability(
            "orphans",
            child_subreaper().is_ok(),
            "outside the sandbox, a process that leaves its group is neither counted nor killed",
        ),
    ]
}
