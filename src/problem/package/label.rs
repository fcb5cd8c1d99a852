//! What a package expects of its own submissions.

use std::fs::File;
use std::io::Read;
use std::ops::RangeInclusive;
use std::path::PathBuf;

use crate::base::text;
use crate::base::verdict::Verdict::{self, Ac, Ile, Mle, Ole, Pa, Pe, Rte, Tle, Wa};
use crate::build::Builder;
use crate::results::{CaseResult, SubmissionResult};

// Each list holds those of our verdicts that count as one of the Kattis format's four. The first is Kattis's own.
pub const ACCEPTED: &[Verdict] = &[Ac, Pa];
pub const WRONG: &[Verdict] = &[Wa, Pe, Ole];
pub const TOO_SLOW: &[Verdict] = &[Tle, Ile];
pub const CRASHED: &[Verdict] = &[Rte, Mle];

/// How far a score may lie outside a label's range, since labels give scores with few digits.
const SCORE_TOLERANCE: f64 = 1e-6;

#[derive(Clone)]
pub struct ExampleSubmission {
    /// The submission's name in messages, such as `accepted/a.cpp`.
    pub name: String,
    pub path: PathBuf,
    /// The submission's folder or tag, such as `accepted`. If `checks` is empty, the submission counts as unlabelled.
    pub label: String,
    pub checks: Vec<LabelCheck>,
    /// The file that starts it, if the package names one.
    pub entry: Option<String>,
    /// The code of its language, if the package states one.
    pub language: Option<String>,
    /// The cases on which it must be well within the time limit. They set a limit that the package does not state.
    pub fast_on: Vec<CaseScope>,
    /// In each of these scopes, the submission must go well over the time limit on some case.
    pub slow_on: Vec<CaseScope>,
}

/// A glob for some cases or groups. Without one, it is all of them.
#[derive(Clone, Default, PartialEq, serde::Serialize)]
pub struct CaseScope(pub Option<String>);

impl CaseScope {
    pub fn covers(&self, case: &str) -> bool {
        self.0.as_ref().is_none_or(|glob| covers(glob, case))
    }
}

#[derive(Clone)]
pub struct LabelCheck {
    pub scope: CaseScope,
    pub demand: Demand,
}

#[derive(Clone)]
pub enum Demand {
    /// The submission's own verdict is one of these.
    Overall(Vec<Verdict>),
    /// It is accepted, without the full score.
    Partial,
    EveryCase(Vec<Verdict>),
    SomeCase(Vec<Verdict>),
    Score(RangeInclusive<f64>),
    /// Some case's message holds this text.
    Message(String),
}

impl From<Demand> for LabelCheck {
    fn from(demand: Demand) -> Self {
        Self { scope: CaseScope::default(), demand }
    }
}

/// Whether a glob matches a path, or a folder above it.
pub fn covers(glob: &str, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|path| fast_glob::glob_match(glob, path))
}

impl ExampleSubmission {
    /// Makes a submission that has no checks yet.
    pub fn new(label: &str, path: PathBuf) -> Self {
        Self {
            name: text::escaped(format!("{label}/{}", super::file_name(&path))),
            path,
            label: text::escaped(label),
            checks: Vec::new(),
            entry: None,
            language: None,
            fast_on: Vec::new(),
            slow_on: Vec::new(),
        }
    }

    pub fn must_be_fast_on(&self, case: &str) -> bool {
        self.fast_on.iter().any(|scope| scope.covers(case))
    }

    pub fn must_always_be_fast(&self) -> bool {
        self.fast_on.contains(&CaseScope::default())
    }

    fn is_for_python_2(&self) -> bool {
        let mut head = Vec::new();
        let _ = File::open(&self.path).and_then(|file| file.take(100).read_to_end(&mut head));
        let says_so =
            text::decode(&head).lines().next().is_some_and(|it| it.starts_with("#!") && it.contains("python2"));
        self.language.as_ref().map_or(says_so, |language| language == "python2")
    }

