//! Grading a class, from the download to the marks and the feedback.

mod absent;
mod assignment;
mod changed;
mod contest;
mod decisions;
mod grade;
mod gradebook;
mod gradescope;
mod judge_files;
mod marks;
mod own_game;
mod settings;
mod shown;
mod students;
mod uploads;
mod versions;
