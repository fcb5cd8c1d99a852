//! Canvas's names: `lastfirst_[LATE_]USER_FILE_name.ext`, all in one folder.
//!
//! A group's name may end in a number, and a file's may start with one. So `team_2_103_9002_a.py` is either `a.py` of
//! user 103, or `9002_a.py` of user 2. The rest of the download suggests which, and the roster decides.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::Path;

use super::files::{Download, DownloadedFile};
use super::is_number;
use super::upload::Upload;
use crate::build::archive::ListedFile;

/// Extensions of data files and headers. A name such as `input-1.txt` may be the student's own, which the program
/// opens, so these files are unpacked both with and without the number.
const NUMBERED_BY_AUTHORS: [&str; 9] = ["bin", "csv", "dat", "h", "hpp", "in", "json", "tsv", "txt"];
/// Without other evidence, a number of at most this many digits is taken as the end of a group's name, and not as a
/// user's id.
const MAX_GROUP_DIGITS: usize = 2;

/// One way to read the name of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    /// The name of the student or group. It is empty when grading is anonymous.
    name: String,
    is_late: bool,
    id: String,
    /// Canvas's id of the file, which no other file has. A text entry or a link has none.
    number: Option<u128>,
    file: String,
}

impl Reading {
    fn new(before: &[&str], id: String, after: &[&str]) -> Option<Self> {
        let (number, file) = match after {
            // Canvas makes these pages when a student submits text or a link in place of a file.
            [page @ ("text.html" | "link.html")] => (None, page.to_string()),
            [number, file @ ..] if is_number(number) && !file.is_empty() => {
                (Some(number.parse().ok()?), file.join("_"))
            }
            _ => return None,
        };
        let is_late = before.last().is_some_and(|part| is_late_mark(part, before.len() == 1));
        Some(Self { name: before[..before.len() - usize::from(is_late)].join("_"), is_late, id, number, file })
    }

    fn owner(&self) -> (&str, &str) {
        (&self.name, &self.id)
    }
}

/// Whether a part of a file's name marks a late upload. Older versions of Canvas write `late` in lower case. If nothing
/// comes before it (`is_alone`), a lower-case `late` is the student's name and not the mark.
fn is_late_mark(part: &str, is_alone: bool) -> bool {
    part == "LATE" || (part == "late" && !is_alone)
}

/// The ways to read a file's name. There are at most two, because Canvas removes any `_digits_` from the middle of a
/// student's or group's name.
pub fn readings(entry: &str) -> Vec<Reading> {
    let parts: Vec<_> = entry.split('_').collect();
    let first = usize::from(parts[0] == "LATE");
    if parts.get(first) == Some(&"anon") && parts.get(first + 1).is_some_and(|id| !is_late_mark(id, false)) {
        return Vec::from_iter(Reading::new(&parts[..first], parts[first..first + 2].join("_"), &parts[first + 2..]));
    }
    let with_id_at = |at: usize| {
        let id = parts.get(at).filter(|id| is_number(id))?;
        Reading::new(&parts[..at], id.to_string(), &parts[at + 1..])
    };
    let Some((at, earlier)) = (0..parts.len()).find_map(|at| Some((at, with_id_at(at)?))) else { return Vec::new() };
    // The id comes directly after `LATE`, so a late upload has only one reading.
    let later = with_id_at(at + 1).filter(|_| !earlier.is_late);
    std::iter::once(earlier).chain(later).collect()
}

/// Whether Canvas could have made these names. It never gives one user two names, or two files one number. A plain
/// class with names like `ada_2031_01_hw.py` usually breaks one of those rules.
pub fn could_have_named(entries: &[String]) -> bool {
    let (mut names, mut numbers) = (HashMap::new(), HashSet::new());
    let mut certain = entries.iter().filter_map(|entry| <[Reading; 1]>::try_from(readings(entry)).ok());
    certain.all(|[Reading { name, id, number, .. }]| {
        *names.entry(id).or_insert_with(|| name.clone()) == name && number.is_none_or(|number| numbers.insert(number))
    })
}

