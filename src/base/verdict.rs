//! The verdicts of a case, a group or a run, under the abbreviations that online judges use.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::text;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    /// Accepted.
    Ac,
    /// Partly accepted: the play was legal, but not complete.
    Pa,
    /// Wrong answer.
    Wa,
    /// Protocol error.
    Pe,
    /// Time limit exceeded.
    Tle,
    /// Idleness limit exceeded.
    Ile,
    /// Memory limit exceeded.
    Mle,
    /// Output limit exceeded.
    Ole,
    /// Run-time error.
    Rte,
    /// Compile error.
    Ce,
    /// Judge error: the referee, an interactor or a grader failed, and not the contestant.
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

impl std::str::FromStr for Verdict {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(&text::excerpt(name)))
    }
}

/// The verdict of a run is that of its first case that failed. If none failed, it is PA if any case is PA, and
/// otherwise AC.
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
