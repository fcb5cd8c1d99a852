//! Finds the files that one part of an assignment uses.
//!
//! A judge may open any file, and its folder often holds the teacher's solver and hidden tests too. So a copy takes only
//! what the part's options name and what the judge imports. The teacher lists anything else under `files`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf, absolute};

use walkdir::{DirEntry, WalkDir};

use crate::base::error::{Context, Result, bail, ensure};
use crate::base::files::resolved;
use crate::base::litter::is_litter;
use crate::base::options::{Given, Options, Shape};
use crate::base::text::{excerpt, shown_path};
use crate::build::ProgramFiles;
use crate::play::Input;
use crate::problem::spec::keys::{CHECKER, FILES, GAME, INCLUDE, INTERACTOR, NAME, TESTS};
use crate::problem::spec::{self, JudgeWord, Spec};
use crate::problem::{CaseJudge, Plan, is_generated_folder};
use crate::scoring::Group;

/// The files of one part. All its paths are absolute, and have their links resolved.
#[derive(Default)]
pub struct PartFiles {
    /// The part's name.
    pub name: String,
    /// What a copy of the part needs, other than the files of a built-in game.
    pub all: Vec<UsedFile>,
    /// The files and folders that its options name, other than `tests`.
    pub named: Vec<PathBuf>,
    /// The sources of its interactor and checker, and those that they import.
    pub sources: BTreeSet<PathBuf>,
    /// What its judges name inside an argument, as in `--key=data/key.txt`, and the files that their sources name in
    /// quotes. A name may match by chance, so it can keep a file out of a copy, but does not bring one in.
    pub mentioned: BTreeSet<PathBuf>,
    /// What `include` names.
    pub include: Option<PathBuf>,
    /// What `tests` names.
    pub tests: Option<PathBuf>,
    /// The inputs and answers of the tests that it plays.
    pub played: Vec<PathBuf>,
}

pub struct UsedFile {
    pub original: PathBuf,
    /// Where the judge finds it. That differs from `original` for a link in a folder.
    pub place: PathBuf,
    /// If `files` lists it, its path from `referee.toml`. A judge or a statement may name it by that path.
    pub listed_as: Option<PathBuf>,
}

impl PartFiles {
    pub fn new(plan: &Plan, part: &Options) -> Result<Self> {
        let mut files = Self { name: part.get(&NAME)?.unwrap_or_default(), ..Self::default() };
        if let Some(given) = part.given(&FILES) {
            for name in given.values.iter().map(Path::new) {
                let stays_inside =
                    name.components().all(|step| matches!(step, Component::Normal(_) | Component::CurDir));
                part.using(&FILES, || files.add(&plan.spec, &given.folder().join(name), stays_inside.then_some(name)))?;
            }
        }
        if part.given(&GAME).is_some() {
            let paths = part.iter().filter(|given| given.definition.shape == Shape::Path).map(Given::path);
            files.named.extend(paths.filter(|path| path.is_file()).map(|path| resolved(&path)));
            return Ok(files);
        }
        for key in [&INTERACTOR, &CHECKER] {
            part.using(key, || part.given(key).map_or(Ok(()), |given| files.add_judge(&plan.spec, given)))?;
        }
        part.using(&INCLUDE, || part.path(&INCLUDE).map_or(Ok(()), |folder| files.add(&plan.spec, &folder, None)))?;
        files.include = part.path(&INCLUDE).map(|folder| resolved(&folder));
        part.path(&TESTS).map(|tests| files.add_tests(plan, &tests)).transpose()?;
        Ok(files)
    }

    /// Adds a file, or all that a folder holds.
    fn add(&mut self, spec: &Spec, path: &Path, listed_as: Option<&Path>) -> Result<()> {
        let root = path.canonicalize().with_context(|| format!("cannot read {}", shown_path(path)))?;
        ensure!(
            !spec.folder().starts_with(&root),
            "{} holds the whole assignment, and so cannot be copied; name the files or a folder inside it",
            shown_path(&root)
        );
        let is_kept =
            |entry: &DirEntry| entry.depth() == 0 || !(is_litter(entry.file_name()) || is_generated_folder(entry));
        for entry in WalkDir::new(&root).follow_links(true).into_iter().filter_entry(is_kept) {
            let place = entry.map_err(std::io::Error::from).context(shown_path(path))?.into_path();
            if place.is_file() {
                let listed_as =
                    listed_as.map(|name| name.iter().chain(place.iter().skip(root.iter().count())).collect());
                self.all.push(UsedFile { original: resolved(&place), place, listed_as });
            }
        }
        self.named.push(root);
        Ok(())
    }

