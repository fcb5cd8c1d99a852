//! Goes through a package's cases in order, as its judge would: scores the groups, and finds the cases that do not count.

use std::collections::HashMap;
use std::ops::Range;

use super::aggregation::{Aggregation, AskGrader, Ruling};
use super::{CaseResult, Group, GroupResult, Rule, Submission};
use crate::base::error::Result;
use crate::base::verdict::Verdict;

/// Stands in for what has not been played yet.
const PENDING: Ruling = Ruling { verdict: Verdict::Pa, score: 0.0 };

struct PackageScorer<'a> {
    names: &'a [String],
    results: &'a [Option<CaseResult>],
    grader: AskGrader<'a>,
    is_skipped: Vec<bool>,
    /// For each group, the verdict that keeps it from being passed.
    failures: HashMap<&'a str, Verdict>,
    groups: Vec<GroupResult>,
}

struct Outcome {
    ruling: Ruling,
    /// Whether no case that is still to be played can change it.
    is_final: bool,
}

impl Group {
    pub fn aggregation(&self) -> Option<&Aggregation> {
        match &self.rule {
            Rule::Package(aggregation) => Some(aggregation),
            _ => None,
        }
    }

    pub fn needs_grader(&self) -> bool {
        self.aggregation().is_some_and(|it| it.grader.is_some()) || self.groups.iter().any(Self::needs_grader)
    }

    /// For each case, whether the results so far make it certain that it does not count.
    pub fn skipped(&self, names: &[String], results: &[Option<CaseResult>], grader: AskGrader) -> Result<Vec<bool>> {
        let mut scorer = PackageScorer::new(names, results, grader);
        scorer.group(self, 0..names.len())?;
        Ok(scorer.is_skipped)
    }
}

impl Submission {
    /// `results` has a place for each of the named cases. Those that do not count are dropped, even if they were played.
    pub fn of_cases(
        name: String,
        scoring: &Group,
        names: &[String],
        results: Vec<Option<CaseResult>>,
        grader: AskGrader,
    ) -> Result<Self> {
        let mut scorer = PackageScorer::new(names, &results, grader);
        let whole = scoring.aggregation().map(|_| scorer.group(scoring, 0..names.len())).transpose()?;
        let PackageScorer { is_skipped, groups, .. } = scorer;
        let (mut cases, mut unplayed) = (Vec::new(), Vec::new());
        for ((name, result), _) in names.iter().zip(results).zip(&is_skipped).filter(|(_, is_skipped)| !**is_skipped) {
            match result {
                Some(case) => cases.push(case),
                None => unplayed.push(name.as_str()),
            }
        }
        let plain = Self::new(name, scoring, cases, &unplayed);
        let Some(Outcome { ruling: Ruling { verdict, score }, .. }) = whole else { return Ok(plain) };
        Ok(Self {
            verdict: plain.first_unjudged().map_or(verdict, |case| case.verdict),
            score,
            max_score: scoring.aggregation().and_then(|aggregation| aggregation.max_score),
            groups,
            skipped: is_skipped.into_iter().filter(|&is_skipped| is_skipped).count(),
            ..plain
        })
    }
}

impl<'a> PackageScorer<'a> {
    fn new(names: &'a [String], results: &'a [Option<CaseResult>], grader: AskGrader<'a>) -> Self {
        let is_skipped = vec![false; names.len()];
        Self { names, results, grader, is_skipped, failures: HashMap::new(), groups: Vec::new() }
    }

    fn group(&mut self, group: &'a Group, cases: Range<usize>) -> Result<Outcome> {
        let Some(rule) = group.aggregation() else { return Ok(Outcome { ruling: PENDING, is_final: false }) };
        if let Some(&verdict) = rule.requires.iter().find_map(|required| self.failures.get(required.as_str())) {
            return Ok(Outcome { ruling: self.skip(group, cases, verdict), is_final: true });
        }
        let (mut members, mut is_final, mut stop) = (Vec::new(), true, None);
        for (inner, cases) in self.members(group, cases.clone()) {
            let member = match (inner, stop) {
                (Some(inner), None) => self.group(inner, cases)?,
                (None, None) => self.case(rule, cases.start),
                (Some(inner), Some(verdict)) => {
                    self.skip(inner, cases, verdict);
                    continue;
                }
                (None, Some(_)) => {
                    self.is_skipped[cases.start] = true;
                    continue;
                }
            };
            is_final &= member.is_final;
            if rule.stops_early && member.is_final && !member.ruling.verdict.is_scored() {
                stop = Some(member.ruling.verdict);
            }
            members.push(member.ruling);
        }
        let counted = cases.clone().filter(|&case| !self.is_skipped[case]);
        let mut verdicts = counted.filter_map(|case| Some(self.results[case].as_ref()?.verdict));
        if let Some(verdict) = verdicts.find(|verdict| !verdict.is_scored()) {
            self.failures.insert(&group.name, verdict);
        }
        let ruling = rule.ruling(&members, is_final, self.grader)?;
        self.list(group, cases, ruling);
        Ok(Outcome { ruling, is_final })
    }

    fn case(&self, rule: &Aggregation, case: usize) -> Outcome {
        let ruling = self.results[case].as_ref().map(|case| Ruling {
            verdict: case.verdict,
            score: if case.verdict.is_scored() { case.score } else { rule.reject_score },
        });
        Outcome { ruling: ruling.unwrap_or(PENDING), is_final: ruling.is_some() }
    }

    /// A group that is left out scores 0, and has the verdict that caused it.
    fn skip(&mut self, group: &'a Group, cases: Range<usize>, verdict: Verdict) -> Ruling {
        let ruling = Ruling { verdict, score: 0.0 };
        self.is_skipped[cases.clone()].fill(true);
        self.failures.insert(&group.name, verdict);
        for (inner, cases) in self.members(group, cases.clone()) {
            if let Some(inner) = inner {
                self.skip(inner, cases, verdict);
            }
        }
        self.list(group, cases, ruling);
        ruling
    }

    /// Each subgroup with its cases, and each case of the group's own.
    fn members(&self, group: &'a Group, cases: Range<usize>) -> Vec<(Option<&'a Group>, Range<usize>)> {
        let (mut members, mut start) = (Vec::new(), cases.start);
        while start < cases.end {
            let inner = group.groups.iter().find(|inner| Group::is_within(&self.names[start], &inner.name));
            let is_inside = |name: &&String| inner.is_some_and(|inner| Group::is_within(name, &inner.name));
            let end = start + self.names[start..cases.end].iter().take_while(is_inside).count().max(1);
            members.push((inner, start..end));
            start = end;
        }
        members
    }

    /// Reports show the outermost groups that hold cases, or that only rescale one that does.
    fn list(&mut self, group: &Group, cases: Range<usize>, Ruling { verdict, score }: Ruling) {
        let holds_cases = self.members(group, cases).iter().any(|(inner, _)| inner.is_none());
        let only_rescales = group.groups.len() == 1 && group.name.contains('/');
        if !group.name.is_empty() && (holds_cases || only_rescales) {
            self.groups.retain(|listed| !Group::is_within(&listed.name, &group.name));
            let max_score = group.aggregation().and_then(|rule| rule.max_score).unwrap_or(f64::INFINITY);
            self.groups.push(GroupResult { name: group.name.clone(), verdict, score, max_score });
        }
    }
}
