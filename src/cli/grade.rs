//! `referee grade`: every submission in a folder or a download.

use std::io::Read;
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Status;
use super::output::{OutputOptions, note};
use super::problem_options::ProblemOptions;
use crate::base::chance;
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::text::{counted, excerpt, shown_path};
use crate::base::verdict::Verdict;
use crate::build;
use crate::course::download::{Class, CourseSystem, SubmittedFiles};
use crate::engine::{Contestant, Engine, Listener};
use crate::problem::spec::keys::SEED;
use crate::process::{EarlyKeeper, check_interrupt};
use crate::results::comparison;
use crate::results::grade_folder::{Enrolled, Manifest, Shard, Store};
use crate::results::{CaseResult, Document, EntryPoint, GraderAnswer};

const MAX_RESULTS: usize = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Holds a source file, a folder or an executable for each submission; or a course system's zip
    folder: PathBuf,
    /// How uploads are named: canvas, moodle or blackboard [default: found by itself in a zip]
    #[arg(long, value_name = "SYSTEM")]
    from: Option<CourseSystem>,
    /// Where results are stored; the same command carries on from there
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Grade only shard I of N, counted from 1; `referee report` merges the shards
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Play again a submission by its name, those that `failed` a case, or `all`, which also accepts new settings
    #[arg(long, value_name = "WHICH")]
    regrade: Vec<String>,
    /// Run submissions outside the sandbox, with all your rights
    #[arg(long)]
    no_sandbox: bool,
    /// Run submissions in the sandbox, which is the default
    #[arg(long = "sandbox", conflicts_with = "no_sandbox")]
    _sandbox: bool,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    output: OutputOptions,
}

pub fn run(options: &Options) -> Result<Status> {
    // Before anything large is read, whose size would count as the contestants' memory.
    let _keeper = EarlyKeeper::fork();
    let mut class = Class::read(&options.folder, options.from, &options.out)?;

    let hidden = (!options.no_sandbox).then(|| vec![options.folder.clone(), options.out.clone()]);
    let default_seed = Store::earlier_seed(&options.out).map_or_else(chance::fresh_seed, Ok)?;
    let environment = options.problem.environment(default_seed, hidden, |cases| cases)?;
    let plan = &environment.plan;
    let other_files = [&options.problem.languages.path, &options.output.html].into_iter().flatten().cloned();
    class.leave_out(&plan.spec.paths().into_iter().chain(other_files).collect::<Vec<_>>());
    class.notes.iter().for_each(|line| note(line));
    ensure!(class.size() > 0, "{} holds no submissions", shown_path(&options.folder));
    let has_seed = plan.spec.top_level().given(&SEED).is_some();
    ensure!(options.shard.is_none() || has_seed, "--shard needs --seed, so that all shards play the same cases");
    ensure!(class.size() * plan.cases.len() <= MAX_RESULTS, "submissions x cases is over the limit of {MAX_RESULTS}");

    let reserved = Store::reserve(&options.out)?;
    options.output.check()?;
    let submissions = class.unpack(&options.out)?;
    let enrol = |submission: &SubmittedFiles| Enrolled {
        name: submission.name.clone(),
        fingerprint: submission.fingerprint(),
        id: submission.id.clone(),
        late: submission.late,
        system: None,
        other_id: None,
    };
    let languages = options.problem.languages.path.as_deref().map(build::fingerprint).transpose()?;
    let manifest = Manifest::new(&environment, languages, options.shard, submissions.iter().map(enrol).collect())?;
    let regrade = options.regrade.iter().map(|name| Regrade::new(name, &manifest)).collect::<Result<Vec<_>>>()?;
    let store = Store::open(reserved, manifest, regrade.contains(&Regrade::All))?;

    let ours =
        store.manifest().submissions.iter().zip(submissions).filter(|(each, _)| store.manifest().is_in_shard(each));
    let (class, contestants): (Vec<_>, Vec<_>) = ours
        .map(|(enrolled, found)| {
            let fingerprint = Some(found.failure.map_or_else(|| Ok(enrolled.fingerprint.clone()), Err));
            (enrolled, Contestant { name: found.name, fingerprint, ..Contestant::new(vec![found.path.into()]) })
        })
        .unzip();
    for submission in class.iter().filter(|submission| regrade.iter().any(|which| which.covers(submission, &store))) {
        store.forget(submission)?;
    }
    let entries = vec![OnceLock::new(); class.len()];
    let listener = Grading { store: &store, class, entries, played: AtomicUsize::new(0), kept: AtomicUsize::new(0) };
    let jobs = options.problem.jobs();
    let engine = Engine { environment: &environment, listener: &listener, jobs, is_live: false, keeps_going: true };
    let results = engine.judge(&contestants).and_then(|results| check_interrupt().map(|()| results));
    if let Err(Error::Interrupted) = results {
        note("interrupted; finished cases are kept, and the same command, without --regrade, carries on");
    }
    let described = listener.class.iter().zip(results?).map(|(enrolled, result)| store.describe(enrolled, result));
    let document = Document::class(store.manifest().conditions(), described.collect());

    let played = listener.played.into_inner();
    if let kept @ 1.. = listener.kept.into_inner() {
        note(&format!("{} played, {kept} kept from before", counted(played, "case")));
    }
    options.output.write(&document)?;
    Ok(comment_on(&document))
}

