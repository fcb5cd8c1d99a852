//! Runs the referee beside a busy thread, and watches what it holds.

use std::fs::{self, File};
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::common::Workdir;

/// Far more than there are cores, so that the cases are load for each other.
pub const JOBS: usize = 16;
/// For two keepers and two children, and for the files that a worker reads and writes.
const DESCRIPTORS_PER_JOB: usize = 16;

/// Gives the command's JSON, once it has exited with `status` and left nothing behind.
pub fn run_under_load(workdir: &Workdir, name: &str, mut command: Command, status: i32) -> Value {
    let mut child = command.stdout(File::create(workdir.path("run.json")).unwrap()).spawn().unwrap();
    let (started, is_over) = (Instant::now(), AtomicBool::new(false));
    let (mut descriptors, mut resident_mib) = (0, vec![0]);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !is_over.load(Ordering::Relaxed) {
                std::hint::spin_loop()
            }
        });
        while child.try_wait().is_ok_and(|status| status.is_none()) {
            descriptors = descriptors.max(fs::read_dir(format!("/proc/{}/fd", child.id())).map_or(0, Iterator::count));
            let statm = fs::read_to_string(format!("/proc/{}/statm", child.id())).unwrap_or_default();
            let pages = statm.split(' ').nth(1).and_then(|pages| pages.parse::<usize>().ok());
            resident_mib.extend(pages.map(|pages| pages / 256));
            std::thread::sleep(Duration::from_millis(200));
        }
        is_over.store(true, Ordering::Relaxed);
    });
    let quarters = [1, 2, 3].map(|quarter| resident_mib[resident_mib.len() * quarter / 4]);
    println!("{name}: {:.0?}, at most {descriptors} descriptors, {quarters:?} MiB at the quarters", started.elapsed());
    assert_eq!(child.wait().unwrap().code(), Some(status), "{:.3000}", workdir.read("run.json"));
    assert!(descriptors <= 10 + JOBS * DESCRIPTORS_PER_JOB);
    assert_eq!(survivors(workdir), 0);
    let mut left = workdir.temporary().read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    assert_eq!(left.find(|name| !name.to_string_lossy().starts_with("referee-cache-")), None);
    serde_json::from_str(&workdir.read("run.json")).unwrap()
}

/// Process ids wrap around in a run this long, so survivors are known by their working folder.
fn survivors(workdir: &Workdir) -> usize {
    let root = workdir.path("..").canonicalize().unwrap();
    let folders =
        fs::read_dir("/proc").unwrap().flatten().filter_map(|process| process.path().join("cwd").read_link().ok());
    folders.filter(|folder| folder.starts_with(&root)).count()
}
