//! The project itself: its layout and its manual.

mod architecture;
mod docs;
