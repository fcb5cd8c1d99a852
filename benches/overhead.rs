//! What the referee itself costs, beside a bare loop over blocking pipes.
//!
//!     cargo bench --bench overhead [-- exchange|idle|parallel|busy|verify|run|cases|class|deadlock|memory]
//!
//! Needs a C compiler; `deadlock` needs g++, rustc and python3, and `memory` needs GNU time. `cases` also runs
//! `pahcer` if that is on PATH. `REFEREE_BASELINE` may name an earlier `referee`, to be run beside this one.
//! `REFEREE_VERIFYPROBLEM` may name the `verifyproblem` of Kattis's problemtools, to be run beside `verify`.

#[path = "overhead/talkative.rs"]
mod talkative;
mod workdir;

use std::fs;
use std::time::Duration;

use anyhow::Result;
use workdir::Workdir;

const GAME: &str = "--game word --dict words.txt --secrets double";
const EXCHANGES: u32 = 25_000;
const CASES: u32 = 1000;
const REPEATS: usize = 7;

const PAHCER_SETTINGS: &str = r#"general.version = "0.4.0"
problem = { problem_name = "bare", objective = "Max", score_regex = '(?P<score>\d+)' }
[test]
start_seed = 0
end_seed = CASES
threads = JOBS
out_dir = "pahcer"
compile_steps = []
test_steps = [{ program = "./scored", args = ["./solver", "0"], measure_time = true }]
"#;

fn main() -> Result<()> {
    let workdir = Workdir::new()?;
    workdir.write("words.txt", "host\ndouble\n")?;
    workdir.write("tests/1.in", "")?;
    workdir.write("solver.c", include_str!("programs/solver.c"))?;
    workdir.write("bare.c", include_str!("programs/bare.c"))?;
    workdir.write("relay.c", include_str!("programs/relay.c"))?;
    for build in [
        "-o relay relay.c",
        "-o solver solver.c",
        "-o bare bare.c",
        "-DINTERACTOR -o interactor bare.c",
        "-DSCORED -o scored bare.c",
        "-DTIMED -o timed bare.c",
    ] {
        workdir.time(&format!("cc -O2 {build}"), 0)?;
    }
    workdir.run(&[
        ("exchange", exchange),
        ("idle", talkative::idle),
        ("parallel", talkative::parallel),
        ("busy", talkative::busy),
        ("verify", talkative::verify),
        ("run", run),
        ("cases", cases),
        ("class", class),
        ("deadlock", deadlock),
        ("memory", memory),
    ])
}

/// Prints each command's median over `units`, and its ratio to the first. They take turns, to share any noise.
fn compare(workdir: &Workdir, title: &str, repeats: usize, units: u32, commands: &[(&str, String)]) -> Result<()> {
    let commands = with_baseline(commands)?;
    let mut times = vec![Vec::new(); commands.len()];
    for _ in 0..repeats {
        for ((_, command), times) in commands.iter().zip(&mut times) {
            times.push(workdir.time(command, 0)?);
        }
    }
    println!("{title}, median of {repeats}");
    let medians: Vec<Duration> = times.into_iter().map(median).collect();
    for ((name, _), time) in commands.iter().zip(&medians) {
        println!("  {name:34} {:>9.2?} {:5.2}x", *time / units, time.div_duration_f64(medians[0]));
    }
    Ok(())
}

/// After each command of the referee comes the same for `REFEREE_BASELINE`, if that is set.
fn with_baseline(commands: &[(&str, String)]) -> Result<Vec<(String, String)>> {
    let baseline = std::env::var_os("REFEREE_BASELINE").map(fs::canonicalize).transpose()?;
    let mut all = Vec::new();
    for (name, line) in commands {
        all.push((name.to_string(), line.clone()));
        if let (Some(baseline), Some((before, after))) = (&baseline, line.split_once("referee ")) {
            let program = baseline.to_string_lossy();
            all.push((format!("{name}, baseline"), format!("{before}{} {after}", shell_words::quote(&program))));
        }
    }
    Ok(all)
}

fn median(mut times: Vec<Duration>) -> Duration {
    times.sort();
    times[times.len() / 2]
}

