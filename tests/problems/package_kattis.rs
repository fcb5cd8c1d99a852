//! What a Kattis package gives its validator and its contestants, and what is refused.

use std::io::Write;

use crate::common::package::{
    ECHO_VALIDATOR, LEGACY, LEGACY_SCORING, MODERN, MODERN_SCORING, c_solver, judged, kattis, summary,
};
use crate::common::{Workdir, has_sandbox, has_tool};

const ONE_TEST: &[(&str, &str)] = &[("secret/1.in", "a")];

#[test]
fn limits_come_from_the_package_unless_they_are_given() {
    let workdir = kattis("validation: custom interactive\nlimits: {memory: 300}", ONE_TEST);
    let limits = |options: &str| {
        let ran = workdir.run(&format!("--problem p --json {options} ./solver")).exits(0);
        let limits = &ran.json()["cases"][0]["limits"];
        (limits["cpu_ms"].as_u64().unwrap(), limits["memory_kib"].as_u64().unwrap() / 1024, ran.stderr)
    };
    let (time, memory, note) = limits("");
    assert_eq!((time, memory), (2000, 300));
    assert!(note.contains("no time limit, so it is 2s"), "{note}");
    workdir.write("p/.timelimit", "3.5\r\n");
    assert_eq!(limits(""), (3500, 300, String::new()));
    workdir.write("p/domjudge-problem.ini", "name = 'x'\ntimelimit='4'\n");
    assert_eq!(limits("").0, 4000);
    assert_eq!(limits("--time-limit 7 --memory-limit 99M"), (7000, 99, String::new()));

    workdir.write("p/problem.yaml", "validation: custom interactive\nlimits: {output: 1}");
    workdir.script("p/output_validators/echo/run", "cat > /dev/null; exit 42");
    assert_eq!(workdir.run("--problem p --json head -c 1048577 /dev/zero").json()["verdict"], "OLE");
    assert_eq!(workdir.run("--problem p --json head -c 1048576 /dev/zero").json()["verdict"], "AC");

    workdir.write("p/problem.yaml", "validation: custom interactive\nlimits: {output: 66, time_limit: 30}");
    workdir.run("--problem p head -c 68000000 /dev/zero").exits(0);
    assert!(workdir.run("--problem p head -c 70000000 /dev/zero").exits(1).stdout.contains("limit of 66 MiB"));
}

#[test]
fn a_validator_has_more_time_than_the_solver() {
    let workdir = kattis(&LEGACY.replace("10", "0.2"), ONE_TEST);
    workdir.script("p/output_validators/echo/run", "cat > /dev/null; sleep 3.3; exit 42");
    workdir.run("--problem p true").exits(0);
}

#[test]
fn keys_that_were_left_empty_have_their_defaults() {
    let metadata = "\u{feff}validation: custom interactive\r\nvalidator_flags:\nlimits:\n#  memory: 1\ngrading:\nname:\nconstants:\n";
    let workdir =
        kattis(metadata, &[("secret/1.in", "a"), ("testdata.yaml", "# nothing"), ("secret/testdata.yaml", "range:")]);
    assert_eq!(summary(&judged(&workdir, "")), "AC 100: secret AC 100");
}

#[test]
fn the_validator_is_built_and_run_in_folders_of_its_own() {
    let data = [("secret/1.in", "a"), ("secret/testdata.yaml", "output_validator_flags: inner")];
    let workdir = kattis(&format!("{LEGACY}validator_flags: outer 2"), &data);
    std::fs::remove_file(workdir.path("p/output_validators/echo/run")).unwrap();
    workdir.write("p/output_validators/echo/build", "cp template run\n");
    workdir.write("p/output_validators/echo/template", "touch litter; shift 3; echo \"$*\" >&2; exit 42\n");
    workdir.write("p/output_validators/echo/build", "cp template run; chmod +x run\n");
    assert_eq!(workdir.run("--problem p --json true").exits(0).json()["cases"][0]["message"], "outer 2 inner");
    assert!(!workdir.path("litter").exists() && !workdir.path("p/output_validators/echo/run").exists());
    assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);

    workdir.write("p/output_validators/echo/build", "echo no compiler; exit 3\n");
    workdir.run("--problem p true").refuses("its `build` script exited with status 3\nno compiler");
}

