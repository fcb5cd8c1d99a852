//! Decides, in the keeper, the system calls that a fixed filter cannot: see seccomp_unotify(2).
//!
//! A call that is allowed still has to pass Landlock and file permissions, so a caller that changes a path after we
//! have read it gains nothing.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use libc::c_long;
use rustix::io::Errno;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};

use super::calls::SIGNALLING;
use super::file_calls::FileCalls;
use super::{Layer, Policy, act_as_owner};
use crate::process::Limits;

pub struct Supervisor {
    /// The tree's first process sends us the listener, on which its system calls arrive, through this socket.
    socket: UnixStream,
    listener: Option<OwnedFd>,
    process_group: i32,
    /// The bytes of shared memory that the tree may still ask for; `None` once it has asked for too much.
    shared_memory_left: Option<u64>,
    files: Option<FileCalls>,
    scratch: Option<PathBuf>,
}

pub enum Reply {
    /// The kernel makes the call.
    Allow,
    /// The call returns 0, and the kernel does nothing.
    Done,
    Opened {
        file: OwnedFd,
        closes_on_exec: bool,
    },
}

/// A system call that waits for its reply.
pub struct Call {
    pub number: c_long,
    pub arguments: [u64; 6],
    pub thread: u32,
    /// The caller's memory. It is `None` if the caller is gone, or if we may not read it.
    memory: Option<File>,
}

impl Call {
    /// Reads the caller's memory, up to the end of the buffer or of the mapping.
    pub fn read(&self, address: u64, buffer: &mut [u8]) -> Option<usize> {
        self.memory.as_ref()?.read_at(buffer, address).ok()
    }
}

/// Runs after `fork`, so it must not allocate.
pub fn send_listener(listener: BorrowedFd, socket: &UnixStream) -> io::Result<()> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    let descriptors = [listener];
    control.push(SendAncillaryMessage::ScmRights(&descriptors));
    Ok(sendmsg(socket, &[IoSlice::new(&[0])], &mut control, SendFlags::empty()).map(drop)?)
}

impl Supervisor {
    pub fn new(socket: UnixStream, policy: &Policy, limits: Limits, layer: Layer) -> io::Result<Self> {
        Ok(Self {
            socket,
            listener: None,
            process_group: 0,
            shared_memory_left: Some(limits.memory_kib * 1024),
            files: FileCalls::new(&policy.writable, layer)?,
            scratch: policy.writable.first().cloned(),
        })
    }

