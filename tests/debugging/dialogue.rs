//! What an author can see of a case: `-v`, `--save`, the secret, and an early exit.

use crate::common::Workdir;
use crate::common::misbehave::{GAME, assert_case};

#[test]
fn a_failed_word_round_shows_its_secret() {
    let workdir = Workdir::with_misbehave();
    for (moves, details) in [
        ("echo GUESS double; exit 1", ["the secret was \"our\""].as_slice()),
        ("echo nonsense", &["the secret was \"double\""]),
        ("echo PASS; echo PASS; exit 1", &[]),
    ] {
        workdir.script("solver", moves);
        let run = workdir.run(&format!("{GAME} --json ./solver")).exits(1).json();
        assert_eq!(run["cases"][0]["explanation"]["details"], serde_json::json!(details), "{moves}");
    }
}

#[test]
fn a_solver_that_exits_in_the_last_round_is_told_so() {
    let workdir = Workdir::with_misbehave();
    workdir.script("leaves", "echo GUESS double");
    workdir.script("passes", "echo GUESS double; echo PASS");
    let case = |arguments: &str| workdir.run(&format!("--json {arguments}")).json()["cases"][0].take();
    for (left, round) in [(case(&format!("{GAME} ./leaves")), 2), (case("--game 24 --hand '3 3 8 8' true"), 1)] {
        assert_case(&left, "PA", &format!("it exited in round {round}, the last"));
        assert!(left["explanation"]["hint"].as_str().unwrap().starts_with("keep playing until FINISH"), "{left}");
    }
    assert!(!case(&format!("{GAME} ./passes")).to_string().contains("exited"));
}

#[test]
fn stderr_is_shown_in_its_place_among_the_moves() {
    let workdir = Workdir::with_misbehave();
    let until = |start| format!("while read -r line; do case $line in {start}*) break; esac; done");
    let (round, result) = (until("'ROUND '"), until("RESULT"));
    workdir.script(
        "solver",
        &format!("{round}; echo one >&2; echo GUESS double; {round}; echo two >&2; echo GUESS our; {result}; printf '\\033[2J' >&2"),
    );
    let shown = workdir.run(&format!("{GAME} -v ./solver")).exits(0).stderr;
    let lines: Vec<&str> = shown.lines().filter_map(|line| line.strip_prefix("case 1  ")).collect();
    let expected = "< ROUND 1|stderr: one|> GUESS double|< RESULT 6 6 1|< ROUND 2|stderr: two|> GUESS our|\
                    < RESULT 3 3 1|< FINISH|stderr: \\x1b[2J";
    assert!(lines.join("|").ends_with(expected), "{shown}");
}

#[test]
fn the_exact_bytes_of_a_case_are_saved() {
    let workdir = Workdir::with_misbehave();
    workdir
        .script("solver", "printf 'guess double \\r\\n\\n# \\377\\nGUESS our\\n'; printf '\\0\\377' >&2; cat >heard");
    workdir.run(&format!("{GAME} --save saved sh -c 'echo from an earlier run >&2'")).exits(1);
    workdir.run(&format!("{GAME} --save saved ./solver")).exits(0);
    let bytes = |name| std::fs::read(workdir.path(name)).unwrap();
    assert_eq!(workdir.read("saved/1.in"), workdir.read("heard"));
    assert_eq!(bytes("saved/1.out"), b"guess double \r\n\n# \xff\nGUESS our\n");
    assert_eq!(bytes("saved/1.err"), b"\0\xff");
    workdir.run(&format!("{GAME} --save heard ./solver")).refuses("cannot make the folder heard");
}

#[test]
fn a_saved_file_is_cut_at_its_limit() {
    let workdir = Workdir::with_misbehave();
    workdir.script("solver", "head -c 70000000 /dev/zero >&2; echo GUESS double; echo GUESS our");
    let ran = workdir.run(&format!("{GAME} --time-limit 20 --save saved ./solver")).exits(0);
    assert_eq!(workdir.path("saved/1.err").metadata().unwrap().len(), 64 << 20);
    assert_eq!(ran.stderr.matches("1.err is cut at 64 MiB").count(), 1, "{}", ran.stderr);
}

#[test]
fn a_test_is_never_saved_over() {
    let workdir = Workdir::new();
    workdir.script("judge", "echo hello; exit 42");
    workdir.write("tests/1.in", "secret");
    let save =
        |folder| workdir.run(&format!("--interactor ./judge --convention kattis --tests tests --save {folder} true"));
    save("./tests").refuses("would land in the tests");
    assert_eq!(workdir.read("tests/1.in"), "secret");
    for _ in 0..2 {
        save("saved").exits(0);
    }
}

#[test]
fn debug_builds_a_program_once() {
    let workdir = Workdir::new();
    workdir.script("bin/counting-cc", &format!("echo \"$1\" >> {:?}; exec cc \"$@\"", workdir.path("builds")));
    let build = format!("{} {{main}} -o {{out}}/program", workdir.path("bin/counting-cc").display());
    workdir.write("languages.toml", format!("[c]\nbuild = {build:?}\ndebug_flags = \"-DCHECKED\"\n"));
    workdir.write("a.c", "#include <stdio.h>\nint main(void) {\n#ifdef CHECKED\nputs(\"GUESS only\");\n#endif\n}");
    workdir.run("--game word --words only --rounds 1 --languages languages.toml --debug a.c").exits(0);
    assert_eq!(workdir.read("builds").lines().count(), 1);
}
