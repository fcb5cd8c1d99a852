//! `problem.yaml`, and DOMjudge's files for the time limit.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::path::Path;
use std::time::Duration;

use serde::de::IgnoredAny;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::MANIFEST;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{self, MIB};
use crate::play::PackageRules;
use crate::problem::package::files::{OneOrMore, yaml};
use crate::problem::package::{PackageLimits, TimeRule};

const DEFAULT_MEMORY_MIB: u64 = 2048;
const DEFAULT_PASSES: usize = 2;
const MAX_SECONDS: f64 = 86_400.0;
const MAX_FACTOR: f64 = 10_000.0;
const DOMJUDGE_SETTINGS: &str = "domjudge-problem.ini";
const DOMJUDGE_TIME_LIMIT: &str = ".timelimit";

#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
pub enum Version {
    #[default]
    #[serde(rename = "legacy", alias = "legacy-icpc")]
    Legacy,
    /// The draft that was later published as `2025-09`.
    #[serde(rename = "2023-07-draft", alias = "2023-07", alias = "2025-09-draft")]
    Draft,
    #[serde(rename = "2025-09")]
    September2025,
}

/// Keys that do not bear on judging are listed too, since an unknown key is refused.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Metadata {
    #[serde(rename = "problem_format_version")]
    pub version: Version,
    #[serde(rename = "type")]
    types: Option<OneOrMore<String>>,
    validation: Option<String>,
    pub validator_flags: Option<String>,
    #[serde(deserialize_with = "or_default")]
    limits: LimitKeys,
    #[serde(alias = "scoring", deserialize_with = "or_default")]
    pub grading: ScoringKeys,
    languages: Option<OneOrMore<String>>,
    #[serde(deserialize_with = "or_default")]
    constants: BTreeMap<String, Value>,
    /// Whether there is no `problem.yaml`.
    #[serde(skip)]
    pub is_assumed: bool,
    allow_file_writing: IgnoredAny,
    author: IgnoredAny,
    credits: IgnoredAny,
    embargo_until: IgnoredAny,
    keywords: IgnoredAny,
    license: IgnoredAny,
    name: IgnoredAny,
    rights_owner: IgnoredAny,
    source: IgnoredAny,
    source_url: IgnoredAny,
    uuid: IgnoredAny,
    #[serde(rename = "version")]
    revision: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct LimitKeys {
    time_limit: Option<f64>,
    time_resolution: Option<f64>,
    time_multiplier: Option<f64>,
    time_safety_margin: Option<f64>,
    #[serde(deserialize_with = "or_default")]
    time_multipliers: TimeMultipliers,
    memory: Option<NonZeroU32>,
    output: Option<NonZeroU32>,
    code: Option<NonZeroU32>,
    validation_time: Option<f64>,
    validation_memory: Option<NonZeroU32>,
    validation_passes: Option<usize>,
    compilation_memory: IgnoredAny,
    compilation_time: IgnoredAny,
    validation_output: IgnoredAny,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TimeMultipliers {
    ac_to_time_limit: Option<f64>,
    time_limit_to_tle: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ScoringKeys {
    objective: Objective,
    show_test_data_groups: IgnoredAny,
    // These four are older than `testdata.yaml`. As in problemtools, they override it.
    pub accept_score: Option<f64>,
    pub reject_score: Option<f64>,
    pub range: Option<String>,
    pub on_reject: Option<OldOnReject>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OldOnReject {
    FirstError,
    WorstError,
    Grade,
}

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Objective {
    #[default]
    Max,
    Min,
}

/// Reads null as the default, because YAML gives null for a table whose keys are all commented out.
fn or_default<'de, D: Deserializer<'de>, Table: Deserialize<'de> + Default>(from: D) -> Result<Table, D::Error> {
    Ok(Option::deserialize(from)?.unwrap_or_default())
}

impl Metadata {
    /// A package without a manifest is taken for an interactive pass-fail problem.
    pub fn read(root: &Path) -> Result<Self> {
        if !root.join(MANIFEST).exists() {
            return Ok(Self { validation: Some("custom interactive".into()), is_assumed: true, ..Self::default() });
        }
        let metadata: Self = yaml(root, MANIFEST, &BTreeMap::new())?;
        for (key, word) in metadata.traits() {
            let known: &[_] = match key {
                "type" => &["pass-fail", "scoring", "interactive", "multi-pass"],
                _ => &["default", "custom", "score", "interactive", "multi-pass"],
            };
            ensure!(known.contains(&word), "{MANIFEST}: `{key}`: `{}` is not supported", text::excerpt(word));
        }
        if !metadata.is("interactive") {
            let key = if metadata.version == Version::Legacy { "validation" } else { "type" };
            bail!("{MANIFEST}: `{key}` does not say `interactive`, and only interactive problems can be judged");
        }
        Ok(metadata)
    }

    /// The words of `type` and `validation`, each after its key. DOMjudge reads both keys in any version.
    fn traits(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let types = self.types.iter().flat_map(OneOrMore::all).flat_map(|words| words.split_whitespace());
        let validation = self.validation.iter().flat_map(|words| words.split_whitespace());
        types.map(|word| ("type", word)).chain(validation.map(|word| ("validation", word)))
    }

    fn is(&self, wanted: &str) -> bool {
        self.traits().any(|(_, word)| word == wanted)
    }

    pub fn is_scoring(&self) -> bool {
        self.is("scoring")
    }

    /// Whether the validator must give each accepted case a score.
    pub fn requires_score(&self) -> bool {
        self.is("score")
    }

    pub fn minimizes(&self) -> bool {
        self.is_scoring() && self.grading.objective == Objective::Min
    }

    /// The languages that a submission may use, or `None` if all are allowed.
    pub fn languages(&self) -> Option<Vec<String>> {
        let words = self.languages.as_ref()?.all().iter().flat_map(|words| words.split_whitespace());
        Some(words.map(str::to_owned).collect::<Vec<_>>()).filter(|codes| codes != &["all"])
    }

    pub fn max_code_size(&self) -> Option<u64> {
        self.limits.code.map(|kib| u64::from(kib.get()) * 1024)
    }

    /// The text for each `name` and `name.variant`.
    pub fn constants(&self) -> BTreeMap<String, String> {
        let written = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let mut constants = BTreeMap::new();
        for (name, constant) in &self.constants {
            let value = written(constant.get("value").unwrap_or(constant));
            constants.extend([(name.clone(), value.clone()), (format!("{name}.value"), value)]);
            let variants = constant.as_object().into_iter().flatten();
            constants.extend(variants.map(|(variant, value)| (format!("{name}.{variant}"), written(value))));
        }
        constants
    }

    pub fn limits(&self, root: &Path) -> Result<PackageLimits> {
        let limits = &self.limits;
        let time = |key, value: Option<f64>| {
            value.map(duration).transpose().with_context(|| format!("{MANIFEST}: `limits.{key}`"))
        };
        let mib = |value: Option<NonZeroU32>| value.map(|mib| u64::from(mib.get()));
        let factor = |keys: [(&str, Option<f64>); 2], usual: f64| {
            let Some((key, factor)) = keys.into_iter().find_map(|(key, value)| Some((key, value?))) else {
                return Ok(usual);
            };
            ensure!(
                factor > 0.0 && factor <= MAX_FACTOR,
                "{MANIFEST}: `limits.{key}`: expected a number above 0, up to {MAX_FACTOR}"
            );
            Ok(factor)
        };
        let (usual_multiplier, usual_margin) = if self.version == Version::Legacy { (5.0, 2.0) } else { (2.0, 1.5) };
        let TimeMultipliers { ac_to_time_limit, time_limit_to_tle } = limits.time_multipliers;
        let keys =
            [("time_multipliers.ac_to_time_limit", ac_to_time_limit), ("time_multiplier", limits.time_multiplier)];
        let multiplier = factor(keys, usual_multiplier)?;
        let keys = [
            ("time_multipliers.time_limit_to_tle", time_limit_to_tle),
            ("time_safety_margin", limits.time_safety_margin),
        ];
        let margin = factor(keys, usual_margin)?;
        let stated_time = time("time_limit", limits.time_limit)?;
        let domjudge_time = if stated_time.is_none() { domjudge_time_limit(root)? } else { None };
        Ok(PackageLimits {
            time: stated_time.or(domjudge_time),
            is_time_from_domjudge: domjudge_time.is_some(),
            time_rule: TimeRule {
                multiplier,
                margin,
                resolution: time("time_resolution", limits.time_resolution)?.unwrap_or(Duration::from_secs(1)),
            },
            memory_kib: Some(mib(limits.memory).unwrap_or(DEFAULT_MEMORY_MIB) * 1024),
            rules: PackageRules {
                output_bytes: mib(limits.output).map(|mib| mib * MIB),
                judge_time: time("validation_time", limits.validation_time)?,
                judge_memory_kib: mib(limits.validation_memory).map(|mib| mib * 1024),
                passes: self.is("multi-pass").then(|| limits.validation_passes.unwrap_or(DEFAULT_PASSES)),
                discards_output: false,
            },
        })
    }
}

fn domjudge_time_limit(root: &Path) -> Result<Option<Duration>> {
    let content = |name| match root.join(name) {
        file if file.exists() => text::read_at_most(&file, MIB).map(|bytes| text::decode(&bytes).into_owned()),
        _ => Ok(String::new()),
    };
    let settings = content(DOMJUDGE_SETTINGS)?;
    let mut pairs = settings.lines().filter_map(|line| line.split([';', '#']).next()?.split_once('='));
    let (file, written) = match pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case("timelimit")) {
        Some((_, value)) => (DOMJUDGE_SETTINGS, value.to_owned()),
        None => (DOMJUDGE_TIME_LIMIT, content(DOMJUDGE_TIME_LIMIT)?),
    };
    let written = written.trim().trim_matches(['"', '\'']);
    if written.is_empty() {
        return Ok(None);
    }
    let seconds = written.parse().ok().with_context(|| format!("\"{}\" is no time limit", text::excerpt(written)));
    seconds.and_then(duration).map(Some).context(file)
}

fn duration(seconds: f64) -> Result<Duration> {
    ensure!((0.001..=MAX_SECONDS).contains(&seconds), "expected 0.001 to {MAX_SECONDS} seconds, not {seconds}");
    Ok(Duration::from_secs_f64(seconds))
}
