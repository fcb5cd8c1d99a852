//! The tests and groups of a `2025-09` package: `sample`, `secret`, and its folders that hold a `test_group.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::legacy_groups;
use super::metadata::Metadata;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{escaped, excerpt};
use crate::play::{CaseScoring, TestSetup};
use crate::problem::package::PackageTest;
use crate::problem::package::files::{DataFolder, Item, OneOrMore, yaml};
use crate::scoring::{Aggregation, Group, ScoreRule};

pub const SETTINGS: &str = "test_group.yaml";
const DEFAULT_MAX_SCORE: f64 = 100.0;

/// What a YAML file says about a group, or about one test.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct GroupKeys {
    max_score: Option<MaxScore>,
    score_aggregation: Option<ScoreAggregation>,
    require_pass: Option<OneOrMore<String>>,
    args: Option<Vec<String>>,
    output_validator_args: Option<Vec<String>>,
    full_feedback: Option<bool>,
    description: IgnoredAny,
    hint: IgnoredAny,
    input_validator_args: IgnoredAny,
    input_visualizer_args: IgnoredAny,
    output_visualizer_args: IgnoredAny,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`max_score`: expected a number or `unbounded`")]
enum MaxScore {
    Points(f64),
    Word(String),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum ScoreAggregation {
    PassFail,
    Sum,
    Min,
}

struct Reader<'a> {
    root: &'a Path,
    is_scoring: bool,
    constants: BTreeMap<String, String>,
    data: DataFolder,
    tests: Vec<PackageTest>,
    /// The groups that have been read, which later ones may require.
    earlier: Vec<String>,
}

pub fn read(root: &Path, metadata: &Metadata) -> Result<(Vec<PackageTest>, Group)> {
    let mut reader = Reader {
        root,
        is_scoring: metadata.is_scoring(),
        constants: metadata.constants(),
        data: DataFolder::new(root),
        tests: Vec::new(),
        earlier: Vec::new(),
    };
    reader.refuse_settings_in("", &[SETTINGS, legacy_groups::SETTINGS])?;
    let sample = reader.group("sample", &GroupKeys::default())?;
    let has_sample = !reader.tests.is_empty();
    let secret = reader.group("secret", &GroupKeys::default())?;
    let max_score = secret.aggregation().and_then(|secret| secret.max_score);
    let whole = match metadata.is_scoring() {
        true => Aggregation { ignores_sample: true, ..Aggregation::new(ScoreRule::Sum, max_score) },
        false => Aggregation::new(ScoreRule::AllOrNothing, Some(CaseScoring::FULL)),
    };
    Ok((reader.tests, whole.of(String::new(), has_sample.then_some(sample).into_iter().chain([secret]).collect())))
}

