//! Places the cases of one command in the tree of groups. This is done once, and serves every contestant.

use std::collections::HashMap;

use super::Group;

/// The groups and cases of one command, numbered, with links from each to its parent.
pub struct Layout<'a> {
    /// The root comes first, and each group before those below it.
    pub(super) groups: Vec<PlacedGroup<'a>>,
    pub(super) cases: Vec<Place>,
    /// For each case, the number of its test, or `None` if no other case uses that test. A shared test is played once,
    /// and the other cases reuse the result.
    pub(super) tests: Vec<Option<usize>>,
}

pub(super) struct PlacedGroup<'a> {
    pub group: &'a Group,
    parent: Option<usize>,
    /// The group's place in its parent. The root has none, and neither has a group that holds none of the cases.
    pub place: Option<Place>,
    /// Its cases and direct subgroups, in the order of their first cases.
    pub members: Vec<Member>,
    /// The later groups that are skipped unless this one is passed.
    pub dependants: Vec<usize>,
}

/// A case or a group, by its index in the layout.
#[derive(Clone, Copy)]
pub(super) enum Member {
    Case(usize),
    Group(usize),
}

/// Where a case or a group is among the members of its parent.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub parent: usize,
    pub position: usize,
}

impl<'a> Layout<'a> {
    pub(super) const ROOT: usize = 0;

    pub fn new(root: &'a Group, cases: &[impl AsRef<str>]) -> Self {
        let mut layout = Self { groups: Vec::new(), cases: Vec::new(), tests: vec![None; cases.len()] };
        layout.add_group(root, None);
        let by_name: HashMap<&str, usize> =
            layout.groups.iter().enumerate().map(|(index, placed)| (placed.group.name.as_str(), index)).collect();
        for (case, name) in cases.iter().map(AsRef::as_ref).enumerate() {
            let mut folders = name.rmatch_indices('/').map(|(end, _)| &name[..end]);
            let group = folders.find_map(|folder| by_name.get(folder)).copied().unwrap_or(Self::ROOT);
            let place = layout.add_member(group, Member::Case(case));
            layout.cases.push(place);
        }
        for dependant in 0..layout.groups.len() {
            let requires = layout.groups[dependant].group.aggregation().map_or(&[][..], |rule| &rule.requires);
            for &required in requires.iter().filter_map(|name| by_name.get(name.as_str())) {
                let is_above = layout.upwards_from(dependant).any(|above| above == required);
                // A requirement counts only if the dependant holds cases, and the required group comes before it and
                // does not contain it.
                if layout.groups[dependant].place.is_some() && required < dependant && !is_above {
                    layout.groups[required].dependants.push(dependant);
                }
            }
        }
        layout
    }

    pub fn root(&self) -> &Group {
        self.groups[Self::ROOT].group
    }

    /// Records which cases are the same test in several groups. `test_of` maps the index of a case to the number of its
    /// test.
    pub fn sharing_tests(self, test_of: impl Fn(usize) -> Option<usize>) -> Self {
        Self { tests: (0..self.cases.len()).map(test_of).collect(), ..self }
    }

    /// Whether any case could be skipped or reused because of the outcome of another.
    pub fn may_skip_or_reuse_cases(&self) -> bool {
        let can_skip = |placed: &PlacedGroup| placed.stops_early() || !placed.dependants.is_empty();
        self.groups.iter().any(can_skip) || self.tests.iter().any(Option::is_some)
    }

    /// A group and all those above it.
    pub(super) fn upwards_from(&self, group: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(group), |&group| self.groups[group].parent)
    }

    fn add_group(&mut self, group: &'a Group, parent: Option<usize>) {
        let index = self.groups.len();
        self.groups.push(PlacedGroup { group, parent, place: None, members: Vec::new(), dependants: Vec::new() });
        group.groups.iter().for_each(|inner| self.add_group(inner, Some(index)));
    }

    /// Adds a member to a group. A group is added to its own parent when it gets its first member, so empty groups
    /// count nowhere.
    fn add_member(&mut self, group: usize, member: Member) -> Place {
        if let (Some(parent), None) = (self.groups[group].parent, self.groups[group].place) {
            self.groups[group].place = Some(self.add_member(parent, Member::Group(group)));
        }
        let members = &mut self.groups[group].members;
        members.push(member);
        Place { parent: group, position: members.len() - 1 }
    }
}

impl PlacedGroup<'_> {
    pub fn stops_early(&self) -> bool {
        self.group.aggregation().is_some_and(|rule| rule.stops_early)
    }
}
