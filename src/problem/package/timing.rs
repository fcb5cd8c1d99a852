//! How a package's time limit relates to the times of its example submissions.

use std::path::Path;
use std::time::Duration;

use super::label::ExampleSubmission;
use super::snapshot::Snapshot;
use super::{NOT_FOR_JUDGES, Package};
use crate::base::error::Result;
use crate::build::{Builder, LanguageTable};

/// Raise it when the same package would get another limit than it did.
const CACHE_VERSION: &str = "time limit 1";

#[derive(Clone, Copy, Default)]
pub struct TimeRule {
    /// The limit is at least this many times the slowest case that must be in time.
    pub multiplier: f64,
    /// A submission that must be too slow takes at least this many times the limit.
    pub margin: f64,
    pub resolution: Duration,
}

impl TimeRule {
    pub fn limit(self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.multiplier / self.resolution.as_secs_f64()).ceil();
        self.resolution.saturating_mul(steps.max(1.0) as u32)
    }
}

impl Package {
    /// The cache's key for the time limit that these submissions give. Work on any other submission does not change it.
    pub fn time_limit_key(&self, timed: &[&ExampleSubmission], languages: &LanguageTable) -> Result<String> {
        let mut files = Snapshot::default();
        files.add(Path::new("package"), &self.root, &NOT_FOR_JUDGES.map(|folder| self.root.join(folder)))?;
        if self.tests_root != self.root {
            files.add(Path::new("tests"), &self.tests_root, &[])?;
        }
        for one in timed {
            files.add(&Path::new("submissions").join(&one.name), &one.path, &[])?;
        }
        let builder = Builder::new(languages)?.including(Some(&self.included));
        let tools = builder.tools_stamp(&Vec::from_iter(timed.iter().map(|one| &*one.path)))?;
        let rules = Vec::from_iter(timed.iter().map(|one| (&one.fast_on, &one.entry, &one.language)));
        files.digest(&serde_json::json!([CACHE_VERSION, languages, tools, rules]).to_string())
    }
}
