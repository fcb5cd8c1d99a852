//! What keeps a case from being AC: a [`Cause`], with the particulars of that case.

use super::cause::Cause;
use super::error::Error;
use super::text;
use super::verdict::Verdict;

/// Why one case was not AC. Any text in it that a contestant wrote is already escaped. A fault may have the verdict PA,
/// in which case the play was legal and still earns its score.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    pub cause: Cause,
    /// This is the verdict of `cause`. If the cause is unknown, it is the verdict that was stored.
    pub verdict: Verdict,
    /// One line, such as `round 3: found 10 of 12 words`.
    pub message: String,
    /// A few lines on what was missed or rejected.
    pub details: Vec<String>,
    pub hint: String,
    /// Whether the hint is advice on the judge and its options, which students must not see.
    pub is_hint_for_teacher: bool,
}

impl Fault {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self {
            cause,
            verdict: cause.verdict(),
            message: message.into(),
            details: Vec::new(),
            hint: cause.hint().into(),
            is_hint_for_teacher: false,
        }
    }

    /// Makes a fault with an unknown cause, for a case of which only the verdict and the message were stored.
    pub fn of_verdict(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, ..Self::new(Cause::Unknown, message) }
    }

    pub fn of_referee(error: &Error) -> Self {
        Self::new(Cause::RefereeFailed, text::escaped(error.to_string()))
    }

    /// Replaces the cause's usual hint by one that fits this language or this case.
    pub fn with_hint(self, hint: impl Into<String>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Replaces the hint by advice for whoever has set up the judge. Students get the cause's usual hint.
    pub fn advise_teacher(&mut self, advice: impl Into<String>) {
        (self.hint, self.is_hint_for_teacher) = (advice.into(), true);
    }

    pub fn with_advice_for_teacher(mut self, advice: impl Into<String>) -> Self {
        self.advise_teacher(advice);
        self
    }

    pub fn with_details(self, details: Vec<String>) -> Self {
        Self { details, ..self }
    }

    /// Puts a position, such as `round 3`, before the message.
    pub fn at(self, position: &str) -> Self {
        if position.is_empty() { self } else { Self { message: format!("{position}: {}", self.message), ..self } }
    }
}

/// Makes a fault whose message is the cause's title, for when there is nothing more to say about the case.
impl From<Cause> for Fault {
    fn from(cause: Cause) -> Self {
        Self::new(cause, cause.title())
    }
}
