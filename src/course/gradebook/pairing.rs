//! Which submission is whose.

use std::collections::{BTreeSet, HashMap};

use super::layout::Student;
use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, excerpt};
use crate::results::Submission;

pub struct Pairing<'a> {
    /// For each student, in the roster's order.
    pub submissions: Vec<Option<&'a Submission>>,
    /// The submissions of nobody in the roster.
    pub strangers: Vec<&'a Submission>,
}

/// The places of students in the roster, by something that they are called.
#[derive(Default)]
struct Index(HashMap<String, BTreeSet<usize>>);

impl Index {
    fn add(&mut self, key: &str, place: usize) {
        if !key.is_empty() {
            self.0.entry(key.to_lowercase()).or_default().insert(place);
        }
    }

    fn get(&self, key: &str) -> Option<&BTreeSet<usize>> {
        self.0.get(&key.to_lowercase())
    }
}

/// Pairs by group or else by id. A submission without an id may be named by a student's id, login or name.
pub fn pair<'a>(students: &[Student], class: &'a [Submission]) -> Result<Pairing<'a>> {
    let [mut by_group, mut by_id, mut by_any_name]: [Index; 3] = Default::default();
    for (place, student) in students.iter().enumerate() {
        student.groups.iter().for_each(|group| by_group.add(&without_punctuation(group), place));
        by_id.add(&student.id, place);
        [&student.id, &student.name].into_iter().chain(&student.logins).for_each(|name| by_any_name.add(name, place));
    }
    let mut pairing = Pairing { submissions: vec![None; students.len()], strangers: Vec::new() };
    for submission in class {
        let name = excerpt(&submission.name);
        // A group's number may be some student's too, so the group comes first.
        let places = match (by_group.get(&without_punctuation(&submission.name)), &submission.id) {
            (Some(members), _) => Some(members),
            (None, Some(id)) => by_id.get(id),
            (None, None) => {
                let places = by_any_name.get(&submission.name);
                let ids: BTreeSet<_> =
                    places.into_iter().flatten().map(|&place| excerpt(&students[place].id)).collect();
                let ids = Vec::from_iter(ids);
                ensure!(
                    ids.len() <= 1,
                    "\"{name}\" fits the students {}; name it by its author's id",
                    ids.join(" and ")
                );
                places
            }
        };
        pairing.strangers.extend(places.is_none().then_some(submission));
        for &place in places.into_iter().flatten() {
            if let Some(other) = pairing.submissions[place].replace(submission) {
                let (other, id) = (excerpt(&other.name), excerpt(&students[place].id));
                bail!("the submissions \"{other}\" and \"{name}\" both fit the student {id}; remove one");
            }
        }
    }
    ensure!(
        pairing.strangers.len() < class.len(),
        "none of its students made any of these {}; is it this assignment's roster, and was the download graded as a \
         zip or with --from?",
        counted(class.len(), "submission")
    );
    Ok(pairing)
}

/// Moodle drops some punctuation from the names in its download.
fn without_punctuation(name: &str) -> String {
    name.chars().filter(|character| character.is_alphanumeric()).collect()
}
