//! The parts of `problem.xml` that bear on judging.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::MANIFEST;
use crate::base::error::{Result, bad_input, ensure};
use crate::base::text::{self, MIB};

const MAX_SIZE: u64 = 16 * MIB;
const MAX_TESTS: usize = 100_000;

#[derive(Deserialize)]
pub struct Manifest {
    pub judging: Judging,
    #[serde(default)]
    pub files: Files,
    #[serde(default)]
    pub assets: Assets,
}

/// An element that holds any number of elements of one kind.
#[derive(Deserialize)]
pub struct List<T> {
    #[serde(rename = "$value", default = "Vec::new")]
    pub items: Vec<T>,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { items: Vec::new() }
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Judging {
    #[serde(rename = "@input-file")]
    pub input_file: String,
    #[serde(rename = "@output-file")]
    pub output_file: String,
    #[serde(rename = "@run-count")]
    pub run_count: Option<usize>,
    #[serde(rename = "@treat-points-from-checker-as-percent")]
    pub points_are_percent: bool,
    #[serde(rename = "testset")]
    pub testsets: Vec<Testset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "kebab-case")]
pub struct Testset {
    #[serde(rename = "@name", default)]
    pub name: String,
    /// In milliseconds.
    pub time_limit: std::num::NonZeroU32,
    /// In bytes.
    pub memory_limit: std::num::NonZeroU64,
    pub test_count: Option<usize>,
    pub input_path_pattern: String,
    pub answer_path_pattern: Option<String>,
    #[serde(default)]
    pub tests: List<Test>,
    #[serde(default)]
    pub groups: List<Group>,
}

#[derive(Clone, Default, Deserialize)]
pub struct Test {
    #[serde(rename = "@sample", default)]
    pub is_sample: bool,
    #[serde(rename = "@cmd")]
    pub command: Option<String>,
    /// The file that the command writes, if it does not print the test.
    #[serde(rename = "@from-file")]
    pub from_file: Option<String>,
    #[serde(rename = "@group")]
    pub group: Option<String>,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
}

#[derive(Deserialize)]
pub struct Group {
    #[serde(rename = "@name")]
    pub name: String,
    #[serde(rename = "@points")]
    pub points: Option<f64>,
    #[serde(rename = "@points-policy", default)]
    pub policy: Policy,
    #[serde(default)]
    pub dependencies: List<Dependency>,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Policy {
    #[default]
    EachTest,
    CompleteGroup,
}

#[derive(Deserialize)]
pub struct Dependency {
    #[serde(rename = "@group")]
    pub group: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Files {
    pub resources: List<Resource>,
    pub executables: List<Asset>,
}

#[derive(Deserialize)]
pub struct Resource {
    /// Present if it is built with solutions of some languages.
    #[serde(rename = "@for-types")]
    pub for_types: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Assets {
    pub interactor: Option<Asset>,
    pub checker: Option<Asset>,
    pub scorer: Option<IgnoredAny>,
    pub solutions: List<Asset>,
}

#[derive(Deserialize)]
pub struct Asset {
    #[serde(rename = "@tag", default)]
    pub tag: String,
    pub source: Source,
}

#[derive(Deserialize)]
pub struct Source {
    #[serde(rename = "@path")]
    pub path: String,
}

impl Testset {
    pub fn count(&self) -> Result<usize> {
        let count = self.test_count.unwrap_or_default().max(self.tests.items.len());
        ensure!((1..=MAX_TESTS).contains(&count), "`<test-count>`: expected 1 to {MAX_TESTS} tests");
        Ok(count)
    }
}

impl Manifest {
    pub fn read(root: &Path) -> Result<Self> {
        let bytes = text::read_at_most(&root.join(MANIFEST), MAX_SIZE)?;
        let xml = text::decode(&bytes);
        let mut reader = quick_xml::de::Deserializer::from_str(&xml);
        Self::deserialize(&mut reader).map_err(|error| {
            let line = text::line_at(&*xml, reader.get_ref().get_ref().buffer_position() as usize);
            bad_input!("{MANIFEST}: line {line}: {}", text::clipped(error.to_string().as_bytes(), 300))
        })
    }
}
