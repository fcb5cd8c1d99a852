//! What the referee itself costs, beside a bare loop over blocking pipes.
//!
//!     cargo bench --bench overhead [-- exchange|run|cases|class|deadlock|memory]
//!
//! Needs a C compiler; `deadlock` needs g++, rustc and python3, and `memory` needs GNU time.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use tempfile::TempDir;

const REFEREE: &str = env!("CARGO_BIN_EXE_referee");
const GAME: &str = "--game word --dict words.txt --secrets double";
const EXCHANGES: u32 = 100_000;
const CASES: u32 = 1000;

struct Bench(TempDir);

type Section = fn(&Bench) -> Result<()>;

fn main() -> Result<()> {
    let bench = Bench::new()?;
    let wanted: Vec<String> = std::env::args().skip(1).filter(|argument| argument != "--bench").collect();
    let sections: [(&str, Section); 6] = [
        ("exchange", exchange),
        ("run", run),
        ("cases", cases),
        ("class", class),
        ("deadlock", deadlock),
        ("memory", memory),
    ];
    let chosen = sections.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|wanted| wanted == name));
    chosen.into_iter().try_for_each(|(_, section)| section(&bench))
}

impl Bench {
    fn new() -> Result<Self> {
        let bench = Self(TempDir::new()?);
        bench.write("words.txt", "host\ndouble\n")?;
        bench.write("tests/1.in", "")?;
        bench.write("solver.c", include_str!("programs/solver.c"))?;
        bench.write("bare.c", include_str!("programs/bare.c"))?;
        for build in ["-o solver solver.c", "-o bare bare.c", "-DINTERACTOR -o interactor bare.c"] {
            bench.time(&format!("cc -O2 {build}"), 0)?;
        }
        Ok(bench)
    }

    fn write(&self, name: &str, content: &str) -> Result<()> {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
        Ok(fs::write(path, content)?)
    }

    /// Runs a command, in which `referee` is the binary under test, and which must end with this status.
    fn time(&self, line: &str, status: i32) -> Result<Duration> {
        let words = shell_words::split(line)?;
        let words: Vec<&str> = words.iter().map(|word| if word == "referee" { REFEREE } else { word }).collect();
        let mut command = Command::new(words[0]);
        // Cargo's library path would slow the start of every program.
        command.args(&words[1..]).current_dir(&self.0).stdout(Stdio::null()).env_remove("LD_LIBRARY_PATH");
        let started = Instant::now();
        let ended = command.env_remove("PYTHONUNBUFFERED").status()?;
        ensure!(ended.code() == Some(status), "{line}: {ended}");
        Ok(started.elapsed())
    }

    /// Prints each command's median over `units`, and its ratio to the first. They take turns, to share any noise.
    fn compare(&self, title: &str, repeats: usize, units: u32, commands: &[(&str, String)]) -> Result<()> {
        let mut times = vec![Vec::new(); commands.len()];
        for _ in 0..repeats {
            for ((_, command), times) in commands.iter().zip(&mut times) {
                times.push(self.time(command, 0)?);
            }
        }
        println!("{title}, median of {repeats}");
        let medians: Vec<Duration> = times.into_iter().map(median).collect();
        for ((name, _), time) in commands.iter().zip(&medians) {
            println!("  {name:28} {:>9.2?} {:5.2}x", *time / units, time.div_duration_f64(medians[0]));
        }
        Ok(())
    }

