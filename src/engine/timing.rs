//! Plays contestants again only to time them. One case runs at a time and the contestants take turns, so that whatever
//! else the machine does slows them alike.

use std::time::{Duration, Instant};

use super::{Contestant, Environment, PlayOptions};
use crate::base::chance::{self, Chance};
use crate::base::error::{Error, Result};
use crate::base::verdict::Verdict;
use crate::play::Worker;
use crate::process::check_interrupt;
use crate::results::speed::{self, Timings};

/// It takes this many laps to estimate the noise, so they are played even if the time is up.
const LAPS_FOR_AN_INTERVAL: usize = 2;

pub struct Schedule<'a> {
    /// The cases of each lap. After the last lap of this list comes the first again.
    pub laps: Vec<&'a [String]>,
    /// From this many laps on, the timing ends as soon as every pair is settled.
    pub min_laps: usize,
    pub max_laps: usize,
    /// No lap begins after this time.
    pub patience: Duration,
}

/// Gives each contestant's timings, or `None` if the referee failed on a case, whose time then means nothing.
pub fn measure(
    environment: &Environment,
    contestants: &[Contestant],
    schedule: &Schedule,
) -> Result<Option<Vec<Timings>>> {
    let builds = Vec::from_iter(contestants.iter().map(|contestant| environment.build(contestant)));
    let (session, began) = (chance::fresh_seed()?, Instant::now());
    let (mut chance, mut worker) = (Chance::new(session, "turns", 0), Worker::default());
    let mut turns = Vec::from_iter(0..contestants.len());
    let mut laps = vec![Vec::new(); contestants.len()];
    for (lap, cases) in schedule.laps.iter().cycle().take(schedule.max_laps).enumerate() {
        let is_late = lap >= LAPS_FOR_AN_INTERVAL && began.elapsed() > schedule.patience;
        if is_late || (lap >= schedule.min_laps && are_all_settled(&laps)) {
            break;
        }
        laps.iter_mut().for_each(|times| times.push(0.0));
        for case in cases.iter().map(|name| environment.plan.problem.case(name)) {
            // Playing first, or after a certain other contestant, must favour nobody.
            chance.shuffle(&mut turns);
            for &turn in &turns {
                let played = environment.play(&mut worker, &case, &builds[turn], PlayOptions::default());
                check_interrupt()?;
                match played {
                    Ok(result) if result.verdict == Verdict::Je => return Ok(None),
                    Ok(result) => laps[turn][lap] += result.cpu_ms / cases.len() as f64,
                    // It has no program for this part.
                    Err(Error::Program(_)) => {}
                    Err(error) => return Err(error),
                }
            }
        }
    }
    // Whole microseconds read back from JSON exactly as they were written.
    let rounded = |laps: Vec<f64>| laps.into_iter().map(|ms| (ms * 1000.0).round() / 1000.0).collect();
    Ok(Some(laps.into_iter().map(|laps| Timings { session: format!("{session:016x}"), laps: rounded(laps) }).collect()))
}

fn are_all_settled(laps: &[Vec<f64>]) -> bool {
    laps.iter().enumerate().all(|(position, a)| laps[..position].iter().all(|b| speed::is_settled(a, b)))
}
