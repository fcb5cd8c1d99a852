//! Runs a test in each layer of the sandbox that this machine offers.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{LazyLock, Mutex};

use crate::common::sources::ran;
use crate::common::{Ran, Workdir, skip};

pub const LAYER_VARIABLE: &str = "REFEREE_SANDBOX_LAYER";

/// One of each set of layers that have the same rules.
const LAYERS: [&str; 8] = [
    "landlock-6",
    "landlock-6-unsupervised",
    "landlock-3",
    "landlock-3-unsupervised",
    "landlock-2",
    "landlock-1",
    "user",
    "user-unsupervised",
];

/// Only the one in the variable, if that is set. It must then work.
pub fn layers() -> impl Iterator<Item = &'static str> {
    static OFFERED: LazyLock<Vec<String>> = LazyLock::new(|| {
        let is_offered = |layer: &&str| {
            let is_offered = kernel_offers(layer);
            if !is_offered {
                skip(&format!("no {layer} layer"));
            }
            is_offered
        };
        let all = |_| LAYERS.into_iter().filter(is_offered).map(String::from).collect();
        std::env::var(LAYER_VARIABLE).map_or_else(all, |only| vec![only])
    });
    OFFERED.iter().map(String::as_str)
}

/// Whether this machine can have any sandbox. If not, says what is skipped.
pub fn has_sandbox() -> bool {
    let is_there = LAYERS.into_iter().any(kernel_offers);
    if !is_there {
        skip("no sandbox in this kernel");
    }
    is_there
}

/// Asks the kernel and never the referee, so that a sandbox that wrongly refuses to work fails its tests.
#[cfg(target_os = "linux")]
fn kernel_offers(layer: &str) -> bool {
    use landlock::{ABI, Access, AccessFs, CompatLevel, Compatible, Ruleset, RulesetAttr, Scope};
    let Some(version) = layer.strip_prefix("landlock-") else { return rustix::process::geteuid().is_root() };
    let abi = ABI::from(version[..1].parse::<i32>().unwrap());
    let strict = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    let rules = strict.handle_access(AccessFs::from_all(abi));
    let rules = if abi >= ABI::V6 { rules.and_then(|rules| rules.scope(Scope::from_all(abi))) } else { rules };
    rules.and_then(Ruleset::create).is_ok()
}

#[cfg(not(target_os = "linux"))]
fn kernel_offers(_layer: &str) -> bool {
    false
}

pub fn has_landlock(layer: &str) -> bool {
    layer.starts_with("landlock")
}

pub fn is_supervised(layer: &str) -> bool {
    !layer.ends_with("unsupervised")
}

impl Workdir {
    /// Open to all users, so that only the sandbox keeps a spare user from its files.
    pub fn open() -> Self {
        let workdir = Self::new();
        fs::set_permissions(workdir.path(".."), fs::Permissions::from_mode(0o755)).unwrap();
        workdir
    }

    /// Holds a program that is compiled once for all test runs, so that a machine without a compiler can be given it.
    pub fn with_program(name: &str, source: &str) -> Self {
        static COMPILING: Mutex<()> = Mutex::new(());
        let mut hasher = DefaultHasher::new();
        source.hash(&mut hasher);
        let program = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("sandbox-{name}-{:x}", hasher.finish()));
        let (workdir, _turn) = (Self::open(), COMPILING.lock().unwrap());
        if !program.exists() {
            let fresh = program.with_extension(std::process::id().to_string());
            let mut compiler = Command::new("cc");
            compiler.args(["-pthread", "-o"]).arg(&fresh).arg(workdir.write("program.c", source));
            assert!(compiler.status().unwrap().success());
            fs::rename(fresh, &program).unwrap();
        }
        // By another process, or a child of another test could hold the copy open for writing.
        assert!(workdir.program("cp").arg(program).arg(name).status().unwrap().success());
        workdir
    }

    /// The one-word game in the sandbox, with the system's own toolchains, which every user can reach.
    pub fn confined(&self, layer: &str, arguments: &[&str]) -> Command {
        let mut command = self.game(&["--sandbox"]);
        command.args(arguments).env(LAYER_VARIABLE, layer);
        if !has_landlock(layer) {
            command.env("PATH", "/usr/local/bin:/usr/bin:/bin");
        }
        command
    }

    pub fn play_in(&self, layer: &str, arguments: &[&str]) -> Ran {
        // Shown if the test fails.
        println!("in {layer}: {arguments:?}");
        ran(&mut self.confined(layer, arguments))
    }
}
