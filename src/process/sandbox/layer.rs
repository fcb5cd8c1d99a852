//! Which means of confinement a kernel offers, and what they guarantee.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The newest version of Landlock that adds something we use: it keeps signals inside the sandbox.
const NEWEST_ABI: u8 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub isolation: Isolation,
    /// Whether the keeper decides the system calls that a fixed filter cannot. Otherwise they are denied.
    pub is_supervised: bool,
}

/// What keeps a process from other files and processes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Isolation {
    Landlock { abi: u8 },
    SpareUser,
}

impl Layer {
    /// Every layer, with the best one first.
    pub fn all() -> impl Iterator<Item = Self> {
        let isolations = (1..=NEWEST_ABI).rev().map(|abi| Isolation::Landlock { abi }).chain([Isolation::SpareUser]);
        isolations.flat_map(|isolation| [true, false].map(|is_supervised| Self { isolation, is_supervised }))
    }

    /// The names of the guards that this layer enforces, as results record them.
    pub fn guards(self) -> Vec<String> {
        let files = if self.isolation == Isolation::SpareUser { "hidden-files" } else { "files" };
        [files, "metadata", "network", "signals", "capabilities", "environment"].map(String::from).into()
    }

    /// Names the guards that do not hold.
    pub fn warning(self) -> Option<&'static str> {
        (self.isolation == Isolation::SpareUser).then_some(
            "without Landlock, the guard `files` does not hold: a submission cannot reach the others, the results or the \
             problem, but it can read and write what every user can",
        )
    }

    /// Lists what does not work in this layer, although an honest submission may need it. A supervised layer has no
    /// such restrictions.
    pub fn restrictions(self) -> Vec<&'static str> {
        let all = [
            (true, "handlers for SIGCHLD are never called, which Node's child_process and a shell's `wait` need"),
            (self.isolation != Isolation::SpareUser, "Python's multiprocessing does not work"),
            (self.has_landlock_before(6), "a submission cannot signal its own children one by one"),
            (self.has_landlock_before(2), "a Cargo project with a library cannot be built"),
        ];
        all.into_iter().filter(|&(applies, _)| applies && !self.is_supervised).map(|(_, text)| text).collect()
    }

    /// Whether this layer has Landlock, but in a version before `wanted`.
    pub fn has_landlock_before(self, wanted: u8) -> bool {
        matches!(self.isolation, Isolation::Landlock { abi } if abi < wanted)
    }
}

impl fmt::Display for Layer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.isolation {
            Isolation::Landlock { abi } => write!(formatter, "landlock-{abi}")?,
            Isolation::SpareUser => formatter.write_str("user")?,
        }
        formatter.write_str(if self.is_supervised { "" } else { "-unsupervised" })
    }
}
