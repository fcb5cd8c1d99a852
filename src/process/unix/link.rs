//! The messages between a worker and its keeper: a length, JSON, and perhaps descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags,
    recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::process::Launch;
use crate::process::outcome::ExitReport;
use crate::process::sandbox::Layer;

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes with stdin, stdout and stderr. Gets exactly one [`Response`].
    Start(Box<Launch>, Option<Layer>),
    Kill,
    /// The folders to remove when the worker is gone, in place of the last ones.
    RemoveAtExit(Vec<OsString>),
}

#[derive(Serialize, Deserialize)]
pub enum Response {
    NotStarted {
        errno: Option<i32>,
        cause: String,
    },
    /// Sent when no process of the tree is left.
    Ended(ExitReport),
}

pub fn send(mut socket: &UnixStream, message: &impl Serialize, descriptors: &[BorrowedFd]) -> io::Result<()> {
    let body = serde_json::to_vec(message)?;
    let packet = [&(body.len() as u32).to_ne_bytes(), body.as_slice()].concat();
    let sent = send_descriptors(socket.as_fd(), &packet, descriptors)?;
    socket.write_all(&packet[sent..])
}

pub fn receive<Message: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(Message, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let (received, descriptors) = receive_descriptors(socket.as_fd(), &mut length, RecvFlags::empty())?;
    socket.read_exact(&mut length[received..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}

/// Sends up to three descriptors with the bytes, and returns how many of the bytes were sent.
pub fn send_descriptors(socket: BorrowedFd, bytes: &[u8], descriptors: &[BorrowedFd]) -> io::Result<usize> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    Ok(retry_on_intr(|| sendmsg(socket, &[IoSlice::new(bytes)], &mut control, SendFlags::empty()))?)
}

/// Reads once. Returns the number of bytes, and the descriptors that came with them.
pub fn receive_descriptors(
    socket: BorrowedFd,
    buffer: &mut [u8],
    flags: RecvFlags,
) -> io::Result<(usize, Vec<OwnedFd>)> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(buffer)], &mut control, flags))?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    Ok((received.bytes, descriptors))
}
