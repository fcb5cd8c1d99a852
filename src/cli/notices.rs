//! Prints on stderr what other modules have to tell the user. They use the macros of `log`, and never print.

use std::io::Write;

use log::{Level, LevelFilter, Log, Metadata, Record};

use crate::base::text::escaped;

struct Stderr;

pub fn start() {
    if log::set_logger(&Stderr).is_ok() {
        log::set_max_level(LevelFilter::Info);
    }
}

impl Log for Stderr {
    /// What our dependencies log is not meant for users.
    fn enabled(&self, metadata: &Metadata) -> bool {
        metadata.target().split("::").next() == Some(env!("CARGO_CRATE_NAME"))
    }

    fn log(&self, record: &Record) {
        if !self.enabled(record.metadata()) {
            return;
        }
        let label = match record.level() {
            Level::Error => "error: ",
            Level::Warn => "warning: ",
            Level::Info | Level::Debug | Level::Trace => "",
        };
        // A closed stderr is no reason to stop.
        let _ = writeln!(std::io::stderr(), "{label}{}", escaped(record.args().to_string()));
    }

    fn flush(&self) {}
}
