//! The Landlock rules: which files may be opened, and that no process outside may be inspected or signalled.

use std::ffi::CStr;
use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use landlock::{
    ABI, Access, AccessFs, AccessNet, BitFlags, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use super::{Policy, outermost, real_paths};
use crate::process::Role;

const SYSTEM_PATHS: &[&str] = &[
    "/bin",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/etc/crypto-policies",
    "/etc/pki/tls/openssl.cnf",
    "/etc/ssl/openssl.cnf",
    "/gnu/store",
    "/lib",
    "/lib32",
    "/lib64",
    "/nix/store",
    "/opt",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/sbin",
    "/sys/devices/system/cpu",
    "/sys/kernel/mm/transparent_hugepage",
    "/usr",
];

/// How the entries of `/etc` begin that loaders and toolchains need. Many carry a version in their name.
const SYSTEM_SETTINGS: &[&str] = &["fpc", "java", "ld-musl", "ld.so.", "locale.alias", "localtime", "pypy", "python"];

/// Where runtimes look for their own stack and memory use, and sanitizers for their options.
const OWN_STATE: [&CStr; 6] = [
    c"/proc/self/cmdline",
    c"/proc/self/environ",
    c"/proc/self/maps",
    c"/proc/self/stat",
    c"/proc/self/statm",
    c"/proc/self/status",
];

static SYSTEM: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    let settings = Path::new("/etc").read_dir().into_iter().flatten().flatten().filter(|entry| {
        SYSTEM_SETTINGS.iter().any(|start| entry.file_name().as_encoded_bytes().starts_with(start.as_bytes()))
    });
    outermost(real_paths(SYSTEM_PATHS.iter().map(PathBuf::from).chain(settings.map(|entry| entry.path()))))
});

/// Rules that allow nothing. Fails on a kernel that could enforce only some of them.
fn empty_ruleset(abi: ABI) -> Result<RulesetCreated, RulesetError> {
    let mut rules = Ruleset::default().set_compatibility(CompatLevel::HardRequirement);
    rules = rules.handle_access(AccessFs::from_all(abi))?;
    if abi >= ABI::V4 {
        rules = rules.handle_access(AccessNet::from_all(abi))?;
    }
    if abi >= ABI::V6 {
        rules = rules.scope(Scope::from_all(abi))?;
    }
    rules.create()
}

pub fn ruleset(policy: &Policy, abi: u8, role: Role) -> io::Result<RulesetCreated> {
    let abi = ABI::from(i32::from(abi));
    let mut rules = empty_ruleset(abi).map_err(|_| io::Error::other("the kernel does not offer it"))?;
    let hidden = real_paths(&policy.hidden);
    for path in SYSTEM.iter().filter(|path| !hidden.contains(path)).chain(&real_paths(&policy.readable)) {
        allow_reading(&mut rules, path, &hidden)?;
    }
    let known = AccessFs::from_all(abi);
    allow(&mut rules, locate(c"/dev/null")?, known & (AccessFs::ReadFile | AccessFs::WriteFile | AccessFs::Truncate))?;
    let mut denied = AccessFs::MakeBlock | AccessFs::MakeChar | AccessFs::MakeSock | AccessFs::IoctlDev;
    if !role.may_run_own_programs() {
        denied |= AccessFs::Execute;
    }
    for folder in &policy.writable {
        allow(&mut rules, locate(folder.canonicalize()?)?, known & !denied)?;
    }
    Ok(rules)
}

/// Restricts the calling process. Runs after `fork`, so it must not allocate.
pub fn enforce(mut rules: RulesetCreated) -> io::Result<()> {
    for file in OWN_STATE.into_iter().filter_map(|path| locate(path).ok()) {
        allow(&mut rules, file, AccessFs::ReadFile.into())?;
    }
    rules.restrict_self().map(drop).map_err(|_| io::Error::last_os_error())
}

/// Landlock can only allow, so a folder with something hidden in it is allowed entry by entry.
fn allow_reading(rules: &mut RulesetCreated, path: &Path, hidden: &[PathBuf]) -> io::Result<()> {
    let inside: Vec<_> = hidden.iter().filter(|&secret| secret != path && secret.starts_with(path)).collect();
    if !inside.is_empty() {
        // The right to list a folder holds for all folders below it.
        if inside.iter().all(|secret| secret.is_file()) {
            allow(rules, locate(path)?, AccessFs::ReadDir.into())?;
        }
        let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        return entries
            .filter(|entry| !hidden.contains(entry))
            .try_for_each(|entry| allow_reading(rules, &entry, hidden));
    }
    let place = match locate(path) {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied) => {
            return Ok(());
        }
        place => place?,
    };
    match FileType::from_raw_mode(rustix::fs::fstat(&place)?.st_mode) {
        FileType::Directory => allow(rules, place, AccessFs::from_read(ABI::V1)),
        // A link needs no rule, because Landlock checks the file that it leads to.
        FileType::Symlink => Ok(()),
        _ => allow(rules, place, AccessFs::ReadFile | AccessFs::Execute),
    }
}

fn allow(rules: &mut RulesetCreated, place: OwnedFd, access: BitFlags<AccessFs>) -> io::Result<()> {
    rules.add_rule(PathBeneath::new(place, access)).map(drop).map_err(|_| io::ErrorKind::InvalidInput.into())
}

fn locate(path: impl rustix::path::Arg) -> io::Result<OwnedFd> {
    Ok(rustix::fs::open(path, OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC, Mode::empty())?)
}
