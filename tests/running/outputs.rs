//! No option that names an output destroys a user's file.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use walkdir::WalkDir;

use crate::common::misbehave::GAME;
use crate::common::package::{LEGACY, kattis};
use crate::common::{REFEREE, Ran, Workdir};

const WIN: &str = r"printf 'GUESS double\nGUESS our\n'";
const JUDGE: &str = "--interactor ./judge --convention kattis --tests tests";

/// Has one of each input, and the results of a run and of a class. The solver `win` notes in `played` that it ran.
fn workdir() -> Workdir {
    let workdir = kattis(LEGACY, &[("secret/1.in", "hello")]);
    workdir.write("words.txt", "host\nour\ndouble\n");
    workdir.script("win", &format!("echo >>played; {WIN}"));
    workdir.script("class/ada", &format!("echo >>played; {WIN}"));
    workdir.script("judge", "exit 43");
    workdir.write("judge.py", "open('limit.txt')");
    workdir.write("limit.txt", "20");
    workdir.write("tests/1.in", "");
    workdir.write("mine/main.c", "#include \"moves.h\"\nint main(void) {}");
    workdir.write("mine/moves.h", "// to do");
    workdir.write("roster.csv", "Student,ID,Section,HW (7)\nPoints Possible,,,20\nada,1,A,\n");
    workdir.write("run.json", workdir.run(&format!("{GAME} --json --transcript kept ./win")).exits(0).stdout);
    workdir.run(&format!("grade {GAME} --no-sandbox --out results class")).exits(0);
    workdir
}

fn contents(workdir: &Workdir) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = WalkDir::new(workdir.path("")).into_iter().map(|entry| entry.unwrap().into_path());
    entries.map(|path| (path.clone(), fs::read(path).unwrap_or_default())).collect()
}

/// Nothing is played, and no file or folder changes or appears.
#[track_caller]
fn assert_refused(workdir: &Workdir, command: &str, cause: &str) {
    let before = contents(workdir);
    workdir.run(command).refuses(cause);
    assert!(contents(workdir) == before, "{command} changed a file");
}

/// Each option that names a file, with `{}` for that file and `[]` for more options.
fn commands_that_write_a_file() -> Vec<String> {
    let mut commands = vec![
        format!("{GAME} [] --html {{}} ./win"),
        format!("check {GAME} --case 1 [] --html {{}} ./win"),
        format!("grade {GAME} --no-sandbox --out results [] --html {{}} class"),
        "replay [] --html {} kept/1.txt".into(),
        "report --format gradebook --roster roster.csv [] --out {} results".into(),
        "report --format feedback [] --out {} results".into(),
    ];
    let formats = ["text", "json", "csv", "xlsx", "junit", "gradescope", "html"];
    commands.extend(formats.map(|format| format!("report --format {format} [] --out {{}} results")));
    commands
}

#[test]
fn a_file_is_replaced_only_if_it_is_empty_or_ours_or_forced() {
    let workdir = workdir();
    for command in commands_that_write_a_file() {
        let [plain, forced] = ["", "--force"].map(|force| command.replace("{}", "out.zip").replace("[]", force));
        workdir.write("out.zip", "my notes");
        assert_refused(&workdir, &plain, "out.zip exists");
        workdir.run(&forced).exits(0);
        workdir.run(&plain).exits(0);
        workdir.write("out.zip", "");
        workdir.run(&plain).exits(0);
        assert!(workdir.path("out.zip").metadata().unwrap().len() > 0, "{command}");
    }
}

#[test]
fn a_report_replaces_an_earlier_one_of_its_own_kind_alone() {
    let workdir = workdir();
    let formats = ["text", "json", "csv", "xlsx", "junit", "gradescope", "html"];
    for (format, other) in formats.iter().zip(formats.iter().cycle().skip(1)) {
        for source in ["run.json", "results", "run.json"] {
            workdir.run(&format!("report --format {format} --out {format} {source}")).exits(0);
        }
        assert_refused(&workdir, &format!("report --format {other} --out {format} results"), "--force");
    }
}

#[test]
fn no_force_replaces_an_input() {
    let workdir = workdir();
    symlink("win", workdir.path("link")).unwrap();
    fs::hard_link(workdir.path("win"), workdir.path("twin")).unwrap();
    workdir.write("languages.toml", "");
    for command in [
        format!("{GAME} --force --html win ./win"),
        format!("{GAME} --force --html link ./win"),
        format!("{GAME} --force --html twin ./win"),
        format!("{GAME} --force --html new/../win ./win"),
        format!("{GAME} --force --html win sh win"),
        format!("{GAME} --force --html words.txt ./win"),
        format!("{GAME} --force --languages languages.toml --html languages.toml ./win"),
        format!("{GAME} --force --html mine/moves.h mine"),
        format!("{GAME} --force --html mine/moves.h mine/main.c"),
        format!("{JUDGE} --force --html judge ./win"),
        "--interactor 'sh judge' --convention kattis --force --html judge ./win".into(),
        "--interactor judge.py --convention kattis --force --html limit.txt ./win".into(),
        format!("check {GAME} --force --html win ./win"),
        "replay --force --html kept/1.txt kept/1.txt".into(),
        "report --format json --force --out run.json run.json".into(),
        "report --format gradebook --roster roster.csv --force --out roster.csv results".into(),
        "report --force --out results/grade.json results".into(),
        "report --force --out results/decisions.toml results".into(),
    ] {
        assert_refused(&workdir, &command, "is an input");
    }
}

