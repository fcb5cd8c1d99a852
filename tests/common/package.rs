//! Small problem packages, with shell scripts as judges and solvers.

use serde_json::Value;

use crate::common::Workdir;

/// Sends the first word of the input, and wants it back. A second word is the score.
pub const ECHO_VALIDATOR: &str = r#"read word score < "$1"; echo "$word"; read answer
[ "$answer" = "$word" ] || { echo "expected $word" > "$3judgemessage.txt"; exit 43; }
[ -z "$score" ] || echo "$score" > "$3score.txt"; exit 42"#;

pub const LEGACY: &str = "validation: custom interactive\nlimits: {time_limit: 10}\n";
pub const LEGACY_SCORING: &str = "type: scoring\nvalidation: custom interactive\nlimits: {time_limit: 10}\n";
pub const MODERN: &str = "problem_format_version: 2025-09\ntype: interactive\nlimits: {time_limit: 10}\n";
pub const MODERN_SCORING: &str =
    "problem_format_version: 2025-09\ntype: [scoring, interactive]\nlimits: {time_limit: 10}\n";

/// The package `p`, with these files below `data/`. Beside it is `solver WORD...`, which echoes all but those words,
/// and adds a line to `played` each time.
pub fn kattis(metadata: &str, data: &[(&str, &str)]) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("p/problem.yaml", metadata);
    workdir.script("p/output_validators/echo/run", ECHO_VALIDATOR);
    for (name, content) in data {
        workdir.write(&format!("p/data/{name}"), format!("{content}\n"));
    }
    add_solver(&workdir);
    workdir
}

pub fn add_solver(workdir: &Workdir) {
    workdir.script(
        "solver",
        r#"read word; echo "$word" >> played; for bad; do [ "$bad" = "$word" ] && word=no; done; echo "$word""#,
    );
}

/// A C program that echoes a word, after running this code on `word`.
pub fn c_solver(code: &str) -> String {
    let headers = "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n";
    format!(r#"{headers}int main(void) {{ char word[99]; scanf("%98s", word); {code} puts(word); return 0; }}"#)
}

/// Such as `PA 30: secret/a AC 30, secret/b WA 0`.
pub fn summary(run: &Value) -> String {
    let result = |of: &Value| format!("{} {}", of["verdict"].as_str().unwrap(), of["score"].as_f64().unwrap());
    let groups = run["groups"].as_array().into_iter().flatten();
    let groups: Vec<_> = groups.map(|group| format!("{} {}", group["name"].as_str().unwrap(), result(group))).collect();
    format!("{}: {}", result(run), groups.join(", "))
}

pub fn case_names(run: &Value) -> Vec<&str> {
    run["cases"].as_array().unwrap().iter().map(|case| case["name"].as_str().unwrap()).collect()
}

/// Runs `solver` on `p`, failing these words.
pub fn judged(workdir: &Workdir, wrong_words: &str) -> Value {
    workdir.run(&format!("--problem p --json ./solver {wrong_words}")).json()
}
