//! Stands in for the sandbox on a system that has none.

use std::path::{Path, PathBuf};

use super::Layer;
use crate::base::error::{Error, Result};

pub const REASON: &str = "it needs Linux";

pub fn check(_hidden: &[PathBuf]) -> Result<Layer> {
    Err(Error::Input(REASON.into()))
}

pub fn closed_folder_above(_path: &Path) -> Option<&Path> {
    None
}

pub fn written_elsewhere(_scratch: &Path) -> Vec<PathBuf> {
    Vec::new()
}
