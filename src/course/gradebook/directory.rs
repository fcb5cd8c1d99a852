//! Looks up the students of a roster by id, login, name or group.

use std::collections::{BTreeSet, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::layout::Student;
use super::names;

/// A set of students, by their indices in the roster's list.
pub type StudentSet = BTreeSet<usize>;

#[derive(Default)]
pub struct Directory {
    pub by_id: Index,
    /// Finds students by id, login or email address, or by the part of an email address before the `@`.
    pub by_login: Index,
    pub by_github: Index,
    /// By each of [`names::spellings`].
    pub by_name: Index,
    /// The members of groups, by the name that Moodle's download would give the group. Different groups can get the
    /// same name there, so the inner map tells them apart by their column and their name in the roster.
    by_group: HashMap<String, HashMap<(usize, String), StudentSet>>,
}

/// Maps a key to the students who have it, ignoring letter case.
#[derive(Default)]
pub struct Index(HashMap<String, StudentSet>);

impl Index {
    fn add(&mut self, key: &str, place: usize) {
        if !key.is_empty() {
            self.0.entry(folded(key)).or_default().insert(place);
        }
    }

    pub fn get(&self, key: &str) -> StudentSet {
        self.0.get(&folded(key)).cloned().unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

fn folded(key: &str) -> String {
    key.nfc().flat_map(char::to_lowercase).collect()
}

impl Directory {
    pub fn new(students: &[Student]) -> Self {
        let mut directory = Self::default();
        for (place, student) in students.iter().enumerate() {
            directory.by_id.add(&student.id, place);
            for login in student.logins.iter().chain([&student.id]) {
                directory.by_login.add(login, place);
                directory.by_login.add(login.split_once('@').unwrap_or_default().0, place);
            }
            directory.by_github.add(student.github.as_deref().unwrap_or_default(), place);
            names::spellings(&student.name).iter().for_each(|name| directory.by_name.add(name, place));
            for group in &student.groups {
                for name in names::in_moodle(&group.1).into_iter().filter(|name| !name.is_empty()) {
                    directory.by_group.entry(name).or_default().entry(group.clone()).or_default().insert(place);
                }
            }
        }
        directory
    }

    /// The members of each group that an upload of this name could be from.
    pub fn groups(&self, name: &str) -> Vec<&StudentSet> {
        let [_, name] = names::in_moodle(name);
        self.by_group.get(&name).into_iter().flat_map(HashMap::values).collect()
    }
}