pub fn uploads(download: &Download) -> Vec<Upload> {
    let entries: Vec<_> = download.entries().into_iter().map(|entry| (readings(&entry), entry)).collect();
    let evidence = Evidence::new(entries.iter().map(|(readings, _)| readings.as_slice()));
    let chosen: HashMap<_, _> =
        entries.iter().filter_map(|(readings, entry)| Some((entry, evidence.choose(readings)?))).collect();
    let mut owners = BTreeMap::<_, Vec<_>>::new();
    for file in download.files() {
        if let Some(&(reading, other)) = chosen.get(&file.entry) {
            owners.entry((&reading.id, &reading.name)).or_default().push((reading, other, file));
        }
    }
    let upload = |mut files: Vec<(&Reading, Option<&Reading>, &DownloadedFile)>| {
        files.sort_by_key(|(reading, ..)| reading.number);
        let (Reading { name, id, is_late, number, .. }, other, _) = files[files.len() - 1];
        let own_names = own_names(&files.iter().map(|&(reading, ..)| reading).collect::<Vec<_>>());
        let files = files
            .iter()
            .zip(&own_names)
            .flat_map(|(&(.., file), names)| names.iter().map(move |name| (file.renamed(name), file.listed.clone())));
        Upload {
            late: Some(*is_late),
            attempt: number.and_then(|number| number.try_into().ok()),
            other_id: other.map(|other| other.id.clone()),
            files: files.collect(),
            ..Upload::of(if name.is_empty() { id } else { name }, Some(id))
        }
    };
    owners.into_values().map(upload).collect()
}

/// Renames `hw.py` back to `hw-3.py` if the assignment asks for that `name` and the student used it. `uploads` took the
/// `-3` for the number that Canvas adds to a file that is uploaded again.
pub fn keep_name(upload: &mut Upload, name: &str) {
    let (restored, ending) = (without_version(name), format!("_{name}"));
    let was_named = |file: &ListedFile| file.name.as_os_str().as_encoded_bytes().ends_with(ending.as_bytes());
    if upload.files.iter().all(|(path, _)| path != Path::new(name)) {
        let found = upload.files.iter_mut().find(|(path, file)| path == Path::new(&restored) && was_named(file));
        if let Some((path, _)) = found {
            *path = name.into();
        }
    }
}

/// What a whole download says about the names in it that have two readings.
#[derive(Default)]
struct Evidence<'a> {
    /// For each possible owner (a name and an id), the numbers of the files that could be theirs.
    numbers: HashMap<(&'a str, &'a str), HashSet<Option<u128>>>,
    /// The owners of files that have only one reading.
    certain_owners: HashSet<(&'a str, &'a str)>,
    certain_numbers: Vec<u128>,
}

impl<'a> Evidence<'a> {
    fn new(entries: impl Iterator<Item = &'a [Reading]>) -> Self {
        let mut evidence = Self::default();
        for readings in entries {
            for reading in readings {
                evidence.numbers.entry(reading.owner()).or_default().insert(reading.number);
            }
            if let [only] = readings {
                evidence.certain_owners.insert(only.owner());
                evidence.certain_numbers.extend(only.number);
            }
        }
        evidence
    }

    /// Returns the likelier reading of a name, and also the other reading unless the evidence rules it out. Of the two,
    /// `earlier` takes the first number in the name as the user's id, and `later` takes the second.
    fn choose<'r>(&self, readings: &'r [Reading]) -> Option<(&'r Reading, Option<&'r Reading>)> {
        let [earlier, later] = readings else { return Some((readings.first()?, None)) };
        let has_several_files = |reading: &Reading| self.numbers[&reading.owner()].len() > 1;
        if self.certain_owners.contains(&earlier.owner()) {
            return Some((earlier, None));
        }
        // The later reading's owner has several files. By the earlier reading, that owner's id would be the number of
        // each of those files, and Canvas never gives two files one number.
        if has_several_files(later) {
            return Some((later, None));
        }
        // The files of one assignment were uploaded at about the same time, and so have similar numbers.
        let distance = |reading: &Reading| {
            self.certain_numbers.iter().map(|number| number.abs_diff(reading.number.unwrap_or_default())).min()
        };
        let prefers_earlier = match (distance(earlier), distance(later)) {
            _ if has_several_files(earlier) => true,
            (Some(earlier), Some(later)) => earlier < later,
            _ => earlier.id.len() > MAX_GROUP_DIGITS,
        };
        Some(if prefers_earlier { (earlier, Some(later)) } else { (later, Some(earlier)) })
    }
}

