//! Results as a student may see them. Every output for students is made from these.

mod paths;

use paths::PathRemover;
use serde_json::Value;

use crate::base::error::{Result, ensure};
use crate::base::text::excerpt;
use crate::base::verdict::Verdict;
use crate::games::{self, INTERACTOR_GAME};
use crate::results::record::Image;
use crate::results::{CaseResult, Conditions, Document, EntryPoint, Explanation, Kind, SubmissionResult, upgrade};
use crate::scoring::Group;

/// What stands for the seed, and for the name of a case of a hidden part.
const HIDDEN: &str = "hidden";
/// The detail that is added to an explanation whose command has lost its seed.
pub const PLAYS_SIMILAR_CASE: &str = "the command below plays a case like this one; add --seed N for others";
/// A seed below this is too easy to guess: a student could try them all, until one deals a public case.
const GUESSABLE_SEEDS: u64 = 1 << 40;

impl Document {
    /// Refuses results from whose public cases a student could find the seed of a hidden part.
    pub fn ensure_fit_for_students(&self) -> Result<()> {
        let Conditions { scoring, settings, .. } = &self.conditions;
        let seed_of = |part: &Group| settings.as_ref()?.parts.get(&part.name)?.seed()?.parse::<u64>().ok();
        for part in scoring.groups.iter().filter(|part| part.hidden) {
            ensure!(
                seed_of(part).is_none_or(|seed| seed >= GUESSABLE_SEEDS),
                "students could guess this seed and deal the hidden part {}; run `grade` with a new --out and no seed",
                excerpt(&part.name)
            );
        }
        Ok(())
    }

    /// The name of a public part whose cases never change. Once students see its results, a later upload could have the
    /// answers built in.
    pub fn fixed_public_part(&self) -> Option<&str> {
        self.conditions.scoring.fixed_public_part(self.conditions.settings.as_ref()?)
    }

    /// Whether it has been through [`Document::for_students`].
    pub fn is_for_students(&self) -> bool {
        self.conditions.seed == HIDDEN
    }

    /// Whether these are the standings of a contest, whose page is published for the entrants.
    pub fn is_contest(&self) -> bool {
        self.kind == Kind::Class && self.conditions.scoring.contest
    }

    /// Whether this is a secret case in a student's results, of which only the verdict and the score are known.
    pub fn conceals(&self, case: &CaseResult) -> bool {
        self.is_for_students() && self.conditions.scoring.hides(&case.name)
    }

    /// The results for a contest's page, which everyone reads. They are as in [`Document::for_students`], without what
    /// concerns only the organiser and one entrant: ids, lateness, notes and the reasons for review. The times that
    /// settled ties are kept, because the standings mention them.
    pub fn for_entrants(&self) -> Result<Self> {
        self.ensure_fit_for_students()?;
        let mut shown = self.clone().for_students();
        for (entrant, original) in shown.submissions.iter_mut().zip(&self.submissions) {
            entrant.timings.clone_from(&original.timings);
            (entrant.upload, entrant.students, entrant.candidates) = Default::default();
            let was_decided = entrant.decision.as_ref().is_some_and(|it| it.accept || it.mark.is_some());
            if entrant.review.is_some() || was_decided {
                entrant.cases.iter_mut().filter(|case| case.verdict == Verdict::Ce).for_each(withhold_build_failure);
            }
            entrant.review = entrant.review.as_ref().map(|_| "the organiser has yet to decide".into());
            if let Some(decision) = &mut entrant.decision {
                decision.note = None;
            }
        }
        Ok(shown)
    }

    /// Leaves out the seed, the cases of hidden parts, what a judge told or drew only for the teacher, and the
    /// teacher's paths.
    pub fn for_students(self) -> Self {
        let Self { kind, mut conditions, submissions } = self;
        upgrade::hide_secret_tests(&mut conditions.scoring);
        let paths = PathRemover::for_this_machine();
        let shown = |mut submission: SubmissionResult| {
            conceal_hidden_cases(&mut submission, &conditions.scoring);
            (submission.identical, submission.seed, submission.timings) = (None, None, None);
            submission.review = match submission.upload_to_confirm.take() {
                Some(_) => Some("your teacher has yet to look at this upload".into()),
                None => submission.review.as_deref().map(EntryPoint::review_for_students),
            };
            submission.grader_failure = submission.grader_failure.map(|_| "the grader failed".into());
            submission.cases.iter_mut().for_each(|case| adapt_case(case, &conditions));
            without_paths(&submission, &paths)
        };
        let submissions = submissions.into_iter().map(shown).collect();
        // The settings hold the seed too, and any boards that were given.
        Self { kind, submissions, conditions: Conditions { seed: HIDDEN.into(), settings: None, ..conditions } }
    }
}

/// Removes the message and the details of a CE case. If its entrant is or was held for review, they may repeat the
/// reason for the review, which other entrants must not read.
fn withhold_build_failure(case: &mut CaseResult) {
    case.message = "no program could be started".into();
    if let Some(explanation) = &mut case.explanation {
        *explanation = Explanation { cause: explanation.cause, ..Explanation::default() };
    }
}

