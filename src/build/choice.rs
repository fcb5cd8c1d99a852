//! Which file of a folder runs. This is the rule, in the same words in `docs/languages.md`:
//!
//! 1. If a file is named, that one runs. If the folder lacks it, nothing runs.
//! 2. Otherwise each candidate is tried, and the one that makes a move is judged. `PASS` is no move.
//! 3. If several do, each plays all cases. With equal marks it does not matter which runs; otherwise a person chooses.
//!
//! What a person must decide is an error in a run, and a reason for review when a class is graded.
//!
//! `source/candidates.rs` lists the programs, `shortlist.rs` picks those that are worth building, and this file plays them.

use super::builder::{Builder, Purpose, Request, Role};
use super::own_files::OwnFiles;
use super::shortlist::prefer;
use super::source::candidates::{Candidate, candidates};
use super::source::folder::Folder;
use super::source::names::is_project_file;
use super::{Choice, Chosen, Prepared, Program, review};
use crate::base::error::{Error, Result};

/// Marks that differ by less are equal but for rounding.
const MARK_TOLERANCE: f64 = 1e-9;

/// Plays the programs of a folder, so that one can be chosen.
pub trait Trial {
    /// Plays the first cases, until the program makes a move. One that never reads its input needs only one case.
    fn first_moves(&self, program: &Program, reads_input: bool) -> Result<FirstMoves>;

    /// Returns the mark that the program earns on all cases. It is `None` if a lower score is better and a failure left
    /// the program without a score.
    fn mark(&self, chosen: &Chosen) -> Result<Option<f64>>;
}

/// What a program did on the first cases. If none moved, one that `Failed` is shown before one that `OnlyPassed`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum FirstMoves {
    Moved,
    /// It did not build, or failed before it made a move.
    Failed,
    OnlyPassed,
}

/// A candidate that has been built and tried.
struct Tried<'a> {
    candidate: &'a Candidate<'a>,
    built: Result<Chosen>,
    /// The same program, set to run in a scratch folder.
    on_trial: Option<Chosen>,
    reads_input: bool,
    moves: FirstMoves,
}

impl Builder {
    pub(super) fn choose_in(&self, folder: &Folder, request: &Request) -> Result<Choice> {
        let all = candidates(folder, self.languages());
        let mut all = self.included.one_for_each_driver(all, folder, self.languages())?;
        if let Some(stated) = self.included.stated_language(&folder.path, self.languages()) {
            all.retain(|it| it.language().is_some_and(|its| its.name == stated.name));
        }
        if request.main.is_none()
            && let Some(choice) = self.without_program_for_game(&mut all, folder)
        {
            return Ok(choice);
        }
        let names: Vec<String> = all.iter().map(|it| it.name(folder)).collect();
        let choice = match self.shortlist(folder, all, request) {
            Ok(shortlist) => self.choose_among(folder, &shortlist, request)?,
            Err(cause) => Choice::of_nothing(folder.refusal(cause)),
        };
        // If there is no program, and no files were singled out for the teacher to choose from, all candidates are
        // offered.
        let offers_all = choice.candidates.is_empty() && choice.program.is_err();
        Ok(if offers_all { Choice { candidates: names, ..choice } } else { choice })
    }

    fn choose_among(&self, folder: &Folder, shortlist: &[Candidate], request: &Request) -> Result<Choice> {
        let trial = match request.role {
            Role::Contestant(trial) if shortlist.len() > 1 => trial,
            _ => {
                let built = self.build_candidate(folder, &shortlist[0], request);
                return self.reviewed(folder, &shortlist[0], built, request);
            }
        };
        let tried = shortlist.iter().map(|candidate| self.try_out(folder, candidate, trial, request));
        let tried = tried.collect::<Result<Vec<_>>>()?;
        // Even if another program moves, the real solver may be one that builds only with the folder's Makefile.
        let unbuilt = tried.iter().find(|it| it.reads_input && it.candidate.is_primary() && fails_to_build(&it.built));
        let project_file_review = unbuilt.and_then(|it| unused_project_file(folder, it.candidate));

        let mut finalists = finalists(tried)?;
        if finalists.is_empty() {
            return Ok(Choice::of_nothing(folder.refusal(review::no_solver_among(shortlist, folder, request))));
        }
        let mut marks = Vec::new();
        if finalists.len() > 1 {
            for rival in finalists.iter().filter_map(|it| it.on_trial.as_ref()) {
                marks.push((rival.entry.clone(), trial.mark(rival)?));
            }
        }
        let marks_differ = marks.iter().any(|(_, mark)| !is_same_mark(*mark, marks[0].1));

        let Tried { candidate, built, .. } = finalists.swap_remove(0);
        let mut choice = self.reviewed(folder, candidate, built, request)?;
        match request.purpose {
            Purpose::Run if marks_differ => {
                choice = Choice::of_nothing(folder.refusal(review::different_marks(&marks, request)));
            }
            Purpose::Grade { .. } if marks_differ => {
                choice.review = Some(review::different_marks(&marks, request));
                choice.candidates = marks.into_iter().map(|(name, _)| name).collect();
            }
            Purpose::Grade { .. } if choice.review.is_none() && project_file_review.is_some() => {
                choice.review = project_file_review;
                choice.candidates = shortlist.iter().map(|it| it.name(folder)).collect();
            }
            _ => {}
        }
        Ok(choice)
    }

