//! A class with every kind of awkward upload goes through each course system, and each cell is right or is held.

use crate::common::course::{Files, PASSER, SOLVER, Student, System, files, zipped};
use crate::common::{Workdir, has_sandbox};

const ASSIGNMENT: &str = "game = \"word\"\ndict = \"words.txt\"\nrounds = 3\ncases = 1\ntime-limit = \"10s\"\n";
const SKELETON: &str = include_str!("../../../samples/cpp/skeleton/word.cpp");
const STOCK_HEADER: &str = "#pragma once\n#include \"targetver.h\"\n#include <stdio.h>\n#include <tchar.h>\n";

/// What belongs in a student's cell.
#[derive(Clone, Copy, PartialEq)]
enum Cell {
    Full,
    Zero,
    Held,
    Absent,
}

#[derive(Clone, Copy, PartialEq)]
enum Route {
    Alone(System),
    /// Each student is in a group whose name ends in the id of somebody else.
    CanvasGroups,
    /// Each student has a partner, and each group's number is that of the absent student, or another's.
    MoodleGroups,
    GitHubClassroom,
}

/// The absent student is first, and the last one's upload comes in a download of its own.
fn class() -> Vec<(Student, Cell)> {
    let solver = &*format!("{SOLVER}\nint solved = 1;\n");
    let one_guess = PASSER.replace("puts(\"PASS\")", "puts(\"GUESS host\\nPASS\")");
    let long_name = format!("{}.docx", "報告".repeat(45));
    let studio = [
        ("word.c", &*format!("#include \"stdafx.h\"\n{solver}")),
        ("stdafx.h", STOCK_HEADER),
        ("targetver.h", "#pragma once\n#include <SDKDDKVer.h>\n"),
    ];
    let with_makefile = [
        ("word.c", &*format!("char table[SIZE];\n{solver}")),
        ("Makefile", "word: word.c\n\tgcc -DSIZE=64 -o word word.c\n"),
    ];
    let kinds = [
        (Vec::new(), Cell::Absent),
        (files(&[("word.c", solver), ("report.pdf", "%PDF")]), Cell::Full),
        (files(&[("word.c", solver), ("report.pdf", "%PDF")]), Cell::Full),
        (files(&[("solver.cpp", &format!("// Mine\n{SKELETON}")), ("solver_final.c", solver)]), Cell::Full),
        (files(&[("word.c.txt", solver)]), Cell::Full),
        (vec![("hw.zip".into(), zipped(&files(&[("main.c", solver), (&long_name, "")])))], Cell::Full),
        (files(&[("solver-24.c", solver), ("solver.c", "int helper;\n")]), Cell::Full),
        (files(&[("20310042_word.c", solver), ("report.pdf", "%PDF")]), Cell::Full),
        (files(&studio), Cell::Full),
        (files(&[("word.c", &PASSER.replace("PASS", "GUESS two words"))]), Cell::Zero),
        (files(&[("word.c", "int main(void) { return }\n")]), Cell::Zero),
        (files(&[("hw.c", &one_guess), ("hw_v2.c", solver)]), Cell::Held),
        (files(&[("hw.ipynb", "{\"cells\": []}")]), Cell::Held),
        (files(&[("report.pdf", "%PDF")]), Cell::Held),
        (files(&with_makefile), Cell::Held),
        (files(&[("word.c", &format!("// Mine\n{SOLVER}"))]), Cell::Held),
        (files(&[("word.c", solver)]), Cell::Full),
    ];
    let mut class: Vec<_> =
        kinds.into_iter().zip(1..).map(|((work, cell), at)| (Student::new(at, work), cell)).collect();
    // The late student has the name of the one who earns 0.
    class.last_mut().unwrap().0.last_name = "No10".into();
    class
}

impl Route {
    fn id(self, student: &Student) -> String {
        match self {
            Self::Alone(system) => student.id(system),
            Self::CanvasGroups => student.id(System::Canvas),
            Self::MoodleGroups => student.id(System::Moodle),
            Self::GitHubClassroom => format!("jd{}", student.number),
        }
    }

    fn files(self, student: &Student) -> Files {
        let (id, number) = (self.id(student), student.number);
        let renamed = |start: &dyn Fn(usize) -> String| {
            student.files.iter().zip(0..).map(|((name, bytes), at)| (start(at) + name, bytes.clone())).collect()
        };
        match self {
            Self::Alone(system) => system.files(std::slice::from_ref(student)),
            Self::CanvasGroups => renamed(&|at| format!("team_{}_{id}_{}_", number - 1, 900_000 + 10 * number + at)),
            Self::MoodleGroups => {
                renamed(&|_| format!("R amp; D 1-{number}_{}_assignsubmission_file/", 510_000 + number - 1))
            }
            Self::GitHubClassroom => renamed(&|_| format!("hw3/hw3-{id}/")),
        }
    }

