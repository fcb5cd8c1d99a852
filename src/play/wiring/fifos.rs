//! The wiring of a CMS manager: it opens two FIFOs for each of a fixed number of seats.

use std::ffi::OsString;
use std::path::Path;

use super::{Seating, Wiring, activity_on};
use crate::base::error::Result;
use crate::process::{Activity, Child, NativeTree, PipePair};

/// It holds the pipes of each seat.
pub struct Fifos(Vec<PipePair>);

impl Fifos {
    /// Also gives the manager's arguments: for each seat, the FIFO from it and then the FIFO to it.
    pub fn new(folder: &Path, seats: usize) -> Result<(Self, Vec<OsString>)> {
        let (mut all, mut arguments) = (Vec::new(), Vec::new());
        for seat in 0..seats {
            let (pipes, paths) = PipePair::named(folder, seat)?;
            all.push(pipes);
            arguments.extend(paths.map(OsString::from));
        }
        Ok((Self(all), arguments))
    }
}

impl<'a> Wiring<NativeTree<'a>> for Fifos {
    fn next_seat(&mut self, _judge: &mut Child<NativeTree<'a>>, started: usize) -> Result<Seating> {
        Ok(match Seating::fixed(self.0.len(), started) {
            Seating::Start(_) if self.0.len() > 1 => Seating::Start(vec![started.to_string()]),
            seating => seating,
        })
    }

    fn send(&mut self, _judge: &mut Child<NativeTree<'a>>, seat: usize, bytes: &[u8]) {
        self.0[seat].send(bytes);
    }

    fn receive(&mut self, judge: &mut Child<NativeTree<'a>>, seat: usize, bytes: &mut Vec<u8>) {
        // The manager may be opening the FIFO of a seat that has ended, so all are tried.
        self.0.iter_mut().for_each(PipePair::connect);
        if judge.has_ended() {
            self.0[seat].drain();
        }
        self.0[seat].output.take_stdout(bytes);
    }

    fn close(&mut self, _judge: &mut Child<NativeTree<'a>>, seat: usize) {
        self.0[seat].close_input();
    }

    fn has_judge_closed(&self, _judge: &Child<NativeTree<'a>>, seat: usize) -> bool {
        self.0[seat].has_closed_output()
    }

    fn activity(&self, judge: &Child<NativeTree<'a>>) -> Activity {
        activity_on(&self.0, judge)
    }

    fn shares_time_limit(&self) -> bool {
        true
    }

    fn uses_stdout(&self) -> bool {
        false
    }

    fn pipes(&mut self) -> &mut [PipePair] {
        &mut self.0
    }
}
