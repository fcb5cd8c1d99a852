//! Folders as students leave them: which file is the program, what is built with it, and the data that it opens.

use crate::common::course::{HELLO, PASSER, files, tarred, zipped};
use crate::common::sources::{ONE_WORD_GAME, WINNER_IN_C};
use crate::common::{Workdir, has_sandbox, has_tool};
use serde_json::Value;

/// A submission's files, and the one that should be started.
type Layout<'a> = (&'a [(&'a str, &'a str)], &'a str);

pub fn write(workdir: &Workdir, folder: &str, files: &[(&str, &str)]) {
    for (name, text) in files {
        workdir.write(&format!("{folder}/{name}"), text);
    }
}

/// The submissions in `class`, by name.
pub fn graded(workdir: &Workdir, options: &str) -> Vec<Value> {
    workdir.write("only.txt", "only\n");
    let mut rows = workdir.run(&format!("grade {options} -j 2 --out out class")).exits(0).json()["submissions"].take();
    let mut rows = std::mem::take(rows.as_array_mut().unwrap());
    rows.sort_by_key(|row| row["name"].to_string());
    rows
}

pub fn sandbox() -> &'static str {
    if has_sandbox() { "" } else { "--no-sandbox" }
}

#[track_caller]
fn all_get(verdict: &str, options: &str, layouts: &[Layout]) {
    let workdir = Workdir::new();
    for (number, (files, _)) in layouts.iter().enumerate() {
        write(&workdir, &format!("class/{number:02}"), files);
    }
    let rows = graded(&workdir, &format!("{ONE_WORD_GAME} {options}"));
    assert_eq!(rows.len(), layouts.len());
    for (row, &(_, entry)) in rows.iter().zip(layouts) {
        assert_eq!((row["verdict"].as_str(), row["entry"].as_str()), (Some(verdict), Some(entry)), "{row}");
        assert!(row["review"].is_null(), "{row}");
    }
}

const MOVE: &str = "#pragma once\nconst char *move(void);\n";
const DEFINES_MOVE: &str = "#include \"move.h\"\nconst char *move(void) { return \"GUESS only\"; }\n";

fn using(include: &str) -> String {
    format!("#include <stdio.h>\n#include {include}\nint main(void) {{ puts(move()); }}\n")
}

#[test]
fn a_header_is_found_wherever_the_authors_build_found_it() {
    let includes = ["\"move.h\"", "<game/move.h>", "\"Move.H\"", "\"..\\lib\\move.h\""].map(using);
    let library = ("lib/move.c", DEFINES_MOVE);
    all_get(
        "AC",
        sandbox(),
        &[
            (&[("src/a.c", &includes[0]), library, ("include/move.h", MOVE), ("old/move.h", "#error")], "src/a.c"),
            (
                &[("src/a.c", &includes[1]), library, ("include/game/move.h", MOVE), ("include/stdio.h", "#error")],
                "src/a.c",
            ),
            (&[("lib/a.c", &includes[2]), library, ("lib/move.h", MOVE)], "lib/a.c"),
            (&[("src/a.c", &includes[3]), library, ("lib/move.h", MOVE)], "src/a.c"),
        ],
    );
}

#[test]
fn copies_tests_and_scratch_files_are_not_built_into_the_program() {
    let main = using("\"move.h\"");
    let extras: [&[(&str, &str)]; 6] = [
        &[("backup/main.c", PASSER), ("backup/move.c", DEFINES_MOVE), ("backup/move.h", MOVE)],
        &[("move (1).c", DEFINES_MOVE), ("move_old.c", DEFINES_MOVE)],
        &[("move2.c", DEFINES_MOVE)],
        &[("tempCodeRunnerFile.c", "puts(move());"), ("notes.c", "to do")],
        &[("MoveTest.c", "#include <no_such_framework.h>"), ("bench.c", HELLO)],
        &[("cmake-build-debug/CMakeCache.txt", ""), ("cmake-build-debug/main.c", PASSER)],
    ];
    let program = [("main.c", main.as_str()), ("move.c", DEFINES_MOVE), ("move.h", MOVE)];
    let folders = extras.map(|extra| [&program, extra].concat());
    all_get("AC", sandbox(), &folders.each_ref().map(|files| (files.as_slice(), "main.c")));
}

