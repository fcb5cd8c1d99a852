//! What helps an author to mend and improve a solver.

mod check;
mod compare;
mod crashes;
mod deadlock;
mod deadlock_causes;
mod deadlock_runtimes;
mod dialogue;
mod history;
mod replay;
