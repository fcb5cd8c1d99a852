//! `--accept` and `--score`, which read a verdict and a score from what a judge has printed.

use std::fmt;

use regex_lite::Regex;

use crate::base::text;
use crate::play::interactor::Printed;

/// A regular expression that is matched against each line.
#[derive(Clone)]
pub struct Pattern(Regex);

impl Pattern {
    pub fn new(written: &str) -> Result<Self, String> {
        Regex::new(written).map(Self).map_err(|error| format!("not a regular expression: {error}"))
    }

    /// A pattern whose first group is to hold a number.
    pub fn with_group(written: &str) -> Result<Self, String> {
        let pattern = Some(Self::new(written)?).filter(|pattern| pattern.0.captures_len() > 1);
        pattern.ok_or(r"put the number in brackets, as in 'Score = (\d+)'".into())
    }

    pub(super) fn matches(&self, printed: &Printed) -> bool {
        [&printed.stdout, &printed.stderr]
            .iter()
            .any(|stream| text::decode(stream).lines().any(|it| self.0.is_match(it)))
    }

    /// The first group of the last match. The lines of stderr count as later than those of stdout. A match before
    /// a dropped part of stderr does not count, as it may not be the last.
    pub(super) fn last_group(&self, printed: &Printed) -> Option<String> {
        let in_line = |line: &str| Some(self.0.captures_iter(line).last()?.get(1)?.as_str().to_owned());
        let in_stream = |stream: &[u8]| text::decode(stream).lines().rev().find_map(in_line);
        in_stream(printed.end_of_stderr())
            .or_else(|| printed.stderr_cut.is_none().then(|| in_stream(&printed.stdout))?)
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0.as_str())
    }
}
