//! What the referee inherits from the user's shell changes no verdict, or else gives JE.
#![cfg(target_os = "linux")]

use serde_json::Value;

use crate::common::misbehave::{GAME, assert_case};
use crate::common::sources::ran;
use crate::common::{REFEREE, Workdir, has_tool};

/// The case that the referee plays after `setup` has run in its shell.
fn play_after(workdir: &Workdir, setup: &str, arguments: &str) -> Value {
    let script = format!("{setup}; exec \"$0\" {GAME} --json {arguments}");
    ran(workdir.program("bash").args(["-c", &script, REFEREE])).json()["cases"][0].take()
}

#[test]
fn a_missing_flush_is_ile_although_python_is_told_not_to_buffer() {
    if has_tool("python3") {
        let workdir = Workdir::new();
        workdir.write("lazy.py", "import sys\nprint('GUESS only')\nsys.stdin.buffer.read()\n");
        ran(workdir.game(&["lazy.py"]).env("PYTHONUNBUFFERED", "1")).has_verdict("ILE");
    }
}

#[test]
fn solvers_and_judges_get_the_users_variables_but_no_runtime_settings() {
    let settings = "PYTHONOPTIMIZE PYTHONINSPECT PYTHONIOENCODING _STDBUF_O LD_PRELOAD JAVA_TOOL_OPTIONS _JAVA_OPTIONS \
                    NODE_OPTIONS GOGC GOMAXPROCS RUST_MIN_STACK MALLOC_PERTURB_ LC_ALL LC_NUMERIC FORCE_COLOR";
    let own = "MY_WEIGHT GOAL VIRTUAL_ENV PYTHONPATH NODE_PATH LD_LIBRARY_PATH";
    let workdir = Workdir::new();
    workdir.script("solver", "env >solver.txt; read -r line; echo $line");
    workdir.script("judge", "env >judge.txt; echo 7; read -r line; [ \"$line\" = 7 ] && exit 42; exit 43");
    let mut command = workdir.command("--interactor ./judge --convention kattis --cases 1 ./solver");
    command.envs(settings.split_whitespace().chain(own.split(' ')).map(|name| (name, ""))).env("LANG", "de_DE.UTF-8");
    ran(&mut command).exits(0);
    for file in ["solver.txt", "judge.txt"] {
        let variables = workdir.read(file);
        let has = |start: String| variables.lines().any(|line| line.starts_with(&start));
        settings.split_whitespace().for_each(|name| assert!(!has(format!("{name}=")), "{name} is in {file}"));
        own.split(' ').for_each(|name| assert!(has(format!("{name}=")), "{name} is not in {file}"));
        assert!(has("LANG=C.UTF-8".into()));
    }
}

#[test]
fn soft_limits_and_ignored_signals_do_not_reach_a_solver() {
    let workdir = Workdir::with_misbehave();
    workdir.script("look", "grep SigIgn /proc/$$/status >seen; cat /proc/$$/limits >>seen; exec ./misbehave fair");
    let seen_after = |setup| {
        assert_case(&play_after(&workdir, setup, "./look"), "AC", "");
        let seen = workdir.read("seen");
        // Other tests may have raised their own limit on descriptors.
        seen.lines().filter(|line| !line.contains("open files")).collect::<Vec<_>>().join("\n")
    };
    let plain = seen_after(":");
    // The signals from 29 on include two that the C library keeps for itself.
    assert!(plain.lines().next().unwrap().ends_with("0000000"), "{plain}");
    assert_eq!(seen_after("trap '' HUP ALRM QUIT USR1; ulimit -S -v 4000000 -d 4000000 -f 1000 -s 1024 -t 1"), plain);
}

#[test]
fn a_failure_that_a_hard_limit_may_have_caused_is_je() {
    let workdir = Workdir::with_misbehave();
    workdir.script("writer", "exec head -c 3000000 /dev/zero >\"$REFEREE_DIR/file\"");
    workdir.script("runtime", "echo 'fatal error: failed to reserve page summary memory' >&2; echo Error; exec cat");
    for (limit, arguments) in [
        ("-v 1000000", "--memory-limit 2G ./misbehave memory 1200"),
        ("-v 8000000", "./runtime"),
        ("-v 1000000", "./misbehave abort"),
        ("-s 8192", "./misbehave recurse 64"),
        ("-t 1", "--time-limit 5 --wall-limit 60 ./misbehave compute"),
        ("-f 1000", "./writer"),
    ] {
        let case = play_after(&workdir, &format!("ulimit {limit}"), arguments);
        assert_case(&case, "JE", &format!("ulimit {}", &limit[..2]));
    }
}

#[test]
fn a_solvers_own_failure_stays_its_own_under_a_hard_limit() {
    let workdir = Workdir::with_misbehave();
    let traceback = r#"Traceback (most recent call last):\n  File "a.py", line 1, in <module>\nIndexError: no\n"#;
    workdir.script("thrower", &format!("printf '{traceback}' >&2; exit 1"));
    workdir.script("segfault", "kill -SEGV $$");
    workdir.script("liar", "echo 'out of memory; No space left on device; Too many open files' >&2; exit 1");
    for (setup, arguments, verdict) in [
        ("ulimit -v 8000000", "./thrower", "RTE"),
        ("ulimit -v 8000000", "./segfault", "RTE"),
        ("ulimit -v 8000000", "./misbehave quit", "WA"),
        ("ulimit -v 8000000", "--memory-limit 30M ./misbehave memory 60", "MLE"),
        ("ulimit -s 8192 -t 100 -f 1000", "./misbehave abort", "RTE"),
        (":", "./liar", "RTE"),
    ] {
        assert_case(&play_after(&workdir, setup, arguments), verdict, "");
    }
}

#[test]
fn an_option_on_the_first_line_of_a_script_hides_no_missing_flush() {
    if crate::common::has_tool("python3") {
        let workdir = Workdir::new();
        let solver = "#!/usr/bin/env -S python3 -u\nimport sys\nprint('PASS\\nPASS')\nsys.stdin.read()\n";
        std::fs::write(workdir.script("lazy.py", ""), solver).unwrap();
        assert_eq!(workdir.run("--game word --case 1 --json ./lazy.py").json()["verdict"], "ILE");
    }
}
