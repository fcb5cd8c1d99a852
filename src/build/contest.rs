//! Builds and runs programs as contest judges do, for a package or an interactor, where that differs from our table of
//! languages.
//!
//! A command that the user has given for a language is never changed.

use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::language::template::CommandTemplate;
use super::language::{Language, toolchain};
use super::source::Source;
use super::source::tree::Content;
use crate::base::error::Result;

/// C++23, by the name that GCC has known since version 11, and Clang since 13.
const NEWEST_CPP: &str = "-std=gnu++2b";
const PYPY: &str = "pypy3";
const NO_PYPY: &str =
    "Kattis runs Python with PyPy, which is often much faster; install pypy3, and it is used here too";
const UNBUFFERING_STEM: &str = "referee_unbuffered";
const UNBUFFERING_CODE: &str = "#include <stdio.h>\n\
    __attribute__((constructor)) static void referee_unbuffer(void) { setvbuf(stdout, NULL, _IONBF, 0); }\n";

/// How the judge that a package was made for treats a program. C and C++ always get `-DONLINE_JUDGE` there.
#[derive(Clone, Copy, Default)]
pub struct ContestSetup {
    pub uses_pypy: bool,
    /// Whether C, C++ and Python write each line at once, so that they need not flush.
    pub is_unbuffered: bool,
}

impl Builder {
    /// The language with the commands of the package's judge.
    pub(super) fn contest_language(&self, language: &Language) -> Result<Language> {
        let mut language = language.clone();
        let setup = self.included.contest.or(self.has_contest_flags.then(ContestSetup::default));
        let Some(setup) = setup.filter(|_| !language.is_for_contest) else { return Ok(language) };
        language.is_for_contest = true;
        if is_c_family(&language) && !self.users_table.sets(&language.name, "build") {
            let standard = (language.name == "cpp" && self.has_newest_cpp(&language)).then_some(NEWEST_CPP);
            let flags = Vec::from_iter(standard.into_iter().chain(["-DONLINE_JUDGE"]));
            language.build = language.build.followed_by(&CommandTemplate::literal(&flags));
        }
        if self.wants_pypy(&language) && self.toolchains.find(PYPY)?.is_some() {
            language.run = language.run.started_by(&[PYPY]);
        }
        if setup.is_unbuffered && self.is_built_in_python(&language) {
            language.run = language.run.started_by(&[language.run.tool().unwrap_or_default(), "-u"]);
        }
        Ok(language)
    }

    /// Adds the file that turns off the buffer of stdout, if the package's judge does that.
    pub(super) fn unbuffer(&self, source: &mut Source) {
        if self.included.contest.is_some_and(|setup| setup.is_unbuffered) && is_c_family(source.language) {
            let name = PathBuf::from(format!("{UNBUFFERING_STEM}.{}", source.language.name));
            if source.tree.has_room_for(&name) {
                source.tree.files.insert(name.clone(), Content::plain(UNBUFFERING_CODE));
                source.sources.push(name);
            }
        }
    }

    /// Whether the package's judge would start this language in a way of its own, whatever a `#!` line says.
    pub(super) fn has_contest_interpreter(&self, language: &Language) -> bool {
        self.included.contest.is_some_and(|setup| setup.uses_pypy || setup.is_unbuffered)
            && self.is_built_in_python(language)
    }

    fn wants_pypy(&self, language: &Language) -> bool {
        self.included.contest.is_some_and(|setup| setup.uses_pypy) && self.is_built_in_python(language)
    }

    /// Whether it is Python, and the user has given no command that runs it.
    fn is_built_in_python(&self, language: &Language) -> bool {
        language.name == "python" && !self.users_table.sets("python", "run")
    }

    /// What a TLE should add, if the package's judge would have run the program faster.
    pub(super) fn slowness_hint(&self, language: &Language) -> Option<&'static str> {
        (self.wants_pypy(language) && language.run.tool() != Some(PYPY)).then_some(NO_PYPY)
    }

    /// Names the installed tools that run programs of these files' languages. It changes when one is replaced.
    pub fn tools_stamp(&self, programs: &[&Path]) -> Result<String> {
        let mut stamps = Vec::new();
        for language in programs.iter().filter_map(|path| self.language_of(path)) {
            let pypy = self.wants_pypy(language).then_some(PYPY);
            for name in [language.build.tool(), language.run.tool(), pypy].into_iter().flatten() {
                stamps.extend(self.toolchains.find(name)?.map(|tool| toolchain::version_stamp(&tool)));
            }
        }
        Ok(stamps.join("\n"))
    }

    fn has_newest_cpp(&self, language: &Language) -> bool {
        *self.has_newest_cpp.get_or_init(|| {
            let compiler = language.build.tool().and_then(|name| self.toolchains.find(name).ok()?);
            let answer = compiler.map(|tool| toolchain::ask(&tool, &[NEWEST_CPP, "-E", "-x", "c++", "-"]));
            matches!(answer, Some(Ok(answer)) if answer.succeeded())
        })
    }
}

fn is_c_family(language: &Language) -> bool {
    matches!(&*language.name, "c" | "cpp")
}
