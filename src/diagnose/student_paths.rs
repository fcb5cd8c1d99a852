//! Names a submission's files as its author knows them, without the folders in which the teacher keeps them.

use std::path::{Path, PathBuf};

use crate::base::text::shown_path;
use crate::base::verdict::Verdict;
use crate::engine::{Builds, Contestant};
use crate::results::{CaseResult, Explanation};

pub fn shorten(result: &mut CaseResult, contestant: &Contestant, builds: &Builds) {
    let path = Path::new(&contestant.command[0]);
    let Some(name) = path.file_name().map(Path::new) else { return };
    let folders = builds.source_folders().chain(path.is_dir().then_some(path));
    let mut changes: Vec<_> = folders.map(|folder| (shown_path(&folder.join("")), String::new())).collect();
    changes.push((shown_path(path), shown_path(name)));
    let shorten = |text: &mut String| changes.iter().for_each(|(long, short)| *text = text.replace(long, short));
    if result.verdict == Verdict::Ce {
        shorten(&mut result.message);
    }
    let Some(Explanation { crash, stderr, details, hint, .. }) = &mut result.explanation else { return };
    stderr.iter_mut().chain(details).chain([hint]).chain(crash.as_mut().map(|it| &mut it.cause)).for_each(shorten);
    if let Some(crash) = crash {
        // The longest ending of the path that is a file of the submission.
        let steps: Vec<_> = Path::new(&crash.file).iter().collect();
        let mut endings = (0..steps.len()).map(|start| PathBuf::from_iter(&steps[start..]));
        let is_own = |file: &PathBuf| if path.is_dir() { path.join(file).is_file() } else { file == name };
        if let Some(file) = endings.find(|file| file.is_relative() && is_own(file)) {
            crash.file = file.to_string_lossy().into_owned();
        }
    }
}
