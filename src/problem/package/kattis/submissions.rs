//! The labels of the example submissions: their folders, `submissions.yaml`, and DOMjudge's tag in a source.

use std::path::Path;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::metadata::{Metadata, Version};
use crate::base::error::{Context, Result, bad_input, bail, ensure};
use crate::base::text::{self, excerpt};
use crate::base::verdict::Verdict;
use crate::problem::package::file_name;
use crate::problem::package::files::{OneOrMore, entries, yaml};
use crate::problem::package::label::{
    ACCEPTED, CRASHED, CaseScope, Demand, ExampleSubmission, LabelCheck, TOO_SLOW, WRONG, covers,
};

const SETTINGS: &str = "submissions/submissions.yaml";
const DOMJUDGE_TAGS: [&str; 2] = ["@EXPECTED_RESULTS@:", "@EXPECTED_SCORE@:"];

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum KattisVerdict {
    Ac,
    Wa,
    Tle,
    Rte,
}

/// What is asked of the submissions that a glob matches.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Expectations {
    permitted: Option<Vec<KattisVerdict>>,
    required: Option<Vec<KattisVerdict>>,
    score: Option<OneOrMore<f64>>,
    message: Option<String>,
    use_for_time_limit: Value,
    entrypoint: Option<String>,
    language: Option<String>,
    /// Rules for some of the cases, by their glob, and keys that do not bear on judging.
    #[serde(flatten)]
    rest: IndexMap<String, Value>,
}

pub fn read(root: &Path, metadata: &Metadata) -> Result<Vec<ExampleSubmission>> {
    let rules = if metadata.version == Version::Legacy { IndexMap::new() } else { rules(root, metadata)? };
    let mut all = Vec::new();
    for folder in entries(&root.join("submissions"))? {
        let label = file_name(&folder);
        for path in entries(&folder)? {
            let name = format!("{label}/{}", file_name(&path));
            let mut one = ExampleSubmission::new(&label, path);
            for (glob, rules) in rules.iter().filter(|(glob, _)| covers(glob, &name)) {
                rules.apply(&mut one, None).with_context(|| format!("{SETTINGS}: `{}`", excerpt(glob)))?;
            }
            if one.checks.is_empty() {
                let demand = legacy_demand(&one).with_context(|| format!("submissions/{}", one.name))?;
                one.checks.extend(demand.map(Into::into));
                match &*label {
                    "accepted" => {
                        // A package may accept a submission that fails some tests, but this folder is not for those.
                        one.checks.push(Demand::EveryCase(ACCEPTED.into()).into());
                        one.fast_on.push(CaseScope::default());
                    }
                    "time_limit_exceeded" => one.slow_on.push(CaseScope::default()),
                    _ => {}
                }
            }
            all.push(one);
        }
    }
    Ok(all)
}

/// The rules for the standard folders, with those of `submissions.yaml` overriding them.
fn rules(root: &Path, metadata: &Metadata) -> Result<IndexMap<String, Expectations>> {
    use KattisVerdict::{Ac, Rte, Tle, Wa};
    let mut rules: IndexMap<String, Expectations> = yaml(root, SETTINGS, &metadata.constants())?;
    for (folder, permitted, required) in [
        ("accepted", Some(vec![Ac]), None),
        ("rejected", None, Some(vec![Wa, Tle, Rte])),
        ("wrong_answer", Some(vec![Ac, Wa]), Some(vec![Wa])),
        ("time_limit_exceeded", Some(vec![Ac, Tle]), Some(vec![Tle])),
        ("run_time_error", Some(vec![Ac, Rte]), Some(vec![Rte])),
        ("brute_force", Some(vec![Ac, Tle, Rte]), Some(vec![Tle, Rte])),
    ] {
        let own = rules.entry(folder.into()).or_default();
        (own.permitted, own.required) = (own.permitted.take().or(permitted), own.required.take().or(required));
    }
    Ok(rules)
}

