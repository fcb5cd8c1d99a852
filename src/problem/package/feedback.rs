//! Marks the cases of a package that students may not see.

use super::PackageTest;
use crate::scoring::Group;

/// A group is hidden unless all tests within it are public. It then lists those of its own tests that are.
///
/// The root is always marked as hidden. Results of earlier releases have no marks at all, and are recognised by that.
pub fn mark_hidden(group: &mut Group, tests: &[PackageTest]) {
    let within = || tests.iter().filter(|test| Group::is_within(&test.name, &group.name));
    group.hidden = group.name.is_empty() || within().any(|test| !test.is_public);
    if group.hidden {
        let is_own = |name: &&String| !group.groups.iter().any(|inner| Group::is_within(name, &inner.name));
        group.shown_cases =
            within().filter(|test| test.is_public).map(|test| &test.name).filter(is_own).cloned().collect();
    }
    group.groups.iter_mut().for_each(|inner| mark_hidden(inner, tests));
}
