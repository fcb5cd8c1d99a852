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
    let has_output = convention == Convention::Testlib || judge.has(Placeholder::Output);
    refuse(options.given(&CHECKER), !has_output, "goes with --convention testlib, or with {output} in --interactor")?;
    let has_no_file = convention == Convention::CodeJam && !has_placeholders;
    refuse(
        options.given(&TESTS),
        has_no_file,
        "cannot be used with --convention codejam, whose judge is given no file",
    )?;

    let is_cms = convention == Convention::Cms;
    refuse(options.given(&PROCESSES), !is_cms, "goes with --convention cms")?;
    refuse(options.given(&FIFO_ARGUMENTS), !is_cms && has_fifo_arguments, "goes with --convention cms")?;
    let lacks_paths = has_fifo_arguments && STANDARD_STREAM_PATHS.is_none();
    refuse(options.given(&FIFO_ARGUMENTS), lacks_paths, "does not work here; make the stub use stdin and stdout")?;
    let interactor = options.given(&INTERACTOR);
    refuse(interactor, is_cms && has_placeholders, "takes no placeholder with --convention cms, which gives it FIFOs")?;
    let lacks_solver = convention == Convention::AtCoder && has_placeholders && !judge.has(Placeholder::Solver);
    refuse(interactor, lacks_solver, "needs {solver} too, since an AtCoder tester starts the solver")?;
    Ok(Some(judge))
}

pub fn record(judge: &JudgeOptions, settings: &mut Settings) {
    settings.set(&CONVENTION, Some(judge.convention));
    settings.set(&ACCEPT, judge.accept.as_ref());
    settings.set(&SCORE, judge.score.as_ref());
    settings.set(&PROCESSES, Some(judge.processes).filter(|&processes| processes > 1));
    settings.set(&FIFO_ARGUMENTS, judge.has_fifo_arguments.then_some(true));
}
