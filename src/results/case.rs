//! The result of one case.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::record::PlayRecord;
use crate::base::cause::Cause;
use crate::base::verdict::Verdict;
use crate::scoring::Outcome;

/// A game's figures for one case, such as `total` and `mean`. Each is a column of the table.
pub type Figures = serde_json::Map<String, serde_json::Value>;

/// The names of all figures that games report. In JSON, figures are stored directly among a case's other fields, so
/// this list tells them from unknown fields that a later release or a script added. Those are dropped on reading.
const FIGURE_NAMES: [&str; 8] = ["words", "total", "par", "mean", "max", "points", "available", "misses"];

fn known_figures<'de, D: Deserializer<'de>>(from: D) -> Result<Figures, D::Error> {
    let mut fields = Figures::deserialize(from)?;
    fields.retain(|name, _| FIGURE_NAMES.contains(&name.as_str()));
    Ok(fields)
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: f64,
    /// One line on what went wrong; empty for AC in a built-in game.
    pub message: String,
    /// The message that students see in place of `message`. It is set when `message` quotes an interactor or a checker,
    /// whose words may give a secret away.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub student_message: Option<String>,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    #[serde(default)]
    pub limits: CaseLimits,
    #[serde(flatten)]
    pub record: PlayRecord,
    #[serde(flatten, deserialize_with = "known_figures")]
    pub figures: Figures,
    /// The points that a package's judge gave, before its group's rule made them a score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub awarded: Option<f64>,
    /// The share of the case's points that a package's judge gave.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub multiplier: Option<f64>,
    /// Why the case was not AC. An AC case has no explanation.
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

/// What helps the contestant's author to understand why a case was not AC. Any field may be empty.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Explanation {
    pub cause: Cause,
    /// The round of a game in which a fault ended the case, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_round: Option<usize>,
    /// The number of rounds that the case was dealt. It is set after a fault in a game, because the case's `rounds`
    /// then lacks those that were never started.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounds_dealt: Option<usize>,
    /// The last lines of the dialogue, each after `< ` or `> `.
    pub exchanges: Vec<String>,
    /// What was missed or rejected, or what the compiler said.
    pub details: Vec<String>,
    /// The first lines of the contestant's stderr, and the report of a crash or else the last lines.
    pub stderr: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub crash: Option<Crash>,
    /// Whether the contestant crashed, and a build with debug symbols might show where.
    #[serde(skip)]
    pub lacks_symbols: bool,
    /// Whether the contestant was killed by something other than the referee, or was suspended together with the
    /// referee. The failure then says nothing about the program.
    #[serde(skip)]
    pub was_disturbed: bool,
    pub hint: String,
    /// Whether the hint is advice on the judge and its options. Students then get the cause's usual hint.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_hint_for_teacher: bool,
    /// The command that plays this case again.
    pub again: String,
    /// The command that plays this case again on a student's machine, without the teacher's files. It reveals nothing
    /// about a hidden part.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub again_anywhere: String,
}

/// The innermost place in the contestant's own code at which it crashed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Crash {
    pub file: String,
    pub line: u32,
    /// The name of the function that crashed. It is empty if the name is not known.
    pub function: String,
    pub cause: String,
}

impl Crash {
    /// The name of its exception, or the start of its runtime's message, without the values that follow.
    pub fn kind(&self) -> &str {
        self.cause.split(": ").next().unwrap_or_default()
    }
}

impl std::fmt::Display for Crash {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { file, line, function, cause } = self;
        let joint = if function.is_empty() { "" } else { " in " };
        write!(formatter, "{file}:{line}{joint}{function}: {cause}")
    }
}

/// One round, stored as JSON. Each game has its own fields for a round, but all include `complete`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoundResult(Box<RawValue>);

impl CaseResult {
    /// The words by which a message says that a submission has no program, or none of the required name. Stored results
    /// have no other sign of that, so they must stay as they are.
    pub const NO_PROGRAM: &str = "holds no executable and no source file";
    pub const NO_MAIN: &str = "holds no program named";

    /// Whether it is CE because the submission has no program to build.
    pub fn lacks_program(&self) -> bool {
        self.verdict == Verdict::Ce
            && [Self::NO_PROGRAM, Self::NO_MAIN].iter().any(|words| self.message.contains(words))
    }

    /// Returns why the case was not AC. An AC case has no cause, and gives `Cause::Unknown`.
    pub fn cause(&self) -> Cause {
        self.explanation.as_ref().map_or(Cause::Unknown, |explanation| explanation.cause)
    }

    /// Returns where the contestant crashed, but only if the verdict is RTE.
    pub fn crash(&self) -> Option<&Crash> {
        self.explanation.as_ref()?.crash.as_ref().filter(|_| self.verdict == Verdict::Rte)
    }

    /// The command that plays this case again. It is empty if the result has none.
    pub fn again(&self) -> &str {
        self.explanation.as_ref().map_or(&self.record.again, |explanation| &explanation.again)
    }

    pub fn outcome(&self) -> Outcome {
        Outcome { verdict: self.verdict, score: self.score }
    }

    /// Returns the case's score, or `None` if the verdict is JE.
    pub fn mark(&self) -> Option<f64> {
        (self.verdict != Verdict::Je).then_some(self.score)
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
