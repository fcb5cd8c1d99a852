//! One pass of a test: the interactor plays against its seats, and then the checker runs.

use super::judging::Judging;
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text::MIB;
use crate::base::verdict::Verdict;
use crate::play::blame::Blame;
use crate::play::exchange::play;
use crate::play::interactor::Traffic;
use crate::play::keepers::Keepers;
use crate::play::result::PlayedCase;
use crate::play::{Dialogue, LaunchSpec};
use crate::process::Launcher;

const SILENT: &str = "the interactor ended before it had written anything; if it should speak first, check its \
                      arguments and --convention";

pub struct Pass<'a> {
    pub judging: Judging<'a>,
    pub launch: LaunchSpec<'a>,
}

impl Pass<'_> {
    /// Each seat gets a new process and a new scratch folder.
    pub fn play(&self, for_seats: &Keepers, for_judges: &mut Launcher, dialogue: &mut Dialogue) -> Result<PlayedCase> {
        let mut interactor = self.judging.start_interactor(for_judges)?;
        let start = |arguments: &[String]| {
            let (keeper, scratch) = for_seats.lend()?;
            let mut seat = self.launch.start(keeper, &scratch, arguments)?;
            seat.allow_output(self.judging.judges.rules.and_then(|rules| rules.output_bytes).unwrap_or_default());
            Ok(seat)
        };
        let mut played = play(&mut interactor, self.launch.limits, start, dialogue)?;
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = played.process_fault_mut()
            && !dialogue.is_empty()
        {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        let traffic = interactor.traffic();
        let (end, stderr) = interactor.finish();
        let judgement = self.judging.interactors_judgement(end, &stderr);
        (played.judgement, played.judge_excess) = (judgement, end.excess());
        self.review_traffic(&mut played, traffic, &stderr);

        if played.blame() == Blame::Nobody
            && let Some((judgement, _)) = self.judging.run_checker(for_judges)?
        {
            // A checker's plain "ok" says nothing of points, so those that the interactor gave stand.
            let is_plain_ok = judgement.objection.is_none() && judgement.scorecard.shortfall.is_none();
            if !is_plain_ok || played.judgement.scorecard.shortfall.is_none() {
                (played.judgement, played.judge_excess) = (judgement, None);
            }
        }
        Ok(played)
    }

    /// Corrects the verdict where the interactor rejected before it had written anything, or the contestant wrote more
    /// than
    /// the package allows.
    fn review_traffic(&self, played: &mut PlayedCase, traffic: Traffic, stderr: &[u8]) {
        let Judging { judges, files, .. } = self.judging;
        let convention = judges.convention;
        let rejection = played.judgement.objection.as_mut().filter(|fault| fault.verdict != Verdict::Je);
        if let Some(rejection) = rejection.filter(|_| !traffic.has_spoken) {
            rejection.hint = SILENT.into();
            if !traffic.has_heard && convention.looks_like_crash(stderr) {
                let said = convention.failure_message(stderr, files);
                played.judgement = judges.failure("interactor", "failed before a byte had crossed", &said);
            }
        }
        let limit = judges.rules.and_then(|rules| rules.output_bytes);
        let Some(limit) = limit else { return };
        let message = format!("over this problem's limit of {} MiB of output", limit / MIB);
        match played.process_fault_mut() {
            Some(fault) if fault.cause == Cause::OutputLimit => fault.message = message,
            _ if traffic.contestant_bytes > limit => played.add_process_fault(Fault::new(Cause::OutputLimit, message)),
            _ => {}
        }
    }
}
