//! Times `referee solve word --exact` on Mastermind. If `MMSTRAT` names that program, it is timed in turn.
//!
//! With the argument `bulls`, Bulls and Cows is proved as well.

#[path = "../tests/mastermind/mod.rs"]
mod mastermind;

use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};

struct Problem {
    colours: usize,
    repeats: bool,
    rule: &'static str,
    optimum: u32,
    runs: usize,
}

const PEGS: usize = 4;
const PROBLEMS: [Problem; 4] = [
    Problem { colours: 6, repeats: true, rule: "dictionary", optimum: 5625, runs: 9 },
    Problem { colours: 6, repeats: true, rule: "consistent", optimum: 5660, runs: 9 },
    Problem { colours: 7, repeats: true, rule: "dictionary", optimum: 11228, runs: 1 },
    Problem { colours: 10, repeats: false, rule: "dictionary", optimum: 26274, runs: 1 },
];

impl Problem {
    fn name(&self) -> String {
        format!("p{PEGS}c{}{}", self.colours, if self.repeats { 'r' } else { 'n' })
    }

    fn words(&self) -> Vec<String> {
        if self.repeats { mastermind::codes(PEGS, self.colours) } else { mastermind::bulls_and_cows() }
    }

    /// The seconds that a command takes to print the optimum.
    fn time(&self, command: &mut Command) -> Result<f64> {
        let start = Instant::now();
        let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
        let seconds = start.elapsed().as_secs_f64();
        let printed = String::from_utf8_lossy(&output.stdout);
        let is_right = printed.split_whitespace().any(|field| field.parse() == Ok(self.optimum));
        ensure!(output.status.success() && is_right, "{command:?} did not find {}:\n{printed}", self.optimum);
        Ok(seconds)
    }
}

fn main() -> Result<()> {
    let with_bulls = std::env::args().any(|argument| argument == "bulls");
    let folder = tempfile::tempdir()?;
    let dictionary = folder.path().join("words.txt");
    println!("problem  guesses     optimum   referee   mmstrat  ratio");
    for problem in PROBLEMS.iter().filter(|problem| problem.repeats || with_bulls) {
        std::fs::write(&dictionary, problem.words().join("\n"))?;
        let mut referee = Command::new(env!("CARGO_BIN_EXE_referee"));
        referee.args(["solve", "word", "--exact", "--guesses", problem.rule, "--dict"]).arg(&dictionary);
        let peer = std::env::var_os("MMSTRAT").filter(|_| problem.repeats && problem.rule == "dictionary");
        let mut peer = peer.map(Command::new);
        if let Some(peer) = &mut peer {
            peer.args(["-r", &problem.name(), "-s", "optimal", "-S"]);
        }
        let (mut ours, mut theirs) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..problem.runs {
            ours = ours.min(problem.time(&mut referee)?);
            if let Some(peer) = &mut peer {
                theirs = theirs.min(problem.time(peer)?);
            }
        }
        let comparison = peer.map(|_| format!("{theirs:8.3} s {:5.1}x", theirs / ours)).unwrap_or_default();
        println!("{:8} {:11} {:7} {ours:7.3} s{comparison}", problem.name(), problem.rule, problem.optimum);
    }
    Ok(())
}
