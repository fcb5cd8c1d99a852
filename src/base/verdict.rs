//! The verdicts.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::base::error::Error;
use crate::base::text;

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

impl std::str::FromStr for Verdict {
    type Err = serde::de::value::Error;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::deserialize(serde::de::value::StrDeserializer::new(&text::excerpt(name)))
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

    pub fn of_referee(error: &Error) -> Self {
        Self::new(Verdict::Je, text::escaped(format!("{error}")), "this is not the contestant's fault")
    }

    /// Puts a position, such as `round 3`, before the message.
    pub fn at(self, position: &str) -> Self {
        if position.is_empty() { self } else { Self { message: format!("{position}: {}", self.message), ..self } }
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
