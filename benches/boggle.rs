//! Times `referee solve boggle --boards` against a trie of 26 pointers a node, each from its files to its output.
//!
//!     cargo bench --bench boggle [-- DICTIONARY [BOARDS]]
//!
//! DICTIONARY has a word a line in lower case, and BOARDS has the 16 letters of a 4x4 board a line. Without them,
//! it takes the embedded word list and 20,000 boards of letters drawn from that list.

use std::cell::Cell;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

const BOARDS: usize = 20_000;
const REPEATS: usize = 7;

fn main() -> Result<()> {
    let mut paths = std::env::args_os().skip(1).filter(|argument| argument != "--bench").map(PathBuf::from);
    let dictionary =
        paths.next().unwrap_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/games/dictionary/lists/large.txt"));
    let scratch = tempfile::NamedTempFile::new()?;
    let boards = match paths.next() {
        Some(path) => path,
        None => std::fs::write(&scratch, draw_boards(&dictionary)?).map(|()| scratch.path().into())?,
    };

    let cores = std::thread::available_parallelism()?.get();
    let expected = baseline(&dictionary, &boards)?;
    let contenders: [(String, &dyn Fn() -> Result<String>); 3] = [
        ("26-pointer trie".into(), &|| baseline(&dictionary, &boards)),
        ("referee -j 1".into(), &|| referee(&dictionary, &boards, 1)),
        (format!("referee -j {cores}"), &|| referee(&dictionary, &boards, cores)),
    ];
    let mut best = [Duration::MAX; 3];
    // Taking turns spreads any other load on the machine over all contenders.
    for _ in 0..REPEATS {
        for ((name, run), best) in contenders.iter().zip(&mut best) {
            let start = Instant::now();
            let output = run()?;
            *best = start.elapsed().min(*best);
            ensure!(output == expected, "{name} and the baseline disagree");
        }
    }
    let count = expected.lines().count();
    println!("{count} boards, hasbro rules, best of {REPEATS}, loading included");
    for ((name, _), time) in contenders.iter().zip(best) {
        let (rate, ratio) = (count as f64 / time.as_secs_f64(), best[0].div_duration_f64(time));
        println!("{name:16} {:6} ms {rate:8.0} boards/s {ratio:5.1}x", time.as_millis());
    }
    Ok(())
}

fn draw_boards(dictionary: &Path) -> Result<String> {
    let letters: Vec<char> = std::fs::read_to_string(dictionary)?.chars().filter(char::is_ascii_lowercase).collect();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut board = || (0..16).map(|_| letters[random.random_range(0..letters.len())]).collect::<String>() + "\n";
    Ok((0..BOARDS).map(|_| board()).collect())
}

fn referee(dictionary: &Path, boards: &Path, threads: usize) -> Result<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
    command.args(["solve", "boggle", "--rules", "hasbro", "-j", &threads.to_string()]);
    let output = command.arg("--dict").arg(dictionary).arg("--boards").arg(boards).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

#[derive(Default)]
struct Trie {
    children: [Option<Box<Trie>>; 26],
    /// 0 unless a word ends here.
    points: u32,
    /// The last board on which the word was found.
    stamp: Cell<u32>,
}

impl Trie {
    /// The letter q stands for the tile qu, so a word with another q is left out.
    fn insert(&mut self, word: &str) {
        if word.len() < 3 || word.split('q').skip(1).any(|after| !after.starts_with('u')) {
            return;
        }
        let (mut node, mut letters) = (self, word.bytes());
        while let Some(letter) = letters.next() {
            node = node.children[usize::from(letter - b'a')].get_or_insert_default();
            if letter == b'q' {
                letters.next();
            }
        }
        node.points = [1, 1, 2, 3, 5, 11][word.len().min(8) - 3];
    }
}

#[derive(Default)]
struct Search {
    neighbours: [u16; 16],
    tiles: [u8; 16],
    stamp: u32,
    words: u32,
    points: u32,
}

impl Search {
    fn visit(&mut self, node: &Trie, mut onward: u16, used: u16) {
        if node.points > 0 && node.stamp.replace(self.stamp) != self.stamp {
            self.words += 1;
            self.points += node.points;
        }
        while onward != 0 {
            let cell = onward.trailing_zeros() as usize;
            onward &= onward - 1;
            if let Some(child) = &node.children[usize::from(self.tiles[cell])] {
                self.visit(child, self.neighbours[cell] & !used, used | 1 << cell);
            }
        }
    }
}

fn baseline(dictionary: &Path, boards: &Path) -> Result<String> {
    // Never freed, like the memory of a process that exits.
    let trie = Box::leak(Box::<Trie>::default());
    std::fs::read_to_string(dictionary)?.lines().for_each(|word| trie.insert(word));
    let touch = |a: usize, b: usize| a != b && (a / 4).abs_diff(b / 4) <= 1 && (a % 4).abs_diff(b % 4) <= 1;
    let neighbours = std::array::from_fn(|a| (0..16).filter(|&b| touch(a, b)).map(|b| 1 << b).sum());
    let mut output = String::new();
    for (stamp, line) in (1..).zip(std::fs::read_to_string(boards)?.lines()) {
        let tiles = <[u8; 16]>::try_from(line.as_bytes())?.map(|letter| letter - b'a');
        let mut search = Search { neighbours, tiles, stamp, ..Search::default() };
        search.visit(trie, u16::MAX, 0);
        writeln!(output, "{} {}", search.words, search.points)?;
    }
    Ok(output)
}
