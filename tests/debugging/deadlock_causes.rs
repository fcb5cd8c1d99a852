//! A move in the output buffer is told from reading a line too many, and the hint is in the solver's language.
#![cfg(target_os = "linux")]

use crate::common::misbehave::{GAME, assert_case};
use crate::common::{Workdir, has_tool};

/// Each flushes the move `GUESS host`. If it is given an argument, it then prints that as a guess and does not flush.
/// With it are its tool, its file and a part of its hint.
const SOLVERS: [(&str, &str, &str, &str); 7] = [
    (
        "gcc",
        "a.c",
        "fflush(stdout)",
        r#"#include <stdio.h>
        int main(int count, char **words) { printf("GUESS %s\n", "host"); fflush(stdout);
            if (count > 1) printf("GUESS %s\n", words[1]);
            while (getchar() != EOF) {} }"#,
    ),
    (
        "g++",
        "a.cpp",
        "std::endl",
        r#"#include <iostream>
        int main(int count, char **words) { std::ios::sync_with_stdio(false); std::cin.tie(nullptr);
            std::cout << "GUESS " << "host" << std::endl;
            if (count > 1) std::cout << "GUESS " << words[1] << '\n';
            while (std::cin.get() != EOF) {} }"#,
    ),
    (
        "rustc",
        "a.rs",
        "BufWriter",
        r#"use std::io::*;
        fn main() { let mut out = BufWriter::new(stdout()); writeln!(out, "GUESS host").unwrap(); out.flush().unwrap();
            for word in std::env::args().skip(1) { writeln!(out, "GUESS {word}").unwrap(); }
            stdin().lines().count(); }"#,
    ),
    (
        "go",
        "a.go",
        "bufio.Writer",
        r#"package main
        import ("bufio"; "fmt"; "io"; "os")
        func main() { out := bufio.NewWriter(os.Stdout); fmt.Fprintln(out, "GUESS", "host"); out.Flush()
            for _, word := range os.Args[1:] { fmt.Fprintln(out, "GUESS", word) }
            io.ReadAll(os.Stdin); out.Flush() }"#,
    ),
    (
        "javac",
        "a.java",
        "PrintWriter",
        r#"class A { public static void main(String[] words) throws Exception {
            java.io.PrintWriter out = new java.io.PrintWriter(System.out); out.println("GUESS host"); out.flush();
            for (String word : words) out.println("GUESS " + word);
            while (System.in.read() >= 0) {} } }"#,
    ),
    (
        "fpc",
        "a.pas",
        "flush(output)",
        "begin writeln('GUESS ', 'host'); flush(output);
            if ParamCount > 0 then writeln('GUESS ', ParamStr(1));
            while not eof do readln end.",
    ),
    ("python3", "a.py", "flush=True", PYTHON),
];

const PYTHON: &str = "import sys
print('GUESS', 'host', flush=True)
for word in sys.argv[1:]: print('GUESS', word)
sys.stdin.read()";

fn judge(workdir: &Workdir, program: &str) -> serde_json::Value {
    workdir.run(&format!("{GAME} --json {program}")).exits(1).json()["cases"][0].take()
}

#[test]
fn an_unflushed_move_is_quoted_and_an_empty_buffer_is_told_from_it() {
    let workdir = Workdir::with_misbehave();
    for (tool, file, hint, source) in SOLVERS.into_iter().chain([("pypy3", "a.py", "flush=True", PYTHON)]) {
        if !has_tool(tool) {
            continue;
        }
        workdir.write(file, source);
        let program = if tool == "pypy3" { "pypy3 a.py" } else { file };
        let case = judge(&workdir, &format!("{program} double"));
        assert_case(&case, "ILE", "round 1: deadlock");
        assert_case(&case, "ILE", "\"GUESS double\" is still in its output buffer");
        assert!(case["explanation"]["hint"].as_str().unwrap().contains(hint), "{case}");
        assert_eq!(case["explanation"]["stderr"], serde_json::json!([]));
        let place = if file == "a.py" { " at a.py:4" } else { "" };
        assert_case(&judge(&workdir, program), "ILE", &format!("it reads a line too many{place}"));
    }
}

#[test]
fn node_has_no_buffer_to_flush() {
    if has_tool("node") {
        let workdir = Workdir::with_misbehave();
        // With a heap large enough for V8 to want to shrink it.
        workdir.write("a.js", "global.kept = Array.from({length: 1e6}, () => ({})); process.stdin.resume();");
        let case = workdir.run(&format!("{GAME} --wall-limit 7 --json a.js")).json()["cases"][0].take();
        assert_case(&case, "ILE", "it reads a line too many");
        assert!(case["explanation"]["hint"].as_str().unwrap().contains("console.log"), "{case}");
    }
}

#[test]
fn nothing_is_claimed_of_a_python_solver_that_catches_the_interrupt() {
    if has_tool("python3") {
        let workdir = Workdir::with_misbehave();
        workdir.write("a.py", "import sys\ntry: sys.stdin.read()\nexcept BaseException: print('GUESS double')");
        let case = judge(&workdir, "a.py");
        assert_eq!(case["message"], "round 1: deadlock: expected a move, but it is waiting for input");
    }
}
