use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use super::*;
use crate::base::text::MIB;

/// A text that starts with `->` makes a link.
fn zipped(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        match text.strip_prefix("->") {
            Some(to) => zip.add_symlink(name, to, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn tarred(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast()));
    for (name, text) in entries {
        let mut header = tar::Header::new_gnu();
        // Not by `set_path`, which refuses `..`.
        header.as_old_mut().name[..name.len()].copy_from_slice(name.as_bytes());
        let link = text.strip_prefix("->");
        if let Some(to) = link {
            header.set_entry_type(tar::EntryType::Symlink);
            header.set_link_name_literal(to).unwrap();
        }
        let content = if link.is_some() { "" } else { text };
        header.set_size(content.len() as u64);
        header.set_cksum();
        tar.append(&header, content.as_bytes()).unwrap();
    }
    tar.into_inner().unwrap().finish().unwrap()
}

/// The files that it gives. Nothing may appear beside their folder.
fn unpacked(name: &str, bytes: &[u8]) -> Result<BTreeMap<String, String>> {
    let base = tempfile::tempdir().unwrap();
    let (archive, folder) = (base.path().join(name), base.path().join("a/b/target"));
    fs::write(&archive, bytes).unwrap();
    let outcome = unpack(&archive, &folder, &mut Allowance::new(MIB, 100));
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(base.path()).into_iter().map(Result::unwrap) {
        assert!(!entry.path_is_symlink());
        if entry.file_type().is_file() && entry.path() != archive {
            let name = entry.path().strip_prefix(&folder).expect("it is inside").to_string_lossy().into_owned();
            files.insert(name, String::from_utf8_lossy(&fs::read(entry.path()).unwrap()).into_owned());
        }
    }
    outcome.map(|()| files)
}

fn in_each_format(entries: &[(&str, &str)]) -> [Result<BTreeMap<String, String>>; 2] {
    [unpacked("a.ZIP", &zipped(entries)), unpacked("a.tar.gz", &tarred(entries))]
}

#[track_caller]
fn gives(entries: &[(&str, &str)], expected: &[(&str, &str)]) {
    let expected: BTreeMap<_, _> = expected.iter().map(|&(name, text)| (name.to_owned(), text.to_owned())).collect();
    for files in in_each_format(entries) {
        assert_eq!(files.unwrap(), expected);
    }
}

#[track_caller]
fn is_refused(entries: &[(&str, &str)], cause: &str) {
    for outcome in in_each_format(entries) {
        assert!(matches!(&outcome, Err(Error::Input(message)) if message.contains(cause)), "{outcome:?}");
    }
}

#[test]
fn every_path_stays_inside() {
    gives(
        &[("../../up", "1"), ("/root", "2"), ("src\\名前.c", "3"), ("./x/../y", "4")],
        &[("up", "1"), ("root", "2"), ("src/名前.c", "3"), ("x/y", "4")],
    );
    gives(&[("out", "->.."), ("out/file", "1"), ("abs", "->/dev/zero")], &[("out/file", "1")]);
}

#[test]
fn a_link_becomes_a_copy() {
    gives(
        &[("all", "->b"), ("b/2", "->1"), ("b/1", "->../a/1"), ("a/1", "x"), ("a/up", "->.."), ("loop", "->loop")],
        &[("a/1", "x"), ("b/1", "x"), ("b/2", "x"), ("all/1", "x"), ("all/2", "x")],
    );
}

#[test]
fn an_archive_past_a_limit_is_refused() {
    let half = "0".repeat(600_000);
    is_refused(&[("a", &half), ("b", &half)], "limit of 1 MiB");
    is_refused(&[("a", &half), ("b", "->a")], "limit of 1 MiB");
    let names: Vec<_> = (0..101).map(|number| number.to_string()).collect();
    is_refused(&names.iter().map(|name| (name.as_str(), "")).collect::<Vec<_>>(), "limit of 100 files");
    is_refused(&[("a", ""), ("a/b", "")], "a/b");
    assert!(unpacked("a.zip", &zipped(&[(&"a/".repeat(65), "")])).unwrap_err().to_string().contains("64 deep"));
}

#[test]
fn an_archive_that_claims_too_much_is_refused_before_a_file_is_made() {
    let half = "0".repeat(600_000);
    let entries = [("a", &*half), ("b", &*half)];
    // Only the records that end a ZIP64 file, with a count of 2^40.
    let countless = [&b"PK\x06\x06"[..], &[0; 28], &(1_u64 << 40).to_le_bytes(), &[0; 36], b"PK\x05\x06", &[0; 18]];
    for bytes in [zipped(&entries), tarred(&entries), countless.concat()] {
        let base = tempfile::tempdir().unwrap();
        let (archive, folder) = (base.path().join("archive"), base.path().join("target"));
        fs::write(&archive, bytes).unwrap();
        let refusal = unpack(&archive, &folder, &mut Allowance::new(MIB, 100)).unwrap_err();
        assert!(refusal.to_string().contains("over the limit"), "{refusal}");
        assert_eq!(folder.read_dir().unwrap().count(), 0);
    }
}

#[test]
fn damage_is_described_without_control_characters() {
    let mut header = tar::Header::new_gnu();
    header.as_old_mut().name[..4].copy_from_slice(b"\x1b[2J");
    let refusal = unpacked("a.tar", header.as_bytes()).unwrap_err().to_string();
    assert!(refusal.ends_with(r"\x1b[2J"), "{refusal:?}");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn damage_is_never_blamed_on_the_machine(place: prop::sample::Index, byte: u8, is_cut: bool) {
        let entries = [("a/b.c", "int main(void) {}"), ("c", "->a")];
        for (name, mut bytes) in [("a.zip", zipped(&entries)), ("a.tgz", tarred(&entries))] {
            let place = place.index(bytes.len());
            bytes[place] = byte;
            bytes.truncate(if is_cut { place } else { bytes.len() });
            prop_assert!(matches!(unpacked(name, &bytes), Ok(_) | Err(Error::Input(_))));
        }
    }
}
