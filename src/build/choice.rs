//! Chooses the program of a folder: the first candidate that builds and speaks the protocol.

use std::path::{Path, absolute};

use super::builder::{BuildRequest, Builder};
use super::candidates::{Candidate, candidates, is_named};
use super::companions::Companions;
use super::executable::is_native;
use super::folder::Folder;
use super::own_files::OwnFiles;
use super::source::Source;
use super::{Chosen, Prepared, python};
use crate::base::error::{Error, Result};
use crate::base::text::listed;

const MAX_EXAMINED: usize = 32;
const MAX_TRIED: usize = 8;

impl Builder {
    pub(super) fn choose_in(&self, folder: &Folder, request: &BuildRequest) -> Result<Chosen> {
        let mut all = candidates(folder, request.main, self.game.as_deref(), self.languages());
        if let Some(main) = request.main
            && !all.iter().any(|it| is_named(&folder.wrapper.join(&it.file), main))
            && let Some(file) = folder.executable_named(main)
            // A binary beside sources is what is left of an earlier build.
            && (all.is_empty() || !is_native(&folder.tree.files[file].bytes))
        {
            return self.executable_in(folder, file, request);
        }
        if all.is_empty() {
            return self.executable_in(folder, folder.sole_executable(self.languages())?, request);
        }
        let likeliest: Vec<_> = all.iter().filter(|it| it.rank == all[0].rank).map(|it| it.file.clone()).collect();
        let ambiguous = || {
            folder.refusal(format!("more than one program: {}; keep only one, or name it `main`", listed(&likeliest)))
        };
        if all.len() == 1 || (request.speaks.is_none() && likeliest.len() == 1) {
            return self.build_in(folder, &all[0], request);
        }
        let Some(speaks) = request.speaks else { return Err(ambiguous()) };
        let reads_input = |candidate: &Candidate| candidate.reads_input(&folder.tree, self.languages());
        let is_obvious = |candidate: &Candidate| likeliest == [candidate.file.as_path()];
        // One's own folder may hold a script that is not to be run by chance. And in a full one, the solver must get its turn.
        if !self.is_apart(request) || all.len() > MAX_TRIED {
            all = all
                .into_iter()
                .take(MAX_EXAMINED)
                .filter(|it| is_obvious(it) || reads_input(it))
                .take(MAX_TRIED)
                .collect();
        }
        if let [only] = &all[..] {
            return self.build_in(folder, only, request);
        }
        // A run-time check could stop the solver before its first move, and so have another file chosen.
        let (usual, mut silent) = (self.with_debug_builds(false), Vec::new());
        for candidate in &all {
            let built = usual.build_in(folder, candidate, request);
            let is_settled = match &built {
                Ok(Chosen { prepared: Prepared::Ready(program), .. }) => speaks(program)?,
                Ok(_) | Err(Error::Program(_)) => false,
                // A helper script in a language that this machine lacks must not stop the solver.
                Err(Error::Input(_)) => reads_input(candidate),
                Err(_) => true,
            };
            if is_settled {
                return built;
            }
            silent.push(built);
        }
        // None speaks. The one that was meant to shows best what is wrong.
        let meant = all.iter().position(reads_input).or_else(|| all.iter().position(is_obvious));
        meant.map_or_else(|| Err(ambiguous()), |at| silent.swap_remove(at))
    }

    fn build_in(&self, folder: &Folder, candidate: &Candidate, request: &BuildRequest) -> Result<Chosen> {
        let Candidate { file, language, .. } = candidate;
        let entry = folder.wrapper.join(file);
        if let Some((tree, launcher)) = python::with_launcher(folder, file) {
            let source = Source::new(language, tree, entry.clone(), vec![entry.clone()], None);
            let prepared = self.source(Source { launcher: Some(launcher), ..source }, Some(Path::new("")))?;
            return Ok(Chosen::new(prepared, &entry, Some(language)));
        }
        let is_on_disk = !folder.unpacked.iter().any(|name| self.languages().of_file(name).is_some() || name == file);
        let origin = is_on_disk.then(|| folder.origin());
        let build = |sources| {
            let mut source = Source::new(language, folder.tree.clone(), file.clone(), sources, origin.as_deref());
            source.prefer_binary(request.main, request.fingerprint.is_some());
            self.source(source, (self.is_apart(request) || !is_on_disk).then_some(folder.wrapper.as_path()))
        };
        let companions = Companions { tree: &folder.tree, main: file, language, languages: self.languages() };
        let mut attempts = companions.attempts();
        let mut tried = attempts.next().expect("there is a first attempt");
        let mut prepared = build(tried.clone())?;
        while matches!(prepared, Prepared::CompileError { .. })
            && let Some(fewer) = attempts.find(|sources| *sources != tried)
        {
            match build(fewer.clone())? {
                // A file that is needed was left out, so the earlier message is the true one.
                Prepared::CompileError { message, .. } if message.contains("undefined reference") => break,
                outcome => (prepared, tried) = (outcome, fewer),
            }
        }
        Ok(Chosen::new(prepared, &entry, Some(language)))
    }

    fn executable_in(&self, folder: &Folder, file: &Path, request: &BuildRequest) -> Result<Chosen> {
        let is_on_disk = !folder.unpacked.contains(file);
        let place = if is_on_disk { absolute(folder.origin())? } else { self.cache()?.keep_copy(&folder.tree)? };
        let mut program = self.executable(&place.join(file))?;
        if self.is_apart(request) || !is_on_disk {
            program.own_files = OwnFiles::new(&folder.tree, &place, &folder.wrapper, file);
        }
        program.readable.push(place);
        Ok(Chosen::new(Prepared::Ready(program), &folder.wrapper.join(file), None))
    }
}
