//! In the sandbox, CPU time, memory and files are counted or denied, however they are held.
#![cfg(target_os = "linux")]

use std::path::Path;

use crate::common::layers::{LAYER_VARIABLE, has_landlock, is_supervised, layers};
use crate::common::sources::ran;
use crate::common::{REFEREE, Workdir};

/// In milliseconds. A program that is over a limit is stopped long before.
const UNTIL_STOPPED: &str = "20000";
const BRIEFLY: &str = "100";

fn greedy_workdir() -> Workdir {
    Workdir::with_program("greedy", include_str!("../programs/greedy.c"))
}

/// Only a root with all its capabilities may.
fn may_see_mapped_files() -> bool {
    let mut mappings = std::fs::read_dir("/proc/self/map_files").into_iter().flatten().flatten();
    mappings.any(|mapping| mapping.path().metadata().is_ok()) && Path::new("/proc/self/smaps_rollup").exists()
}

#[test]
fn children_that_nobody_waits_for_count() {
    let workdir = greedy_workdir();
    workdir.write("only.txt", "only\n");
    for layer in layers() {
        for way in ["ignored", "no_wait"] {
            let game = "--game word --dict only.txt --rounds 1 --time-limit 0.2 --wall-limit 60 --json --sandbox";
            ran(workdir.command(&format!("{game} ./greedy {way} 400 0")).env(LAYER_VARIABLE, layer)).has_verdict("TLE");
        }
    }
}

#[test]
fn a_fair_program_may_ignore_its_children() {
    let workdir = greedy_workdir();
    for layer in layers().take(2) {
        workdir.play_in(layer, &["./greedy", "ignored", "500", "0"]).has_verdict("AC");
    }
}

#[test]
fn memory_outside_the_resident_size_counts() {
    let workdir = greedy_workdir();
    for layer in layers() {
        let play = |way, mib, wait| workdir.play_in(layer, &["--memory-limit", "32M", "./greedy", way, mib, wait]);
        // Shared memory that is resident must not count twice.
        play("shared", "20", BRIEFLY).has_verdict("AC");
        play("shared", "40", UNTIL_STOPPED).has_verdict("MLE");
        play("pipes", "8", BRIEFLY).has_verdict("AC");
        for way in ["pipes", "sockets"] {
            play(way, "40", UNTIL_STOPPED).has_verdict("MLE");
        }
        if is_supervised(layer) {
            play("tables", "48", UNTIL_STOPPED).has_verdict("MLE");
            for way in ["dropped", "trimmed"] {
                let played = play(way, "64", UNTIL_STOPPED);
                assert!(played.json()["verdict"] == "MLE" || played.stdout.contains("status 77"), "{played:?}");
            }
        } else {
            play("dropped", "64", UNTIL_STOPPED).has_verdict("MLE");
            if may_see_mapped_files() {
                play("trimmed", "64", UNTIL_STOPPED).has_verdict("MLE");
            }
        }
    }
}

#[test]
fn files_that_are_kept_by_a_mapping_count() {
    let workdir = greedy_workdir();
    for layer in layers() {
        workdir.play_in(layer, &["./greedy", "mapped", "40", BRIEFLY]).has_verdict("AC");
        workdir.play_in(layer, &["./greedy", "mapped", "80", UNTIL_STOPPED]).has_verdict("OLE");
        workdir.play_in(layer, &["./greedy", "barely_mapped", "600", UNTIL_STOPPED]).has_verdict("OLE");
    }
}

#[test]
fn a_semaphore_is_small_and_cannot_grow() {
    let workdir = greedy_workdir();
    for layer in layers().filter(|layer| is_supervised(layer) || !has_landlock(layer)) {
        workdir.play_in(layer, &["./greedy", "semaphore", "0", BRIEFLY]).has_verdict("AC");
        workdir.play_in(layer, &["./greedy", "semaphore", "1", BRIEFLY]).says("status 77");
    }
}

#[test]
fn files_in_shared_folders_count_and_are_removed() {
    let workdir = greedy_workdir();
    for layer in layers().filter(|layer| is_supervised(layer) || !has_landlock(layer)) {
        let folder = if has_landlock(layer) { "/dev/shm" } else { "/tmp" };
        let file = format!("{folder}/greedy-{}", std::process::id());
        workdir.play_in(layer, &["./greedy", &file, "40", "0"]).has_verdict("AC");
        workdir.play_in(layer, &["./greedy", &file, "80", UNTIL_STOPPED]).has_verdict("OLE");
        assert!(!Path::new(&file).exists());
    }
}

#[test]
fn deep_folders_harm_no_other_submission_and_are_removed() {
    let workdir = greedy_workdir();
    workdir.write("only.txt", "only\n");
    for (name, arguments) in [("deep", "nested 300 100"), ("deeper", "nested 600 100"), ("fair", "nested 0 200")] {
        workdir.write(&format!("class/{name}/solver.args"), arguments);
    }
    let greedy = workdir.path("greedy").display().to_string();
    let language = format!("extensions = ['args']\nrun = 'xargs -a {{main}} {greedy}'\nreadable = ['{greedy}']");
    workdir.write("args.toml", format!("[args]\n{language}"));
    let grade =
        "grade --game word --dict only.txt --rounds 1 --cases 2 -j 6 --time-limit 10 --languages args.toml --json";
    for layer in layers().filter(|layer| ["landlock-6", "user"].contains(layer)) {
        let script = format!("ulimit -n 256; exec \"$0\" {grade} --out {layer} class");
        let graded = ran(workdir.program("sh").args(["-c", &script, REFEREE]).env(LAYER_VARIABLE, layer)).exits(0);
        let class = graded.json();
        let verdict =
            |name| &class["submissions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["verdict"];
        assert_eq!([verdict("fair"), verdict("deeper")], ["AC", "OLE"], "{graded:?}");
        assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn the_usual_verdicts_hold() {
    let workdir = Workdir::with_program("misbehave", include_str!("../programs/misbehave.c"));
    workdir.write("words.txt", "host\nhour\nour\nbook\ndouble\ncopy\n");
    for (limits, mode, verdict) in [
        ("", "fair", "AC"),
        ("", "abort", "RTE"),
        ("--wall-limit 0.5", "no-flush", "ILE"),
        ("--time-limit 0.3 --wall-limit 60", "compute", "TLE"),
        ("--time-limit 0.3 --wall-limit 60", "compute-in-orphan", "TLE"),
        ("--time-limit 10 --memory-limit 64M", "memory-in-children 30", "MLE"),
    ] {
        for layer in layers().filter(|layer| ["landlock-6", "user-unsupervised"].contains(layer)) {
            let run = format!("{} --json --sandbox {limits} ./misbehave {mode}", crate::common::misbehave::GAME);
            ran(workdir.command(&run).env(LAYER_VARIABLE, layer)).has_verdict(verdict);
        }
    }
}
