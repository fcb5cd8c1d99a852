//! Builds and runtimes: their memory follows the limit, and the machine's failures are not a submission's.

use std::fs;
use std::path::PathBuf;

use crate::common::sources::{ONE_WORD_GAME, WINNER_IN_C, ran};
use crate::common::{REFEREE, Ran, Workdir, has_tool};
use serde_json::Value;
use walkdir::WalkDir;

/// Keeps as many MiB alive as its argument says, and makes eight times as much garbage.
const CHURN_IN_JAVA: &str = r#"public class Churn { public static void main(String[] arguments) {
    byte[][] live = new byte[Integer.parseInt(arguments[0]) * 16][];
    for (int i = 0; i < live.length * 8; i++) live[i % live.length] = new byte[65536];
    System.out.println("GUESS only");
} }"#;

const CHURN_IN_JAVASCRIPT: &str = "const live = new Array(process.argv[2] * 16);
for (let i = 0; i < live.length * 8; i++) live[i % live.length] = new Array(8192).fill(i);
console.log('GUESS only');";

#[test]
fn garbage_does_not_count_against_the_memory_limit_but_live_data_does() {
    let programs = [("javac", "Churn.java", CHURN_IN_JAVA), ("node", "churn.js", CHURN_IN_JAVASCRIPT)];
    for (_, name, text) in programs.into_iter().filter(|(tool, _, _)| has_tool(tool)) {
        let workdir = Workdir::new();
        workdir.write(name, text);
        workdir.play(&["--memory-limit", "256M", name, "90"]).has_verdict("AC");
        workdir.play(&["--memory-limit", "96M", name, "150"]).has_verdict("MLE");
    }
}

#[test]
fn node_recurses_as_deep_as_the_memory_limit_allows() {
    if has_tool("node") {
        let workdir = Workdir::new();
        workdir
            .write("deep.js", "const f = n => n ? 1 + f(n - 1) : 0; f(+process.argv[2]); console.log('GUESS only');");
        workdir.play(&["deep.js", "200000"]).has_verdict("AC");
        workdir.play(&["--memory-limit", "128M", "deep.js", "1e9"]).has_verdict("RTE").says("Maximum call stack");
    }
}

#[test]
fn the_sizes_in_a_command_follow_the_limit_without_a_new_build() {
    let workdir = Workdir::new();
    workdir.write("x.toml", "[x]\nextensions = ['x']\nrun = 'sh {main} -m{memory}m {heap} {young} {maxheap} {stack}'");
    workdir.write("a.x", "echo \"$*\" >&2; exit 1");
    for (limit, sizes) in [("512M", "-m512m 352 32 8192 262144"), ("8G", "-m8192m 1024 256 16384 1048576")] {
        workdir.play(&["--languages", "x.toml", "--memory-limit", limit, "a.x"]).says(sizes);
    }
}

#[test]
fn a_lone_file_finds_its_headers_however_it_names_them() {
    let workdir = Workdir::new();
    workdir.write("top/move.h", "#define MOVE \"GUESS only\"");
    workdir.write("top/my move.h", "#include \"move.h\"");
    workdir.write("top/sub/up.h", "#include \"../move.h\"");
    let includes = [
        ("top/a.c", "#  include \"move.h\""),
        ("top/b.c", "#include\"sub/up.h\""),
        ("top/c.c", "#include \"./my move.h\""),
        ("top/sub/d.c", "#include \"../sub/up.h\""),
        ("other/deep/e.c", "\t#\tinclude \"../../top/move.h\""),
    ];
    for (name, line) in includes {
        workdir.write(name, format!("#include <stdio.h>\n{line}\nint main(void) {{ puts(MOVE); }}"));
        workdir.play(&[name]).has_verdict("AC");
    }
    workdir.write("rust/main.rs", "mod outer;\nfn main() { println!(\"{}\", outer::inner::leaf::MOVE) }");
    workdir.write("rust/outer/mod.rs", "pub mod inner;");
    workdir.write("rust/outer/inner.rs", "pub mod leaf;");
    workdir.write("rust/outer/inner/leaf.rs", "pub const MOVE: &str = \"GUESS only\";");
    workdir.play(&["rust/main.rs"]).has_verdict("AC");
}

