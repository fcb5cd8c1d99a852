//! Keeps one contestant's score while its cases are played. It takes outcomes in any order, and says for each case
//! whether it must be played, can reuse another case's result, or is skipped.
//!
//! An outcome touches only the groups above its case, and a group is combined when its last member is known. So the
//! work grows with the number of cases, and not with its square.

use std::collections::HashMap;

use super::layout::{Layout, Member, Place};
use super::rule::Members;
use super::{AskGrader, Outcome};
use crate::base::verdict::Verdict;

/// Stands in for a case that has not been played.
const UNPLAYED: Outcome = Outcome { verdict: Verdict::Pa, score: 0.0 };

pub struct Tally<'a> {
    pub(super) layout: &'a Layout<'a>,
    cases: Vec<CaseState>,
    groups: Vec<GroupState>,
    /// For each test that cases share, the case that was last started on it.
    started: HashMap<usize, usize>,
}

/// What to do with a case that is next in line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Play,
    /// The case with this index has already played the same test, so its result can be copied.
    Reuse(usize),
    /// Another case is playing the same test now.
    Wait,
    /// The case cannot count, because of an earlier failure.
    Skip,
}

#[derive(Clone, Default)]
struct CaseState {
    outcome: Option<Outcome>,
    is_skipped: bool,
}

struct GroupState {
    /// The final outcome of each member that counts. After an early stop, the list ends with the member that failed.
    members: Vec<Option<Outcome>>,
    /// How many of `members` have no outcome yet.
    unknown: usize,
    /// The group's own outcome, once it is final.
    outcome: Option<Outcome>,
    is_skipped: bool,
    /// Whether a case in it has failed, or it was skipped. Then the groups that require it are skipped.
    has_failed: bool,
}

impl<'a> Tally<'a> {
    pub fn new(layout: &'a Layout<'a>) -> Self {
        let groups = layout.groups.iter().map(|placed| placed.members.len()).map(|count| GroupState {
            members: vec![None; count],
            unknown: count,
            outcome: None,
            is_skipped: false,
            has_failed: false,
        });
        let cases = vec![CaseState::default(); layout.cases.len()];
        Self { layout, cases, groups: groups.collect(), started: HashMap::new() }
    }

    /// Says what to do with a case. After [`Step::Play`], other cases on the same test wait for this one.
    pub fn begin(&mut self, case: usize) -> Step {
        if self.cases[case].is_skipped {
            return Step::Skip;
        }
        let Some(test) = self.layout.tests[case] else { return Step::Play };
        match *self.started.entry(test).or_insert(case) {
            other if other == case => Step::Play,
            other if self.cases[other].outcome.is_some() => Step::Reuse(other),
            _ => Step::Wait,
        }
    }

    pub fn record(&mut self, case: usize, outcome: Outcome, grader: AskGrader) {
        self.cases[case].outcome = Some(outcome);
        // Other cases on the same test can now reuse this outcome, even if another case was started on it first.
        if let Some(test) = self.layout.tests[case] {
            self.started.insert(test, case);
        }
        if self.cases[case].is_skipped {
            return;
        }
        let (layout, place) = (self.layout, self.layout.cases[case]);
        if outcome.verdict.is_scored() {
            return self.settle(place, outcome, grader);
        }
        layout.upwards_from(place.parent).for_each(|group| self.fail(group, outcome.verdict, grader));
        let rejected_score = layout.groups[place.parent].group.aggregation().map_or(0.0, |rule| rule.reject_score);
        self.settle(place, Outcome { score: rejected_score, ..outcome }, grader);
    }

    pub fn is_skipped(&self, case: usize) -> bool {
        self.cases[case].is_skipped
    }

    pub(super) fn final_outcome(&self, group: usize) -> Option<Outcome> {
        self.groups[group].outcome
    }

    /// The final outcome of a group. If it is not final yet, this is what the group would get if play stopped now.
    pub(super) fn outcome_so_far(&self, group: usize, grader: AskGrader) -> Outcome {
        let (state, placed) = (&self.groups[group], &self.layout.groups[group]);
        state.outcome.unwrap_or_else(|| {
            let so_far = |(known, member): (&Option<Outcome>, &Member)| match (*known, *member) {
                (Some(outcome), _) => outcome,
                (None, Member::Case(_)) => UNPLAYED,
                (None, Member::Group(inner)) => self.outcome_so_far(inner, grader),
            };
            let outcomes = state.members.iter().zip(&placed.members).map(so_far).collect();
            let members = Members { outcomes, are_final: state.unknown == 0 };
            placed.group.rule.combine(&members, placed.group.minimize, grader)
        })
    }

    /// Records the final outcome of one member in its group. That may stop the group early, or complete it.
    fn settle(&mut self, Place { parent, position }: Place, outcome: Outcome, grader: AskGrader) {
        let (placed, state) = (&self.layout.groups[parent], &mut self.groups[parent]);
        let Some(known) = state.members.get_mut(position).filter(|_| !state.is_skipped) else { return };
        if known.is_none() {
            state.unknown -= 1;
        }
        *known = Some(outcome);
        if placed.stops_early() && !outcome.verdict.is_scored() {
            let dropped = state.members.split_off(position + 1);
            state.unknown -= dropped.iter().filter(|known| known.is_none()).count();
            for &member in &placed.members[position + 1..][..dropped.len()] {
                self.skip(member, outcome.verdict, grader);
            }
        }
        if self.groups[parent].unknown == 0 && !self.groups[parent].is_skipped {
            // Forget any earlier outcome, so that the members are combined again.
            self.groups[parent].outcome = None;
            let outcome = self.outcome_so_far(parent, grader);
            self.groups[parent].outcome = Some(outcome);
            if let Some(place) = placed.place {
                self.settle(place, outcome, grader);
            }
        }
    }

    /// Skips a case, or a group with all below it. A skipped group scores 0, and has the verdict of the failure that
    /// caused the skip.
    fn skip(&mut self, member: Member, cause: Verdict, grader: AskGrader) {
        match member {
            Member::Case(case) => self.cases[case].is_skipped = true,
            Member::Group(group) => {
                (self.groups[group].is_skipped, self.groups[group].outcome) = (true, Some(Outcome::failed(cause)));
                self.layout.groups[group].members.iter().for_each(|&inner| self.skip(inner, cause, grader));
                self.fail(group, cause, grader);
            }
        }
    }

    /// Marks a group as failed, and skips the groups that require it.
    fn fail(&mut self, group: usize, cause: Verdict, grader: AskGrader) {
        if std::mem::replace(&mut self.groups[group].has_failed, true) {
            return;
        }
        let layout = self.layout;
        for &dependant in &layout.groups[group].dependants {
            if let (Some(place), false) = (layout.groups[dependant].place, self.groups[dependant].is_skipped) {
                self.skip(Member::Group(dependant), cause, grader);
                self.settle(place, Outcome::failed(cause), grader);
            }
        }
    }
}
