//! What judging yields. These types are the JSON format, and all that a report reads.
//! Text in them that a contestant wrote has been through `text::escaped`.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::verdict::{self, Verdict};

pub const FORMAT: u32 = 1;

/// A game's figures for one case, such as `total` and `mean`. Each is a column of the table.
pub type Figures = serde_json::Map<String, serde_json::Value>;

/// One contestant on all cases.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunResult {
    pub format: u32,
    /// A game's name, or `interactor` for someone else's problem.
    pub game: String,
    /// In decimal: JSON numbers do not hold 64 bits.
    pub seed: String,
    pub verdict: Verdict,
    pub score: f64,
    /// The contestant's name.
    #[serde(default)]
    pub name: String,
    /// What the sandbox enforced; empty without one.
    #[serde(default)]
    pub sandbox: Vec<String>,
    /// Cases left out by an interrupt or by `--fail-fast`. They count as 0 in the score.
    #[serde(default)]
    pub unplayed: usize,
    pub cases: Vec<CaseResult>,
}

/// A class, best first.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ClassResult {
    pub format: u32,
    pub game: String,
    pub seed: String,
    #[serde(default)]
    pub sandbox: Vec<String>,
    pub submissions: Vec<SubmissionResult>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SubmissionResult {
    pub name: String,
    /// Equal scores share a rank: 1, 2, 2, 4.
    pub rank: usize,
    pub verdict: Verdict,
    pub score: f64,
    pub cases: Vec<CaseResult>,
}

/// What a report is made from.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Document {
    Run(RunResult),
    Class(ClassResult),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    /// One line on what went wrong; empty for AC in a built-in game.
    pub message: String,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default)]
    pub limits: CaseLimits,
    #[serde(flatten)]
    pub figures: Figures,
    /// Absent for AC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub explanation: Option<Explanation>,
    /// The rounds that were started.
    pub rounds: Vec<RoundResult>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CaseLimits {
    pub cpu_ms: u64,
    pub wall_ms: u64,
    pub memory_kib: u64,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct CaseUsage {
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
}

/// All that helps the author with a case that was not AC. Any part may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Explanation {
    /// The last lines of the dialogue, each after `< ` or `> `.
    pub exchanges: Vec<String>,
    /// What was missed or rejected, or what the compiler said.
    pub details: Vec<String>,
    /// The first and last lines of the contestant's stderr.
    pub stderr: Vec<String>,
    pub hint: String,
    /// The command that plays this case again.
    pub again: String,
}

/// One round, as the JSON of its game's own type, which always has `complete`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoundResult(Box<RawValue>);

impl Document {
    /// The game and the seed.
    pub fn deal(&self) -> (&str, &str) {
        match self {
            Self::Run(run) => (&run.game, &run.seed),
            Self::Class(class) => (&class.game, &class.seed),
        }
    }

    pub fn sandbox(&self) -> &[String] {
        match self {
            Self::Run(run) => &run.sandbox,
            Self::Class(class) => &class.sandbox,
        }
    }
}

impl RoundResult {
    pub fn new(round: &impl Serialize) -> Self {
        Self(serde_json::value::to_raw_value(round).expect("a round is plain data"))
    }

    pub fn read<Round: DeserializeOwned>(&self) -> serde_json::Result<Round> {
        serde_json::from_str(self.0.get())
    }
}

/// The verdict and the mean score of some cases, with `unplayed` more that are incomplete and score 0.
fn overall(cases: &[CaseResult], unplayed: usize) -> (Verdict, f64) {
    let total = cases.iter().fold(0.0, |total, case| total + case.score);
    let incomplete = (unplayed > 0).then_some(Verdict::Pa);
    let verdict = verdict::of_run(cases.iter().map(|case| case.verdict).chain(incomplete));
    (verdict, total / (cases.len() + unplayed).max(1) as f64)
}

/// A case that the referee failed on. With one, no score of these cases is a mark.
pub fn first_unjudged(cases: &[CaseResult]) -> Option<&CaseResult> {
    cases.iter().find(|case| case.verdict == Verdict::Je)
}

impl RunResult {
    pub fn new(game: &str, seed: u64, name: String, cases: Vec<CaseResult>, unplayed: usize) -> Self {
        let (verdict, score) = overall(&cases, unplayed);
        Self {
            format: FORMAT,
            game: game.into(),
            seed: seed.to_string(),
            verdict,
            score,
            name,
            sandbox: Vec::new(),
            unplayed,
            cases,
        }
    }
}

impl SubmissionResult {
    /// A submission that [`rank`] has yet to place.
    pub fn new(name: String, cases: Vec<CaseResult>) -> Self {
        let (verdict, score) = overall(&cases, 0);
        Self { name, rank: 0, verdict, score, cases }
    }
}

/// Sorts best first, then by name, and gives out the ranks.
pub fn rank(submissions: &mut [SubmissionResult]) {
    // Sums of the same scores in another order may differ in their last bits.
    let level = |submission: &SubmissionResult| (submission.score * 1e9).round() as i128;
    submissions.sort_by(|a, b| level(b).cmp(&level(a)).then_with(|| a.name.cmp(&b.name)));
    let mut ahead = 0;
    for tied in submissions.chunk_by_mut(|a, b| level(a) == level(b)) {
        tied.iter_mut().for_each(|submission| submission.rank = ahead + 1);
        ahead += tied.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_rounding_errors_are_ties() {
        let scores = [("a", 0.3), ("b", 0.1 + 0.2), ("c", 0.3001), ("d", 0.0)];
        let mut class =
            scores.map(|(name, score)| SubmissionResult { score, ..SubmissionResult::new(name.into(), vec![]) });
        rank(&mut class);
        assert_eq!(class.map(|each| format!("{} {}", each.rank, each.name)), ["1 c", "2 a", "2 b", "4 d"]);
    }
}
