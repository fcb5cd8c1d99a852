//! How Kattis and testlib call an interactor, and what its exit status means.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::Test;
use crate::games::{Scorecard, Shortfall};
use crate::session::Assessment;
use crate::text;
use crate::verdict::{Fault, Verdict};

const FULL_SCORE: f64 = 100.0;
const MAX_FEEDBACK: u64 = 4096;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Convention {
    /// `INPUT ANSWER FEEDBACK_DIR/`; exit 42 accepts and 43 rejects (also DOMjudge)
    Kattis,
    /// `INPUT OUTPUT [ANSWER]`; exit 0 accepts (Codeforces, Polygon)
    Testlib,
}

/// The files that an interactor is given for one test.
pub struct Files {
    input: PathBuf,
    /// An empty file if the test has none.
    answer: PathBuf,
    has_answer: bool,
    output: PathBuf,
    feedback: PathBuf,
}

impl Files {
    pub fn new(test: &Test, scratch: &Path) -> io::Result<Self> {
        let (output, feedback) = (scratch.join("output"), scratch.join("feedback/"));
        let answer = test.answer.clone().unwrap_or_else(|| scratch.join("empty.ans"));
        fs::create_dir(&feedback)?;
        File::create(&output)?;
        if test.answer.is_none() {
            File::create(&answer)?;
        }
        Ok(Self { input: test.input.clone(), answer, has_answer: test.answer.is_some(), output, feedback })
    }

    pub fn testlib_arguments(&self, with_answer: bool) -> Vec<OsString> {
        [&self.input, &self.output].into_iter().chain(with_answer.then_some(&self.answer)).map(OsString::from).collect()
    }

    /// The start of a feedback file, on one line.
    fn feedback(&self, name: &str) -> Option<String> {
        let mut bytes = Vec::new();
        File::open(self.feedback.join(name)).ok()?.take(MAX_FEEDBACK).read_to_end(&mut bytes).ok()?;
        let content = text::decode(&bytes);
        let lines: Vec<&str> = content.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        Some(text::clipped(lines.join(" | ").as_bytes(), 1000))
    }
}

impl Convention {
    pub fn arguments(self, files: &Files) -> Vec<OsString> {
        match self {
            Self::Kattis => [&files.input, &files.answer, &files.feedback].map(OsString::from).into(),
            Self::Testlib => files.testlib_arguments(files.has_answer),
        }
    }

    pub fn accepting(self) -> &'static [i32] {
        match self {
            Self::Kattis => &[42],
            Self::Testlib => &[0, 7],
        }
    }

    /// What an exit status says of the contestant, or how it shows that the interactor failed.
    pub fn ruling(self, code: i32, stderr: &str, files: &Files) -> Result<Assessment, String> {
        let message = match self {
            Self::Kattis => files
                .feedback("judgemessage.txt")
                .or_else(|| files.feedback("teammessage.txt"))
                .unwrap_or_else(|| stderr.into()),
            Self::Testlib => stderr.into(),
        };
        let scored = |score, shortfall| Assessment {
            scorecard: Scorecard { score, shortfall, ..Scorecard::default() },
            remark: message.clone(),
            ..Assessment::default()
        };
        let rejected = |verdict| {
            let message = if message.is_empty() { "rejected without a message" } else { &message };
            Assessment { objection: Some(Fault::new(verdict, message, "")), ..Assessment::default() }
        };
        Ok(match (self, code) {
            (Self::Kattis, 42) => {
                scored(files.feedback("score.txt").map_or(Ok(FULL_SCORE), |score| parse_score(&score))?, None)
            }
            (Self::Testlib, 0) => scored(FULL_SCORE, None),
            (Self::Testlib, 7) => {
                let points = stderr.rsplit(" | ").find_map(|line| line.strip_prefix("points ")).unwrap_or(stderr);
                scored(parse_score(points)?, Some(Shortfall { message: message.clone(), ..Shortfall::default() }))
            }
            (Self::Kattis, 43) | (Self::Testlib, 1) => rejected(Verdict::Wa),
            (Self::Testlib, 2 | 4 | 8) => rejected(Verdict::Pe),
            (Self::Testlib, 3) => return Err("reported a failure of its own".into()),
            (Self::Kattis, _) => return Err(format!("exited with status {code}, not 42 or 43")),
            (Self::Testlib, _) => return Err(format!("exited with the unknown status {code}")),
        })
    }
}

fn parse_score(written: &str) -> Result<f64, String> {
    let score = written.split_whitespace().next().and_then(|score| score.parse::<f64>().ok());
    // Bounded, so that sums of scores stay finite.
    score.filter(|score| score.abs() < 1e100).ok_or_else(|| format!("gave \"{}\" as the score", text::excerpt(written)))
}
