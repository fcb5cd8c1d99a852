//! Waits on the pipes of any number of process trees, and moves their bytes.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::Errno;

use super::{NativeTree, PipePair};
use crate::base::error::{OrMachine, Result};
use crate::process::meter::SAMPLE_INTERVAL;

/// How long we keep trying to read before we sleep. A quick reply comes sooner than the kernel could wake us.
const SPIN: Duration = Duration::from_micros(50);
/// After a spin that found nothing, we do not spin again for this many times its length.
const BACK_OFF: u32 = 10;
/// An unbuffered program writes a long line word by word. After this many pieces we let more gather between reads,
/// since waking us costs the writer more than the write does.
const MANY_PIECES: u32 = 8;
const GATHERING: Duration = Duration::from_micros(200);

/// What a descriptor carries. Input and output are meant as the child sees them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Input,
    Output,
    Stderr,
    /// The keeper's report that the tree has ended.
    Keeper,
}

/// Something to wait on.
pub(super) enum Source<'s, 'launcher> {
    Tree(&'s mut NativeTree<'launcher>),
    Pipes(&'s mut PipePair),
}

/// A list of sources that can be walked several times, so that a wait does not have to collect them.
pub(super) trait Sources<'launcher> {
    fn each<'s>(&'s mut self) -> impl Iterator<Item = Source<'s, 'launcher>>
    where
        'launcher: 's;
}

impl Source<'_, '_> {
    fn pipes(&self) -> &PipePair {
        match self {
            Self::Tree(tree) => &tree.pipes,
            Self::Pipes(pipes) => pipes,
        }
    }

    fn read(&mut self) -> bool {
        match self {
            Self::Tree(tree) => tree.read_stdout(),
            Self::Pipes(pipes) => pipes.read(),
        }
    }

    fn serve(self, channel: Channel) -> Result<()> {
        match self {
            Self::Tree(tree) => return tree.serve(channel),
            Self::Pipes(pipes) if channel == Channel::Input => pipes.write(),
            Self::Pipes(pipes) => _ = pipes.read(),
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
pub struct Waiter {
    next_spin: Instant,
    next_poll: Instant,
}

impl Waiter {
    pub fn new() -> Self {
        let now = Instant::now();
        Self { next_spin: now, next_poll: now }
    }

    /// Moves bytes to and from the sources. Returns when something has happened, or at the deadline.
    pub(super) fn wait<'launcher>(&mut self, sources: &mut impl Sources<'launcher>, deadline: Instant) -> Result<()> {
        if sources.each().any(|source| source.pipes().line_pieces >= MANY_PIECES) {
            std::thread::sleep(GATHERING);
        } else if self.spin(sources) {
            return Ok(());
        }
        let (now, mut deadline) = (Instant::now(), deadline);
        for source in sources.each() {
            if let Source::Tree(tree) = source {
                deadline = tree.stderr.end_of_pause(now).map_or(deadline, |end| end.min(deadline));
            }
        }
        let (mut channels, mut events) = (Vec::with_capacity(8), Vec::with_capacity(8));
        for (index, source) in sources.each().enumerate() {
            let mut add = |(channel, pipe)| {
                let flags = if channel == Channel::Input { PollFlags::OUT } else { PollFlags::IN };
                channels.push((index, channel));
                events.push(PollFd::from_borrowed_fd(pipe, flags));
            };
            match source {
                Source::Tree(tree) => NativeTree::interests(tree).for_each(&mut add),
                Source::Pipes(pipes) => PipePair::interests(pipes).for_each(&mut add),
            }
        }
        let timeout = deadline.saturating_duration_since(now);
        match poll(&mut events, Some(&Timespec::try_from(timeout).or_machine("cannot wait")?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(error) => return Err(error).or_machine("cannot wait for the contestant"),
        }
        let mut is_ready = events.iter().map(|event| !event.revents().is_empty());
        channels.retain(|_| is_ready.next() == Some(true));

        self.next_poll = Instant::now() + SAMPLE_INTERVAL / 2;
        channels
            .into_iter()
            .try_for_each(|(index, channel)| sources.each().nth(index).map_or(Ok(()), |it| it.serve(channel)))
    }

    /// Tries to read output without sleeping, and tells whether any came. It gives up at once when a poll is due,
    /// because only a poll serves stdin, stderr and the keeper.
    ///
    /// This pays even when no core is free, since a yield and a read cost less than a sleep in `poll`.
    fn spin<'launcher>(&mut self, sources: &mut impl Sources<'launcher>) -> bool {
        let began = Instant::now();
        if began < self.next_spin || began > self.next_poll {
            return false;
        }
        let may_any_write_next = sources.each().all(|source| !source.pipes().has_turn);
        // The output of joined programs is not ours to read.
        if may_any_write_next && sources.each().any(|source| source.pipes().is_joined) {
            return false;
        }
        let mut read =
            || sources.each().any(|mut source| (source.pipes().has_turn || may_any_write_next) && source.read());
        if read() {
            return true;
        }
        loop {
            // The child may be waiting for this very core.
            std::thread::yield_now();
            let (has_output, spent) = (read(), began.elapsed());
            if spent > SPIN {
                self.next_spin = began + spent * BACK_OFF;
            }
            if has_output || spent > SPIN {
                return has_output;
            }
        }
    }
}