    /// Why it cannot be judged against its label here, if it cannot.
    pub(super) fn obstacle(&self, builder: &Builder) -> Option<&'static str> {
        if self.checks.is_empty() {
            Some("it has no label")
        } else if self.is_for_python_2() {
            Some("it is for Python 2")
        } else if builder.lacks_toolchain_for(&self.path) {
            Some("its language is not installed")
        } else {
            (!builder.has_language_for(&self.path)).then_some("the table of languages has none for it")
        }
    }

    /// Describes how the result differs from the label, if it does.
    pub fn mismatch(&self, result: &SubmissionResult) -> Option<String> {
        if let Some(case) = result.cases.iter().find(|case| matches!(case.verdict, Verdict::Je | Verdict::Ce)) {
            let is_expected =
                |check: &LabelCheck| matches!(&check.demand, Demand::Overall(it) if it.contains(&case.verdict));
            return (!self.checks.iter().any(is_expected)).then(|| described(case));
        }
        if result.verdict == Verdict::Je {
            return Some(format!("JE: {}", result.grader_failure.as_deref().unwrap_or("its groups cannot be scored")));
        }
        self.checks.iter().find_map(|check| check.mismatch(result))
    }
}

impl LabelCheck {
    fn mismatch(&self, result: &SubmissionResult) -> Option<String> {
        let is_in_scope = |case: &&CaseResult| self.scope.covers(&case.name);
        let mut cases = result.cases.iter().filter(is_in_scope);
        let of_scope = self.scope.0.as_ref().map(|glob| format!(" of {}", text::excerpt(glob))).unwrap_or_default();
        let overall = || match result.cases.iter().find(|case| case.verdict == result.verdict) {
            Some(case) if !case.verdict.is_scored() => described(case),
            _ => format!("it is {}", result.verdict),
        };
        match &self.demand {
            Demand::Overall(verdicts) => (!verdicts.contains(&result.verdict)).then(overall),
            Demand::Partial if !result.verdict.is_scored() => Some(overall()),
            Demand::Partial => {
                (result.verdict == Ac && result.max_score.is_some()).then(|| "it has the full score".into())
            }
            Demand::EveryCase(verdicts) => cases.find(|case| !verdicts.contains(&case.verdict)).map(described),
            Demand::SomeCase(verdicts) => (!cases.any(|case| verdicts.contains(&case.verdict))).then(|| {
                let names: Vec<_> = verdicts.iter().map(Verdict::to_string).collect();
                format!("no case{of_scope} is {}", names.join(" or "))
            }),
            Demand::Message(text) => (!cases.any(|case| case.message.contains(text)))
                .then(|| format!("no message{of_scope} holds \"{}\"", text::excerpt(text))),
            Demand::Score(range) => {
                let (least, most) = (*range.start(), *range.end());
                let is_outside = |score: &f64| *score < least - SCORE_TOLERANCE || *score > most + SCORE_TOLERANCE;
                let wanted = if least == most { least.to_string() } else { format!("{least} to {most}") };
                let score = self.scores(result).into_iter().find(is_outside)?;
                Some(format!("the score{of_scope} is {score}, not {wanted}"))
            }
        }
    }

    /// The scores of the groups that the scope names. With no scope or `secret`, it is the submission's own score.
    fn scores(&self, result: &SubmissionResult) -> Vec<f64> {
        let Some(glob) = self.scope.0.as_ref().filter(|&glob| glob != "secret") else {
            return Vec::from_iter(result.score);
        };
        let groups = result.groups.iter().filter(|group| fast_glob::glob_match(glob, &group.name));
        groups.map(|group| group.score).collect()
    }
}

fn described(case: &CaseResult) -> String {
    match (case.verdict, &case.message[..]) {
        (Verdict::Ce, message) => format!("CE: {message}"),
        (verdict, "") => format!("{verdict} on {}", case.name),
        (verdict, message) => format!("{verdict} on {}: {message}", case.name),
    }
}
