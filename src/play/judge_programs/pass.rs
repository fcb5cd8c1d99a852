//! One pass of a test: the interactor plays against its seats, and then the checker runs.

use super::Test;
use super::judging::Judging;
use crate::base::cause::Cause;
use crate::base::error::Result;
use crate::base::fault::Fault;
use crate::base::text::MIB;
use crate::base::verdict::Verdict;
use crate::play::blame::Blame;
use crate::play::exchange::play;
use crate::play::interactor::{InteractorEnd, Printed, Traffic};
use crate::play::keepers::Keepers;
use crate::play::result::PlayedCase;
use crate::play::{Dialogue, JoinOutcome, LaunchSpec};
use crate::process::{Launcher, MAX_OUTPUT};

const SILENT: &str = "the interactor ended before it had written anything; if it should speak first, check its \
                      arguments and --convention";

const NO_FIFO_ARGUMENTS: &str = "if the solver's stub opens FIFOs that its arguments name, add --fifo-arguments";

pub struct Pass<'a> {
    pub test: &'a Test,
    pub judging: Judging<'a>,
    pub launch: LaunchSpec<'a>,
}

impl Pass<'_> {
    /// Each seat gets a new process and a new scratch folder.
    pub fn play(&self, for_seats: &Keepers, for_judges: &mut Launcher, dialogue: &mut Dialogue) -> Result<PlayedCase> {
        let mut interactor = self.judging.start_interactor(for_judges)?;
        if self.launch.joining.is_some() {
            interactor.allow_joining(self.judging.judges.rules.output_bytes.unwrap_or(MAX_OUTPUT));
        }
        let start = |arguments: &[String], ends| {
            let (keeper, scratch) = for_seats.lend()?;
            let arguments = [&self.judging.judges.options.seat_arguments(), arguments].concat();
            let mut seat = self.launch.start(keeper, &scratch, &arguments, ends)?;
            seat.allow_output(self.judging.judges.rules.output_bytes.unwrap_or_default());
            Ok(seat)
        };
        let mut played = play(&mut interactor, self.launch.limits, start, dialogue)?;
        // With `--fifo-arguments`, a solver opens a stream of its own, so an empty buffer of stdout proves nothing.
        if self.judging.judges.options.has_fifo_arguments
            && let Some(fault @ Fault { cause: Cause::ReadsTooMuch, .. }) = played.process_fault_mut()
        {
            *fault = Fault::new(Cause::WaitsForInput, "deadlock: expected a move, but it is waiting for input")
                .with_hint("flush the FIFO after each move; and read only the lines that are due");
        }
        if let Some(fault @ Fault { verdict: Verdict::Ile, .. }) = played.process_fault_mut()
            && !dialogue.is_empty()
        {
            fault.hint.push_str("; an interactor that does not flush looks the same");
        }
        let traffic = interactor.traffic();
        let (end, printed) = interactor.finish();
        let judgement = self.judging.interactors_judgement(end, &printed);
        (played.judgement, played.judge_excess) = (judgement, end.excess());
        self.correct_from_traffic(&mut played, traffic, &printed);
        match traffic.joining {
            JoinOutcome::Relayed => self.advise(&mut played, traffic, end),
            outcome => self.report_joining(&mut played, outcome, &printed),
        }

        if played.blame() == Blame::Nobody
            && let Some((judgement, _)) = self.judging.run_checker(for_judges)?
        {
            // A checker's plain "ok" says nothing of points, so those that the interactor gave stand.
            if !judgement.is_fully_accepted() || played.judgement.scorecard.shortfall.is_none() {
                (played.judgement, played.judge_excess) = (judgement, None);
            }
        }
        // A rejection is final, since the relay would have passed on the same lines.
        if traffic.is_in_doubt && played.blame() != Blame::Output {
            self.report_joining(&mut played, JoinOutcome::Undecided, &printed);
        }
        Ok(played)
    }

    /// Tells the caller how far the result of a joined play can be trusted.
    fn report_joining(&self, played: &mut PlayedCase, mut outcome: JoinOutcome, printed: &Printed) {
        let judges = self.judging.judges;
        if outcome == JoinOutcome::Undecided {
            // This keeps the checker and any further pass from running.
            (played.judgement, played.judge_excess) = (judges.failure("interactor", "was stopped early", ""), None);
        } else if played.blame() == Blame::Output && judges.options.convention.looks_like_crash(&printed.stderr) {
            outcome = JoinOutcome::MayBeJudgesCrash;
        }
        self.launch.joining.inspect(|caller| caller.set(outcome));
    }

    /// Where a failure may come from wrong options, its hint names the right ones.
    fn advise(&self, played: &mut PlayedCase, traffic: Traffic, end: InteractorEnd) {
        let judges = self.judging.judges;
        let has_hung = end.excess().is_some();
        let fault = match played.blame() {
            Blame::Nobody => None,
            Blame::Judge | Blame::Output => played.judgement.objection.as_mut(),
            Blame::Seat(_) => played.process_fault_mut().as_mut(),
        };
        let Some(fault) = fault.filter(|_| !has_hung) else { return };
        // Wrong options usually end the play before a dialogue has begun.
        let may_have_wrong_options = match end.status() {
            _ if judges.options.starts_solver() => traffic.seats == 0,
            Some(_) => fault.verdict == Verdict::Je || !traffic.judge_has_written || traffic.contestant_bytes == 0,
            None => fault.verdict == Verdict::Ile && !traffic.judge_has_written,
        };
        let may_lack_fifos = judges.options.convention.traits().uses_fifos() && !judges.options.has_fifo_arguments;
        if may_lack_fifos && fault.verdict == Verdict::Rte && traffic.contestant_bytes == 0 {
            fault.advise_teacher([&fault.hint, NO_FIFO_ARGUMENTS].join("; ").trim_start_matches("; "));
        } else if may_have_wrong_options && let Some(command) = judges.better_command(self.test) {
            fault.advise_teacher(command);
        }
    }

    /// Corrects the verdict where the interactor never started the solver, or rejected before it had written anything,
    /// or where the contestant wrote more than the package allows.
    fn correct_from_traffic(&self, played: &mut PlayedCase, traffic: Traffic, printed: &Printed) {
        let Judging { judges, files, .. } = self.judging;
        let failure = |how| judges.failure("interactor", how, &judges.options.failure_message(printed, files));
        if traffic.seats == 0 {
            played.judgement = failure("never started the solver");
        }
        let rejection = played.judgement.objection.as_mut().filter(|fault| fault.verdict != Verdict::Je);
        if let Some(rejection) = rejection.filter(|_| !traffic.judge_has_written) {
            let other_advice =
                if rejection.is_hint_for_teacher { format!("; also, {}", rejection.hint) } else { String::new() };
            rejection.advise_teacher(format!("{SILENT}{other_advice}"));
            if !traffic.judge_has_received && judges.options.convention.looks_like_crash(&printed.stderr) {
                played.judgement = failure("failed before it had exchanged anything with the solver");
            }
        }
        let Some(limit) = judges.rules.output_bytes else { return };
        let message = format!("over this problem's limit of {} MiB of output", limit / MIB);
        match played.process_fault_mut() {
            Some(fault) if fault.cause == Cause::OutputLimit => fault.message = message,
            _ if traffic.contestant_bytes > limit => played.add_process_fault(Fault::new(Cause::OutputLimit, message)),
            _ => {}
        }
    }
}
