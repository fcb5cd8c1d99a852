//! The one error type. Its variant says whose fault it is, and the exit status and JE follow from that.
//!
//! A mistake that a contestant makes during play is not an `Error`. It is an ordinary value, a `Fault`.

use std::fmt::Display;
use std::io::{self, ErrorKind};

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// An option or a file of the user's is wrong.
    #[error("{0}")]
    Input(String),
    /// A contestant's program cannot be built or started. When a class is graded, this gives that submission CE.
    #[error("{0}")]
    Program(String),
    /// The machine or the referee failed, as with a full disk.
    #[error("{0}")]
    Machine(String),
    /// An interactor or a checker failed.
    #[error("{0}")]
    Interactor(String),
    /// Whatever reads our output has closed the pipe, as `head` does.
    #[error("broken pipe")]
    ClosedOutput,
    /// The command was stopped by Ctrl-C, SIGTERM or SIGHUP.
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// Puts what was being done before the message. The variant, and so who is at fault, stays the same.
    pub fn context(self, context: impl Display) -> Self {
        let message = format!("{context}: {self}");
        match self {
            Self::Input(_) => Self::Input(message),
            Self::Program(_) => Self::Program(message),
            // A closed pipe ends a command quietly only if it has no context. A context means that some work was lost.
            Self::Machine(_) | Self::ClosedOutput => Self::Machine(message),
            Self::Interactor(_) => Self::Interactor(message),
            Self::Interrupted => Self::Interrupted,
        }
    }
}

/// A wrong path or invalid content is a mistake in the user's input. Any other I/O failure is the machine's.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            ErrorKind::BrokenPipe => Self::ClosedOutput,
            ErrorKind::AlreadyExists
            | ErrorKind::InvalidData
            | ErrorKind::InvalidFilename
            | ErrorKind::InvalidInput
            | ErrorKind::IsADirectory
            | ErrorKind::NotADirectory
            | ErrorKind::NotFound
            | ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem => Self::Input(error.to_string()),
            _ => Self::Machine(error.to_string()),
        }
    }
}

/// Adds context to an error. On an `Option`, `None` becomes an [`Error::Input`].
pub trait Context<T>: Sized {
    fn with_context<Text: Display>(self, context: impl FnOnce() -> Text) -> Result<T>;

    fn context(self, context: impl Display) -> Result<T> {
        self.with_context(|| context)
    }
}

impl<T, E: Into<Error>> Context<T> for Result<T, E> {
    fn with_context<Text: Display>(self, context: impl FnOnce() -> Text) -> Result<T> {
        self.map_err(|error| error.into().context(context()))
    }
}

impl<T> Context<T> for Option<T> {
    fn with_context<Text: Display>(self, context: impl FnOnce() -> Text) -> Result<T> {
        self.ok_or_else(|| Error::Input(context().to_string()))
    }
}

/// Reports failures on things that the user did not name, such as a scratch folder or a pipe. Even "not found" is not
/// the user's mistake there.
pub trait OrMachine<T> {
    /// Makes any failure an [`Error::Machine`].
    fn or_machine(self, context: impl Display) -> Result<T>;
}

impl<T, E: Display> OrMachine<T> for Result<T, E> {
    fn or_machine(self, context: impl Display) -> Result<T> {
        self.map_err(|error| Error::Machine(format!("{context}: {error}")))
    }
}

/// An [`Error::Input`], from the arguments of `format!`.
macro_rules! bad_input {
    ($($message:tt)+) => {
        $crate::base::error::Error::Input(format!($($message)+))
    };
}

/// Returns a [`bad_input!`].
macro_rules! bail {
    ($($message:tt)+) => {
        return Err($crate::base::error::bad_input!($($message)+))
    };
}

/// Returns a [`bad_input!`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            $crate::base::error::bail!($($message)+);
        }
    };
}

pub(crate) use {bad_input, bail, ensure};