fn cached(workdir: &Workdir, name: &str) -> PathBuf {
    let mut paths = WalkDir::new(workdir.path("cache")).into_iter().map(|entry| entry.unwrap().into_path());
    paths.find(|path| path.ends_with(name)).unwrap()
}

#[test]
fn a_damaged_build_is_made_again() {
    let workdir = Workdir::new();
    workdir.write("a.c", WINNER_IN_C);
    workdir.play(&["a.c"]).has_verdict("AC");
    let program = cached(&workdir, "program");
    let whole = fs::read(&program).unwrap();
    for damaged in [Vec::new(), vec![0; whole.len()], whole[..whole.len() / 2].to_vec()] {
        fs::write(&program, damaged).unwrap();
        workdir.play(&["a.c"]).has_verdict("AC");
    }
    fs::remove_file(&program).unwrap();
    workdir.play(&["a.c"]).has_verdict("AC");
}

#[test]
fn a_colon_in_the_caches_path_does_not_stop_java() {
    if has_tool("javac") {
        let workdir = Workdir::new();
        workdir.write("Churn.java", CHURN_IN_JAVA);
        ran(workdir.game(&["Churn.java", "0"]).env("XDG_CACHE_HOME", workdir.path("a:b"))).has_verdict("AC");
    }
}

/// A class of one, in a language whose compiler runs the file `trouble` first, if there is one.
fn troubled_class(trouble: &str) -> Workdir {
    let workdir = Workdir::new();
    let script = format!("cd '{}' && if [ -e trouble ]; then . ./trouble; fi", workdir.path("").display());
    let script = workdir.write("build.sh", script);
    workdir.write("x.toml", format!("[x]\nextensions = ['x']\nbuild = ['sh', {script:?}]\nrun = 'cat {{main}}'"));
    workdir.write("class/one.x", "GUESS only\n");
    workdir.write("only.txt", "only\n");
    workdir.write("trouble", trouble);
    workdir
}

fn grade(workdir: &Workdir) -> Ran {
    let options =
        "grade --game word --dict only.txt --rounds 1 --languages x.toml --no-sandbox -j 1 --json --out out class";
    ran(workdir.command(options).env("XDG_CACHE_HOME", workdir.path("cache")))
}

