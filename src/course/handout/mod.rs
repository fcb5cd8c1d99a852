//! What students get: the public parts of an assignment, a statement, and skeletons.

mod markdown;
mod readme;

use std::path::Path;

use super::assignment_copy;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::engine::Environment;
use crate::export::folder::NewFolder;
use crate::games::starters::{self, Kind};
use crate::games::{GAMES, Game};
use crate::problem::spec::keys::{GAME, HIDDEN, MAIN, SEED};

const COMMENT: &str = "The public parts of the assignment. In this folder, `referee PROGRAM` judges a solver on them.";

/// A game of the assignment, and its public parts, of which there is at least one.
struct GameParts {
    game: &'static Game,
    parts: Vec<Options>,
}

pub fn write(environment: &Environment, path: &Path) -> Result<()> {
    let (spec, folder) = (&environment.plan.spec, NewFolder::at(path)?);
    let (mut public, mut hidden) = (Vec::new(), Vec::new());
    for mut part in assignment_copy::parts(spec)? {
        // With the seed, a student could deal the cases that the class is graded on.
        part.retain(|given| given.definition.name != SEED.name());
        if part.flag(&HIDDEN)? { hidden.push(part) } else { public.push(part) }
    }
    let games = by_game(&public, &hidden)?;
    let skeletons = games.iter().map(skeletons).collect::<Result<Vec<_>>>()?.concat();
    let paths: Vec<_> = skeletons.iter().map(|(path, _)| path.clone()).collect();
    let readme = readme::render(environment, &games, &paths)?;

    let files = assignment_copy::files(spec, &public, COMMENT)?;
    files.iter().try_for_each(|(path, content)| folder.add(path, content))?;
    skeletons.iter().try_for_each(|(path, text)| folder.add(path, text))?;
    folder.add("README.md", readme)
}

fn by_game(public: &[Options], hidden: &[Options]) -> Result<Vec<GameParts>> {
    let mut games = Vec::new();
    for &game in GAMES.iter() {
        let is_of_game = |part: &&Options| part.given(&GAME).is_some_and(|given| given.values[0] == game.name);
        let parts: Vec<_> = public.iter().filter(is_of_game).cloned().collect();
        if !parts.is_empty() {
            games.push(GameParts { game, parts });
        } else if let Some(given) = hidden.iter().find(is_of_game).and_then(|part| part.given(&HIDDEN)) {
            let remedy = "add one, even of 0 points, for students to try their solvers on";
            return Err(given.error(format!("no part of the game {} is public; {remedy}", game.name)));
        }
    }
    Ok(games)
}

/// The path and text of each. It is named as `main` asks.
fn skeletons(GameParts { game, parts }: &GameParts) -> Result<Vec<(String, &'static str)>> {
    let main = parts[0].get(&MAIN)?;
    let stem = main.as_deref().and_then(|main| Path::new(main).file_stem()?.to_str());
    let skeleton = |language| {
        let (name, text) = starters::solver(Kind::Skeleton, game.name, language)?;
        let (own_stem, extension) = name.rsplit_once('.')?;
        Some((format!("skeletons/{own_stem}/{language}/{}.{extension}", stem.unwrap_or(own_stem)), text))
    };
    Ok(starters::languages().filter_map(skeleton).collect())
}
