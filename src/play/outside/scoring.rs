//! What an accepted case of someone else's problem scores.

use serde::Serialize;

use crate::results::Figures;

/// What an interactor says that an accepted case has earned.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Unstated,
    Points(f64),
    /// Of the points that the case is worth.
    Multiplier(f64),
}

/// How an award becomes a score. The serialised form is part of a package's settings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaseScoring {
    /// The award, whatever its size, or else this default.
    Open(Option<f64>),
    /// The award, up to these points, which are also the default.
    UpTo(f64),
    /// These points, of which an award is a percentage.
    Percent(f64),
    /// These points; an award is the interactor's fault.
    PassFail(f64),
    /// These points, whatever the award.
    Fixed(f64),
}

impl Default for CaseScoring {
    fn default() -> Self {
        Self::Open(Some(Self::FULL))
    }
}

impl CaseScoring {
    /// The score of what is accepted, where nothing says otherwise.
    pub const FULL: f64 = 100.0;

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
            // The share of a case may have more digits than the interactor writes.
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
    const POINTS: &str = "awarded";
    const MULTIPLIER: &str = "multiplier";

    /// As a case's result keeps it, so that another group can score the same play by its own rule.
    pub(super) fn figures(self) -> Figures {
        let figure = match self {
            Self::Unstated => None,
            Self::Points(points) => Some((Self::POINTS.to_owned(), points.into())),
            Self::Multiplier(share) => Some((Self::MULTIPLIER.to_owned(), share.into())),
        };
        figure.into_iter().collect()
    }

    pub fn of_figures(figures: &Figures) -> Self {
        let number = |name| figures.get(name)?.as_f64();
        number(Self::POINTS)
            .map(Self::Points)
            .or(number(Self::MULTIPLIER).map(Self::Multiplier))
            .unwrap_or(Self::Unstated)
    }
}
