//! Scales marks to a roster's maximum, and writes them with the roster's decimal point or comma.

use crate::base::error::{Context, Result, ensure};
use crate::base::text::excerpt;

/// Parses a number that has a decimal point or a decimal comma.
pub fn parse_number(written: &str) -> Option<f64> {
    let (digits, decimals) = split_number(written);
    format!("{digits}.{decimals}").parse().ok()
}

/// Splits a number at its last point or comma. The whole part loses any separators of thousands, which may be
/// no-break spaces.
fn split_number(written: &str) -> (String, &str) {
    let (whole, decimals) = written.rsplit_once(['.', ',']).unwrap_or((written, ""));
    (whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], ""), decimals)
}

pub struct Scale {
    maximum: f64,
    has_decimal_comma: bool,
}

impl Scale {
    /// Parses a maximum such as `20`, `20.00`, `20,00` or `1,000.00`. If it has no decimals, `;` as the delimiter
    /// implies decimal commas.
    pub fn new(written: &str, delimiter: u8) -> Result<Self> {
        let shown = excerpt(written);
        let (digits, decimals) = split_number(written);
        let maximum = parse_number(written).filter(|maximum| maximum.is_finite() && *maximum > 0.0);
        let maximum = maximum.with_context(|| format!("the maximum mark is \"{shown}\", not a number above 0"))?;
        // Three digits after a point or a comma may be decimals or thousands.
        ensure!(
            decimals.len() != 3,
            "the maximum mark \"{shown}\" could be {maximum} or {digits}{decimals}; write it as one of these"
        );
        let has_decimal_comma =
            if decimals.is_empty() { delimiter == b';' } else { written.ends_with(&format!(",{decimals}")) };
        Ok(Self { maximum, has_decimal_comma })
    }

    /// A scale for a roster that states no maximum of its own.
    pub fn of(maximum: f64, delimiter: u8) -> Self {
        Self { maximum, has_decimal_comma: delimiter == b';' }
    }

    /// Writes `share` of the maximum, to two decimals. Rounding never takes it over the maximum, because Moodle drops a
    /// higher mark.
    pub fn mark(&self, share: f64) -> String {
        let hundredths = (share.max(0.0) * self.maximum * 100.0).round();
        let highest = if share > 1.0 { hundredths } else { (self.maximum * 100.0 + 1e-6).floor() };
        let mark = format!("{:.2}", hundredths.min(highest) / 100.0);
        if self.has_decimal_comma { mark.replace('.', ",") } else { mark }
    }
}
