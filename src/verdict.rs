//! The verdicts, and the one place that ranks faults.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Ac,
    Pa,
    Wa,
    Pe,
    Tle,
    Ile,
    Mle,
    Ole,
    Rte,
    Ce,
    Je,
}

impl Verdict {
    /// Whether the play was legal, so that it earns its score.
    pub fn is_scored(self) -> bool {
        matches!(self, Self::Ac | Self::Pa)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

/// What ends a case without a score. Contestants' text in it is already escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    /// The likely cause or the remedy.
    pub hint: String,
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), hint: hint.into() }
    }
}

/// The verdict of a run: that of its first unscored case, else PA, else AC.
pub fn of_run(cases: impl IntoIterator<Item = Verdict>) -> Verdict {
    let mut run = Verdict::Ac;
    for case in cases {
        match case {
            Verdict::Ac => {}
            Verdict::Pa => run = Verdict::Pa,
            fault => return fault,
        }
    }
    run
}
