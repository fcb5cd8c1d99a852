//! `grade` on what a course system hands to a teacher.

mod kept;

use std::fs;

use crate::common::course::{GAME, PASSER, SIZE, SOLVER, SYSTEMS, Student, System, files, students, zipped};
use crate::common::{Ran, Workdir, has_sandbox};
use serde_json::Value;

fn grade(workdir: &Workdir, arguments: &str) -> Ran {
    let sandbox = if has_sandbox() { "" } else { "--no-sandbox" };
    workdir.run(&format!("grade {GAME} {sandbox} -j 2 --json --out out {arguments}"))
}

fn rows(graded: &Ran) -> Vec<Value> {
    graded.json()["submissions"].as_array().unwrap().clone()
}

#[track_caller]
fn row(graded: &Ran, field: &str, value: &str) -> Value {
    rows(graded).into_iter().find(|row| row[field] == value).unwrap_or_else(|| panic!("no {value} in {graded:?}"))
}

fn unpack(workdir: &Workdir, folder: &str, files: crate::common::course::Files) {
    for (name, bytes) in files {
        workdir.write(&format!("{folder}/{name}"), bytes);
    }
}

#[test]
fn every_student_gets_one_row_and_the_right_mark_from_each_system() {
    let class = students();
    for system in SYSTEMS {
        let workdir = Workdir::new();
        workdir.write("download.zip", system.download(&class));
        let graded = grade(&workdir, "download.zip").exits(0);
        assert_eq!(rows(&graded).len(), SIZE);
        for student in &class {
            let (id, name) = (student.id(system), student.name_in(system));
            let row = row(&graded, "id", &id);
            let name = if student.last_name == "Name" { format!("{name} ({id})") } else { name };
            assert_eq!(
                (row["name"].as_str(), row["score"].as_f64()),
                (Some(&*name), student.entry.and(Some(student.score))),
                "{row}"
            );
            assert_eq!(row["review"].is_string(), student.entry.is_none(), "{row}");
            assert_eq!(row["late"].as_bool(), (system == System::Canvas).then_some(student.is_late));
            assert_eq!(
                (row["entry"].as_str(), row["language"].as_str()),
                (student.entry, student.entry.and(Some("c")))
            );
        }
        assert_eq!(workdir.run("report --format json out").json(), graded.json());

        let (id, text) = (class[9].id(system), workdir.run("report --format text out").stdout);
        let late = if system == System::Canvas { " late" } else { "" };
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(words.contains(&format!("{id}{late} AC 100.00 1/1 word.c")), "{text}");
        assert!(workdir.run("report --format junit out").stdout.contains(r#"name="entry" value="hw1/src/main.c""#));

        let for_gradescope = format!("report --format gradescope --submission {} out", class[2].id(system));
        assert!(workdir.run(&for_gradescope).exits(0).stdout.contains("ran hw1/src/main.c"));
        let member = |key: &str| workdir.run(&format!("report --submission \"{key}\" out")).exits(0).stdout;
        assert_eq!(member(&id), member(&class[9].name_in(system)));

        // The same files are the same submissions, wherever they come from.
        unpack(&workdir, "unpacked/download", system.files(&class));
        let again = grade(&workdir, &format!("--from {} unpacked", system.name())).exits(0);
        assert!(again.stderr.contains("0 cases played, 44 kept"), "{}", again.stderr);
        assert_eq!(again.json(), graded.json());
    }
}

/// The name of each row, in alphabetical order.
fn names(graded: &Ran) -> Vec<String> {
    let mut names: Vec<_> = rows(graded).iter().map(|row| row["name"].as_str().unwrap().to_owned()).collect();
    names.sort();
    names
}

/// The files in a student's folder.
fn unpacked(workdir: &Workdir, student: &str) -> Vec<String> {
    let entries = workdir.path("out/uploads").join(student).read_dir().unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn an_unpacked_download_is_recognised_as_a_zipped_one_is() {
    let class = [Student::new(8, files(&[("word.c", SOLVER), ("report.pdf", "")]))];
    for (system, folder) in SYSTEMS.into_iter().zip(["class", "class/download", "class"]) {
        let workdir = Workdir::new();
        unpack(&workdir, folder, system.files(&class));
        unpack(&workdir, folder, files(&[("README.md", ""), ("roster.csv", ""), ("notes.txt", "")]));
        let graded = grade(&workdir, "class").exits(0);
        assert_eq!(names(&graded), [class[0].name_in(system)]);
        assert_eq!(row(&graded, "id", &class[0].id(system))["score"], 100.0);
    }
}

#[test]
fn a_plain_class_with_numbers_in_its_names_is_not_taken_for_canvas() {
    for (class, from) in [
        (["hw_1_2_ada", "hw_1_2_bob"], ""),
        (["ada_2031_1_hw", "bob_2031_2_hw"], ""),
        (["ada_7_1_hw", "bob_8_2_hw"], "--from plain"),
    ] {
        let workdir = Workdir::new();
        class.iter().for_each(|name| drop(workdir.write(&format!("class/{name}.c"), SOLVER)));
        assert_eq!(names(&grade(&workdir, &format!("{from} class")).exits(0)), class);
    }
}

#[test]
fn no_file_of_a_canvas_upload_replaces_another() {
    let workdir = Workdir::new();
    let download = [
        ("one_11_501_solver-24.c", SOLVER),
        ("one_11_502_solver.c", ""),
        ("two_12_503_task-1.c", SOLVER),
        ("two_12_504_task-2.c", ""),
        ("two_12_505_task-2.c", ""),
        ("two_12_506_notes-3.md", ""),
    ];
    workdir.write("download.zip", zipped(&files(&download)));
    assert!(rows(&grade(&workdir, "download.zip").exits(0)).iter().all(|row| row["score"] == 100.0));
    assert_eq!(unpacked(&workdir, "one"), ["solver-24.c", "solver.c"]);
    assert_eq!(unpacked(&workdir, "two"), ["504_task-2.c", "notes.md", "task-1.c", "task-2.c"]);
}

#[test]
fn a_number_at_the_end_of_a_canvas_name_or_the_start_of_a_file_is_no_id() {
    let workdir = Workdir::new();
    let download = [
        "doe_2_9001_word.c",
        "team_2_103_9002_word.c",
        "team_3_LATE_104_9003_word.c",
        "class2031_2031_105_9004_word.c",
        "roe_7_9005_20310042_word.c",
    ];
    workdir.write("download.zip", zipped(&files(&download.map(|name| (name, SOLVER)))));
    let graded = grade(&workdir, "download.zip").exits(0);
    let read = ["2", "103", "104", "105", "7"].map(|id| row(&graded, "id", id));
    let read = read.map(|row| format!("{} {}", row["name"].as_str().unwrap(), row["entry"].as_str().unwrap()));
    assert_eq!(read, ["doe word.c", "team_2 word.c", "team_3 word.c", "class2031_2031 word.c", "roe 20310042_word.c"]);
}

#[test]
fn a_stray_document_is_no_student_and_takes_nobodys_name() {
    let class = files(&[
        ("s1.c", SOLVER),
        ("s1.pdf", ""),
        ("s2_hw/a.c", SOLVER),
        ("s2.PDF", ""),
        ("README", ""),
        ("README.txt", ""),
        ("s3/report.pdf", ""),
        ("s4.c.txt", SOLVER),
    ]);
    for path in ["class", "class.zip"] {
        let workdir = Workdir::new();
        workdir.write("class.zip", zipped(&class));
        unpack(&workdir, "class", class.clone());
        let graded = grade(&workdir, path).exits(0);
        assert_eq!(names(&graded), ["s1", "s2_hw", "s3", "s4"]);
        assert!(graded.stderr.contains("not students' uploads: README, README.txt, s1.pdf, s2.PDF"), "{graded:?}");
    }
}

#[test]
fn a_zip_of_one_student_is_one_student() {
    for [first, second] in [
        ["class/s1/main.c", "class/s1/util.c"],
        ["class/s1/hw.c", "class/s1/util.c"],
        ["class/s1/hw/src/hw.c", "class/s1/hw/tests/util.c"],
        ["s1/word.c", "s1/util.c"],
        ["main.c", "util.c"],
        ["class/s1.c", "class/README.md"],
    ] {
        let workdir = Workdir::new();
        workdir.write("s1.zip", zipped(&files(&[(first, SOLVER), (second, "")])));
        let graded = grade(&workdir, "s1.zip").exits(0);
        assert_eq!(names(&graded), ["s1"], "{first}");
        assert_eq!(rows(&graded)[0]["score"], 100.0, "{first}");
    }
}

#[test]
fn a_name_that_is_too_long_for_linux_costs_no_marks() {
    let workdir = Workdir::new();
    let long = "報告".repeat(45);
    let work = files(&[("word.c", SOLVER), (&format!("{long}.docx"), ""), (&format!("{long}/{long}2.pdf"), "")]);
    let class = [Student::new(8, vec![("hw.zip".into(), zipped(&work))]), Student::new(9, work)];
    workdir.write("download.zip", System::Moodle.download(&class));
    let marks: Vec<_> =
        rows(&grade(&workdir, "download.zip").exits(0)).iter().map(|row| row["score"].clone()).collect();
    assert_eq!(marks, [100.0, 100.0]);
}

#[test]
fn a_zip_of_a_plain_folder_is_that_class() {
    let workdir = Workdir::new();
    workdir.write(
        "class.zip",
        zipped(&files(&[("class/one.c", SOLVER), ("class/two/word.c", SOLVER), ("__MACOSX/x", "")])),
    );
    let graded = grade(&workdir, "class.zip").exits(0);
    let marks: Vec<_> = rows(&graded).iter().map(|row| format!("{} {}", row["name"], row["score"])).collect();
    assert_eq!(marks, ["\"one\" 100.0", "\"two\" 100.0"]);
}

#[test]
fn the_latest_upload_counts_even_if_it_is_worse() {
    let workdir = Workdir::new();
    let start = "HW_user_attempt_2031-01";
    let attempts =
        [(&*format!("{start}-09-00-00-00_main.c"), SOLVER), (&*format!("{start}-10-00-00-00_word.c"), PASSER)];
    workdir.write("blackboard.zip", zipped(&files(&attempts)));
    workdir.write("first.zip", zipped(&files(&[("ab_7_99_main.c", SOLVER)])));
    workdir.write("canvas.zip", zipped(&files(&[("ab_LATE_7_100_word-1.c", PASSER)])));
    grade(&workdir, "first.zip").exits(0);
    for (download, id) in [("blackboard.zip", "user"), ("canvas.zip", "7")] {
        let row = row(&grade(&workdir, download).exits(0), "id", id);
        assert_eq!((&row["verdict"], &row["entry"]), (&"PA".into(), &"word.c".into()));
    }
}

#[test]
fn a_receipt_gives_back_a_name_that_blackboard_altered() {
    let workdir = Workdir::new();
    let start = "HW_user_attempt_2031-01-01-00-00-00";
    let receipt = format!("姓名：学生 (user)\n\n文件：\n\t原始文件名：解.c\n\t文件名：{start}_e8a7a3.c\n");
    workdir.write(
        "download.zip",
        zipped(&files(&[(&format!("{start}.txt"), &receipt), (&format!("{start}_e8a7a3.c"), SOLVER)])),
    );
    assert_eq!(row(&grade(&workdir, "download.zip").exits(0), "name", "学生")["entry"], "解.c");
}

#[test]
fn a_new_download_plays_only_who_has_changed_and_the_again_line_works() {
    let workdir = Workdir::new();
    let class = |second| [Student::new(4, files(&[("word.c", SOLVER)])), Student::new(5, files(&[("word.c", second)]))];
    workdir.write("first.zip", System::Moodle.download(&class(PASSER)));
    let passer = row(&grade(&workdir, "first.zip").exits(0), "verdict", "PA");
    let again = passer["cases"][0]["explanation"]["again"].as_str().unwrap();
    let replayed = workdir.run(&again.replacen("referee", "--json", 1)).exits(1).json();
    assert_eq!((&replayed["score"], &replayed["entry"]), (&passer["score"], &passer["entry"]));

    workdir.write("second.zip", System::Moodle.download(&class(SOLVER)));
    let graded = grade(&workdir, "second.zip").exits(0);
    assert!(graded.stderr.contains("1 case played, 1 kept"), "{}", graded.stderr);
    assert!(rows(&graded).iter().all(|row| row["score"] == 100.0));
}

/// A zip whose first file claims to have this size.
fn claiming(size: u32, mut zip: Vec<u8>) -> Vec<u8> {
    let listing = zip.windows(4).rposition(|mark| mark == b"PK\x05\x06").unwrap();
    let first = u32::from_le_bytes(zip[listing + 16..][..4].try_into().unwrap()) as usize;
    zip[first + 24..][..4].copy_from_slice(&size.to_le_bytes());
    zip
}

#[test]
fn a_bad_archive_is_its_students_ce_and_writes_nowhere_else() {
    let workdir = Workdir::new();
    let solver = zipped(&files(&[("word.c", SOLVER)]));
    let nested = (0..3).fold(solver.clone(), |inner, _| zipped(&[("inner.zip".into(), inner)]));
    let outside = workdir.path("outside.txt");
    let escaping = files(&[("word.c", SOLVER), ("../../../../outside.txt", ""), (outside.to_str().unwrap(), "")]);
    let archives = [
        (solver.clone(), "over the limit of 64 MiB"),
        (claiming(1 << 30, solver.clone()), "over the limit of 512 MiB"),
        (claiming(10, solver.clone()), "cannot be unpacked"),
        (solver[..solver.len() / 2].to_vec(), "cannot be unpacked"),
        (nested, "3 archives inside one another"),
        (zipped(&files(&[("hw.rar", "")])), "only hw.rar"),
        (zipped(&escaping), ""),
    ];
    let upload =
        |(number, (zip, _)): (usize, &(Vec<u8>, &str))| Student::new(number + 10, vec![("hw.zip".into(), zip.clone())]);
    let class: Vec<_> = archives.iter().enumerate().map(upload).collect();
    workdir.write("download.zip", claiming(1 << 30, System::Canvas.download(&class)));
    let graded = grade(&workdir, "download.zip").exits(0);
    for (student, (_, cause)) in class.iter().zip(archives) {
        let case = &row(&graded, "id", &student.id(System::Canvas))["cases"][0];
        assert_eq!(case["verdict"], if cause.is_empty() { "AC" } else { "CE" }, "{case}");
        assert!(case["message"].as_str().unwrap().contains(cause), "{case}");
    }
    assert!(!outside.exists() && workdir.temporary().read_dir().unwrap().next().is_none());
}

#[test]
fn damage_to_the_download_is_nobodys_zero() {
    let workdir = Workdir::new();
    let whole = System::Canvas.download(&[8, 9].map(|number| Student::new(number, files(&[("word.c", SOLVER)]))));
    workdir.write("download.zip", &whole[..whole.len() - 30]);
    grade(&workdir, "download.zip").refuses("cannot read download.zip as a folder or a zip");
    let mut damaged = whole.clone();
    damaged[200] ^= 0xff;
    workdir.write("download.zip", damaged);
    let graded = grade(&workdir, "download.zip").exits(3);
    assert_eq!(
        [row(&graded, "id", "7008"), row(&graded, "id", "7009")].map(|row| row["verdict"].clone()),
        ["JE", "AC"]
    );
    workdir.write("download.zip", whole);
    assert_eq!(row(&grade(&workdir, "download.zip").exits(0), "id", "7008")["verdict"], "AC");
}

#[test]
fn what_is_no_upload_is_named_and_the_teachers_own_files_are_safe() {
    let workdir = Workdir::new();
    unpack(
        &workdir,
        "class",
        System::Canvas.files(&[8, 9].map(|number| Student::new(number, files(&[("word.c", SOLVER)])))),
    );
    workdir.write("class/notes.txt", "");
    grade(&workdir, "--from moodle class").refuses("try --from canvas");
    let graded = grade(&workdir, "--from canvas class").exits(0);
    assert!(rows(&graded).len() == 2 && graded.stderr.contains("not students' uploads: notes.txt"), "{graded:?}");

    fs::remove_dir_all(workdir.path("out/uploads")).unwrap();
    workdir.write("out/uploads/mine.txt", "kept");
    grade(&workdir, "--from canvas class").refuses("move your files");
    assert_eq!(workdir.read("out/uploads/mine.txt"), "kept");
}

#[test]
fn an_empty_folder_is_a_row_in_a_zip_as_it_is_on_disk() {
    for (from, [worker, idler]) in
        [("", ["A", "B"]), ("--from moodle", ["A_1_assignsubmission_file", "B_2_assignsubmission_file"])]
    {
        let workdir = Workdir::new();
        let class = files(&[(&format!("{worker}/word.c"), SOLVER)]);
        let mut zip = zip::ZipWriter::new_append(std::io::Cursor::new(zipped(&class))).unwrap();
        zip.add_directory(idler, zip::write::SimpleFileOptions::default()).unwrap();
        workdir.write("class.zip", zip.finish().unwrap().into_inner());
        unpack(&workdir, "class", class);
        fs::create_dir(workdir.path("class").join(idler)).unwrap();
        for class in ["class.zip".into(), format!("{from} class")] {
            let graded = grade(&workdir, &class).exits(0);
            let verdicts = ["A", "B"].map(|name| row(&graded, "name", name)["verdict"].clone());
            assert_eq!(verdicts, ["AC", "CE"], "{class}");
        }
    }
}

#[test]
fn the_files_of_the_assignment_are_no_submissions() {
    let workdir = Workdir::new();
    workdir.write("referee.toml", "game = \"word\"\ndict = \"words.txt\"\n");
    workdir.write("words.txt", "host\nour\n");
    let command = "grade --no-sandbox --json --out ../out .";
    workdir.run(command).refuses("holds no submissions");
    workdir.write("ada.c", SOLVER);
    for _ in 0..2 {
        let graded = workdir.run(command).exits(0);
        assert_eq!(rows(&graded).iter().map(|row| &row["name"]).collect::<Vec<_>>(), ["ada"]);
        assert!(graded.stderr.contains("left out") && graded.stderr.contains("words.txt"), "{}", graded.stderr);
    }
}

#[test]
fn without_receipts_the_roster_says_where_a_blackboard_user_name_begins() {
    let workdir = Workdir::new();
    let names = ["s_jane", "s_bob"].map(|user| format!("HW_1_{user}_attempt_2031-01-01-00-00-00_word.c"));
    workdir.write("download.zip", zipped(&files(&[(&names[0], SOLVER), (&names[1], SOLVER)])));
    grade(&workdir, "download.zip").exits(0);
    let roster = "Username,W [Total Pts: 20 Score] |9\ns_jane,*\ns_bob,*\n";
    let fill = |roster: String| {
        workdir.write("roster.csv", roster.replace('*', ""));
        workdir.run("report --format gradebook --roster roster.csv out")
    };
    assert_eq!(fill(roster.into()).exits(0).stdout, roster.replace('*', "20.00"));
    fill(format!("{roster}jane,\n")).refuses("fits several students: s_jane, jane");
}

#[test]
fn canvas_leaves_its_number_to_the_file_that_the_assignment_names() {
    let workdir = Workdir::new();
    workdir.write("download.zip", zipped(&files(&[("a_11_501_hw-3.c", SOLVER), ("b_12_502_hw-3-1.c", SOLVER)])));
    let graded = grade(&workdir, "--main hw-3.c download.zip").exits(0);
    assert!(rows(&graded).iter().all(|row| row["entry"] == "hw-3.c" && row["score"] == 100.0), "{graded:?}");
}
