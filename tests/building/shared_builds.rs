//! What builds share to be quicker: a precompiled C++ header, and a JVM for `javac`. Neither may change a result.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use crate::common::layers::{LAYER_VARIABLE, layers};
use crate::common::sources::ran;
use crate::common::{Ran, Workdir, has_tool};
use serde_json::Value;
use walkdir::WalkDir;

const INCLUDE: &str = "#include <bits/stdc++.h>\n";
/// Stands in for the system's, and takes no time to compile. It remembers which file it was compiled with.
const SMALL_HEADER: &str = r#"#pragma once
#include <stdio.h>
#if __has_include(<extra.h>)
#define VERSION "extra"
#else
#define VERSION "one"
#endif
static const char *origin = __builtin_strstr(__BASE_FILE__, ".hpp") ? "precompiled" : "plain";
"#;
/// Its move is rejected, and so quoted in the result.
const TELLS_ORIGIN: &str = "int main() { printf(\"%s-%s\\n\", origin, VERSION); }\n";
const WINNER: &str = "public static void main(String[] a) { System.out.println(\"GUESS only\"); }";

impl Workdir {
    fn with_small_header() -> Self {
        let workdir = Self::open();
        workdir.write("system/bits/stdc++.h", SMALL_HEADER);
        workdir.set_flags("");
        workdir
    }

    fn set_flags(&self, flags: &str) {
        let build = format!("g++ {flags} -idirafter {{src}} -o {{out}}/program {{sources}}");
        let system = self.path("system");
        let table = format!("build = {build:?}\nbuild_env.CPLUS_INCLUDE_PATH = {system:?}\nreadable = [{system:?}]");
        self.write("languages.toml", format!("[cpp]\n{table}\n"));
    }

    /// A run of a source that the cache has not seen.
    fn cpp(&self, source: &str) -> Command {
        let number = self.path("").read_dir().unwrap().count();
        self.write(&format!("a{number}.cpp"), format!("{source}// {number}\n"));
        self.game(&["--languages", "languages.toml", &format!("a{number}.cpp")])
    }

    fn usual_cpp(&self) -> Command {
        self.cpp(&format!("/* Homework 1 */\n{INCLUDE}{TELLS_ORIGIN}"))
    }

    /// Three builds go without the header.
    fn make_header_due(&self) {
        (0..3).for_each(|_| _ = ran(&mut self.usual_cpp()).says("plain-"));
    }

    /// Its `javac` leaves a file `plain` among the classes, and the JVM that is shared does not.
    fn install_marking_jdk(&self) {
        let javac = which::which("javac").unwrap().canonicalize().unwrap();
        self.script("jdk/bin/javac", &format!("echo >../out/plain; exec {javac:?} \"$@\""));
        self.script("jdk/bin/java", &format!("exec {:?} \"$@\"", javac.with_file_name("java")));
        self.write("jdk/lib/empty", "");
        self.write("languages.toml", format!("[java]\nreadable = [{:?}]\n", javac.ancestors().nth(2).unwrap()));
    }

    /// The files in the cache whose names end so.
    fn cached(&self, ending: &str) -> Vec<PathBuf> {
        let all = WalkDir::new(self.path("cache")).into_iter().map(|entry| entry.unwrap().into_path());
        all.filter(|path| path.to_str().unwrap().ends_with(ending)).collect()
    }

    /// One student after the other, in the order of their names.
    fn grade(&self, class: &str, layer: &str, options: &str) -> BTreeMap<String, Value> {
        let mut command = self.command(&format!(
            "grade --game word --words only --rounds 1 --cases 1 --time-limit 20s -j 1 {options} --out {class}.out {class}"
        ));
        let path = format!("{}:/usr/local/bin:/usr/bin:/bin", self.path("jdk/bin").display());
        ran(command.env("XDG_CACHE_HOME", self.path("cache")).env(LAYER_VARIABLE, layer).env("PATH", path)).exits(0);
        assert_eq!(self.temporary().read_dir().unwrap().count(), 0, "a build has left its folder");
        let report = self.run(&format!("report --format json {class}.out")).json();
        let named = |it: &Value| (it["name"].as_str().unwrap().to_owned(), it["cases"][0].clone());
        report["submissions"].as_array().unwrap().iter().map(named).collect()
    }
}

/// The best Landlock layer and the best without, where this machine has them.
fn both_kinds_of_layer() -> impl Iterator<Item = &'static str> {
    ["landlock", "user"].into_iter().filter_map(|kind| layers().find(|layer| layer.starts_with(kind)))
}

