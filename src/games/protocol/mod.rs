//! The parts of the wire protocol that all games share.

mod lines;
mod moves;
mod wire;

pub use lines::{LineSplitter, MAX_LINE};
pub use moves::Move;
pub use wire::Wire;

pub const VERSION: u32 = 1;
