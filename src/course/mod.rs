//! A teacher's side of grading: downloads, rosters, feedback, the handout and Gradescope.

mod assignment_copy;
pub mod download;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod handout;
