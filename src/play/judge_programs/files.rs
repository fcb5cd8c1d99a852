//! The files that an interactor is given for one test, and those that it leaves.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::{Input, Test};
use crate::base::text;

/// How much of the end of a feedback file is read.
const MAX_FEEDBACK: u64 = 16 << 10;
const WIDTH: usize = 300;
const NEXT_PASS: &str = "nextpass.in";

pub struct Files {
    scratch: PathBuf,
    input: PathBuf,
    /// The path of the test's answer file, or of an empty file if the test has no answer.
    answer: PathBuf,
    has_answer: bool,
    output: PathBuf,
    /// Ends with a slash, since a validator may append a file's name to it.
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
        let input = match &test.input {
            Input::File(path) => path.clone(),
            Input::Text(text) => {
                let path = scratch.join("input");
                fs::write(&path, text)?;
                path
            }
        };
        Ok(Self { scratch: scratch.into(), input, answer, has_answer: test.answer.is_some(), output, feedback })
    }

    pub fn working_folder(&self) -> &Path {
        &self.scratch
    }

    pub fn feedback_folder(&self) -> &Path {
        &self.feedback
    }

    pub fn input(&self) -> &Path {
        &self.input
    }

    pub fn answer(&self) -> &Path {
        &self.answer
    }

    pub fn output(&self) -> &Path {
        &self.output
    }

    /// An empty folder for the files of a wiring. Only packages have several passes, and their wiring needs none.
    pub fn new_wiring_folder(&self) -> io::Result<PathBuf> {
        let folder = self.scratch.join("wiring");
        fs::create_dir(&folder).map(|()| folder)
    }

    pub fn has_output(&self) -> bool {
        self.output.metadata().is_ok_and(|found| found.len() > 0)
    }

    pub fn has_next_pass(&self) -> bool {
        self.feedback.join(NEXT_PASS).is_file()
    }

    /// Makes the validator's `nextpass.in` the input. Its other feedback files stay.
    pub fn begin_next_pass(&mut self) -> io::Result<()> {
        self.input = self.scratch.join("pass.in");
        fs::rename(self.feedback.join(NEXT_PASS), &self.input)
    }

    pub fn kattis_arguments(&self) -> Vec<OsString> {
        [&self.input, &self.answer, &self.feedback].map(OsString::from).into()
    }

    /// The arguments `INPUT OUTPUT [ANSWER]`.
    pub fn testlib_arguments(&self) -> Vec<OsString> {
        let answer = self.has_answer.then_some(&self.answer);
        [&self.input, &self.output].into_iter().chain(answer).map(OsString::from).collect()
    }

    /// The arguments `INPUT OUTPUT ANSWER`. A checker always expects the third, which is an empty file if the test has
    /// no answer.
    pub fn checker_arguments(&self) -> Vec<OsString> {
        [&self.input, &self.output, &self.answer].map(OsString::from).into()
    }

    /// The last lines of a feedback file, safe to show.
    pub fn feedback(&self, name: &str) -> Option<Vec<String>> {
        let path = self.feedback.join(name);
        let length = path.metadata().ok().filter(fs::Metadata::is_file)?.len();
        let (mut file, mut bytes) = (File::open(path).ok()?, Vec::new());
        file.seek(SeekFrom::Start(length.saturating_sub(MAX_FEEDBACK))).ok()?;
        file.take(MAX_FEEDBACK).read_to_end(&mut bytes).ok()?;
        let content = text::decode(&bytes);
        let lines = content.lines().map(str::trim).filter(|line| !line.is_empty());
        Some(lines.map(|line| text::clipped(line.as_bytes(), WIDTH)).collect())
    }
}
