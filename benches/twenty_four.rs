//! Times `referee solve 24` beside the `inrust` crate, on the same hands.
//!
//! Both list every solution as text. The referee's time also includes starting its process and piping its output.

use std::io::{Result, Write};
use std::process::Command;
use std::time::{Duration, Instant};

use inrust::calc24::{Calc24Algo, Rational, calc24_coll};

const TARGET: i32 = 24;
const REPEATS: usize = 5;

/// For each size: low cards, which have the most solutions; high ones; a mixed hand; and one with a pair.
const HANDS: [&[i32]; 8] = [
    &[1, 2, 3, 4, 5, 6],
    &[8, 9, 10, 11, 12, 13],
    &[2, 3, 5, 7, 11, 13],
    &[1, 4, 4, 6, 9, 12],
    &[1, 2, 3, 4, 5, 6, 7],
    &[7, 8, 9, 10, 11, 12, 13],
    &[2, 3, 5, 7, 11, 12, 13],
    &[1, 4, 4, 6, 9, 10, 12],
];

/// The number of solutions, and the shortest time that listing them took.
fn fastest(list: impl Fn() -> usize) -> (usize, Duration) {
    let timed = |_| {
        let start = Instant::now();
        (list(), start.elapsed())
    };
    (0..REPEATS).map(timed).min_by_key(|&(_, time)| time).expect("there are repeats")
}

fn referee(hand: &str) -> usize {
    let arguments = ["solve", "24", "--hand", hand, "--target", &TARGET.to_string()];
    let output = Command::new(env!("CARGO_BIN_EXE_referee")).args(arguments).output().expect("the referee starts");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    memchr::memchr_iter(b'\n', &output.stdout).count()
}

/// The better of its two algorithms that work on subsets.
fn peer(cards: &[i32]) -> (usize, Duration) {
    let numbers: Vec<Rational> = cards.iter().map(|&card| card.into()).collect();
    let runs = [Calc24Algo::DynProg, Calc24Algo::SplitSet]
        .map(|algorithm| fastest(|| calc24_coll(&TARGET.into(), &numbers, algorithm).len()));
    runs.into_iter().min_by_key(|&(_, time)| time).expect("there are algorithms")
}

fn main() -> Result<()> {
    let mut table = std::io::stdout().lock();
    writeln!(
        table,
        "{:<20} {:>9} {:>10} {:>9} {:>10} {:>6}",
        "hand", "solutions", "referee", "solutions", "inrust", "ratio"
    )?;
    for hands in HANDS.chunk_by(|a, b| a.len() == b.len()) {
        let (mut our_total, mut peer_total) = (Duration::ZERO, Duration::ZERO);
        for cards in hands {
            let hand = cards.iter().map(i32::to_string).collect::<Vec<_>>().join(" ");
            let ((our_count, our_time), (peer_count, peer_time)) = (fastest(|| referee(&hand)), peer(cards));
            let ratio = peer_time.div_duration_f64(our_time);
            writeln!(
                table,
                "{hand:<20} {our_count:>9} {our_time:>10.1?} {peer_count:>9} {peer_time:>10.1?} {ratio:>5.1}x"
            )?;
            (our_total, peer_total) = (our_total + our_time, peer_total + peer_time);
        }
        let ratio = peer_total.div_duration_f64(our_total);
        writeln!(table, "{} cards: {ratio:.1} times as fast as inrust\n", hands[0].len())?;
    }
    Ok(())
}
