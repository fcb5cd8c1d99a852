//! Results as a student may see them. Every output for students is made from these.

use crate::base::verdict::Verdict;
use crate::problem::spec::keys::SEED;
use crate::results::{CaseResult, Conditions, Document, Explanation, Group, Submission};

/// What stands for the seed, and for the name of a case of a hidden part.
const HIDDEN: &str = "hidden";
/// Fewer seeds than this can all be tried, to find the one that deals a public case.
const GUESSABLE_SEEDS: u64 = 1 << 40;

impl Document {
    pub fn has_hidden_part(&self) -> bool {
        self.conditions.scoring.groups.iter().any(|part| part.hidden)
    }

    pub fn has_guessable_hidden_part(&self) -> bool {
        let Conditions { scoring, settings, .. } = &self.conditions;
        let seed_of = |part: &Group| settings.as_ref()?.parts.get(&part.name)?.get(&SEED)?.parse::<u64>().ok();
        scoring.groups.iter().filter(|part| part.hidden).filter_map(seed_of).any(|seed| seed < GUESSABLE_SEEDS)
    }

    /// Of a hidden part, only its verdict and points are left. Commands are those for the student's own machine.
    pub fn for_students(mut self) -> Self {
        if self.has_hidden_part() {
            // The seed deals the hidden parts too, and the settings hold the seed and any boards that were given.
            self.conditions.seed = HIDDEN.into();
            self.conditions.settings = None;
        }
        for submission in &mut self.submissions {
            for part in self.conditions.scoring.groups.iter().filter(|part| part.hidden) {
                conceal(submission, part);
            }
            for explanation in submission.cases.iter_mut().filter_map(|case| case.explanation.as_mut()) {
                explanation.again = std::mem::take(&mut explanation.again_anywhere);
            }
        }
        self
    }
}

/// Takes out the cases of a part. If it could not be played, one blank case says so in their place.
fn conceal(submission: &mut Submission, part: &Group) {
    let cases = std::mem::take(&mut submission.cases).into_iter();
    let (hidden, public): (Vec<_>, Vec<_>) = cases.partition(|case| Group::is_within(&case.name, &part.name));
    submission.cases = public;
    let blank = |verdict, message: &str, details: &[String]| CaseResult {
        name: format!("{}/{HIDDEN}", part.name),
        verdict,
        score: 0.0,
        message: message.into(),
        student_message: None,
        cpu_ms: 0.0,
        wall_ms: 0.0,
        memory_kib: 0,
        limits: Default::default(),
        figures: Default::default(),
        explanation: Some(Explanation { details: details.into(), ..Explanation::default() }),
        rounds: Vec::new(),
    };
    if hidden.iter().any(|case| case.mark().is_none()) {
        submission.cases.push(blank(Verdict::Je, "the referee failed on a case of this part", &[]));
    } else if let Some(case) = hidden.iter().find(|case| case.verdict == Verdict::Ce) {
        // A build sees no case, so what the compiler said tells nothing of one.
        let said = case.explanation.as_ref().map_or(&[][..], |explanation| &explanation.details);
        submission.cases.push(blank(Verdict::Ce, &case.message, said));
    }
}
