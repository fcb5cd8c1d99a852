//! What a sandboxed tree holds that neither its resident size nor its scratch folder shows.

use std::collections::HashMap;
use std::fs::{self, Metadata};
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::procfs::{self, Process};
use super::resident::{self, Resident};
use crate::process::sample::Holdings;
use crate::process::sandbox::SHARED_FOLDERS;

/// The most that each can hold. The sandbox lets neither grow.
const PIPE_KIB: u64 = 64;
const SOCKET_KIB: u64 = 256;
/// For its three streams, and the few pipes that a runtime makes for itself.
const FREE_BUFFERS_KIB: u64 = 16 * PIPE_KIB;
const FREE_PAGE_TABLES_KIB: u64 = 4096;

/// The device and the inode.
type FileId = (u64, u64);

pub fn measure(processes: &[Process], scratch: &Path) -> Holdings {
    let (absent_kib, unlinked_bytes) = look(processes, scratch);
    if absent_kib == 0 {
        return Holdings { total_memory_kib: 0, unlinked_bytes };
    }
    let resident_kib = resident::together_kib(&processes.iter().filter_map(Resident::of).collect::<Vec<_>>());
    // A page that became resident meanwhile must not count twice.
    let absent_kib = absent_kib.min(look(processes, scratch).0);
    Holdings { total_memory_kib: resident_kib + absent_kib, unlinked_bytes }
}

/// Gives the KiB of memory that are not resident, and the bytes in files that have no name.
fn look(processes: &[Process], scratch: &Path) -> (u64, u64) {
    // A library that an update has replaced is not the tree's doing.
    let may_have_made = |file: &Path| file.starts_with(scratch) || SHARED_FOLDERS.iter().any(|it| file.starts_with(it));
    let (mut buffers_kib, mut unlinked_bytes) = (HashMap::new(), HashMap::new());
    let (mut shared_bytes, mut resident_shared_kib, mut page_tables_kib) = (HashMap::new(), 0, 0);
    // The files of a main thread that has exited are empty.
    let with_maps = |process: &Process| {
        let maps = |&thread: &i32| Some((thread, process.thread_file(thread, "maps").filter(|maps| !maps.is_empty())?));
        process.threads.iter().find_map(maps)
    };
    for (process, (thread, maps)) in processes.iter().filter_map(|process| Some((process, with_maps(process)?))) {
        for file in open_files(process, thread) {
            let (id, kind) = ((file.dev(), file.ino()), file.file_type());
            if kind.is_fifo() || kind.is_socket() {
                buffers_kib.insert(id, if kind.is_fifo() { PIPE_KIB } else { SOCKET_KIB });
            } else if kind.is_file() && file.nlink() == 0 {
                raise(&mut unlinked_bytes, id, file.size());
            }
        }
        page_tables_kib += large_page_tables(&process.thread_file(thread, "status").unwrap_or_default());
        let mut has_shared_memory = false;
        for mapping in maps.lines().filter_map(Mapping::of_unlinked_file) {
            if mapping.path == Path::new("/dev/zero") {
                has_shared_memory = true;
                raise(&mut shared_bytes, mapping.file, mapping.end_in_file);
            } else if may_have_made(&mapping.path) {
                raise(&mut unlinked_bytes, mapping.file, mapping.end_in_file);
            }
        }
        if has_shared_memory {
            resident_shared_kib += resident_shared_memory(&process.thread_file(thread, "smaps").unwrap_or_default());
        }
    }
    // Shared memory keeps its pages when a process drops them, so all of it counts.
    let absent_shared_kib = (sum(&shared_bytes) / 1024).saturating_sub(resident_shared_kib);
    (absent_shared_kib + page_tables_kib + sum(&buffers_kib).saturating_sub(FREE_BUFFERS_KIB), sum(&unlinked_bytes))
}

/// The KiB of page tables beyond what its resident pages and its libraries could need.
fn large_page_tables(status: &str) -> u64 {
    procfs::number(status, "VmPTE:").saturating_sub(procfs::number(status, "VmRSS:") / 100 + FREE_PAGE_TABLES_KIB)
}

fn raise(sizes: &mut HashMap<FileId, u64>, file: FileId, size: u64) {
    let known = sizes.entry(file).or_default();
    *known = size.max(*known);
}

fn sum(sizes: &HashMap<FileId, u64>) -> u64 {
    sizes.values().fold(0, |total, &size| total.saturating_add(size))
}

fn open_files(process: &Process, thread: i32) -> impl Iterator<Item = Metadata> {
    let descriptors = fs::read_dir(format!("/proc/{}/task/{thread}/fd", process.pid)).into_iter().flatten().flatten();
    descriptors.filter_map(|descriptor| fs::metadata(descriptor.path()).ok())
}

struct Mapping {
    file: FileId,
    /// The file's own size is shown only to root, so this stands for it.
    end_in_file: u64,
    /// `/dev/zero` for shared memory.
    path: PathBuf,
}

impl Mapping {
    /// Reads a line of `maps`: addresses, rights, offset, device, inode and path.
    fn of_unlinked_file(line: &str) -> Option<Self> {
        let fields: Vec<_> = line.strip_suffix(" (deleted)")?.splitn(6, ' ').collect();
        let &[addresses, _, offset, device, inode, path] = &fields[..] else { return None };
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let ((start, end), (major, minor)) = (addresses.split_once('-')?, device.split_once(':')?);
        let path = PathBuf::from(path.trim_start());
        Some(Self {
            file: (rustix::fs::makedev(hex(major)? as u32, hex(minor)? as u32), inode.parse().ok()?),
            end_in_file: hex(offset)?.saturating_add(hex(end)? - hex(start)?),
            path,
        })
    }
}

/// A process's part of the resident pages of shared memory. In `smaps`, each mapping's figures follow its line.
fn resident_shared_memory(smaps: &str) -> u64 {
    let after_each_line = smaps.split(" /dev/zero (deleted)\n").skip(1);
    after_each_line.map(|figures| procfs::number(figures, "Pss:")).sum()
}
