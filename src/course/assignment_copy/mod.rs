//! Copies an assignment for use on another machine, as the handout and Gradescope need: its `referee.toml`, and the
//! files that its parts use.

pub mod languages;
mod layout;
mod part_files;
mod trial;
mod withheld;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use layout::Layout;
use part_files::PartFiles;
use withheld::Withheld;

use crate::base::error::{OrMachine, Result, bail, ensure};
use crate::base::options::{Given, Options, Shape};
use crate::base::text::{self, MIB, excerpt, shown_path};
use crate::export::folder::NewFolder;
use crate::problem::Plan;
use crate::problem::spec::keys::{GAME, OF_EXPORTS, OF_PARTS, SEED};
use crate::problem::spec::{self, Spec};
use crate::process::files::is_marked_executable;

/// The most that all files of a copy may hold together.
const MAX_SIZE: u64 = 1024 * MIB;

#[derive(Default)]
pub struct AssignmentCopy {
    /// The files by their paths in the copy.
    pub files: BTreeMap<String, CopiedFile>,
    size: u64,
}

pub struct CopiedFile {
    pub content: Vec<u8>,
    pub is_executable: bool,
}

/// The options of each part, or of the whole problem if it has no parts. They have no seed, with which a student could
/// deal the cases that earn marks.
pub fn parts(plan: &Plan) -> Result<Vec<Options>> {
    let mut parts = plan.spec.resolved()?;
    plan.ensure_markable()?;
    if let Some(part) = plan.problem.scoring().fixed_public_part(&plan.settings()?) {
        let (cases, remedy) = match part {
            "" => ("the cases".into(), "put cases that students have not seen in a [[part]] with hidden = true"),
            name => (
                format!("the cases of the part {}", excerpt(name)),
                "set points = 0, or give it cases that students have not seen and set hidden = true",
            ),
        };
        bail!("{cases} never change, so students could build the answers into their programs; {remedy}");
    }
    parts.iter_mut().for_each(|part| part.retain(|given| given.definition.name != SEED.name()));
    Ok(parts)
}

impl AssignmentCopy {
    /// Makes an assignment that has the `kept` parts, and nothing that belongs to the `hidden` ones. Its `referee.toml`
    /// starts with `comment`. It fails if a judge does not work in the copy.
    pub fn new(plan: &Plan, kept: &[Options], hidden: &[Options], comment: &str) -> Result<Self> {
        let files_of = |parts: &[Options]| parts.iter().map(|part| PartFiles::new(plan, part)).collect::<Result<_>>();
        let (of_kept, of_hidden): (Vec<PartFiles>, Vec<PartFiles>) = (files_of(kept)?, files_of(hidden)?);
        let withheld = Withheld::new(&of_kept, &of_hidden)?;
        part_files::ensure_nothing_is_forgotten(&plan.spec, &of_kept, &of_hidden)?;
        let layout = Layout::new(&plan.spec, &of_kept);

        let (mut copy, mut parts) = (Self::default(), Vec::new());
        let mut left_out = BTreeSet::new();
        for (options, files) in kept.iter().zip(&of_kept) {
            for file in &files.all {
                if withheld.contains(&file.original) {
                    left_out.extend(layout.names_of(file).into_iter().next());
                    continue;
                }
                layout.names_of(file).into_iter().try_for_each(|name| copy.add(name, &file.original))?;
            }
            let mut options = options.clone();
            options.retain(|given| !given.is_among(OF_EXPORTS));
            let is_game = options.given(&GAME).is_some();
            parts.push(if is_game { copy.add_files_of_game(&options)? } else { layout.relocated(&options) });
        }
        for name in left_out {
            log::info!("{} is left out, since a hidden part uses it or a file like it", text::escaped(name));
        }
        trial::ensure_judges_work(plan, &copy, &parts)?;
        let content = format!("# {comment}\n\n{}", as_toml(&plan.spec, parts)?).into();
        copy.files.insert(spec::FILE_NAME.into(), CopiedFile { content, is_executable: false });
        Ok(copy)
    }

    /// Adds the file `original` under this name.
    pub fn add(&mut self, name: String, original: &Path) -> Result<()> {
        let content = text::read_at_most(original, MAX_SIZE)?;
        let earlier = self.files.get(&name);
        ensure!(
            earlier.is_none_or(|earlier| earlier.content == content) && name != spec::FILE_NAME,
            "{}: another file is named {} too; rename one",
            shown_path(original),
            excerpt(name)
        );
        if earlier.is_none() {
            self.size += content.len() as u64;
            ensure!(self.size <= MAX_SIZE, "{}: takes the export over {} MiB", shown_path(original), MAX_SIZE / MIB);
            self.files.insert(name, CopiedFile { content, is_executable: is_marked_executable(&original.metadata()?) });
        }
        Ok(())
    }

    pub fn write_to(&self, folder: &mut NewFolder) -> Result<()> {
        self.files.iter().try_for_each(|(name, CopiedFile { content, is_executable })| {
            if *is_executable { folder.add_executable(name, content) } else { folder.add(name, content) }
        })
    }

    /// Adds a built-in game's dictionary and the like, and returns the options that name the copies.
    fn add_files_of_game(&mut self, part: &Options) -> Result<Options> {
        // Only existing files are copied, because the value of `dice` may be the name of a built-in set and not a path.
        for given in part.iter().filter(|given| given.definition.shape == Shape::Path && given.path().is_file()) {
            self.add(given.portable_path(), &given.path()).map_err(|error| given.error(error))?;
        }
        Ok(part.portable())
    }
}

/// Writes an assignment of these parts. The defaults are worked out again from them, so that no option of a hidden part
/// remains.
fn as_toml(original: &Spec, mut parts: Vec<Options>) -> Result<String> {
    let is_in = |part: &Options, given: &Given| {
        part.iter().any(|other| other.definition.name == given.definition.name && other.values == given.values)
    };
    // An option that all parts share is written once, as a default.
    let mut defaults = parts[0].clone();
    defaults.retain(|given| !given.is_among(OF_PARTS) && parts.iter().all(|part| is_in(part, given)));
    parts.iter_mut().for_each(|part| part.retain(|given| !is_in(&defaults, given)));
    // A problem without parts comes here as one part, whose options have all become defaults.
    parts.truncate(original.parts.len());

    let spec = Spec { defaults, parts, languages: original.languages.clone(), ..Spec::default() };
    toml::to_string(&spec).or_machine("cannot write the assignment as TOML")
}