    /// Receives the listener. Fails on a kernel before 5.9, which lacks some of the replies.
    pub fn receive_listener(&mut self, leader: u32) -> io::Result<()> {
        self.process_group = leader as i32;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(1))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = RecvFlags::DONTWAIT | RecvFlags::CMSG_CLOEXEC;
        // Each attempt to start the program has sent a listener. Only the last attempt succeeded, so keep the last one.
        while recvmsg(&self.socket, &mut [IoSliceMut::new(&mut [0])], &mut control, flags)
            .is_ok_and(|got| got.bytes > 0)
        {
            if let Some(RecvAncillaryMessage::ScmRights(mut descriptors)) = control.drain().next() {
                self.listener = descriptors.next();
            }
        }
        match self.add_descriptor(0, self.socket.as_fd(), false) {
            // This is a probe with the id 0, which no call has. ENOENT shows that the kernel knows the request.
            Err(Errno::NOENT) => Ok(()),
            _ => Err(io::Error::other("the kernel cannot supervise system calls")),
        }
    }

    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        self.listener.as_ref().map(AsFd::as_fd)
    }

    /// Replies to one call. A failure means that its caller has been interrupted or killed, and needs no reply.
    pub fn answer(&mut self) {
        // SAFETY: all zeros is a valid request, and what the kernel demands.
        let mut request: libc::seccomp_notif = unsafe { std::mem::zeroed() };
        if self.control(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut request).is_err() {
            return;
        }
        let (number, arguments) = (request.data.nr.into(), request.data.args);
        let call = Call { number, arguments, thread: request.pid, memory: self.memory_of(&request) };
        let mut response = libc::seccomp_notif_resp { id: request.id, val: 0, error: 0, flags: 0 };
        let result = self.decide(&call).and_then(|reply| match reply {
            Reply::Allow => {
                response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32;
                Ok(0)
            }
            Reply::Done => Ok(0),
            Reply::Opened { file, closes_on_exec } => self.add_descriptor(request.id, file.as_fd(), closes_on_exec),
        });
        match result {
            Ok(value) => response.val = value.into(),
            Err(error) => response.error = -error.raw_os_error(),
        }
        let _ = self.control(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
    }

    fn memory_of(&self, request: &libc::seccomp_notif) -> Option<File> {
        let _owner = self.scratch.as_deref().map(act_as_owner);
        let memory = File::options().read(true).write(true).open(format!("/proc/{}/mem", request.pid)).ok()?;
        // While the call still waits, the id cannot have passed to another process.
        self.control(libc::SECCOMP_IOCTL_NOTIF_ID_VALID, &mut { request.id }).ok().map(|_| memory)
    }

    fn decide(&mut self, call: &Call) -> Result<Reply, Errno> {
        match call.number {
            number if SIGNALLING.contains(&number) => self.decide_signal(call.arguments[0] as i32),
            // An action that we cannot read is dropped, not denied: Go does not survive a denial.
            libc::SYS_rt_sigaction => Ok(keep_children_waitable(call).map_or(Reply::Done, |()| Reply::Allow)),
            libc::SYS_mmap => {
                // Shared memory lives as long as any page of it is mapped, so the supervisor cannot tell when it is
                // freed, and adds up all requests. The mapping that passes the limit is still allowed, so that the
                // verdict is MLE and not a crash. Later ones fail.
                let left = self.shared_memory_left.ok_or(Errno::NOMEM)?;
                self.shared_memory_left = left.checked_sub(call.arguments[1]);
                Ok(Reply::Allow)
            }
            _ => self.files.as_ref().and_then(|files| files.make(call)).unwrap_or(Ok(Reply::Allow)),
        }
    }

    /// Allows a signal only to a process in the tree's process group. No process can join or leave that group, so its
    /// members are exactly the tree.
    fn decide_signal(&self, receiver: i32) -> Result<Reply, Errno> {
        // SAFETY: the call takes no pointer. It is used in place of rustix's `getpgid`, which cannot return the group 0
        // that some processes have.
        match (receiver > 0).then(|| unsafe { libc::getpgid(receiver) }) {
            Some(group) if group == self.process_group => Ok(Reply::Allow),
            Some(-1) => Err(Errno::SRCH),
            _ => Err(Errno::PERM),
        }
    }

    /// Gives the caller a copy of a descriptor, and tells its number there.
    fn add_descriptor(&self, id: u64, file: BorrowedFd, closes_on_exec: bool) -> Result<i32, Errno> {
        let newfd_flags = if closes_on_exec { libc::O_CLOEXEC as u32 } else { 0 };
        let mut request =
            libc::seccomp_notif_addfd { id, flags: 0, srcfd: file.as_raw_fd() as u32, newfd: 0, newfd_flags };
        self.control(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut request)
    }

    fn control<Argument>(&self, request: libc::Ioctl, argument: &mut Argument) -> Result<i32, Errno> {
        let listener = self.requests().ok_or(Errno::BADF)?;
        // SAFETY: each caller in this file passes the structure that its request takes.
        match unsafe { libc::ioctl(listener.as_raw_fd(), request, std::ptr::from_mut(argument)) } {
            -1 => Err(Errno::from_io_error(&io::Error::last_os_error()).unwrap_or(Errno::IO)),
            result => Ok(result),
        }
    }
}

/// Changes an action for SIGCHLD that would discard children, and their CPU time, into one that keeps them.
fn keep_children_waitable(call: &Call) -> Option<()> {
    // The kernel's structure begins with the handler and the flags.
    let word = |address: u64| {
        let mut bytes = [0; size_of::<usize>()];
        (call.read(address, &mut bytes)? == bytes.len()).then(|| usize::from_ne_bytes(bytes))
    };
    let replace = |address, value: usize| call.memory.as_ref()?.write_all_at(&value.to_ne_bytes(), address).ok();
    let handler_address = call.arguments[1];
    let flags_address = handler_address.checked_add(size_of::<usize>() as u64)?;
    if word(handler_address)? == libc::SIG_IGN {
        replace(handler_address, libc::SIG_DFL)?;
    }
    let (flags, discard) = (word(flags_address)?, libc::SA_NOCLDWAIT as usize);
    if flags & discard != 0 {
        replace(flags_address, flags & !discard)?;
    }
    Some(())
}