    fn try_out<'a>(
        &self,
        folder: &Folder,
        candidate: &'a Candidate,
        trial: &dyn Trial,
        request: &Request,
    ) -> Result<Tried<'a>> {
        // A run-time check of a debug build could stop the solver before its first move.
        let built = self.with_debug_builds(false).build_candidate(folder, candidate, request);
        let reads_input = candidate.reads_input(folder, self.languages());
        let mut on_trial = built.clone();
        let moves = match &mut on_trial {
            Ok(Chosen { prepared: Prepared::Ready(program), .. }) => {
                // The candidate may write files. Giving it copies of its own files makes the trial run in a scratch
                // folder, and not in the user's.
                if program.own_files.is_empty() && !self.runs_in_scratch_folder(request) {
                    let copy = self.cache()?.keep_copy(&folder.tree)?;
                    program.own_files = OwnFiles::new(&folder.tree, &copy, &folder.wrapper, &candidate.file);
                }
                trial.first_moves(program, reads_input)?
            }
            Ok(_) | Err(Error::Program(_)) => FirstMoves::Failed,
            // A helper script in a language that this machine lacks must not stop the solver.
            Err(Error::Input(_)) if !reads_input || candidate.is_secondary() => FirstMoves::Failed,
            Err(error) => return Err(error.clone()),
        };
        Ok(Tried { candidate, built, on_trial: on_trial.ok(), reads_input, moves })
    }

    /// Adds the reason, if there is one, for which a teacher must look at the chosen program.
    fn reviewed(
        &self,
        folder: &Folder,
        chosen: &Candidate,
        built: Result<Chosen>,
        request: &Request,
    ) -> Result<Choice> {
        let (Purpose::Grade { is_assignment, .. }, Role::Contestant(trial)) = (request.purpose, request.role) else {
            return Ok(Choice::of(built));
        };
        let review = match &built {
            _ if fails_to_build(&built) => unused_project_file(folder, chosen),
            Ok(_) if is_assignment && chosen.is_starter(folder) => Some(review::is_starter(&chosen.name(folder))),
            // The real work may be in a file that we cannot run, beside a skeleton or an IDE's "Hello, World!".
            Ok(Chosen { prepared: Prepared::Ready(program), .. }) if !request.is_decided => {
                let seems_not_to_be_the_solver = if chosen.is_skeleton(folder) {
                    folder.tree.files.len() > 1
                } else {
                    folder.has_file_in_no_language(self.languages())
                        && !chosen.reads_input(folder, self.languages())
                        && trial.first_moves(program, false)? == FirstMoves::Failed
                };
                seems_not_to_be_the_solver.then(|| review::no_solver_in(chosen, folder))
            }
            _ => None,
        };
        let review = review.or_else(|| {
            let mut given = built.as_ref().ok()?.prepared.program()?.own_files.names();
            // The main file or manifest is never copied to the working folder, so it must not count as a missing data
            // file.
            given.extend(chosen.start_file().file_name());
            let file = folder.missing_data_file(&given, &chosen.file, self.languages())?;
            Some(review::too_much_data(&folder.wrapper.join(file)))
        });
        Ok(Choice { review, ..Choice::of(built) })
    }
}

/// Returns the programs whose marks must be compared; the first is the one that is judged. The list is empty if none
/// moved or reads stdin, and several remain.
fn finalists(mut tried: Vec<Tried>) -> Result<Vec<Tried>> {
    let has_moved = |it: &Tried| it.moves == FirstMoves::Moved;
    if tried.iter().any(has_moved) {
        tried.retain(has_moved);
        return Ok(tried);
    }

    // Nothing moved. The programs that read stdin are judged all the same, to show their author what is wrong.
    let any_reads_input = prefer(&mut tried, |it| it.reads_input);
    if !any_reads_input {
        prefer(&mut tried, |it| !it.candidate.is_helper);
        if tried.len() > 1 {
            return Ok(Vec::new());
        }
    }
    // A program whose toolchain is missing may be the solver, so nothing can be judged on this machine.
    for it in tried.iter().filter(|it| it.reads_input) {
        if let Err(missing_toolchain @ Error::Input(_)) = &it.built {
            return Err(missing_toolchain.clone());
        }
    }
    // A script in a secondary language is taken for a helper of the other programs.
    if tried.iter().any(|it| it.candidate.is_primary()) {
        tried.retain(|it| !it.candidate.language().is_some_and(|its| its.secondary && !its.is_compiled()));
    }
    prefer(&mut tried, |it| it.built.is_ok());
    tried.sort_by_key(|it| it.moves);
    Ok(tried)
}

fn is_same_mark(one: Option<f64>, other: Option<f64>) -> bool {
    one == other || one.zip(other).is_some_and(|(one, other)| (one - other).abs() <= MARK_TOLERANCE)
}

fn fails_to_build(built: &Result<Chosen>) -> bool {
    matches!(built, Ok(Chosen { prepared: Prepared::CompileError { .. }, .. }))
}

/// Returns a reason for review if the folder has a project file, such as a Makefile. Our own command has failed to build
/// the candidate, but that file might build it.
fn unused_project_file(folder: &Folder, unbuilt: &Candidate) -> Option<String> {
    let project_file = folder.tree.files.keys().find(|name| is_project_file(name))?;
    Some(review::needs_project_file(&unbuilt.name(folder), &folder.wrapper.join(project_file)))
}