/// The names under which each file of one upload is unpacked. `files` is sorted oldest first. A download holds only the
/// current attempt, so no file may replace another: `task-1.py` and `task-2.py` keep their numbers.
fn own_names(files: &[&Reading]) -> Vec<Vec<String>> {
    // Some file systems ignore letter case.
    let restored = |reading: &Reading| without_version(&reading.file).to_lowercase();
    let mut claims = HashMap::<_, HashSet<_>>::new();
    for reading in files {
        claims.entry(restored(reading)).or_default().insert(reading.number);
    }
    let newest: HashMap<_, _> = files.iter().map(|reading| (reading.file.to_lowercase(), reading.number)).collect();
    let names = |reading: &&Reading| {
        let Reading { file, number, .. } = *reading;
        if newest[&file.to_lowercase()] != *number {
            return vec![format!("{}_{file}", number.unwrap_or_default())];
        }
        if claims[&restored(reading)].len() > 1 {
            return vec![file.clone()];
        }
        let is_data = file.rsplit_once('.').is_some_and(|(_, extension)| NUMBERED_BY_AUTHORS.contains(&extension));
        let restored = without_version(file);
        if is_data && restored != *file { vec![restored, file.clone()] } else { vec![restored] }
    };
    files.iter().map(names).collect()
}

/// Removes the version number from a name. Canvas calls a file that is uploaded again `name-1.ext`, and then
/// `name-2.ext`.
fn without_version(file: &str) -> String {
    let stem_ends = [file.rfind('.').unwrap_or(file.len()), file.find('.').unwrap_or(file.len())];
    let restored = stem_ends.into_iter().find_map(|end| {
        let (stem, version) = file[..end].rsplit_once('-')?;
        let is_version = is_number(version) && version.len() <= 2 && !version.starts_with('0');
        (is_version && !stem.is_empty()).then(|| format!("{stem}{}", &file[end..]))
    });
    restored.unwrap_or_else(|| file.to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_read_with_and_without_a_student() {
        let reading = |name: &str, is_late, id: &str, number, file: &str| Reading {
            name: name.into(),
            is_late,
            id: id.into(),
            number,
            file: file.into(),
        };
        assert_eq!(readings("a_b_12_34_hw_1_2_x.py"), [reading("a_b", false, "12", Some(34), "hw_1_2_x.py")]);
        assert_eq!(readings("ab_LATE_12_34_5_x.py"), [reading("ab", true, "12", Some(34), "5_x.py")]);
        assert_eq!(readings("ab_2_LATE_12_34_x.py"), [reading("ab_2", true, "12", Some(34), "x.py")]);
        assert_eq!(readings("ab_12_text.html"), [reading("ab", false, "12", None, "text.html")]);
        assert_eq!(readings("LATE_12_34_x.py"), [reading("", true, "12", Some(34), "x.py")]);
        assert_eq!(readings("LATE_anon_Qx7zA_34_x.py"), [reading("", true, "anon_Qx7zA", Some(34), "x.py")]);
        assert_eq!(
            readings("ab_2_12_34_x.py"),
            [reading("ab", false, "2", Some(12), "34_x.py"), reading("ab_2", false, "12", Some(34), "x.py")]
        );
        assert!(["hw_1_ab.py", "ab_12_34", "anon", "LATE", ""].iter().all(|entry| readings(entry).is_empty()));
    }

    #[test]
    fn only_a_version_is_taken_from_a_name() {
        let names = ["a-1.py", "a-b-12.c", "a.tar-1.gz", "a-1.tar.gz", "Makefile-2", "a-2024.py", "a-01.py", "-1.c"];
        let restored = ["a.py", "a-b.c", "a.tar.gz", "a.tar.gz", "Makefile", "a-2024.py", "a-01.py", "-1.c"];
        assert_eq!(names.map(without_version), restored);
    }
}
