//! `--interactor FILE.interaction`: a sample dialogue as the judge.

use serde_json::Value;

use crate::common::{Workdir, has_tool};

const SAMPLE: &str = "<4\n>8\n<a b\n>a b\n";
const RIGHT: &str = "read n; echo $((2 * n)); read -r line; echo \"$line\"";

fn with_sample(sample: impl AsRef<[u8]>) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("1.interaction", sample);
    workdir
}

fn judged(sample: impl AsRef<[u8]>, solver: &str) -> Value {
    let workdir = with_sample(sample);
    workdir.script("solver", solver);
    workdir.run("--json --interactor 1.interaction ./solver").json()["cases"][0].take()
}

#[test]
fn the_first_line_that_differs_is_shown() {
    assert_eq!(judged(SAMPLE, RIGHT)["score"], 100.0);
    for (solver, verdict, message) in [
        ("read n; printf '\\n 8 \\r\\n'; read line; printf 'a   b'", "AC", ""),
        ("read n; echo 16; read line", "WA", r#"line 2 of the sample: expected "8", but the solver wrote "16""#),
        ("echo 8; echo ab", "WA", r#"line 4 of the sample: expected "a b", but the solver wrote "ab""#),
        ("echo 8", "WA", r#"line 4 of the sample: expected "a b", but the solver exited"#),
        ("echo 8; echo a b; echo more", "WA", r#"the sample ends here, but the solver wrote "more""#),
        ("echo 8; exit 5", "RTE", "line 4 of the sample: exited with status 5"),
        ("echo 8; echo a b; exit 5", "RTE", "exited with status 5"),
    ] {
        let case = judged(SAMPLE, solver);
        assert_eq!((case["verdict"].as_str(), case["message"].as_str()), (Some(verdict), Some(message)), "{solver}");
        let hint = case["explanation"]["hint"].as_str().unwrap_or_default();
        assert_eq!(hint.contains("another valid strategy may differ"), verdict == "WA", "{solver}");
    }
    let start = "1 ".repeat(200);
    let long = judged(format!(">{start}2"), &format!("echo {start}3"));
    assert!(long["message"].as_str().unwrap().ends_with("they differ at word 201"), "{long}");
}

#[test]
fn a_missing_flush_is_a_deadlock_and_no_timeout() {
    if has_tool("python3") {
        let workdir = with_sample(SAMPLE);
        workdir
            .write("a.py", "import sys\nout = open(1, 'w')\nout.write(f'{2 * int(input())}\\n')\nsys.stdin.read()\n");
        let case = workdir.run("--json --wall-limit 100s --interactor 1.interaction a.py").json()["cases"][0].take();
        assert!(case["message"].as_str().unwrap().starts_with("line 2 of the sample: deadlock"), "{case}");
    }
}

#[test]
fn a_saved_or_pasted_sample_sends_the_same_bytes() {
    let utf16: Vec<u8> = "\u{feff}<4\r\n>8\r\n<a b\r\n>a b\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let texts = [
        "\u{feff}<4\r\n>8\r\n<a b\r\n>a b",
        "<4\r>8\r<a b\r>a b\r\x1a",
        "< 4\n> 8\n< a b\n> a b\n",
        "\n  <4 \n\n\t>8\t\n  <a\u{a0}b \n  >a b\n\n",
    ];
    let exact = r#"IFS= read -r n; echo 8; IFS= read -r line; [ "$n,$line" = "4,a b" ] && echo a b"#;
    for sample in texts.map(Vec::from).into_iter().chain([utf16]) {
        assert_eq!(judged(&sample, exact)["verdict"], "AC", "{}", sample.escape_ascii());
    }
    // A space that only some lines have is part of the line, as in a grid.
    assert_eq!(
        judged("< #\n<\n>x", r#"IFS= read -r row; read none; [ "$row$none" = " #" ] && echo x"#)["verdict"],
        "AC"
    );
}

#[test]
fn each_pass_has_a_new_process() {
    let double = "read n; echo $((2 * n))";
    assert_eq!(judged("<4\n>8\n---\n<5\n>10\n", double)["verdict"], "AC");
    let wrong = judged("<4\n>8\n---\n<5\n>11\n---\n<6\n>12\n", double);
    assert_eq!(wrong["message"], r#"line 5 of the sample: expected "11", but the solver wrote "10""#);
    assert_eq!(wrong["explanation"]["exchanges"], serde_json::json!(["< 4", "> 8", "---", "< 5", "> 10"]));
}

#[test]
fn a_bad_sample_is_refused_with_its_line() {
    for (sample, cause) in [
        (&b"<4\r\n\r\n8\r\n"[..], "1.interaction: line 3: expected \"<\" before a line of the judge"),
        (b"<4\n>caf\xe9\n", "1.interaction: line 2 is not UTF-8 text"),
        (b"\n", "1.interaction: the sample is empty"),
        (b"<4\n>\n", "the sample has no line of the solver"),
    ] {
        with_sample(sample).run("--interactor 1.interaction true").refuses(cause);
    }
    let workdir = with_sample(SAMPLE);
    workdir.run("--interactor 2.interaction true").refuses("cannot read 2.interaction");
    workdir
        .run("--interactor 1.interaction --convention kattis true")
        .refuses("--convention cannot be used with a sample");
}

#[test]
fn a_sample_can_be_a_part_of_an_assignment() {
    let workdir = Workdir::new();
    workdir.write("p/1.interaction", SAMPLE);
    workdir.write("p/referee.toml", "[[part]]\nname = \"first\"\npoints = 1\ninteractor = \"1.interaction\"\n");
    workdir.script("solver", RIGHT);
    assert_eq!(workdir.run("--json --problem p ./solver").exits(0).json()["cases"][0]["name"], "first/1");
}
