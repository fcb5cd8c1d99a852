//! Hands out tasks so that each worker keeps to a sequence of its own for as long as there is one.
//!
//! A package may skip a submission's cases after its first failure. A second worker on that submission would already be
//! playing the next case, for nothing.

use std::collections::VecDeque;
use std::sync::Mutex;

pub struct Queue<Task>(Mutex<Sequences<Task>>);

struct Sequences<Task> {
    all: Vec<VecDeque<Task>>,
    /// How many of them a worker has begun.
    begun: usize,
}

impl<Task: Copy> Queue<Task> {
    /// Each sequence must hold at least one task.
    pub fn new<'a>(sequences: impl Iterator<Item = &'a [Task]>) -> Self
    where
        Task: 'a,
    {
        let all = sequences.map(|tasks| tasks.iter().copied().collect()).collect();
        Self(Mutex::new(Sequences { all, begun: 0 }))
    }

    /// `own` is the worker's sequence. When that is empty, the worker begins a new one, or else helps with the longest.
    pub fn take(&self, own: &mut Option<usize>) -> Option<Task> {
        let Sequences { all, begun } = &mut *self.0.lock().expect("no task runs under the lock");
        if own.is_none_or(|own| all[own].is_empty()) {
            if *begun < all.len() {
                *own = Some(*begun);
                *begun += 1;
            } else {
                *own = (0..all.len()).max_by_key(|&other| all[other].len());
            }
        }
        all[(*own)?].pop_front()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn workers_share_a_sequence_only_when_none_is_left() {
        let queue = Queue::new([&[1, 2, 3, 4][..], &[11], &[21, 22]].into_iter());
        let mut workers = [None, None];
        let taken = [0, 1, 1, 0, 1, 1, 0].map(|worker| queue.take(&mut workers[worker]).unwrap());
        assert_eq!(taken, [1, 11, 21, 2, 22, 3, 4]);
        assert_eq!(queue.take(&mut workers[1]), None);
    }
}
