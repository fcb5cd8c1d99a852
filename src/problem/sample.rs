//! A sample dialogue as a problem with one case: `--interactor FILE.interaction`.

use super::{Case, CaseJudge, LimitSpec, Problem};
use crate::base::error::{Context, Result};
use crate::base::options::{Given, Options, Origin};
use crate::base::text::{self, shown_path};
use crate::games;
use crate::play::Sample;
use crate::problem::spec::keys::{GAME, INTERACTOR, MAIN, OF_INTERACTORS};
use crate::results::Settings;
use crate::scoring::Group;

/// Notepad adds `.txt` to the name that it is given.
const ENDINGS: [&str; 2] = [".interaction", ".interaction.txt"];
const CASE: &str = "1";

pub struct SampleProblem {
    sample: Sample,
    limits: LimitSpec,
    main: Option<String>,
}

/// Whether `--interactor` names a sample. A command whose last word is a sample does not.
pub(super) fn is_sample(interactor: &Given) -> bool {
    let value = interactor.values[0].to_string_lossy().to_lowercase();
    ENDINGS.iter().any(|ending| value.ends_with(ending)) && (interactor.path().is_file() || !value.contains(' '))
}

impl SampleProblem {
    pub(super) fn new(interactor: &Given, options: &Options) -> Result<Self> {
        // Keys of a `referee.toml` are not refused, because they may be meant for the interactor that this replaces.
        let needs_program = |given: &&Given| {
            matches!(given.origin, Origin::CommandLine)
                && given.is_among(OF_INTERACTORS)
                && given.definition.name != INTERACTOR.name()
        };
        if let Some(given) = options.iter().find(needs_program) {
            return Err(given.error(format!("{} cannot be used with a sample dialogue; leave it out", given.label())));
        }
        let path = interactor.path();
        let sample =
            options.using(&INTERACTOR, || Sample::parse(&text::read_input(&path)?).context(shown_path(&path)))?;
        Ok(Self { sample, limits: LimitSpec::new(options)?, main: options.get(&MAIN)? })
    }
}

impl Problem for SampleProblem {
    fn game(&self) -> &str {
        games::INTERACTOR_GAME
    }

    fn cases(&self) -> Vec<String> {
        vec![CASE.into()]
    }

    fn has_case(&self, name: &str) -> bool {
        name == CASE
    }

    fn case(&self, name: &str) -> Case<'_> {
        Case { name: name.into(), seed: None, limits: self.limits, judge: CaseJudge::Sample(&self.sample) }
    }

    fn main(&self, _case: &str) -> Option<&str> {
        self.main.as_deref()
    }

    fn scoring(&self) -> Group {
        Group::default()
    }

    fn settings(&self) -> Result<Settings> {
        let mut settings = Settings::default();
        settings.set(&GAME, Some(games::INTERACTOR_GAME));
        settings.set_content("the sample dialogue", self.sample.to_text());
        settings.set(&MAIN, self.main.as_ref());
        self.limits.record(&mut settings);
        Ok(settings)
    }
}
