//! Lists the programs in a folder, from names and sources alone. `choice.rs` decides which of them runs.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use super::companions::{Companions, Relation};
use super::folder::Folder;
use super::imports::{imports, joined, reached_from, spellings};
use super::names::{is_called_main, is_named, is_spare, is_test, is_third_party};
use crate::base::text::{decode, escaped, with_slashes};
use crate::build::executable::is_native;
use crate::build::language::{Language, Languages};
use crate::build::split;
use crate::games::starters;

/// The most candidates of a folder that are checked for reading stdin. Each check may have to read all sources of the
/// candidate's language.
pub const MAX_EXAMINED: usize = 500;

/// A file that a program may start in.
#[derive(Clone)]
pub struct Candidate<'a> {
    /// Its path in the folder's tree.
    pub file: PathBuf,
    pub kind: CandidateKind<'a>,
    /// Whether it is a test, or a script that another one imports.
    pub is_helper: bool,
}

#[derive(Clone)]
pub enum CandidateKind<'a> {
    Source(&'a Language),
    /// A project such as Cargo's. If it makes several binaries, each is a candidate, and `binary` is its name.
    Project {
        language: &'a Language,
        manifest: PathBuf,
        binary: Option<String>,
    },
    Executable,
}

/// Each project, each source with a `main` function, and each script. A folder with none of those offers its other
/// sources, so that the compiler can say what is wrong, or else its executables. Files in secondary languages do not
/// count for that, as they are often helpers: they are offered as well, and take no other file's place.
///
/// The order matters only between programs that earn the same mark. Starters, helpers and second copies come last, and
/// shorter paths come first.
pub fn candidates<'a>(folder: &Folder, languages: &'a Languages) -> Vec<Candidate<'a>> {
    let files = &folder.tree.files;
    let mut all = projects(folder, languages);
    let (mut secondary, sources): (Vec<_>, Vec<_>) =
        sources_outside(&all, folder, languages).into_iter().partition(Candidate::is_secondary);
    let can_start =
        |it: &Candidate| it.language().is_some_and(|its| its.entry.is_empty() || its.has_entry(&files[&it.file].bytes));

    // A secondary source without a `main` function is offered only if no file of its language has one.
    let language_name = |it: &Candidate<'a>| it.language().map(|its| &its.name);
    let startable: HashSet<_> = secondary.iter().filter(|it| can_start(it)).map(language_name).collect();
    secondary.retain(|it| can_start(it) || !startable.contains(&language_name(it)));

    all.extend(sources.iter().filter(|it| can_start(it)).cloned());
    if all.is_empty() {
        all = sources;
    }
    if all.is_empty() {
        // A binary beside the source of a compiled program is left over from an earlier build.
        let is_compiled = |it: &Candidate| it.language().is_some_and(|language| language.is_compiled());
        let has_compiled = secondary.iter().any(|it| is_compiled(it) && !it.is_helper);
        let is_left_over = |file: &PathBuf| has_compiled && is_native(&files[file].bytes);
        let is_own_program = |file: &&PathBuf| !languages.is_code(file) && !is_left_over(file);
        all.extend(folder.executables().filter(is_own_program).map(Candidate::executable));
    }

    // Beside another program, a secondary source that reads no input is that program's helper.
    if all.iter().any(|it| !it.is_helper) {
        for candidate in secondary.iter_mut().take(MAX_EXAMINED) {
            candidate.is_helper |= !candidate.reads_input(folder, languages);
        }
    }
    all.extend(secondary);
    all.sort_by_cached_key(|it| {
        let file = &it.file;
        let is_second_copy = is_spare(file) || folder.added.contains(file);
        (
            it.is_starter(folder),
            it.is_helper,
            is_second_copy,
            it.is_secondary(),
            file.iter().count(),
            file.as_os_str().len(),
        )
    });
    all
}

