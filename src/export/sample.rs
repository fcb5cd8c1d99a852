//! The sample case: small enough to print, under the rules of the real ones, and played by the reference.

use std::sync::Arc;

use crate::chance::Chance;
use crate::dictionary::Dictionary;
use crate::error::{Context, Result, bail, ensure};
use crate::games::{Case, Dealer, Game, Setup, Words};
use crate::run::{Contestant, Plan, Source, Table, Watch};
use crate::transcript::Reader;

struct SampleDealer {
    game: &'static dyn Game,
    setup: Setup,
}

impl Dealer for SampleDealer {
    fn default_cases(&self) -> usize {
        1
    }

    fn deal(&self, _index: usize, _chance: &mut Chance) -> Box<dyn Case> {
        self.game.restore(&self.setup).expect("a game's sample suits all its rules")
    }
}

/// A plan of one case. Its seed is not the real one, since the sample is public.
pub fn plan(real: &Plan) -> Result<Plan> {
    let (&Source::Game { game, max_misses, .. }, Some(first)) = (&real.source, real.deal(real.cases.start)) else {
        bail!("only a game can be exported");
    };
    let statement = game.statement();
    let (mut setup, real_setup) = (Setup::default(), first.case.setup());
    setup.dictionary = game.has_dictionary().then(|| Arc::new(Dictionary::from_words(statement.sample_words)));
    let rules = real_setup.fields().filter(|(key, _)| statement.rule_keys.contains(key));
    rules.chain(statement.sample_rounds.iter().copied()).for_each(|(key, value)| setup.push(key, value));
    let source = Source::Game { game, dealer: Box::new(SampleDealer { game, setup }), max_misses };
    Ok(Plan { source, seed: 0, cases: 0..1, limits: real.limits, sandbox: Vec::new(), options: String::new() })
}

/// The `.interaction` file of the sample's plan.
pub fn interaction(plan: &Plan, reference: &Contestant) -> Result<String> {
    let mut transcript = Vec::new();
    let watch = Watch { transcript: Some(&mut transcript), ..Watch::default() };
    let result = Table::default().play(plan, 0, reference, watch)?;
    ensure!(
        result.verdict.is_scored(),
        "these rules and limits are too tight: the reference contestant gets {} on the sample case: {}",
        result.verdict,
        result.message
    );
    let mut reader = Reader::new(transcript.as_slice());
    let deal = reader.header().context("cannot read the sample back")?.deal;
    // A transcript folds the dictionary away, and contestants must see it.
    let mut lines: String = deal.opening(Words::All).lines().flat_map(|line| ["<", line, "\n"]).collect();
    for _ in deal.opening(Words::Folded).lines() {
        reader.dialogue_line()?;
    }
    while let Some((speaker, line)) = reader.dialogue_line()? {
        lines.extend([speaker.mark().trim_end(), &String::from_utf8_lossy(&line), "\n"]);
    }
    Ok(lines)
}
