//! Grades a class into a grade folder, or carries on with the grading that the folder holds.

mod regrade;
mod settings;
mod storing;
mod ties;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub use regrade::Regrade;

use super::decisions::{self, Decisions};
use super::download::Class;
use super::enrolment::{self, Files, Member};
use super::versions::UploadHistory;
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{excerpt, listed, shown_path};
use crate::base::{chance, files};
use crate::engine::Environment;
use crate::problem::spec::keys::{MAIN, SEED};
use crate::problem::{Plan, Survey, UnrelatedFiles};
use crate::results::Document;
use crate::results::grade_folder::{self, Manifest, OpenGradeFolder, Shard, SubmissionRecord};

const MAX_RESULTS: usize = 1_000_000;

/// What the teacher has asked for, apart from the problem.
pub struct Grading<'a> {
    /// The folder or the zip that holds the submissions.
    pub input: &'a Path,
    /// The grade folder.
    pub out: &'a Path,
    pub shard: Option<Shard>,
    pub regrade: Vec<Regrade<'a>>,
    /// Whether to drop the submissions that are in the grade folder, but no longer in the input.
    pub prunes: bool,
    /// The students whose upload in the input counts even if a newer one has been graded.
    pub reverted: &'a [String],
    pub jobs: usize,
    /// Recognises our own reports, which may lie among the judge's files.
    pub is_our_output: fn(&Path) -> bool,
}

