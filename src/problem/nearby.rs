//! Records the files that someone else's judge may read, so that no result outlives a change to one of them.
//!
//! Not every system lets us see which files a judge opens, and its source does not show that reliably. So every file
//! counts that lies in the judge's folder, among its tests or in its working folder, unless it is known to be
//! unrelated.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};
use walkdir::{DirEntry, WalkDir};

use super::spec::keys::STATEMENT;
use super::{CaseJudge, Plan};
use crate::base::chance;
use crate::base::error::Result;
use crate::base::litter::is_litter;
use crate::base::text::{MIB, escaped, hex, shown_path, with_slashes};
use crate::build::{self, FileState, ProgramFiles};
use crate::process::check_interrupt;
use crate::results::{NearbyFiles, Settings, history};

const MAX_ENTRIES: usize = 20_000;
/// Once this much has been read, further files are identified by their size and the time of their last change.
const MAX_READ: u64 = 256 * MIB;
const DIGEST_LENGTH: usize = 32;
/// The beginnings of hidden names that belong to us or to a common tool. Any other hidden file may be a judge's.
const OF_TOOLS: [&str; 11] =
    [".referee", ".git", ".hg", ".svn", ".DS_Store", "._", ".#", ".~lock.", ".idea", ".vscode", ".ipynb_checkpoints"];
/// The file that marks a folder which `history --restore` has made.
pub const RESTORED_MARK: &str = ".referee-restored";
/// A folder that holds one of these is a restored solver, a grade folder, a tool's cache, a Python environment or a CMake
/// build.
const MARKS_OF_OTHER_FOLDERS: [&str; 6] =
    [RESTORED_MARK, "grade.json", "grade.lock", "CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"];

/// Where a problem's judges may find files.
#[derive(Default)]
pub struct JudgeFiles {
    /// Each folder with the words that name its owner in a message, such as `the interactor's`.
    pub folders: Vec<(String, PathBuf)>,
    /// What need not be looked at in them, such as the tests that the problem's settings hold already.
    pub skipped: Vec<PathBuf>,
}

/// What a command knows to be no part of the judge.
pub struct UnrelatedFiles {
    /// Its solvers, its class and its outputs.
    pub paths: Vec<PathBuf>,
    /// The solvers, classes and outputs of earlier results, by their names in [`NearbyFiles::left_out`].
    names: BTreeSet<String>,
    /// Recognises a report or a transcript by its content.
    is_our_output: fn(&Path) -> bool,
}

impl UnrelatedFiles {
    pub fn new(is_our_output: fn(&Path) -> bool) -> Self {
        Self { paths: Vec::new(), names: BTreeSet::new(), is_our_output }
    }

    /// Leaves out the solvers and classes that were left out for these earlier results.
    pub fn add_earlier(&mut self, earlier: &Settings) {
        self.names.extend(earlier.nearby.left_out.iter().cloned());
    }
}

/// The state of the files that a judge may read, from before anything was played.
pub struct Survey {
    folders: Vec<(String, PathBuf)>,
    skipped: HashSet<PathBuf>,
    /// What is known to be no part of the judge, such as solvers and outputs. Unlike `skipped`, these are noted by name
    /// in [`NearbyFiles::left_out`].
    others: Vec<PathBuf>,
    is_our_output: fn(&Path) -> bool,
    /// `None` if there are too many files.
    listing: Option<Listing>,
    found: NearbyFiles,
}

/// The state of each file, by its name in messages and its path.
type Listing = BTreeMap<(String, PathBuf), FileState>;

impl Plan {
    /// Whether a judge of someone else's is used. Our own games read no files but those that their settings hold.
    pub fn has_outside_judge(&self) -> bool {
        !self.problem.judge_files().is_empty()
    }

    /// What is no part of the judge when the solver `command` is run: its own files, and the solvers of the history.
    pub fn unrelated_to_run(&self, command: &[OsString], is_our_output: fn(&Path) -> bool) -> Result<UnrelatedFiles> {
        let mut unrelated = UnrelatedFiles::new(is_our_output);
        if self.has_outside_judge() {
            unrelated.paths = ProgramFiles::new(&self.spec.languages)?.all(command);
            let mut newest_first = history::numbers().unwrap_or_default().into_iter().rev();
            if let Some(settings) = newest_first.find_map(|number| history::read(number).ok()?.conditions.settings) {
                unrelated.add_earlier(&settings);
            }
        }
        Ok(unrelated)
    }

