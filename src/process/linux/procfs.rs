//! Reads `/proc`. A process may vanish at any moment, so a missing file is no error.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::Pid;

/// Fails unless `/proc` shows the processes that our process ids name.
pub fn check_measurable() -> io::Result<()> {
    let pid = std::process::id().to_string();
    // `NSpid` has our id in each namespace, from that of this `/proc` inwards. Not every kernel has the line.
    let is_ours = |status: String| {
        let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"));
        ids.or(value(&status, "Pid:")).map(str::trim) == Some(&pid)
    };
    match fs::read_to_string("/proc/self/status").map(is_ours) {
        Ok(true) => Ok(()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => {
            Err(io::Error::other(format!("cannot read /proc: {error}")))
        }
        Err(_) if !Path::new("/proc/uptime").exists() => Err(io::Error::other("/proc is not mounted; mount it")),
        _ => Err(io::Error::other(
            "/proc belongs to another PID namespace; mount a new one, as `unshare --mount-proc` does",
        )),
    }
}

pub fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(2048);
    // Reading through `take` saves a system call for the file's size, which files in `/proc` do not have.
    File::open(path).ok()?.take(u64::MAX).read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The entries of a folder whose names are numbers.
pub fn numbered(folder: String) -> impl Iterator<Item = i32> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

/// The first word after `key` in a file of `Key: value` lines.
pub fn value<'a>(table: &'a str, key: &str) -> Option<&'a str> {
    table.lines().find_map(|line| line.strip_prefix(key))?.split_whitespace().next()
}

pub fn number(table: &str, key: &str) -> u64 {
    value(table, key).and_then(|value| value.parse().ok()).unwrap_or(0)
}

/// How often a thread has left its core, from its `status` file.
pub fn context_switches(status: &str) -> u64 {
    number(status, "voluntary_ctxt_switches:") + number(status, "nonvoluntary_ctxt_switches:")
}

pub struct Stat {
    parent: i32,
    group: i32,
    pub own_cpu: Duration,
    /// The CPU time of the descendants that it has waited for.
    pub reaped_cpu: Duration,
    pub start_time: u64,
}

impl Stat {
    pub fn of(pid: i32) -> Option<Self> {
        let line = read(format!("/proc/{pid}/stat"))?;
        // The name, in brackets, may hold anything. Fields are numbered as in proc(5).
        let fields: Vec<&str> = line.rsplit_once(')')?.1.split_whitespace().collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let time = |ticks: u64| Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());
        Some(Self {
            parent: field(4)? as i32,
            group: field(5)? as i32,
            own_cpu: time(field(14)? + field(15)?),
            reaped_cpu: time(field(16)? + field(17)?),
            start_time: field(22)?,
        })
    }
}

#[derive(PartialEq)]
pub struct Process {
    pub pid: i32,
    pub threads: Vec<i32>,
}

impl Process {
    fn new(pid: i32) -> Self {
        Self { pid, threads: numbered(format!("/proc/{pid}/task")).collect() }
    }

    /// Whether a thread runs or waits for a core. `None` if all have exited.
    pub fn is_runnable(&self) -> Option<bool> {
        let state = |&thread: &i32| self.thread_file(thread, "stat")?.rsplit_once(") ")?.1.chars().next();
        let mut living = self.threads.iter().filter_map(state).filter(|state| !matches!(state, 'Z' | 'X')).peekable();
        living.peek()?;
        Some(living.any(|state| state == 'R'))
    }

    pub fn thread_file(&self, thread: i32, name: &str) -> Option<String> {
        read(format!("/proc/{}/task/{thread}/{name}", self.pid))
    }

    fn children(&self) -> Vec<i32> {
        static HAS_LISTS: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
        if !*HAS_LISTS {
            // Where there is no subreaper, only its process group ties an orphan to the tree.
            let is_below = |stat: Stat| stat.parent == self.pid || stat.group == self.pid;
            return numbered("/proc".into())
                .filter(|&pid| pid != self.pid && Stat::of(pid).is_some_and(is_below))
                .collect();
        }
        let lists: String = self.threads.iter().filter_map(|&thread| self.thread_file(thread, "children")).collect();
        lists.split_whitespace().filter_map(|pid| pid.parse().ok()).collect()
    }
}

pub fn is_runnable(pid: Pid) -> bool {
    Process::new(pid.as_raw_pid()).is_runnable() == Some(true)
}

/// Whether a signal has stopped it. A stop by a debugger does not count.
pub fn is_stopped(pid: Pid) -> bool {
    let stat = read(format!("/proc/{0}/task/{0}/stat", pid.as_raw_pid())).unwrap_or_default();
    stat.rsplit_once(") ").is_some_and(|(_, fields)| fields.starts_with('T'))
}

pub fn children(parent: Pid) -> Vec<Pid> {
    Process::new(parent.as_raw_pid()).children().into_iter().filter_map(Pid::from_raw).collect()
}

/// Every process below `root`, parents before their children.
pub fn descendants(root: Pid) -> Vec<Process> {
    let root = root.as_raw_pid();
    let mut found = vec![Process { pid: root, threads: vec![root] }];
    let mut seen = std::collections::HashSet::new();
    let mut next = 0;
    while let Some(parent) = found.get(next) {
        found.extend(parent.children().into_iter().filter(|&pid| seen.insert(pid)).map(Process::new));
        next += 1;
    }
    found.split_off(1)
}
