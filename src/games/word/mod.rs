//! The word game: find a secret word from the letters that each guess shares with it.

mod rules;
mod tree;
