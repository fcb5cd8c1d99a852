//! Stands in for the sandbox on a system that has none.

use std::io;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Layer, Policy};
use crate::error::{Error, Result};
use crate::process::Launch;

const REASON: &str = "it needs Linux";

pub fn check(_hidden: &[PathBuf]) -> Result<Layer> {
    Err(Error::Input(REASON.into()))
}

pub fn chosen_layer() -> Option<Layer> {
    None
}

pub fn closed_folder_above(_path: &Path) -> Option<&Path> {
    None
}

pub fn temporary_folder() -> PathBuf {
    std::env::temp_dir()
}

pub fn act_as_owner(_scratch: &Path) {}

pub fn written_elsewhere(_scratch: &Path) -> Vec<PathBuf> {
    Vec::new()
}

pub enum Confinement {}

impl Confinement {
    pub fn new(_: &Launch, _: &Policy, _: Layer) -> io::Result<(Self, Command)> {
        Err(io::Error::new(io::ErrorKind::Unsupported, REASON))
    }

    pub fn started(&mut self, _leader: u32) -> io::Result<()> {
        match *self {}
    }

    pub fn requests(&self) -> Option<BorrowedFd<'_>> {
        match *self {}
    }

    pub fn stop_answering(&mut self) {}

    pub fn answer(&mut self) {}
}
