//! `referee solve boggle`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::board::Board;
use super::files;
use super::index::Lexicon;
use super::rules::{MIN_LENGTH, RULES, Rules};
use super::search::{Searcher, Total};
use crate::base::error::{Context, Result, ensure};
use crate::base::options::{Definition, Key, Options, from_str};
use crate::base::text;
use crate::games::dictionary::listing;
use crate::games::{WORDS, threads};

/// How many boards a thread takes at a time.
const BATCH: usize = 128;

const BOARD: Key<Board> = Key::new(
    "board",
    "BOARD",
    "List each word of this board with its points. Write it as pers/latg/sine/ters; Qu is one tile",
    from_str,
)
.conflicts_with(&["boards"]);
const BOARDS: Key<String> = Key::path(
    "boards",
    "FILE",
    "Print WORDS POINTS for each line of this file: a board with / between its rows, or a square of letters",
);
const DICT: Key<String> =
    Key::path("dict", "FILE", "A word a line, or Stanford's binary lexicon [default: the embedded English list]");
const JOBS: Key<NonZeroUsize> = Key::new("jobs", "N", "Threads for --boards [default: all cores]", from_str).short('j');
pub const OPTIONS: &[Definition] = &[
    BOARD.definition,
    BOARDS.definition,
    DICT.definition,
    WORDS.definition,
    RULES.definition,
    MIN_LENGTH.definition,
    JOBS.definition,
];

pub fn solve(options: &Options, output: &mut dyn Write) -> Result<()> {
    let (rules, jobs) = (Rules::new(options)?, options.get(&JOBS)?);
    let (board, path) = (options.get(&BOARD)?, options.path(&BOARDS));
    ensure!(board.is_some() || path.is_some(), "give --board BOARD or --boards FILE");
    let lexicon = Lexicon::load(options)?;
    if let Some(board) = board {
        list_words(&lexicon, rules, &rules.adapt(board), output)?;
    }
    if let Some(path) = &path {
        let boards: Vec<Board> =
            listing::load(path, files::parse_boards)?.into_iter().map(|b| rules.adapt(b)).collect();
        let totals = total_all(&lexicon, rules, &boards, threads(jobs)).with_context(|| text::shown_path(path))?;
        totals.iter().try_for_each(|total| writeln!(output, "{} {}", total.words, total.points))?;
    }
    Ok(())
}

fn list_words(lexicon: &Lexicon, rules: Rules, board: &Board, output: &mut dyn Write) -> Result<()> {
    let words = Searcher::new(lexicon, rules).words(board).with_context(|| format!("board {board}"))?;
    let mut words: Vec<&str> = words.into_iter().map(|id| lexicon.word(id)).collect();
    words.sort_unstable();
    let mut total = 0;
    for word in &words {
        let points = rules.points(word.len());
        writeln!(output, "{word} {points}")?;
        total += points as usize;
    }
    output.flush()?;
    // The sum is for a person, so it is not in the output, which has one word on each line.
    log::info!("{}, {}", text::counted(words.len(), "word"), text::counted(total, "point"));
    Ok(())
}

fn total_all(lexicon: &Lexicon, rules: Rules, boards: &[Board], threads: NonZeroUsize) -> Result<Vec<Total>> {
    let mut totals = vec![Total::default(); boards.len()];
    let batches = Mutex::new(boards.chunks(BATCH).zip(totals.chunks_mut(BATCH)));
    let next_batch = || batches.lock().expect("taking a batch cannot panic").next();
    let failed = AtomicBool::new(false);
    let work = || -> Result<()> {
        let mut searcher = Searcher::new(lexicon, rules);
        while let Some((boards, totals)) = next_batch().filter(|_| !failed.load(Ordering::Relaxed)) {
            for (board, total) in boards.iter().zip(totals) {
                let outcome = searcher.total(board).inspect_err(|_| failed.store(true, Ordering::Relaxed));
                *total = outcome.with_context(|| format!("board {board}"))?;
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..threads.get()).map(|_| scope.spawn(work)).collect();
        work()?;
        others.into_iter().try_for_each(|thread| thread.join().expect("a search cannot panic"))
    })?;
    Ok(totals)
}
