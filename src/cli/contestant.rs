//! `referee contestant`: plays as the reference contestant on stdin and stdout. The judge's first line says which game.

use super::Status;
use crate::base::error::{Context, Result, ensure};
use crate::base::text;
use crate::games;
use crate::games::protocol::{self, Wire};

pub fn run() -> Result<Status> {
    let mut wire = Wire::new(std::io::stdin().lock(), std::io::stdout().lock());
    let greeting = wire.expect("GAME")?;
    let (name, version): (String, u32) = (greeting.get(0)?, greeting.get(1)?);
    let game = games::named(&name).with_context(|| format!("there is no game \"{}\"", text::excerpt(&name)))?;
    ensure!(version == protocol::VERSION, "protocol version {version} needs a newer contestant");
    (game.reference)(&mut wire)?;
    Ok(Status::Passed)
}
