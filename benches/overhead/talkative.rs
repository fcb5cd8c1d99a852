//! A problem of very many exchanges with an interactor in C: on an idle machine, with all cores in use, and in `verify`.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use super::workdir::Workdir;
use super::{compare, median, with_baseline};

const EXCHANGES: u32 = 30_000;
/// More than elsewhere, because a time depends much on which cores the kernel gives the processes.
const REPEATS: usize = 15;

pub fn idle(workdir: &Workdir) -> Result<()> {
    play(workdir, "on an idle machine", 1, 1)
}

pub fn parallel(workdir: &Workdir) -> Result<()> {
    play(workdir, "in each of four cases at -j 2", 4, 2)
}

pub fn busy(workdir: &Workdir) -> Result<()> {
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop();
                }
            });
        }
        let played = play(workdir, "beside two busy threads", 1, 1);
        is_over.store(true, Ordering::Relaxed);
        played
    })
}

/// Prints the wall time of each way to play the cases, and the solver's CPU time in one case.
fn play(workdir: &Workdir, title: &str, cases: usize, jobs: usize) -> Result<()> {
    (0..cases).try_for_each(|case| workdir.write(&format!("tests{cases}/{case}.in"), ""))?;
    let options = format!("--convention kattis --tests tests{cases} -j {jobs} --time-limit 60s --json");
    let referee = format!("referee --interactor ./interactor {options}");
    let each_case = format!("yes {EXCHANGES} | head -n {cases} | xargs -n 1 -P {jobs}");
    let commands = with_baseline(&[
        ("bare pipes", format!("sh -c '{each_case} ./timed ./solver'")),
        ("referee", format!("{referee} ./solver {EXCHANGES}")),
        ("a bare relay", format!("sh -c '{each_case} ./relay ./interactor ./solver'")),
        ("with a transcript", format!("{referee} --transcript kept{cases} ./solver {EXCHANGES}")),
    ])?;
    let mut times = vec![(Vec::new(), Vec::new()); commands.len()];
    for _ in 0..REPEATS {
        for ((_, command), (wall, cpu)) in commands.iter().zip(&mut times) {
            wall.push(workdir.time(command, 0)?);
            cpu.extend(solvers_cpu(&fs::read_to_string(workdir.path("stdout"))?).context("no CPU time was printed")?);
        }
    }
    println!("{EXCHANGES} exchanges {title}, median of {REPEATS}: the whole run, and the solver's CPU time");
    let medians = Vec::from_iter(times.into_iter().map(|(wall, cpu)| (median(wall), median(cpu))));
    for ((name, _), (wall, cpu)) in commands.iter().zip(&medians) {
        let (wall_ratio, cpu_ratio) = (wall.div_duration_f64(medians[0].0), cpu.div_duration_f64(medians[0].1));
        println!("  {name:34} {wall:>9.2?} {wall_ratio:5.2}x {cpu:>9.2?} {cpu_ratio:5.2}x");
    }
    Ok(())
}

/// The time of each case, from the referee's JSON or from the baseline's lines.
fn solvers_cpu(printed: &str) -> Option<Vec<Duration>> {
    let time = |ms: Option<f64>| Some(Duration::from_secs_f64(ms? / 1000.0));
    match serde_json::from_str::<Value>(printed).unwrap_or_default()["cases"].as_array() {
        Some(cases) => cases.iter().map(|case| time(case["cpu_ms"].as_f64())).collect(),
        None => printed.lines().map(|line| time(line.parse().ok())).collect(),
    }
}

pub fn verify(workdir: &Workdir) -> Result<()> {
    const TESTS: usize = 8;
    const EXCHANGES: u32 = 100_000;
    let metadata = "name: Talk\nuuid: 0b0c5a52-5f2e-4d0c-9c57-3d1f0a7e6b41\nvalidation: custom interactive\n";
    let interactor = format!("#define INTERACTOR\n{}", include_str!("../programs/bare.c"));
    let main = format!("int main(void) {{ return play(2, (char *[]){{\"\", \"{EXCHANGES}\"}}); }}");
    let solver = format!("#define main play\n{}#undef main\n{main}\n", include_str!("../programs/solver.c"));
    workdir.write("talk/problem.yaml", metadata)?;
    workdir.write("talk/problem_statement/problem.en.tex", "\\problemname{Talk}\n")?;
    workdir.write("talk/output_validators/interactor/interactor.c", interactor)?;
    workdir.write("talk/submissions/accepted/solver.c", solver)?;
    for test in 0..TESTS {
        // The tests differ, or else one result would do for all.
        workdir.write(&format!("talk/data/secret/{test}.in"), format!("{test}\n"))?;
        workdir.write(&format!("talk/data/secret/{test}.ans"), "")?;
    }
    let bare = format!("sh -c 'yes {EXCHANGES} | head -n {TESTS} | xargs -n 1 -P 2 ./bare ./solver'");
    let mut commands =
        vec![("bare pipes", bare), ("referee verify", "referee verify talk -j 2 --time-limit 20s".into())];
    if let Ok(peer) = std::env::var("REFEREE_VERIFYPROBLEM") {
        commands.insert(0, ("verifyproblem", format!("{} talk -p submissions -j 2 -t 20", shell_words::quote(&peer))));
    }
    compare(workdir, &format!("{TESTS} tests of {EXCHANGES} exchanges at -j 2"), 3, 1, &commands)
}
