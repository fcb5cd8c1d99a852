//! Which file of a folder runs. The whole rule is here, and in the same words in `docs/languages.md`:
//!
//! 1. If a file is named, that one runs. If the folder lacks it, nothing runs.
//! 2. Otherwise the program runs that makes a move. `PASS` is no move.
//! 3. If several do, each plays all cases. With equal marks it does not matter which runs; otherwise a person chooses.
//!
//! What a person must decide is an error in a run, and a reason for review when a class is graded.

use std::path::Path;

use super::builder::{Builder, Purpose, Request, Role};
use super::executable::is_native;
use super::own_files::OwnFiles;
use super::source::candidates::{Candidate, MAX_EXAMINED, candidates};
use super::source::folder::Folder;
use super::source::names::{is_called_main, is_project_file};
use super::{Choice, Chosen, Prepared, Program, review};
use crate::base::error::{Error, Result};
use crate::base::text::listed;

/// The most candidates that are tried in one folder. Trying one costs a build and some cases.
const MAX_TRIED: usize = 16;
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

/// What a program did on the first cases.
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

impl Request<'_> {
    fn is_for_judge(&self) -> bool {
        matches!(self.role, Role::Judge)
    }
}

impl Builder {
    pub(super) fn choose_in(&self, folder: &Folder, request: &Request) -> Result<Choice> {
        let mut all =
            self.included.one_for_each_driver(candidates(folder, self.languages()), folder, self.languages())?;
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

    /// The candidates that are worth building, or why there is none.
    fn shortlist<'a>(
        &self,
        folder: &Folder,
        mut all: Vec<Candidate<'a>>,
        request: &Request,
    ) -> Result<Vec<Candidate<'a>>, String> {
        match request.main {
            Some(main) => all = named(main, all, folder)?,
            None if all.is_empty() => return Err(review::no_program(folder, self.languages())),
            None => self.leave_out_other_games(&mut all),
        }
        if all.len() > 1 {
            narrow(&mut all, |it| !it.is_skeleton(folder));
        }
        // Candidates in secondary languages are dropped if no trial can follow: there are too many, or it is a judge.
        if all.len() > MAX_EXAMINED || (request.is_for_judge() && all.iter().any(is_primary)) {
            narrow(&mut all, |it| !it.is_secondary());
        }
        if all.len() > MAX_EXAMINED {
            return Err(review::too_many_programs(&all, folder, request));
        }
        // Trying a candidate runs it. In the user's own folder an unrelated script could do harm, so only likely
        // solvers are kept: those that read stdin or are named `main`. The same filter shortens a list that is too long
        // to try.
        let is_own_folder = !self.runs_in_scratch_folder(request);
        if all.len() > MAX_TRIED || (all.len() > 1 && is_own_folder) {
            let is_likely = |it: &Candidate| is_called_main(&it.file) || it.reads_input(folder, self.languages());
            if !narrow(&mut all, is_likely) {
                narrow(&mut all, |it| !it.is_helper);
                if all.len() > 1 {
                    return Err(review::no_solver_among(&all, folder, request));
                }
            }
        }
        if all.len() > MAX_TRIED && all.iter().any(is_primary) {
            narrow(&mut all, |it| !it.is_secondary());
        }
        // A judge cannot be played to see whether it moves, so helpers are dropped and a file named `main` is
        // preferred.
        if request.is_for_judge() {
            narrow(&mut all, |it| !it.is_helper);
            narrow(&mut all, |it| is_called_main(&it.file));
        }
        if all.len() > if request.is_for_judge() { 1 } else { MAX_TRIED } {
            return Err(review::too_many_programs(&all, folder, request));
        }
        Ok(all)
    }

    fn choose_among(&self, folder: &Folder, shortlist: &[Candidate], request: &Request) -> Result<Choice> {
        let (Role::Contestant(trial), [_, _, ..]) = (request.role, shortlist) else {
            let built = self.build_candidate(folder, &shortlist[0], request);
            return self.reviewed(folder, &shortlist[0], built, request);
        };
        let tried = shortlist.iter().map(|candidate| self.try_out(folder, candidate, trial, request));
        let mut tried = tried.collect::<Result<Vec<_>>>()?;
        let needs_project_file = |it: &&Tried| it.reads_input && is_primary(it.candidate) && fails_to_build(&it.built);
        let unbuilt = tried.iter().find(needs_project_file).and_then(|it| unused_project_file(folder, it.candidate));

        // The candidates that moved are kept. If none did, those that read stdin are judged, to show what is wrong.
        if !narrow(&mut tried, |it| it.moves == FirstMoves::Moved) && !narrow(&mut tried, |it| it.reads_input) {
            narrow(&mut tried, |it| !it.candidate.is_helper);
            if tried.len() > 1 {
                return Ok(Choice::of_nothing(folder.refusal(review::no_solver_among(shortlist, folder, request))));
            }
        }
        // A program whose toolchain is missing may be the solver, as nothing else moved.
        if let Some(Err(error)) = tried.iter().find(|it| it.reads_input && lacks_toolchain(it)).map(|it| &it.built) {
            return Err(error.clone());
        }
        // If nothing moved, a secondary script beside a program that reads stdin is taken for that program's helper.
        if tried.iter().any(|it| it.moves != FirstMoves::Moved && is_primary(it.candidate)) {
            narrow(&mut tried, |it| it.candidate.language().is_none_or(|its| !its.secondary || its.is_compiled()));
        }
        narrow(&mut tried, |it| it.built.is_ok());
        tried.sort_by_key(|it| it.moves);
        let mut marks = Vec::new();
        for rival in tried.iter().filter(|_| tried.len() > 1).filter_map(|it| it.on_trial.as_ref()) {
            marks.push((rival.entry.clone(), trial.mark(rival)?));
        }
        let marks_differ = marks.iter().any(|(_, mark)| !is_same_mark(*mark, marks[0].1));

        let Tried { candidate, built, .. } = tried.swap_remove(0);
        let mut choice = self.reviewed(folder, candidate, built, request)?;
        match (marks_differ, request.purpose) {
            (true, Purpose::Run) => {
                return Ok(Choice::of_nothing(folder.refusal(review::different_marks(&marks, request))));
            }
            (true, Purpose::Grade { .. }) => {
                choice.review = Some(review::different_marks(&marks, request));
                choice.candidates = marks.into_iter().map(|(name, _)| name).collect();
            }
            (false, Purpose::Grade { .. }) if choice.review.is_none() && unbuilt.is_some() => {
                choice.review = unbuilt;
                choice.candidates = shortlist.iter().map(|it| it.name(folder)).collect();
            }
            (false, _) => {}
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
                let is_no_solver = if chosen.is_skeleton(folder) {
                    folder.tree.files.len() > 1
                } else {
                    folder.has_file_in_no_language(self.languages())
                        && !chosen.reads_input(folder, self.languages())
                        && trial.first_moves(program, false)? == FirstMoves::Failed
                };
                is_no_solver.then(|| review::no_solver_in(chosen, folder))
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

/// The candidates that `main` names. If `main` is the whole path of one, others that only end in it are dropped.
fn named<'a>(main: &str, mut all: Vec<Candidate<'a>>, folder: &Folder) -> Result<Vec<Candidate<'a>>, String> {
    let others = listed(&Vec::from_iter(all.iter().map(|it| folder.wrapper.join(&it.file))));
    all.retain(|it| it.answers_to(main, folder));
    if all.is_empty() {
        // `main` may name an executable script that is no candidate. Native binaries do not count, since one that lies
        // beside sources is left over from an earlier build.
        let scripts = folder.executables().filter(|file| !is_native(&folder.tree.files[*file].bytes));
        all.extend(scripts.map(Candidate::executable).filter(|it| it.answers_to(main, folder)));
    }
    if !narrow(&mut all, |it| it.name(folder) == main) {
        narrow(&mut all, |it| it.file == Path::new(main));
    }
    if all.is_empty() { Err(review::lacks_main(main, &others)) } else { Ok(all) }
}

fn is_same_mark(one: Option<f64>, other: Option<f64>) -> bool {
    one == other || one.zip(other).is_some_and(|(one, other)| (one - other).abs() <= MARK_TOLERANCE)
}

/// Whether it is neither a helper nor in a secondary language.
fn is_primary(candidate: &Candidate) -> bool {
    !candidate.is_helper && !candidate.is_secondary()
}

fn lacks_toolchain(tried: &Tried) -> bool {
    matches!(tried.built, Err(Error::Input(_)))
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

/// Keeps only the items that pass the test, and returns true. If none passes, it keeps them all and returns false.
fn narrow<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) -> bool {
    let passes: Vec<bool> = all.iter().map(test).collect();
    let has_any = passes.contains(&true);
    let mut passes = passes.into_iter();
    all.retain(|_| passes.next() == Some(true) || !has_any);
    has_any
}
