//! Reads the memory of a living process, which an ancestor may do without root.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use super::procfs;
use crate::base::text::MIB;

/// A larger mapping is a reserve, such as a sanitizer's shadow, and too slow to go through.
const MAX_MAPPING: u64 = 4096 * MIB;
/// The bit of an entry of `pagemap` that says that the page is in memory.
const PRESENT: u64 = 1 << 63;

pub struct Memory {
    pid: i32,
    file: File,
}

impl Memory {
    pub fn of(pid: i32) -> Option<Self> {
        Some(Self { pid, file: File::open(format!("/proc/{pid}/mem")).ok()? })
    }

    /// `N` numbers of 64 bits.
    pub fn words<const N: usize>(&self, address: u64) -> Option<[u64; N]> {
        let mut words = [[0; 8]; N];
        self.file.read_exact_at(words.as_flattened_mut(), address).ok()?;
        Some(words.map(u64::from_ne_bytes))
    }

    pub fn bytes(&self, addresses: Range<u64>) -> Option<Vec<u8>> {
        let mut bytes = vec![0; addresses.end.checked_sub(addresses.start)? as usize];
        self.file.read_exact_at(&mut bytes, addresses.start).ok()?;
        Some(bytes)
    }

    /// The pages that it may write and has used. Most of a stack or a heap is only reserved.
    pub fn used_ranges(&self) -> Option<Vec<Range<u64>>> {
        let page = rustix::param::page_size() as u64;
        let pagemap = File::open(format!("/proc/{}/pagemap", self.pid)).ok()?;
        let mut used: Vec<Range<u64>> = Vec::new();
        for mapping in procfs::read(format!("/proc/{}/maps", self.pid))?.lines().filter_map(writable_range) {
            let mut entries = vec![[0; 8]; ((mapping.end - mapping.start) / page) as usize];
            pagemap.read_exact_at(entries.as_flattened_mut(), mapping.start / page * 8).ok()?;
            for (address, entry) in mapping.step_by(page as usize).zip(entries) {
                match used.last_mut() {
                    _ if u64::from_ne_bytes(entry) & PRESENT == 0 => {}
                    Some(last) if last.end == address => last.end += page,
                    _ => used.push(address..address + page),
                }
            }
        }
        Some(used)
    }
}

/// From a line of `maps`: `55d0-55f1 rw-p ...`.
fn writable_range(line: &str) -> Option<Range<u64>> {
    let (start, end) = line.split_once(' ').filter(|(_, rest)| rest.starts_with("rw-p"))?.0.split_once('-')?;
    let range = u64::from_str_radix(start, 16).ok()?..u64::from_str_radix(end, 16).ok()?;
    (range.end - range.start <= MAX_MAPPING).then_some(range)
}
