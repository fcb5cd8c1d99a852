//! Blackboard's names: `Assignment_user_attempt_TIME_name.ext`, with a receipt `Assignment_user_attempt_TIME.txt`.

use std::collections::BTreeMap;

use super::files::{Download, DownloadedFile};
use super::upload::Upload;
use crate::base::error::Result;
use crate::base::text::{MIB, decode};

/// The form of the time in a name, with `0` for any digit.
const TIME_PATTERN: &str = "0000-00-00-00-00-00";

#[derive(Debug, PartialEq)]
pub struct Entry<'a> {
    /// The `Assignment_user` part. It is not split here, because both the title and the user name may hold underscores.
    owner: &'a str,
    time: &'a str,
    /// The student's name for the file, or `None` if this is the receipt.
    file: Option<&'a str>,
}

#[derive(Default)]
struct Attempt<'a> {
    time: &'a str,
    receipt: Option<&'a DownloadedFile>,
    files: Vec<(&'a str, &'a DownloadedFile)>,
}

/// The text file that Blackboard adds to each attempt. Its lines are `Label: value`, with labels in the teacher's
/// language.
struct Receipt(String);

pub fn parse(entry: &str) -> Option<Entry<'_>> {
    entry.match_indices("_attempt_").find_map(|(at, mark)| {
        let (time, rest) = entry[at + mark.len()..].split_at_checked(TIME_PATTERN.len())?;
        let is_time = time.bytes().map(|it| if it.is_ascii_digit() { b'0' } else { it }).eq(TIME_PATTERN.bytes());
        let file = if rest == ".txt" { None } else { Some(rest.strip_prefix('_')?) };
        is_time.then_some(Entry { owner: &entry[..at], time, file })
    })
}

pub fn uploads(download: &mut Download) -> Result<Vec<Upload>> {
    let files = download.files().to_vec();
    let mut owners = BTreeMap::<&str, BTreeMap<&str, Attempt>>::new();
    for (Entry { owner, time, file: own_name }, file) in files.iter().filter_map(|it| Some((parse(&it.entry)?, it))) {
        let attempt = owners.entry(owner).or_default().entry(time).or_default();
        attempt.time = time;
        match own_name {
            Some(own_name) => attempt.files.push((own_name, file)),
            None => attempt.receipt = Some(file),
        }
    }
    let mut latest = Vec::new();
    for (owner, attempts) in owners {
        // An attempt without files is only a comment.
        let last = attempts.into_iter().max_by_key(|(time, attempt)| (!attempt.files.is_empty(), *time));
        let (_, attempt) = last.expect("an owner has an attempt");
        let receipt = attempt.receipt.map(|file| download.read_start(&file.listed, MIB)).transpose()?;
        latest.push((owner, attempt, Receipt(decode(&receipt.unwrap_or_default()).into_owned())));
    }
    let named_assignment = latest.iter().find_map(|(owner, _, receipt)| owner.strip_suffix(receipt.student(owner)?.1));
    let assignment = named_assignment.unwrap_or_else(|| shared_start(latest.iter().map(|(owner, ..)| *owner)));
    let upload = |(owner, attempt, receipt): &(&str, Attempt, Receipt)| {
        let user = owner.strip_prefix(assignment).unwrap_or(owner);
        // Without a receipt, it is not known where the assignment's title ends and the user name begins.
        let longest = owner.split_once('_').map(|(_, rest)| rest).filter(|rest| rest.contains('_'));
        let other_id = longest.filter(|_| named_assignment.is_none()).map(String::from);
        let (name, user) = receipt.student(owner).unwrap_or((user, user));
        let named = |&(own_name, file): &(&str, &DownloadedFile)| {
            (file.renamed(receipt.original_name(&file.entry).unwrap_or(own_name)), file.listed.clone())
        };
        Upload {
            other_id,
            attempt: attempt.number(),
            title_and_user: Some(owner.to_string()),
            files: attempt.files.iter().map(named).collect(),
            ..Upload::of(name, Some(user))
        }
    };
    Ok(latest.iter().map(upload).collect())
}

/// The longest prefix that ends in an underscore and that all these names share. It is taken as the assignment's title.
fn shared_start<'a>(owners: impl Iterator<Item = &'a str> + Clone) -> &'a str {
    let first = owners.clone().next().unwrap_or_default();
    let mut starts = first.rmatch_indices('_').map(|(at, _)| &first[..=at]);
    starts.find(|start| owners.clone().all(|owner| owner.starts_with(start))).unwrap_or_default()
}

impl Attempt<'_> {
    /// The digits of its time. An attempt without files gets 0, so that it never replaces one that has files.
    fn number(&self) -> Option<u64> {
        if self.files.is_empty() { Some(0) } else { self.time.replace('-', "").parse().ok() }
    }
}

impl Receipt {
    fn values(&self) -> impl Iterator<Item = &str> {
        self.0.lines().map(|line| line.split_once([':', '：']).map_or("", |(_, value)| value.trim()))
    }

    /// The student's full name and user name, from the first line: `Name: Full Name (user)`.
    fn student(&self, owner: &str) -> Option<(&str, &str)> {
        let (name, user) = self.values().next()?.strip_suffix(')')?.rsplit_once('(')?;
        let name = if name.trim().is_empty() { user } else { name.trim() };
        owner.strip_suffix(user)?.ends_with('_').then_some((name, user))
    }

    /// Blackboard may alter a name that is not plain ASCII. `Original filename:` is the line before `Filename:`.
    fn original_name(&self, entry: &str) -> Option<&str> {
        let (original, _) = self.values().zip(self.values().skip(1)).filter(|&(_, stored)| stored == entry).last()?;
        Some(original).filter(|original| !original.is_empty())
    }
}
