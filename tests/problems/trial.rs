//! A judge whose status 0 means "accepted" is refused if it accepts nonsense.

use crate::common::{Ran, Workdir};

/// Test N holds N. The solver doubles it, and notes that it was started.
fn problem(judge: &str, tests: usize) -> Workdir {
    let workdir = Workdir::new();
    (1..=tests).for_each(|test| _ = workdir.write(&format!("tests/{test}.in"), format!("{test}\n")));
    workdir.script("judge", judge);
    workdir.script("class/solver", "touch started; read number; echo $((2 * number))");
    workdir
}

fn run(workdir: &Workdir, options: &str) -> Ran {
    workdir.run(&format!("--interactor judge --convention testlib --tests tests {options} class/solver"))
}

#[test]
fn a_judge_that_does_not_judge_is_refused_before_anything_is_played() {
    let in_words = "echo 4; read answer; [ $((answer)) = 8 ] && echo AC >&2 || echo WA >&2";
    let many_rounds = "for round in $(seq 50); do echo 4; read answer || exit 1; done; echo WA >&2";
    for (judge, printed) in [
        (in_words, "stdout: 4\n  stderr: WA"),
        (many_rounds, "stderr: WA"),
        ("echo 'usage: tester INPUT COMMAND' >&2", "stderr: usage: tester INPUT COMMAND"),
        ("true", "it printed nothing\nhint: status 0 counts as AC"),
    ] {
        let workdir = problem(judge, 3);
        run(&workdir, "").refuses(printed);
        workdir.run("--interactor judge --convention codejam class/solver").refuses(printed);
        workdir.run("grade --interactor judge --convention testlib --out out class").refuses(printed);
        assert!(!workdir.path("started").exists() && !workdir.path("out").exists());
        assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);
    }
}

#[test]
fn a_sound_judge_is_tried_once() {
    let workdir = problem(r#"echo >>calls; read n <"$1"; echo $n; read answer; [ $answer = $((2 * n)) ]"#, 3);
    // Side by side, a judge that writes in the working folder gets one more play, as a probe.
    run(&workdir, "-j 1").exits(0);
    assert_eq!(workdir.read("calls").len(), 1 + 3);
}

#[test]
fn a_judge_may_be_right_to_accept_little() {
    let hard_one =
        |test: usize| format!(r#"read n <"$1"; echo $n; read answer; [ $n != {test} -o $answer = $((2 * n)) ]"#);
    for test in 1..=5 {
        run(&problem(&hard_one(test), 5), "--case 1").exits(0);
    }
    for wanted in ["-lt 5", "-gt 0"] {
        run(&problem(&format!("echo 1; read answer; [ $answer {wanted} ]"), 1), "").exits(0);
    }
    let partial = problem("echo 1; read answer; echo points 10 >&2; exit 7", 1);
    assert_eq!(run(&partial, "--json").json()["score"], 10.0);
}
