//! `referee grade`: every submission in a folder or a download.

mod regrade;
mod storing;

use std::path::PathBuf;

use regrade::Regrade;

use super::Status;
use super::output::{OutputOptions, Reporter};
use super::problem_options::ProblemOptions;
use crate::base::chance;
use crate::base::error::{Result, ensure};
use crate::base::files::resolved;
use crate::base::text::{excerpt, listed, shown_path};
use crate::course::decisions::Decisions;
use crate::course::download::{Class, CourseSystem};
use crate::course::enrolment::{self, Files, Member};
use crate::problem::Plan;
use crate::problem::spec::keys::{MAIN, SEED};
use crate::process::EarlyKeeper;
use crate::results::grade_folder::{self, Enrolled, Manifest, Shard, Store};
use crate::results::{Document, comparison};

const MAX_RESULTS: usize = 1_000_000;

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    /// Holds a source file, a folder or an executable for each submission; or a course system's zip
    folder: PathBuf,
    /// How uploads are named: canvas, moodle or blackboard [default: found by itself]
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
    /// Drop those who are in the grade folder, but no longer in the input
    #[arg(long)]
    prune: bool,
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

    let hidden = (!options.no_sandbox).then(|| options.students_files());
    let default_seed = Store::earlier_seed(&options.out).map_or_else(chance::fresh_seed, Ok)?;
    let mut environment = options.problem.environment(default_seed, hidden, |cases| cases)?;
    let plan = &environment.plan;
    plan.ensure_markable()?;
    class.leave_out(&plan.spec.paths().into_iter().chain(options.problem.languages.path.clone()).collect::<Vec<_>>());
    class.keep_name(plan.spec.top_level().get(&MAIN)?.as_deref());
    class.notes.iter().for_each(|line| log::info!("{line}"));
    ensure!(class.size() > 0, "{} holds no submissions", shown_path(&options.folder));
    let has_seed = plan.spec.top_level().given(&SEED).is_some();
    ensure!(options.shard.is_none() || has_seed, "--shard needs --seed, so that all shards play the same cases");
    ensure!(class.size() * plan.cases.len() <= MAX_RESULTS, "submissions x cases is over the limit of {MAX_RESULTS}");
    let reporter = options.claim_outputs(plan)?;

    let reserved = Store::reserve(&options.out)?;
    let starts_over = options.regrade.iter().any(|which| which == "all");
    let earlier = grade_folder::read_manifest(&options.out)?;
    let others = [options.students_files(), class.paths(), Vec::from_iter(options.problem.languages.path.clone())];
    let settings = super::surroundings::of_grading(plan, others.concat(), earlier.as_ref())?;
    let mut manifest = Manifest::new(environment.conditions(Some(settings)), plan.cases.clone(), options.shard);
    if let Some(earlier) = earlier.as_ref().filter(|_| !starts_over) {
        reserved.carry_on(earlier, &mut manifest)?;
    }
    let mut members = options.enrol(class, earlier.as_ref().map_or(&[], |earlier| &earlier.submissions))?;
    manifest.submissions = members.iter().map(|member| member.enrolled.clone()).collect();
    let decisions = Decisions::read(std::slice::from_ref(&options.out), &manifest.submissions)?;
    for enrolled in members.iter_mut().map(|member| &mut member.enrolled).chain(&mut manifest.submissions) {
        enrolled.main = decisions.main_of(&enrolled.name);
    }
    manifest.find_later_uploads(earlier.as_ref(), &options.out);
    let regrade = options.regrade.iter().map(|name| Regrade::new(name, &manifest)).collect::<Result<Vec<_>>>()?;
    let store = Store::open(reserved, manifest, starts_over)?;

    let ours: Vec<&Member> = members.iter().filter(|member| store.manifest().is_in_shard(&member.enrolled)).collect();
    for Member { enrolled, files } in &ours {
        if !matches!(files, Files::Gone) && regrade.iter().any(|which| which.covers(enrolled, &store)) {
            store.forget(enrolled)?;
        }
    }
    let mut results = storing::judge(&mut environment, &store, &ours, options.problem.jobs())?;
    store.manifest().name_identical(&mut results);
    let document = decisions.apply(Document::class(store.manifest().conditions(), results))?;
    reporter.write(&document)?;
    Ok(comment_on(&document))
}

impl Options {
    /// What the sandbox hides: the class, the grade folder, and the classes that were graded into it before.
    fn students_files(&self) -> Vec<PathBuf> {
        let mut folders = vec![self.folder.clone(), self.out.clone()];
        folders.extend(grade_folder::class_folders(&self.out).into_iter().filter(|folder| folder.is_dir()));
        folders
    }

    fn claim_outputs(&self, plan: &Plan) -> Result<Reporter> {
        let mut outputs = self.output.outputs(true, |outputs| self.problem.protect(outputs, &plan.spec, &[]));
        outputs.closes(&self.folder, "the class");
        outputs.check_folder(&self.out)?;
        let (input, out) = (shown_path(&self.folder), shown_path(&self.out));
        ensure!(
            !grade_folder::is_own_part(&resolved(&self.out), &resolved(&self.folder)),
            "{input} is where {out} keeps its own files; move the class out of it, or give the download again: \
             what you have changed under uploads is kept, and is graded"
        );
        grade_folder::protect(&self.out, &mut outputs);
        self.output.claim(&mut outputs)
    }

    /// The input's submissions and, unless they are pruned, those of the earlier grading that it lacks.
    fn enrol(&self, class: Class, earlier: &[Enrolled]) -> Result<Vec<Member>> {
        let submitted = class.unpack(&self.out)?.into_iter();
        let mut members: Vec<Member> = submitted.map(|files| Member::submitted(files, &self.out)).collect();
        let absent = enrolment::absent(earlier, &members);
        let (input, names) = (shown_path(&self.folder), listed(&Vec::from_iter(absent.iter().map(|each| &each.name))));
        match (absent.is_empty(), self.prune) {
            (true, _) => {}
            (false, true) => log::info!("dropped, as they are not in {input}: {names}"),
            (false, false) => {
                log::info!("kept from before, though they are not in {input}: {names}; --prune drops them");
                members.extend(absent.into_iter().map(|enrolled| Member::kept(enrolled, &self.out)));
            }
        }
        for Member { enrolled, .. } in members.iter().filter(|member| matches!(member.files, Files::Gone)) {
            ensure!(
                !self.regrade.iter().any(|which| which == "all" || *which == enrolled.name),
                "{} cannot be played again, as its files are gone; put them in {input}, or add --prune to drop it",
                excerpt(&enrolled.name)
            );
        }
        members.sort_by(|one, other| one.enrolled.name.cmp(&other.enrolled.name));
        Ok(members)
    }
}

/// Says what a teacher must know before using the marks.
fn comment_on(class: &Document) -> Status {
    if let Some(margin) = comparison::luck_margin(class) {
        let cause = match margin {
            f64::INFINITY => "one case cannot tell luck from skill".into(),
            _ => format!("luck moves a mark by about {margin:.1} either way"),
        };
        log::warn!("the cases are too few to separate this class: {cause}; give more cases or rounds");
    }
    let mut status = Status::Passed;
    for submission in class.submissions.iter().filter(|each| each.is_unjudged() && each.score.is_none()) {
        let cause = submission.first_unjudged().map(|case| &case.message).or(submission.grader_failure.as_ref());
        let (name, cause) = (&submission.name, cause.map_or("", String::as_str));
        log::error!("{name} has no valid score until this is mended and grade is run again: {cause}");
        status = Status::RefereeFailed;
    }
    status
}
