//! Chooses the layer by trying each. A kernel's version tells too little, and a container may refuse what it offers.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use super::{Confinement, Isolation, Layer, Policy, spare_user, test_shell};
use crate::base::error::{Error, Result, bad_input, bail, ensure};
use crate::base::text::{escaped, excerpt};
use crate::process::linux::{hide_command_line, refuse_secrets_in_wrappers};
use crate::process::{Launch, Limits, Role};

/// Names a layer to use in place of the best, so that one kernel can test them all.
const LAYER_VARIABLE: &str = "REFEREE_SANDBOX_LAYER";

static CHOSEN: OnceLock<Layer> = OnceLock::new();

/// The layer that [`check`] chose.
pub fn chosen_layer() -> Option<Layer> {
    CHOSEN.get().copied()
}

/// Chooses the best layer that works here and can keep `hidden` from a submission, or says what would make one work.
pub fn check(hidden: &[PathBuf]) -> Result<Layer> {
    let layer = chosen_layer().map_or_else(best_layer, Ok)?;
    CHOSEN.get_or_init(|| layer);
    if layer.isolation == Isolation::SpareUser {
        // Every user can read any command line, and only Landlock prevents that.
        hide_command_line();
        refuse_secrets_in_wrappers()?;
        spare_user::check_hidden(hidden)?;
        try_layer(layer, hidden)?;
    }
    Ok(layer)
}

fn best_layer() -> Result<Layer> {
    let wanted = std::env::var(LAYER_VARIABLE).ok().filter(|name| !name.is_empty());
    let is_wanted = |layer: &Layer| {
        let name = layer.to_string();
        wanted.as_ref().is_none_or(|wanted| name == *wanted || name.strip_suffix("-unsupervised") == Some(wanted))
    };
    let (mut without_landlock, mut without_user) = (None, None);
    for layer in Layer::all().filter(is_wanted) {
        match (try_layer(layer, &[]), layer.isolation) {
            (Ok(()), _) => return Ok(layer),
            (Err(error @ (Error::Interrupted | Error::Machine(_))), _) => return Err(error),
            (Err(error), Isolation::Landlock { .. }) => without_landlock = Some(error),
            (Err(error), Isolation::SpareUser) => without_user = Some(error),
        }
    }
    match (without_landlock, without_user) {
        (Some(landlock), Some(user)) => bail!(
            "it needs Linux 5.13 or later with `landlock` in the boot option `lsm=`, or else to be run as root, for \
             example in a container\n  with Landlock: {landlock}\n  with spare users: {user}"
        ),
        (Some(error), None) | (None, Some(error)) => Err(error.context(format!("the layer in {LAYER_VARIABLE}"))),
        (None, None) => bail!(
            "{LAYER_VARIABLE} is \"{}\"; give landlock-1 to landlock-6 or user, with or without -unsupervised",
            escaped(wanted.unwrap_or_default())
        ),
    }
}

/// Runs an empty shell command in the layer.
fn try_layer(layer: Layer, hidden: &[PathBuf]) -> Result<()> {
    let policy = Policy { readable: Vec::new(), writable: Vec::new(), hidden: hidden.to_vec() };
    let launch = Launch {
        role: Role::Tool,
        argv: ["/bin/sh", "-c", ":"].map(Into::into).into(),
        env: Vec::new(),
        directory: None,
        limits: Limits { cpu: Duration::ZERO, wall: Duration::ZERO, memory_kib: 0 },
        sandbox: None,
    };
    let (mut confinement, mut command) = Confinement::new(&launch, &policy, layer).map_err(unavailable)?;
    let shell = test_shell::start(command.current_dir("/")).map_err(unavailable)?;
    let supervision = confinement.started(shell.id());
    let answer = shell.finish().map_err(|error| match error {
        // A machine that is too busy to answer must not get a weaker layer either.
        Error::Input(cause) => Error::Machine(format!("a shell in the sandbox: {cause}")),
        other => other,
    })?;
    supervision.map_err(unavailable)?;
    ensure!(answer.status.success(), "a shell fails in the sandbox ({}): {}", answer.status, excerpt(&answer.output));
    Ok(())
}

/// A machine that is short of something for a moment must not be taken for one that needs a weaker layer.
fn unavailable(error: std::io::Error) -> Error {
    match error.raw_os_error() {
        Some(libc::EAGAIN | libc::ENOMEM | libc::EMFILE | libc::ENFILE) => {
            Error::Machine(format!("cannot start a process: {error}"))
        }
        _ => bad_input!("{error}"),
    }
}