#[test]
fn a_test_may_have_arguments_files_and_constants() {
    let workdir = kattis(
        &format!("{MODERN}constants: {{size: 7, rate: {{value: 0.5, text: half}}}}"),
        &[
            ("secret/test_group.yaml", "output_validator_args: [group, '{{size}}']\nargs: [x]"),
            ("secret/1.in", ""),
            ("secret/1.files/sub/note.in", "first"),
            ("secret/2.in", ""),
            ("secret/2.files/sub/note.in", "second"),
            ("secret/2.yaml", "output_validator_args: [own]\nargs: [y, 1]"),
        ],
    );
    workdir
        .script("p/output_validators/echo/run", r#"read said; shift 3; echo "$said; $* {{rate.text}}" >&2; exit 42"#);
    workdir.write("reader", "echo $* $(cat sub/note.in)\n");
    let run = workdir.run("--problem p --json sh reader").exits(0).json();
    assert_eq!(run["cases"][0]["message"], "x first; group 7 half");
    assert_eq!(run["cases"][1]["message"], "y 1 second; own half");
}

#[test]
fn included_files_are_built_with_the_submission() {
    let workdir = kattis(LEGACY, ONE_TEST);
    workdir.write("p/include/default/api.h", "void solve(char *word);\n");
    workdir.write("p/include/c/driver.c", format!("#include \"api.h\"\n{}", c_solver("solve(word);")));
    workdir.write("mine.c", "#include \"api.h\"\nvoid solve(char *word) { (void)word; }\n");
    workdir.run("--problem p mine.c").exits(0);
    workdir.write("folder/mine.c", workdir.read("mine.c"));
    workdir.write("folder/api.h/notes.txt", "");
    workdir.run("--problem p folder").exits(0);
    workdir.run("--problem p ./solver").refuses("the package has include/, so it needs a source file");
    if has_tool("python3") {
        workdir.write("p/include/python3/main.py", "import mine\nprint(mine.solve(input()))\n");
        workdir.write("mine.py", "def solve(word):\n    return word\n");
        workdir.run("--problem p mine.py").exits(0);
        workdir.write("alone.py3", "print(input())\n");
        std::fs::remove_dir_all(workdir.path("p/include")).unwrap();
        workdir.run("--problem p alone.py3").exits(0);
    }
}

#[test]
fn the_languages_and_the_size_of_the_code_are_limited() {
    let workdir = kattis(&format!("{MODERN}languages: [cpp, python3]"), ONE_TEST);
    workdir.write("mine.c", c_solver(&" ".repeat(1024)));
    assert!(workdir.run("--problem p mine.c").exits(1).stdout.contains("only these `languages`: cpp, python3"));
    workdir.write("p/problem.yaml", MODERN.replace("time_limit", "code: 1, time_limit"));
    assert!(workdir.run("--problem p mine.c").exits(1).stdout.contains("`code` limit of 1 KiB"));
}

/// Its validator asks for passes until the input, which counts down, is 1. The last pass scores 100.
fn multi_pass(passes: usize) -> Workdir {
    let metadata = MODERN_SCORING.replace("interactive", "interactive, multi-pass");
    let workdir = kattis(&metadata.replace("time_limit", "validation_passes: 3, time_limit"), &[]);
    workdir.write("p/data/secret/1.in", format!("{passes}\n"));
    let next = r#"[ $left = 1 ] || echo $((left - 1)) > "$3nextpass.in"; exit 42"#;
    let check = r#"read left < "$1"; echo $left; read said; echo $said >> "$3judgemessage.txt""#;
    workdir.script("p/output_validators/echo/run", &format!("{check}; [ $said = $left ] || exit 43; {next}"));
    workdir
}

#[test]
fn each_pass_has_a_new_process_and_a_new_folder() {
    let workdir = multi_pass(3);
    let run = judged(&workdir, "");
    assert_eq!((summary(&run), &run["cases"][0]["message"]), ("AC 100: secret AC 100".into(), &"3 | 2 | 1".into()));
    assert_eq!(judged(&workdir, "2")["cases"][0]["message"], "pass 2: 3 | no");
    workdir.script("crashes", "read word; [ $word = 1 ] && exit 5; echo $word");
    let crash = workdir.run("--problem p --json ./crashes").json();
    assert_eq!(crash["cases"][0]["message"], "pass 3: exited with status 5");
    let lines = serde_json::json!(["< 2", "> 2", "---", "< 1"]);
    assert_eq!(crash["cases"][0]["dialogue"]["start"].as_array().unwrap()[3..], lines.as_array().unwrap()[..]);
    assert!(multi_pass(4).run("--problem p ./solver").exits(3).stdout.contains("more than the 3 passes"));

    if has_sandbox() {
        let secret = workdir.path("p/data/secret/1.in");
        let script = format!("[ -e note ] && exit 6; echo a > note || exit 7; cat {} && exit 8", secret.display());
        workdir.script("remembers", &format!("{script}; read word; echo $word"));
        workdir.run("--problem p --sandbox ./remembers").exits(0);
    }
}

#[test]
fn a_zip_is_judged_as_its_folder_is() {
    let workdir = kattis(LEGACY, &[]);
    for (name, top) in [("flat.zip", ""), ("wrapped.kpp", "name/")] {
        let mut zip = zip::ZipWriter::new(std::fs::File::create(workdir.path(name)).unwrap());
        let options = zip::write::SimpleFileOptions::default();
        let script = format!("#!/bin/sh\n{ECHO_VALIDATOR}");
        for (file, content) in
            [("problem.yaml", LEGACY), ("data/secret/1.in", "a\n"), ("output_validators/v/run", &script)]
        {
            zip.start_file(format!("{top}{file}"), options).unwrap();
            zip.write_all(content.as_bytes()).unwrap();
        }
        zip.add_symlink(format!("{top}data/sample/1.in"), "../secret/1.in", options).unwrap();
        zip.finish().unwrap();
        let run = workdir.run(&format!("--problem {name} --json ./solver")).exits(0).json();
        assert_eq!(summary(&run), "AC 100: sample AC 100, secret AC 100");
        let failed = workdir.run(&format!("--problem {name} ./solver a")).exits(1);
        assert!(failed.stdout.contains(&format!("referee --problem {name} --case sample/1 ./solver a")), "{failed:?}");
    }
    assert_eq!(workdir.temporary().read_dir().unwrap().count(), 0);
}

#[test]
fn what_cannot_be_judged_is_refused_by_its_key() {
    let group = "data/secret/test_group.yaml";
    for (metadata, file, content, cause) in [
        ("", "x", "", "problem.yaml: `validation` does not say `interactive`"),
        ("problem_format_version: 2025-09\ntype: multi-pass", "x", "", "`type` does not say `interactive`"),
        ("problem_format_version: 2025-09\ntype: submit-answer", "x", "", "`type`: `submit-answer` is not supported"),
        ("problem_format_version: 2031-01", "x", "", "2031-01"),
        ("name: a\nlimits: {time: 1}", "x", "", "unknown field `time`"),
        ("name: a\nlimits: {memory: much}", "x", "", "line 2"),
        ("limits:\n  memory: '1024'", "x", "", "line 2: expected a whole number, without quotes or a unit, in `memory"),
        ("limits:\n  memory: 0", "x", "", "line 2: expected a whole number above 0"),
        ("limits:\n  time_limit: 2s", "x", "", "line 2: expected a number, without quotes or a unit"),
        ("validation: custom interactive\nlimits: {time_limit: -1}", "x", "", "`limits.time_limit`"),
        (LEGACY, "output_validators/second.py", "", "output_validators/: expected one program, but found 2"),
        (LEGACY, "static_validator/a.py", "", "static validation is not supported"),
        (LEGACY_SCORING, "data/testdata.yaml", "grader_flags: median", "data/testdata.yaml: `grader_flags`"),
        (LEGACY_SCORING, "data/testdata.yaml", "grading: custom", "graders/: expected one program, but found 0"),
        (LEGACY_SCORING, "data/testdata.yaml", "range: 5", "`range`"),
        (MODERN, "data/secret/testdata.yaml", "", "data/secret/testdata.yaml: this version reads only"),
        (LEGACY_SCORING, group, "max_score: 5", "data/secret/test_group.yaml: this version reads only"),
        ("validation: custom interactive\nlimits: {time_multiplier: 0}", "x", "", "`limits.time_multiplier`"),
        (MODERN, group, "max_score: 5", "`max_score`"),
        (MODERN_SCORING, group, "static_validation_score: 5", "static_validation_score"),
        (MODERN_SCORING, group, "require_pass: secret/z", "no earlier group is named `secret/z`"),
    ] {
        let workdir = kattis(metadata, ONE_TEST);
        workdir.write(&format!("p/{file}"), content);
        workdir.run("--problem p ./solver").refuses(cause);
    }
    kattis(LEGACY, &[("secret/gen.sh", "")]).run("--problem p ./solver").refuses("data/secret holds no *.in file");
    kattis(LEGACY, ONE_TEST).run("--problem p --cases 3 ./solver").refuses("--cases cannot be used with a package");
}

#[test]
fn samples_alone_are_judged_only_when_they_are_asked_for() {
    for metadata in [LEGACY, MODERN] {
        let workdir = kattis(metadata, &[("sample/1.in", "a")]);
        workdir.write("p/submissions/accepted/a.py", "print(input())");
        workdir.script("class/ada", "cat");
        for command in ["--problem p ./solver", "verify p", "grade --problem p --out out class"] {
            workdir.run(command).refuses("data/secret holds no *.in file");
        }
        workdir.run("--problem p --case sample ./solver").exits(0);
    }
}

#[test]
fn a_full_score_gets_no_remark_on_the_total() {
    let workdir = kattis(LEGACY, &[("sample/1.in", "s"), ("secret/1.in", "a")]);
    assert!(!workdir.run("--problem p ./solver").exits(0).stdout.contains("The total is"));
}