fn verdict_of(name: &str, graded: &Ran) -> Value {
    graded.json()["submissions"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["verdict"].clone()
}

/// What compilers say when the machine fails them.
const SHORTAGES: [&str; 3] = [
    "echo 'a.c:1: fatal error: error writing to cc1.s: No space left on device'; exit 1",
    "echo 'gcc: fatal error: cannot execute cc1: vfork: Resource temporarily unavailable'; exit 1",
    "echo 'gcc: fatal error: Killed signal terminated program cc1'; exit 1",
];

#[test]
fn a_build_that_the_machine_stops_is_je_and_is_made_again() {
    for trouble in SHORTAGES.into_iter().chain(["kill -KILL $$"]) {
        let workdir = troubled_class(trouble);
        // That the empty program fails too is what shows the machine's part.
        workdir.write("x.toml", workdir.read("x.toml") + "\nexample = { 'empty.x' = '' }");
        assert_eq!(verdict_of("one", &grade(&workdir).exits(3)), "JE");
        fs::remove_file(workdir.path("trouble")).unwrap();
        assert_eq!(verdict_of("one", &grade(&workdir).exits(0)), "AC");
    }
}

#[test]
fn a_shortage_that_has_passed_costs_nothing() {
    for trouble in SHORTAGES {
        let workdir = troubled_class(&format!("rm trouble; {trouble}"));
        assert_eq!(verdict_of("one", &grade(&workdir).exits(0)), "AC");
    }
}

#[test]
fn a_source_cannot_blame_the_machine() {
    let workdir = Workdir::new();
    for source in ["#error No space left on device", r#"_Static_assert(0, "disk " "full");"#] {
        workdir.write("a.c", source);
        workdir.play(&["a.c"]).has_verdict("CE");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn java_plays_under_a_limit_on_address_space_or_else_the_machine_is_blamed() {
    if has_tool("javac") {
        let workdir = Workdir::new();
        workdir.write("Churn.java", CHURN_IN_JAVA);
        workdir.write("only.txt", "only\n");
        let under = |kib: u32, memory: &str| {
            let line = format!("ulimit -v {kib} && exec \"$0\" {ONE_WORD_GAME} --memory-limit {memory} Churn.java 9");
            ran(workdir.program("sh").args(["-c", &line, REFEREE]))
        };
        under(8_000_000, "512M").has_verdict("AC");
        under(8_000_000, "4G").exits(3).says("ulimit -v");
        under(2_200_000, "512M").exits(3).says("ulimit -v");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_compiler_without_the_header_of_contests_is_given_one() {
    if has_tool("g++") {
        let workdir = Workdir::new();
        // Like Apple's, this compiler has all standard headers but that one.
        let script = r#"#!/bin/sh
            for folder in $(REAL -xc++ -E -v /dev/null 2>&1 | grep '^ /[^ ]*c++/[^ ]*$'); do
                if [ -e "$folder/bits/stdc++.h" ]; then
                    cp -r "$folder" "$TMPDIR/copy" && folder=$TMPDIR/copy && rm "$folder/bits/stdc++.h" || exit
                fi
                set -- -isystem "$folder" "$@"
            done
            exec REAL -nostdinc++ "$@""#;
        workdir.executable("bin/g++", &script.replace("REAL", which::which("g++").unwrap().to_str().unwrap()));
        let path = format!("{}:{}", workdir.path("bin").display(), std::env::var("PATH").unwrap());
        workdir.write(
            "a.cpp",
            "#include <bits/stdc++.h>\nint main() { std::map<int, int> m; std::cout << \"GUESS only\\n\"; }",
        );
        ran(workdir.game(&["a.cpp"]).env("PATH", path)).has_verdict("AC");
    }
}

#[test]
fn a_submission_that_is_away_for_a_moment_is_je_and_is_played_again() {
    // One is away when it is to be built, and one when it is to be started.
    for (name, file) in [("two", "class/two.x"), ("one", "class/one.x")] {
        let workdir = troubled_class(&format!("mv {file} away; rm trouble"));
        workdir.write("class/two.x", "GUESS only\n\n");
        assert_eq!(verdict_of(name, &grade(&workdir).exits(3)), "JE");
        fs::rename(workdir.path("away"), workdir.path(file)).unwrap();
        assert_eq!(verdict_of(name, &grade(&workdir).exits(0)), "AC");
    }
}

#[test]
fn inherited_settings_do_not_change_a_build() {
    let workdir = Workdir::new();
    workdir.write("elsewhere/move.h", "#define MOVE \"GUESS only\"");
    workdir.write("a.c", "#include <stdio.h>\n#include <move.h>\nint main(void) { puts(MOVE); }");
    ran(workdir.game(&["a.c"]).env("CPATH", workdir.path("elsewhere"))).has_verdict("CE");
    // The table of languages is the way to set one, and is part of the cache's key.
    workdir.write("c.toml", format!("[c]\nbuild_env = {{ CPATH = {:?} }}", workdir.path("elsewhere")));
    workdir.play(&["--languages", "c.toml", "a.c"]).has_verdict("AC");
    workdir.play(&["a.c"]).has_verdict("CE");

    workdir.write("hw/Cargo.toml", "package = { name = 'hw', version = '0.1.0', edition = '2021' }");
    workdir.write("hw/src/main.rs", "#[cfg(not(home))]\nfn main() { println!(\"GUESS only\") }");
    ran(workdir.game(&["hw"]).env("RUSTFLAGS", "--cfg home")).has_verdict("AC");
}