#[test]
fn java_projects_run_among_their_tests_and_find_their_resources() {
    if has_tool("javac") {
        let class = |name: &str, line: &str| {
            format!(
                "package hw; public class {name} {{ public static void main(String[] a) throws Exception {{ System.out.println({line}); }} }}"
            )
        };
        let resource = class("App", "new String(App.class.getResourceAsStream(\"/move.txt\").readAllBytes())");
        let (hello, solver) = (class("Main", "\"Hello\""), class("Solver", "Moves.FIRST"));
        let moves = "package hw; public class Moves { static String FIRST = \"GUESS only\"; public static void main(String[] a) {} }";
        let test = "package hw; import org.junit.Test; class SolverTest {}";
        all_get(
            "AC",
            sandbox(),
            &[
                (
                    &[
                        ("src/main/java/hw/App.java", &resource),
                        ("src/main/resources/move.txt", "GUESS only"),
                        ("target/site/a.js", ""),
                    ],
                    "src/main/java/hw/App.java",
                ),
                (
                    &[
                        ("Main.java", &hello),
                        ("Solver.java", &solver),
                        ("Moves.java", moves),
                        ("SolverTest.java", test),
                    ],
                    "Solver.java",
                ),
            ],
        );
    }
}

#[test]
fn the_script_that_speaks_the_protocol_is_the_program() {
    if has_tool("python3") {
        let solver = ("word.py", "def main():\n    print('GUESS only')\nif __name__ == '__main__':\n    main()\n");
        all_get(
            "AC",
            sandbox(),
            &[
                (&[solver, ("main.py", "print('Hi, PyCharm')")], "word.py"),
                (&[solver, ("benchmark.py", "import word"), ("a.py", "import no_such_library")], "word.py"),
                (&[solver, ("main.py", "import word\nword.main()")], "main.py"),
                (&[solver, ("word (1).py", "print('PASS')"), ("word_test.py", "print('PASS')")], "word.py"),
                (&[("word.c", WINNER_IN_C), ("p.py", "syntax error")], "word.c"),
            ],
        );
    }
}

#[test]
fn a_script_imports_from_its_package_or_from_the_top_of_its_project() {
    if has_tool("python3") {
        let moves = "FIRST = 'GUESS only'";
        let script = |import: &str| format!("import sys\n{import}\nif __name__ == '__main__':\n    print(FIRST)");
        let scripts =
            ["from .moves import FIRST", "from src.moves import FIRST", "from lib.moves import FIRST\nimport near"]
                .map(script);
        all_get(
            "AC",
            sandbox(),
            &[
                (&[("hw/solver/__main__.py", &scripts[0]), ("hw/solver/moves.py", moves)], "hw/solver/__main__.py"),
                (&[("hw/src/word.py", &scripts[1]), ("hw/src/moves.py", moves)], "hw/src/word.py"),
                (&[("app/word.py", &scripts[2]), ("app/near.py", ""), ("lib/moves.py", moves)], "app/word.py"),
                (&[("random/word.py", "import random\nprint(random.choice(['GUESS only']))")], "random/word.py"),
            ],
        );
    }
}

#[test]
fn a_skeleton_that_was_not_edited_gives_way_to_the_students_work() {
    let skeleton = include_str!("../../samples/python/skeleton/word.py");
    let from_windows = skeleton.replace('\n', "\r\n");
    let layouts: [Layout; 2] = [
        (&[("word.py", skeleton), ("work/solver.c", WINNER_IN_C)], "work/solver.c"),
        (&[("main.py", &from_windows), ("solver.c", WINNER_IN_C)], "solver.c"),
    ];
    all_get("AC", sandbox(), &layouts);
    all_get("CE", sandbox(), &[(&[("word.py", skeleton), ("solver.c", "int main( {")], "solver.c")]);
}

#[test]
fn if_none_speaks_the_fault_of_the_one_that_reads_is_shown() {
    let solver = |body: &str| format!("#include <stdio.h>\nint main(void) {{ getchar(); {body} }}");
    for (verdict, body) in [("CE", "oops"), ("RTE", "return 1;"), ("PE", "puts(\"Welcome\");")] {
        all_get(verdict, sandbox(), &[(&[("main.c", HELLO), ("word.c", &solver(body))], "word.c")]);
    }
}

#[test]
fn a_plain_run_chooses_too_but_starts_no_script_that_never_reads() {
    let workdir = Workdir::new();
    let tidy = "#include <stdio.h>\nint main(void) { remove(\"hw/main.c\"); }";
    write(&workdir, "hw", &[("main.c", HELLO), ("tidy.c", tidy), ("solver.c", PASSER)]);
    assert_eq!(workdir.play(&["hw"]).has_verdict("PA").json()["entry"], "solver.c");
    assert!(workdir.path("hw/main.c").exists());
    workdir.run("--game word --words only --rounds 1 hw").says("The program is solver.c.");
}

