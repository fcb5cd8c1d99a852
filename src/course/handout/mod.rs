//! What students get: the public parts of an assignment, a statement, and the skeletons of a built-in game or the judge
//! of the teacher's own.

mod markdown;
mod readme;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use readme::Statement;

use super::assignment_copy::{self, AssignmentCopy};
use crate::base::error::{Result, ensure};
use crate::base::options::Options;
use crate::base::text::{self, shown_path};
use crate::engine::Environment;
use crate::export::folder::NewFolder;
use crate::games::starters::{self, Kind};
use crate::games::{GAMES, Game};
use crate::problem::spec::keys::{GAME, HIDDEN, INTERACTOR, MAIN, STATEMENT};
use crate::problem::spec::{self, Spec};

/// The first line of a handout's `referee.toml`. A handout is recognised by it, so it must not change.
const COMMENT: &str = "The public parts of the assignment. In this folder, `referee PROGRAM` judges a solver on them.";
const ADD_PUBLIC_PART: &str = "add one, even of 0 points, for students to try their solvers on";

/// A game of the assignment, and its public parts, of which there is at least one.
struct GameParts {
    game: &'static Game,
    parts: Vec<Options>,
}

/// If the handout holds a judge of the teacher's own, this returns the names of the files that were copied.
pub fn write(environment: &Environment, path: &Path) -> Result<Vec<String>> {
    NewFolder::fill(path, |folder| add_files(environment, folder))
}

/// Whether a folder is a handout or lies in one. It need not exist yet.
pub fn contains(folder: &Path) -> bool {
    assignment_around(folder).is_some()
}

/// The `referee.toml` of the handout that a folder is or lies in.
pub fn assignment_around(folder: &Path) -> Option<PathBuf> {
    let is_of_handout = |file: &PathBuf| {
        file.is_file() && text::read_input(file).is_ok_and(|toml| text::decode(&toml).contains(COMMENT))
    };
    std::path::absolute(folder).ok()?.ancestors().map(|folder| folder.join(spec::FILE_NAME)).find(is_of_handout)
}

/// What the handout with this `referee.toml` calls a skeleton of the game, whose own name is `name`.
pub fn skeleton_name(assignment: &Path, game: &str, name: &str) -> Result<String> {
    let parts = Spec::open(assignment)?.resolved()?;
    parts.iter().find(|part| plays(part, game)).map_or(Ok(name.into()), |part| named_after_main(name, part))
}

fn plays(part: &Options, game: &str) -> bool {
    part.given(&GAME).is_some_and(|given| given.values[0] == game)
}

/// If the part sets `main`, a file takes that name and keeps its extension.
fn named_after_main(name: &str, part: &Options) -> Result<String> {
    let main = part.get(&MAIN)?;
    let stem = main.as_deref().and_then(|main| Path::new(main).file_stem()?.to_str());
    Ok(stem.zip(name.rsplit_once('.')).map_or(name.into(), |(stem, (_, extension))| format!("{stem}.{extension}")))
}

fn add_files(environment: &Environment, folder: &mut NewFolder) -> Result<Vec<String>> {
    let spec = &environment.plan.spec;
    assignment_copy::languages::ensure_no_paths(spec)?;
    let (mut public, mut hidden) = (Vec::new(), Vec::new());
    for part in assignment_copy::parts(&environment.plan)? {
        if part.flag(&HIDDEN)? { hidden.push(part) } else { public.push(part) }
    }
    let games = by_game(&public, &hidden)?;
    let has_judge = has_public_judge(&public, &hidden)?;
    let skeletons = games.iter().map(skeletons).collect::<Result<Vec<_>>>()?.concat();
    let paths: Vec<_> = skeletons.iter().map(|(path, _)| path.clone()).collect();

    let mut copy = AssignmentCopy::new(&environment.plan, &public, &hidden, COMMENT)?;
    let statement = spec.defaults.using(&STATEMENT, || statement(spec, &mut copy))?;
    ensure!(
        statement.is_some() || !has_judge,
        "the handout needs the rules of your game; write them in a file, and name it at the top of {}, as in \
         statement = \"statement.md\"",
        spec::FILE_NAME
    );
    let contents = readme::Contents { statement, public: &public, games: &games, skeletons: &paths, has_judge };
    folder.add("README.md", readme::render(environment, &contents)?)?;
    copy.write_to(folder)?;
    skeletons.iter().try_for_each(|(path, text)| folder.add(path, text))?;
    Ok(copy.files.into_keys().filter(|name| has_judge && name != spec::FILE_NAME).collect())
}

/// Reads the teacher's statement if it is plain text. Any other file, such as a PDF, is added to the copy.
fn statement(spec: &Spec, copy: &mut AssignmentCopy) -> Result<Option<Statement>> {
    let Some(path) = spec.defaults.path(&STATEMENT) else { return Ok(None) };
    let is_text =
        |extension: &_| ["md", "markdown", "txt"].iter().any(|text| OsStr::eq_ignore_ascii_case(extension, text));
    let empty = format!("{} is empty; write the rules in it", shown_path(&path));
    if path.extension().is_none_or(is_text) {
        let rules = text::decode(&text::read_input(&path)?).trim().replace("\r\n", "\n");
        ensure!(!rules.is_empty(), "{empty}");
        return Ok(Some(Statement::Text(rules)));
    }
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    copy.add(name.clone(), &path)?;
    ensure!(!copy.files[&name].content.is_empty(), "{empty}");
    Ok(Some(Statement::File(name)))
}

/// Whether a public part has an interactor. It fails if only hidden parts have one.
fn has_public_judge(public: &[Options], hidden: &[Options]) -> Result<bool> {
    let has_judge = |part: &&Options| part.given(&INTERACTOR).is_some();
    let is_public = public.iter().any(|part| has_judge(&part));
    match hidden.iter().find(has_judge).and_then(|part| part.given(&HIDDEN)) {
        Some(given) if !is_public => {
            Err(given.error(format!("no part with an interactor is public; {ADD_PUBLIC_PART}")))
        }
        _ => Ok(is_public),
    }
}

fn by_game(public: &[Options], hidden: &[Options]) -> Result<Vec<GameParts>> {
    let mut games = Vec::new();
    for &game in GAMES.iter() {
        let is_of_game = |part: &&Options| plays(part, game.name);
        let parts: Vec<_> = public.iter().filter(is_of_game).cloned().collect();
        if !parts.is_empty() {
            games.push(GameParts { game, parts });
        } else if let Some(given) = hidden.iter().find(is_of_game).and_then(|part| part.given(&HIDDEN)) {
            return Err(given.error(format!("no part of the game {} is public; {ADD_PUBLIC_PART}", game.name)));
        }
    }
    Ok(games)
}

/// The path and text of the game's skeleton in each language. If the assignment sets `main`, they are named after it.
fn skeletons(GameParts { game, parts }: &GameParts) -> Result<Vec<(String, &'static str)>> {
    let skeleton = |language| {
        let (name, text) = starters::solver(Kind::Skeleton, game.name, language)?;
        let (stem, _) = name.rsplit_once('.')?;
        Some(named_after_main(name, &parts[0]).map(|file| (format!("skeletons/{stem}/{language}/{file}"), text)))
    };
    starters::languages().filter_map(skeleton).collect()
}
