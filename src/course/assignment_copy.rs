//! Copies an assignment for use on another machine, as the handout and Gradescope need: its `referee.toml`, and the
//! files that it names.

use std::collections::BTreeMap;

use crate::base::error::{OrMachine, Result, bail, ensure};
use crate::base::options::{Given, Options, Shape};
use crate::base::text::{self, excerpt};
use crate::problem::Plan;
use crate::problem::spec::keys::{GAME, OF_PARTS, SEED};
use crate::problem::spec::{self, Spec};

/// The content of each file, by its path.
pub type Files = BTreeMap<String, Vec<u8>>;

/// The options of each part, or of the whole problem if it has no parts. They have no seed, with which a student could
/// deal the cases that earn marks.
pub fn parts(plan: &Plan) -> Result<Vec<Options>> {
    let mut parts = plan.spec.resolved()?;
    ensure!(parts.iter().all(|part| part.given(&GAME).is_some()), "only built-in games can be exported");
    plan.ensure_markable()?;
    if let Some(part) = plan.problem.scoring().fixed_public_part(&plan.settings()?) {
        let (cases, remedy) = match part {
            "" => ("the cases".into(), "put them in a [[part]] with hidden = true"),
            name => (format!("the cases of the part {}", excerpt(name)), "give the part hidden = true or points = 0"),
        };
        bail!("{cases} never change, so students could build the answers into their programs; {remedy}");
    }
    parts.iter_mut().for_each(|part| part.retain(|given| given.definition.name != SEED.name()));
    Ok(parts)
}

/// Makes the files of an assignment that has only these parts. The defaults are worked out again from them, so that no
/// option of a hidden part remains.
pub fn files(spec: &Spec, parts: &[Options], comment: &str) -> Result<Files> {
    let mut files = Files::new();
    let paths = parts.iter().flat_map(Options::iter).filter(|given| given.definition.shape == Shape::Path);
    // Only existing files are copied, because the value of `dice` may be the name of a built-in set and not a path.
    for given in paths.filter(|given| given.path().is_file()) {
        let (name, content) = (given.portable_path(), text::read_input(&given.path())?);
        let earlier = files.insert(name.clone(), content.clone());
        if earlier.is_some_and(|earlier| earlier != content) || name == spec::FILE_NAME {
            return Err(given.error(format!("another file is named {} too; rename one", excerpt(name))));
        }
    }

    let mut parts: Vec<Options> = parts.iter().map(Options::portable).collect();
    let is_in = |part: &Options, given: &Given| {
        part.iter().any(|other| other.definition.name == given.definition.name && other.values == given.values)
    };
    // An option that all parts share is written once, as a default.
    let mut defaults = parts[0].clone();
    defaults.retain(|given| spec::is_stray(given, OF_PARTS) && parts.iter().all(|part| is_in(part, given)));
    parts.iter_mut().for_each(|part| part.retain(|given| !is_in(&defaults, given)));
    parts.truncate(spec.parts.len());

    let spec = Spec { defaults, parts, languages: spec.languages.clone(), ..Spec::default() };
    let toml = toml::to_string(&spec).or_machine("cannot write the assignment as TOML")?;
    files.insert(spec::FILE_NAME.into(), format!("# {comment}\n\n{toml}").into());
    Ok(files)
}