#[test]
fn an_interactor_tells_the_solver_too() {
    let workdir = Workdir::new();
    workdir.script(
        "judge",
        "echo 1; read a; [ \"$a\" = one ] || { echo wrong; exit 43; }; echo 2; read b; echo bye; exit 43",
    );
    let solver = "#include <stdio.h>\nint main(void) { int n; while (scanf(\"%d\", &n) == 1) { puts(\"one\"); fflush(stdout); } }";
    let asker = "#include <stdio.h>\nint main(void) { puts(\"Your name?\"); fflush(stdout); getchar(); }";
    write(&workdir, "class/one", &[("main.c", asker), ("solver.c", solver)]);
    let rows = graded(&workdir, &format!("--interactor ./judge --convention kattis --cases 1 --json {}", sandbox()));
    assert_eq!(rows[0]["entry"], "solver.c");
}

#[test]
fn main_names_the_file_that_runs_and_a_folder_without_it_is_held() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = 'word'\nwords = 'only'\nrounds = 1\ntime-limit = '10s'\nmain = 'solver'");
    let package = ("Cargo.toml", "package = { name = 'hw', version = '0.1.0', edition = '2021' }");
    let in_rust = |line| format!("fn main() {{ println!(\"{line}\") }}");
    write(&workdir, "class/0", &[("main.c", PASSER), ("src/Solver.c", WINNER_IN_C)]);
    write(&workdir, "class/1", &[("word.c", WINNER_IN_C)]);
    write(&workdir, "class/2", &[("main.c", &using("\"move.h\"")), ("solver.c", DEFINES_MOVE), ("move.h", MOVE)]);
    write(&workdir, "class/3", &[("main.c", PASSER)]);
    workdir.executable("class/3/solver.sh", "#!/bin/sh\necho GUESS only\n");
    write(
        &workdir,
        "class/4",
        &[package, ("src/main.rs", &in_rust("PASS")), ("src/bin/solver.rs", &in_rust("GUESS only"))],
    );
    write(
        &workdir,
        "class/5",
        &[package, ("src/main.rs", &in_rust("GUESS only")), ("src/bin/bench.rs", &in_rust("PASS"))],
    );
    let rows = graded(&workdir, &format!("--json {}", sandbox()));
    for (row, entry) in [(&rows[0], "src/Solver.c"), (&rows[3], "solver.sh"), (&rows[4], "src/bin/solver.rs")] {
        assert!(row["entry"] == entry && row["verdict"] == "AC" && row["review"].is_null(), "{row}");
    }
    for (row, other) in [(&rows[1], "word.c"), (&rows[2], "main.c"), (&rows[5], "src/main.rs")] {
        assert!(row["review"].as_str().unwrap().contains("no program named solver"), "{row}");
        assert!(row["entry"].is_null() && row["verdict"] == "CE" && row["candidates"][0] == other, "{row}");
    }
}

#[test]
fn each_game_of_an_assignment_starts_its_own_file() {
    let workdir = Workdir::new();
    let part = |game, deal| {
        format!("[[part]]\nname = '{game}'\npoints = 1\ngame = '{game}'\n{deal}\nwords = 'only'\ncases = 1\n")
    };
    workdir.write("referee.toml", part("word", "rounds = 1") + &part("boggle", "board = ['on/yl']"));
    write(&workdir, "class/one", &[("word.c", WINNER_IN_C), ("boggle.c", &format!("{WINNER_IN_C}\n"))]);
    assert_eq!(graded(&workdir, &format!("--json {}", sandbox()))[0]["entry"], "word.c, boggle.c");
}

#[test]
fn a_submission_opens_its_files_by_the_paths_that_work_for_its_author() {
    let opening = |path: &str| {
        let rest = "char line[99]; puts(fgets(line, 99, file)); rewind(file); return fputs(\"spoilt\", file) < 0;";
        format!("#include <stdio.h>\nint main(void) {{ FILE *file = fopen(\"{path}\", \"r+\"); {rest} }}")
    };
    let sources = ["move.txt", "data/move.txt", "src/move.txt"].map(opening);
    for options in [sandbox(), "--no-sandbox"] {
        // The second case must not see what the first wrote.
        all_get(
            "AC",
            &format!("--cases 2 {options}"),
            &[
                (&[("a.c", &sources[0]), ("move.txt", "GUESS only")], "a.c"),
                (
                    &[("hw/src/a.c", &sources[0]), ("hw/src/move.txt", "GUESS only"), ("hw/move.txt", "PASS")],
                    "hw/src/a.c",
                ),
                (&[("hw/src/a.c", &sources[1]), ("hw/data/move.txt", "GUESS only")], "hw/src/a.c"),
                (&[("hw/src/a.c", &sources[2]), ("hw/src/move.txt", "GUESS only")], "hw/src/a.c"),
            ],
        );
    }
}

