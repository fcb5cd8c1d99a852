//! Matches submissions to the students of a roster. A wrong match would give a student another's mark, so any doubt is
//! an error that asks the teacher to decide.

use std::collections::{BTreeMap, BTreeSet};

use super::Roster;
use super::directory::{Directory, StudentSet};
use super::layout::Student;
use super::names::{letters, resembles, shorter_names, spellings};
use crate::base::error::{Result, bail, ensure};
use crate::base::text::{counted, escaped, excerpt};
use crate::course::download::CourseSystem;
use crate::results::SubmissionResult;

/// The fewest digits that a number after a prefix must have to be taken as a student's id. A shorter one is more likely
/// a team's number, as in `team-12`.
const MIN_STUDENT_NUMBER_DIGITS: usize = 5;
/// The most submissions that an error lists, and the most students that it lists for each.
const MAX_SHOWN: usize = 20;

pub struct Pairing {
    /// For each student in the roster's order, the index of their submission in the class.
    pub submissions: Vec<Option<usize>>,
    /// The submissions whose authors are not in the roster.
    pub not_in_roster: Vec<usize>,
    /// The submissions that do not count, because the teacher has given each of their authors another one.
    pub overruled: Vec<usize>,
}

/// Why a submission's authors are not certain, and who they may be.
struct Doubt(&'static str, StudentSet);

/// The authors of a submission, or a doubt about them. The set is empty if no student of the roster made it.
type Authors = std::result::Result<StudentSet, Doubt>;

struct Pairer<'a> {
    students: &'a [Student],
    system: CourseSystem,
    directory: Directory,
    /// What stands before the login in the names of folders, such as GitHub Classroom's `hw3-`.
    prefix: Option<&'a str>,
}

pub fn pair(roster: &Roster, class: &[SubmissionResult]) -> Result<Pairing> {
    let students = &roster.students[..];
    let mut pairer =
        Pairer { students, system: roster.layout.system, directory: Directory::new(students), prefix: None };
    pairer.prefix = pairer.shared_prefix(class);
    let mut pairing =
        Pairing { submissions: vec![None; students.len()], not_in_roster: Vec::new(), overruled: Vec::new() };
    // The submissions that `decisions.toml` gives to students are paired first, because they overrule any other.
    let (decided, others): (Vec<_>, Vec<_>) = (0..class.len()).partition(|&at| !class[at].students.is_empty());
    let (mut doubts, mut all_authors) = (Vec::new(), pairer.all_authors(class)?);
    for &at in decided.iter().chain(&others) {
        let submission = &class[at];
        let is_decided = !submission.students.is_empty();
        let mut authors = match std::mem::replace(&mut all_authors[at], Ok(StudentSet::new())) {
            Ok(authors) if authors.is_empty() => {
                pairing.not_in_roster.push(at);
                continue;
            }
            Ok(authors) => authors,
            Err(doubt) => {
                doubts.push((submission, doubt));
                continue;
            }
        };
        let has_decided_submission =
            |place: &usize| pairing.submissions[*place].is_some_and(|it| !class[it].students.is_empty());
        authors.retain(|place| is_decided || !has_decided_submission(place));
        pairing.overruled.extend(authors.is_empty().then_some(at));
        for &place in &authors {
            if let Some(other) = pairing.submissions[place] {
                let others = (0..students.len()).filter(|&place| pairing.submissions[place] == Some(other)).collect();
                bail!(
                    "{}",
                    two_submissions_error(
                        [(&class[other], &others), (submission, &authors)],
                        &students[place],
                        students
                    )
                );
            }
        }
        authors.into_iter().for_each(|place| pairing.submissions[place] = Some(at));
    }
    ensure!(doubts.is_empty(), "{}", doubts_error(&doubts, students));
    ensure!(
        class.is_empty() || pairing.not_in_roster.len() < class.len(),
        "none of its students made any of these {}; if it is this assignment's roster, say in decisions.toml whose \
         each is, such as:\n{}",
        counted(class.len(), "submission"),
        blank_decision(&class[0].name)
    );
    Ok(pairing)
}

