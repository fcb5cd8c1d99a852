//! Picks, from names and sources alone, the candidates of a folder that are worth building. `choice.rs` then tries them.

use std::path::Path;

use super::builder::{Builder, Request, Role};
use super::executable::is_native;
use super::review;
use super::source::candidates::{Candidate, MAX_EXAMINED};
use super::source::folder::Folder;
use super::source::names::is_called_main;

/// The most candidates that are tried in one folder. Trying one costs a build and some cases.
const MAX_TRIED: usize = 16;

impl Builder {
    /// Returns at least one candidate, and exactly one for a judge. The error says why no program can be chosen.
    pub(super) fn shortlist<'a>(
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
            prefer(&mut all, |it| !it.is_skeleton(folder));
        }

        // The steps below read each candidate's sources, which would take too long with so many.
        if all.len() > MAX_EXAMINED {
            prefer(&mut all, |it| !it.is_secondary());
        }
        if all.len() > MAX_EXAMINED {
            return Err(review::too_many_programs(&all, folder, request));
        }

        let max_candidates = match request.role {
            // A judge cannot be played to see whether it moves, so its language and its name must decide.
            Role::Judge => {
                drop_secondary_beside_primary(&mut all);
                self.keep_likely_programs(&mut all, folder, request)?;
                prefer(&mut all, |it| !it.is_helper);
                prefer(&mut all, |it| is_called_main(&it.file));
                1
            }
            Role::Contestant(_) => {
                self.keep_likely_programs(&mut all, folder, request)?;
                if all.len() > MAX_TRIED {
                    drop_secondary_beside_primary(&mut all);
                }
                MAX_TRIED
            }
        };
        if all.len() > max_candidates { Err(review::too_many_programs(&all, folder, request)) } else { Ok(all) }
    }

    /// Drops candidates that neither read stdin nor are named `main`. That is done only if there are too many to try,
    /// or if they lie in the user's own folder, where running an unrelated script could do harm.
    fn keep_likely_programs(&self, all: &mut Vec<Candidate>, folder: &Folder, request: &Request) -> Result<(), String> {
        let most_unfiltered = if self.runs_in_scratch_folder(request) { MAX_TRIED } else { 1 };
        if all.len() <= most_unfiltered {
            return Ok(());
        }
        let has_likely = prefer(all, |it| is_called_main(&it.file) || it.reads_input(folder, self.languages()));
        if !has_likely {
            prefer(all, |it| !it.is_helper);
            if all.len() > 1 {
                return Err(review::no_solver_among(all, folder, request));
            }
        }
        Ok(())
    }
}

fn drop_secondary_beside_primary(all: &mut Vec<Candidate>) {
    if all.iter().any(Candidate::is_primary) {
        all.retain(|it| !it.is_secondary());
    }
}

/// The candidates that `main` names. If `main` is the whole path of one, others that only end in it are dropped.
fn named<'a>(main: &str, mut all: Vec<Candidate<'a>>, folder: &Folder) -> Result<Vec<Candidate<'a>>, String> {
    let programs = review::names(&all, folder);
    all.retain(|it| it.answers_to(main, folder));
    if all.is_empty() {
        // `main` may name an executable script that is no candidate. Native binaries do not count, since one that lies
        // beside sources is left over from an earlier build.
        let scripts = folder.executables().filter(|file| !is_native(&folder.tree.files[*file].bytes));
        all.extend(scripts.map(Candidate::executable).filter(|it| it.answers_to(main, folder)));
    }
    // The path may be given with the folders that enclose all files, or without them.
    if !prefer(&mut all, |it| it.name(folder) == main) {
        prefer(&mut all, |it| it.file == Path::new(main));
    }
    if all.is_empty() { Err(review::lacks_main(main, &programs)) } else { Ok(all) }
}

/// Keeps only the items that pass the test, and returns true. If none passes, it keeps them all and returns false.
pub(super) fn prefer<T>(all: &mut Vec<T>, test: impl Fn(&T) -> bool) -> bool {
    let (passing, failing): (Vec<T>, Vec<T>) = all.drain(..).partition(test);
    let has_any = !passing.is_empty();
    *all = if has_any { passing } else { failing };
    has_any
}
