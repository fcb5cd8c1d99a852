//! The report as one page that works offline.
//!
//! Tables and explanations are rendered from the templates in this folder. There are too many rounds for that, so they
//! are embedded as JSON, and the game's `view.js` draws a round when the reader selects it.

mod causes;
mod scores;
pub(super) mod seal;
mod terms;

use std::collections::BTreeMap;

use askama::Template;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use self::scores::{Breakdown, Cell};
use super::summary::{class_summary, deal, sandbox};
use super::{cells, explanation, review};
use crate::base::error::{Context, Error, OrMachine, Result};
use crate::base::text::{escaped, excerpt, hex};
use crate::base::verdict::Verdict;
use crate::games;
use crate::games::view::{ValuePool, View};
use crate::results::{CaseResult, Document, Kind, SubmissionResult};
use crate::scoring::Group;

const STYLE: &str = include_str!("page.css");
const ELEMENTS_SCRIPT: &str = include_str!("elements.js");
const PAGE_SCRIPTS: [&str; 4] =
    [include_str!("tables.js"), include_str!("ranking.js"), include_str!("rounds.js"), include_str!("page.js")];

#[derive(Template)]
#[template(path = "page.html", config = "src/report/page/askama.toml")]
struct Page<'a> {
    deal: String,
    sandbox: String,
    scoring: &'a Group,
    entries: &'a [SubmissionResult],
    /// The ranking's columns for parts or cases. A single run has none.
    breakdown: Option<Breakdown>,
    /// What the games' figures mean.
    meanings: BTreeMap<&'static str, &'static str>,
    data: String,
    view_script: String,
    /// The page's content security policy runs only scripts that carry this value.
    nonce: String,
}

pub fn render(document: &Document) -> Result<String> {
    let document = &*document.with_bounded_records();
    let breakdown = (document.kind == Kind::Class).then(|| Breakdown::new(document)).transpose()?;
    let mut views = Views::new();
    let data = data(document, &mut views)?;
    // The nonce is a hash of the results. A contestant cannot put it into its own output, and the same results give the
    // same page.
    let nonce = hex(&Sha256::digest(serde_json::to_vec(document).expect("results are plain data")));
    let page = Page {
        deal: deal(document),
        sandbox: sandbox(document),
        scoring: &document.conditions.scoring,
        entries: &document.submissions,
        breakdown,
        meanings: views.values().flat_map(|view| view.meanings()).copied().collect(),
        data,
        view_script: views.values().map(|view| view.script()).collect(),
        nonce,
    };
    Ok(seal::sealed(&page.render().or_machine("cannot make the page")?))
}

/// The view of each game that has appeared in the results so far, by the game's name.
type Views = BTreeMap<&'static str, Box<dyn View>>;

/// Packs all rounds as JSON. Each `<` is escaped, so that no text can end the script element that holds it.
fn data(Document { conditions, submissions: entries, .. }: &Document, views: &mut Views) -> Result<String> {
    let mut pool = ValuePool::default();
    let mut pack = |entry: &SubmissionResult, case: &CaseResult| -> Result<Value> {
        let Some(game) = games::named(conditions.game_of(&case.name)) else { return Ok(json!({"rounds": []})) };
        let view = views.entry(game.name).or_insert_with(game.view);
        let places = case.rounds.iter().zip(1..).map(|(round, number)| {
            let damaged =
                || format!("{}, case {}: round {number} is damaged", excerpt(&entry.name), excerpt(&case.name));
            let packed = view.pack(round, case, &mut pool).map_err(|error| Error::Input(excerpt(error.to_string())));
            Ok(pool.place(&packed.with_context(damaged)?))
        });
        let places: Vec<usize> = places.collect::<Result<_>>()?;
        Ok(json!({"game": game.name, "rounds": places, "failed": failed_round(case), "dealt": rounds_dealt(case)}))
    };
    let plays = entries.iter().map(|entry| entry.cases.iter().map(|case| pack(entry, case)).collect());
    let plays: Vec<Vec<Value>> = plays.collect::<Result<_>>()?;
    Ok(format!(r#"{{"plays":{},"pool":{}}}"#, json!(plays), pool.into_json()).replace('<', "\\u003c"))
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

/// A bar that shows the time or memory that a case used, against its limit.
struct UsageBar {
    amount: f64,
    used: String,
    /// The limit, and the percentage of it that was used.
    limit: Option<(String, f64)>,
}

impl UsageBar {
    fn of(case: &CaseResult) -> [Self; 2] {
        [
            Self::new(case.cpu_ms, case.limits.cpu_ms as f64, cells::time),
            Self::new(case.memory_kib as f64, case.limits.memory_kib as f64, |kib| cells::memory(kib as u64)),
        ]
    }

    fn new(amount: f64, limit: f64, show: fn(f64) -> String) -> Self {
        let limit = (limit > 0.0)
            .then(|| (show(limit).replace(".00 ", " ").replace(".0 ", " "), (1000.0 * amount / limit).floor() / 10.0));
        Self { amount, used: show(amount), limit }
    }
}
