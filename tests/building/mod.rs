//! From files to a program that starts.

mod choice;
mod folders;
mod languages;
mod runtimes;
mod secondary;
mod shared_builds;
mod toolchains;