    /// Reads the files around the problem's judges, if it has any.
    pub fn survey(&self, UnrelatedFiles { mut paths, names, is_our_output }: UnrelatedFiles) -> Result<Survey> {
        let (mut folders, mut skipped) = (Vec::<(String, PathBuf)>::new(), Vec::from_iter(self.spec.file.clone()));
        // The teacher may reword the statement without grading again.
        skipped.extend(self.spec.defaults.path(&STATEMENT));
        for files in self.problem.judge_files() {
            skipped.extend(files.skipped);
            for (owner, folder) in files.folders {
                let folder = Path::new(".").join(folder).canonicalize()?;
                if folders.iter().all(|(_, known)| *known != folder) {
                    folders.push((owner, folder));
                }
            }
        }
        // A package's programs are not among the commands, and its own folder may be the working folder.
        if !folders.is_empty() && self.spec.package.is_none() {
            paths.extend(ProgramFiles::new(&self.spec.languages)?.solvers_beside_judges(self.spec.judge_commands()));
        }
        // The shell may have sent our own output to a file.
        let own_output = ["/dev/stdout", "/dev/stderr"].map(PathBuf::from);
        let others = paths.into_iter().chain(self.spec.languages_file.clone()).chain(own_output).collect();
        let found = NearbyFiles {
            left_out: if folders.is_empty() { BTreeSet::new() } else { names },
            ..NearbyFiles::default()
        };
        let mut survey = Survey { folders, skipped: real_paths(&skipped), others, is_our_output, listing: None, found };
        match survey.list() {
            Ok(listing) => (survey.found.files, survey.listing) = (digests(&listing)?, Some(listing)),
            Err(folder) => {
                log::warn!(
                    "{} holds over {MAX_ENTRIES} files that the judge could read, so these results cannot be \
                     resumed or compared; keep the judge in a smaller folder, and work there",
                    shown_path(&folder)
                );
                survey.found.unchecked = Some(chance::fresh_seed()?.to_string());
            }
        }
        Ok(survey)
    }

    /// The survey for results that are stored while they are made.
    ///
    /// Grading takes so long that a file which changes meanwhile may have been edited by the teacher. So the files
    /// that a judge writes itself are found beforehand, by one short play.
    pub fn survey_for_grading(&self, known: UnrelatedFiles) -> Result<Survey> {
        let mut survey = self.survey(known)?;
        let mut parts = HashSet::new();
        let (scoring, has_judge) = (self.problem.scoring(), !survey.folders.is_empty());
        let is_first_of_part = |case: &&String| {
            let group = scoring.group_of(case);
            // Only the parts of an assignment name a game. All cases of any other problem count as one part, `None`.
            has_judge && parts.insert(group.game.as_ref().map(|_| &group.name))
        };
        for name in self.cases.iter().filter(is_first_of_part) {
            if let CaseJudge::Interactor(judges, test) = self.problem.case(name).judge {
                judges.rehearse(&test)?;
            }
        }
        survey.note_outputs();
        Ok(survey)
    }
}

impl Survey {
    /// Adds the files to the settings. Those that have changed since the survey are taken for the programs' output.
    pub fn finish(mut self, mut settings: Settings) -> Settings {
        self.note_outputs();
        settings.nearby = self.found;
        settings
    }

    pub fn files(&self) -> &NearbyFiles {
        &self.found
    }

    /// Treats the files that `is_ignored` picks by their names and paths as if they were not there.
    pub fn ignore(&mut self, is_ignored: impl Fn(&str, &Path) -> bool) {
        for (name, _) in self.listing.iter().flat_map(Listing::keys).filter(|(name, path)| is_ignored(name, path)) {
            self.found.files.remove(name);
        }
    }

    /// The files that were edited or removed since the survey, even if their content was then restored. A file that has
    /// appeared or has only grown is a log, and is added to `nearby` as such.
    pub fn edited_files(mut self, nearby: &mut NearbyFiles) -> Vec<PathBuf> {
        let Some(before) = self.listing.take() else { return Vec::new() };
        let appeared = self.list().unwrap_or_default().into_keys().filter(|file| !before.contains_key(file));
        nearby.left_out.extend(appeared.map(|(name, _)| name));
        let mut edited = Vec::new();
        for ((name, path), state) in before {
            let Some(digests) = self.found.files.get(&name).filter(|_| !nearby.is_ignored(&name)) else { continue };
            // A file that was too large to be read has its state in place of a digest.
            let starts_as_before = || {
                digests.contains(&state.to_string())
                    || digest_of_start(&path, state.size).is_ok_and(|digest| digests.contains(&digest))
            };
            match FileState::of(&path) {
                Some(now) if now == state => {}
                Some(now) if now.size > state.size && starts_as_before() => {
                    log::info!("{name} grew during grading, so it is taken for a log, and is no longer compared");
                    nearby.written.insert(name);
                }
                _ => edited.push(path),
            }
        }
        edited.sort();
        edited.dedup();
        edited
    }

