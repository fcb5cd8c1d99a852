//! The tests and groups of a `legacy` package: each folder is a group, which inherits its parent's `testdata.yaml`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::groups;
use super::metadata::{Metadata, OldOnReject};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{escaped, excerpt, shown_path};
use crate::play::{CaseScoring, TestSetup};
use crate::problem::package::PackageTest;
use crate::problem::package::files::{DataFolder, Item, yaml};
use crate::scoring::{Aggregation, Group, ScoreRule, VerdictRule};

pub const SETTINGS: &str = "testdata.yaml";

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LegacyGroupKeys {
    on_reject: Option<OnReject>,
    grading: Option<GraderChoice>,
    grader_flags: Option<String>,
    output_validator_flags: Option<String>,
    accept_score: Option<f64>,
    reject_score: Option<f64>,
    range: Option<String>,
    input_validator_flags: IgnoredAny,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum OnReject {
    Break,
    Continue,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum GraderChoice {
    Default,
    Custom,
}

struct Reader<'a> {
    root: &'a Path,
    metadata: &'a Metadata,
    data: DataFolder,
    tests: Vec<PackageTest>,
}

pub fn read(root: &Path, metadata: &Metadata) -> Result<(Vec<PackageTest>, Group)> {
    let mut reader = Reader { root, metadata, data: DataFolder::new(root), tests: Vec::new() };
    let group = reader.group("", &LegacyGroupKeys::default())?;
    Ok((reader.tests, group))
}

impl Reader<'_> {
    fn group(&mut self, name: &str, parent: &LegacyGroupKeys) -> Result<Group> {
        let is_root = name.is_empty();
        let file = if is_root { format!("data/{SETTINGS}") } else { format!("data/{name}/{SETTINGS}") };
        let unread = Path::new(&file).with_file_name(groups::SETTINGS);
        ensure!(
            self.root.join(&file).exists() || !self.root.join(&unread).exists(),
            "{}: this version reads only a {SETTINGS}; check `problem_format_version`",
            shown_path(&unread)
        );
        let settings = yaml::<LegacyGroupKeys>(self.root, &file, &BTreeMap::new())?;
        let settings = settings.inheriting(parent.clone()).overridden_by(self.metadata, is_root);
        let mut aggregation = settings.aggregation(self.metadata, is_root).with_context(|| escaped(&file))?;
        let items = match is_root {
            true => ["sample", "secret"].map(|name| Item::Folder(name.into())).into(),
            false => self.data.items(name)?,
        };
        let (mut groups, mut max_scores) = (Vec::new(), Vec::new());
        for item in items {
            match item {
                Item::Test(name) => {
                    self.tests.push(self.test(&name, &settings));
                    max_scores.push(self.accept_score(&settings));
                }
                Item::Folder(name) => {
                    let before = self.tests.len();
                    let group = self.group(&name, &settings)?;
                    if self.tests.len() > before {
                        max_scores.push(group.aggregation().and_then(|inner| inner.max_score));
                        groups.push(group);
                    }
                }
            }
        }
        if self.metadata.is_scoring() && !self.metadata.minimizes() && settings.range.is_none() {
            aggregation.max_score = implied_max_score(&aggregation, max_scores);
        }
        // The samples are often left out of the score, so what they earn does not matter.
        aggregation.enforces_max_score = settings.range.is_some() && !Group::is_within(name, "sample");
        Ok(aggregation.of(escaped(name), groups))
    }

    /// The score of an accepted test, or `None` if the validator must give every score.
    fn accept_score(&self, settings: &LegacyGroupKeys) -> Option<f64> {
        (!self.metadata.requires_score()).then(|| settings.accept_score.unwrap_or(1.0))
    }

    fn test(&self, name: &str, settings: &LegacyGroupKeys) -> PackageTest {
        let flags = self.metadata.validator_flags.iter().chain(&settings.output_validator_flags);
        let scoring = match self.metadata.is_scoring() {
            true => CaseScoring::Open(self.accept_score(settings)),
            false => CaseScoring::Fixed(CaseScoring::FULL),
        };
        PackageTest {
            name: escaped(name),
            // This version has no `full_feedback`.
            is_public: Group::is_within(name, "sample"),
            input: self.data.input(name),
            answer: self.data.of_test(name, "ans"),
            setup: TestSetup {
                interactor_arguments: flags.flat_map(|flags| flags.split_whitespace()).map(Into::into).collect(),
                checker_arguments: Vec::new(),
                contestant_arguments: Vec::new(),
                files: self.data.of_test(name, "files"),
                scoring,
            },
        }
    }
}

