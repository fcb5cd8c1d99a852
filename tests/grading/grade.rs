//! Grading a class: ranking, resuming, shards, and what is refused.

use std::process::Stdio;

use crate::common::misbehave::{GAME, signal};
use crate::common::{REFEREE, Ran, Workdir, eventually, has_tool};
use rustix::process::Signal;
use serde_json::{Value, json};

const WIN: &str = r"printf 'GUESS double\nGUESS our\n'";

/// Submissions that note each of their runs in `runs`.
fn class(scripts: &[(&str, &str)]) -> Workdir {
    let workdir = Workdir::with_misbehave();
    for (name, body) in scripts {
        workdir.script(&format!("class/{name}"), &format!("echo {name} >>runs\n{body}"));
    }
    workdir
}

fn numbered_class(size: usize) -> Workdir {
    numbered_class_after(size, ":")
}

/// Each submission runs `first` before it plays.
fn numbered_class_after(size: usize, first: &str) -> Workdir {
    let scripts: Vec<_> = (0..size)
        .map(|number| (format!("s{number}"), format!("{first}; yes GUESS host | head -n {}; {WIN}", number % 5)))
        .collect();
    class(&scripts.iter().map(|(name, body)| (name.as_str(), body.as_str())).collect::<Vec<_>>())
}

fn grade(options: &str) -> String {
    format!("grade {GAME} --no-sandbox --json {options} class")
}

fn table(class: &Value) -> Value {
    let row = |each: &Value| json!([each["rank"], each["name"], each["verdict"], each["score"]]);
    class["submissions"].as_array().unwrap().iter().map(row).collect()
}

fn runs(workdir: &Workdir) -> usize {
    std::fs::read_to_string(workdir.path("runs")).unwrap_or_default().lines().count()
}

#[test]
fn ties_share_a_rank_and_failures_keep_their_transcripts() {
    let workdir = class(&[("b", WIN), ("a", WIN), ("half", "echo GUESS double"), ("rude", "echo hello")]);
    workdir.write("class/broken.c", "int main( {");
    workdir.write("class/.DS_Store", "");
    let graded = workdir.run(&grade("--out out")).exits(0).json();
    let expected = json!([
        [1, "a", "AC", 250.0],
        [1, "b", "AC", 250.0],
        [3, "half", "PA", 62.5],
        [4, "broken", "CE", 0.0],
        [4, "rude", "PE", 0.0]
    ]);
    assert_eq!(table(&graded), expected);
    assert_eq!(workdir.run("report --format json out").exits(0).json(), graded);
    assert_eq!(workdir.run("replay --json out/submissions/rude/1.txt").json()["verdict"], "PE");
    assert!(!workdir.path("out/submissions/a/1.txt").exists());
}

#[test]
fn a_fresh_seed_is_drawn_once_and_recorded() {
    let workdir = class(&[("a", WIN)]);
    let seed = |out: &str| workdir.run(&grade(&format!("--out {out}"))).exits(0).json()["seed"].take();
    assert_eq!(seed("first"), seed("first"));
    assert_ne!(seed("first"), seed("second"));
}

#[test]
fn only_changed_submissions_and_damaged_results_are_judged_again() {
    let workdir = class(&[("a", WIN), ("b", "echo oops"), ("c", WIN)]);
    workdir.run(&grade("--out out")).exits(0);
    workdir.write("runs", "");
    workdir.script("class/b", &format!("echo b >>runs; {WIN}"));
    workdir.write("out/submissions/c/1.json", "{\"form");
    workdir.run("report --format text out").refuses("1.json");
    let graded = workdir.run(&grade("--out out -j 1")).exits(0).json();
    assert_eq!(workdir.read("runs"), "b\nc\n");
    assert_eq!(table(&graded), json!([[1, "a", "AC", 250.0], [1, "b", "AC", 250.0], [1, "c", "AC", 250.0]]));
    assert!(!workdir.path("out/submissions/b/1.txt").exists());
}

