//! Pipes whose one end never blocks. The child's end is an ordinary one, as its C library expects.

use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};

use windows_sys::Win32::Foundation::{
    ERROR_IO_INCOMPLETE, ERROR_IO_PENDING, ERROR_NO_DATA, ERROR_PIPE_CONNECTED, HANDLE,
};
use windows_sys::Win32::Storage::FileSystem::{
    FILE_FLAG_FIRST_PIPE_INSTANCE, FILE_FLAG_OVERLAPPED, FILE_GENERIC_READ, FILE_GENERIC_WRITE, FILE_READ_ATTRIBUTES,
    FILE_WRITE_ATTRIBUTES, PIPE_ACCESS_INBOUND, PIPE_ACCESS_OUTBOUND, ReadFile, WriteFile,
};
use windows_sys::Win32::System::IO::{CancelIoEx, GetOverlappedResult, OVERLAPPED};
use windows_sys::Win32::System::Pipes::{ConnectNamedPipe, CreateNamedPipeW, PIPE_REJECT_REMOTE_CLIENTS};
use windows_sys::Win32::System::Threading::CreateEventW;
use windows_sys::core::BOOL;

use super::{checked, owned};

/// What a pipe holds, and the most that one transfer moves.
const CHUNK: usize = 64 << 10;

/// The referee's end of a pipe. It has at most one transfer under way, whose memory belongs to the system until it is
/// over.
pub struct Pipe {
    handle: OwnedHandle,
    /// Set when the transfer is over.
    event: OwnedHandle,
    /// Made by `Box::into_raw`, as the system writes to it while the pipe is moved and borrowed.
    transfer: *mut OVERLAPPED,
    buffer: Vec<u8>,
    is_busy: bool,
    /// Whether the transfer under way is the wait for a program to open the other end.
    is_connecting: bool,
}

impl Pipe {
    /// Makes a pipe to a child's stdin, and also returns the child's end.
    pub fn to_child() -> io::Result<(Self, File)> {
        Self::new(PIPE_ACCESS_OUTBOUND, FILE_GENERIC_READ | FILE_WRITE_ATTRIBUTES)
    }

    pub fn from_child() -> io::Result<(Self, File)> {
        Self::new(PIPE_ACCESS_INBOUND, FILE_GENERIC_WRITE | FILE_READ_ATTRIBUTES)
    }

    /// Only a named pipe can be overlapped. It takes one client, so no other process can open it afterwards.
    fn new(direction: u32, childs_access: u32) -> io::Result<(Self, File)> {
        let name = format!(r"\\.\pipe\referee-{}-{:x}", std::process::id(), RandomState::new().hash_one(()));
        let pipe = Self::create(&name, direction)?;
        Ok((pipe, File::options().access_mode(childs_access).open(name)?))
    }

    /// A pipe that a program will open by its name. Until then, nothing can be written to it or read from it.
    pub fn named(name: &str, direction: u32) -> io::Result<Self> {
        let mut pipe = Self::create(name, direction)?;
        // SAFETY: the handle is open, and `transfer` is neither touched nor freed while we are busy.
        let result = checked(unsafe { ConnectNamedPipe(pipe.handle.as_raw_handle(), pipe.transfer) });
        if let Err(error) = result {
            match error.raw_os_error().unwrap_or_default() as u32 {
                ERROR_IO_PENDING => (pipe.is_busy, pipe.is_connecting) = (true, true),
                // A program has opened the other end already.
                ERROR_PIPE_CONNECTED | ERROR_NO_DATA => {}
                _ => return Err(error),
            }
        }
        Ok(pipe)
    }

    /// Whether a program has opened the other end.
    pub fn is_connected(&mut self) -> io::Result<bool> {
        self.is_connecting = self.is_connecting && self.finish()?.is_none();
        Ok(!self.is_connecting)
    }

    fn create(name: &str, direction: u32) -> io::Result<Self> {
        let wide_name: Vec<u16> = name.encode_utf16().chain([0]).collect();
        let (mode, size) = (direction | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE, CHUNK as u32);
        // SAFETY: the name ends with a NUL, and both handles are new.
        let (handle, event) = unsafe {
            let pipe = CreateNamedPipeW(wide_name.as_ptr(), mode, PIPE_REJECT_REMOTE_CLIENTS, 1, size, size, 0, null());
            (owned(pipe)?, owned(CreateEventW(null(), 1, 0, null()))?)
        };
        let transfer = Box::into_raw(Box::new(OVERLAPPED { hEvent: event.as_raw_handle(), ..OVERLAPPED::default() }));
        Ok(Self { handle, event, transfer, buffer: vec![0; CHUNK], is_busy: false, is_connecting: false })
    }

    /// What to wait for, if a transfer is under way.
    pub fn event(&self) -> Option<HANDLE> {
        self.is_busy.then(|| self.event.as_raw_handle())
    }

    /// Gives what has come, or `None` while a read is under way. The end of the pipe is an error.
    pub fn read(&mut self) -> io::Result<Option<&[u8]>> {
        if !self.is_connected()? {
            return Ok(None);
        }
        if !self.is_busy {
            let (pipe, buffer) = (self.handle.as_raw_handle(), self.buffer.as_mut_ptr());
            // SAFETY: the buffer is that long, and neither it nor `transfer` is touched or freed while we are busy.
            self.begin(unsafe { ReadFile(pipe, buffer, CHUNK as u32, null_mut(), self.transfer) })?;
        }
        Ok(self.finish()?.map(|length| &self.buffer[..length]))
    }

    /// Starts writing some of the bytes, and returns how many. Returns `None` while the previous write is still under
    /// way.
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<Option<usize>> {
        if !self.is_connected()? || (self.is_busy && self.finish()?.is_none()) {
            return Ok(None);
        }
        let length = bytes.len().min(CHUNK);
        if length > 0 {
            self.buffer[..length].copy_from_slice(&bytes[..length]);
            let (pipe, buffer) = (self.handle.as_raw_handle(), self.buffer.as_ptr());
            // SAFETY: as in `read`.
            self.begin(unsafe { WriteFile(pipe, buffer, length as u32, null_mut(), self.transfer) })?;
        }
        Ok(Some(length))
    }

    fn begin(&mut self, result: BOOL) -> io::Result<()> {
        match checked(result) {
            Err(error) if error.raw_os_error() != Some(ERROR_IO_PENDING as i32) => return Err(error),
            _ => self.is_busy = true,
        }
        Ok(())
    }

    /// The length of the transfer, if it is over.
    fn finish(&mut self) -> io::Result<Option<usize>> {
        let mut length = 0;
        // SAFETY: a transfer has begun, and the other pointer is to a live local.
        let result =
            checked(unsafe { GetOverlappedResult(self.handle.as_raw_handle(), self.transfer, &mut length, 0) });
        self.is_busy = result.as_ref().is_err_and(|error| error.raw_os_error() == Some(ERROR_IO_INCOMPLETE as i32));
        if self.is_busy { Ok(None) } else { result.map(|()| Some(length as usize)) }
    }
}

impl Drop for Pipe {
    fn drop(&mut self) {
        let pipe = self.handle.as_raw_handle();
        // SAFETY: `transfer` came from a box, and it and the buffer are freed only once the system is done with them.
        unsafe {
            if self.is_busy {
                CancelIoEx(pipe, self.transfer);
                GetOverlappedResult(pipe, self.transfer, &mut 0, 1);
            }
            drop(Box::from_raw(self.transfer));
        }
    }
}
