//! The messages between a worker and its keeper: a length, JSON, and perhaps descriptors.

use std::ffi::OsString;
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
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
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !descriptors.is_empty() {
        control.push(SendAncillaryMessage::ScmRights(descriptors));
    }
    let sent = retry_on_intr(|| sendmsg(socket, &[IoSlice::new(&packet)], &mut control, SendFlags::empty()))?;
    socket.write_all(&packet[sent..])
}

pub fn receive<Message: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(Message, Vec<OwnedFd>)> {
    let mut length = [0; 4];
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received =
        retry_on_intr(|| recvmsg(socket, &mut [IoSliceMut::new(&mut length)], &mut control, RecvFlags::empty()))?;
    let mut descriptors = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(rights) = message {
            descriptors.extend(rights);
        }
    }
    descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    socket.read_exact(&mut length[received.bytes..])?;
    let mut body = vec![0; u32::from_ne_bytes(length) as usize];
    socket.read_exact(&mut body)?;
    Ok((serde_json::from_slice(&body)?, descriptors))
}