#[track_caller]
fn assert_says(case: &Value, words: &str) {
    assert!(case["message"].as_str().unwrap().contains(words), "no {words:?} in {case}");
}

#[test]
fn the_header_is_precompiled_once_it_pays_and_follows_the_flags_and_the_system() {
    if !has_tool("g++") {
        return;
    }
    let workdir = Workdir::with_small_header();
    workdir.make_header_due();
    assert!(workdir.cached(".gch").is_empty());
    ran(&mut workdir.usual_cpp()).says("precompiled-one");

    workdir.write("system/bits/stdc++.h", SMALL_HEADER.replace("\"one\"", "\"two\""));
    ran(&mut workdir.usual_cpp()).says("precompiled-two");
    workdir.set_flags("-O1");
    workdir.make_header_due();
    ran(&mut workdir.usual_cpp()).says("precompiled-two");
    assert_eq!(workdir.cached(".gch").len(), 3);
}

#[test]
fn a_new_compiler_gets_a_new_header() {
    if !has_tool("g++") {
        return;
    }
    let workdir = Workdir::with_small_header();
    workdir.write("languages.toml", workdir.read("languages.toml").replace("g++ ", "bin/g++ "));
    for release in ["first", "second"] {
        workdir.script("bin/g++", &format!("exec {:?} \"$@\" # {release}", which::which("g++").unwrap()));
        workdir.make_header_due();
        ran(&mut workdir.usual_cpp()).says("precompiled-one");
    }
    assert_eq!(workdir.cached(".gch").len(), 2);
}

