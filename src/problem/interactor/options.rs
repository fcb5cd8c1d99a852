//! Reads the options that say how an interactor is called, and refuses those that do not go together.

use super::command::JudgeCommand;
use crate::base::error::Result;
use crate::base::options::{Given, Options};
use crate::play::{Convention, JudgeOptions, Placeholder};
use crate::problem::spec::keys::{ACCEPT, CHECKER, CONVENTION, FIFO_ARGUMENTS, INTERACTOR, PROCESSES, SCORE, TESTS};
use crate::process::STANDARD_STREAM_PATHS;
use crate::results::Settings;

/// Gives `None` if the convention is not given, and the command has no placeholder either.
pub fn read(options: &Options, interactor: &JudgeCommand) -> Result<Option<JudgeOptions>> {
    let (accept, score, template) = (options.get(&ACCEPT)?, options.get(&SCORE)?, interactor.template().to_vec());
    let default = (!template.is_empty()).then_some(Convention::Exit);
    let Some(convention) = options.get(&CONVENTION)?.or(default) else { return Ok(None) };
    let (processes, has_fifo_arguments) = (options.get(&PROCESSES)?.unwrap_or(1), options.flag(&FIFO_ARGUMENTS)?);
    let judge =
        JudgeOptions { template, accept, score, processes, has_fifo_arguments, ..JudgeOptions::new(convention) };

    let has_placeholders = !judge.template.is_empty();
    let refuse = |given: Option<&Given>, is_wrong: bool, why: &str| match given {
        Some(given) if is_wrong => Err(given.error(format!("{} {why}", given.label()))),
        _ => Ok(()),
    };
    let traits = convention.traits();
    let goes_with_checker = format!(
        "goes with --convention {}, or with {{output}} in --interactor",
        Convention::listed("or", |it| it.has_checker)
    );
    refuse(options.given(&CHECKER), !traits.has_checker && !judge.has(Placeholder::Output), &goes_with_checker)?;
    let takes_no_test = format!("cannot be used with --convention {convention}, whose judge is given no file");
    refuse(options.given(&TESTS), !traits.takes_test && !has_placeholders, &takes_no_test)?;

    let has_fifos = traits.uses_fifos();
    let goes_with_fifos = format!("goes with --convention {}", Convention::listed("or", |it| it.uses_fifos()));
    refuse(options.given(&PROCESSES), !has_fifos, &goes_with_fifos)?;
    refuse(options.given(&FIFO_ARGUMENTS), !has_fifos && has_fifo_arguments, &goes_with_fifos)?;
    let lacks_paths = has_fifo_arguments && STANDARD_STREAM_PATHS.is_none();
    refuse(options.given(&FIFO_ARGUMENTS), lacks_paths, "does not work here; make the stub use stdin and stdout")?;

    let interactor = options.given(&INTERACTOR);
    let takes_no_placeholder = format!("takes no placeholder with --convention {convention}, which gives it FIFOs");
    refuse(interactor, has_fifos && has_placeholders, &takes_no_placeholder)?;
    let lacks_solver = traits.starts_solver() && has_placeholders && !judge.has(Placeholder::Solver);
    let needs_solver =
        format!("needs {{solver}} too, since with --convention {convention} the judge starts the solver");
    refuse(interactor, lacks_solver, &needs_solver)?;
    Ok(Some(judge))
}

pub fn record(judge: &JudgeOptions, settings: &mut Settings) {
    settings.set(&CONVENTION, Some(judge.convention));
    settings.set(&ACCEPT, judge.accept.as_ref());
    settings.set(&SCORE, judge.score.as_ref());
    settings.set(&PROCESSES, Some(judge.processes).filter(|&processes| processes > 1));
    settings.set(&FIFO_ARGUMENTS, judge.has_fifo_arguments.then_some(true));
}