impl Expectations {
    fn apply(&self, submission: &mut ExampleSubmission, scope: Option<&str>) -> Result<()> {
        let score = match self.score.as_ref().map(OneOrMore::all) {
            None => None,
            Some(&[score]) => Some(score..=score),
            Some(&[least, most]) => Some(least..=most),
            Some(_) => bail!("`score`: expected one number or two"),
        };
        let demands = [
            self.permitted.as_deref().map(verdicts).map(Demand::EveryCase),
            self.required.as_deref().map(verdicts).map(Demand::SomeCase),
            score.map(Demand::Score),
            self.message.clone().map(Demand::Message),
            (self.use_for_time_limit == "lower").then(|| Demand::EveryCase([ACCEPTED, WRONG, CRASHED].concat())),
            (self.use_for_time_limit == "upper").then(|| Demand::SomeCase(TOO_SLOW.into())),
        ];
        let cases = CaseScope(scope.map(Into::into));
        let checks = demands.into_iter().flatten().map(|demand| LabelCheck { scope: cases.clone(), demand });
        submission.checks.extend(checks);
        submission.entry = self.entrypoint.clone().or(submission.entry.take());
        submission.language = self.language.clone().or(submission.language.take());
        if self.use_for_time_limit != false {
            let forbids_tle = self.permitted.as_ref().is_some_and(|permitted| !permitted.contains(&KattisVerdict::Tle));
            let requires_tle = self.required.as_deref() == Some(&[KattisVerdict::Tle]);
            submission.fast_on.extend((forbids_tle || self.use_for_time_limit == "lower").then(|| cases.clone()));
            submission.slow_on.extend((requires_tle || self.use_for_time_limit == "upper").then_some(cases));
        }

        let is_scope = |key: &str| !["authors", "model_solution"].contains(&key);
        for (glob, rules) in self.rest.iter().filter(|(key, _)| is_scope(key)) {
            ensure!(scope.is_none() && rules.is_object(), "unknown key `{}`", excerpt(glob));
            let rules = Self::deserialize(rules)
                .map_err(|error| bad_input!("`{}`: {}", excerpt(glob), excerpt(error.to_string())))?;
            rules.apply(submission, Some(glob))?;
        }
        Ok(())
    }
}

fn verdicts(outcomes: &[KattisVerdict]) -> Vec<Verdict> {
    let ours = |outcome: &KattisVerdict| match outcome {
        KattisVerdict::Ac => ACCEPTED,
        KattisVerdict::Wa => WRONG,
        KattisVerdict::Tle => TOO_SLOW,
        KattisVerdict::Rte => CRASHED,
    };
    outcomes.iter().flat_map(ours).copied().collect()
}

/// The folder's name is the verdict. In a folder of another name, DOMjudge's tag may list verdicts or give a score.
fn legacy_demand(submission: &ExampleSubmission) -> Result<Option<Demand>> {
    if submission.label == "partially_accepted" {
        return Ok(Some(Demand::Partial));
    }
    if let Some(verdicts) = named_verdicts(&submission.label) {
        return Ok(Some(Demand::Overall(verdicts.into())));
    }
    if !submission.path.is_file() {
        return Ok(None);
    }
    let source = text::read_input(&submission.path)?;
    let source = text::decode(&source);
    let tagged = DOMJUDGE_TAGS.iter().find_map(|tag| source.split_once(tag)?.1.lines().next());
    let Some(names) = tagged else { return Ok(None) };
    if let Ok(score) = names.trim().parse() {
        return Ok(Some(Demand::Score(score..=score)));
    }
    let mut verdicts = Vec::new();
    for name in names.split(',').filter_map(|name| name.split_whitespace().next()) {
        verdicts.extend(
            named_verdicts(name).with_context(|| format!("its tag expects the unknown verdict `{}`", excerpt(name)))?,
        );
    }
    Ok(Some(Demand::Overall(verdicts)))
}

/// The verdicts that a name of Kattis or of DOMjudge stands for.
fn named_verdicts(name: &str) -> Option<&'static [Verdict]> {
    Some(match &name.to_lowercase().replace('-', "_")[..] {
        "accepted" | "correct" => ACCEPTED,
        "wrong_answer" | "no_output" | "output_limit" => WRONG,
        "time_limit_exceeded" | "timelimit" => TOO_SLOW,
        "run_time_error" | "run_error" => CRASHED,
        "compiler_error" => &[Verdict::Ce],
        _ => return None,
    })
}
