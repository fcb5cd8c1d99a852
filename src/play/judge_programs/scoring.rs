//! What an accepted case of someone else's problem scores.

use serde::Serialize;

use crate::results::CaseResult;

/// What an interactor says that an accepted case has earned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Award {
    #[default]
    Unstated,
    Points(f64),
    /// A share of the points that the case is worth.
    Multiplier(f64),
}

/// How an award becomes a score. The serialised form is part of a package's settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseScoring {
    /// The score is the award, whatever its size. Without an award, it is this default.
    Open(Option<f64>),
    /// The score is the award, which must not exceed these points. Without an award, it is these points.
    UpTo(f64),
    /// The award is a percentage of these points.
    Percent(f64),
    /// The score is these points. An interactor that gives an award has failed.
    PassFail(f64),
    /// The score is these points, whatever the award.
    Fixed(f64),
}

impl Default for CaseScoring {
    fn default() -> Self {
        Self::Open(Some(Self::FULL))
    }
}

impl CaseScoring {
    /// The default score of an accepted case.
    pub const FULL: f64 = 100.0;
    /// The size of every score must be below this, so that sums of scores stay finite. That rules out NaN too.
    pub const LIMIT: f64 = 1e100;

    /// An error completes a sentence that starts with "the interactor".
    pub fn score(self, award: Award) -> Result<f64, String> {
        use Award::{Multiplier, Points, Unstated};
        match (self, award) {
            (Self::Fixed(points), _) | (Self::Open(_), Points(points)) => Ok(points),
            (Self::Open(None), _) => Err("wrote no score.txt, which this problem needs".into()),
            (Self::Open(Some(full)) | Self::UpTo(full) | Self::Percent(full) | Self::PassFail(full), Unstated) => {
                Ok(full)
            }
            (Self::PassFail(_), _) => Err("gave a score in a pass-fail group".into()),
            (Self::Percent(full), Points(percent)) => Ok(full * percent / 100.0),
            // The interactor may round the maximum up, as when it writes 33.333334 for a third of 100.
            (Self::UpTo(most), Points(points)) if (0.0..=most + 1e-6).contains(&points) => Ok(points.min(most)),
            (Self::UpTo(most), Points(points)) => Err(format!("gave the score {points}, outside 0 to {most}")),
            (Self::UpTo(_), Multiplier(share)) if !(0.0..=1.0).contains(&share) => {
                Err(format!("gave the multiplier {share}, outside 0 to 1"))
            }
            (Self::Open(Some(full)) | Self::UpTo(full) | Self::Percent(full), Multiplier(share)) => Ok(full * share),
        }
    }
}

impl Award {
    /// The award that a result has kept, so that another group can score the same play by its own rule.
    pub fn of_result(result: &CaseResult) -> Self {
        result.awarded.map(Self::Points).or(result.multiplier.map(Self::Multiplier)).unwrap_or_default()
    }

    pub fn points(self) -> Option<f64> {
        if let Self::Points(points) = self { Some(points) } else { None }
    }

    pub fn multiplier(self) -> Option<f64> {
        if let Self::Multiplier(share) = self { Some(share) } else { None }
    }
}
