//! All code that talks to the operating system about processes.

pub mod bounded;
pub mod sandbox;
