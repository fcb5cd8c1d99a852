//! PROGRAM as a source file or a folder: finding it, building it, and saying what is wrong with it.

use std::fs;
use std::os::unix::fs::symlink;
use std::process::Stdio;

use crate::common::sources::{WINNER_IN_C, installed_languages, ran};
use crate::common::{Workdir, eventually, has_tool};
use rustix::process::{Pid, Signal, kill_process};

/// A table for `.x` files, which are copied by `build.sh` and whose text is their play.
fn workdir_with_compiler(script: &str, settings: &str) -> Workdir {
    let workdir = Workdir::new();
    let script = workdir.write("build.sh", format!("cd '{}' || exit\n{script}\n", workdir.path("").display()));
    workdir.write(
        "x.toml",
        format!("[x]\nextensions = ['x']\nbuild = ['sh', {script:?}]\nrun = 'cat {{main}}'\n{settings}"),
    );
    workdir.write("a.x", "GUESS only\n");
    workdir
}

const WITH_TABLE: [&str; 3] = ["--languages", "x.toml", "a.x"];

/// Waits for the end of the process whose id the build wrote to the file `pid`.
fn compiler_ends(workdir: &Workdir) {
    let pid = fs::read_to_string(workdir.path("pid")).unwrap();
    let state = || workdir.program("ps").args(["-o", "state=", "-p", pid.trim()]).output().unwrap().stdout;
    eventually("the compiler's end", || matches!(state().first(), None | Some(b'Z')));
}

#[test]
fn a_syntax_error_is_ce_with_the_compilers_words() {
    let workdir = Workdir::new();
    for (_, extension) in installed_languages() {
        let name = format!("broken.{extension}");
        workdir.write(&name, "\n\n\n\n\n\n) (\n");
        let run = workdir.play(&[&name]);
        assert_eq!(run.has_verdict("CE").status, Some(1));
        let places = [format!("{name}:7"), format!("{name}(7"), format!("{name}\\\", line 7")];
        assert!(places.iter().any(|place| run.stdout.contains(place)), "{}", run.stdout);
        assert!(!run.stdout.contains("/referee-"), "{}", run.stdout);
    }
}

#[test]
fn a_missing_or_broken_toolchain_is_no_verdict() {
    let workdir = Workdir::new();
    workdir.write("a.c", WINNER_IN_C);
    ran(workdir.game(&["a.c"]).env("PATH", workdir.path("bin"))).exits(2).says("gcc is not installed");
    workdir.write("c.toml", "[c]\nbuild = 'gcc --no-such-option {main}'");
    workdir.play(&["--languages", "c.toml", "a.c"]).exits(2).says("even an empty program").says("no-such-option");
}

#[test]
fn a_file_that_cannot_be_started_is_refused_with_the_remedy() {
    let workdir = Workdir::new();
    workdir.write("plain", "#!/bin/sh\n");
    workdir.executable("windows", "#!/bin/sh\r\n");
    workdir.executable("foreign", "#!/usr/bin/env no-such-interpreter\n");
    workdir.executable("headless", "echo GUESS only\n");
    fs::create_dir(workdir.path("empty")).unwrap();
    assert!(workdir.program("mkfifo").arg("fifo.c").status().unwrap().success());
    let remedies = [
        ("./absent", "No such file"),
        ("absent", "no such command"),
        ("./plain", "chmod +x ./plain"),
        ("./windows", "CRLF"),
        ("./foreign", "no-such-interpreter"),
        ("./headless", "#!/bin/sh"),
        ("empty", "no source file"),
        ("fifo.c", "neither a file nor a folder"),
    ];
    for (program, remedy) in remedies {
        workdir.play(&[program]).exits(2).says(program).says(remedy);
    }
}

