//! Times `referee solve word --exact` on Mastermind and on Bulls and Cows, with one thread and with two, and checks that
//! both print the same tree. If `MMSTRAT` names that program, it is timed in turn.

#[path = "../tests/common/mastermind.rs"]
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
    Problem { colours: 7, repeats: true, rule: "dictionary", optimum: 11228, runs: 5 },
    Problem { colours: 10, repeats: false, rule: "dictionary", optimum: 26274, runs: 3 },
];

impl Problem {
    fn name(&self) -> String {
        format!("p{PEGS}c{}{}", self.colours, if self.repeats { 'r' } else { 'n' })
    }

    fn words(&self) -> Vec<String> {
        if self.repeats { mastermind::codes(PEGS, self.colours) } else { mastermind::bulls_and_cows() }
    }

    /// The seconds that a command takes to print the optimum, and all that it prints.
    fn time(&self, command: &mut Command) -> Result<(f64, String)> {
        let start = Instant::now();
        let output = command.stdin(Stdio::null()).output().with_context(|| format!("cannot run {command:?}"))?;
        let seconds = start.elapsed().as_secs_f64();
        let printed = String::from_utf8_lossy(&output.stdout).into_owned();
        let is_right = printed.split_whitespace().any(|field| field.parse() == Ok(self.optimum));
        ensure!(output.status.success() && is_right, "{command:?} did not find {}:\n{printed}", self.optimum);
        Ok((seconds, printed))
    }

    /// The best time of `mmstrat`, for Mastermind with any guess. It gets no further run after a second in all.
    fn peer_time(&self) -> Result<Option<f64>> {
        let Some(peer) = std::env::var_os("MMSTRAT").filter(|_| self.repeats && self.rule == "dictionary") else {
            return Ok(None);
        };
        let mut times = Vec::new();
        while times.iter().sum::<f64>() < 1.0 {
            times.push(self.time(Command::new(&peer).args(["-r", &self.name(), "-s", "optimal", "-S"]))?.0);
        }
        Ok(times.into_iter().reduce(f64::min))
    }
}

fn main() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let dictionary = folder.path().join("words.txt");
    println!("problem  guesses     optimum      -j 1      -j 2  ratio    mmstrat  to -j 1");
    for problem in &PROBLEMS {
        std::fs::write(&dictionary, problem.words().join("\n"))?;
        let referee = |jobs| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_referee"));
            command.args(["solve", "word", "--exact", "--tree", "-j", jobs, "--guesses", problem.rule]);
            problem.time(command.arg("--dict").arg(&dictionary))
        };
        let (mut one, mut two) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..problem.runs {
            let (alone, shared) = (referee("1")?, referee("2")?);
            ensure!(alone.1 == shared.1, "two threads printed another tree for {}", problem.name());
            (one, two) = (one.min(alone.0), two.min(shared.0));
        }
        let peer = problem.peer_time()?.map(|peer| format!("{peer:9.3} s {:7.1}x", peer / one)).unwrap_or_default();
        let Problem { rule, optimum, .. } = problem;
        println!("{:8} {rule:11} {optimum:7} {one:7.3} s {two:7.3} s {:5.2}x{peer}", problem.name(), one / two);
    }
    Ok(())
}
