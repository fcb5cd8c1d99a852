//! `referee solve boggle`.

use std::io::Write;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use clap::Args;

use super::board::Board;
use super::files;
use super::index::Lexicon;
use super::rules::{RuleOptions, Rules};
use super::search::{Searcher, Total};
use crate::dictionary::listing;
use crate::error::{Context, Result};
use crate::text;

/// The boards that a thread takes at a time.
const SHARE: usize = 128;

#[derive(Args)]
pub struct SolveOptions {
    /// List each word of this board with its points. Write it as pers/latg/sine/ters; Qu is one tile
    #[arg(long, value_name = "BOARD", required_unless_present = "boards", conflicts_with = "boards")]
    board: Option<Board>,

    /// Print WORDS POINTS for each line of this file: a board with / between its rows, or a square of letters
    #[arg(long, value_name = "FILE")]
    boards: Option<PathBuf>,

    /// A word a line, or Stanford's binary lexicon [default: the embedded English list]
    #[arg(long, value_name = "FILE")]
    dict: Option<PathBuf>,

    #[command(flatten)]
    rules: RuleOptions,

    /// Threads for --boards [default: all cores]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

pub fn solve(options: &SolveOptions, output: &mut dyn Write) -> Result<()> {
    let rules = options.rules.rules();
    let lexicon = Lexicon::load(options.dict.as_deref())?;
    if let Some(board) = &options.board {
        list_words(&lexicon, rules, &rules.lay(board.clone()), output)?;
    }
    if let Some(path) = &options.boards {
        let boards: Vec<Board> = listing::load(path, files::parse_boards)?.into_iter().map(|b| rules.lay(b)).collect();
        let cores = std::thread::available_parallelism().unwrap_or(NonZeroUsize::MIN);
        let threads = options.jobs.map_or(cores, |jobs| jobs.min(cores));
        let totals = total_all(&lexicon, rules, &boards, threads).with_context(|| text::shown_path(path))?;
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
    // The sum is for a person; stdout stays one word a line.
    let _ = writeln!(std::io::stderr(), "{}, {}", text::counted(words.len(), "word"), text::counted(total, "point"));
    Ok(())
}

fn total_all(lexicon: &Lexicon, rules: Rules, boards: &[Board], threads: NonZeroUsize) -> Result<Vec<Total>> {
    let mut totals = vec![Total::default(); boards.len()];
    let shares = Mutex::new(boards.chunks(SHARE).zip(totals.chunks_mut(SHARE)));
    let next_share = || shares.lock().expect("taking a share cannot panic").next();
    let failed = AtomicBool::new(false);
    let work = || -> Result<()> {
        let mut searcher = Searcher::new(lexicon, rules);
        while let Some((boards, totals)) = next_share().filter(|_| !failed.load(Ordering::Relaxed)) {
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
