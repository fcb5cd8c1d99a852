//! Long runs. They take minutes, so they run on request: `cargo test --release --test stress -- --ignored --nocapture`.
#![cfg(target_os = "linux")]

mod common;

use std::collections::HashMap;
use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use common::misbehave::GAME;
use common::{Desk, eventually};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

const CASES: usize = 20_000;

/// Each mode, its verdict and its weight. Modes that burn time are rare.
const MIX: [(&str, &str, usize); 15] = [
    ("fair", "AC", 60),
    ("win-and-exit", "AC", 20),
    ("leave-children", "AC", 10),
    ("read-while-sleeping", "AC", 10),
    ("read-until-alarm", "AC", 5),
    ("read-while-computing", "AC", 3),
    ("no-flush", "ILE", 20),
    ("bad-move-then-crash", "PE", 15),
    ("bad-move-then-hang", "WA", 15),
    ("quit", "WA", 10),
    ("half-a-line-then-crash", "RTE", 15),
    ("win-then-fail", "RTE", 10),
    ("endless-line", "OLE", 3),
    ("win-then-memory", "MLE", 3),
    ("compute", "TLE", 1),
];

fn mixed_run(desk: &Desk, referee: impl Fn(&str) -> Command) {
    let modes: String = MIX.iter().map(|(mode, _, weight)| format!(" {mode}").repeat(*weight)).collect();
    let mut command = referee(&format!(
        "{GAME} --json --cases {CASES} -j 8 --time-limit 0.2s --memory-limit 16M ./misbehave any-of{modes}"
    ));
    let mut child = command.stdout(File::create(desk.path("run.json")).unwrap()).spawn().unwrap();
    let (started, is_over) = (Instant::now(), AtomicBool::new(false));
    let (mut descriptors, mut resident) = (0, Vec::new());
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| {
                while !is_over.load(Ordering::Relaxed) {
                    std::hint::spin_loop()
                }
            });
        }
        while child.try_wait().is_ok_and(|status| status.is_none()) {
            descriptors = descriptors.max(fs::read_dir(format!("/proc/{}/fd", child.id())).map_or(0, Iterator::count));
            let statm = fs::read_to_string(format!("/proc/{}/statm", child.id())).unwrap_or_default();
            resident
                .extend(statm.split(' ').nth(1).and_then(|pages| pages.parse::<usize>().ok()).map(|pages| pages / 256));
            std::thread::sleep(Duration::from_millis(200));
        }
        is_over.store(true, Ordering::Relaxed);
    });
    assert_eq!(child.wait().unwrap().code(), Some(1));
    let quarters = [1, 2, 3].map(|quarter| resident[resident.len() * quarter / 4]);
    println!("{:.0?}, at most {descriptors} descriptors, {quarters:?} MiB at the quarters", started.elapsed());

    let verdicts: HashMap<&str, &str> = MIX.iter().map(|&(mode, verdict, _)| (mode, verdict)).collect();
    let run: Value = serde_json::from_str(&desk.read("run.json")).unwrap();
    let failed: Vec<&Value> = run["cases"].as_array().unwrap().iter().filter(|case| case["verdict"] != "AC").collect();
    for case in &failed {
        let mode = case["explanation"]["stderr"][0].as_str().unwrap_or_else(|| panic!("{case}"));
        assert_eq!(case["verdict"], verdicts[mode], "{case}");
    }
    let chosen = desk.read("chosen");
    assert_eq!(chosen.lines().count(), CASES);
    assert_eq!(chosen.lines().filter(|mode| verdicts[mode] != "AC").count(), failed.len());
    assert!(descriptors <= 3 + 8 * 10);
    // Process ids wrap around in a run this long, so survivors are known by their program.
    let programs =
        fs::read_dir("/proc").unwrap().flatten().filter_map(|process| process.path().join("exe").read_link().ok());
    assert_eq!(programs.filter(|program| *program == desk.path("misbehave")).count(), 0);
    assert_eq!(desk.temporary().read_dir().unwrap().count(), 0);
}

#[test]
#[ignore = "takes minutes"]
fn mixed_solvers_under_load() {
    let desk = Desk::with_misbehave();
    mixed_run(&desk, |arguments| desk.command(arguments));
}

#[test]
#[ignore = "takes minutes"]
fn mixed_solvers_under_load_without_root() {
    let desk = Desk::with_misbehave();
    mixed_run(&desk, |arguments| desk.unprivileged(arguments));
}

#[test]
#[ignore = "takes minutes"]
fn grade_survives_a_hundred_kills() {
    let desk = Desk::with_misbehave();
    for number in 0..200 {
        let ending = [r"printf 'GUESS double\nGUESS our\n'", "echo GUESS double", "echo oops", "exit 1"][number % 4];
        desk.script(
            &format!("class/s{number}"),
            &format!("sleep 0.02; yes GUESS host | head -n {}; {ending}", number % 7),
        );
    }
    let grade = |out: &str| format!("grade {GAME} --seed 1 --cases 10 -j 4 --json --out {out} class");
    let stored = || -> HashMap<_, _> {
        let files =
            walkdir::WalkDir::new(desk.path("out/submissions")).into_iter().flatten().map(|entry| entry.into_path());
        files
            .filter(|path| path.extension().is_some_and(|extension| extension == "json"))
            .map(|path| (path.clone(), fs::read(path).unwrap()))
            .collect()
    };
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut before = HashMap::new();
    for _ in 0..100 {
        let mut grader = desk.command(&grade("out")).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(Duration::from_micros(random.random_range(0..250_000)));
        assert!(grader.try_wait().unwrap().is_none(), "the kill must find it at work");
        grader.kill().unwrap();
        grader.wait().unwrap();
        let after = stored();
        assert!(before.iter().all(|(path, content)| after.get(path) == Some(content)), "a finished case was lost");
        before = after;
    }
    println!("{} of 2000 cases were stored by the last kill", before.len());
    let table = |out: &str| -> Vec<Value> {
        let class = desk.run(&grade(out)).exits(0).json();
        class["submissions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|each| json!([each["rank"], each["name"], each["verdict"], each["score"]]))
            .collect()
    };
    assert_eq!(table("out"), table("unbroken"));
    eventually("scratch folders are removed", || desk.is_tidy());
}
