//! From files to a program that starts.

mod folders;
mod languages;
mod runtimes;
mod shared_builds;
