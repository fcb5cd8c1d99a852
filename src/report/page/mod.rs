//! The report as one page that works offline.
//!
//! Tables and explanations are rendered from the templates in this folder. There are too many rounds and dialogues for
//! that, so they are embedded as JSON, and a script draws one when the reader selects it.

mod causes;
mod data;
mod scores;
pub(super) mod seal;

use std::collections::BTreeMap;

use askama::Template;
use sha2::{Digest, Sha256};

use self::scores::{Breakdown, Cell};
use super::summary::{self, class_summary, deal, sandbox};
use super::{cells, explanation, parts, review};
use crate::base::error::{OrMachine, Result};
use crate::base::text::{escaped, hex};
use crate::base::verdict::Verdict;
use crate::results::{CaseResult, Document, Kind, SubmissionResult};
use crate::scoring::Group;

const STYLES: [&str; 3] = [include_str!("page.css"), include_str!("case.css"), include_str!("media.css")];
const ELEMENTS_SCRIPT: &str = include_str!("elements.js");
const PAGE_SCRIPTS: [&str; 6] = [
    include_str!("history.js"),
    include_str!("tables.js"),
    include_str!("ranking.js"),
    include_str!("dialogue.js"),
    include_str!("rounds.js"),
    include_str!("page.js"),
];

#[derive(Template)]
#[template(path = "page.html", config = "src/report/page/askama.toml")]
struct Page<'a> {
    document: &'a Document,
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
    let published =
        (document.is_contest() && !document.is_for_students()).then(|| document.for_entrants()).transpose()?;
    let document = &*published.as_ref().unwrap_or(document).with_bounded_records();
    let breakdown = (document.kind == Kind::Class).then(|| Breakdown::new(document)).transpose()?;
    let (data, views) = data::pack(document)?;
    // The nonce is a hash of the results. A contestant cannot put it into its own output, and the same results give the
    // same page.
    let nonce = hex(&Sha256::digest(serde_json::to_vec(document).expect("results are plain data")));
    let page = Page {
        document,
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

/// Joins lines of an explanation for a `pre` element.
fn joined(lines: &[String]) -> String {
    Vec::from_iter(lines.iter().map(escaped)).join("\n")
}

/// A bar that shows the time or memory that a case used, against its limit.
struct UsageBar {
    amount: f64,
    /// It is empty if nothing was measured, as after CE.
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
        let limit = (limit > 0.0).then(|| {
            let without_zeros = show(limit).replace(".00 ", " ").replace(".0 ", " ");
            // It is rounded down to a tenth, so that a case under its limit never shows 100%.
            let percent = (1000.0 * amount / limit).floor() / 10.0;
            (without_zeros, percent)
        });
        let used = if amount > 0.0 || limit.is_some() { show(amount) } else { String::new() };
        Self { amount, used, limit }
    }
}