#[test]
fn grading_carries_on_after_being_killed_or_interrupted() {
    // Past the number of runs in `allowed`, a case waits, so that each signal finds the grader at work.
    let workdir = numbered_class_after(12, "[ $(wc -l <runs) -le $(cat allowed) ] || exec sleep 60");
    let command = grade("--seed 1 --cases 5 --wall-limit 60s -j 2 --out out");
    let stops = [Signal::KILL, Signal::INT, Signal::KILL, Signal::TERM];
    for stop in stops {
        let allowed = runs(&workdir) + 10;
        workdir.write("allowed", allowed.to_string());
        let mut grader = workdir.command(&command).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("a case waits", || runs(&workdir) > allowed);
        assert!(grader.try_wait().unwrap().is_none());
        signal(&grader, stop);
        assert_eq!(grader.wait().unwrap().code(), (stop != Signal::KILL).then_some(130));
        eventually("its cases are ended", || workdir.is_tidy());
    }
    workdir.write("allowed", "1000");
    let resumed = workdir.run(&command).exits(0).json();
    let repeated = runs(&workdir) - 60;
    assert!((stops.len()..=2 * stops.len()).contains(&repeated), "{repeated} cases were played twice");
    assert_eq!(table(&resumed), table(&workdir.run(&grade("--seed 1 --cases 5 --out unbroken")).json()));
    eventually("scratch folders are removed", || workdir.is_tidy());
}

#[test]
fn grading_carries_on_after_a_write_has_failed() {
    let workdir = class(&[("a", WIN), ("b", "yes '# padding' | head -n 9000; echo oops")]);
    let script = format!("ulimit -f 40; exec \"$0\" {}", grade("-j 1 --out out"));
    let ran = Ran::from(workdir.program("sh").args(["-c", &script, REFEREE]).output().unwrap()).exits(3);
    assert!(ran.stderr.contains("cannot write out/submissions/b/1.txt"), "{}", ran.stderr);
    workdir.run("report --format text out").refuses("b has no result for case 1");
    assert_eq!(
        table(&workdir.run(&grade("--out out")).exits(0).json()),
        json!([[1, "a", "AC", 250.0], [2, "b", "PE", 0.0]])
    );
    assert_eq!(workdir.read("runs"), "a\nb\nb\n");
}

#[test]
fn other_settings_and_foreign_folders_are_refused() {
    let workdir = class(&[("a", WIN)]);
    workdir.run(&grade("--seed 1 --out out")).exits(0);
    workdir.run(&grade("--seed 2 --out out")).refuses("--seed was 1, not 2");
    workdir.run(&grade("--time-limit 2s --out out")).refuses("--time-limit was the default, not 2000ms");
    workdir.run(&grade("--guesses dictionary --out out")).refuses("--guesses was any, not dictionary");
    workdir.run(&grade("--seed 1 --shard 1/2 --out out")).refuses("no --shard");
    workdir.run(&grade("--out class/..")).refuses("holds other files");
    workdir.run(&grade("--shard 1/2 --out new")).refuses("--seed");
    workdir.run(&grade("--seed 1 --shard 0/2 --out new")).refuses("I from 1 to N");
    workdir.run(&grade("--regrade all --html runs/page.html --out out")).refuses("runs/page.html");
    workdir.run("report out").exits(0);
    assert_eq!(runs(&workdir), 1);
}

#[test]
fn a_second_grader_is_refused() {
    let workdir = class(&[("a", &format!("until [ -e go ]; do sleep 0.05; done; {WIN}"))]);
    let command = grade("--wall-limit 60s --time-limit 20s --out out");
    let first = workdir.command(&command).stdout(Stdio::piped()).spawn().unwrap();
    eventually("the first grader plays", || runs(&workdir) == 1);
    workdir.run(&command).refuses("another `referee grade`");
    workdir.write("go", "");
    Ran::from(first.wait_with_output().unwrap()).exits(0);
}

#[test]
fn a_narrow_miss_is_tried_again_alone_and_an_endless_loop_is_not() {
    let workdir = class(&[
        // It goes by its own CPU clock and starts no child, so the machine's speed cannot move it out of the margin.
        ("narrow", &format!("[ -e seen ] || {{ : >seen; exec ./misbehave win-then-compute; }}; {WIN}")),
        ("endless", "exec ./misbehave compute"),
    ]);
    let graded = workdir.run(&grade("--time-limit 0.3s -j 2 --out out")).exits(0).json();
    assert_eq!(table(&graded), json!([[1, "narrow", "AC", 250.0], [2, "endless", "TLE", 0.0]]));
    assert_eq!(runs(&workdir), 3);
}

