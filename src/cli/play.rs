//! `referee play`: a person at the terminal takes the solver's place, in a game or in any other problem.

use std::io::{self, BufReader, IsTerminal, Write};

use super::problem_options::ProblemOptions;
use super::terminal::StandardStreams;
use super::{Status, flags, values, with_keeper};
use crate::base::chance::{self, Chance};
use crate::base::error::{Result, ensure};
use crate::base::text::escaped;
use crate::base::verdict::Verdict;
use crate::diagnose::{Shown, play_by_hand};
use crate::games::{Console, Game, GameCase, Player};
use crate::play::transcript::{Speaker, split_seat};
use crate::problem::spec::keys::{self, GAME, SEED};
use crate::problem::{Case, DEFAULT_SEED, spec};

const END_OF_INPUT: &str = if cfg!(windows) { "Ctrl-Z" } else { "Ctrl-D" };

#[derive(clap::Args)]
#[group(skip)]
#[command(mut_arg("jobs", |jobs| jobs.hide(true)))]
#[command(mut_arg("seed", |seed| seed.help("A seed always deals the same cases [default: 1; a fresh one for GAME]")))]
pub struct Options {
    /// The game to play, unless options name a problem
    #[arg(value_name = "GAME", value_parser = values::game(), conflicts_with_all = ["game", "problem", "case"])]
    named_game: Option<&'static Game>,
    #[command(flatten)]
    problem: ProblemOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    let (problem, typed) = (&options.problem, options.problem.typed());
    // `--game` alone means the same as GAME. With a case or a problem, it plays the very case that a solver would get.
    let plain_game = typed.get(&GAME)?.filter(|_| problem.case.is_empty() && !problem.names_file());
    match options.named_game.or(plain_game) {
        Some(game) => play_game(game, problem),
        None => with_keeper(|| play_problem(problem)),
    }
}

/// Deals one round at a time, until the person wants to stop.
fn play_game(game: &'static Game, problem: &ProblemOptions) -> Result<Status> {
    let (typed, taken) = (problem.typed(), keys::of_problem(Some(game)));
    if let Some(misplaced) = typed.iter().find(|given| !given.is_among(&taken)) {
        return Err(spec::misplaced_option_error(misplaced, Some(game)));
    }
    let used: Vec<_> = flags::of_dealing().copied().chain([GAME.definition, SEED.definition]).collect();
    if let Some(unused) = typed.iter().find(|given| !given.is_among(&used)) {
        return Err(unused.error(format!("{} has no meaning when a person plays", unused.label())));
    }
    typed.refuse_conflicts()?;
    let dealer = (game.dealing.dealer)(typed, Player::Person)?;
    let seed = typed.get(&SEED)?.map_or_else(chance::fresh_seed, Ok)?;
    let mut console = Console::open(Box::new(StandardStreams::open()?))?;
    for index in 0.. {
        if !play_rounds(&*dealer.deal(index, &mut Chance::new(seed, game.name, index)), &mut console, true)? {
            break;
        }
    }
    Ok(status_after(&console))
}

/// Returns whether the person wants more. `has_more` says whether another case can follow this one.
fn play_rounds(case: &dyn GameCase, console: &mut Console, has_more: bool) -> Result<bool> {
    for round in 0..case.rounds() {
        case.play(round, console)?;
        if !((has_more || round + 1 < case.rounds()) && wants_more(console)?) {
            return Ok(false);
        }
    }
    Ok(true)
}

fn wants_more(console: &mut Console) -> Result<bool> {
    writeln!(console)?;
    loop {
        match console.ask("Play again? (y/n)")?.map(|answer| answer.to_lowercase()).as_deref() {
            Some("y" | "yes") => return Ok(writeln!(console).map(|()| true)?),
            Some("n" | "no" | "q" | "quit") | None => return Ok(false),
            Some(_) => {}
        }
    }
}

fn status_after(console: &Console) -> Status {
    if console.is_interrupted { Status::Interrupted } else { Status::Passed }
}

/// Plays the first case of the problem, or of those that `--case` names.
fn play_problem(problem: &ProblemOptions) -> Result<Status> {
    ensure!(problem.case.len() <= 1, "a person plays one case at a time; give --case once");
    let plan = problem.plan(DEFAULT_SEED, |cases| cases)?;
    let case = plan.problem.case(&plan.cases[0]);
    if let [first, .., last] = &plan.cases[..] {
        note(&escaped(format!("This is case {first}. Choose another, up to {last}, with --case.")))?;
    }
    let Some(deal) = case.deal() else { return play_against_judge(&case) };
    let mut console = Console::open(Box::new(StandardStreams::open()?))?;
    play_rounds(&*deal.case, &mut console, false)?;
    Ok(status_after(&console))
}

fn play_against_judge(case: &Case) -> Result<Status> {
    note("The judge's lines start with \"<\". Type the solver's lines; there is no time limit.")?;
    note(&format!("Where the solver would exit, type :quit or {END_OF_INPUT}."))?;
    let is_echoed = io::stdin().is_terminal() && io::stdout().is_terminal();
    let result = play_by_hand(case, BufReader::new(io::stdin()), &|shown| match shown {
        Shown::Line(line) if is_echoed && split_seat(line).1.starts_with(Speaker::Contestant.mark()) => Ok(()),
        Shown::Line(line) => writeln!(io::stdout(), "{line}"),
        Shown::AnotherProcess(0) => note("The judge has started the solver again."),
        Shown::AnotherProcess(seat) => {
            note(&format!("The judge has started process {seat}. Start a line with \"{seat}> \" to write as it."))
        }
        Shown::InputEnded => {
            note(&format!("The judge sends no more. When you are done, type :quit or {END_OF_INPUT}."))
        }
    })?;

    let (mut stdout, style) = (anstream::stdout(), Console::STRONG);
    let verdict = format!("{style}{}{style:#}  score {}  {}", result.verdict, result.score, escaped(&result.message));
    writeln!(stdout, "\n{}", verdict.trim_end())?;
    if let Some(explanation) = result.explanation.filter(|explanation| !explanation.hint.is_empty()) {
        writeln!(stdout, "hint: {}", escaped(explanation.hint))?;
    }
    Ok(match result.verdict {
        Verdict::Ac => Status::Passed,
        Verdict::Je => Status::RefereeFailed,
        _ => Status::Failed,
    })
}

/// Prints what the referee says, as opposed to the judge.
fn note(text: &str) -> io::Result<()> {
    writeln!(anstream::stdout(), "{}{text}{:#}", Console::FAINT, Console::FAINT)
}
