//! A contestant's programs: one for each kind of case, as the parts of a problem may start different files.

use std::cell::RefCell;
use std::path::Path;

use indexmap::IndexSet;

use super::trial::Trials;
use super::{BuildMode, Contestant, Environment, Owner, with_debug_time};
use crate::base::error::{Error, Result};
use crate::base::text::{escaped, shown_path};
use crate::build::{Choice, Chosen, Prepared, Purpose};
use crate::play::Worker;
use crate::results::EntryPoint;

/// The program that each of the environment's builders chose, in their order.
pub struct Builds(Vec<Choice>);

impl Environment {
    /// Finds a contestant's programs, and builds those that are source. An error is kept until a case needs that program.
    pub fn build(&self, contestant: &Contestant) -> Builds {
        let worker = RefCell::new(Worker::default());
        let choose = |builder: usize, decided: Option<&str>| {
            let choice = self.choose(&Trials { environment: self, builder, contestant, worker: &worker }, decided);
            with_review(choice.unwrap_or_else(Choice::of_nothing), contestant)
        };
        let all = 0..self.builders.len();
        let builds = Builds(match contestant.main.as_deref() {
            None => all.map(|builder| choose(builder, None)).collect(),
            Some(main) if all.len() == 1 => vec![choose(0, Some(main))],
            // The teacher has chosen one file, but the parts start different ones. The choice holds for the parts that
            // the file is named after, as `word2.py` is after `word`. If there are none, it holds for the parts whose
            // file was in doubt, and if there are none of those either, for all parts.
            Some(main) => {
                let usual: Vec<Choice> = all.clone().map(|builder| choose(builder, None)).collect();
                let named: Vec<_> = all.clone().filter(|&builder| self.builders[builder].is_meant_by(main)).collect();
                let in_doubt: Vec<_> = all.clone().filter(|&builder| !usual[builder].candidates.is_empty()).collect();
                let decided =
                    [named, in_doubt].into_iter().find(|some| !some.is_empty()).unwrap_or_else(|| all.collect());
                let choice =
                    |(builder, usual)| if decided.contains(&builder) { choose(builder, Some(main)) } else { usual };
                usual.into_iter().enumerate().map(choice).collect()
            }
        });
        if !contestant.is_student() {
            for repair in builds.repairs() {
                log::info!("to build {}, the referee {repair}", contestant.name);
            }
        }
        builds
    }

    fn choose(&self, trials: &Trials, decided: Option<&str>) -> Result<Choice> {
        let (builder, contestant) = (&self.builders[trials.builder], trials.contestant);
        let purpose = match &contestant.owner {
            Owner::User => Purpose::Run,
            Owner::Student { fingerprint } => Purpose::Grade {
                fingerprint: fingerprint.as_deref().map_err(Clone::clone)?,
                is_assignment: self.plan.spec.file.is_some(),
            },
        };
        let mut choice = builder.choose(&contestant.command, purpose, decided, trials)?;
        if self.build_mode == BuildMode::Debug
            && let Ok(Chosen { prepared, .. }) = &mut choice.program
            && let Prepared::Ready(program) = &*prepared
        {
            // A program that was chosen by trial has only its usual build so far.
            *prepared = with_debug_time(builder.debug_build(program)?.unwrap_or_else(|| prepared.clone()));
        }
        Ok(choice)
    }
}

/// Holds a student's submission for review if it has no program. The student reads the reason, so the teacher's folders
/// are taken out of it.
fn with_review(mut choice: Choice, contestant: &Contestant) -> Choice {
    if contestant.is_student()
        && let Err(Error::Program(message)) = &mut choice.program
    {
        let path = Path::new(&contestant.command[0]);
        let name = shown_path(path.file_name().map_or(path, Path::new));
        *message = message.replace(&shown_path(path), &name);
        choice.review = Some(escaped(format!("no program was found: {message}")));
    }
    choice
}

impl Builds {
    /// Makes builds in which only `builder` has a program, so that one candidate can be scored by itself. The cases of
    /// the other builders earn nothing.
    pub(super) fn of_one(environment: &Environment, builder: usize, chosen: &Chosen) -> Self {
        let other = || Choice::of_nothing(Error::Program("this part starts another file".into()));
        let choice = |place| if place == builder { Choice::of(Ok(chosen.clone())) } else { other() };
        Self((0..environment.builders.len()).map(choice).collect())
    }

    pub(super) fn prepared(&self, builder: usize) -> Result<&Prepared> {
        self.0[builder].program.as_ref().map(|chosen| &chosen.prepared).map_err(Clone::clone)
    }

    /// What a report says about the programs. It is `None` if there is neither a program nor a reason for review.
    pub fn entry(&self) -> Option<EntryPoint> {
        let reviews = distinct(self.0.iter().filter_map(|choice| choice.review.as_ref()));
        let entry = EntryPoint {
            file: distinct(self.chosen().map(|it| &it.entry)).join(", "),
            language: distinct(self.chosen().map(|it| &it.language)).join(", "),
            review: (!reviews.is_empty()).then(|| reviews.join(". ")),
            candidates: distinct(self.0.iter().flat_map(|choice| &choice.candidates)),
            repairs: self.repairs(),
        };
        (!entry.file.is_empty() || entry.review.is_some()).then_some(entry)
    }

    pub fn source_folders(&self) -> impl Iterator<Item = &Path> {
        self.chosen().filter_map(|chosen| chosen.prepared.program()?.source_folder.as_deref())
    }

    pub fn first_error(&self) -> Option<&Error> {
        self.0.iter().find_map(|choice| choice.program.as_ref().err())
    }

    fn chosen(&self) -> impl Iterator<Item = &Chosen> {
        self.0.iter().filter_map(|choice| choice.program.as_ref().ok())
    }

    fn repairs(&self) -> Vec<String> {
        distinct(self.chosen().filter_map(|chosen| chosen.prepared.program()).flat_map(|program| &program.repairs))
    }
}

fn distinct<'a>(texts: impl Iterator<Item = &'a String>) -> Vec<String> {
    IndexSet::<&String>::from_iter(texts).into_iter().cloned().collect()
}
