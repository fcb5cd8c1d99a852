//! What a back end is asked to start.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use super::Limits;
use super::sandbox::Policy;
use crate::base::error::Error;

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub role: Role,
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// The working directory, if not the user's.
    pub directory: Option<OsString>,
    pub limits: Limits,
    pub sandbox: Option<Policy>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Role {
    Contestant(OwnPrograms),
    /// An interactor or a checker.
    Judge,
    /// A compiler or the like.
    Tool,
}

/// Whether a contestant may run native programs and libraries from its scratch folder.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum OwnPrograms {
    Allowed,
    /// In the sandbox, a submission of sources must earn its mark with those sources, and not with a ready-made program
    /// that it brings along.
    Forbidden,
}

impl Role {
    #[cfg(unix)]
    pub(super) fn may_run_own_programs(self) -> bool {
        !matches!(self, Self::Contestant(OwnPrograms::Forbidden))
    }

    /// The error for a program in this role that cannot be started, if the machine is not at fault.
    pub(super) fn error(self, message: String) -> Error {
        match self {
            Self::Contestant(_) => Error::Program(message),
            Self::Judge => Error::Interactor(message),
            Self::Tool => Error::Input(message),
        }
    }
}
