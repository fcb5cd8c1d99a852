//! Runs the secondary languages with each of their toolchains, plainly and in every layer of the sandbox.
//!
//! These tests are ignored unless they are asked for, and then fail without their toolchain. `.ci/languages` installs
//! the toolchains and runs them.

mod programs;

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

use self::programs::*;
use crate::common::layers::{LAYER_VARIABLE, layers};
use crate::common::sources::ran;
use crate::common::{Ran, Workdir};

/// A deadlock that is not found early takes this whole wall limit, and gets another message.
const GAME: &str = "--game word --dict only.txt --rounds 1 --time-limit 20s --memory-limit 200MiB";

struct Machine {
    workdir: Workdir,
    path: OsString,
}

impl Machine {
    /// With `only`, those tools are all that is on PATH, so that the referee must choose them.
    fn new(only: &[PathBuf]) -> Self {
        let workdir = Workdir::open();
        workdir.write("only.txt", "only\n");
        let links = workdir.path("../tools");
        fs::create_dir(&links).unwrap();
        for tool in only {
            std::os::unix::fs::symlink(tool, links.join(tool.file_name().unwrap())).unwrap();
        }
        let path = if only.is_empty() { std::env::var_os("PATH").unwrap() } else { links.into() };
        Self { workdir, path }
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.workdir.command(arguments);
        let temporary = self.workdir.temporary().join("with spaces");
        fs::create_dir_all(&temporary).unwrap();
        command
            .env("PATH", &self.path)
            .env("XDG_CACHE_HOME", self.workdir.path("../my cache"))
            .env("TMPDIR", temporary);
        command
    }

    fn play(&self, program: &str) -> Ran {
        ran(self.command(GAME).args(["--json", program]))
    }
}

fn tool(name: &str) -> PathBuf {
    which::which(name).unwrap_or_else(|_| panic!("{name} is not on PATH; .ci/languages installs it"))
}

/// Writes each program into the class, and returns its path there.
fn write_class(workdir: &Workdir, programs: &Programs) -> Vec<String> {
    let Programs { extension, winner, several, broken, crash, hog, unflushed, patient, .. } = programs;
    let from_windows = format!("\u{feff}{}", winner.replace('\n', "\r\n"));
    let lone = [("from windows", &*from_windows), ("broken", broken), ("crash", crash), ("hog", hog)];
    let mut paths = vec!["my class/several files".to_owned()];
    for (name, text) in lone.into_iter().chain([("unflushed", *unflushed)]).chain(patient.map(|it| ("patient", it))) {
        paths.push(format!("my class/{name}.{extension}"));
        workdir.write(paths.last().unwrap(), text);
    }
    for (name, text) in several {
        workdir.write(&format!("my class/several files/my code/{name}"), text);
    }
    workdir.write("my class/several files/notes.md", "");
    paths
}

#[track_caller]
fn check(result: &Value, programs: &Programs) {
    let (name, case) = (result["name"].as_str().unwrap(), &result["cases"][0]);
    let has = |key: &str, part: &str| {
        case[key].as_str().or(case["explanation"][key].as_str()).is_some_and(|text| text.contains(part))
    };
    let is_right = match name.rsplit('/').next().unwrap().split('.').next().unwrap() {
        "several files" => {
            case["verdict"] == "AC" && result["entry"].as_str().unwrap().ends_with(programs.several[0].0)
        }
        "from windows" | "patient" => case["verdict"] == "AC",
        "broken" => case["verdict"] == "CE" && has("message", "did not compile: "),
        "crash" => {
            let crash = &case["explanation"]["crash"];
            case["verdict"] == "RTE"
                && crash["line"] == 2
                && crash["file"].as_str().unwrap().ends_with(&format!("crash.{}", programs.extension))
                && crash["cause"].as_str().unwrap().contains("boom")
        }
        "hog" => case["verdict"] == "MLE",
        "unflushed" => {
            has("message", "deadlock")
                && has("hint", programs.hint)
                && (programs.extension == "ts" || has("message", "\"GUESS only\" is still in its output buffer"))
        }
        other => panic!("no program is called {other}"),
    };
    assert!(is_right && result["review"].is_null(), "{result}");
}