#[test]
fn a_missing_toolchain_is_our_error_and_is_retried() {
    let workdir = class(&[("a", WIN)]);
    workdir.write("class/b.odd", WIN);
    workdir.write("languages.toml", "[odd]\nextensions = [\"odd\"]\nrun = \"odd-shell {main}\"\n");
    let command = grade("--languages languages.toml --out out");
    let ran = workdir.run(&command).exits(3);
    assert_eq!(ran.json()["submissions"][1]["verdict"], "JE");
    assert!(ran.stderr.contains("odd-shell is not installed"), "{}", ran.stderr);
    let marks = workdir.run("report --format csv out").exits(0).stdout;
    assert!(marks.contains("\n1,a,AC,250,250,,") && marks.contains("\n,b,JE,,,"), "{marks}");
    let refused = workdir.run("report --format gradescope out").exits(3);
    assert!(refused.stdout.is_empty() && refused.stderr.contains("b has no mark"), "{refused:?}");
    workdir.script("tools/odd-shell", "exec sh \"$@\"");
    let path = format!("{}:{}", workdir.path("tools").display(), std::env::var("PATH").unwrap());
    let graded = Ran::from(workdir.command(&command).env("PATH", path).output().unwrap()).exits(0).json();
    assert_eq!(table(&graded), json!([[1, "a", "AC", 250.0], [1, "b", "AC", 250.0]]));
}

#[test]
fn shards_merge_into_the_table_of_one_machine() {
    let workdir = numbered_class(12);
    for shard in 1..=3 {
        workdir.run(&grade(&format!("--seed 1 --shard {shard}/3 --out part{shard}"))).exits(0);
    }
    assert_eq!(runs(&workdir), 12);
    let merged = workdir.run("report --format json part3 part1 part2").exits(0).json();
    assert_eq!(table(&merged), table(&workdir.run(&grade("--seed 1 --out whole")).json()));

    workdir.run("report --format text part1 part3").refuses("missing shard 2/3");
    workdir.run("report --format text part1 part1 part2 part3").refuses("both hold shard 1/3");
    workdir.run(&grade("--seed 2 --shard 2/3 --out reseeded")).exits(0);
    workdir
        .run("report --format text part1 reseeded part3")
        .refuses("reseeded (shard 2/3) does not match part1: --seed");
    workdir.script("class/s4", WIN);
    workdir.run(&grade("--seed 1 --shard 2/3 --out part2")).exits(0);
    workdir.run("report --format text part1 part2 part3").refuses("submission s4");
}

#[test]
fn gnu_parallel_drives_the_shards() {
    if has_tool("parallel") {
        let workdir = numbered_class(8);
        let recipe = format!("parallel \"$0\" {} ::: 1 2 3 4", grade("--seed 1 --shard {}/4 --out part{}"));
        Ran::from(workdir.program("sh").args(["-c", &recipe, REFEREE]).output().unwrap()).exits(0);
        let merged = workdir.run("report --format json part1 part2 part3 part4").exits(0).json();
        assert_eq!(table(&merged), table(&workdir.run(&grade("--seed 1 --out whole")).json()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_name_need_not_be_utf_8() {
    use std::os::unix::ffi::OsStrExt;
    if crate::common::has_sandbox() {
        let workdir = Workdir::with_misbehave();
        let latin_1 = |name: &[u8]| workdir.path("").join(std::ffi::OsStr::from_bytes(name));
        std::fs::rename(workdir.script("class/m", WIN), latin_1(b"class/m\xfcller")).unwrap();
        workdir.write("class/c.c", "#include <stdio.h>\nint main(void) { puts(\"GUESS double\\nGUESS our\"); }");
        std::fs::create_dir(latin_1(b"t\xe9mp")).unwrap();
        let mut grade = workdir.command(&format!("grade {GAME} --json --out out class"));
        grade.env("TMPDIR", latin_1(b"t\xe9mp")).env("XDG_CACHE_HOME", latin_1(b"cach\xe9"));
        let graded = Ran::from(grade.output().unwrap()).exits(0).json();
        assert_eq!(table(&graded), json!([[1, "c", "AC", 250.0], [1, "m/xfcller", "AC", 250.0]]));
    }
}
