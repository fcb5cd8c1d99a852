//! What is kept of a play for a reader to look at: the dialogue with an interactor, and the pictures that it drew.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::Document;
use crate::base::text::MIB;

/// The most that the dialogues and images of all cases may add to one page or JSON document.
pub const MAX_IN_DOCUMENT: u64 = 16 * MIB;

/// In JSON, these fields are stored directly among a case's other fields.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PlayRecord {
    /// A built-in game has none, because its rounds list the moves. An AC case has one only if dialogues were kept.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dialogue: Option<DialogueExcerpt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    /// The command that plays an AC case again, if its result may lack some moves. Other cases have this command and
    /// the next in their explanation.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub again: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub again_anywhere: String,
}

/// The first and last lines of a dialogue. Each is marked as in a transcript, as in `< 12` or `1> 7`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DialogueExcerpt {
    pub start: Vec<String>,
    /// How many lines are left out between `start` and `end`.
    pub omitted: usize,
    pub end: Vec<String>,
}

/// A picture that a judge left in its feedback folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image {
    /// The file's name, such as `teamimage.svg`.
    pub name: String,
    /// The file's content. It is absent if there was no room for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub base64: Option<String>,
}

impl Image {
    pub const MAX_BYTES: u64 = 512 << 10;
    /// The name, without its extension, of a picture that the contestant may see.
    pub const FOR_TEAM: &str = "teamimage";
    pub const FOR_JUDGES: &str = "judgeimage";
    /// The extensions that a picture may have, each with its media type.
    pub const TYPES: [(&str, &str); 5] = [
        ("svg", "image/svg+xml"),
        ("png", "image/png"),
        ("jpg", "image/jpeg"),
        ("jpeg", "image/jpeg"),
        ("gif", "image/gif"),
    ];

    pub fn is_for_team(&self) -> bool {
        self.name.split('.').next() == Some(Self::FOR_TEAM)
    }

    pub fn media_type(&self) -> Option<&'static str> {
        let (_, extension) = self.name.rsplit_once('.')?;
        Self::TYPES.iter().find(|(known, _)| *known == extension).map(|(_, media_type)| *media_type)
    }

    fn size(&self) -> u64 {
        self.base64.as_ref().map_or(0, String::len) as u64
    }
}

impl DialogueExcerpt {
    /// About the number of bytes that its lines take in JSON, with their quotes and commas.
    fn size(&self) -> u64 {
        self.start.iter().chain(&self.end).map(|line| line.len() as u64 + 3).sum()
    }

    fn omit_all(&mut self) {
        *self = Self { omitted: self.omitted.saturating_add(self.start.len() + self.end.len()), ..Self::default() };
    }
}

impl PlayRecord {
    fn size(&self) -> u64 {
        self.dialogue.iter().map(DialogueExcerpt::size).chain(self.images.iter().map(Image::size)).sum()
    }
}

impl Document {
    /// Leaves out the dialogues and images that exceed [`MAX_IN_DOCUMENT`]. Dialogues get room before images do. Failed
    /// cases come first, and then the first case of every submission, the second, and so on.
    pub fn with_bounded_records(&self) -> Cow<'_, Self> {
        let cases = self.submissions.iter().flat_map(|submission| &submission.cases);
        if cases.map(|case| case.record.size()).sum::<u64>() <= MAX_IN_DOCUMENT {
            return Cow::Borrowed(self);
        }
        let mut bounded = self.clone();
        let mut cases = Vec::from_iter(bounded.submissions.iter_mut().flat_map(|each| each.cases.iter_mut().zip(0..)));
        cases.sort_by_key(|(case, position): &(_, usize)| (case.verdict.is_scored(), *position));
        let mut room = MAX_IN_DOCUMENT;
        let mut take_room = |size| room.checked_sub(size).map(|left| room = left).is_some();
        for dialogue in cases.iter_mut().filter_map(|(case, _)| case.record.dialogue.as_mut()) {
            if !take_room(dialogue.size()) {
                dialogue.omit_all();
            }
        }
        for image in cases.iter_mut().flat_map(|(case, _)| &mut case.record.images) {
            if !take_room(image.size()) {
                image.base64 = None;
            }
        }
        Cow::Owned(bounded)
    }
}
