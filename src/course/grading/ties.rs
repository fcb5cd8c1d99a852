//! Times the entrants of a contest again where time decides a place.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::storing::contestant;
use crate::base::error::Result;
use crate::base::progress;
use crate::base::text::listed;
use crate::course::enrolment::{Files, Member};
use crate::engine::Environment;
use crate::engine::timing::{self, Schedule};
use crate::results::grade_folder::OpenGradeFolder;
use crate::results::speed::{self, Timings};
use crate::results::{Document, SubmissionResult};

/// In each lap of the timing, every tied entrant plays all cases once.
const MIN_LAPS: usize = 6;
const MAX_LAPS: usize = 60;
/// No lap begins after this time.
const PATIENCE: Duration = Duration::from_secs(600);

/// Stores the timings of each close tie that has none yet, and ranks the class with them.
pub fn settle(
    mut class: Document,
    environment: &Environment,
    store: &OpenGradeFolder,
    members: &[&Member],
) -> Result<Document> {
    let schedule =
        Schedule { laps: vec![&environment.plan.cases], min_laps: MIN_LAPS, max_laps: MAX_LAPS, patience: PATIENCE };
    let playable = |entrant: &SubmissionResult| {
        members.iter().find(|member| member.record.name == entrant.name && matches!(member.files, Files::At(_)))
    };
    let mut measured: Vec<(&String, Timings)> = Vec::new();
    for mut tied in speed::close_ties(&class.submissions).into_iter().flat_map(split_by_legal_cases) {
        tied.retain(|entrant| playable(entrant).is_some());
        if tied.len() < 2 || were_timed_together(&tied) {
            continue;
        }
        let names = listed(&Vec::from_iter(tied.iter().map(|entrant| &entrant.name)));
        log::info!("equal totals, so these are timed again, one case at a time: {names}");
        let tied = Vec::from_iter(tied.into_iter().filter_map(playable));
        let contestants = Vec::from_iter(tied.iter().map(|member| contestant(member)));
        let wait = format!("timing them, which can take {} minutes ...", PATIENCE.as_secs() / 60);
        let Some(timings) = progress::announce(&wait, || timing::measure(environment, &contestants, &schedule))? else {
            log::warn!("the judge failed while {names} were timed; run grade again to order them");
            continue;
        };
        for (member, timings) in tied.into_iter().zip(timings) {
            store.keep_timings(&member.record, timings.clone())?;
            measured.push((&member.record.name, timings));
        }
    }
    for (name, timings) in measured {
        if let Some(entrant) = class.submissions.iter_mut().find(|entrant| entrant.name == *name) {
            entrant.timings = Some(timings);
        }
    }
    Ok(Document::class(class.conditions, class.submissions))
}

/// Entrants are timed together only if they played the same cases legally. Otherwise one who left a game out, or failed
/// early, would win for having done less.
fn split_by_legal_cases(tied: Vec<&SubmissionResult>) -> Vec<Vec<&SubmissionResult>> {
    let mut groups = BTreeMap::<BTreeSet<&str>, Vec<_>>::new();
    for entrant in tied {
        let legal = entrant.cases.iter().filter(|case| case.verdict.is_scored());
        groups.entry(legal.map(|case| case.name.as_str()).collect()).or_default().push(entrant);
    }
    groups.into_values().collect()
}

fn were_timed_together(tied: &[&SubmissionResult]) -> bool {
    let mut sessions = tied.iter().map(|entrant| entrant.timings.as_ref().map(|timings| &timings.session));
    sessions.next().flatten().is_some_and(|first| sessions.all(|other| other == Some(first)))
}
