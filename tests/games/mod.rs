//! The three games: their rules, their solvers and starters, and a person playing them.

mod assignments;
mod boggle;
mod input_files;
mod play;
mod protocol;
mod skeletons;
mod starters;
mod twenty_four;
mod word;
mod word_exact;
mod word_solver;
