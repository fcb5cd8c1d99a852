//! What `grade` does to `uploads/` when it is run again, after a new download or after the teacher's edits there.

use std::fs;

use serde_json::json;

use super::{grade, row};
use crate::common::course::{HELLO, PASSER, SOLVER, files, zipped};
use crate::common::{Ran, Workdir, project_file};

fn grade_download(workdir: &Workdir, download: &[(&str, &str)]) -> Ran {
    workdir.write("download.zip", zipped(&files(download)));
    grade(workdir, "download.zip").exits(0)
}

fn has(workdir: &Workdir, path: &str) -> bool {
    workdir.path("out/uploads").join(path).symlink_metadata().is_ok()
}

#[test]
fn a_late_download_leaves_the_others_alone_and_a_namesake_takes_nothing() {
    let workdir = Workdir::new();
    grade_download(&workdir, &[("doe_11_501_word.c", SOLVER), ("roe_12_502_word.c", SOLVER)]);
    workdir.write("out/uploads/doe/note.txt", "checked");
    let late = grade_download(&workdir, &[("doe_LATE_13_503_word.c", PASSER)]);
    assert_eq!(row(&late, "id", "13")["name"], "doe (13)");
    let read = ["doe/word.c", "doe/note.txt", "roe/word.c", "doe_13/word.c"];
    assert_eq!(read.map(|path| workdir.read(&format!("out/uploads/{path}"))), [SOLVER, "checked", SOLVER, PASSER]);

    let both = grade_download(&workdir, &[("doe_11_501_word.c", SOLVER), ("doe_LATE_13_503_word.c", PASSER)]);
    let [first, second] = ["doe", "doe (13)"].map(|name| row(&both, "name", name));
    assert_eq!([&first["id"], &first["verdict"], &second["id"], &second["verdict"]], ["11", "AC", "13", "PA"]);
}

#[test]
fn the_teachers_changes_are_graded_until_the_student_uploads_another_program() {
    let workdir = Workdir::new();
    let first = [("doe_11_501_word.c", "int ("), ("doe_11_502_junk.c", "int ("), ("doe_11_503_old.md", "")];
    grade_download(&workdir, &first);
    workdir.write("out/uploads/doe/word.c", SOLVER);
    workdir.write("out/uploads/doe/extra.c", "int extra;");
    workdir.write("out/uploads/doe/note.txt", "checked");
    workdir.write("out/uploads/mine.txt", "mine");
    fs::remove_file(workdir.path("out/uploads/doe/junk.c")).unwrap();
    for download in [first.to_vec(), [&first[..], &[("doe_11_504_report.pdf", "")]].concat()] {
        let graded = grade_download(&workdir, &download);
        assert_eq!(row(&graded, "id", "11")["score"], 100.0);
        assert!(graded.stderr.contains("graded with your changes: out/uploads/doe"), "{}", graded.stderr);
        assert!(has(&workdir, "doe/extra.c") && !has(&workdir, "doe/junk.c"));
    }

    let graded = grade_download(&workdir, &[("doe_11_505_word-1.c", PASSER)]);
    assert_eq!(row(&graded, "id", "11")["verdict"], "PA");
    assert!(graded.stderr.contains("out/uploads/doe.kept-1"), "{}", graded.stderr);
    let read = ["doe/word.c", "doe/note.txt", "doe.kept-1/word.c", "doe.kept-1/extra.c", "mine.txt"];
    let read = read.map(|path| workdir.read(&format!("out/uploads/{path}")));
    assert_eq!(read, [PASSER, "checked", SOLVER, "int extra;", "mine"]);
    assert!(!has(&workdir, "doe/extra.c") && !has(&workdir, "doe/old.md") && !has(&workdir, ".unpacking"));

    fs::remove_dir_all(workdir.path("out/uploads/doe")).unwrap();
    grade_download(&workdir, &[("doe_11_505_word-1.c", PASSER)]);
    assert_eq!(workdir.read("out/uploads/doe/word.c"), PASSER);
}