#[test]
fn a_build_is_cached_by_content_and_a_failed_one_is_not() {
    let workdir = workdir_with_compiler("printf x >> builds; test ! -e broken", "");
    let builds_after = |verdict| {
        workdir.play(&WITH_TABLE).has_verdict(verdict);
        fs::read(workdir.path("builds")).unwrap().len()
    };
    workdir.write("broken", "");
    assert_eq!(builds_after("CE"), 1);
    fs::remove_file(workdir.path("broken")).unwrap();
    assert_eq!([builds_after("AC"), builds_after("AC")], [2, 2]);
    workdir.write("a.x", "PASS\n");
    assert_eq!(builds_after("PA"), 3);
    workdir.write("a.x", "GUESS only\n");
    assert_eq!(builds_after("AC"), 3);
}

#[test]
fn referees_can_build_the_same_program_at_once() {
    let workdir = Workdir::new();
    workdir.write("a.c", WINNER_IN_C);
    workdir.write("only.txt", "only\n");
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| workdir.play(&["a.c"]).has_verdict("AC").status);
        }
    });
}

#[test]
fn a_lone_file_brings_its_header_and_follows_its_changes() {
    let workdir = Workdir::new();
    workdir.write("work/-a b.c", "#include <stdio.h>\n#include \"lib/move.h\"\nint main(void) { puts(MOVE); }");
    workdir.write("work/lib/move.h", "#include \"text.h\"");
    for (text, verdict) in [("GUESS only", "AC"), ("PASS", "PA")] {
        workdir.write("work/lib/text.h", format!("#define MOVE {text:?}"));
        workdir.play(&["work/-a b.c"]).has_verdict(verdict);
    }
    assert_eq!(workdir.path("work").read_dir().unwrap().count(), 2);
}

