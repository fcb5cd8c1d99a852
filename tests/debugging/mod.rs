//! What helps an author to mend and improve a solver.

mod by_hand;
mod check;
mod compare;
mod crashes;
mod deadlock;
mod deadlock_causes;
mod deadlock_runtimes;
mod dialogue;
mod history;
mod replay;
mod replay_interactor;
mod sample;