#[test]
fn nothing_is_written_through_a_link_or_over_a_download() {
    let workdir = Workdir::new();
    let class =
        |source| [("A_1_assignsubmission_file/src/word.c", source), ("B_2_assignsubmission_file/word.c", source)];
    grade_download(&workdir, &class(PASSER));
    workdir.write("mine/word.c", "mine");
    for link in ["out/uploads/A/src", "out/uploads/B"] {
        fs::remove_dir_all(workdir.path(link)).unwrap();
        std::os::unix::fs::symlink(workdir.path("mine"), workdir.path(link)).unwrap();
    }
    let graded = grade_download(&workdir, &class(SOLVER));
    assert_eq!(["A", "B"].map(|name| row(&graded, "name", name)["score"].clone()), [100.0, 100.0]);
    assert_eq!(workdir.read("mine/word.c"), "mine");
    assert!(has(&workdir, "A.kept-1/src") && has(&workdir, "B.kept-1/B"));

    let download = zipped(&files(&class(HELLO)));
    for place in ["out/late.zip", "out/uploads/A/late.zip"] {
        workdir.write(place, &download);
    }
    grade(&workdir, "out/uploads/A/late.zip").refuses("keeps its own files");
    grade(&workdir, "out/late.zip").exits(0);
    for place in ["out/late.zip", "out/uploads/A.kept-2/late.zip"] {
        assert_eq!(fs::read(workdir.path(place)).unwrap(), download);
    }
}

#[test]
fn a_folder_of_an_earlier_release_loses_nothing() {
    let workdir = Workdir::new();
    let copied = workdir.program("cp").arg("-R").arg(project_file("tests/stored/v2/download/.")).arg(".").status();
    assert!(copied.unwrap().success());
    let mended = "#!/bin/sh\necho mended\n";
    for student in ["onestudent", "twostudent"] {
        workdir.write(&format!("grade/uploads/{student}/solver"), mended);
        workdir.write(&format!("grade/uploads/{student}/note.txt"), "checked");
    }
    workdir.script("class/twostudent_LATE_12_502_solver", "echo new");
    workdir.run("grade --no-sandbox --regrade all --out grade class").exits(0);
    let read = ["onestudent/solver", "twostudent.kept-1/solver", "twostudent/solver", "twostudent/note.txt"];
    let read = read.map(|path| workdir.read(&format!("grade/uploads/{path}")));
    assert_eq!(read, [mended, mended, "#!/bin/sh\necho new\n", "checked"]);
}

#[test]
fn a_record_in_format_1_is_read_and_a_later_or_damaged_one_is_refused() {
    let workdir = Workdir::new();
    // The digest is that of an empty file.
    let sample = json!({"format": 1, "uploads": [{"name": "doe (11)", "uploaded_as": "doe", "id": "11",
        "folder": "doe_11", "files": {"word.c": "e3b0c44298fc1c149afbf4c8996fb924"}}]});
    let download = [("doe_11_501_word.c", "")];
    grade_download(&workdir, &[("roe_12_502_word.c", SOLVER)]);
    workdir.write("out/uploads/.unpacked-by-referee", sample.to_string());
    workdir.write("out/uploads/doe_11/word.c", SOLVER);
    assert_eq!(row(&grade_download(&workdir, &download), "name", "doe (11)")["score"], 100.0);

    let sample = sample.to_string();
    for (record, cause) in [
        (sample.replace("\"format\":1", "\"format\":2"), "it is in format 2"),
        (sample.replace("doe_11", "../.."), "is not a valid folder name"),
        (sample[..40].to_owned(), "empty this file"),
    ] {
        workdir.write("out/uploads/.unpacked-by-referee", record);
        grade(&workdir, "download.zip").refuses(cause);
        assert_eq!(workdir.read("out/uploads/doe_11/word.c"), SOLVER);
    }
}
