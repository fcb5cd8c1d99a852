//! The texts and data from which a game's problem statement is made, for exported packages and handouts.

use super::Setup;

pub struct Statement {
    pub title: &'static str,
    /// In LaTeX: the task, and the game's own lines of the protocol. `@size@` stands for the greatest size of a case.
    pub text: &'static str,
    /// In LaTeX: the score of a case.
    pub scoring: &'static str,
    /// The size of a case, such as its longest word or the side of its board, for the bounds in the statement.
    pub size: fn(&Setup) -> usize,
    /// The keys of a setup that hold rules. The sample case copies their values from the real cases.
    pub rule_keys: &'static [&'static str],
    /// The file name and source of a solver that is accepted.
    pub solver: (&'static str, &'static str),
    /// The sample's dictionary, if the game has one.
    pub sample_words: &'static [&'static str],
    /// The rest of the sample's setup.
    pub sample_rounds: &'static [(&'static str, &'static str)],
}

/// The scoring of the games that use [`super::share`].
pub const SHARE_SCORING: &str = "\
A round earns its points less its misses, but not below 0, as a share of the points available.
With no points available, the share is 1 without a miss and 0 with one.
The score of a test case is 100 times the mean share.";
