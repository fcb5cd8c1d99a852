//! The options that deal one case again.

use crate::base::options::{Given, Options};
use crate::diagnose::check::{MadeCase, in_same_part};
use crate::games::{DICT, GameCase, WORDS};
use crate::problem::spec::keys::{
    CASES, CONTEST, GAME, MAIN, MAX_MISSES, NAME, OF_EXPORTS, OF_PARTS, SEED, TIME_LIMIT, WALL_LIMIT,
};
use crate::problem::{Case, Plan, seed_of_part, spec};
use crate::results::CaseLimits;

/// The most rounds, and the most words of a dictionary, that a student's command lists.
const MAX_WRITTEN_VALUES: usize = 50;

/// The options that the user typed, with the seed that the case was dealt from.
pub fn as_typed(Plan { spec, .. }: &Plan, case: &Case) -> Vec<String> {
    let (file, typed) = (spec.file.as_ref().or(spec.package.as_ref()), &spec.command_line);
    // `./referee.toml` is read by default, and need not be named if nothing else was typed.
    let named = file.filter(|file| file.as_os_str() != spec::FILE_NAME || typed.iter().next().is_some());
    let problem = named.map(|file| vec!["--problem".into(), file.to_string_lossy().into()]);
    let game = typed.given(&GAME).map(|game| game.words());
    let seed = case.seed.map(|seed| vec!["--seed".into(), seed.to_string()]);
    // The game and the seed are written separately. `--cases` is dropped, since without it `--case` can name any case.
    // It is kept if there is a problem file, whose own number of cases would otherwise apply.
    let is_needed = |name| ![GAME.name(), SEED.name()].contains(&name) && (name != CASES.name() || file.is_some());
    let others = typed.iter().filter(|given| is_needed(given.definition.name)).map(|given| given.words());
    problem.into_iter().chain(game).chain(seed).chain(others).flatten().collect()
}

/// The options that write the case out, and the name that it has under them if a name is needed.
pub fn of_made_case(Plan { spec, problem, .. }: &Plan, case: &MadeCase) -> (Vec<String>, Option<String>) {
    let MadeCase { template, example } = case;
    // The file is named only if it defines languages, for which there is no option.
    let file = spec.file.as_ref().filter(|_| !spec.languages.is_empty());
    let mut options = file.map_or(Vec::new(), |file| vec!["--problem".into(), file.to_string_lossy().into()]);
    if file.is_none() || spec.command_line.given(&GAME).is_some() {
        options.extend(GAME.with(template.game.name));
    }
    options.extend(problem.main(&template.name).into_iter().flat_map(|main| MAIN.with(main)));
    options.extend(example.options());
    options.extend(template.max_misses.into_iter().flat_map(|given| MAX_MISSES.with(given)));
    options.extend(template.limits.options());
    (options, file.map(|_| in_same_part(&template.name, "1")))
}

/// The options that deal a game's case under these `limits` without any file, and the case's name under those options.
///
/// The options avoid revealing the teacher's seed. In an assignment they give the part's own seed, which is a hash and
/// tells nothing about another part. Without parts, the case is written out, and the seed is given only if the case
/// cannot be written out or would be too long.
pub fn standalone(plan: &Plan, case: &Case, limits: CaseLimits) -> Option<(Vec<String>, String)> {
    let (deal, seed, parts) = (case.deal()?, case.seed?, plan.spec.resolved().ok()?);
    let (mut options, seed, mut name) = match case.name.split_once('/') {
        None => (parts[0].portable(), seed, case.name.as_str()),
        Some((part, name)) => {
            let options = parts.iter().find(|it| it.get(&NAME).is_ok_and(|name| name.as_deref() == Some(part)))?;
            (options.portable(), seed_of_part(seed, part), name)
        }
    };
    // A run has no `--contest`, which only changes how a class is ranked.
    let is_dropped = |given: &Given| [CASES.name(), SEED.name(), CONTEST.name()].contains(&given.definition.name);
    options.retain(|given| !given.is_among(&[OF_PARTS, OF_EXPORTS].concat()) && !is_dropped(given));
    match plan.spec.parts.is_empty().then(|| written_out(&*deal.case, &options)).flatten() {
        Some(written) => (options, name) = (options.overridden_by(&written), "1"),
        None => options.set(&SEED, seed),
    }
    // The teacher's table of languages may have given this language more time. A build that failed has no limits.
    if limits.cpu_ms > 0 && u128::from(limits.cpu_ms) != case.limits(1.0).cpu.as_millis() {
        options.set(&TIME_LIMIT, format!("{}ms", limits.cpu_ms));
        options.set(&WALL_LIMIT, format!("{}ms", limits.wall_ms));
    }
    Some((options.iter().flat_map(|given| given.words()).collect(), name.into()))
}

/// The options to add to `options` so that they state a case without a seed.
fn written_out(case: &dyn GameCase, options: &Options) -> Option<Options> {
    if case.rounds() > MAX_WRITTEN_VALUES {
        return None;
    }
    let mut written = Options::default();
    written.insert(case.rounds_as_option()?);
    let is_named = options.given(&DICT).or(options.given(&WORDS)).is_some();
    if let Some(drawn) = case.dictionary().filter(|words| !is_named && words.embedded_name().is_none()) {
        if drawn.len() > MAX_WRITTEN_VALUES {
            return None;
        }
        written.set(&WORDS, Vec::from_iter(drawn.words()).join(","));
    }
    Some(written)
}
