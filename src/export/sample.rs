//! Makes the sample case of an exported problem. It is small enough to print, has the rules of the real cases, and is
//! played by the reference contestant.

use std::sync::Arc;

use crate::base::error::{Context, Result, ensure};
use crate::base::options::Options;
use crate::engine::{Contestant, Environment, PlayOptions};
use crate::games::dictionary::Dictionary;
use crate::games::{Deal, Setup, Words};
use crate::play::Worker;
use crate::play::transcript::{Reader, Speaker};
use crate::problem::spec::keys::MAX_MISSES;
use crate::problem::{Case, CaseJudge};

/// Makes the sample case, with the rules and limits of `real`. Its seed is given as 0, since the sample is public and
/// must not reveal the real seed.
pub fn case<'a>(options: &Options, real: &Case) -> Result<Case<'a>> {
    let Deal { game, case: real_case, .. } = real.deal().context("only a game can be exported")?;
    let (statement, mut setup, real_setup) = (&game.statement, Setup::default(), real_case.setup());
    setup.dictionary = game.dealing.has_dictionary.then(|| Arc::new(Dictionary::from_words(statement.sample_words)));
    let rules = real_setup.fields().filter(|(key, _)| statement.rule_keys.contains(key));
    rules.chain(statement.sample_rounds.iter().copied()).for_each(|(key, value)| setup.push(key, value));
    let case = (game.dealing.restore)(&setup).expect("a game's sample suits all its rules");
    let max_misses = options.get(&MAX_MISSES)?.unwrap_or(case.default_max_misses());
    let judge = CaseJudge::Game(Deal { game, case, max_misses });
    Ok(Case { name: "1".into(), seed: Some(0), limits: real.limits, judge })
}

pub fn dialogue(environment: &Environment, sample: &Case) -> Result<Vec<(Speaker, String)>> {
    let mut transcript = Vec::new();
    let options = PlayOptions { transcript: Some(&mut transcript), ..PlayOptions::default() };
    let reference = environment.build(&Contestant::reference()?);
    let result = environment.play(&mut Worker::default(), sample, &reference, options)?;
    ensure!(
        result.verdict.is_scored(),
        "these rules and limits are too tight: the reference contestant gets {} on the sample case: {}",
        result.verdict,
        result.message
    );
    let mut reader = Reader::new(transcript.as_slice());
    let deal = reader.header().context("cannot read the sample back")?.deal;
    // A transcript gives only the number of the dictionary's words. Contestants must see the words, so the transcript's
    // opening is replaced with the full one.
    let mut lines: Vec<_> = deal.opening(Words::All).lines().map(|line| (Speaker::Referee, line.into())).collect();
    for _ in deal.opening(Words::Folded).lines() {
        reader.dialogue_line()?;
    }
    while let Some((speaker, line)) = reader.dialogue_line()? {
        lines.push((speaker, String::from_utf8_lossy(&line).into()));
    }
    Ok(lines)
}