/// Makes a candidate of each source that is the author's own and no part of one of the `projects`.
fn sources_outside<'a>(projects: &[Candidate], folder: &Folder, languages: &'a Languages) -> Vec<Candidate<'a>> {
    let files = &folder.tree.files;
    // A file is part of a project if it lies in the project's folder, and has an extension that the language's `example`
    // uses, such as `.rs`.
    let examples = projects.iter().filter_map(Candidate::language).flat_map(|language| language.example.keys());
    let project_extensions: Vec<_> = examples.map(|name| name.extension()).collect();
    let roots: Vec<&Path> = projects.iter().map(|project| split(project.start_file()).0).collect();
    let is_in_project =
        |name: &Path| project_extensions.contains(&name.extension()) && roots.iter().any(|root| name.starts_with(root));
    let own = files.keys().filter(|name| !is_third_party(name) && !is_in_project(name));
    let sources: Vec<_> = own.filter_map(|name| Some((name, languages.of_file(name)?))).collect();

    // A script has no `main` function to be known by, so it counts as a library if another script imports it.
    let mut imported = HashSet::new();
    for &(name, language) in sources.iter().filter(|(name, language)| language.entry.is_empty() && !is_test(name)) {
        let named = imports(language, name, &files[name]);
        imported.extend(named.iter().flat_map(|import| spellings(language, import)).filter(|file| file != name));
    }
    let candidate = |(name, language): (&PathBuf, &'a Language)| {
        let is_library = !is_called_main(name) && (imported.contains(name) || name.ends_with("__init__.py"));
        Candidate { file: name.clone(), kind: CandidateKind::Source(language), is_helper: is_library || is_test(name) }
    };
    sources.into_iter().map(candidate).collect()
}

impl<'a> Candidate<'a> {
    pub fn executable(file: impl Into<PathBuf>) -> Self {
        Self { file: file.into(), kind: CandidateKind::Executable, is_helper: false }
    }

    pub fn language(&self) -> Option<&'a Language> {
        match self.kind {
            CandidateKind::Source(language) | CandidateKind::Project { language, .. } => Some(language),
            CandidateKind::Executable => None,
        }
    }

    pub fn is_secondary(&self) -> bool {
        self.language().is_some_and(|language| language.secondary)
    }

    /// Whether it is neither a helper nor in a secondary language.
    pub fn is_primary(&self) -> bool {
        !self.is_helper && !self.is_secondary()
    }

    /// The file that its build is given: its own, or its project's manifest.
    pub fn start_file(&self) -> &Path {
        match &self.kind {
            CandidateKind::Project { manifest, .. } => manifest,
            CandidateKind::Source(_) | CandidateKind::Executable => &self.file,
        }
    }

    /// Its path in the submission, as results show it and as `main` takes it.
    pub fn name(&self, folder: &Folder) -> String {
        escaped(with_slashes(&folder.wrapper.join(&self.file)))
    }

    /// Whether `main` names it. A project also answers to the name and the source of its binary.
    pub fn answers_to(&self, main: &str, folder: &Folder) -> bool {
        let names = |file: &Path| is_named(&folder.wrapper.join(file), main);
        names(&self.file)
            || match &self.kind {
                CandidateKind::Project { binary: Some(binary), manifest, .. } => {
                    binary.eq_ignore_ascii_case(main) || names(manifest)
                }
                CandidateKind::Project { manifest, .. } => cargo_binaries(folder, manifest)
                    .iter()
                    .any(|(file, binary)| binary.eq_ignore_ascii_case(main) || names(file)),
                CandidateKind::Source(_) | CandidateKind::Executable => false,
            }
    }

    /// Whether it, or a file that it uses, has one of its language's marks for reading stdin. Where that cannot be
    /// seen, as in an executable, it is taken to read.
    pub fn reads_input(&self, folder: &Folder, languages: &Languages) -> bool {
        let (CandidateKind::Source(language), file, tree) = (&self.kind, &self.file, &folder.tree) else { return true };
        let linked = || Companions { tree, main: file, language, languages }.related(Relation::SharedHeader);
        // A language with no `entry` marks reaches its other files by imports alone. In any other, the sources that are
        // compiled with the file count too.
        let sources = if language.entry.is_empty() { vec![file.clone()] } else { linked() };
        let mut used = sources.iter().flat_map(|source| reached_from(source, language, tree));
        language.input.is_empty() || used.any(|name| language.reads_input(&tree.files[&name].bytes))
    }

    pub fn is_starter(&self, folder: &Folder) -> bool {
        self.is_sample(starters::Kind::Starter, folder)
    }

    pub fn is_skeleton(&self, folder: &Folder) -> bool {
        self.is_sample(starters::Kind::Skeleton, folder)
    }

    fn is_sample(&self, kind: starters::Kind, folder: &Folder) -> bool {
        let file = match &self.kind {
            CandidateKind::Project { manifest, binary: None, .. } => {
                cargo_binaries(folder, manifest).into_keys().next()
            }
            _ => Some(self.file.clone()),
        };
        file.is_some_and(|file| starters::is_copy_of(kind, &file, &folder.tree.files[&file].bytes))
    }
}

