//! Canvas's names: `lastfirst_[LATE_]USER_FILE_name.ext`, all in one folder.

use std::collections::BTreeMap;

use super::files::Download;
use super::is_number;
use super::upload::Upload;

/// Files of these kinds may have been numbered by their author, and be opened by that name.
const NUMBERED_BY_AUTHORS: [&str; 9] = ["bin", "csv", "dat", "h", "hpp", "in", "json", "tsv", "txt"];

#[derive(Debug, PartialEq)]
pub struct Entry {
    /// Empty when grading is anonymous.
    name: String,
    is_late: bool,
    id: String,
    /// Later uploads have higher numbers.
    number: u128,
    file: String,
}

/// Canvas takes any `_digits_` out of a student's name, so the first such part is the id.
pub fn parse(entry: &str) -> Option<Entry> {
    let parts: Vec<_> = entry.split('_').collect();
    let is_late_mark = |part: &str| part.eq_ignore_ascii_case("late");
    let first = usize::from(is_late_mark(parts[0]));
    let is_anonymous = parts.get(first) == Some(&"anon") && parts.get(first + 1).is_some_and(|id| !is_late_mark(id));
    let (before, id, after) = if is_anonymous {
        (&parts[..first], parts[first..first + 2].join("_"), &parts[first + 2..])
    } else {
        let at = parts.iter().position(|part| is_number(part))?;
        (&parts[..at], parts[at].to_owned(), &parts[at + 1..])
    };
    let (number, file) = match after {
        // What was typed or linked in place of an upload.
        [page @ ("text.html" | "link.html")] => (0, page.to_string()),
        [number, file @ ..] if is_number(number) && !file.is_empty() => (number.parse().ok()?, file.join("_")),
        _ => return None,
    };
    let is_late = before.last().is_some_and(|part| is_late_mark(part));
    Some(Entry { name: before[..before.len() - usize::from(is_late)].join("_"), is_late, id, number, file })
}

pub fn uploads(download: &Download) -> Vec<Upload> {
    let mut entries: Vec<_> = download.files().iter().filter_map(|file| Some((parse(&file.entry)?, file))).collect();
    entries.sort_by_key(|(entry, _)| entry.number);
    let mut students = BTreeMap::new();
    for (Entry { name, is_late, id, file: own_name, .. }, file) in entries {
        let (upload, files) = students.entry(id.clone()).or_insert_with(|| (Upload::default(), BTreeMap::new()));
        // Of the same file, and of being late, the last word counts.
        *upload = Upload::of(if name.is_empty() { &id } else { &name }, Some(&id), is_late);
        files.insert(file.renamed(&without_version(&own_name)), file.listed.clone());
        if own_name.rsplit_once('.').is_some_and(|(_, extension)| NUMBERED_BY_AUTHORS.contains(&extension)) {
            files.insert(file.renamed(&own_name), file.listed.clone());
        }
    }
    students.into_values().map(|(upload, files)| Upload { files: files.into_iter().collect(), ..upload }).collect()
}

/// Canvas calls a file that is uploaded again `name-1.ext`, and then `name-2.ext`.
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
        let entry = |name: &str, is_late, id: &str, number, file: &str| {
            Some(Entry { name: name.into(), is_late, id: id.into(), number, file: file.into() })
        };
        assert_eq!(parse("a_b_12_34_hw_1_2_x.py"), entry("a_b", false, "12", 34, "hw_1_2_x.py"));
        assert_eq!(parse("ab_LATE_12_34_x.py"), entry("ab", true, "12", 34, "x.py"));
        assert_eq!(parse("ab_12_text.html"), entry("ab", false, "12", 0, "text.html"));
        assert_eq!(parse("LATE_12_34_x.py"), entry("", true, "12", 34, "x.py"));
        assert_eq!(parse("LATE_anon_Qx7zA_34_x.py"), entry("", true, "anon_Qx7zA", 34, "x.py"));
        assert_eq!(["hw_1_ab.py", "ab_12_34", "anon", "late", ""].map(parse), [const { None }; 5]);
    }

    #[test]
    fn only_a_version_is_taken_from_a_name() {
        let names = ["a-1.py", "a-b-12.c", "a.tar-1.gz", "a-1.tar.gz", "Makefile-2", "a-2024.py", "a-01.py", "-1.c"];
        let restored = ["a.py", "a-b.c", "a.tar.gz", "a.tar.gz", "Makefile", "a-2024.py", "a-01.py", "-1.c"];
        assert_eq!(names.map(without_version), restored);
    }
}
