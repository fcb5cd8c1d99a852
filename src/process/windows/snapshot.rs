//! What threads are doing. Windows tells that only in a list of all the machine's processes.

use std::io;
use std::time::Duration;

use windows_sys::Wdk::System::SystemInformation::{NtQuerySystemInformation, SystemProcessInformation};
use windows_sys::Win32::Foundation::STATUS_INFO_LENGTH_MISMATCH;
use windows_sys::Win32::System::WindowsProgramming::{SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION};

use super::from_ticks;

/// The states Ready, Running, Standby, Transition and DeferredReady.
const RUNNABLE: [u32; 5] = [1, 2, 3, 6, 7];
/// The wait reason of a thread in a blocking read or write. A sleep or a lock has another.
const EXECUTIVE: u32 = 0;
/// Where a process's user time and kernel time are in the bytes that the header calls reserved.
const TIME_OFFSETS: [usize; 2] = [32, 40];

/// The threads of some processes, taken together.
#[derive(Clone, Copy, Default)]
pub struct Threads {
    pub count: usize,
    pub cpu: Duration,
    pub is_any_runnable: bool,
    pub is_any_in_io: bool,
}

/// `list` is a buffer, which the caller keeps so that it need not be allocated each time.
pub fn threads_of(process_ids: &[u32], list: &mut Vec<u8>) -> io::Result<Threads> {
    fill(list)?;
    let mut found = Threads::default();
    let mut rest = list.as_slice();
    loop {
        // SAFETY: any bytes are a valid entry.
        let process: SYSTEM_PROCESS_INFORMATION = unsafe { read(rest) };
        if process_ids.contains(&(process.UniqueProcessId as u32)) {
            // SAFETY: any bytes are a valid number.
            found.cpu += TIME_OFFSETS.map(|at| from_ticks(unsafe { read(&process.Reserved1[at..]) })).iter().sum();
            let entries = rest[size_of_val(&process)..].chunks(size_of::<SYSTEM_THREAD_INFORMATION>());
            for entry in entries.take(process.NumberOfThreads as usize) {
                // SAFETY: any bytes are a valid entry.
                let thread: SYSTEM_THREAD_INFORMATION = unsafe { read(entry) };
                found.count += 1;
                found.is_any_runnable |= RUNNABLE.contains(&thread.ThreadState);
                found.is_any_in_io |= thread.WaitReason == EXECUTIVE;
            }
        }
        if process.NextEntryOffset == 0 {
            return Ok(found);
        }
        rest = &rest[process.NextEntryOffset as usize..];
    }
}

fn fill(list: &mut Vec<u8>) -> io::Result<()> {
    loop {
        let (start, size, mut needed) = (list.as_mut_ptr().cast(), list.len() as u32, 0);
        // SAFETY: the buffer is as long as we say, and the other pointer is to a live local.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, size, &mut needed) } {
            // More processes may start before the next try.
            STATUS_INFO_LENGTH_MISMATCH => list.resize(2 * needed.max(size).max(1 << 16) as usize, 0),
            0.. => return Ok(()),
            status => return Err(io::Error::other(format!("status {status:#x}"))),
        }
    }
}

/// # Safety
///
/// Any bytes must be a valid `Value`.
unsafe fn read<Value>(bytes: &[u8]) -> Value {
    // SAFETY: the slice has just been cut to the value's size.
    unsafe { bytes[..size_of::<Value>()].as_ptr().cast::<Value>().read_unaligned() }
}
