//! Judges that reach the solver through a stand-in, or through named pipes.

use super::wine::Wine;
use crate::common::misbehave::assert_case;

/// Starts the solver twice: through the shell, and directly. It notes each exit status.
const TOOL: &str = r#"
import subprocess, sys
value = number = int(input())
for shell in (True, False):
    solver = subprocess.Popen(" ".join(sys.argv[1:]), shell=shell, stdin=-1, stdout=-1, text=True)
    print(value, file=solver.stdin, flush=True)
    answer = solver.stdout.readline()
    with open("status", "w") as file:
        file.write(str(solver.wait()))
    value = int(answer)
print("Success." if value == 4 * number else "Wrong.")
"#;
const MANAGER: &str = r#"
import sys
value = number = int(input())
for seat in range(2):
    with open(sys.argv[1 + 2 * seat]) as replies, open(sys.argv[2 + 2 * seat], "w") as questions:
        print(value, file=questions, flush=True)
        value = int(replies.readline())
print(1.0 if value == 4 * number else 0.0)
"#;

fn check(wine: &Wine, options: &str) {
    wine.write("tests/1.in", "4\n");
    for (solver, verdict) in
        [("print(2 * int(input()))", "AC"), ("print(int(input()) ** 2)", "WA"), ("raise SystemExit(7)", "RTE")]
    {
        wine.write("solver.py", solver);
        let ran = wine.on_windows(&format!("{options} --tests tests --time-limit 10 --wall-limit 30 --json solver.py"));
        assert_case(&ran.json()["cases"][0], verdict, "");
    }
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_judge_starts_the_solver_itself_and_sees_its_exit_status() {
    let wine = Wine::new();
    wine.write("my tool.py", TOOL);
    check(&wine, r#"--interactor '"my tool.py" {solver}' --accept ^Success"#);
    assert_eq!(wine.read("status"), "7");
}

#[test]
#[ignore = "run by .ci/windows"]
fn a_manager_talks_to_two_processes_through_named_pipes() {
    let wine = Wine::new();
    wine.write("manager.py", MANAGER);
    check(&wine, "--interactor manager.py --convention cms --processes 2");
}
