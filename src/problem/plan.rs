//! A loaded problem, and the cases of it that a command plays.

use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexSet;

use super::assignment::Assignment;
use super::{Loading, Package, PackageProblem, Problem, Seed};
use crate::base::error::{Result, bail, ensure};
use crate::base::text::excerpt;
use crate::games::{ROUNDS, Rounds};
use crate::problem::spec::Spec;
use crate::problem::spec::keys::{self, CASES, MAX_CASES, SEED};
use crate::results::Settings;
use crate::scoring::Group;

pub const DEFAULT_SEED: u64 = 1;

pub struct Plan {
    pub spec: Spec,
    pub problem: Box<dyn Problem>,
    pub seed: u64,
    pub cases: Vec<String>,
    /// The package from which `problem` was made, if there is one. It is kept so that the time limit can be changed.
    pub package: Option<Arc<Package>>,
}

impl Plan {
    /// Loads and checks all input. `default_seed` is used if the spec has none, and `default_cases` maps a problem's
    /// own number of cases to the command's.
    pub fn new(spec: Spec, default_seed: u64, default_cases: fn(usize) -> usize) -> Result<Self> {
        if let Some(path) = &spec.package {
            let taken = [keys::OF_LIMITS, &[SEED.definition]].concat();
            if let Some(misplaced) = spec.command_line.iter().find(|given| !given.is_among(&taken)) {
                return Err(misplaced.error(format!("{} cannot be used with a package", misplaced.label())));
            }
            return Self::of_package(Package::open(path, &spec.languages)?.into(), spec);
        }
        let (parts, seed) = (spec.resolved()?, spec.top_level().get(&SEED)?.unwrap_or(default_seed));
        let loading = Loading { seed: Seed { given: seed, dealing: seed }, languages: &spec.languages, default_cases };
        let mut given_cases = 0;
        for part in &parts {
            given_cases += part.get(&CASES)?.unwrap_or(0);
            part.using(&CASES, || {
                ensure!(given_cases <= MAX_CASES, "the parts together are over the limit of {MAX_CASES} cases");
                Ok(())
            })?;
        }
        let problem: Box<dyn Problem> = if spec.parts.is_empty() {
            super::load(&parts[0], loading)?
        } else {
            Box::new(Assignment::new(&parts, loading)?)
        };
        Ok(Self { cases: problem.cases(), spec, problem, seed, package: None })
    }

    /// A plan with all cases of a package that is already open.
    pub fn of_package(package: Arc<Package>, spec: Spec) -> Result<Self> {
        let problem = Box::new(PackageProblem::new(package.clone(), &spec)?);
        Ok(Self { cases: problem.cases(), spec, problem, seed: DEFAULT_SEED, package: Some(package) })
    }

    /// Replaces the time limit of a package. Any other problem stays as it is.
    pub fn set_package_time_limit(&mut self, limit: Duration) -> Result<()> {
        if let Some(package) = &self.package {
            self.problem = Box::new(PackageProblem::new(package.clone(), &self.spec)?.with_time_limit(limit));
        }
        Ok(())
    }

    /// Keeps only the named cases and groups, in the problem's order. If `names` is empty, all are kept.
    pub fn select(&mut self, names: &[String]) -> Result<()> {
        if names.is_empty() {
            return Ok(());
        }
        let mut chosen = IndexSet::new();
        for name in names {
            let group = name.trim_end_matches('/');
            let mut members =
                self.cases.iter().filter(|case| !group.is_empty() && Group::is_within(case, group)).peekable();
            if self.problem.has_case(name) {
                chosen.insert(name.clone());
            } else if members.peek().is_some() {
                chosen.extend(members.cloned());
            } else {
                self.package.as_deref().map(Package::ensure_complete).transpose()?;
                bail!("there is no case \"{}\": {}", excerpt(name), self.known_names());
            }
        }
        self.cases.retain(|case| chosen.swap_remove(case));
        // The names that are left are of cases that are not dealt by default, such as case 500.
        chosen.sort_by_cached_key(|case| (case.len(), case.clone()));
        self.cases.extend(chosen);
        Ok(())
    }

    fn known_names(&self) -> String {
        let range = format!("they run from {} to {}", self.cases[0], self.cases[self.cases.len() - 1]);
        let groups: Vec<String> = self.problem.scoring().groups.into_iter().map(|group| group.name).collect();
        if groups.is_empty() { range } else { format!("{range}, and the parts are {}", groups.join(", ")) }
    }

    pub fn settings(&self) -> Result<Settings> {
        let mut settings = self.problem.settings()?;
        if !self.spec.languages.is_empty() {
            let table = serde_json::to_value(&self.spec.languages).map(|mut table| {
                table.sort_all_objects();
                table.to_string()
            });
            settings.set_content("the table of languages", table.expect("TOML is plain data"));
        }
        Ok(settings)
    }

    /// Returns a plan with the same case names, in which every part is dealt from this seed.
    pub fn dealt_from(&self, seed: u64) -> Result<Self> {
        let mut spec = self.spec.clone();
        spec.command_line.set(&SEED, seed);
        Ok(Self { cases: self.cases.clone(), ..Self::new(spec, seed, |cases| cases)? })
    }

    /// Refuses `--rounds all` for grading, because a solver could score well there without playing well.
    pub fn ensure_markable(&self) -> Result<()> {
        let parts = if self.spec.package.is_some() { Vec::new() } else { self.spec.resolved()? };
        for part in parts {
            if let (Some(Rounds::All), Some(given)) = (part.get(&ROUNDS)?, part.given(&ROUNDS)) {
                let cause = "each word is the secret once, so a solver can rule out the earlier secrets";
                let label = given.label();
                return Err(given.error(format!("{label} cannot be \"all\" for marks: {cause}; give a number")));
            }
        }
        Ok(())
    }
}