impl<'a> Pairer<'a> {
    /// The authors of each submission.
    ///
    /// `ann.zip` or `ann (1)` may be a second version of Ann's work. Such a name alone does not give Ann its mark. But
    /// if another submission fits her too, both count as hers, so that the teacher is asked to choose.
    fn all_authors(&self, class: &[SubmissionResult]) -> Result<Vec<Authors>> {
        let authors = |each: &SubmissionResult| match each.students.is_empty() {
            true => Ok(self.authors(each)),
            false => self.as_decided(each).map(Ok),
        };
        let mut all = class.iter().map(authors).collect::<Result<Vec<_>>>()?;
        let is_unknown =
            |&at: &usize| class[at].upload.id.is_none() && all[at].as_ref().is_ok_and(StudentSet::is_empty);
        let by_shorter_name = |at: usize| {
            let mut found = shorter_names(&class[at].name).into_iter().filter_map(|name| self.by_name(name).ok());
            Some((at, found.find(|places| !places.is_empty())?))
        };
        let versions: Vec<_> = (0..class.len()).filter(is_unknown).filter_map(by_shorter_name).collect();
        let mut claims = vec![0; self.students.len()];
        for &place in all.iter().flatten().chain(versions.iter().map(|(_, places)| places)).flatten() {
            claims[place] += 1;
        }
        for (at, places) in versions {
            if places.iter().any(|&place| claims[place] > 1) {
                all[at] = Ok(places);
            }
        }
        Ok(all)
    }

    fn as_decided(&self, submission: &SubmissionResult) -> Result<StudentSet> {
        let mut all = StudentSet::new();
        for login in &submission.students {
            let mut places = self.directory.by_login.get(login);
            if places.is_empty() {
                places = self.directory.by_name.get(&letters(login));
            }
            let given = format!("decisions.toml gives \"{}\" to \"{}\"", excerpt(&submission.name), excerpt(login));
            ensure!(!places.is_empty(), "{given}, who is not in the roster; give an id, a login or an email address");
            ensure!(self.are_one_student(&places), "{given}, which fits several students; give another of their ids");
            all.extend(places);
        }
        Ok(all)
    }

    fn authors(&self, submission: &SubmissionResult) -> Authors {
        let Some(id) = &submission.upload.id else { return self.by_name(&submission.name) };
        // If two students share a name, the id was added to it.
        let name = submission.name.strip_suffix(&format!(" ({id})")).unwrap_or(&submission.name);
        let system = submission.upload.system.as_deref().and_then(|system| system.parse::<CourseSystem>().ok());
        let with_id = self.directory.by_id.get(id);
        match (system, self.system) {
            (Some(CourseSystem::Canvas), CourseSystem::Canvas) => match &submission.upload.other_id {
                Some(other_id) => self.by_either_reading(name, id, other_id),
                None => Ok(with_id),
            },
            (Some(CourseSystem::Blackboard), _) if submission.upload.other_id.is_some() => {
                // Without a receipt, the user name may begin after any `_`.
                let longest = submission.upload.other_id.as_deref().unwrap_or(id);
                let endings = std::iter::successors(Some(longest), |rest| Some(rest.split_once('_')?.1));
                self.one_student(endings.flat_map(|user| self.directory.by_login.get(user)).collect())
            }
            (Some(CourseSystem::Blackboard), CourseSystem::Blackboard) => Ok(with_id),
            (Some(CourseSystem::Moodle) | None, CourseSystem::Moodle) => self.in_worksheet(name, with_id),
            // Results that do not name their system may have the end of a Canvas group's name as their id, so the name
            // must agree too.
            (None, CourseSystem::Canvas | CourseSystem::Blackboard) => self.confirmed(name, id, with_id),
            _ => {
                // A numeric id from one system means nothing in another's roster, so match by user name or full name.
                let places = self.confirmed(name, id, self.directory.by_login.get(id)).unwrap_or_default();
                if places.is_empty() { self.by_name(name) } else { self.one_student(places) }
            }
        }
    }

    /// Accepts the students that an id found. A numeric id may match by coincidence, so then the name must agree too.
    fn confirmed(&self, name: &str, id: &str, places: StudentSet) -> Authors {
        let is_user_name = id.parse::<u128>().is_err();
        let agrees = |student: &Student| {
            let cannot_disagree = student.name.is_empty() && self.system == CourseSystem::Blackboard;
            cannot_disagree || resembles(name, &student.name)
        };
        if is_user_name || name == id || places.iter().all(|&place| agrees(&self.students[place])) {
            return Ok(places);
        }
        Err(Doubt("has the number of a student with another name", places))
    }