impl Reader<'_> {
    fn group(&mut self, name: &str, parent: &GroupKeys) -> Result<Group> {
        self.refuse_settings_in(name, &[legacy_groups::SETTINGS])?;
        let file = format!("data/{name}/{SETTINGS}");
        let settings = self.settings(&file, parent)?;
        let aggregation = self.aggregation(name, &settings).with_context(|| escaped(&file))?;
        let (mut tests, mut groups) = (Vec::new(), Vec::new());
        for item in self.data.items(name)? {
            match item {
                Item::Folder(folder) if name == "secret" && self.holds(&folder, SETTINGS) => {
                    groups.push(self.group(&folder, &settings)?);
                }
                item => self.collect_tests(item, &mut tests)?,
            }
        }
        if let (Some(test), false) = (tests.first(), groups.is_empty()) {
            bail!("data/secret holds groups, but {} is in no folder with a {SETTINGS}", escaped(test));
        }
        ensure!(!name.contains('/') || !tests.is_empty(), "data/{} holds no *.in file", escaped(name));
        let scoring = match (aggregation.score, aggregation.max_score) {
            (_, Some(points)) if !self.is_scoring || name == "sample" => CaseScoring::Fixed(points),
            (ScoreRule::AllOrNothing, Some(points)) => CaseScoring::PassFail(points),
            (ScoreRule::Sum, Some(points)) => CaseScoring::UpTo(points / tests.len() as f64),
            (_, Some(points)) => CaseScoring::UpTo(points),
            (_, None) => CaseScoring::Open(None),
        };
        for test in tests {
            let own = self.settings(&format!("data/{test}.yaml"), &settings)?;
            self.tests.push(PackageTest {
                name: escaped(&test),
                is_public: name == "sample" || own.full_feedback == Some(true),
                input: self.data.input(&test),
                answer: self.data.of_test(&test, "ans"),
                setup: TestSetup {
                    interactor_arguments: own.output_validator_args.unwrap_or_default(),
                    checker_arguments: Vec::new(),
                    contestant_arguments: own.args.unwrap_or_default(),
                    files: self.data.of_test(&test, "files"),
                    scoring,
                },
            });
        }
        self.earlier.push(name.to_owned());
        Ok(aggregation.of(escaped(name), groups))
    }

    /// Only arguments and `full_feedback` are inherited.
    fn settings(&self, file: &str, parent: &GroupKeys) -> Result<GroupKeys> {
        let own: GroupKeys = yaml(self.root, file, &self.constants)?;
        Ok(GroupKeys {
            args: own.args.or_else(|| parent.args.clone()),
            output_validator_args: own.output_validator_args.or_else(|| parent.output_validator_args.clone()),
            full_feedback: own.full_feedback.or(parent.full_feedback),
            ..own
        })
    }

    fn collect_tests(&mut self, item: Item, tests: &mut Vec<String>) -> Result<()> {
        match item {
            Item::Test(name) => tests.push(name),
            Item::Folder(name) => {
                self.refuse_settings_in(&name, &[SETTINGS, legacy_groups::SETTINGS])?;
                for item in self.data.items(&name)? {
                    self.collect_tests(item, tests)?;
                }
            }
        }
        Ok(())
    }

    fn holds(&self, folder: &str, file: &str) -> bool {
        self.root.join("data").join(folder).join(file).exists()
    }

    fn refuse_settings_in(&self, folder: &str, files: &[&str]) -> Result<()> {
        let Some(file) = files.iter().find(|file| self.holds(folder, file)) else { return Ok(()) };
        let path = escaped(format!("data/{folder}/{file}").replace("//", "/"));
        bail!("{path}: this version reads only a {SETTINGS} in sample, in secret, or one level below secret")
    }

    fn aggregation(&self, name: &str, settings: &GroupKeys) -> Result<Aggregation> {
        let GroupKeys { max_score, score_aggregation, require_pass, .. } = settings;
        if !self.is_scoring || name == "sample" {
            let is_plain = max_score.is_none() && score_aggregation.is_none() && require_pass.is_none();
            ensure!(is_plain, "`max_score`, `score_aggregation` and `require_pass` are for secret data that is scored");
            return Ok(Aggregation::new(
                ScoreRule::AllOrNothing,
                Some(if self.is_scoring { 0.0 } else { CaseScoring::FULL }),
            ));
        }
        let is_secret = name == "secret";
        let max_score = match max_score {
            None => is_secret.then_some(DEFAULT_MAX_SCORE),
            Some(MaxScore::Points(points)) if (0.0..CaseScoring::LIMIT).contains(points) => Some(*points),
            Some(MaxScore::Word(word)) if word == "unbounded" => None,
            Some(_) => bail!("`max_score`: expected a number of at least 0, or `unbounded`"),
        };
        let score = match score_aggregation {
            None if is_secret => ScoreRule::Sum,
            None | Some(ScoreAggregation::PassFail) => ScoreRule::AllOrNothing,
            Some(ScoreAggregation::Sum) => ScoreRule::Sum,
            Some(ScoreAggregation::Min) => ScoreRule::Min,
        };
        ensure!(score != ScoreRule::AllOrNothing || max_score.is_some(), "a pass-fail group needs a `max_score`");
        let required = require_pass.as_ref().map(OneOrMore::all).unwrap_or_default();
        if let Some(unknown) = required.iter().find(|group| !self.earlier.contains(group)) {
            bail!("`require_pass`: no earlier group is named `{}`", excerpt(unknown));
        }
        Ok(Aggregation {
            // The format gives a scored submission no verdict. So a group that sums is accepted if any of its members
            // is.
            accepts_if_any: score == ScoreRule::Sum,
            enforces_max_score: true,
            requires: required.iter().map(escaped).collect(),
            ..Aggregation::new(score, max_score)
        })
    }
}
