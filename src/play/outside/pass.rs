//! One pass of a test: a contestant's process against the interactor's, and then the checker.

use super::judging::{Judged, Judging};
use super::{Convention, testlib};
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text::MIB;
use crate::base::verdict::Verdict;
use crate::play::blame::Blame;
use crate::play::exchange::play;
use crate::play::interactor::Traffic;
use crate::play::{Dialogue, LaunchSpec, Played};
use crate::process::Launcher;

const SILENT: &str = "the interactor ended before it had written anything; if it should speak first, check its \
                      arguments and --convention";

pub struct Pass<'a> {
    pub judging: Judging<'a>,
    pub launch: LaunchSpec<'a>,
}

impl Pass<'_> {
    /// The contestant gets a new process and a new scratch folder.
    pub fn play(
        &self,
        for_contestant: &mut Launcher,
        for_judges: &mut Launcher,
        dialogue: &mut Dialogue,
    ) -> Result<Played> {
        let scratch = for_contestant.scratch()?;
        let mut interactor = self.judging.start_interactor(for_judges)?;
        let contestant = self.launch.start(for_contestant, scratch.path())?;
        let mut played = play(contestant, self.launch.limits, &mut interactor, dialogue)?;
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = &mut played.process.fault
            && !dialogue.is_empty()
        {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        let traffic = interactor.traffic();
        let Judged { assessment, end, stderr } = self.judging.finish_interactor(interactor);
        (played.assessment, played.circumstances.opponent_excess) = (assessment, end.excess());
        self.review_traffic(&mut played, traffic, &stderr);

        if played.blame() == Blame::Nobody
            && let Some(Judged { assessment, end, .. }) = self.judging.run_checker(for_judges)?
        {
            (played.assessment, played.circumstances.opponent_excess) = (assessment, end.excess());
        }
        Ok(played)
    }

    /// Corrects the verdict by how much each side wrote.
    fn review_traffic(&self, played: &mut Played, traffic: Traffic, stderr: &[u8]) {
        let Judging { judges, files, .. } = self.judging;
        let convention = judges.convention;
        let rejection = played.assessment.objection.as_mut().filter(|fault| fault.verdict != Verdict::Je);
        if let Some(rejection) = rejection.filter(|_| !traffic.has_spoken) {
            rejection.hint = SILENT.into();
            if !traffic.has_heard && convention != Convention::Kattis && testlib::looks_like_crash(stderr) {
                let said = convention.failure_message(stderr, files);
                played.assessment = judges.failure("interactor", "failed before a byte had crossed", &said);
            }
        }
        let limit = judges.rules.and_then(|rules| rules.output_bytes);
        if let Some(limit) = limit.filter(|&limit| traffic.contestant_bytes > limit) {
            let message = format!("over this problem's limit of {} MiB of output", limit / MIB);
            played.process.fault.get_or_insert(Fault::new(Cause::OutputLimit, message));
        }
    }
}