impl LegacyGroupKeys {
    fn inheriting(self, parent: Self) -> Self {
        Self {
            on_reject: self.on_reject.or(parent.on_reject),
            grading: self.grading.or(parent.grading),
            grader_flags: self.grader_flags.or(parent.grader_flags),
            output_validator_flags: self.output_validator_flags.or(parent.output_validator_flags),
            accept_score: self.accept_score.or(parent.accept_score),
            reject_score: self.reject_score.or(parent.reject_score),
            // `range` is not inherited: a parent's range only bounds the score, and does not say what this group can
            // reach.
            ..self
        }
    }

    /// Applies the older keys of `problem.yaml`. Their range is that of the whole problem.
    fn overridden_by(self, Metadata { grading, .. }: &Metadata, is_root: bool) -> Self {
        Self {
            accept_score: grading.accept_score.or(self.accept_score),
            reject_score: grading.reject_score.or(self.reject_score),
            range: grading.range.clone().filter(|_| is_root).or(self.range),
            on_reject: match grading.on_reject {
                Some(OldOnReject::FirstError) => Some(OnReject::Break),
                Some(OldOnReject::Grade) => Some(OnReject::Continue),
                Some(OldOnReject::WorstError) | None => self.on_reject,
            },
            ..self
        }
    }

    fn aggregation(&self, metadata: &Metadata, is_root: bool) -> Result<Aggregation> {
        let flags = self.grader_flags.iter().flat_map(|flags| flags.split_whitespace());
        let mut aggregation = Aggregation {
            verdict: VerdictRule::WorstError,
            // An inner group passes its score on, since its parent may accept it all the same.
            is_zero_if_rejected: is_root,
            stops_early: self.on_reject != Some(OnReject::Continue),
            ..Aggregation::new(ScoreRule::Sum, None)
        };
        let has_scores = self.accept_score.is_some() || self.range.is_some();
        ensure!(!(has_scores && metadata.is_assumed), "it gives scores, so the package needs a problem.yaml");
        let mut scores = self.accept_score.iter().chain(&self.reject_score);
        ensure!(
            scores.all(|score| score.abs() < CaseScoring::LIMIT),
            "`accept_score` and `reject_score` must be finite"
        );
        if self.grading == Some(GraderChoice::Custom) {
            aggregation.grader = Some(flags.map(Into::into).collect());
        } else {
            for flag in flags {
                apply_flag(&mut aggregation, flag, is_root)?;
            }
        }
        if metadata.is_scoring() {
            aggregation.max_score = Some(self.end_of_range()?).filter(|most| most.is_finite() && !metadata.minimizes());
            aggregation.reject_score = self.reject_score.unwrap_or_default();
        } else {
            (aggregation.score, aggregation.max_score) = (ScoreRule::AllOrNothing, Some(CaseScoring::FULL));
        }
        Ok(aggregation)
    }

    fn end_of_range(&self) -> Result<f64> {
        let written = self.range.as_deref().unwrap_or("-inf +inf");
        match written.split_whitespace().map(str::parse::<f64>).collect::<Vec<_>>()[..] {
            [Ok(least), Ok(most)] if least <= most => Ok(most),
            _ => bail!("`range`: expected the least and the greatest score, not \"{}\"", excerpt(written)),
        }
    }
}

/// The score of a group whose members all have their own greatest scores, if those are known.
fn implied_max_score(aggregation: &Aggregation, members: Vec<Option<f64>>) -> Option<f64> {
    // Only the root ignores the sample. Its last member is `secret`, and `sample` comes before that if it has tests.
    let ignored = if aggregation.ignores_sample { members.len().saturating_sub(1) } else { 0 };
    let members: Vec<f64> = members.into_iter().skip(ignored).collect::<Option<_>>()?;
    aggregation.grader.is_none().then(|| aggregation.score.apply(&members))
}

/// A flag of the format's default grader.
fn apply_flag(aggregation: &mut Aggregation, flag: &str, is_root: bool) -> Result<()> {
    match flag {
        "worst_error" | "no_errors" => aggregation.verdict = VerdictRule::WorstError,
        "first_error" => aggregation.verdict = VerdictRule::FirstError,
        "always_accept" => aggregation.verdict = VerdictRule::AlwaysAccept,
        "accept_if_any_accepted" => aggregation.accepts_if_any = true,
        "sum" => aggregation.score = ScoreRule::Sum,
        "avg" => aggregation.score = ScoreRule::Mean,
        "min" => aggregation.score = ScoreRule::Min,
        "max" => aggregation.score = ScoreRule::Max,
        // Inner groups may inherit this flag, but only the root has a sample to ignore.
        "ignore_sample" => aggregation.ignores_sample = is_root,
        _ => bail!("`grader_flags`: the default grader has no flag `{}`", excerpt(flag)),
    }
    Ok(())
}