    fn note_outputs(&mut self) {
        if let (Some(before), Ok(after)) = (self.listing.take(), self.list()) {
            for file @ (name, _) in before.keys().chain(after.keys()) {
                if !before.contains_key(file) {
                    self.found.left_out.insert(name.clone());
                } else if before.get(file) != after.get(file) {
                    self.found.files.remove(name);
                    self.found.written.insert(name.clone());
                }
            }
            self.listing = Some(after);
        }
    }

    /// Lists the files that a judge may read. If a folder holds too many, the error is its path. A folder that cannot
    /// be read is skipped, as no judge can list it either.
    fn list(&mut self) -> Result<Listing, PathBuf> {
        let (others, mut listing) = (real_paths(&self.others), Listing::new());
        for (owner, folder) in &self.folders {
            let name_of = |entry: &DirEntry| {
                let below = entry.path().strip_prefix(folder).unwrap_or(entry.path());
                format!("{owner} file {}", escaped(with_slashes(below)))
            };
            let is_kept = |entry: &DirEntry| {
                entry.depth() == 0
                    || may_belong_to_judge(entry, name_of(entry), &self.skipped, &others, &mut self.found.left_out)
            };
            let entries = WalkDir::new(folder).follow_links(true).into_iter().filter_entry(is_kept);
            let entries: Vec<DirEntry> = entries.flatten().take(MAX_ENTRIES + 1).collect();
            if entries.len() > MAX_ENTRIES {
                return Err(folder.clone());
            }
            for entry in entries.iter().filter(|entry| entry.file_type().is_file()) {
                if let Some(state) = FileState::of(entry.path()).filter(|_| !(self.is_our_output)(entry.path())) {
                    listing.insert((name_of(entry), entry.path().into()), state);
                }
            }
        }
        Ok(listing)
    }
}

/// Whether the entry may belong to the judge. If it is one of `others`, its name is added to `left_out`.
fn may_belong_to_judge(
    entry: &DirEntry,
    name: String,
    skipped: &HashSet<PathBuf>,
    others: &HashSet<PathBuf>,
    left_out: &mut BTreeSet<String>,
) -> bool {
    let path = entry.path();
    let real = if entry.path_is_symlink() { path.canonicalize().unwrap_or_default() } else { path.into() };
    if others.contains(&real) || left_out.contains(&name) {
        left_out.insert(name);
        return false;
    }
    let is_of_tool = match entry.file_name().to_string_lossy() {
        name if name.starts_with('.') => OF_TOOLS.iter().any(|start| name.starts_with(start)) || name.ends_with(".swp"),
        _ => is_litter(entry.file_name()),
    };
    !(skipped.contains(&real) || is_of_tool || is_generated_folder(entry))
}

/// Whether a program has made this folder, so that it is no part of a judge.
pub fn is_generated_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && MARKS_OF_OTHER_FOLDERS.iter().any(|mark| entry.path().join(mark).exists())
}

fn real_paths(paths: &[PathBuf]) -> HashSet<PathBuf> {
    paths.iter().flat_map(|path| path.canonicalize()).collect()
}

fn digests(listing: &Listing) -> Result<BTreeMap<String, String>> {
    let (mut digests, mut allowance) = (BTreeMap::<String, String>::new(), MAX_READ);
    for ((name, path), state) in listing {
        check_interrupt()?;
        let rest = allowance.checked_sub(state.size);
        allowance = rest.unwrap_or(allowance);
        let digest = rest.and_then(|_| build::file_digest(path).ok());
        // The judges of two parts may each have a file of this name.
        *digests.entry(name.clone()).or_default() +=
            &digest.map_or_else(|| state.to_string(), |digest| digest[..DIGEST_LENGTH].into());
    }
    Ok(digests)
}

/// The digest that a file had when it was `length` bytes long, if it has only grown since.
fn digest_of_start(path: &Path, length: u64) -> io::Result<String> {
    let mut start = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut start)?;
    Ok(hex(&Sha256::digest(start))[..DIGEST_LENGTH].into())
}
