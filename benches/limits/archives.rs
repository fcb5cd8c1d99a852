//! Archives past their limits, and a large class in one.

use std::io::{Cursor, Write};

use anyhow::{Result, ensure};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use crate::workdir::Workdir;
use crate::{MIB, grow, refuse, refuse_file};

const GAME: &str = "--game word --dict two.txt --secrets double";

fn zipped<Content: AsRef<[u8]>>(files: impl IntoIterator<Item = (String, Content)>) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_method(CompressionMethod::Stored).unix_permissions(0o755);
    for (name, content) in files {
        zip.start_file(name, options)?;
        zip.write_all(content.as_ref())?;
    }
    Ok(zip.finish()?.into_inner())
}

fn empty_files(count: usize) -> Result<Vec<u8>> {
    zipped((0..count).map(|number| (format!("{number}.c"), "")))
}

/// Files of 1 MiB each, so that none is past a limit by itself.
fn zip_of_zeros(mib: usize) -> Result<Vec<u8>> {
    let mut one = ZipWriter::new(Cursor::new(Vec::new()));
    one.start_file("zeros", SimpleFileOptions::default())?;
    one.write_all(&vec![0; MIB])?;
    let (mut one, mut zip) = (ZipArchive::new(one.finish()?)?, ZipWriter::new(Cursor::new(Vec::new())));
    for number in 0..mib {
        zip.raw_copy_file_rename(one.by_index_raw(0)?, format!("a/{number}.c"))?;
    }
    Ok(zip.finish()?.into_inner())
}

fn tar_of_zeros(count: usize, size: usize) -> Result<Vec<u8>> {
    let (mut tar, zeros) = (tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast())), vec![0; size]);
    for number in 0..count {
        let mut header = tar::Header::new_gnu();
        header.set_size(size as u64);
        tar.append_data(&mut header, format!("{number}.c"), &zeros[..])?;
    }
    Ok(tar.into_inner()?.finish()?)
}

pub fn refusals(workdir: &Workdir) -> Result<()> {
    let nested = (0..4).try_fold(Vec::new(), |inner, _| zipped([("a.zip".into(), inner)]))?;
    for (what, archive, cause) in [
        ("a zip of 513 MiB", zip_of_zeros(513)?, "512 MiB"),
        ("a tar.gz of 513 MiB", tar_of_zeros(513, MIB)?, "512 MiB"),
        ("a zip of 50,001 files", empty_files(50_001)?, "50000 files"),
        ("a tar.gz of 50,001 files", tar_of_zeros(50_001, 0)?, "50000 files"),
        ("a zip of 65 MiB of sources", zip_of_zeros(65)?, "64 MiB"),
        ("a zip of 10,001 sources", empty_files(10_001)?, "10000 files"),
        ("a zip of 50,000 sources", empty_files(50_000)?, "10000 files"),
        ("a zip 65 folders deep", zipped([("a/".repeat(65) + "a.c", "")])?, "64 deep"),
        ("zips 4 deep", nested, "3 archives"),
    ] {
        workdir.write("input.zip", archive)?;
        refuse(workdir, &format!("a program: {what}"), &format!("{GAME} input.zip"), 2, cause)?;
    }
    for (what, archive, cause) in [
        ("a zip of 4097 MiB", zip_of_zeros(4097)?, "4096 MiB"),
        ("a zip of 100,001 files", empty_files(100_001)?, "100000 files"),
    ] {
        workdir.write("input.zip", archive)?;
        refuse(workdir, &format!("a package: {what}"), "--problem input.zip true", 2, cause)?;
    }
    let grade = format!("grade {GAME} --out out input");
    refuse_file(workdir, "a download of 1,000,001 files", &empty_files(1_000_001)?, &grade, "1000000 files")?;
    let upload = zipped((0..=10_000).map(|number| (format!("a_1_{number}_{number}.c"), "")))?;
    workdir.write("input", upload)?;
    refuse(workdir, "a student's upload of 10,001 files", &format!("{grade} --json"), 0, "10000 files")
}

/// Each student has a script of their own, which is played in the sandbox on an assignment of two parts.
pub fn class(workdir: &Workdir) -> Result<()> {
    let part = |name| format!("[[part]]\nname = \"{name}\"\npoints = 50\nsecrets = \"{name}\"\n");
    workdir.write("course.toml", format!("game = \"word\"\nwords = \"host,our\"\n{}{}", part("host"), part("our")))?;
    grow(workdir, "students, from one zip", 2000, 0, &|count| {
        let upload = |number| {
            let script = format!("#!/bin/sh\n# {number}\necho GUESS host; read a; read a; echo GUESS our\n");
            (format!("Student {number}_{number}_assignsubmission_file/solver"), script)
        };
        workdir.write("class.zip", zipped((0..count).map(upload))?)?;
        Ok(format!("grade --problem course.toml --seed 1 --json --out graded{count} class.zip"))
    })?;
    let class: serde_json::Value = serde_json::from_slice(&std::fs::read(workdir.path("stdout"))?)?;
    let scored = class["submissions"].as_array().into_iter().flatten().filter(|it| it["score"].as_f64() > Some(0.0));
    ensure!(scored.count() == 2000, "not every student has a score");

    grow(workdir, "students, into a roster", 2000, 0, &|count| {
        let rows = (0..count).map(|number| format!("Participant {number},Student {number},,20.00\n"));
        workdir
            .write("roster.csv", format!("Identifier,Full name,Grade,Maximum Grade\n{}", rows.collect::<String>()))?;
        Ok(format!("report --format gradebook --roster roster.csv graded{count}"))
    })?;
    for format in ["feedback", "xlsx"] {
        let report = |count| Ok(format!("report --format {format} --out {format}{count} graded{count}"));
        grow(workdir, &format!("students, to report as {format}"), 2000, 0, &report)?;
    }
    Ok(())
}
