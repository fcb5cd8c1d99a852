//! The referee with only the system calls of Linux 4.14, and the capabilities that root has in a container.
#![cfg(target_os = "linux")]

use std::os::unix::process::CommandExt;
use std::process::Command;

use crate::common::sources::{ONE_WORD_GAME, WINNER_IN_C, ran};
use crate::common::{REFEREE, Workdir, skip};
use rustix::process::geteuid;

const NOBODY: u32 = 65534;

fn workdir() -> Workdir {
    let workdir = Workdir::with_program("container", include_str!("../programs/old_container.c"));
    workdir.write("only.txt", "only\n");
    // A copy, as the sandbox closes the referee's own file to other users.
    assert!(workdir.program("install").args(["-m", "755", REFEREE, "referee"]).status().unwrap().success());
    workdir
}

fn workdir_for_root() -> Option<Workdir> {
    geteuid().is_root().then(workdir).or_else(|| {
        skip("no root");
        None
    })
}

/// The referee inherits descriptor 7.
fn in_container(workdir: &Workdir, arguments: &str) -> Command {
    let mut command = workdir.program("./container");
    command.args(["sh", "-c", &format!("exec ./referee {arguments} 7<only.txt")]);
    command.env("PATH", "/usr/bin:/bin").env_remove(crate::common::layers::LAYER_VARIABLE);
    command
}

#[test]
fn root_grades_with_spare_users() {
    let Some(workdir) = workdir_for_root() else { return };
    let findings = ran(&mut in_container(&workdir, "doctor --json")).json();
    assert_eq!(findings["sandbox"]["layer"], "user-unsupervised");

    let other = workdir.write("class/fair.c", WINNER_IN_C);
    workdir.write("class/copier.c", format!("#include {other:?}\n"));
    workdir.script("class/heir", "cat <&7 && echo GUESS only");
    let graded =
        ran(&mut in_container(&workdir, &format!("grade {ONE_WORD_GAME} --cases 1 --out results class"))).exits(0);
    let class = graded.json();
    let verdicts: Vec<_> =
        class["submissions"].as_array().unwrap().iter().map(|it| [&it["name"], &it["verdict"]]).collect();
    assert_eq!(verdicts, [["fair", "AC"], ["copier", "CE"], ["heir", "RTE"]]);
}

#[test]
fn root_measures_a_spare_user() {
    let Some(workdir) = workdir_for_root() else { return };
    let programs = Workdir::with_program("greedy", include_str!("../programs/greedy.c"));
    let play = |program: &str| {
        ran(&mut in_container(&workdir, &format!("{ONE_WORD_GAME} --sandbox --memory-limit 32M {program}")))
    };
    play(&format!("{:?} dropped 64 20000", programs.path("greedy"))).has_verdict("MLE");
    workdir.script("silent", "while read line; do :; done");
    play("./silent").has_verdict("ILE").says("deadlock");
}

#[test]
fn an_ordinary_user_can_judge_and_is_told_what_grading_needs() {
    let workdir = workdir();
    workdir.script("class/fair", "echo GUESS only");
    assert!(workdir.program("chmod").args(["-R", "a+rwX", ".."]).status().unwrap().success());
    let as_user = |arguments: &str| {
        let mut command = in_container(&workdir, arguments);
        if geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        ran(&mut command)
    };
    as_user(&format!("{ONE_WORD_GAME} class/fair")).has_verdict("AC");
    let refused = as_user(&format!("grade {ONE_WORD_GAME} --out results class"));
    refused.says("`landlock` in the boot option").says("run as root");
    refused.refuses("--no-sandbox");
    assert!(!workdir.path("results").exists());
}
