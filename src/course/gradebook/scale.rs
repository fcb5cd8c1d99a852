//! An assignment's maximum, and marks written in the same way.

use crate::base::error::{Context, Result, ensure};
use crate::base::text::excerpt;

pub struct Scale {
    maximum: f64,
    has_decimal_comma: bool,
}

impl Scale {
    /// Reads `20`, `20.00`, `20,00` or `1,000.00`. Spreadsheets that write decimal commas part cells with `;`.
    pub fn new(written: &str, delimiter: u8) -> Result<Self> {
        let shown = excerpt(written);
        let (whole, decimals) = written.rsplit_once(['.', ',']).unwrap_or((written, ""));
        let digits = whole.replace(['.', ',', ' ', '\u{a0}', '\u{202f}'], "");
        let maximum = format!("{digits}.{decimals}").parse::<f64>().ok();
        let maximum = maximum.filter(|maximum| maximum.is_finite() && *maximum > 0.0);
        let maximum = maximum.with_context(|| format!("the maximum mark is \"{shown}\", not a number above 0"))?;
        ensure!(
            decimals.len() != 3,
            "the maximum mark \"{shown}\" could be {maximum} or {digits}{decimals}; write it as one of these"
        );
        let has_decimal_comma =
            if decimals.is_empty() { delimiter == b';' } else { written[whole.len()..].starts_with(',') };
        Ok(Self { maximum, has_decimal_comma })
    }

    /// For a roster that states no maximum.
    pub fn of(maximum: f64, delimiter: u8) -> Self {
        Self { maximum, has_decimal_comma: delimiter == b';' }
    }

    /// That share of the maximum, to two decimals. Moodle drops a mark above the maximum, so none is.
    pub fn mark(&self, share: f64) -> String {
        let hundredths = (share.max(0.0) * self.maximum * 100.0).round();
        let highest = (self.maximum * 100.0 + 1e-6).floor();
        let mark = format!("{:.2}", hundredths.min(highest) / 100.0);
        if self.has_decimal_comma { mark.replace('.', ",") } else { mark }
    }
}