#[test]
fn an_archive_is_a_program_and_does_not_displace_the_sources_beside_it() {
    let workdir = Workdir::new();
    let program = files(&[("hw/main.c", WINNER_IN_C), ("hw/README", "")]);
    workdir.write("hw.zip", zipped(&program));
    workdir.write("hw.tgz", tarred(&program));
    workdir.write("renamed.zip", tarred(&program));
    for archive in ["hw.zip", "hw.tgz", "renamed.zip"] {
        assert_eq!(workdir.play(&[archive]).has_verdict("AC").json()["entry"], "hw/main.c");
    }
    write(
        &workdir,
        "beside",
        &[("word.c", &WINNER_IN_C.replace("puts", "getchar(); puts")), ("data.zip", "no archive")],
    );
    workdir.write("beside/earlier.zip", zipped(&files(&[("main.c", PASSER), ("word.c", PASSER)])));
    assert_eq!(workdir.play(&["beside"]).has_verdict("AC").json()["entry"], "word.c");
    workdir.write("packed.zip", zipped(&files(&[("word.c", WINNER_IN_C), ("data.zip", "no archive")])));
    assert_eq!(workdir.play(&["packed.zip"]).has_verdict("AC").json()["entry"], "word.c");
}

#[test]
fn only_an_archives_sources_count_towards_their_limit() {
    let workdir = Workdir::new();
    let archive = |folder: &str, mark: &str| {
        let mut all = files(&[("main.c", WINNER_IN_C), (mark, "")]);
        all.extend((0..10_000).map(|number| (format!("{folder}/{number}"), Vec::new())));
        all
    };
    for pack in [zipped, tarred] {
        // It cannot be unpacked, since `main.c` is no folder. So the limit was found from the names alone.
        workdir.write("hw.zip", pack(&archive("main.c", "README")));
        workdir.play(&["hw.zip"]).refuses("hw.zip: takes the program over the limit of 10000 files and folders");
    }
    for (folder, mark) in [(".git", "README"), ("env/lib", "env/pyvenv.cfg")] {
        workdir.write("hw.zip", zipped(&archive(folder, mark)));
        workdir.play(&["hw.zip"]).has_verdict("AC");
    }
}

#[test]
fn what_only_looks_like_the_program_or_a_build_folder_costs_nothing() {
    let main = "#include \"moves.h\"\nint main(void) { play(); }";
    let moves = "#include <stdio.h>\nvoid play(void) { puts(\"GUESS only\"); }\n";
    let with_self_test = format!("{moves}#ifdef TEST\nint main(void) {{ play(); }}\n#endif\n");
    let (header, test) = (("moves.h", "void play(void);"), "#include \"moves.c\"\nint main(void) {}");
    all_get(
        "AC",
        sandbox(),
        &[
            (&[("main.c", main), header, ("moves.c", &with_self_test)], "main.c"),
            (&[("main.c", main), header, ("moves.c", moves), ("test.c", test)], "main.c"),
            (&[("hw/a.c", WINNER_IN_C), ("hw/CMakeCache.txt", ""), ("hw/CMakeLists.txt", ""), ("a.md", "")], "hw/a.c"),
        ],
    );
    if has_tool("javac") {
        let solver = "class Trie { public static void main(String[] a) {} }\n\
                      public class Solver { public static void main(String[] a) { System.out.println(\"GUESS only\"); } }";
        all_get("AC", sandbox(), &[(&[("Solver.java", solver)], "Solver.java")]);
    }
    if has_tool("cargo") {
        let manifest = "[package]\nname = 'hello'\nversion = '0.1.0'\nedition = '2021'";
        let solver = ("solver.rs", "fn main() { println!(\"GUESS only\") }");
        all_get(
            "AC",
            sandbox(),
            &[(&[solver, ("hello/Cargo.toml", manifest), ("hello/src/main.rs", "fn main() {}")], "solver.rs")],
        );
    }
}
