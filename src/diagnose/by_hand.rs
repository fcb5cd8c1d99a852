//! Lets a person take the solver's place against an interactor or a sample.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::relay::{self, Event, Order};
use crate::base::error::Result;
use crate::base::text;
use crate::play::transcript::split_seat;
use crate::problem::Case;
use crate::results::CaseResult;

/// In effect, there is no time limit.
const TIME_LIMIT: Duration = Duration::from_secs(7 * 24 * 3600);
/// If a line is typed for a seat that is not running, we wait this long for that seat to start.
const START_UP: Duration = Duration::from_secs(5);

/// What the person is to be shown.
pub enum Shown<'a> {
    /// A line of the dialogue, which is safe to print. It starts with `<` or `>`, or is `---` between passes.
    Line(&'a str),
    /// The judge has started a further process of the solver, which has this number.
    AnotherProcess(usize),
    /// The judge will send no more to one of the processes.
    InputEnded,
}

/// The seats that take typed lines. The thread that plays adds them, and the thread that reads the lines ends them.
#[derive(Default)]
struct Seats {
    /// For each seat that has started, the file from which its relay reads what to do. It is `None` once the person has
    /// ended that seat.
    orders: Mutex<BTreeMap<usize, Option<File>>>,
    has_changed: Condvar,
}

/// Plays a case with the lines of `typed`. A line goes to the running process with the lowest number, unless it starts
/// with a process's number, as in `1> `. The end of the input, or `:quit`, makes that process exit.
pub fn play_by_hand(
    case: &Case,
    typed: impl BufRead + Send + 'static,
    show: &dyn Fn(Shown) -> io::Result<()>,
) -> Result<CaseResult> {
    let seats = Arc::new(Seats::default());
    let for_thread = Arc::clone(&seats);
    // It is never joined, because the judge may end the case while it waits for a line.
    std::thread::Builder::new().spawn(move || {
        if let Err(error) = for_thread.pass_on(typed) {
            log::warn!("cannot pass your lines on: {error}; press Ctrl-C");
        }
    })?;
    relay::play(case, TIME_LIMIT, None, &|event| match event {
        Event::Started { seat, mut orders } => {
            orders.write_all(&Order::ReadAll.encode())?;
            let is_restart = seats.lock().insert(seat, Some(orders)).is_some();
            seats.has_changed.notify_all();
            if seat > 0 || is_restart { show(Shown::AnotherProcess(seat)) } else { Ok(()) }
        }
        Event::InputEnded => show(Shown::InputEnded),
        Event::Line(line) => show(Shown::Line(line)),
    })
}

type Orders<'a> = MutexGuard<'a, BTreeMap<usize, Option<File>>>;

impl Seats {
    fn lock(&self) -> Orders<'_> {
        self.orders.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Sends each typed line to its seat. It keeps reading after Ctrl-D, because at a terminal the person can go on to
    /// type for the next process.
    fn pass_on(&self, mut typed: impl BufRead) -> io::Result<()> {
        loop {
            let mut line = Vec::new();
            let has_ended = typed.read_until(b'\n', &mut line)? == 0;
            let line = text::decode(&line);
            let line = line.trim_end_matches(['\n', '\r']);
            let (seat, line) = match split_seat(line) {
                (seat, rest) if rest.len() < line.len() && rest.starts_with("> ") => (Some(seat), &rest[2..]),
                _ => (None, line),
            };
            let is_exit = has_ended || [":quit", ":q"].contains(&line.trim().to_lowercase().as_str());
            self.send(seat, if is_exit { Order::Exit } else { Order::Write(line.as_bytes()) })?;
        }
    }

    fn send(&self, seat: Option<usize>, order: Order) -> io::Result<()> {
        let mut orders = self.lock();
        let seat = match seat {
            Some(seat) => {
                let is_absent = |orders: &mut BTreeMap<_, Option<File>>| orders.get(&seat).is_none_or(Option::is_none);
                let waited = self.has_changed.wait_timeout_while(orders, START_UP, is_absent);
                orders = waited.unwrap_or_else(PoisonError::into_inner).0;
                seat
            }
            None => loop {
                // Seats that start together may report in any order, so a gap in the numbers is waited for.
                if let Some(seat) = (0..).map_while(|seat| orders.get(&seat)).position(Option::is_some) {
                    break seat;
                }
                orders = self.has_changed.wait(orders).unwrap_or_else(PoisonError::into_inner);
            },
        };
        let Some(Some(file)) = orders.get_mut(&seat) else {
            log::warn!("process {seat} is not running, so that line was not sent");
            return Ok(());
        };
        file.write_all(&order.encode())?;
        if let Order::Exit = order {
            orders.insert(seat, None);
        }
        Ok(())
    }
}