fn adapt_case(case: &mut CaseResult, conditions: &Conditions) {
    let game = conditions.game_of(&case.name);
    match case.student_message.take() {
        Some(message) => case.message = message,
        None if game == INTERACTOR_GAME => withhold_judges_words(case),
        None => {}
    }
    if let Some(game) = games::named(game) {
        (game.marking.withhold_answers)(case);
    }
    case.record.images.retain(Image::is_for_team);
    case.record.again = std::mem::take(&mut case.record.again_anywhere);
    if !remove_seed(&mut case.record.again, conditions) {
        case.record.again.clear();
    }
    let Some(explanation) = &mut case.explanation else { return };
    if std::mem::take(&mut explanation.is_hint_for_teacher) {
        explanation.hint = explanation.cause.hint().into();
    }
    explanation.again = std::mem::take(&mut explanation.again_anywhere);
    if !remove_seed(&mut explanation.again, conditions) {
        explanation.details.push(PLAYS_SIMILAR_CASE.into());
    }
}

/// Removes the seed from the command that repeats a case, and returns whether it still plays the same case.
///
/// In an assignment with parts, the command has only a hash of the seed, which may stay. Otherwise it has the seed
/// itself if the case is too long to write out.
fn remove_seed(command: &mut String, conditions: &Conditions) -> bool {
    let Some((before, rest)) = command.split_once(" --seed ").filter(|_| conditions.scoring.groups.is_empty()) else {
        return true;
    };
    *command = before.to_owned() + rest.trim_start_matches(|letter: char| letter.is_ascii_digit());
    conditions.settings.as_ref().is_some_and(|settings| settings.seed().is_none())
}

/// Replaces the message of a case that has no separate one for students, since it may quote what an interactor wrote
/// for the teacher.
fn withhold_judges_words(case: &mut CaseResult) {
    case.message = match case.verdict {
        Verdict::Ac => "",
        Verdict::Pa => "the judge gave part of the score",
        Verdict::Wa | Verdict::Pe => "the judge rejected the answer",
        Verdict::Je => "the judge failed",
        // These messages are the referee's own, about the program.
        Verdict::Ce | Verdict::Tle | Verdict::Ile | Verdict::Mle | Verdict::Ole | Verdict::Rte => return,
    }
    .into();
}

/// Removes the teacher's paths from every string in the submission's JSON, so that no field is overlooked, including
/// any that is added later.
fn without_paths(submission: &SubmissionResult, paths: &PathRemover) -> SubmissionResult {
    let mut json = serde_json::to_value(submission).expect("a submission is plain data");
    remove_paths(&mut json, paths);
    let mut cleaned: SubmissionResult = serde_json::from_str(&json.to_string()).expect("a submission reads back");
    // Base64 has slashes, so a part of an image may have been taken for a path.
    for (case, original) in cleaned.cases.iter_mut().zip(&submission.cases) {
        case.record.images.clone_from(&original.record.images);
    }
    cleaned
}

fn remove_paths(json: &mut Value, paths: &PathRemover) {
    match json {
        Value::String(text) if text.contains(['/', '\\']) => *text = paths.clean(text),
        Value::Array(items) => items.iter_mut().for_each(|item| remove_paths(item, paths)),
        Value::Object(fields) => fields.values_mut().for_each(|field| remove_paths(field, paths)),
        _ => {}
    }
}

fn conceal_hidden_cases(submission: &mut SubmissionResult, scoring: &Group) {
    if scoring.is_package() {
        let secret = submission.cases.iter_mut().filter(|case| scoring.hides(&case.name));
        secret.for_each(|case| *case = hidden_case_result(case));
        return;
    }
    for part in scoring.groups.iter().filter(|part| part.hidden) {
        let cases: Vec<_> = submission.cases.extract_if(.., |case| Group::is_within(&case.name, &part.name)).collect();
        // If the part could not be played, one case says so in place of them all.
        let first_with = |verdict| cases.iter().find(|case| case.verdict == verdict);
        if let Some(case) = first_with(Verdict::Je).or_else(|| first_with(Verdict::Ce)) {
            submission.cases.push(CaseResult { name: format!("{}/{HIDDEN}", part.name), ..hidden_case_result(case) });
        }
    }
}

/// Reduces a hidden case to what students may see: its verdict, its score, and what the judge wrote for the student.
fn hidden_case_result(case: &CaseResult) -> CaseResult {
    let (message, details) = match case.verdict {
        // A build sees no case, so what the compiler said tells nothing of one.
        Verdict::Ce => (case.message.clone(), case.explanation.iter().flat_map(|it| it.details.clone()).collect()),
        Verdict::Je => ("the referee failed on a hidden case".into(), Vec::new()),
        _ => (case.student_message.clone().unwrap_or_default(), Vec::new()),
    };
    CaseResult {
        name: case.name.clone(),
        verdict: case.verdict,
        score: case.score,
        student_message: Some(message),
        message: String::new(),
        cpu_ms: 0.0,
        wall_ms: 0.0,
        memory_kib: 0,
        limits: Default::default(),
        record: Default::default(),
        figures: Default::default(),
        awarded: None,
        multiplier: None,
        explanation: (case.verdict != Verdict::Ac).then(|| Explanation { details, ..Explanation::default() }),
        rounds: Vec::new(),
    }
}
