//! Reads the memory of a living process, which an ancestor may do without root.

use std::fs::File;
use std::os::unix::fs::FileExt;

pub struct Memory {
    file: File,
}

impl Memory {
    pub fn of(pid: i32) -> Option<Self> {
        Some(Self { file: File::open(format!("/proc/{pid}/mem")).ok()? })
    }

    /// `N` numbers of 64 bits.
    pub fn words<const N: usize>(&self, address: u64) -> Option<[u64; N]> {
        let mut words = [[0; 8]; N];
        self.file.read_exact_at(words.as_flattened_mut(), address).ok()?;
        Some(words.map(u64::from_ne_bytes))
    }
}