#[test]
fn a_damaged_header_is_made_again_even_by_several_referees_at_once() {
    if !has_tool("g++") {
        return;
    }
    let workdir = Workdir::with_small_header();
    workdir.make_header_due();
    for _ in 0..2 {
        let running =
            [(); 3].map(|()| workdir.usual_cpp().stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
        running.into_iter().for_each(|it| _ = Ran::from(it.wait_with_output().unwrap()).says("precompiled-one"));
        let [header] = &workdir.cached(".gch")[..] else { panic!("not exactly one header") };
        // GCC would not notice this.
        let mut bytes = fs::read(header).unwrap();
        let places: Vec<_> = memchr::memmem::find_iter(&bytes, b"\"one\"").collect();
        assert!(!places.is_empty());
        places.into_iter().for_each(|at| bytes[at + 1] = b'x');
        fs::write(header, bytes).unwrap();
    }
}

#[test]
fn the_header_is_kept_from_a_submission_that_could_change_its_meaning() {
    for layer in both_kinds_of_layer().filter(|_| has_tool("g++")) {
        let workdir = Workdir::with_small_header();
        let usual = format!("{INCLUDE}{TELLS_ORIGIN}");
        (0..3).for_each(|number| _ = workdir.write(&format!("class/a{number}.cpp"), format!("// {number}\n{usual}")));
        // This one makes the header due, and its file must not get into it.
        workdir.write("class/b-extra/main.cpp", &usual);
        workdir.write("class/b-extra/extra.h", "");
        workdir.write("class/c-usual.cpp", &usual);
        workdir.write("class/twice.cpp", format!("{INCLUDE}{usual}"));
        workdir.write("class/notes/main.cpp", &usual);
        workdir.write("class/notes/notes.txt", "Homework 1");
        workdir.write("class/macro.cpp", format!("#define LOCAL\n{usual}"));
        workdir.write("class/pragma.cpp", format!("#pragma GCC optimize(\"O3\")\n{usual}"));
        workdir.write("class/own/main.cpp", format!("#include \"bits/stdc++.h\"\n{TELLS_ORIGIN}"));
        workdir.write("class/own/bits/stdc++.h", SMALL_HEADER.replace("\"one\"", "\"own\""));
        workdir.write("class/indirect/first.cpp", INCLUDE);
        workdir.write("class/indirect/main.cpp", format!("#include \"all.h\"\n{TELLS_ORIGIN}"));
        workdir.write("class/indirect/all.h", format!("#pragma GCC optimize(\"O3\")\n{INCLUDE}"));
        workdir.write("class/without.cpp", TELLS_ORIGIN);
        workdir.write("class/wrong.cpp", format!("{INCLUDE}int origin;\n"));

        let class = workdir.grade("class", layer, "--languages languages.toml");
        ["c-usual", "twice", "notes"].iter().for_each(|name| assert_says(&class[*name], "precompiled-one"));
        ["macro", "pragma", "indirect"].iter().for_each(|name| assert_says(&class[*name], "plain-one"));
        assert_says(&class["b-extra"], "plain-extra");
        assert_says(&class["own"], "plain-own");
        assert_says(&class["without"], "did not compile");
        assert_says(&class["wrong"], "conflicting declaration");
        let failure = class["wrong"].to_string();
        assert!(!failure.contains("precompiled.hpp") && !failure.contains("referee/builds"), "{failure}");
    }
}

#[test]
fn the_systems_header_gives_the_same_program_when_it_is_precompiled() {
    if !has_tool("g++") {
        return;
    }
    let workdir = Workdir::new();
    let solver =
        format!("{INCLUDE}int main() {{ std::cout << std::set<std::string>{{\"GUESS only\"}}.begin()->data(); }}");
    let build = |number: usize, source: &str| {
        workdir.write("a.cpp", format!("{source} // {number}\n"));
        workdir.play(&["a.cpp"]).has_verdict("AC");
    };
    build(0, &solver);
    let plain = fs::read(&workdir.cached("out/program")[0]).unwrap();
    // Two quick builds that count as uses.
    workdir.write("bits/stdc++.h", "#include <stdio.h>\n");
    (1..3).for_each(|number| build(number, "#include \"bits/stdc++.h\"\nint main() { puts(\"GUESS only\"); }"));
    fs::remove_dir_all(workdir.path("bits")).unwrap();
    build(3, &solver);
    assert_eq!(workdir.cached(".gch").len(), 1);
    assert_eq!(workdir.cached("out/program").iter().filter(|it| fs::read(it).unwrap() == plain).count(), 2);
}

#[test]
fn java_is_compiled_in_one_jvm_as_if_each_submission_were_alone() {
    for layer in both_kinds_of_layer().filter(|_| has_tool("javac")) {
        let workdir = Workdir::open();
        workdir.install_marking_jdk();
        let write = |student: &str, rest: &str| {
            workdir
                .write(&format!("class/{student}/Main.java"), format!("class Main {{ {WINNER} {rest} }} // {student}"))
        };
        ["a", "c", "f-compiled", "h"].iter().for_each(|student| _ = write(student, ""));
        write("d-helper", "Helper helper;");
        workdir.write("class/d-helper/Helper.java", "class Helper {}");
        write("e-borrower", "Helper helper;");
        workdir.write("class/f-compiled/Old.class", "");
        // Too deep for the shared JVM's stack, and not for `javac`'s.
        write("g-deep", &format!("int f(int a) {{ return {}a; }}", "a + ".repeat(700)));

        let class = workdir.grade("class", layer, "--languages languages.toml");
        assert_says(&class["e-borrower"], "cannot find symbol");
        assert!(class.iter().all(|(name, case)| name == "e-borrower" || case["verdict"] == "AC"), "{class:?}");
        let mut classes = BTreeMap::new();
        for file in workdir.cached("out/Main.class") {
            let source = fs::read_to_string(file.with_file_name("../src/Main.java")).unwrap();
            let student = source.rsplit(' ').next().unwrap().to_owned();
            let is_plain = file.with_file_name("plain").exists();
            assert_eq!(is_plain, ["a", "f-compiled", "g-deep"].contains(&&student[..]), "{student} in {layer}");
            assert_eq!(file.with_file_name("Helper.class").exists(), student == "d-helper");
            classes.insert(student, fs::read(file).unwrap());
        }
        assert_eq!(classes["a"], classes["c"]);
        assert_eq!(classes["a"], classes["h"]);
    }
}

#[test]
fn a_class_is_graded_even_if_the_shared_jvm_cannot_start_or_never_answers() {
    for layer in layers().take(1) {
        for java in ["#!/no/such/shell\n", "#!/bin/sh\nexec sleep 600\n", "#!/bin/sh\necho 0 warnings\n"] {
            let workdir = Workdir::open();
            workdir.script("jdk/bin/javac", "echo >../out/plain");
            workdir.executable("jdk/bin/java", java);
            workdir.write("jdk/lib/empty", "");
            workdir.write("languages.toml", "[java]\nrun = 'echo GUESS only'\nbuild_time_limit = '10s'\n");
            (0..3).for_each(|number| _ = workdir.write(&format!("class/a{number}.java"), format!("// {number}")));
            let class = workdir.grade("class", layer, "--languages languages.toml");
            assert!(class.values().all(|case| case["verdict"] == "AC"), "{class:?}");
            assert_eq!(workdir.cached("out/plain").len(), 3);
        }
    }
}
