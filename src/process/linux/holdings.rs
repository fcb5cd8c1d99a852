//! What a sandboxed tree holds that neither its resident size nor its scratch folder shows.

use std::collections::{HashMap, HashSet};
use std::fs::{self, Metadata};
use std::ops::Range;
use std::os::unix::fs::{FileTypeExt, MetadataExt};
use std::path::{Path, PathBuf};

use super::procfs::{self, Process};
use super::resident::{self, Resident};
use crate::process::MAX_FILE_SIZE;
use crate::process::sample::Holdings;
use crate::process::sandbox::{SHARED_FOLDERS, SHARED_MEMORY_PREFIX, has_spare_user};

/// The most that each kind of buffer can hold. The sandbox does not let a process enlarge them.
const PIPE_KIB: u64 = 64;
const SOCKET_KIB: u64 = 256;
/// This much buffer memory is not charged to a tree. It covers the three standard streams and the few pipes that a
/// runtime makes for itself.
const FREE_BUFFERS_KIB: u64 = 16 * PIPE_KIB;
/// This much of each process's page tables is not charged. It covers those of its libraries and stacks.
const FREE_PAGE_TABLES_KIB: u64 = 4096;

/// The device and the inode.
type FileId = (u64, u64);

#[derive(Default)]
pub struct HoldingsMeter {
    /// The removed files of unknown size that the last sample found.
    files_of_unknown_size: HashSet<FileId>,
}

/// What one scan of the processes has found.
#[derive(Default)]
struct Scan {
    /// Memory that is not resident.
    absent_kib: u64,
    unlinked_bytes: u64,
    /// The removed files that only a mapping keeps alive. Only a fully privileged root can see their size. It is
    /// treated as unknown for everyone, so that the verdict does not depend on who runs the referee.
    files_of_unknown_size: HashSet<FileId>,
    runs_own_code: bool,
}

impl HoldingsMeter {
    pub fn measure(&mut self, processes: &[Process], scratch: &Path) -> Holdings {
        let Scan { absent_kib, mut unlinked_bytes, files_of_unknown_size, runs_own_code } = scan(processes, scratch);
        // A file of unknown size counts as too large, but only if two samples in a row find it. An honest program may
        // close such a file just before unmapping it.
        if !files_of_unknown_size.is_disjoint(&self.files_of_unknown_size) {
            unlinked_bytes = unlinked_bytes.max(MAX_FILE_SIZE);
        }
        self.files_of_unknown_size = files_of_unknown_size;
        let mut total_memory_kib = 0;
        if absent_kib > 0 {
            let resident: Vec<_> = processes.iter().filter_map(Resident::of).collect();
            // A page that became resident meanwhile must not count twice.
            total_memory_kib = resident::together_kib(&resident) + absent_kib.min(scan(processes, scratch).absent_kib);
        }
        Holdings { total_memory_kib, unlinked_bytes, runs_own_code }
    }
}

