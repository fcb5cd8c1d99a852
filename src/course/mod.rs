//! A teacher's side of grading: downloads, rosters, feedback, the handout and Gradescope.

mod assignment_copy;
pub mod changed_parts;
mod decided_uploads;
pub mod decisions;
pub mod download;
pub mod edited_uploads;
mod enrolment;
pub mod feedback;
pub mod gradebook;
pub mod gradescope;
pub mod grading;
pub mod handout;
pub mod own_game;
pub mod versions;
