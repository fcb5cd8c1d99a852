//! Communication tasks of CMS: a manager, its FIFOs, and one or more processes of the solver.

use serde_json::Value;

use crate::common::misbehave::assert_case;
use crate::common::{Workdir, has_sandbox, has_tool};

/// Passes the test's number through each process in turn. Two doublings earn all points, and one earns half.
const MANAGER: &str = r#"
read n; [ $n = $(cat input.txt) ] || exit 1
value=$n
while [ $# != 0 ]; do exec 4>"$2" 3<"$1"; echo $value >&4; read value <&3; shift 2; done
case $value in
    $((4 * n))) echo 1.0; echo translate:success >&2;;
    $((2 * n))) echo 0.5; echo half way >&2;;
    *) echo 0; echo translate:wrong >&2;;
esac"#;
const DOUBLE: &str = "read n; echo $((2 * n))";
const TASK: &str = "--interactor 'sh manager' --convention cms --tests tests --json";

fn task(manager: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("tests/1.in", "4\n");
    workdir.script("manager", manager);
    workdir
}

#[track_caller]
fn case(workdir: &Workdir, options: &str, solver: &str) -> Value {
    workdir.script("solver", solver);
    workdir.run(&format!("{TASK} {options} ./solver")).json()["cases"][0].take()
}

#[test]
fn the_outcome_is_the_score_and_each_process_gets_its_number() {
    let workdir = task(MANAGER);
    for (processes, solver, verdict, message, score) in [
        (2, DOUBLE, "AC", "", 100.0),
        (2, "read n; echo $((n * (1 + 3 * $1)))", "AC", "", 100.0),
        (1, "[ $# = 0 ] && echo 8", "PA", "half way", 50.0),
        (2, "echo 1", "WA", "the output is not correct", 0.0),
        (2, "exit 0", "WA", "the output is not correct", 0.0),
        (2, "read n; [ $1 = 0 ] && echo 8", "RTE", "process 1: exited with status 1", 0.0),
    ] {
        let case = case(&workdir, &format!("--processes {processes}"), solver);
        assert_case(&case, verdict, message);
        assert_eq!(case["score"], score);
    }
    assert!(!workdir.path("input.txt").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn a_deadlock_over_fifos_is_seen_at_once() {
    assert_case(&case(&task(MANAGER), "--processes 2 --wall-limit 100", "read n; read more"), "ILE", "deadlock");
    let stub = case(&task(MANAGER), "--fifo-arguments --wall-limit 100", "read n; read more");
    assert!(stub["explanation"]["hint"].as_str().unwrap().starts_with("flush the FIFO"), "{stub}");
}

#[test]
fn a_manager_that_fails_or_never_opens_its_fifos_gives_je() {
    for (manager, message) in [
        ("echo 1; exit 1", "exited with status 1"),
        ("echo fine", "printed \"fine\" on stdout, not an outcome"),
        ("echo 50", "printed \"50\" on stdout, not an outcome"),
        ("echo 1.5", "not an outcome"),
        ("echo -1", "not an outcome"),
        ("sleep 100", "neither answered nor ended in time"),
    ] {
        assert_case(&case(&task(manager), "--wall-limit 0.5", DOUBLE), "JE", message);
    }
}

#[test]
fn a_stub_may_open_the_fifos_that_its_arguments_name() {
    let (workdir, stub) = (task(MANAGER), r#"set -e; read n <"$1"; echo $((n * (1 + 3 * $3))) >"$2""#);
    assert_case(&case(&workdir, "--processes 2 --fifo-arguments", stub), "AC", "");
    if has_sandbox() {
        assert_case(&case(&workdir, "--processes 2 --fifo-arguments --sandbox", stub), "AC", "");
    }
    let failed = case(&workdir, "--processes 2", stub);
    assert!(failed["explanation"]["hint"].as_str().unwrap().contains("--fifo-arguments"), "{failed}");
}

#[test]
fn processes_in_the_sandbox_do_not_share_their_files() {
    if !has_sandbox() {
        return;
    }
    // The first process names its note, and lives on while the second tries to read it.
    let workdir =
        task(r#"exec 4>"$2" 3<"$1" 6>"$4" 5<"$3"; read note <&3; echo $note >&6; read found <&5; echo $found"#);
    let solver = r#"if [ $1 = 0 ]; then echo 1 >"$REFEREE_DIR/note"; echo "$REFEREE_DIR/note"; cat
                    else read note; cat "$note" || echo 0; fi"#;
    assert_case(&case(&workdir, "--processes 2", solver), "AC", "");
    assert_case(&case(&workdir, "--processes 2 --sandbox", solver), "WA", "");
}

#[test]
fn a_stub_is_built_with_the_solver() {
    if !has_tool("gcc") || !has_tool("python3") {
        return;
    }
    let workdir = task(MANAGER);
    let stub = "#include <stdio.h>\n#include \"task.h\"\nint main(void) { int n; scanf(\"%d\", &n); printf(\"%d\\n\", twice(n)); }";
    workdir.write("twice.c", "#include \"task.h\"\nint twice(int n) { return 2 * n; }");
    workdir.write("twice.py", "def twice(n):\n    return 2 * n\n");
    for (folder, c_folder, python_file) in [("flat", "", "stub.py"), ("nested", "c", "python3/main.py")] {
        workdir.write(&format!("{folder}/{c_folder}/stub.c"), stub);
        workdir.write(&format!("{folder}/{c_folder}/task.h"), "int twice(int n);");
        workdir.write(&format!("{folder}/{python_file}"), "from twice import twice\nprint(twice(int(input())))\n");
        for solver in ["twice.c", "twice.py"] {
            workdir.run(&format!("{TASK} --processes 2 --include {folder} {solver}")).exits(0);
        }
    }
}