    fn roster(self, class: &[(Student, Cell)], mark: impl Fn(Cell) -> &'static str) -> String {
        let cell = |student: &Student| mark(class[student.number - 1].1);
        let rows = |row: &dyn Fn(&Student) -> String| class.iter().map(|(student, _)| row(student)).collect::<String>();
        let students = || class.iter().map(|(student, _)| student);
        match self {
            Self::Alone(system) => super::roster(system, students(), |student| cell(student).into()),
            Self::CanvasGroups => {
                let low_ids: String =
                    (1..class.len()).map(|id| format!("\"Other, An\",{id},other{id},A,,\n")).collect();
                super::roster(System::Canvas, students(), |student| cell(student).into()) + &low_ids
            }
            Self::MoodleGroups => {
                let row = |it: &Student| {
                    let (id, number, mark) = (self.id(it), it.number, cell(it));
                    let rest = format!("Submitted,R & D 1-{number},{mark},20.00");
                    format!("Participant {id},{},{rest}\nParticipant 9{id},A Partner,{rest}\n", it.full_name())
                };
                "Identifier,Full name,Status,Group,Grade,Maximum Grade\n".to_owned() + &rows(&row)
            }
            Self::GitHubClassroom => {
                let row = |it: &Student| format!("{},{},{}\n", it.full_name(), self.id(it), cell(it));
                "name,github_username,mark\n".to_owned() + &rows(&row)
            }
        }
    }
}

fn goes_into_its_roster(route: Route) {
    let (workdir, class) = (Workdir::new(), class());
    let (late, punctual) = class.split_last().unwrap();
    let mut download: Files = punctual.iter().flat_map(|(student, _)| route.files(student)).collect();
    let folder = if route == Route::GitHubClassroom { "hw3/" } else { "" };
    download.extend(files(&[(&format!("{folder}README.txt"), ""), (&format!("{folder}jd2.pdf"), "%PDF")]));
    download.into_iter().for_each(|(name, bytes)| drop(workdir.write(&format!("download/{name}"), bytes)));
    workdir.write("late.zip", zipped(&route.files(&late.0)));
    workdir.write("referee.toml", ASSIGNMENT);
    workdir.write("words.txt", "host\ndouble\nour\nbook\nbooks\n");
    workdir.write("roster.csv", route.roster(&class, |_| ""));

    let sandbox = if has_sandbox() { "" } else { "--no-sandbox" };
    for input in [&format!("download/{folder}"), "late.zip"] {
        workdir.run(&format!("grade {sandbox} --seed 7 --out results {input}")).exits(0);
    }
    let (full, half) = if route == Route::GitHubClassroom { ("100.00", "50.00") } else { ("20.00", "10.00") };
    let assert_cells = |held: &'static str| {
        let filled = workdir.run("report --format gradebook --roster roster.csv results").exits(0);
        let mark = |cell| match cell {
            Cell::Full => full,
            Cell::Zero => "0.00",
            Cell::Held => held,
            Cell::Absent => "",
        };
        let expected = route.roster(&class, mark);
        assert_eq!(filled.stdout.lines().zip(expected.lines()).find(|(one, other)| one != other), None);
        assert_eq!(filled.stdout, expected);
        filled.stderr
    };
    let notes = assert_cells("");

    // The teacher pastes the lines that the gradebook gave, and chooses a mark for each.
    let tables: Vec<_> = notes.lines().map(str::trim).filter(|line| line.starts_with('[')).collect();
    workdir.write("results/decisions.toml", tables.join("\nmark = 50\n") + "\nmark = 50\n");
    assert_cells(half);
}

#[test]
fn through_canvas() {
    goes_into_its_roster(Route::Alone(System::Canvas));
}

#[test]
fn through_canvas_in_groups() {
    goes_into_its_roster(Route::CanvasGroups);
}

#[test]
fn through_moodle() {
    goes_into_its_roster(Route::Alone(System::Moodle));
}

#[test]
fn through_moodle_in_groups() {
    goes_into_its_roster(Route::MoodleGroups);
}

#[test]
fn through_blackboard() {
    goes_into_its_roster(Route::Alone(System::Blackboard));
}

#[test]
fn through_github_classroom() {
    goes_into_its_roster(Route::GitHubClassroom);
}