    /// Chooses between the two readings of a Canvas name. `team_2_103_9002_a.py` is user 2's only if that student is
    /// called `team`, and is otherwise user 103's.
    fn by_either_reading(&self, name: &str, id: &str, other_id: &str) -> Authors {
        // The earlier reading takes the first number as the user's id, and the later one takes the second. `name` and
        // `id` are from the later reading if the name ends in the other id, as `team_2` does.
        let (earlier_name, earlier_id, later_id) = match name.strip_suffix(other_id) {
            Some(start) if start.is_empty() || start.ends_with('_') => (start, other_id, id),
            _ => (name, id, other_id),
        };
        let (earlier, later) = (self.directory.by_id.get(earlier_id), self.directory.by_id.get(later_id));
        let is_named =
            earlier.iter().any(|&place| spellings(&self.students[place].name).contains(&letters(earlier_name)));
        match (earlier.is_empty(), later.is_empty()) {
            (true, true) => Ok(StudentSet::new()),
            _ if is_named => Ok(earlier),
            (_, false) if later_id == id => Ok(later),
            _ => Err(Doubt("has files whose names can be read in two ways", &earlier | &later)),
        }
    }

    /// Finds the authors in Moodle's worksheet. The download does not say whether a number is a group's or a
    /// participant's, so the name decides.
    fn in_worksheet(&self, name: &str, with_id: StudentSet) -> Authors {
        if let Some(members) = self.by_group(name) {
            return members;
        }
        let is_theirs = |student: &Student| {
            // Before Moodle 4.1, each member of a group had a copy of its upload, named `Group-Full Name`.
            let after_group =
                |(_, group): &(usize, String)| letters(&format!("{group}{}", student.name)) == letters(name);
            spellings(&student.name).contains(&letters(name))
                || letters(&student.anonymous_name) == letters(name)
                || student.groups.iter().any(after_group)
                || (student.groups.is_empty() && resembles(name, &student.name))
        };
        if with_id.iter().all(|&place| is_theirs(&self.students[place])) {
            return Ok(with_id);
        }
        Err(Doubt("has the number of a participant with another name, and may be a group's", with_id))
    }

    /// The members of the group with this name, or `None` if there is no such group.
    fn by_group(&self, name: &str) -> Option<Authors> {
        let groups = self.directory.groups(name);
        let members: StudentSet = groups.iter().copied().flatten().copied().collect();
        // Two groups may have exactly the same name, and then look like one in the roster. That can be detected only if
        // some of the members have submitted and others have not.
        let statuses = members.iter().map(|&place| self.students[place].status.starts_with("No submission"));
        let is_one_group = groups.len() == 1 && statuses.collect::<BTreeSet<_>>().len() == 1;
        (!groups.is_empty()).then_some(if is_one_group {
            Ok(members)
        } else {
            Err(Doubt("fits several groups", members))
        })
    }

    /// Finds the authors of a file or folder that is named after a student or a group.
    fn by_name(&self, name: &str) -> Authors {
        let (with_login, mut named) = (self.directory.by_login.get(name), self.directory.by_name.get(&letters(name)));
        // The login `j.doe` outweighs the name `J Doe`, which has only the same letters.
        named.retain(|&place| with_login.is_empty() || self.students[place].name.to_lowercase() == name.to_lowercase());
        let places = &with_login | &named;
        match self.by_group(name) {
            Some(Ok(members)) if !places.is_subset(&members) => {
                Err(Doubt("fits a group and a student", &members | &places))
            }
            Some(members) => members,
            None if places.is_empty() => self.one_student(self.after_prefix(name, self.prefix)),
            None => self.one_student(places),
        }
    }

