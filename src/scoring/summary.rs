//! Works out a contestant's final score and the results of its groups, once play has ended.

use super::layout::{Layout, Member};
use super::{AskGrader, GroupResult, Outcome, Tally};
use crate::base::verdict::Verdict;

#[derive(Debug, PartialEq)]
pub struct Summary {
    pub outcome: Outcome,
    /// The highest possible score. There is none for a plain mean, which may exceed 100, or for a package that sets no
    /// bound.
    pub max_score: Option<f64>,
    /// The groups that reports show.
    pub groups: Vec<GroupResult>,
    /// For each case, whether it is skipped. A skipped case does not count, even if it happened to be played.
    pub is_skipped: Vec<bool>,
}

impl Summary {
    /// `outcomes` has an item for each case of the layout. They are taken in that order, as a judge that plays one case
    /// at a time would, so the summary does not depend on the order in which they were really played.
    pub fn new(layout: &Layout, outcomes: impl Iterator<Item = Option<Outcome>>, grader: AskGrader) -> Self {
        let tally = tallied(layout, outcomes, grader);
        let mut groups = Vec::new();
        list_below(&tally, Layout::ROOT, grader, &mut groups);
        let has_bound = layout.root().rule.is_capped();
        Self {
            outcome: tally.outcome_so_far(Layout::ROOT, grader),
            max_score: Some(max_score(layout, Layout::ROOT)).filter(|most| has_bound && most.is_finite()),
            groups,
            is_skipped: (0..layout.cases.len()).map(|case| tally.is_skipped(case)).collect(),
        }
    }

    /// Returns a message that names a group of a package that scored more than its maximum, if one did. The verdict is
    /// then JE.
    pub fn excess(
        layout: &Layout,
        outcomes: impl Iterator<Item = Option<Outcome>>,
        grader: AskGrader,
    ) -> Option<String> {
        let tally = tallied(layout, outcomes, grader);
        (0..layout.groups.len()).find_map(|group| excess(&tally, group))
    }
}

fn tallied<'a>(layout: &'a Layout, outcomes: impl Iterator<Item = Option<Outcome>>, grader: AskGrader) -> Tally<'a> {
    let mut tally = Tally::new(layout);
    for (case, outcome) in outcomes.enumerate() {
        if let Some(outcome) = outcome {
            tally.record(case, outcome, grader);
        }
    }
    tally
}

fn excess(tally: &Tally, index: usize) -> Option<String> {
    let (group, outcome) = (tally.layout.groups[index].group, tally.final_outcome(index)?);
    let most = group.aggregation().filter(|rule| rule.is_over_maximum(outcome.score))?.max_score?;
    let name = if group.name.is_empty() { "the submission" } else { &group.name };
    let message =
        || format!("the package gives {name} the score {}, which is over its maximum of {most}", outcome.score);
    (outcome.verdict == Verdict::Je).then(message)
}

/// Adds to `listed` the groups below `parent` that reports show. These are the outermost groups that hold cases
/// directly. A nested group with exactly one subgroup only rescales that subgroup's score, so the outer of the two is
/// listed.
fn list_below(tally: &Tally, parent: usize, grader: AskGrader, listed: &mut Vec<GroupResult>) {
    for index in inner_groups(tally.layout, parent) {
        let placed = &tally.layout.groups[index];
        let holds_cases = placed.members.iter().any(|member| matches!(member, Member::Case(_)));
        let only_rescales = placed.group.groups.len() == 1 && placed.group.name.contains('/');
        if holds_cases || only_rescales {
            let Outcome { verdict, score } = tally.outcome_so_far(index, grader);
            let name = placed.group.name.clone();
            listed.push(GroupResult { name, verdict, score, max_score: max_score(tally.layout, index) });
        } else {
            list_below(tally, index, grader, listed);
        }
    }
}

fn max_score(layout: &Layout, group: usize) -> f64 {
    let of_groups = inner_groups(layout, group).into_iter().map(|inner| max_score(layout, inner));
    layout.groups[group].group.rule.max_score(of_groups)
}

/// Returns the direct subgroups of `parent` that hold at least one case of the layout, in the problem's order.
fn inner_groups(layout: &Layout, parent: usize) -> Vec<usize> {
    let groups = layout.groups[parent].members.iter().filter_map(|member| match member {
        Member::Group(group) => Some(*group),
        Member::Case(_) => None,
    });
    let mut groups: Vec<usize> = groups.collect();
    groups.sort_unstable();
    groups
}
