//! Moodle's names: the folder `Full Name_ID_assignsubmission_file`, or that as the start of each file's name.

use std::collections::BTreeMap;

use super::files::Download;
use super::upload::Upload;

#[derive(Debug, PartialEq)]
pub struct Entry<'a> {
    name: &'a str,
    /// The participant's number in this assignment, or the group's. The default group has none.
    id: Option<&'a str>,
    /// The student's name for the file. It is empty if the entry is a folder.
    file: &'a str,
}

pub fn parse(entry: &str) -> Option<Entry<'_>> {
    let (student, plugin) = entry.split_once("_assignsubmission_")?;
    let file = plugin.split_once('_').map_or("", |(_, file)| file);
    let with_id = student.rsplit_once('_').filter(|(_, id)| super::is_number(id));
    Some(with_id.map_or(Entry { name: student, id: None, file }, |(name, id)| Entry { name, id: Some(id), file }))
}

pub fn uploads(download: &Download) -> Vec<Upload> {
    let entries = download.entries();
    let students = entries.iter().filter_map(|entry| parse(entry));
    let mut students: BTreeMap<_, _> =
        students.map(|Entry { name, id, .. }| ((name, id), Upload::of(name, id))).collect();
    for file in download.files() {
        let Some(Entry { name, id, file: own_name }) = parse(&file.entry) else { continue };
        students
            .entry((name, id))
            .and_modify(|upload| upload.files.push((file.renamed(own_name), file.listed.clone())));
    }
    students.into_values().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn folders_and_flat_files_of_old_and_new_versions_are_read() {
        let entry = |name, id, file| Some(Entry { name, id, file });
        assert_eq!(parse("A B_7_assignsubmission_file"), entry("A B", Some("7"), ""));
        assert_eq!(parse("A B_7_assignsubmission_onlinetext_"), entry("A B", Some("7"), ""));
        assert_eq!(parse("A B_7_assignsubmission_file_my_word.py"), entry("A B", Some("7"), "my_word.py"));
        assert_eq!(parse("Default group_assignsubmission_file"), entry("Default group", None, ""));
        assert_eq!(parse("A B_7"), None);
    }
}
