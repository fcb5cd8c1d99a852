//! Packs what the page draws only when the reader asks for it: rounds, dialogues and images.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::base::error::{Context, Error, Result};
use crate::base::text::{escaped, excerpt};
use crate::base::verdict::Verdict;
use crate::games;
use crate::games::view::{CaseContext, ValuePool, View};
use crate::report::student::PLAYS_SIMILAR_CASE;
use crate::results::record::{DialogueExcerpt, Image};
use crate::results::{CaseResult, Document, SubmissionResult};

/// The view of each game that the results have, by the game's name.
pub type Views = BTreeMap<&'static str, Box<dyn View>>;

struct Packer<'a> {
    document: &'a Document,
    views: Views,
    pool: ValuePool,
}

/// Gives the JSON that `elements.js` reads, and the views that draw it. Each `<` is escaped, so that no text can end
/// the script element that holds the JSON.
pub fn pack(document: &Document) -> Result<(String, Views)> {
    let mut packer = Packer { document, views: Views::new(), pool: ValuePool::default() };
    let entries = document.submissions.iter();
    let plays = entries.map(|entry| entry.cases.iter().map(|case| packer.play(entry, case)).collect());
    let plays = Value::Array(plays.collect::<Result<_>>()?);
    let (pool, is_for_students) = (packer.pool.into_json(), document.is_for_students());
    let data = format!(r#"{{"plays":{plays},"pool":{pool},"isForStudents":{is_for_students}}}"#);
    Ok((data.replace('<', "\\u003c"), packer.views))
}

impl Packer<'_> {
    fn play(&mut self, entry: &SubmissionResult, case: &CaseResult) -> Result<Value> {
        let mut play = self.rounds(entry, case)?;
        let explanation = case.explanation.as_ref();
        let last_lines = explanation.map_or(&[][..], |explanation| &explanation.exchanges);
        // A dialogue whose lines were all omitted to save room is used only if there are no last lines to show instead.
        let has_lines = |dialogue: &&DialogueExcerpt| last_lines.is_empty() || !dialogue.start.is_empty();
        if let Some(DialogueExcerpt { start, omitted, end }) = case.record.dialogue.as_ref().filter(has_lines) {
            let dialogue = json!({"start": lines(start), "omitted": omitted, "end": lines(end)});
            play["dialogue"] = self.pool.place(&dialogue).into();
        } else if !last_lines.is_empty() {
            play["lastLines"] = self.pool.place(&lines(last_lines)).into();
        }
        if !case.record.images.is_empty() {
            play["images"] = case.record.images.iter().map(|each| self.pool.place(&image(each))).collect();
        }
        let plays_other_case = explanation.is_some_and(|it| it.details.iter().any(|line| line == PLAYS_SIMILAR_CASE));
        if let Some(arguments) = case.again().strip_prefix("referee ").filter(|_| !plays_other_case) {
            play["arguments"] = escaped(arguments).into();
        }
        play["wasPlayed"] = (case.verdict != Verdict::Ce && !self.document.conceals(case)).into();
        Ok(play)
    }

    fn rounds(&mut self, entry: &SubmissionResult, case: &CaseResult) -> Result<Value> {
        let conditions = &self.document.conditions;
        let Some(game) = games::named(conditions.game_of(&case.name)) else { return Ok(json!({"rounds": []})) };
        let view = self.views.entry(game.name).or_insert_with(game.view);
        let part = &conditions.scoring.group_of(&case.name).name;
        let settings = conditions.settings.as_ref().map(|settings| settings.parts.get(part).unwrap_or(settings));
        let places = case.rounds.iter().zip(1..).map(|(round, number)| {
            let damaged =
                || format!("{}, case {}: round {number} is damaged", excerpt(&entry.name), excerpt(&case.name));
            let packed = view.pack(round, CaseContext { case, settings }, &mut self.pool);
            let packed = packed.map_err(|error| Error::Input(excerpt(error.to_string())));
            Ok(self.pool.place(&packed.with_context(damaged)?))
        });
        let places: Vec<usize> = places.collect::<Result<_>>()?;
        Ok(json!({"game": game.name, "rounds": places, "failed": failed_round(case), "dealt": rounds_dealt(case)}))
    }
}

fn lines(lines: &[String]) -> Value {
    lines.iter().map(escaped).collect()
}

fn image(image: &Image) -> Value {
    let source = image.media_type().zip(image.base64.as_ref()).map(|(kind, data)| format!("data:{kind};base64,{data}"));
    json!({"name": escaped(&image.name), "isForTeam": image.is_for_team(), "source": source})
}

/// The round in which a fault ended the case, counted from 1.
fn failed_round(case: &CaseResult) -> Option<usize> {
    case.explanation.as_ref()?.failed_round
}

/// The number of rounds that a case had. It is unknown if the case ended early and its explanation lacks the number.
fn rounds_dealt(case: &CaseResult) -> Option<usize> {
    match failed_round(case) {
        Some(_) => case.explanation.as_ref()?.rounds_dealt,
        None => Some(case.rounds.len()),
    }
}
