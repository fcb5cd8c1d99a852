//! The tests of a testset, with their groups and points.

use std::path::{Component, Path};

use indexmap::IndexMap;

use super::xml::{self, Policy, Testset};
use crate::base::error::{Context, Result, bail, ensure};
use crate::base::text::{escaped, excerpt};
use crate::play::{CaseScoring, TestSetup};
use crate::problem::package::PackageTest;
use crate::scoring::{Aggregation, Group, ScoreRule};

/// The tests of each group, with their numbers. Tests of no group are under the empty name.
type Members<'a> = IndexMap<&'a str, Vec<(usize, &'a xml::Test)>>;

pub fn read(root: &Path, testset: &Testset, points_are_percent: bool) -> Result<(Vec<PackageTest>, Group)> {
    let (listed, unlisted) = (&testset.tests.items, xml::Test::default());
    let count = testset.count()?;
    let mut members = Members::new();
    for (number, test) in (1..=count).zip(listed.iter().chain(std::iter::repeat(&unlisted))) {
        members.entry(test.group.as_deref().unwrap_or_default()).or_default().push((number, test));
    }
    if let Some(name) = members.keys().find(|name| !name.is_empty() && !is_folder_name(name)) {
        bail!(
            "`group` \"{}\": it becomes the name of a folder, so it cannot hold a slash or be . or ..",
            excerpt(name)
        );
    }
    let stated = listed.iter().map(|test| test.points).chain(testset.groups.items.iter().map(|group| group.points));
    let stated: Vec<_> = stated.flatten().collect();
    ensure!(
        stated.iter().all(|points| (0.0..CaseScoring::LIMIT).contains(points)),
        "`points`: expected a number of at least 0"
    );
    let is_scored = stated.iter().any(|&points| points > 0.0);

    let (mut tests, mut groups, mut total) = (Vec::new(), Vec::new(), 0.0);
    for name in order_of_play(testset, &members)? {
        let declared = declaration(testset, name);
        let is_complete = declared.is_some_and(|group| group.policy == Policy::CompleteGroup);
        let sum = members[name].iter().filter_map(|(_, test)| test.points).fold(0.0, |sum, points| sum + points);
        let points = match declared.and_then(|group| group.points) {
            _ if !is_scored => CaseScoring::FULL,
            Some(points) if is_complete => points,
            _ => sum,
        };
        let needs_all = is_complete || !is_scored;
        for &(number, test) in &members[name] {
            let points = if needs_all { points } else { test.points.unwrap_or_default() };
            let scoring = match points_are_percent {
                true => CaseScoring::Percent(points),
                false => CaseScoring::Open(Some(points)),
            };
            tests.push(package_test(root, testset, number, test, scoring)?);
        }
        total += points;
        if !name.is_empty() {
            let aggregation = Aggregation {
                accepts_if_any: !needs_all,
                stops_early: is_complete,
                requires: dependencies(testset, name).map(escaped).collect(),
                ..Aggregation::new(if needs_all { ScoreRule::Min } else { ScoreRule::Sum }, Some(points))
            };
            groups.push(aggregation.of(escaped(name), Vec::new()));
        }
    }
    let whole = match is_scored {
        true => Aggregation { accepts_if_any: true, ..Aggregation::new(ScoreRule::Sum, Some(total)) },
        false => Aggregation::new(ScoreRule::Min, Some(CaseScoring::FULL)),
    };
    Ok((tests, whole.of(String::new(), groups)))
}

fn is_folder_name(name: &str) -> bool {
    !name.contains(['/', '\\']) && matches!(Path::new(name).components().next(), Some(Component::Normal(_)))
}

fn declaration<'a>(testset: &'a Testset, name: &str) -> Option<&'a xml::Group> {
    testset.groups.items.iter().find(|group| group.name == name)
}

fn dependencies<'a>(testset: &'a Testset, name: &str) -> impl Iterator<Item = &'a str> {
    declaration(testset, name).into_iter().flat_map(|group| &group.dependencies.items).map(|it| it.group.as_str())
}

/// Orders the groups by their first tests, except that a group comes after those that it depends on.
fn order_of_play<'a>(testset: &Testset, members: &Members<'a>) -> Result<Vec<&'a str>> {
    let (mut waiting, mut order): (Vec<_>, _) = (members.keys().copied().collect(), Vec::new());
    while let Some(first) = waiting.first() {
        let is_ready = |name: &&str| dependencies(testset, name).all(|other| order.contains(&other));
        let next = waiting.iter().position(is_ready).with_context(|| {
            format!("`<dependencies>` of group {}: they form a circle, or name a group without tests", excerpt(first))
        })?;
        order.push(waiting.remove(next));
    }
    Ok(order)
}

fn package_test(
    root: &Path,
    testset: &Testset,
    number: usize,
    test: &xml::Test,
    scoring: CaseScoring,
) -> Result<PackageTest> {
    let (file, digits) = numbered(&testset.input_path_pattern, number)?;
    let input = root.join(&file);
    ensure!(input.is_file(), "the package lacks {}", excerpt(&file));
    let answer = testset.answer_path_pattern.as_ref().map(|pattern| numbered(pattern, number)).transpose()?;
    let group = test.group.as_deref().filter(|group| !group.is_empty());
    let mut checker_arguments = vec!["--testset".into(), testset.name.clone()];
    checker_arguments.extend(group.into_iter().flat_map(|group| ["--group".into(), group.into()]));
    Ok(PackageTest {
        name: group.map_or(digits.clone(), |group| format!("{}/{digits}", escaped(group))),
        input,
        is_public: test.is_sample,
        answer: answer.map(|(file, _)| root.join(file)).filter(|answer| answer.is_file()),
        setup: TestSetup { scoring, checker_arguments, ..TestSetup::default() },
    })
}

/// A pattern such as `tests/%02d` with a number in it, and that number as it is written there.
pub fn numbered(pattern: &str, number: usize) -> Result<(String, String)> {
    let filled = || {
        let (before, rest) = pattern.split_once('%')?;
        let (width, after) = rest.split_once('d')?;
        let width = if width.is_empty() { 0 } else { width.parse::<u8>().ok()?.into() };
        let digits = format!("{number:0width$}");
        Some((format!("{before}{digits}{after}"), digits))
    };
    filled().with_context(|| format!("\"{}\" is no pattern like tests/%02d", excerpt(pattern)))
}
