//! The machine's own failures, under load. None may become a student's verdict, or outlast its repair.

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use super::Referee;
use super::load::{JOBS, run_under_load};
use crate::common::misbehave::GAME;
use crate::common::{Workdir, eventually};

/// What happens during the build of a student, as a shell command, and the verdict until it is repaired.
const TROUBLES: [(&str, &str); 4] = [
    (":", "AC"),
    ("echo 'int x;' | cc -S -x c -o /dev/full -; exit 1", "JE"),
    ("echo 'gcc: fatal error: cannot execute cc1: vfork: Resource temporarily unavailable'; exit 1", "JE"),
    ("kill -KILL $$", "JE"),
];
const STUDENTS: usize = 40;

/// Gives the number of cases that were played.
pub fn grade_through_failures(referee: Referee, total: usize) -> usize {
    let workdir = Workdir::with_misbehave();
    let work = workdir.path("").display().to_string();
    // There are more students than jobs, so the last is away before its build begins.
    let fail = format!("mv '{work}/class/away.x' '{work}/away.x' 2>/dev/null; . '{work}/troubles/'${{1##*/}}");
    let compiler = format!("[ -e '{work}/repaired' ] || {{ {fail}; }}\ncp '{work}/misbehave' \"$2/program\"");
    let compiler = workdir.write("compiler.sh", compiler);
    let language = format!("extensions = ['x']\nbuild = ['sh', {compiler:?}, '{{main}}', '{{out}}']");
    workdir.write("x.toml", format!("[x]\n{language}\nrun = '{{out}}/program fair'\nexample.'empty.x' = ''"));
    // The referee tells a broken machine from a broken source by building the language's example.
    workdir.write("troubles/empty.x", TROUBLES[1].0);
    for student in 0..STUDENTS {
        workdir.write(&format!("class/{student}.x"), student.to_string());
        workdir.write(&format!("troubles/{student}.x"), TROUBLES[student % TROUBLES.len()].0);
    }
    workdir.write("class/away.x", "away");

    let cases = total.div_ceil(100 * STUDENTS);
    let grade = |name: &str, options: &str, status: i32| {
        let common = "--languages x.toml --no-sandbox --json --out out class";
        let mut command = referee(&workdir, &format!("grade {GAME} --cases {cases} -j {JOBS} {options} {common}"));
        command.env("XDG_CACHE_HOME", workdir.path("cache"));
        run_under_load(&workdir, name, command, status)["submissions"].as_array().unwrap().clone()
    };
    let expect = |class: Vec<Value>, verdict: fn(&str) -> &str| {
        assert_eq!(class.len(), STUDENTS + 1);
        for student in class {
            let (expected, played) = (verdict(student["name"].as_str().unwrap()), student["cases"].as_array().unwrap());
            assert!(
                played.len() == cases && played.iter().all(|case| case["verdict"] == expected),
                "{:.2000}",
                student.to_string()
            );
        }
    };
    expect(grade("a class on a failing machine", "", 3), |name| {
        name.parse().map_or("JE", |student: usize| TROUBLES[student % TROUBLES.len()].1)
    });
    workdir.write("repaired", "");
    fs::rename(workdir.path("away.x"), workdir.path("class/away.x")).unwrap();
    expect(grade("the class after the repair", "", 0), |_| "AC");

    let cached =
        WalkDir::new(workdir.path("cache")).into_iter().flatten().filter(|entry| entry.file_name() == "program");
    assert!(cached.map(|entry| fs::write(entry.path(), "").unwrap()).count() >= STUDENTS);
    expect(grade("the class with emptied files in the cache", "--regrade all", 0), |_| "AC");
    2 * cases * (STUDENTS + 1)
}

/// Plays the reference with an empty `TMPDIR`, while the referee's file is replaced. Gives the number of cases.
pub fn play_while_replaced(referee: Referee, total: usize) -> usize {
    let (workdir, cases) = (Workdir::with_misbehave(), total.div_ceil(200).max(200));
    let mut command =
        referee(&workdir, &format!("{GAME} --cases {cases} -j {JOBS} --json --transcript kept --reference"));
    command.env("TMPDIR", "");
    let program = command.get_program().to_owned();
    let finished = || workdir.path("kept").read_dir().map_or(0, Iterator::count);
    std::thread::scope(|scope| {
        scope.spawn(|| {
            let newer = workdir.script("newer", "exit 1");
            eventually("it plays", || finished() > 0);
            fs::rename(newer, program).unwrap();
            assert!(finished() < cases - JOBS, "it must be replaced before the last case starts");
        });
        let run = run_under_load(&workdir, &format!("the reference, {cases} cases"), command, 0);
        assert_eq!(run["cases"].as_array().unwrap().len(), cases);
    });
    cases
}