impl Grading<'_> {
    /// The seed if none is given: that of the earlier grading, or else one that no student can guess.
    pub fn default_seed(&self) -> Result<u64> {
        OpenGradeFolder::earlier_seed(self.out).map_or_else(chance::fresh_seed, Ok)
    }

    /// The class, the grade folder, and the classes that were graded into it before.
    pub fn students_files(&self) -> Vec<PathBuf> {
        let earlier = grade_folder::class_folders(self.out).into_iter().filter(|folder| folder.is_dir());
        [self.input.into(), self.out.into()].into_iter().chain(earlier).collect()
    }

    /// Takes the problem's own files out of the class, and refuses what cannot be graded. It writes nothing.
    pub fn prepare(&self, class: &mut Class, plan: &Plan) -> Result<()> {
        plan.ensure_markable()?;
        let (spec, options) = (&plan.spec, plan.spec.top_level());
        decisions::ensure_none_is_misplaced(&[self.out.into()], spec.file.as_deref().and_then(Path::parent))?;
        class.leave_out(&Vec::from_iter(spec.paths().into_iter().chain(spec.languages_file.clone())));
        class.keep_name(options.get(&MAIN)?.as_deref());
        class.notes.iter().for_each(|line| log::info!("{line}"));

        ensure!(class.size() > 0, "{} holds no submissions", shown_path(self.input));
        let has_seed = options.given(&SEED).is_some();
        ensure!(self.shard.is_none() || has_seed, "--shard needs --seed, so that all shards play the same cases");
        let results = class.size() * plan.cases.len();
        ensure!(results <= MAX_RESULTS, "the submissions together are over the limit of {MAX_RESULTS} cases");
        Ok(())
    }

    /// Plays the cases that the grade folder lacks, and gives the ranking with the teacher's decisions applied.
    pub fn grade(&self, class: Class, environment: &mut Environment) -> Result<Document> {
        let (mut store, members, decisions, survey) = self.open_folder(class, environment)?;
        let ours = Vec::from_iter(members.iter().filter(|member| store.manifest().is_in_shard(&member.record)));
        for Member { record, files } in &ours {
            if !matches!(files, Files::Gone) && self.regrade.iter().any(|which| which.covers(record, &store)) {
                store.forget(record)?;
            }
        }
        let (results, players) = storing::judge(environment, &store, &ours, self.jobs);
        // An interrupted grading is checked too, since its cases are kept.
        ensure_judge_is_unchanged(survey, &mut store, &ours, &players)?;
        let mut results = results?;
        store.manifest().mark_identical_uploads(&mut results);
        let class = decisions.apply(Document::class(store.manifest().conditions(), results))?;
        if environment.scoring.contest { ties::settle(class, environment, &store, &ours) } else { Ok(class) }
    }

    /// Locks the grade folder, checks that its settings are those of this command, and writes its new manifest.
    fn open_folder(
        &self,
        class: Class,
        environment: &Environment,
    ) -> Result<(OpenGradeFolder, Vec<Member>, Decisions, Survey)> {
        let (plan, starts_over) = (&environment.plan, self.regrade.contains(&Regrade::All));
        let reserved = OpenGradeFolder::reserve(self.out)?;
        let earlier = grade_folder::read_manifest(self.out)?;

        let mut unrelated = UnrelatedFiles::new(self.is_our_output);
        unrelated.paths = [self.students_files(), class.paths()].concat();
        let (settings, survey) = settings::find(plan, unrelated, earlier.as_ref(), starts_over)?;
        let mut manifest = Manifest::new(environment.conditions(Some(settings)), plan.cases.clone(), self.shard);
        manifest.assignment = plan.spec.file.as_deref().and_then(|file| files::resolved(file).to_str().map(Into::into));
        if let Some(earlier) = earlier.as_ref().filter(|_| !starts_over) {
            reserved.check_can_resume(earlier, &mut manifest)?;
        }

        let mut members = self.enrol(class, earlier.as_ref().map_or(&[], |earlier| &earlier.submissions))?;
        manifest.submissions = members.iter().map(|member| member.record.clone()).collect();
        let decisions = Decisions::read(&[self.out.into()], &manifest.submissions)?;
        for record in members.iter_mut().map(|member| &mut member.record).chain(&mut manifest.submissions) {
            record.main = decisions.main_of(&record.name);
        }
        manifest.find_later_uploads(earlier.as_ref(), self.out);
        self.regrade.iter().try_for_each(|which| which.ensure_known(&manifest))?;
        // This must precede the new manifest, since only the old one says which uploads the teacher has seen.
        decisions.remember_uploads(self.out)?;
        Ok((OpenGradeFolder::open(reserved, manifest, starts_over)?, members, decisions, survey))
    }

    /// The submissions of the input and, unless they are pruned, those of the earlier grading that the input lacks.
    fn enrol(&self, class: Class, earlier: &[SubmissionRecord]) -> Result<Vec<Member>> {
        let name_of = |key: &String| Ok(decisions::find_submission(key, earlier).context("--revert")?.name.clone());
        let reverted = self.reverted.iter().map(name_of).collect::<Result<Vec<_>>>()?;
        let history = UploadHistory::new(earlier, self.input, &reverted);
        let submitted = class.unpack(self.out, &history)?.into_iter();
        let mut members: Vec<Member> = submitted.map(|files| Member::submitted(files, self.out, &history)).collect();
        let absent = enrolment::absent(earlier, &members);
        let (input, names) = (shown_path(self.input), listed(&Vec::from_iter(absent.iter().map(|each| &each.name))));
        match (absent.is_empty(), self.prunes) {
            (true, _) => {}
            (false, true) => log::info!("dropped, as they are not in {input}: {names}"),
            (false, false) => {
                log::info!("kept from before, though they are not in {input}: {names}; --prune drops them");
                members.extend(absent.into_iter().map(|record| Member::kept(record, self.out)));
            }
        }
        for Member { record, .. } in members.iter().filter(|member| matches!(member.files, Files::Gone)) {
            ensure!(
                !self.regrade.iter().any(|which| which.asks_for(record)),
                "{} cannot be played again, as its files are gone; put them in {input}, or add --prune to drop it",
                excerpt(&record.name)
            );
        }
        members.sort_by(|one, other| one.record.name.cmp(&other.record.name));
        Ok(members)
    }
}

/// Fails if a file that the judge may read was edited during this grading. `survey` has the state of the files from
/// before it. On failure, it removes the stored cases of `players`, the members who played during this grading, because
/// their verdicts may be wrong.
fn ensure_judge_is_unchanged(
    survey: Survey,
    store: &mut OpenGradeFolder,
    members: &[&Member],
    players: &HashSet<String>,
) -> Result<()> {
    let mut nearby = store.manifest().conditions().settings.unwrap_or_default().nearby;
    let mut edited = survey.edited_files(&mut nearby);
    edited.retain(|file| !settings::is_exported_roster(file, &store.manifest().submissions));
    if edited.is_empty() {
        return store.record_written_files(nearby);
    }
    for Member { record, files } in members {
        if players.contains(&record.name) && !matches!(files, Files::Gone) {
            store.forget(record)?;
        }
    }
    store.record_written_files(nearby)?;
    bail!(
        "{} changed while the class was graded, and the judge may read it, so the cases that were just played are \
         dropped; run grade again. If the judge writes that file itself, remove it first",
        listed(&edited)
    )
}
