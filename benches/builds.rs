//! What it costs to grade a class from its sources, in C++ and in Java.
//!
//! `REFEREE_BASELINE` may name an earlier `referee`, which then grades the same Java classes.

#[allow(dead_code, reason = "memory is not measured here")]
mod workdir;

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use workdir::Workdir;

const CPP_STUDENTS: usize = 12;
const JAVA_STUDENTS: usize = 50;
const JOBS: usize = 2;
const DEFAULT_CASES: &str = "--game word";
const TINY_CASES: &str = "--game word --dict tiny.txt --rounds 1 --cases 6";

fn main() -> Result<()> {
    Workdir::new()?.run(&[("cpp", cpp), ("java", java)])
}

fn cpp(workdir: &Workdir) -> Result<()> {
    let source = format!("#include <bits/stdc++.h>\n{}", include_str!("../samples/cpp/word.cpp"));
    write_class(workdir, "first", CPP_STUDENTS, "cpp", &source)?;
    write_class(workdir, "second", CPP_STUDENTS, "cpp", &source)?;
    let compiler = "g++ -std=gnu++2a -O2 -pthread -o {}.out {}";
    let compiling = workdir.time(&format!("sh -c 'ls first/* | xargs -P {JOBS} -I {{}} {compiler}'"), 0)?;
    workdir.time("sh -c 'rm first/*.out'", 0)?;

    println!("{CPP_STUDENTS} students in C++ with bits/stdc++.h, against only compiling them");
    for (class, state) in [("first", "an empty cache"), ("second", "the header cached")] {
        let (grading, _) = grade(workdir, "referee", "cpp-cache", DEFAULT_CASES, class)?;
        print_row(state, grading, compiling, CPP_STUDENTS);
    }
    Ok(())
}

fn java(workdir: &Workdir) -> Result<()> {
    let baseline = std::env::var_os("REFEREE_BASELINE").map(fs::canonicalize).transpose()?;
    workdir.write("tiny.txt", "host\nour\n")?;
    println!("{JAVA_STUDENTS} students in Java, against REFEREE_BASELINE if that is set");
    for (class, cases, name) in
        [("tiny", TINY_CASES, "six near-empty cases"), ("usual", DEFAULT_CASES, "the default cases")]
    {
        write_class(workdir, class, JAVA_STUDENTS, "java", include_str!("../samples/java/word.java"))?;
        let (ours, scores) = grade(workdir, "referee", "java-cache", cases, class)?;
        let Some(baseline) = &baseline else {
            println!("  {name:22} {:5.2} s a student", ours.as_secs_f64() / JAVA_STUDENTS as f64);
            continue;
        };
        let earlier = shell_words::quote(&baseline.to_string_lossy()).into_owned();
        let (theirs, their_scores) = grade(workdir, &earlier, "baseline-cache", cases, class)?;
        ensure!(scores == their_scores, "the two give other scores: {scores:?} and {their_scores:?}");
        print_row(name, ours, theirs, JAVA_STUDENTS);
    }
    Ok(())
}

/// No two sources are the same, so none is found in the cache.
fn write_class(workdir: &Workdir, class: &str, students: usize, extension: &str, source: &str) -> Result<()> {
    (0..students)
        .try_for_each(|n| workdir.write(&format!("{class}/s{n}.{extension}"), format!("// {class} {n}\n{source}")))
}

/// The time, and each student's score. All must be AC.
fn grade(
    workdir: &Workdir,
    referee: &str,
    cache: &str,
    cases: &str,
    class: &str,
) -> Result<(Duration, Vec<Option<f64>>)> {
    let results = format!("{class}-{cache}");
    let cache = shell_words::quote(&format!("XDG_CACHE_HOME={}", workdir.path(cache).display())).into_owned();
    let time =
        workdir.time(&format!("env {cache} {referee} grade {cases} --seed 1 -j {JOBS} --out {results} {class}"), 0)?;
    workdir.time(&format!("{referee} report --format json {results}"), 0)?;
    let report: serde_json::Value = serde_json::from_slice(&fs::read(workdir.path("stdout"))?)?;
    let students = report["submissions"].as_array().map_or(&[][..], Vec::as_slice);
    ensure!(!students.is_empty() && students.iter().all(|it| it["verdict"] == "AC"), "not all are AC: {report}");
    Ok((time, students.iter().map(|it| it["score"].as_f64()).collect()))
}

fn print_row(name: &str, time: Duration, baseline: Duration, students: usize) {
    let [each, baseline_each] = [time, baseline].map(|time| time.as_secs_f64() / students as f64);
    println!("  {name:22} {each:5.2} s a student, against {baseline_each:5.2} s: {:.2}x", each / baseline_each);
}
