//! A package as a [`Problem`], under the limits of one command.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;

use super::{NOT_FOR_JUDGES, Package, PackageTest};
use crate::base::error::Result;
use crate::base::text::{escaped, with_slashes};
use crate::build::{self, IncludedFiles, LanguageTable};
use crate::games;
use crate::problem::spec::Spec;
use crate::problem::spec::keys::{GAME, MEMORY_LIMIT};
use crate::problem::{Case, CaseJudge, JudgeFiles, LimitSpec, Problem, test_folder};
use crate::results::Settings;
use crate::scoring::Group;

pub struct PackageProblem {
    package: Arc<Package>,
    languages: LanguageTable,
    limits: LimitSpec,
}

impl PackageProblem {
    /// Limits on the command line override the package's.
    pub fn new(package: Arc<Package>, spec: &Spec) -> Result<Self> {
        let (options, languages) = (&spec.command_line, &spec.languages);
        let given = LimitSpec::new(options)?;
        let memory_kib = options.get(&MEMORY_LIMIT)?.or(package.limits.memory_kib).unwrap_or(given.memory_kib);
        let limits = LimitSpec { cpu: given.cpu.or(package.limits.time), memory_kib, ..given };
        Ok(Self { package, languages: languages.clone(), limits })
    }

    /// The same problem under this time limit, whatever the command line and the package say.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { limits: LimitSpec { cpu: Some(limit), ..self.limits }, ..self }
    }
}

impl Problem for PackageProblem {
    fn game(&self) -> &str {
        games::INTERACTOR_GAME
    }

    fn cases(&self) -> Vec<String> {
        self.package.tests.keys().cloned().collect()
    }

    fn has_case(&self, name: &str) -> bool {
        self.package.tests.contains_key(name)
    }

    fn case(&self, name: &str) -> Case<'_> {
        let judge = CaseJudge::Interactor(&self.package.judges, self.package.tests[name].to_play());
        Case { name: name.into(), seed: None, limits: self.limits, judge }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        None
    }

    fn scoring(&self) -> Group {
        self.package.groups.clone()
    }

    fn settings(&self) -> Result<Settings> {
        let Package { tests, sources, included, limits, root, tests_root, .. } = &*self.package;
        let mut settings = Settings::default();
        settings.set(&GAME, Some(games::INTERACTOR_GAME));
        for source in sources.iter().filter(|source| source.is_file()) {
            let folder = source.parent().and_then(|folder| folder.strip_prefix(root).ok()).unwrap_or(Path::new(""));
            for (name, digest) in build::built_files(source, &self.languages)? {
                settings
                    .set_content(format!("the package's file {}", escaped(with_slashes(&folder.join(name)))), digest);
            }
        }
        let files: Vec<&PathBuf> = self.package.test_files().collect();
        test_folder::record(tests_root, &files, "the package's test data", &mut settings)?;
        let setups = tests.values().map(|PackageTest { name, setup, .. }| {
            json!([name, setup.scoring, setup.interactor_arguments, setup.contestant_arguments])
        });
        settings
            .set_content("the arguments or scoring of the package's tests", json!(Vec::from_iter(setups)).to_string());
        let IncludedFiles { constants, languages, max_size, .. } = included;
        let rules = json!([limits.rules, constants, languages, max_size]);
        settings.set_content("the package's limits or constants", rules.to_string());
        self.limits.record(&mut settings);
        Ok(settings)
    }

    fn judge_files(&self) -> Vec<JudgeFiles> {
        let root = &self.package.root;
        let skipped = self.package.test_files().cloned().chain(NOT_FOR_JUDGES.map(|folder| root.join(folder)));
        vec![JudgeFiles { folders: vec![("the package's".into(), root.clone())], skipped: skipped.collect() }]
    }

    fn included_files(&self) -> Option<&IncludedFiles> {
        Some(&self.package.included)
    }

    fn package(&self) -> Option<&Package> {
        Some(&self.package)
    }
}