    /// The time, and the peak resident memory in MiB of the largest process.
    fn time_and_memory(&self, line: &str) -> Result<(Duration, f64)> {
        let time = self.time(&format!("time -f %M -o peak {line}"), 0)?;
        Ok((time, fs::read_to_string(self.0.path().join("peak"))?.trim().parse::<f64>()? / 1024.0))
    }
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn exchange(bench: &Bench) -> Result<()> {
    let rest = format!("--time-limit 60s --transcript kept ./solver {EXCHANGES}");
    let commands = [
        ("bare pipes", format!("./bare ./solver {EXCHANGES}")),
        ("with a transcript", format!("referee {GAME} --max-misses {EXCHANGES} {rest}")),
        (
            "interactor, transcript",
            format!("referee --interactor ./interactor --convention kattis --tests tests {rest}"),
        ),
    ];
    bench.compare("one exchange", 5, EXCHANGES, &commands)?;
    if cfg!(target_os = "linux") {
        bench.compare(
            "one exchange on one core",
            5,
            EXCHANGES,
            &commands.map(|(name, line)| (name, format!("taskset -c 0 {line}"))),
        )?;
    }
    Ok(())
}

fn run(bench: &Bench) -> Result<()> {
    let commands = [("bare loop", "./bare ./solver 0".into()), ("referee", format!("referee {GAME} ./solver 0"))];
    bench.compare("a whole near-empty run", 301, 1, &commands)
}

fn cases(bench: &Bench) -> Result<()> {
    for jobs in [1, 2] {
        let referee = format!("referee {GAME} --cases {CASES} -j {jobs}");
        let commands = [
            (
                "bare loop under xargs",
                format!("sh -c 'yes 0 | head -n {CASES} | xargs -n 1 -P {jobs} ./bare ./solver'"),
            ),
            ("referee", format!("{referee} ./solver 0")),
            ("referee --sandbox", format!("{referee} --sandbox ./solver 0")),
        ];
        bench.compare(&format!("one of {CASES} near-empty cases at -j {jobs}"), 3, CASES, &commands)?;
    }
    Ok(())
}

fn class(bench: &Bench) -> Result<()> {
    println!("grade, 6 near-empty cases a submission, sandboxed");
    bench.write("winner.c", "#include <stdio.h>\nint main(void) { puts(\"GUESS double\"); }")?;
    bench.time("cc -o winner winner.c", 0)?;
    for size in [200, 2000] {
        let class = bench.0.path().join(format!("class{size}"));
        fs::create_dir(&class)?;
        (0..size).try_for_each(|number| {
            fs::copy(bench.0.path().join("winner"), class.join(format!("s{number}"))).map(drop)
        })?;
        let (time, mib) =
            bench.time_and_memory(&format!("referee grade {GAME} --cases 6 --out out{size} class{size}"))?;
        println!("  {size:5} submissions {time:9.2?} {mib:6.1} MiB");
    }
    Ok(())
}

fn deadlock(bench: &Bench) -> Result<()> {
    const REPEATS: usize = 21;
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(nullptr);
        std::cout << \"PASS\\n\"; for (std::string word; std::cin >> word;) {} }";
    bench.write("lazy.cpp", cpp)?;
    bench.write("lazy.rs", "use std::io::*; fn main() { print!(\"PASS\"); stdin().lines().count(); }")?;
    bench.write("lazy.py", "import sys\nprint('PASS')\nsys.stdin.read()\n")?;
    println!("a whole run that ends in ILE for a forgotten flush, median and worst of {REPEATS}");
    for solver in ["./solver lazy", "lazy.cpp", "lazy.rs", "lazy.py"] {
        // The first run builds it.
        let times = (0..=REPEATS)
            .map(|_| bench.time(&format!("referee {GAME} {solver}"), 1))
            .collect::<Result<Vec<_>>>()?
            .split_off(1);
        let worst = times.iter().copied().max().unwrap_or_default();
        println!("  {solver:28} {:>9.1?} {worst:>9.1?}", median(times));
    }
    Ok(())
}

fn memory(bench: &Bench) -> Result<()> {
    println!("peak memory on the default cases, of the referee or the reference, whichever is larger");
    for game in ["word", "boggle", "24"] {
        println!("  {game:28} {:5.1} MiB", bench.time_and_memory(&format!("referee --game {game} --reference"))?.1);
    }
    Ok(())
}
