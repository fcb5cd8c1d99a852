//! A whole class, from each course system's download into its roster.

mod kinds;

use crate::common::course::{GAME, SIZE, Student, System};
use crate::common::{Workdir, has_sandbox};

/// The system's export, in which the assignment is worth 20 points. `mark` gives a student's cell.
fn roster<'a>(
    system: System,
    students: impl IntoIterator<Item = &'a Student>,
    mark: impl Fn(&Student) -> String,
) -> String {
    let head = match system {
        System::Canvas => {
            "Student,ID,SIS Login ID,Section,Words (72),Current Score\n    Points Possible,,,,20.00,(read only)\n"
        }
        System::Moodle => "\u{feff}Identifier,\"Full name\",Status,Grade,\"Maximum Grade\",\"Last modified (grade)\"\n",
        System::Blackboard => "\"Last Name\",\"First Name\",\"Username\",\"Words [Total Pts: 20 Score] |9\"\r\n",
    };
    let row = |student: &Student| {
        let (first, last, id, mark) = (&student.first_name, &student.last_name, student.id(system), mark(student));
        match system {
            System::Canvas => format!("\"{last}, {first}\",{id},login{id},A,{mark},\n"),
            System::Moodle => format!("\"Participant {id}\",\"{first} {last}\",Submitted,{mark},20.00,-\n"),
            System::Blackboard => format!("\"{last}\",\"{first}\",\"{id}\",\"{mark}\"\r\n"),
        }
    };
    head.to_owned() + &students.into_iter().map(row).collect::<String>()
}

fn grade_into_roster(system: System) {
    if !has_sandbox() {
        return;
    }
    let (workdir, mut students) = (Workdir::new(), crate::common::course::students());
    workdir.write("download.zip", system.download(&students));
    // One more is enrolled, and has handed in nothing.
    students.push(Student::new(SIZE + 1, Vec::new()));
    workdir.write("roster.csv", roster(system, &students, |_| String::new()));

    workdir.run(&format!("grade {GAME} --out results download.zip")).exits(0);
    let filled = workdir.run("report --format gradebook --roster roster.csv results").exits(0);
    let mark = |student: &Student| match student.number {
        ..SIZE => "20.00".into(),
        // The last student, who has only a report, is held for review.
        _ => String::new(),
    };
    assert_eq!(filled.stdout, roster(system, &students, mark));
    let absent = format!("({})\n", students[SIZE].id(system));
    assert!(filled.stderr.contains("43 marks") && filled.stderr.contains(&absent), "{}", filled.stderr);

    workdir.run("report --format feedback --roster roster.csv --out feedback results").exits(0);
    assert_eq!(std::fs::read_dir(workdir.path("feedback")).unwrap().count(), SIZE);
    if system == System::Moodle {
        let page =
            workdir.read(&format!("feedback/学生 例_{}_assignsubmission_file/feedback.html", students[1].id(system)));
        assert!(page.contains("学生 例") && !page.contains("Студент"));
    }
}

#[test]
fn a_class_from_canvas_gets_its_marks() {
    grade_into_roster(System::Canvas);
}

#[test]
fn a_class_from_moodle_gets_its_marks() {
    grade_into_roster(System::Moodle);
}

#[test]
fn a_class_from_blackboard_gets_its_marks() {
    grade_into_roster(System::Blackboard);
}
