//! Builds sources into a program, and keeps the build in the cache. A failed build is a CE only if the same toolchain
//! can build an empty program.

use std::ffi::OsStr;
use std::path::{Path, PathBuf, absolute};

use super::builder::Builder;
use super::debug::DebugRecipe;
use super::failure::BuildFailure;
use super::language::template::Values;
use super::language::{Language, address_space, toolchain};
use super::own_files::OwnFiles;
use super::source::Source;
use super::source::tree::FileTree;
use super::workspace::{Build, no_program};
use super::{Prepared, Program};
use crate::base::error::{Context, Error, Result, bail};
use crate::base::progress;
use crate::base::text::{escaped, excerpt, shown_path};
use crate::process::programs;

impl Builder {
    /// Builds `source`. If `wrapper` is given, the program gets copies of its other files in its working folder.
    /// `wrapper` is the path of the folders that enclosed those files in the submission, and may be empty.
    pub(super) fn source(&self, source: Source, wrapper: Option<&Path>) -> Result<Prepared> {
        let language = self.contest_language(&self.with_installed_toolchain(source.language)?)?;
        let language = language.for_debugging().filter(|_| self.is_debug).unwrap_or(language);
        let mut source = Source { language: &language, ..source };
        self.unbuffer(&mut source);
        match self.built(&source, wrapper)? {
            // No-break spaces are replaced only after a failed build. In a program that compiles, they are intended.
            failed @ Prepared::CompileError { .. } => {
                source.without_no_break_spaces().map_or(Ok(failed), |it| self.built(&it, wrapper))
            }
            ready => self.ensure_runtime_starts(source.language).map(|()| ready),
        }
    }

    fn with_installed_toolchain(&self, language: &Language) -> Result<Language> {
        match (language.installed(&self.toolchains)?, &language.toolchain) {
            (Some(installed), _) => Ok(installed),
            (None, Some(wanted)) => bail!("{}", not_installed(wanted, language)),
            (None, None) => {
                language.tools().into_iter().try_for_each(|name| self.tool(language, name).map(drop))?;
                bail!("{}", not_installed(&format!("a suitable {}", language.tools().join(" or ")), language))
            }
        }
    }

    /// Under `ulimit -v`, checks that an empty program of the language can start. A runtime that cannot start at all is
    /// the machine's failure, and must not become the contestant's RTE.
    fn ensure_runtime_starts(&self, language: &Language) -> Result<()> {
        let Some(memory_kib) = address_space::max_heap_kib() else { return Ok(()) };
        // Debug builds are not checked: they reserve more address space than any such limit allows, and decide no mark.
        let Some(example) = Source::example(language).filter(|_| language.run.tool().is_some() && !self.is_debug)
        else {
            return Ok(());
        };
        let Prepared::Ready(program) = self.built(&example, None)? else { return Ok(()) };
        let argv = program.argv(memory_kib);
        let answer = toolchain::ask(Path::new(&argv[0]), &argv[1..]);
        let answer = answer.with_context(|| format!("cannot run an empty {} program", escaped(&language.name)))?;
        if answer.succeeded() {
            return Ok(());
        }
        let (name, said) = (escaped(&language.name), excerpt(&answer.output));
        Err(Error::Machine(format!(
            "even an empty {name} program cannot start under this `ulimit -v`; raise it: {said}"
        )))
    }

    fn built(&self, source: &Source, wrapper: Option<&Path>) -> Result<Prepared> {
        let Source { language, main, sources, class, .. } = source;
        let build_tools = language.needs.iter().map(String::as_str).chain(language.build.tool());
        let tools = build_tools.map(|name| self.tool(language, name)).collect::<Result<Vec<_>>>()?;
        let runtime = language.run.tool().map(|name| self.tool(language, name)).transpose()?;
        let cache = self.cache()?;
        let build = Build { source, tools: &tools, isolation: &self.isolation };
        let key = build.key();
        let entry = match cache.find(&key) {
            Some(entry) => entry,
            None => match progress::announce(&format!("building {}", shown_path(main)), || self.run(&build))? {
                Ok(built) => cache.store(&key, &source.tree, &built)?,
                Err(BuildFailure { message, output, .. }) => {
                    self.ensure_toolchain_works(&build)?;
                    return Ok(Prepared::CompileError { message, output });
                }
            },
        };
        // Where it can, a script runs in place: it finds its data, and its errors name the user's files.
        let origin = source.origin.as_ref().filter(|_| !self.isolation.is_sandbox());
        let src = origin.map_or(Ok(entry.join("src")), |folder| absolute(Path::new(".").join(folder)))?;
        let values = Values { base: &entry, src: &src, main: source.launcher.as_ref().unwrap_or(main), sources, class };
        let mut words = language.run.expand(&values).into_iter();
        // The first word names the program, so it does not depend on the memory limit, and 0 will do.
        let first = programs::file_of(words.next().unwrap_or_default().with_memory_limit(0).as_ref());
        let mut program = match runtime {
            Some(tool) => self.installed(tool),
            None if first.is_file() => self.installed(first),
            None => return Err(no_program()),
        };
        program.command.extend(words);
        program.slowness_hint = self.slowness_hint(language);
        program.repairs.clone_from(&source.repairs);
        program.debug_recipe = DebugRecipe::new(source, &entry.join("src"), program.command.len()).map(Box::new);
        program.needs.push(if language.run.takes_sources() { src.join(main) } else { entry.clone() });
        if let Some(wrapper) = wrapper {
            program.own_files = OwnFiles::new(&source.tree, &entry.join("src"), wrapper, main);
        }
        program.readable.extend(language.readable.iter().cloned().chain([entry]));
        Ok(Prepared::Ready(Program { time_factor: language.time_factor, source_folder: Some(src), ..program }))
    }

    /// Builds with the precompiled header or the warm JVM if it can. If that fails, the language's own command is run,
    /// so every reported failure comes from that command.
    fn run(&self, build: &Build) -> Result<Result<FileTree, BuildFailure>> {
        let cache = self.cache()?;
        let quickly = self.precompiled.build(build, cache).or_else(|| self.warm_javac.build(build));
        quickly.map_or_else(|| build.run(), |built| Ok(Ok(built)))
    }

    fn tool(&self, language: &Language, name: &str) -> Result<PathBuf> {
        self.toolchains.find(OsStr::new(name))?.with_context(|| not_installed(name, language))
    }

    /// A failed build is the submission's fault only if the same command can build something, and can do so now.
    fn ensure_toolchain_works(&self, failed: &Build) -> Result<()> {
        let language = failed.source.language;
        let Some(example) = Source::example(language) else { return Ok(()) };
        if let Err(BuildFailure { output, message, .. }) = (Build { source: &example, ..*failed }).run()? {
            let place = if self.isolation.is_sandbox() { " in the sandbox" } else { "" };
            let name = escaped(&language.name);
            bail!("the {name} toolchain cannot build even an empty program{place}: {message}\n{}", output.join("\n"));
        }
        Ok(())
    }
}

fn not_installed(tool: &str, language: &Language) -> String {
    let (tool, language) = (escaped(tool), escaped(&language.name));
    format!(
        "{tool} is not installed or not on PATH; install it, or give [{language}] another command with --languages FILE"
    )
}
