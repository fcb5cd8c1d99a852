//! Keeps the user's settings for language runtimes from solvers, judges and builds, so that a verdict is the same
//! everywhere.
//!
//! `PYTHONUNBUFFERED`, for example, hides a missing flush at home, which then fails in grading.

use std::ffi::{OsStr, OsString};
use std::process::Command;
use std::sync::LazyLock;

use super::{Launch, Role};

/// What every process gets, inside the sandbox and outside.
pub const FIXED: [(&str, &str); 5] = [
    ("LANG", if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" }),
    // AddressSanitizer's leak check traces its own threads, which the sandbox does not allow.
    ("LSAN_OPTIONS", "detect_leaks=0"),
    // .NET and Mono would leave files for debuggers in /tmp and /dev/shm whenever a process is ended.
    ("DOTNET_EnableDiagnostics", "0"),
    ("MONO_DISABLE_SHARED_AREA", "1"),
    // .NET would keep its code in a file in memory, which the sandbox and the limit on the size of files forbid.
    ("DOTNET_EnableWriteXorExecute", "0"),
];

/// The variables that change how a program runs, by what reads them. A `*` stands for any ending.
const SETTINGS: &[&str] = &[
    // The C library, the loader and `stdbuf`.
    "_STDBUF_* STDBUF* LD_PRELOAD LD_AUDIT LD_DEBUG* LD_BIND_* LD_PROFILE* LD_SHOW_AUXV LD_TRACE_LOADED_OBJECTS",
    "GLIBC_TUNABLES GLIBCXX_* MALLOC_* POSIXLY_CORRECT LANGUAGE LC_* LOCPATH",
    // The same on macOS and Windows.
    "DYLD_INSERT_LIBRARIES DYLD_PRINT_* Malloc* NSUnbufferedIO _NO_DEBUG_HEAP",
    // Sanitizers.
    "ASAN_OPTIONS MSAN_OPTIONS TSAN_OPTIONS UBSAN_OPTIONS",
    // Thread pools.
    "OMP_* GOMP_* KMP_* MKL_NUM_THREADS OPENBLAS_NUM_THREADS RAYON_* TOKIO_WORKER_THREADS UV_THREADPOOL_SIZE",
    // Colours, which Node and others would write into a pipe.
    "FORCE_COLOR CLICOLOR_FORCE",
    // The built-in languages.
    "PYTHON* PYPY_*",
    "JAVA_TOOL_OPTIONS _JAVA_OPTIONS JDK_JAVA_OPTIONS JAVA_OPTS IBM_JAVA_OPTIONS OPENJ9_JAVA_OPTIONS",
    "NODE_OPTIONS NODE_DEBUG* NODE_V8_COVERAGE NODE_COMPILE_CACHE NODE_PENDING_DEPRECATION NODE_PRESERVE_SYMLINKS",
    "GOGC GOMAXPROCS GOMEMLIMIT GODEBUG GOTRACEBACK GORACE",
    "RUST_MIN_STACK RUST_BACKTRACE RUST_LIB_BACKTRACE HEAPTRC",
    // Shells, the secondary languages, and some that a table may add.
    "BASH_ENV BASHOPTS SHELLOPTS TMOUT",
    "RUBYOPT RUBY_GC_* RUBY_THREAD_* PERL5OPT PERLIO PERL_UNICODE LUA_INIT* GHCRTS OCAMLRUNPARAM CAMLRUNPARAM",
    "MONO_ENV_OPTIONS MONO_GC_PARAMS DOTNET_GC* DOTNET_gc* DOTNET_Tiered* COMPlus_* GFORTRAN_* JULIA_NUM_THREADS",
];

/// The variables that change what a compiler makes.
const BUILD_SETTINGS: &[&str] = &[
    "CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_RUN_PATH COMPILER_PATH GCC_* CCC_OVERRIDE_OPTIONS",
    "CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS",
    "RUSTFLAGS RUSTC RUSTC_* CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_* CARGO_PROFILE_* CARGO_TARGET_*",
    "GOFLAGS GOOS GOARCH GOAMD64 GOEXPERIMENT GO111MODULE GOWORK CGO_*",
    "JDK_JAVAC_OPTIONS CLASSPATH NODE_PATH PPC_CONFIG_PATH FPCDIR",
    "OCAMLPARAM OCAML_COLOR OCAML_ERROR_STYLE GHC_ENVIRONMENT MONO_OPTIONS",
];

/// These only say where Python and its packages are installed.
const PYTHON_PLACES: [&str; 5] = ["PYTHONHOME", "PYTHONPATH", "PYTHONPLATLIBDIR", "PYTHONUSERBASE", "PYTHONNOUSERSITE"];

/// This program's arguments, with its name first. Use it in place of `std::env::args`, which the sandbox may blank.
pub fn arguments() -> &'static [OsString] {
    static ARGUMENTS: LazyLock<Vec<OsString>> = LazyLock::new(|| std::env::args_os().collect());
    &ARGUMENTS
}

/// The command that starts `launch` outside the sandbox.
pub fn unconfined_command(launch: &Launch) -> Command {
    // The search is done once, because it would cost a near-empty case a twentieth of its time.
    static FROM_PROGRAMS: LazyLock<Vec<OsString>> = LazyLock::new(|| variables_among(SETTINGS));
    static FROM_TOOLS: LazyLock<Vec<OsString>> =
        LazyLock::new(|| variables_among(&[SETTINGS, BUILD_SETTINGS].concat()));
    let withheld = if matches!(launch.role, Role::Tool) { &*FROM_TOOLS } else { &*FROM_PROGRAMS };
    let mut command = Command::new(&launch.argv[0]);
    for name in withheld {
        command.env_remove(name);
    }
    command.args(&launch.argv[1..]).envs(FIXED).envs(launch.env.iter().cloned());
    command
}

/// The names in our own environment that these lines of patterns cover.
fn variables_among(lines: &[&str]) -> Vec<OsString> {
    let patterns = Vec::from_iter(lines.iter().flat_map(|line| line.split_ascii_whitespace()));
    let fits_any = |name: &OsStr, patterns: &[&str]| patterns.iter().any(|pattern| fits(name, pattern));
    let names = std::env::vars_os().map(|(name, _)| name);
    names.filter(|name| fits_any(name, &patterns) && !fits_any(name, &PYTHON_PLACES)).collect()
}

fn fits(name: &OsStr, pattern: &str) -> bool {
    let (name, pattern) = (name.as_encoded_bytes(), pattern.as_bytes());
    // Windows ignores the case of a variable's name.
    let is_same = |one: &[u8], other: &[u8]| if cfg!(windows) { one.eq_ignore_ascii_case(other) } else { one == other };
    match pattern {
        [start @ .., b'*'] => name.get(..start.len()).is_some_and(|found| is_same(found, start)),
        _ => is_same(name, pattern),
    }
}