#[test]
fn nothing_lands_among_tests_a_package_or_a_class() {
    let workdir = workdir();
    symlink("tests", workdir.path("link")).unwrap();
    let grade = format!("grade {GAME} --no-sandbox --force");
    for command in [
        format!("{JUDGE} --force --save tests/debug ./win"),
        format!("{JUDGE} --transcript link ./win"),
        format!("{JUDGE} --html tests/page.html ./win"),
        "--problem p --save p/data/secret/debug ./solver".into(),
        format!("{GAME} --save p/data/secret ./win"),
        format!("{grade} --out results --html class/ada class"),
        format!("{grade} --out results --html results/submissions/ada/1.json class"),
        format!("{grade} --out class/results class"),
        "report --format csv --out class/marks.csv results".into(),
        "report --format feedback --out class/pages results".into(),
        "export --game word --case 1 p/data/more".into(),
        "new --game word --lang c p/submissions/accepted".into(),
        "man --out p/man".into(),
    ] {
        assert_refused(&workdir, &command, "would land in");
    }
}

#[test]
fn the_files_of_a_case_replace_only_those_of_an_earlier_run() {
    let workdir = workdir();
    workdir.write("broken.c", "int main( {");
    for (option, file) in [("--transcript", "1.txt"), ("--save", "1.in"), ("--save", "1.err")] {
        let file = format!("out/{file}");
        let _ = fs::remove_dir_all(workdir.path("out"));
        workdir.run(&format!("{GAME} {option} out ./win")).exits(0);
        workdir.run(&format!("{GAME} {option} out broken.c")).exits(1);
        assert_eq!(fs::read(workdir.path(&file)).unwrap_or_default(), b"", "{file} is an earlier run's");
        workdir.write(&file, "my notes");
        for program in ["./win", "broken.c"] {
            assert_refused(&workdir, &format!("{GAME} {option} out {program}"), &format!("{file} exists"));
        }
        workdir.run(&format!("{GAME} --force {option} out ./win")).exits(0);
    }
    assert_refused(&workdir, &format!("{GAME} --html new/1.txt --transcript new ./win"), "two outputs");
}

#[test]
fn man_pages_replace_only_man_pages() {
    let workdir = Workdir::new();
    workdir.write("man/referee-grade.1", "my notes");
    assert_refused(&workdir, "man --out man", "referee-grade.1 exists");
    workdir.run("man --force --out man").exits(0);
    workdir.write("man/referee-grade.1", workdir.read("man/referee-grade.1") + "from another release");
    workdir.run("man --out man").exits(0);
}

#[test]
fn regrading_removes_results_and_nothing_else() {
    let workdir = workdir();
    let own_files =
        ["results/submissions/late.py", "results/submissions/ada/notes.txt", "results/submissions/ada/my.json"];
    own_files.iter().for_each(|file| _ = workdir.write(file, "{}"));
    let grade = format!("grade {GAME} --no-sandbox --out results");
    assert_refused(&workdir, &format!("{grade} --regrade all results/submissions"), "keeps its own files");
    for which in ["all", "ada"] {
        workdir.write("played", "");
        workdir.run(&format!("{grade} --regrade {which} class")).exits(0);
        assert_eq!(workdir.read("played"), "\n");
        assert_eq!(own_files.map(|file| workdir.read(file)), ["{}"; 3]);
    }
}

#[test]
fn a_write_that_fails_leaves_the_earlier_file_whole() {
    let workdir = workdir();
    workdir.run("report --format html --out page.html run.json").exits(0);
    let before = contents(&workdir);
    let script = "ulimit -f 2; exec \"$0\" report --format html --out page.html results";
    let ran = Ran::from(workdir.program("sh").args(["-c", script, REFEREE]).output().unwrap());
    assert!(ran.exits(3).stderr.contains("cannot write page.html"));
    assert!(contents(&workdir) == before);
}

#[test]
fn devices_are_written_and_links_and_permissions_stay() {
    let workdir = workdir();
    assert!(workdir.run("report --format csv --out /dev/stdout results").exits(0).stdout.contains("rank,name"));
    workdir.run(&format!("{GAME} --html /dev/null ./win")).exits(0);
    fs::set_permissions(workdir.write("private.html", ""), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private.html", workdir.path("link.html")).unwrap();
    workdir.run("report --format html --out link.html results").exits(0);
    assert!(workdir.path("link.html").is_symlink() && workdir.read("private.html").contains("Ranking"));
    assert_eq!(workdir.path("private.html").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_table_or_a_note_of_the_users_is_not_taken_for_ours() {
    let workdir = workdir();
    workdir.write("table.txt", "name\tverdict\tcomment\nada\tfine\t\n");
    assert_refused(&workdir, "report --out table.txt results", "--force");
    let csv = workdir.run("report --format csv results").exits(0).stdout;
    workdir.write("marks.csv", csv.replacen(",score,", ",score,my comment,", 1));
    assert_refused(&workdir, "report --format csv --out marks.csv results", "--force");
    workdir.write("roster.csv", "Student,ID,Section,HW (7)\nPoints Possible,,,20\nada,1,A,Incomplete\n");
    assert_refused(&workdir, "report --format gradebook --roster roster.csv results", "already holds marks");
    workdir.write("results/submissions/ada/1.txt", "my note");
    workdir.run(&format!("grade {GAME} --no-sandbox --out results --regrade ada class")).exits(0);
    assert_eq!(workdir.read("results/submissions/ada/1.txt"), "my note");
    assert_refused(&workdir, &format!("{GAME} ./win --sandbox"), "options go before the program");
}