/// The projects of a folder. One that lies inside another is a part of that one.
fn projects<'a>(folder: &Folder, languages: &'a Languages) -> Vec<Candidate<'a>> {
    let owner =
        |name: &Path| languages.all().iter().find(|it| it.manifest.as_ref().is_some_and(|it| name.ends_with(it)));
    let mut found: Vec<_> = folder.tree.files.keys().filter_map(|name| Some((name, owner(name)?))).collect();
    let roots: HashSet<&Path> = found.iter().map(|(name, _)| split(name).0).collect();
    found.retain(|(name, _)| !split(name).0.ancestors().skip(1).any(|above| roots.contains(above)));
    let mut all = Vec::new();
    for (manifest, language) in found {
        let candidate = |file, binary| {
            let kind = CandidateKind::Project { language, manifest: manifest.clone(), binary };
            Candidate { file, kind, is_helper: false }
        };
        match cargo_binaries(folder, manifest) {
            binaries if binaries.len() > 1 => {
                all.extend(binaries.into_iter().map(|(file, binary)| candidate(file, Some(binary))));
            }
            _ => all.push(candidate(manifest.clone(), None)),
        }
    }
    all
}

/// The main source and the name of each binary that Cargo makes of a package, or of the members of a workspace.
fn cargo_binaries(folder: &Folder, top_manifest: &Path) -> BTreeMap<PathBuf, String> {
    let files = &folder.tree.files;
    let read = |name: &Path| toml::from_str::<toml::Table>(&decode(&files[name].bytes)).unwrap_or_default();
    let is_virtual_workspace = !read(top_manifest).contains_key("package");
    let is_built =
        |name: &Path| name == top_manifest || (is_virtual_workspace && name.starts_with(split(top_manifest).0));
    let mut binaries = BTreeMap::new();
    for name in files.keys().filter(|name| name.ends_with("Cargo.toml") && is_built(name)) {
        let (root, manifest) = (split(name).0, read(name));
        let text = |table: &toml::Value, key: &str| table.get(key)?.as_str().map(str::to_owned);
        let package = manifest.get("package").and_then(|package| text(package, "name"));
        binaries.extend(package.map(|package| (root.join("src/main.rs"), package)));
        let bin = root.join("src/bin");
        for file in files.range(bin.clone()..).map(|(file, _)| file).take_while(|file| file.starts_with(&bin)) {
            // Both `bin/a.rs` and `bin/a/main.rs` make the binary `a`.
            let named_by = if file.ends_with("main.rs") && split(file).0 != bin { split(file).0 } else { file };
            if split(named_by).0 == bin && file.extension().is_some_and(|it| it == "rs") {
                binaries.insert(file.clone(), named_by.file_stem().unwrap_or_default().to_string_lossy().into());
            }
        }
        let declared = manifest.get("bin").and_then(toml::Value::as_array).into_iter().flatten();
        binaries
            .extend(declared.filter_map(|it| Some((joined(root, Path::new(&text(it, "path")?)), text(it, "name")?))));
    }
    binaries.retain(|file, _| files.contains_key(file));
    binaries
}
