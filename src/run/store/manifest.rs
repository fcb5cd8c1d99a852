//! What a grade folder is about: the settings, the shard and the class.

use std::fmt;
use std::path::Path;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::error::Result;
use crate::process::check_interrupt;
use crate::program;
use crate::results::{self, ClassResult, SubmissionResult};
use crate::run::{Plan, Source};
use crate::{text, transcript};

const MAX_SHARDS: u64 = 10_000;

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub settings: Settings,
    pub shard: Option<Shard>,
    /// What the sandbox enforced.
    pub sandbox: Vec<String>,
    /// The whole class, in a shard too.
    pub submissions: Vec<Enrolled>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Enrolled {
    pub name: String,
    pub fingerprint: String,
}

/// All that must be equal for results to be ranked together.
#[derive(Serialize, Deserialize)]
pub struct Settings {
    pub game: String,
    pub seed: String,
    pub cases: Vec<String>,
    /// A digest of the rules and rounds of every case, or of an outside problem's files. Stored folders resume only
    /// while it is made from the same bytes, which `tests/formats.rs` pins.
    deals: String,
    time_limit_ms: Option<u128>,
    wall_limit_ms: Option<u128>,
    memory_limit_kib: u64,
    sandbox: bool,
    /// A digest of the user's table of languages.
    languages: Option<String>,
}

impl Settings {
    /// `judges` are the interactor and the checker, as the user named them.
    pub fn new(plan: &Plan, judges: &[&Path], languages: Option<&Path>) -> Result<Self> {
        let mut digest = Sha256::new();
        for index in plan.cases.clone() {
            check_interrupt()?;
            let mut statement = Vec::new();
            transcript::Writer::new(&mut statement, "", "", 0, plan.deal(index).as_ref()).finish_unplayed()?;
            digest.update(statement);
        }
        if let Source::Outside(problem) = &plan.source {
            digest.update([problem.judges.convention as u8]);
            let tests = problem.tests[plan.cases.clone()]
                .iter()
                .flat_map(|test| std::iter::once(&test.input).chain(&test.answer));
            for path in tests.map(Path::new).chain(judges.iter().copied()) {
                digest.update(program::fingerprint(path)?);
            }
        }
        Ok(Self {
            game: plan.game_name().into(),
            seed: plan.seed.to_string(),
            cases: plan.cases.clone().map(|index| plan.case_name(index)).collect(),
            deals: text::hex(&digest.finalize()),
            time_limit_ms: plan.limits.cpu.map(|limit| limit.as_millis()),
            wall_limit_ms: plan.limits.wall.map(|limit| limit.as_millis()),
            memory_limit_kib: plan.limits.memory_kib,
            sandbox: !plan.sandbox.is_empty(),
            languages: languages.map(program::fingerprint).transpose()?,
        })
    }

    /// The first setting in which these differ from the others.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let shown = |settings: &Self| {
            let limit = |limit: Option<u128>| limit.map_or("the default".into(), |limit| format!("{limit}ms"));
            [
                ("--game", text::excerpt(&settings.game)),
                ("--seed", text::excerpt(&settings.seed)),
                ("--cases", settings.cases.len().to_string()),
                ("--time-limit", limit(settings.time_limit_ms)),
                ("--wall-limit", limit(settings.wall_limit_ms)),
                ("--memory-limit", format!("{}K", settings.memory_limit_kib)),
                ("the sandbox", if settings.sandbox { "on" } else { "off" }.into()),
            ]
        };
        let named = shown(self).into_iter().zip(shown(other)).find(|(ours, theirs)| ours != theirs);
        named.map(|((setting, ours), (_, theirs))| format!("{setting} was {ours}, not {theirs}")).or_else(|| {
            let has_other_cases = self.cases != other.cases || self.deals != other.deals;
            let cases = has_other_cases.then_some("the cases differ in their rules, rounds, dictionary or tests");
            cases.or((self.languages != other.languages).then_some("--languages differs")).map(String::from)
        })
    }
}

impl Manifest {
    pub fn is_in_shard(&self, submission: &Enrolled) -> bool {
        self.shard.is_none_or(|shard| name_hash(&submission.name) % shard.count == shard.number - 1)
    }

    pub fn ranking(&self, mut submissions: Vec<SubmissionResult>) -> ClassResult {
        results::rank(&mut submissions);
        let Settings { game, seed, .. } = &self.settings;
        ClassResult {
            format: results::FORMAT,
            game: game.clone(),
            seed: seed.clone(),
            sandbox: self.sandbox.clone(),
            submissions,
        }
    }
}

/// The same on every machine and in every release.
pub fn name_hash(name: &str) -> u64 {
    Sha256::digest(name)[..8].iter().fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

/// The submissions whose names hash to `number`, so a late submission moves no other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Shard {
    /// From 1 to `count`.
    pub number: u64,
    pub count: u64,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(written: &str) -> Result<Self, String> {
        let shard = written
            .split_once('/')
            .and_then(|(number, count)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? }));
        let shard = shard.filter(|shard| (1..=shard.count).contains(&shard.number) && shard.count <= MAX_SHARDS);
        shard.ok_or(format!("expected I/N, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

impl TryFrom<String> for Shard {
    type Error = String;

    fn try_from(written: String) -> Result<Self, String> {
        written.parse()
    }
}

impl From<Shard> for String {
    fn from(shard: Shard) -> Self {
        shard.to_string()
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}/{}", self.number, self.count)
    }
}