#[test]
fn a_source_may_be_saved_on_windows_or_pasted_from_a_page() {
    let workdir = Workdir::new();
    let text = format!("\u{feff}{}", WINNER_IN_C.replace('\n', "\r\n"));
    workdir.write("wide.c", text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    workdir.play(&["wide.c"]).has_verdict("AC");
    workdir.write("pasted.c", WINNER_IN_C.replace("{ ", "{\u{a0}\u{a0}"));
    workdir.play(&["pasted.c"]).has_verdict("AC");
    if has_tool("python3") {
        workdir.executable("windows.py", "#!/usr/bin/env python3\r\nprint('GUESS only')\r\n");
        workdir.play(&["./windows.py"]).has_verdict("AC");
    }
}

#[test]
fn a_java_file_need_not_be_named_after_its_class() {
    if has_tool("javac") {
        let workdir = Workdir::new();
        let main = "public static void main(String[] a) { System.out.println(\"GUESS only\"); }";
        workdir
            .write("mary-ann.java", format!("\u{feff}package hw.one; class First {{}} public class Main {{ {main} }}"));
        workdir.play(&["mary-ann.java"]).has_verdict("AC");
    }
}

#[test]
fn a_folder_is_built_whole_without_its_litter_and_left_as_it_was() {
    let workdir = Workdir::new();
    workdir.write("zip/hw/solver.c", "void play(void);\nint\nmain (void) { play(); }");
    workdir.write(
        "zip/hw/lib/play.c",
        "#include <stdio.h>\n// main() is elsewhere\nvoid play(void) { puts(\"GUESS only\"); }",
    );
    for litter in ["zip/.DS_Store", "zip/__MACOSX/hw/main.c", "zip/hw/._solver.c", "zip/hw/README.md"] {
        workdir.write(litter, "int main(");
    }
    let listing = || walkdir::WalkDir::new(workdir.path("zip")).into_iter().count();
    let before = listing();
    workdir.play(&["zip"]).has_verdict("AC");
    assert_eq!(listing(), before);
}

#[test]
fn a_file_that_another_imports_is_not_the_program() {
    let unit = "unit Helper; interface const Text = 'GUESS only'; implementation end.";
    let scripts = [
        ("python3", ["solver.py", "helper.py"], ["from helper import MOVE\nprint(MOVE)", "MOVE = 'GUESS only'"]),
        ("node", ["solver.js", "helper.js"], ["console.log(require('./helper'))", "module.exports = 'GUESS only'"]),
        ("fpc", ["solver.pas", "helper.pas"], ["uses\n Math,\n Helper;\nbegin WriteLn(Text) end.", unit]),
    ];
    for (_, names, texts) in scripts.into_iter().filter(|(command, _, _)| has_tool(command)) {
        let workdir = Workdir::new();
        for (name, text) in names.iter().zip(texts) {
            workdir.write(&format!("hw/{name}"), text);
        }
        workdir.write(&format!("hw/test_{}", names[0]), "import solver");
        workdir.play(&["hw"]).has_verdict("AC");
        workdir.play(&[&format!("hw/{}", names[0])]).has_verdict("AC");
        assert_eq!(workdir.path("hw").read_dir().unwrap().count(), 3);
    }
}

#[test]
fn an_ambiguous_folder_names_its_candidates() {
    let workdir = Workdir::new();
    workdir.write("hw/first.c", "int main(void) { return 1; }");
    workdir.write("hw/second.py", "pass");
    workdir.play(&["hw"]).exits(2).says("first.c, second.py");
    workdir.write("hw/main.c", WINNER_IN_C);
    workdir.play(&["hw"]).has_verdict("AC");
}

#[test]
fn a_link_is_followed_only_within_its_folder() {
    let workdir = Workdir::new();
    workdir.write("hw/main.c", "#include \"link.h\"");
    for (target, verdict) in [("hw/inside.txt", "AC"), ("outside.txt", "CE")] {
        symlink(workdir.write(target, WINNER_IN_C), workdir.path("hw/link.h")).unwrap();
        workdir.play(&["hw"]).has_verdict(verdict);
        fs::remove_file(workdir.path("hw/link.h")).unwrap();
    }
}

#[test]
fn an_oversized_source_is_refused() {
    let workdir = Workdir::new();
    fs::File::create(workdir.path("huge.c")).unwrap().set_len(1 << 36).unwrap();
    workdir.play(&["huge.c"]).exits(2).says("64 MiB");
}

#[test]
fn a_slow_build_says_that_it_is_building_and_a_cached_one_does_not() {
    // The build ends only once the referee has spoken.
    let workdir = workdir_with_compiler("until [ -s stderr ]; do sleep 0.05; done", "");
    ran(workdir.game(&WITH_TABLE).stderr(fs::File::create(workdir.path("stderr")).unwrap())).has_verdict("AC");
    assert_eq!(workdir.read("stderr"), "building a.x\n");
    assert_eq!(workdir.play(&WITH_TABLE).exits(0).stderr, "");
}

#[test]
fn a_slow_build_is_ce_and_leaves_no_process() {
    let workdir = workdir_with_compiler("sleep 30 & echo $! > pid; wait", "build_time_limit = '1s'");
    workdir.play(&WITH_TABLE).has_verdict("CE").says("took more than 1s");
    compiler_ends(&workdir);
}

#[test]
fn a_build_ends_with_the_referee_and_leaves_no_folder() {
    for (signal, status) in [(Signal::INT, Some(130)), (Signal::KILL, None)] {
        let workdir = workdir_with_compiler("sleep 60 & echo $! > new; mv new pid; wait", "");
        let mut referee = workdir.game(&WITH_TABLE).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        eventually("the build's start", || workdir.path("pid").exists());
        kill_process(Pid::from_child(&referee), signal).unwrap();
        compiler_ends(&workdir);
        assert_eq!(referee.wait().unwrap().code(), status);
        eventually("the folder's removal", || workdir.is_tidy());
        workdir.write("build.sh", "");
        workdir.play(&WITH_TABLE).has_verdict("AC");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_daemon_that_a_build_starts_ends_with_it() {
    let workdir = workdir_with_compiler(
        "setsid sh -c 'echo $$ > new; mv new pid; exec sleep 60' & until [ -e pid ]; do sleep 0.01; done",
        "",
    );
    workdir.play(&WITH_TABLE).has_verdict("AC");
    compiler_ends(&workdir);
}

#[test]
fn a_time_factor_scales_the_limit() {
    let workdir = Workdir::new();
    workdir.write("x.toml", "[x]\nextensions = ['.x']\nrun = 'sh {main}'\ntime_factor = 2.5");
    workdir.write("a.x", "[ \"$REFEREE_TIME_LIMIT_MS\" = 25000 ] && echo GUESS only");
    workdir.play(&WITH_TABLE).has_verdict("AC");
}

#[test]
fn a_faulty_table_is_refused_with_its_place_and_cause() {
    let workdir = Workdir::new();
    let faults = [
        ("[c]\n\nbiuld = 'gcc'", "line 3: unknown key `biuld`"),
        ("[c]\nbuild = 'gcc {mian}'", "line 2: unknown placeholder {mian}"),
        ("[c]\ntime_factor = 0", "line 2: time_factor"),
        ("[c]\nrun = 3", "line 2: a command must be"),
        ("[c\n", "line 1"),
        ("[zig]\nextensions = ['zig']", "[zig] needs a `run` command"),
        ("[zig]\nrun = 'zig'", "[zig] needs `extensions`"),
    ];
    for (table, complaint) in faults {
        workdir.write("x.toml", table);
        workdir.play(&WITH_TABLE).exits(2).says("x.toml").says(complaint);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_build_cannot_take_all_memory() {
    // The buffer is asked for but never filled.
    let workdir = workdir_with_compiler("dd if=/dev/null of=/dev/null bs=$(cat size) count=1", "");
    for (size, verdict) in [("3G", "CE"), ("1G", "AC")] {
        workdir.write("size", size);
        workdir.play(&WITH_TABLE).has_verdict(verdict);
    }
}

#[test]
fn a_cargo_project_is_built_elsewhere_and_runs_the_binary_that_plays() {
    let workdir = Workdir::new();
    workdir.write("hw/Cargo.toml", "[package]\nname = 'solver'\nversion = '0.1.0'\nedition = '2021'\n");
    workdir.write("hw/src/main.rs", "fn main() { println!(\"GUESS only\") }");
    workdir.play(&["hw"]).has_verdict("AC");
    assert_eq!(workdir.path("hw").read_dir().unwrap().count(), 2);
    workdir.write("hw/src/bin/other.rs", "fn main() {}");
    assert_eq!(workdir.play(&["hw"]).has_verdict("AC").json()["entry"], "src/main.rs");
    workdir.play(&["--main", "other", "hw"]).exits(1);
}

#[test]
fn a_failure_of_the_referee_during_a_build_is_its_own() {
    let workdir = workdir_with_compiler("kill -KILL $PPID", "");
    workdir.play(&WITH_TABLE).exits(3).says("keeper process is gone");
    ran(workdir.game(&WITH_TABLE).env("TMPDIR", workdir.path("absent"))).exits(3).says("cannot make a scratch folder");
}

#[test]
fn a_header_that_is_included_by_its_absolute_path_is_not_cached() {
    let workdir = Workdir::new();
    let header = workdir.write("outer.h", "#include \"inner.h\"");
    workdir.write("a.c", format!("#include \"{}\"\nint main(void) {{ return STATUS; }}", header.display()));
    for (status, verdict) in [(0, "PA"), (1, "RTE")] {
        workdir.write("inner.h", format!("#define STATUS {status}"));
        assert_eq!(workdir.run("--game word --case 2 --json a.c").json()["verdict"], verdict);
    }
}

#[test]
fn an_executable_python_script_is_unbuffered_where_a_package_says_so() {
    if !has_tool("python3") {
        return;
    }
    // Neither flushes. `input` would do that, so they read with `readline`.
    let start = "#!/usr/bin/env python3\nfrom sys import stdin, exit\n";
    let workdir = Workdir::new();
    workdir.write("p/1.in", "");
    workdir.executable(
        "p/judge.py",
        &format!("{start}print(7)\nstatus = stdin.readline() != '7\\n'\nprint()\nexit(status)"),
    );
    workdir.executable("mine.py", &format!("{start}print(stdin.readline().strip())\nstdin.readline()"));
    let manifest = "interactive: {files: judge.py, type: testlib}\ntest_cases: [{in: 1.in, points: 1}]";
    for (key, status) in [("unbuffered: True", 0), ("", 1)] {
        workdir.write("p/init.yml", format!("{manifest}\n{key}"));
        workdir.run("--problem p mine.py").exits(status);
    }
}