fn runs_everywhere(programs: &Programs, only: &[PathBuf]) {
    let machine = Machine::new(only);
    let workdir = &machine.workdir;
    let mut paths = write_class(workdir, programs);
    for path in &paths {
        check(&machine.play(path).json(), programs);
    }
    // The main file alone finds its module, if its language names files.
    if !["kt", "cs"].contains(&programs.extension) {
        machine.play(&format!("my class/several files/my code/{}", programs.several[0].0)).has_verdict("AC");
    }
    for layer in layers() {
        println!("in {layer}");
        // The changed file makes this layer build the folder anew. The other programs come from the cache.
        workdir.write("my class/several files/notes.md", layer);
        let mut grade = machine.command(&format!("grade {GAME} --json -j 1 --out {layer} 'my class'"));
        let graded = ran(grade.env(LAYER_VARIABLE, layer)).exits(0).json();
        let submissions = graded["submissions"].as_array().unwrap();
        assert_eq!(submissions.len(), paths.len());
        submissions.iter().for_each(|result| check(result, programs));
        // A failed build is not cached, and a timer takes a second, so these two are graded only once.
        for path in paths.extract_if(.., |path| path.contains("broken") || path.contains("patient")) {
            fs::remove_file(workdir.path(&path)).unwrap();
        }
    }
}

fn starter_plays_by_the_textbook(language: &str, only: &[PathBuf]) {
    let machine = Machine::new(only);
    machine.workdir.run(&format!("new --game word --lang {language} mine")).exits(0);
    ran(&mut machine.command("--game word --time-limit 20s --json mine")).is_textbook_play();
}

macro_rules! with_toolchain {
    ($($name:ident: $body:expr;)*) => {$(
        #[test]
        #[ignore = "needs its toolchain; run .ci/languages"]
        fn $name() {
            $body
        }
    )*};
}

with_toolchain! {
    kotlin: runs_everywhere(&KOTLIN, &[]);
    kotlin_starter: starter_plays_by_the_textbook("kotlin", &[]);
    csharp_with_dotnet: runs_everywhere(&CSHARP, &[tool("dotnet")]);
    csharp_with_mono: runs_everywhere(&CSHARP, &[tool("mcs"), tool("mono")]);
    csharp_starter_with_dotnet: starter_plays_by_the_textbook("csharp", &[tool("dotnet")]);
    csharp_starter_with_mono: starter_plays_by_the_textbook("csharp", &[tool("mcs"), tool("mono")]);
    csharp_as_dotnet_new_writes_it: project_of_dotnet_new();
    haskell: runs_everywhere(&HASKELL, &[]);
    ocaml: runs_everywhere(&OCAML, &[]);
    ocaml_links_only_what_is_used: modules_of_ocaml();
    ruby: runs_everywhere(&RUBY, &[]);
    php: runs_everywhere(&PHP, &[]);
    perl: runs_everywhere(&PERL, &[]);
    lua_5_4: runs_everywhere(&LUA, &[tool("lua5.4")]);
    lua: runs_everywhere(&LUA, &[tool("lua")]);
    luajit: runs_everywhere(&LUA, &[tool("luajit")]);
    typescript_with_tsc: runs_everywhere(&TYPESCRIPT, &[tool("tsc"), tool("node")]);
    typescript_with_node_alone: runs_everywhere(&TYPESCRIPT, &[new_node()]);
}

fn new_node() -> PathBuf {
    std::env::var_os("REFEREE_NEW_NODE").expect("REFEREE_NEW_NODE names a node of version 22.15 or later").into()
}

/// It has no `Main` and no `using`, and MSBuild's own sources lie in `obj`.
fn project_of_dotnet_new() {
    let machine = Machine::new(&[tool("dotnet")]);
    machine.workdir.write("mine/Program.cs", "Console.ReadLine(); Console.WriteLine(Moves.All.First());");
    machine.workdir.write("mine/Moves.cs", "static class Moves { public static List<string> All = [\"GUESS only\"]; }");
    machine.workdir.write("mine/mine.csproj", "<Project Sdk=\"Microsoft.NET.Sdk\" />");
    for build in ["Debug", "Release"] {
        let attribute = "[assembly: System.Reflection.AssemblyTitle(\"mine\")]";
        machine.workdir.write(&format!("mine/obj/{build}/mine.AssemblyInfo.cs"), attribute);
    }
    let result = machine.play("mine").has_verdict("AC").json();
    assert_eq!(result["entry"], "Program.cs");
    assert!(result["repairs"].as_array().is_none_or(Vec::is_empty), "{result}");
}

fn modules_of_ocaml() {
    let machine = Machine::new(&[]);
    machine.workdir.write("solver.ml", "(* Noisy is not used. *) let () = print_endline (Moves.first ^ Words.only)");
    machine.workdir.write("moves.ml", "let first = Words.guess ^ \" \"");
    machine.workdir.write("moves.mli", "val first : string");
    machine.workdir.write("words.ml", "let guess, only = \"GUESS\", \"only\"");
    machine.workdir.write("noisy.ml", "let () = exit 1");
    machine.play("solver.ml").has_verdict("AC");
}
