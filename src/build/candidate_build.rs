//! Builds one of the programs in a folder, with the other files that belong to it.

use std::path::{Path, absolute};

use super::builder::{Builder, Request};
use super::executable::is_native;
use super::language::Language;
use super::own_files::OwnFiles;
use super::source::candidates::{Candidate, CandidateKind};
use super::source::companions::Companions;
use super::source::folder::Folder;
use super::source::{Source, python};
use super::{Chosen, Prepared, Program};
use crate::base::error::{Error, Result};
use crate::base::text::{listed, shown_path};

impl Program {
    /// Gives a script that is started by its `#!` line the time and the files that its language has.
    pub(super) fn in_language(mut self, language: &Language) -> Self {
        self.readable.extend(language.readable.iter().cloned());
        Self { time_factor: language.time_factor, ..self }
    }
}

impl Builder {
    /// The lone file as an executable script, if it is one and its language is secondary. Its `#!` line then decides
    /// how it runs, even in the sandbox, as the extension may mean something else: `.pl` is also Prolog's.
    pub(super) fn secondary_script(&self, path: &Path, language: &Language) -> Option<Program> {
        let is_allowed = language.secondary && self.included.allow_executable(path).is_ok();
        is_allowed.then(|| self.executable(path).ok())?.map(|program| program.in_language(language))
    }

    pub(super) fn build_candidate(&self, folder: &Folder, candidate: &Candidate, request: &Request) -> Result<Chosen> {
        let mut prepared = match &candidate.kind {
            CandidateKind::Executable => self.executable_in(folder, &candidate.file, request)?,
            CandidateKind::Source(language) => {
                let file = &candidate.file;
                let is_script = language.secondary && folder.executables().any(|it| it == file);
                match is_script.then(|| self.executable_in(folder, file, request)) {
                    Some(Ok(Prepared::Ready(program))) => Prepared::Ready(program.in_language(language)),
                    _ => self.sources_in(folder, file, language, None, request)?,
                }
            }
            CandidateKind::Project { language, manifest, binary } => {
                self.sources_in(folder, manifest, language, binary.as_deref(), request)?
            }
        };
        if let Prepared::Ready(program) = &mut prepared {
            program.repairs.extend(folder.repairs.iter().cloned());
        }
        Ok(Chosen::new(prepared, &folder.wrapper.join(&candidate.file), candidate.language()))
    }

    fn sources_in(
        &self,
        folder: &Folder,
        main: &Path,
        language: &Language,
        binary: Option<&str>,
        request: &Request,
    ) -> Result<Prepared> {
        if let Some(objection) = self.included.objection(language, &folder.tree) {
            return Ok(objection);
        }
        let (mut tree, mut repairs) = (folder.tree.clone(), Vec::new());
        if self.runs_in_scratch_folder(request) {
            // Compiled files are left out, so that the sources cannot start a ready-made binary in place of being
            // judged.
            let binaries = tree.files.iter().filter(|(name, content)| *name != main && is_native(&content.bytes));
            let binaries: Vec<_> = binaries.map(|(name, _)| name.clone()).collect();
            tree.files.retain(|name, _| !binaries.contains(name));
            repairs.extend((!binaries.is_empty()).then(|| format!("left out compiled files: {}", listed(&binaries))));
        }
        let is_on_disk = !folder.added.iter().any(|name| self.languages().of_file(name).is_some() || name == main);
        let origin = is_on_disk.then(|| folder.origin());
        let source = |tree, main: &Path, sources, origin| {
            let mut source = Source::new(language, tree, main.to_owned(), sources, origin);
            source.repairs.extend(repairs.iter().cloned());
            Source { binary: binary.map(str::to_owned), ..source }
        };
        if self.included.changes(&folder.path) {
            return self.with_included_files(source(tree, main, vec![main.to_owned()], None), &folder.path);
        }
        if let Some((tree, launcher)) = python::with_launcher(&tree, &folder.wrapper, main) {
            let main = folder.wrapper.join(main);
            let source = Source { launcher: Some(launcher), ..source(tree, &main, vec![main.clone()], None) };
            return self.source(source, Some(Path::new("")));
        }
        let wrapper = (self.runs_in_scratch_folder(request) || !is_on_disk).then_some(folder.wrapper.as_path());
        let build = |sources| self.source(source(tree.clone(), main, sources, origin.as_deref()), wrapper);

        let companions = Companions { tree: &tree, main, language, languages: self.languages() };
        let mut attempts = companions.attempts();
        let all = attempts.next().expect("there is a first attempt");
        let (mut prepared, mut tried) = (build(all.clone())?, all.clone());
        while matches!(prepared, Prepared::CompileError { .. })
            && let Some(fewer) = attempts.find(|sources| *sources != tried)
        {
            match build(fewer.clone())? {
                // This smaller set lacks a source that the program needs, so the earlier attempt's error is the one to
                // report.
                Prepared::CompileError { message, .. } if message.contains("undefined reference") => break,
                outcome => (prepared, tried) = (outcome, fewer),
            }
        }
        let left_out: Vec<_> = all.iter().filter(|name| !tried.contains(name)).collect();
        if let (Prepared::Ready(program), false) = (&mut prepared, left_out.is_empty()) {
            program
                .repairs
                .push(format!("left out {}, because the program does not build otherwise", listed(&left_out)));
        }
        Ok(prepared)
    }

    fn executable_in(&self, folder: &Folder, file: &Path, request: &Request) -> Result<Prepared> {
        self.included.allow_executable(&folder.path)?;
        let is_on_disk = !folder.added.contains(file);
        let place = if is_on_disk { absolute(folder.origin())? } else { self.cache()?.keep_copy(&folder.tree)? };
        let mut program = self.executable(&place.join(file)).map_err(|error| match error {
            // The message names the file by its path in the submission, since the author does not know our copy's path.
            Error::Program(message) => Error::Program(
                message.replace(&shown_path(&place.join(file)), &shown_path(&folder.origin().join(file))),
            ),
            other => other,
        })?;
        if self.runs_in_scratch_folder(request) || !is_on_disk {
            program.own_files = OwnFiles::new(&folder.tree, &place, &folder.wrapper, file);
        }
        program.readable.push(place);
        Ok(Prepared::Ready(program))
    }
}
