//! An assignment: a problem whose parts are problems, each worth some points.

use indexmap::IndexMap;
use sha2::{Digest, Sha256};

use super::{Case, JudgeFiles, Loading, Problem, Seed};
use crate::base::error::{Context, Result};
use crate::base::options::Options;
use crate::build::IncludedFiles;
use crate::problem::spec::keys::{ALL_OR_NOTHING, BY_ROUND, FULL_SCORE, HIDDEN, NAME, POINTS, SEED};
use crate::results::Settings;
use crate::scoring::{self, Group, Rule};

/// The game's name in the results of an assignment whose parts play different games.
const MIXED: &str = "mixed";

pub struct Assignment(IndexMap<String, Part>);

struct Part {
    problem: Box<dyn Problem>,
    group: Group,
}

impl Assignment {
    pub(super) fn new(parts: &[Options], loading: Loading) -> Result<Self> {
        let parts = parts.iter().map(|options| Part::new(options, loading).map(|part| (part.group.name.clone(), part)));
        parts.collect::<Result<_>>().map(Self)
    }

    /// Splits a name of the form `PART/CASE`, and returns that part's problem and `CASE`.
    fn locate<'a>(&self, name: &'a str) -> Option<(&dyn Problem, &'a str)> {
        let (part, case) = name.split_once('/')?;
        Some((&*self.0.get(part)?.problem, case))
    }
}

impl Part {
    fn new(options: &Options, loading: Loading) -> Result<Self> {
        let (name, points) = (options.get(&NAME)?.expect("a part has a name"), options.get(&POINTS)?);
        let points = options.using(&NAME, || points.context("this part has no `points`"))?;
        let rule = Rule::Part(part_rule(options, points)?);
        let given = options.get(&SEED)?.unwrap_or(loading.seed.given);
        let problem =
            super::load(options, Loading { seed: Seed { given, dealing: seed_of_part(given, &name) }, ..loading })?;
        let (game, hidden) = (Some(problem.game().into()), options.flag(&HIDDEN)?);
        Ok(Self { group: Group { name, rule, game, hidden, ..problem.scoring() }, problem })
    }
}

/// How a part with these options earns its points.
pub fn part_rule(options: &Options, points: f64) -> Result<scoring::Part> {
    Ok(scoring::Part {
        points,
        full_score: options.get(&FULL_SCORE)?.unwrap_or(scoring::FULL_SCORE),
        all_or_nothing: options.flag(&ALL_OR_NOTHING)?,
        by_round: options.flag(&BY_ROUND)?,
    })
}

/// Each part deals from a seed of its own. Otherwise a public part would give away a hidden one with the same options.
pub fn seed_of_part(seed: u64, part: &str) -> u64 {
    let digest = Sha256::new().chain_update(seed.to_le_bytes()).chain_update(part).finalize();
    u64::from_le_bytes(*digest.first_chunk().expect("a digest has 32 bytes"))
}

impl Problem for Assignment {
    fn game(&self) -> &str {
        let first = self.0[0].problem.game();
        if self.0.values().all(|part| part.problem.game() == first) { first } else { MIXED }
    }

    fn cases(&self) -> Vec<String> {
        let parts = self.0.iter();
        parts
            .flat_map(|(name, part)| part.problem.cases().into_iter().map(move |case| format!("{name}/{case}")))
            .collect()
    }

    fn has_case(&self, name: &str) -> bool {
        self.locate(name).is_some_and(|(part, case)| part.has_case(case))
    }

    fn case(&self, name: &str) -> Case<'_> {
        let (part, case) = self.locate(name).expect("it has the case");
        Case { name: name.into(), ..part.case(case) }
    }

    fn main(&self, case: &str) -> Option<&str> {
        self.locate(case).and_then(|(part, case)| part.main(case))
    }

    fn scoring(&self) -> Group {
        Group { rule: Rule::Sum, groups: self.0.values().map(|part| part.group.clone()).collect(), ..Group::default() }
    }

    /// All parts include the same files, so the first is asked.
    fn included_files(&self) -> Option<&IncludedFiles> {
        self.0[0].problem.included_files()
    }

    fn judge_files(&self) -> Vec<JudgeFiles> {
        self.0.values().flat_map(|part| part.problem.judge_files()).collect()
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        for (name, part) in &self.0 {
            settings.parts.insert(name.clone(), part.problem.settings()?);
        }
        Ok(settings)
    }
}

impl Group {
    /// Finds a part whose answers students could build into their programs: it earns points, it is not hidden, and its
    /// cases are the same for every seed, as with `--board`. Returns the name of the first such part, or an empty name
    /// if the problem has no parts and is itself like that. `settings` are those of the whole problem.
    pub fn fixed_public_part(&self, settings: &Settings) -> Option<&str> {
        if self.is_package() {
            return self.shows_secret_test().then_some("");
        }
        if settings.parts.is_empty() {
            return settings.seed().is_none().then_some("");
        }
        let earns_points = |part: &Self| part.rule.part().is_none_or(|rule| rule.points != 0.0);
        let is_fixed = |part: &Self| settings.parts.get(&part.name).is_some_and(|own| own.seed().is_none());
        self.groups.iter().find(|part| !part.hidden && earns_points(part) && is_fixed(part)).map(|part| &*part.name)
    }

    /// Whether a package lets students see a test that is not a sample, as Kattis's `full_feedback` does.
    fn shows_secret_test(&self) -> bool {
        let is_secret = |name: &str| Self::is_within(name, "secret") || name == "secret";
        (is_secret(&self.name) && !self.hidden)
            || self.shown_cases.iter().any(|case| is_secret(case))
            || self.groups.iter().any(Self::shows_secret_test)
    }
}
