//! The parts of the wire protocol that all games share.

mod wire;

pub use wire::Wire;

pub const VERSION: u32 = 1;
