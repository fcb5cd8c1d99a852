//! What can be learned from a contestant that is waiting when it should move.
#![cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux can look inside a process"))]

/// What a process was built with, or is interpreted by.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Runtime {
    C,
    Cpp,
    /// .NET or Mono.
    CSharp,
    Go,
    Haskell,
    /// The JVM, which also runs Kotlin.
    Java,
    Lua,
    /// Node, which also runs TypeScript.
    Node,
    OCaml,
    Pascal,
    Perl,
    Php,
    Python,
    Ruby,
    Rust,
    Shell,
}

#[derive(Debug, Default)]
pub struct Inspection {
    pub runtime: Option<Runtime>,
    /// What it has printed but not flushed. `None` if that cannot be known.
    pub unflushed: Option<Vec<u8>>,
    /// The runtime's own report of where it was waiting. May be empty.
    pub traceback: Vec<u8>,
}