    fn add_judge(&mut self, spec: &Spec, given: &Given) -> Result<()> {
        let mut command = Vec::<OsString>::new();
        for word in spec::judge_words(given) {
            match word {
                JudgeWord::Path(path) => {
                    self.add(spec, &path, None)?;
                    command.push(path.into());
                }
                JudgeWord::Text(text) => {
                    ensure_portable(spec, text.split_once('=').map_or("", |(_, value)| value), "the command")?;
                    // A value may also follow a short option directly, as in `-kdata/key.txt`.
                    let values =
                        text.split(['=', ',', ':', '@']).chain(text.strip_prefix('-').and_then(|it| it.get(1..)));
                    let paths = values.map(|value| given.folder().join(value)).filter(|path| path.exists());
                    self.mentioned.extend(paths.map(|it| resolved(&it)).filter(|it| !spec.folder().starts_with(it)));
                    // An empty word names no file, and keeps a later path from being taken for the program.
                    command.push(OsString::new());
                }
            }
        }
        let mut sources = ProgramFiles::new(&spec.languages)?.only_imported().sources(&command);
        // A judge that is a folder is started by its `run` script, if it has one.
        let folder = command.first().map(Path::new).filter(|first| first.is_dir());
        if let Some(script) = folder.map(|folder| resolved(&folder.join("run"))).filter(|script| script.is_file()) {
            self.named.push(script.clone());
            sources.insert(script);
        }
        for source in sources {
            for name in spec::quoted_in(&source) {
                let paths = [source.with_file_name(""), spec.folder()].map(|start| start.join(&name));
                self.mentioned.extend(paths.iter().filter(|path| path.is_file()).map(|path| resolved(path)));
            }
            self.all.push(UsedFile { original: source.clone(), place: source.clone(), listed_as: None });
            self.sources.insert(source);
        }
        Ok(())
    }

    /// Adds only the tests that are played, since `cases` may leave some out.
    fn add_tests(&mut self, plan: &Plan, tests: &Path) -> Result<()> {
        let (typed, real) = (absolute(tests)?, resolved(tests));
        for name in plan.cases.iter().filter(|case| Group::is_within(case, &self.name)) {
            let CaseJudge::Interactor(_, test) = plan.problem.case(name).judge else { continue };
            let Input::File(input) = test.input else { continue };
            for file in std::iter::once(input).chain(test.answer) {
                let place = match file.strip_prefix(&typed) {
                    Ok(below) => real.iter().chain(below).collect(),
                    // It is the answer beside a single test.
                    Err(_) => real.with_extension(file.extension().unwrap_or_default()),
                };
                self.played.push(resolved(&file));
                self.all.push(UsedFile { original: resolved(&file), place, listed_as: None });
            }
        }
        self.tests = Some(real);
        Ok(())
    }
}

/// Fails if the source of a `kept` judge names a file in quotes that no part takes along. We cannot know which parts read
/// that file, so the teacher must say.
pub fn ensure_nothing_is_forgotten(spec: &Spec, kept: &[PartFiles], hidden: &[PartFiles]) -> Result<()> {
    let all = || kept.iter().chain(hidden);
    let known = || all().flat_map(|part| part.named.iter().chain(&part.sources).chain(&part.tests));
    for source in kept.iter().flat_map(|part| &part.sources) {
        for name in spec::quoted_in(source) {
            ensure_portable(spec, &name, &shown_path(source))?;
            // A name such as `maps/{number}.txt` is completed when the judge runs, so its folder is looked for too.
            let folder = name.split_once('/').map(|(folder, _)| folder).filter(|it| !it.trim_matches('.').is_empty());
            for start in [source.with_file_name(""), spec.folder()].iter().filter(|_| Path::new(&name).is_relative()) {
                let file = Some(start.join(&name)).filter(|file| file.is_file());
                let found = file.or(folder.map(|folder| start.join(folder)).filter(|folder| folder.is_dir()));
                let Some(found) = found.map(|path| resolved(&path)) else { continue };
                if !known().any(|path| found.starts_with(path) || path.starts_with(&found)) {
                    bail!(
                        "{} names {}, which the export would lack. In {}, list it under `files` in each part that \
                         reads it, or move it away if the judge does not read it",
                        shown_path(source),
                        shown_path(found.strip_prefix(spec.folder()).unwrap_or(&found)),
                        spec::FILE_NAME
                    );
                }
            }
        }
    }
    Ok(())
}

/// Fails if `name` is the absolute path of one of the teacher's own files. `user` is what gives that name.
fn ensure_portable(spec: &Spec, name: &str, user: &str) -> Result<()> {
    let path = Path::new(name);
    let mut own_folders = std::env::home_dir().into_iter().chain([spec.folder()]).filter(|it| it.parent().is_some());
    let is_own = path.is_absolute() && path.exists() && own_folders.any(|folder| resolved(path).starts_with(folder));
    ensure!(!is_own, "{user} names {}, which another machine lacks; give a relative path", excerpt(name));
    Ok(())
}