fn scan(processes: &[Process], scratch: &Path) -> Scan {
    // A removed file is charged only if it lay where the tree can write. A library that a system update has replaced
    // also shows as removed, and must not count.
    let may_have_made = |file: &Path| {
        file.starts_with(scratch) || (SHARED_FOLDERS.iter().any(|it| file.starts_with(it)) && has_spare_user(scratch))
    };
    let (mut findings, mut open_unlinked) = (Scan::default(), HashSet::new());
    let (mut buffers_kib, mut unlinked_bytes) = (HashMap::new(), HashMap::new());
    let (mut shared_bytes, mut resident_shared_kib, mut page_tables_kib) = (HashMap::new(), 0, 0);
    // Once the main thread has exited, its files in `/proc` are empty.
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
                open_unlinked.insert(id);
            }
        }
        page_tables_kib += large_page_tables(&process.thread_file(thread, "status").unwrap_or_default());
        let mut has_shared_memory = false;
        for mapping in maps.lines().filter_map(Mapping::of_file) {
            findings.runs_own_code |= mapping.is_code && mapping.path.starts_with(scratch);
            if !mapping.is_unlinked {
                continue;
            }
            if mapping.path == Path::new("/dev/zero") {
                has_shared_memory = true;
                raise(
                    &mut shared_bytes,
                    mapping.file,
                    mapping.end_in_file.max(mapping.whole_size(process).unwrap_or(0)),
                );
            } else if may_have_made(&mapping.path) {
                raise(&mut unlinked_bytes, mapping.file, mapping.end_in_file);
                if !mapping.is_semaphore() && !is_program_of(process, &mapping, scratch) {
                    findings.files_of_unknown_size.insert(mapping.file);
                }
            }
        }
        if has_shared_memory {
            resident_shared_kib += resident_shared_memory(&process.thread_file(thread, "smaps").unwrap_or_default());
        }
    }
    // Shared memory keeps its pages when a process drops them, so all of it counts.
    let absent_shared_kib = (sum(&shared_bytes) / 1024).saturating_sub(resident_shared_kib);
    findings.absent_kib = absent_shared_kib + page_tables_kib + sum(&buffers_kib).saturating_sub(FREE_BUFFERS_KIB);
    findings.unlinked_bytes = sum(&unlinked_bytes);
    // Some file systems give another device in `maps` than to `stat`, so only the inode is compared.
    findings.files_of_unknown_size.retain(|&(_, inode)| open_unlinked.iter().all(|&(_, open)| open != inode));
    findings
}

/// Whether the mapping is the process's own executable, owned by root and outside the scratch folder. The user may
/// replace a program in `/tmp` while it runs, and the removed file must not be charged to the tree.
fn is_program_of(process: &Process, mapping: &Mapping, scratch: &Path) -> bool {
    let is_given = |program: Metadata| program.ino() == mapping.file.1 && program.uid() == 0;
    !mapping.path.starts_with(scratch) && fs::metadata(format!("/proc/{}/exe", process.pid)).is_ok_and(is_given)
}

/// The KiB of page tables beyond what its resident pages and its libraries could need. A hundredth of the resident
/// size is allowed for those pages, which is about five times what they need if they lie close together.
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
    addresses: Range<u64>,
    file: FileId,
    end_in_file: u64,
    /// The mapped file. For shared memory, this is `/dev/zero`.
    path: PathBuf,
    is_unlinked: bool,
    is_code: bool,
}

impl Mapping {
    /// Reads a line of `maps`: addresses, rights, offset, device, inode and path.
    fn of_file(line: &str) -> Option<Self> {
        let unlinked = line.strip_suffix(" (deleted)");
        let fields: Vec<_> = unlinked.unwrap_or(line).splitn(6, ' ').collect();
        let &[addresses, rights, offset, device, inode, path] = &fields[..] else { return None };
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let ((start, end), (major, minor)) = (addresses.split_once('-')?, device.split_once(':')?);
        let path = PathBuf::from(path.trim_start());
        Some(Self {
            addresses: hex(start)?..hex(end)?,
            file: (rustix::fs::makedev(hex(major)? as u32, hex(minor)? as u32), inode.parse().ok()?),
            end_in_file: hex(offset)?.saturating_add(hex(end)? - hex(start)?),
            path,
            is_unlinked: unlinked.is_some(),
            is_code: rights.contains('x'),
        })
    }

    /// The size of the mapped file, which only a root with all its capabilities may see.
    fn whole_size(&self, process: &Process) -> Option<u64> {
        let Range { start, end } = self.addresses;
        fs::metadata(format!("/proc/{}/map_files/{start:x}-{end:x}", process.pid)).ok().map(|file| file.size())
    }

    /// The C library keeps a semaphore in one page of a removed file. The sandbox does not let such a mapping grow, so
    /// nothing else in that file can be read.
    fn is_semaphore(&self) -> bool {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        self.end_in_file == rustix::param::page_size() as u64
            && (self.path.starts_with("/dev/shm") || name.starts_with(SHARED_MEMORY_PREFIX))
    }
}

/// A process's part of the resident pages of shared memory. In `smaps`, each mapping's figures follow its line.
fn resident_shared_memory(smaps: &str) -> u64 {
    let after_each_line = smaps.split(" /dev/zero (deleted)\n").skip(1);
    after_each_line.map(|figures| procfs::number(figures, "Pss:")).sum()
}
