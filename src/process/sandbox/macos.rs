//! Stands in for what a keeper needs of the sandbox.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::Command;

use super::unsupported::REASON;
pub use super::unsupported::{check, closed_folder_above, written_elsewhere};
use super::{Layer, Policy};
use crate::process::Launch;

pub fn chosen_layer() -> Option<Layer> {
    None
}

pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

pub fn act_as_owner(_scratch: &Path) {}

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &Launch, _: &Policy, _: Layer) -> io::Result<(Self, Command)> {
        Err(io::Error::new(io::ErrorKind::Unsupported, REASON))
    }

    pub fn hand_over(&self, _streams: &[OwnedFd]) {}

    pub fn started(&mut self, _leader: u32) -> io::Result<()> {
        match *self {}
    }

    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        match *self {}
    }

    pub fn stop_answering(&mut self) {}

    pub fn answer(&mut self) {}
}
