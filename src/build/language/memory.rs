//! The words of a command that depend on the memory limit, which differs from case to case.

use std::ffi::OsString;

use super::address_space;
use crate::process::programs::MAX_STACK_KIB;

/// What a runtime is told, so that its memory use follows the limit and not the machine's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Size {
    /// The limit, in MiB.
    Memory,
    /// In MiB, a heap that may fill with garbage and still leave room for the runtime itself.
    Heap,
    /// In MiB, the part of that heap for new objects.
    Young,
    /// The largest heap, in MiB. It is far over the limit, so that a program that needs too much is measured and gets
    /// MLE, and does not crash. It is lower if `ulimit -v` leaves no room for that much.
    MaxHeap,
    /// In KiB, half the stack. Endless recursion then ends in the runtime's own error.
    Stack,
}

impl Size {
    fn with_memory_limit(self, limit_kib: u64) -> u64 {
        const GIB_IN_MIB: u64 = 1024;
        let limit = limit_kib / 1024;
        match self {
            Self::Memory => limit,
            // A quarter of the limit and 32 MiB more are left for the runtime's own code, stacks and tables.
            // The heap is capped at 1 GiB, because the system must commit it at the start, and may have less than the
            // limit.
            Self::Heap => (limit * 3 / 4).saturating_sub(32).clamp(8, GIB_IN_MIB),
            Self::Young => (limit / 16).clamp(2, GIB_IN_MIB / 4),
            Self::MaxHeap => {
                let room = address_space::max_heap_kib().map_or(u64::MAX, |most| most / 1024);
                (2 * limit).max(8 * GIB_IN_MIB).min(room)
            }
            Self::Stack => limit_kib.min(MAX_STACK_KIB) / 2,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Piece {
    Text(OsString),
    Size(Size),
}

/// One word of a command. Its placeholders are filled in, except those that depend on the memory limit.
#[derive(Clone, Debug, Default)]
pub struct Argument(pub Vec<Piece>);

impl<Text: Into<OsString>> From<Text> for Argument {
    fn from(text: Text) -> Self {
        Self(vec![Piece::Text(text.into())])
    }
}

impl Argument {
    pub fn has_max_heap(&self) -> bool {
        self.0.iter().any(|piece| matches!(piece, Piece::Size(Size::MaxHeap)))
    }

    /// Returns the finished word. For a word that has no sizes, such as a path, any limit gives the same.
    pub fn with_memory_limit(&self, limit_kib: u64) -> OsString {
        let texts = self.0.iter().map(|piece| match piece {
            Piece::Text(text) => text.clone(),
            Piece::Size(size) => size.with_memory_limit(limit_kib).to_string().into(),
        });
        texts.collect()
    }
}
