//! Why a case was not AC, in the same words for every format.

use std::fmt;

use anstyle::{AnsiColor, Style};

use super::cells::verdict_style;
use crate::base::text::escaped;
use crate::results::CaseResult;

const LABEL: Style = AnsiColor::Cyan.on_default().bold();
const QUIET: Style = Style::new().dimmed();

/// The first line: `case 5  PE  message`.
pub struct Headline<'a>(pub &'a CaseResult);

/// The headline and all that is known below it.
pub struct Full<'a>(pub &'a CaseResult);

/// [`Full`] without colours.
pub fn plain(case: &CaseResult) -> String {
    anstream::adapter::strip_str(&Full(case).to_string()).to_string()
}

impl fmt::Display for Headline<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let CaseResult { name, verdict, message, .. } = self.0;
        let style = verdict_style(*verdict);
        let gap = if message.is_empty() { "" } else { "  " };
        write!(formatter, "case {}  {style}{verdict}{style:#}{gap}{}", escaped(name), escaped(message))
    }
}

impl fmt::Display for Full<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        Headline(self.0).fmt(formatter)?;
        let Some(explanation) = &self.0.explanation else { return Ok(()) };
        for line in explanation.exchanges.iter().chain(&explanation.details) {
            write!(formatter, "\n  {}", escaped(line))?;
        }
        for line in &explanation.stderr {
            write!(formatter, "\n  {QUIET}stderr:{QUIET:#} {}", escaped(line))?;
        }
        let crash = explanation.crash.as_ref().map(ToString::to_string).unwrap_or_default();
        for (label, text) in [("crash", &crash), ("hint", &explanation.hint), ("again", &explanation.again)] {
            if !text.is_empty() {
                write!(formatter, "\n  {LABEL}{label}:{LABEL:#} {}", escaped(text))?;
            }
        }
        Ok(())
    }
}
