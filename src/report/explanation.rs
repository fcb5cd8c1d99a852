//! Why a case was not AC, in the same words for every format.

use std::fmt;

use anstyle::{AnsiColor, Style};

use super::cells::verdict_style;
use crate::base::cause::Cause;
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::results::CaseResult;

const LABEL: Style = AnsiColor::Cyan.on_default().bold();
const QUIET: Style = Style::new().dimmed();

pub const AFTER_VERDICT: &str = "the program stopped with an error after the rejected output; that is not the cause";
/// What runtimes report when the judge has gone, and the program goes on reading or writing.
const ERRORS_OF_CLOSED_PIPES: [&str; 5] = ["EOFError", "BrokenPipe", "Broken pipe", "NoSuchElementException", "EPIPE"];

/// Whether the program's stderr has an error that is not the cause, because the output that the judge rejected came
/// before it. Most often the error only follows from the judge's leaving.
pub fn has_crashed_after_verdict(case: &CaseResult) -> bool {
    let Some(explanation) = &case.explanation else { return false };
    let is_rejected = matches!(case.verdict, Verdict::Wa | Verdict::Pe) && explanation.cause != Cause::ExitedEarly;
    let is_error = |line: &String| ERRORS_OF_CLOSED_PIPES.iter().any(|error| line.contains(error));
    is_rejected && (explanation.crash.is_some() || explanation.stderr.iter().any(is_error))
}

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
        let ending =
            if has_crashed_after_verdict(self.0) { ("note", &AFTER_VERDICT.into()) } else { ("crash", &crash) };
        let again = if self.0.lacks_program() { &String::new() } else { &explanation.again };
        for (label, text) in [ending, ("hint", &explanation.hint), ("again", again)] {
            if !text.is_empty() {
                write!(formatter, "\n  {LABEL}{label}:{LABEL:#} {}", escaped(text))?;
            }
        }
        Ok(())
    }
}