    /// Finds a prefix such as `hw3-` before the logins in folder names. It is the shortest one that ends in `-`, that
    /// most names without an id share, and that leaves some student's login when removed. If only one name has it, it
    /// must contain a digit: `hw3-jane` is Jane's, but `mary-jane` is not.
    fn shared_prefix(&self, class: &'a [SubmissionResult]) -> Option<&'a str> {
        let is_unknown = |each: &&SubmissionResult| {
            each.upload.id.is_none() && self.by_name(&each.name).is_ok_and(|it| it.is_empty())
        };
        let names: Vec<_> = class.iter().filter(is_unknown).map(|each| each.name.as_str()).collect();
        let mut sharers = BTreeMap::<&str, Vec<&str>>::new();
        for name in &names {
            name.match_indices('-').for_each(|(at, _)| sharers.entry(&name[..=at]).or_default().push(name));
        }
        let without_id = class.iter().filter(|each| each.upload.id.is_none()).count();
        let is_prefix = |(start, names): &(&str, Vec<&str>)| {
            2 * names.len() > without_id
                && (names.len() > 1 || start.contains(|letter: char| letter.is_ascii_digit()))
                && names.iter().any(|name| !self.after_prefix(name, Some(start)).is_empty())
        };
        sharers.into_iter().find(is_prefix).map(|(start, _)| start)
    }

    fn after_prefix(&self, name: &str, prefix: Option<&str>) -> StudentSet {
        let is_short_number = |rest: &&str| rest.len() < MIN_STUDENT_NUMBER_DIGITS && rest.parse::<u64>().is_ok();
        let login = prefix.and_then(|prefix| name.strip_prefix(prefix)).filter(|rest| !is_short_number(rest));
        // If the roster has GitHub names, only those are searched, because one student's name on GitHub may be
        // another's login at the university.
        let Directory { by_github, by_login, .. } = &self.directory;
        login.map(|login| if by_github.is_empty() { by_login } else { by_github }.get(login)).unwrap_or_default()
    }

    fn one_student(&self, places: StudentSet) -> Authors {
        if self.are_one_student(&places) { Ok(places) } else { Err(Doubt("fits several students", places)) }
    }

    /// Whether these rows are all the same student. A course system lists a student once for each of their sections.
    fn are_one_student(&self, places: &StudentSet) -> bool {
        let ids: BTreeSet<_> = places.iter().map(|&place| &self.students[place].id).collect();
        places.len() <= 1 || (ids.len() == 1 && self.system != CourseSystem::Plain)
    }
}

/// Says that two submissions, each given with its authors, fit one student. Each choice that it offers names all
/// authors of its submission, so that no member of a group is lost.
fn two_submissions_error(
    rivals: [(&SubmissionResult, &StudentSet); 2],
    student: &Student,
    students: &[Student],
) -> String {
    let ([one, other], id) = (rivals.map(|(submission, _)| excerpt(&submission.name)), excerpt(&student.id));
    let fault = format!("the submissions \"{one}\" and \"{other}\" both fit the student {id}");
    if rivals.iter().all(|(submission, _)| !submission.students.is_empty()) {
        return format!("{fault}, as decisions.toml says; take the student out of one of them there");
    }
    let choices = rivals.map(|(submission, authors)| {
        let ids: BTreeSet<_> = authors.iter().map(|&place| quoted(&students[place].id)).collect();
        format!("[{}]\n# student = [{}]", quoted(&submission.name), Vec::from_iter(ids).join(", "))
    });
    let remedy = "paste these lines into decisions.toml, and take the # from the one that counts for that student";
    format!("{fault}; {remedy}:\n{}", choices.join("\n"))
}

fn doubts_error(doubts: &[(&SubmissionResult, Doubt)], students: &[Student]) -> String {
    let mut lines =
        vec![format!("it is not certain who made {}; say so in decisions.toml:", counted(doubts.len(), "submission"))];
    for (submission, Doubt(reason, places)) in doubts.iter().take(MAX_SHOWN) {
        let labels: Vec<_> = places.iter().take(MAX_SHOWN).map(|&place| students[place].label()).collect();
        lines.push(format!("{}  # It {reason}: {}", blank_decision(&submission.name), labels.join(", ")));
    }
    lines.join("\n")
}

/// The lines of `decisions.toml` that give a submission to a student, for the teacher to complete.
fn blank_decision(name: &str) -> String {
    format!("[{}]\nstudent = \"\"", quoted(name))
}

fn quoted(text: &str) -> String {
    serde_json::Value::from(escaped(text)).to_string()
}