/// Which submissions `--regrade` names.
#[derive(PartialEq)]
enum Regrade<'a> {
    All,
    /// Those with a case that earned no score.
    Failed,
    Named(&'a str),
}

impl<'a> Regrade<'a> {
    fn new(name: &'a str, manifest: &Manifest) -> Result<Self> {
        let is_enrolled = manifest.submissions.iter().any(|submission| submission.name == name);
        match name {
            "all" => Ok(Self::All),
            "failed" => Ok(Self::Failed),
            _ => is_enrolled.then_some(Self::Named(name)).with_context(|| {
                format!(
                    "--regrade: no submission is named \"{}\"; give a name from the ranking, failed or all",
                    excerpt(name)
                )
            }),
        }
    }

    fn covers(&self, submission: &Enrolled, store: &Store) -> bool {
        let mut cases = store.manifest().settings.cases.iter().filter_map(|case| store.find(submission, case));
        match *self {
            Self::All => true,
            Self::Failed => cases.any(|case| !case.verdict.is_scored()),
            Self::Named(name) => submission.name == name,
        }
    }
}

/// Keeps each case in the grade folder, and offers those that are there already.
struct Grading<'a> {
    store: &'a Store,
    /// By the contestants' positions.
    class: Vec<&'a Enrolled>,
    entries: Vec<OnceLock<EntryPoint>>,
    played: AtomicUsize,
    kept: AtomicUsize,
}

impl Listener for Grading<'_> {
    fn stored(&self, contestant: usize, case: &str) -> Option<CaseResult> {
        // The referee's own failure is no result.
        let stored = self.store.find(self.class[contestant], case).filter(|case| case.mark().is_some())?;
        self.kept.fetch_add(1, Ordering::Relaxed);
        Some(stored)
    }

    fn graded(&self, contestant: usize, answers: Vec<GraderAnswer>) -> Result<()> {
        self.store.keep_answers(self.class[contestant], answers)
    }

    fn wants_transcripts(&self) -> bool {
        true
    }

    fn built(&self, contestant: usize, entry: EntryPoint) {
        self.entries[contestant].get_or_init(|| entry);
    }

    fn finished(&self, contestant: usize, case: &CaseResult, transcript: Option<&mut dyn Read>) -> Result<()> {
        self.played.fetch_add(1, Ordering::Relaxed);
        let entry = self.entries[contestant].get().cloned();
        self.store.keep(self.class[contestant], entry, case, transcript.filter(|_| case.verdict != Verdict::Ac))
    }

    fn amended(&self, contestant: usize, case: &CaseResult) -> Result<()> {
        self.store.keep_result(self.class[contestant], self.entries[contestant].get().cloned(), case)
    }
}

/// Says what a teacher must know before using the marks.
fn comment_on(class: &Document) -> Status {
    if let Some(margin) = comparison::luck_margin(class) {
        let cause = match margin {
            f64::INFINITY => "one case cannot tell luck from skill".into(),
            _ => format!("luck moves a mark by about {margin:.1} either way"),
        };
        note(&format!("warning: the cases are too few to separate this class: {cause}; give more cases or rounds"));
    }
    let mut status = Status::Passed;
    for (submission, case) in class.submissions.iter().filter_map(|each| Some((each, each.first_unjudged()?))) {
        let (name, message) = (&submission.name, &case.message);
        note(&format!("error: {name} has no valid score until this is mended and grade is run again: {message}"));
        status = Status::RefereeFailed;
    }
    status
}