fn exchange(workdir: &Workdir) -> Result<()> {
    let rest = format!("--time-limit 60s --transcript kept ./solver {EXCHANGES}");
    let commands = [
        ("bare pipes", format!("./bare ./solver {EXCHANGES}")),
        ("with a transcript", format!("referee {GAME} --max-misses {EXCHANGES} {rest}")),
        (
            "interactor, transcript",
            format!("referee --interactor ./interactor --convention kattis --tests tests {rest}"),
        ),
    ];
    compare(workdir, "one exchange", REPEATS, EXCHANGES, &commands)?;
    if cfg!(target_os = "linux") {
        let pinned = commands.map(|(name, line)| (name, format!("taskset -c 0 {line}")));
        compare(workdir, "one exchange on one core", REPEATS, EXCHANGES, &pinned)?;
    }
    Ok(())
}

fn run(workdir: &Workdir) -> Result<()> {
    let commands = [("bare loop", "./bare ./solver 0".into()), ("referee", format!("referee {GAME} ./solver 0"))];
    compare(workdir, "a whole near-empty run", 301, 1, &commands)
}

fn cases(workdir: &Workdir) -> Result<()> {
    for jobs in [1, 2] {
        let referee = format!("referee {GAME} --cases {CASES} -j {jobs}");
        let mut commands = vec![
            (
                "bare loop under xargs",
                format!("sh -c 'yes 0 | head -n {CASES} | xargs -n 1 -P {jobs} ./bare ./solver'"),
            ),
            ("referee", format!("{referee} ./solver 0")),
            ("referee --sandbox", format!("{referee} --sandbox ./solver 0")),
        ];
        if which::which("pahcer").is_ok() {
            let settings = PAHCER_SETTINGS.replace("CASES", &CASES.to_string()).replace("JOBS", &jobs.to_string());
            workdir.write("pahcer_config.toml", settings)?;
            commands.push(("bare loop under pahcer", "pahcer run --no-result-file".into()));
        }
        compare(workdir, &format!("one of {CASES} near-empty cases at -j {jobs}"), REPEATS, CASES, &commands)?;
    }
    Ok(())
}

fn class(workdir: &Workdir) -> Result<()> {
    println!("grade, 6 near-empty cases a submission, sandboxed");
    workdir.write("winner.c", "#include <stdio.h>\nint main(void) { puts(\"GUESS double\"); }")?;
    workdir.time("cc -o winner winner.c", 0)?;
    for size in [200, 2000] {
        let class = workdir.path(&format!("class{size}"));
        fs::create_dir(&class)?;
        (0..size)
            .try_for_each(|number| fs::copy(workdir.path("winner"), class.join(format!("s{number}"))).map(drop))?;
        let (time, mib) =
            workdir.time_and_memory(&format!("referee grade {GAME} --cases 6 --out out{size} class{size}"), 0)?;
        println!("  {size:5} submissions {time:9.2?} {mib:6.1} MiB");
    }
    Ok(())
}

fn deadlock(workdir: &Workdir) -> Result<()> {
    let cpp = "#include <iostream>\nint main() { std::ios::sync_with_stdio(false); std::cin.tie(nullptr);
        std::cout << \"PASS\\n\"; for (std::string word; std::cin >> word;) {} }";
    workdir.write("lazy.cpp", cpp)?;
    workdir.write("lazy.rs", "use std::io::*; fn main() { print!(\"PASS\"); stdin().lines().count(); }")?;
    workdir.write("lazy.py", "import sys\nprint('PASS')\nsys.stdin.read()\n")?;
    println!("a whole run that ends in ILE for a forgotten flush, median and worst of {REPEATS}");
    for solver in ["./solver lazy", "lazy.cpp", "lazy.rs", "lazy.py"] {
        // The first run builds it.
        let times = (0..=REPEATS)
            .map(|_| workdir.time(&format!("referee {GAME} {solver}"), 1))
            .collect::<Result<Vec<_>>>()?
            .split_off(1);
        let worst = times.iter().copied().max().unwrap_or_default();
        println!("  {solver:28} {:>9.1?} {worst:>9.1?}", median(times));
    }
    Ok(())
}

fn memory(workdir: &Workdir) -> Result<()> {
    println!("peak memory on the default cases, of the referee or the reference, whichever is larger");
    for game in ["word", "boggle", "24"] {
        println!(
            "  {game:28} {:5.1} MiB",
            workdir.time_and_memory(&format!("referee --game {game} --reference"), 0)?.1
        );
    }
    Ok(())
}
