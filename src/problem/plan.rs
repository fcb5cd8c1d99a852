//! A loaded problem, and the cases of it that a command plays.

use indexmap::IndexSet;

use super::assignment::{Assignment, own_seed};
use super::{Case, Loading, PackageProblem, Problem, Seed};
use crate::base::error::{Result, bail, ensure};
use crate::base::options::{Given, Options};
use crate::base::text::excerpt;
use crate::games::{DICT, GameCase, ROUNDS, Rounds, WORDS};
use crate::problem::spec::keys::{CASES, GAME, MAX_CASES, NAME, OF_PARTS, SEED};
use crate::problem::spec::{self, Spec};
use crate::results::{Group, Settings};

pub const DEFAULT_SEED: u64 = 1;
/// The most rounds, and the most words of a dictionary, that a command lists.
const MAX_WRITTEN_VALUES: usize = 50;

pub struct Plan {
    pub spec: Spec,
    pub problem: Box<dyn Problem>,
    pub seed: u64,
    pub cases: Vec<String>,
}

impl Plan {
    /// Loads and checks all input. `default_seed` serves if the spec has none, and `default_cases` maps a problem's
    /// own number of cases to the command's.
    pub fn new(spec: Spec, default_seed: u64, default_cases: fn(usize) -> usize) -> Result<Self> {
        if let Some(path) = &spec.package {
            let problem = Box::new(PackageProblem::load(&spec, path)?);
            return Ok(Self::of(spec, problem));
        }
        let (parts, seed) = (spec.resolved()?, spec.top_level().get(&SEED)?.unwrap_or(default_seed));
        let loading = Loading { seed: Seed { given: seed, dealing: seed }, languages: &spec.languages, default_cases };
        let mut given_cases = 0;
        for part in &parts {
            given_cases += part.get(&CASES)?.unwrap_or(0);
            part.about(&CASES, || {
                ensure!(given_cases <= MAX_CASES, "the parts together are over the limit of {MAX_CASES} cases");
                Ok(())
            })?;
        }
        let problem: Box<dyn Problem> = if spec.parts.is_empty() {
            super::load(&parts[0], loading)?
        } else {
            Box::new(Assignment::new(&parts, loading)?)
        };
        Ok(Self { cases: problem.cases(), spec, problem, seed })
    }

    /// All cases of a problem that deals nothing.
    pub fn of(spec: Spec, problem: Box<dyn Problem>) -> Self {
        Self { cases: problem.cases(), spec, problem, seed: DEFAULT_SEED }
    }

    /// Keeps only the cases and groups of these names, if there are any, in the problem's order.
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
                bail!("there is no case \"{}\": {}", excerpt(name), self.known_names());
            }
        }
        self.cases.retain(|case| chosen.swap_remove(case));
        // What is left lies past the default cases.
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

    /// The same cases by name, with every part dealt from this seed.
    pub fn dealt_from(&self, seed: u64) -> Result<Self> {
        let mut spec = self.spec.clone();
        spec.command_line.set(&SEED, seed);
        Ok(Self { cases: self.cases.clone(), ..Self::new(spec, seed, |cases| cases)? })
    }

    /// Refuses cases that a solver can do well on without playing well.
    pub fn ensure_markable(&self) -> Result<()> {
        let parts = if self.spec.package.is_some() { Vec::new() } else { self.spec.resolved()? };
        for part in parts {
            if let (Some(Rounds::All), Some(given)) = (part.get(&ROUNDS)?, part.given(&ROUNDS)) {
                let cause = "each word is the secret once, so a solver can strike out the earlier secrets";
                let label = given.label();
                return Err(given.error(format!("{label} cannot be \"all\" for marks: {cause}; give a number")));
            }
        }
        Ok(())
    }

    /// A game's case as a problem of its own: the options that deal it on any machine, and its name under them.
    ///
    /// The seed of a part is a hash, which tells nothing of another part. Without parts, the case is written out in
    /// place of the seed, unless that would be too long.
    pub fn standalone<'a>(&self, case: &'a Case) -> Option<(Options, &'a str)> {
        let (deal, seed, parts) = (case.deal()?, case.seed?, self.spec.resolved().ok()?);
        let (mut options, seed, name) = match case.name.split_once('/') {
            None => (parts[0].portable(), seed, case.name.as_str()),
            Some((part, name)) => {
                let options = parts.iter().find(|it| it.get(&NAME).is_ok_and(|name| name.as_deref() == Some(part)))?;
                (options.portable(), own_seed(seed, part), name)
            }
        };
        let is_replaced = |given: &Given| [CASES.name(), SEED.name()].contains(&given.definition.name);
        options.retain(|given| spec::is_stray(given, OF_PARTS) && !is_replaced(given));
        if self.spec.parts.is_empty()
            && let Some(written) = written_out(&*deal.case, &options)
        {
            return Some((options.overridden_by(&written), "1"));
        }
        options.set(&SEED, seed);
        Some((options, name))
    }

    /// The options that deal a case again.
    pub fn options_of(&self, case: &Case) -> Vec<String> {
        let (file, typed) = (self.spec.file.as_ref().or(self.spec.package.as_ref()), &self.spec.command_line);
        let named = file.filter(|file| file.as_os_str() != spec::FILE_NAME || typed.iter().next().is_some());
        let problem = named.map(|file| vec!["--problem".into(), file.to_string_lossy().into()]);
        let seed = case.seed.map(|seed| vec!["--seed".into(), seed.to_string()]);
        let is_needed = |name| ![GAME.name(), SEED.name()].contains(&name) && (name != CASES.name() || file.is_some());
        let others = typed.iter().filter(|given| is_needed(given.definition.name)).map(|given| given.words());
        let game = typed.given(&GAME).map(|game| game.words());
        problem.into_iter().chain(game).chain(seed).chain(others).flatten().collect()
    }
}

/// The options that state a case without a seed, when they are added to `options`.
fn written_out(case: &dyn GameCase, options: &Options) -> Option<Options> {
    if case.rounds() > MAX_WRITTEN_VALUES {
        return None;
    }
    let mut written = Options::default();
    written.insert(case.rounds_as_option()?);
    let is_named = options.given(&DICT).or(options.given(&WORDS)).is_some();
    if let Some(drawn) = case.dictionary().filter(|words| !is_named && words.embedded_name().is_none()) {
        if drawn.len() > MAX_WRITTEN_VALUES {
            return None;
        }
        written.set(&WORDS, Vec::from_iter(drawn.words()).join(","));
    }
    Some(written)
}
