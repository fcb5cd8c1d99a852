//! The keepers that start a worker's seats. Each running seat has its own, and it is used again afterwards.

use std::cell::{Cell, RefCell};
use std::ops::{Deref, DerefMut};
use std::path::PathBuf;

use crate::base::error::Result;
use crate::process::{Launcher, Scratch};

/// The keepers of one worker's seats. Drop this value after any error, which kills whatever the keepers have started.
#[derive(Default)]
pub struct Keepers {
    idle: RefCell<Vec<Keeper>>,
    is_past_first_case: Cell<bool>,
}

struct Keeper {
    /// Fields are dropped in order, so this one comes first: the folder must be removed before its keeper ends.
    scratch: Option<Scratch>,
    is_scratch_used: bool,
    launcher: Launcher,
}

/// A keeper that is lent to one seat. It goes back when this is dropped.
pub struct Loan<'a> {
    /// `None` only while this is dropped.
    keeper: Option<Keeper>,
    owner: &'a Keepers,
}

impl Keepers {
    /// Gives an idle keeper or a new one, and an empty scratch folder for the seat.
    pub fn lend(&self) -> Result<(Loan<'_>, PathBuf)> {
        let idle = self.idle.borrow_mut().pop();
        let mut keeper = match idle {
            Some(keeper) => keeper,
            None => Keeper { scratch: None, is_scratch_used: false, launcher: Launcher::new()? },
        };
        keeper.renew_scratch();
        let scratch = keeper.scratch.take().map_or_else(|| keeper.launcher.scratch(), Ok)?;
        let path = scratch.path().into();
        (keeper.scratch, keeper.is_scratch_used) = (Some(scratch), true);
        Ok((Loan { keeper: Some(keeper), owner: self }, path))
    }

    /// Gets rid of the files that the seats have left. Call it after a case.
    pub fn tidy(&self) {
        // After the first case the folder is only removed, because a run of one case needs no other. After each later
        // case it is emptied and kept for the next.
        let is_past_first_case = self.is_past_first_case.replace(true);
        for keeper in self.idle.borrow_mut().iter_mut() {
            if is_past_first_case { keeper.renew_scratch() } else { keeper.scratch = None }
        }
    }
}

impl Keeper {
    /// Empties and renames a used folder, which is quicker than making a new one.
    fn renew_scratch(&mut self) {
        if std::mem::take(&mut self.is_scratch_used) {
            self.scratch = self.scratch.take().and_then(|used| self.launcher.replace_scratch(used).ok());
        }
    }
}

impl Deref for Loan<'_> {
    type Target = Launcher;

    fn deref(&self) -> &Launcher {
        &self.keeper.as_ref().expect("a loan has its keeper").launcher
    }
}

impl DerefMut for Loan<'_> {
    fn deref_mut(&mut self) -> &mut Launcher {
        &mut self.keeper.as_mut().expect("a loan has its keeper").launcher
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        self.owner.idle.borrow_mut().extend(self.keeper.take());
    }
}
