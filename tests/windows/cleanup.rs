//! No process outlives its case or the referee.

use std::process::{Child, Stdio};

use rustix::process::Signal;

use super::wine::{AMPLE_TIME, Wine, setting};
use crate::common::misbehave::{GAME, assert_case, signal};
use crate::common::{Ran, eventually};

impl Wine {
    fn living_processes(&self) -> usize {
        let ran = Ran::from(self.under_wine("misbehave.exe".as_ref()).arg("count-living").output().unwrap());
        ran.exits(0).stdout.parse().unwrap()
    }

    fn scratch_folders(&self) -> usize {
        let drive = setting("WINEPREFIX").join("drive_c");
        let exists = |folder: &&str| drive.join(folder.strip_prefix("C:\\").unwrap().replace('\\', "/")).exists();
        self.read("scratch-folders").lines().filter(exists).count()
    }

    /// Gives the referee once a contestant and its three descendants are running.
    fn start_tree(&self, arguments: &str) -> Child {
        let referee = self.windows_command(arguments).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        eventually("the contestant starts", || self.path("alive-leader").exists());
        assert_eq!((self.living_processes(), self.scratch_folders()), (4, 1));
        referee
    }
}

#[test]
#[ignore = "run by .ci/windows"]
fn the_tree_ends_with_its_case() {
    let wine = Wine::new();
    let run =
        wine.on_windows(&format!("--game 24 --cases 2 -j 1 --json {AMPLE_TIME} misbehave.exe leave-children")).json();
    assert_eq!(run["cases"].as_array().unwrap().len(), 2);
    // The second would fail if a process of the first were still there.
    run["cases"].as_array().unwrap().iter().for_each(|case| assert_case(case, "WA", "it exited"));
    assert!(["child", "orphan", "runaway"].iter().all(|name| wine.path(&format!("alive-{name}")).exists()));
    assert_eq!((wine.living_processes(), wine.scratch_folders()), (0, 0));
}

#[test]
#[ignore = "run by .ci/windows"]
fn the_tree_ends_with_a_referee_that_is_killed() {
    let wine = Wine::new();
    let mut referee = wine.start_tree(&format!("{GAME} {AMPLE_TIME} misbehave.exe leave-children-and-wait"));
    referee.kill().unwrap();
    referee.wait().unwrap();
    eventually("the tree ends", || wine.living_processes() == 0);
}

#[test]
#[ignore = "run by .ci/windows"]
fn ctrl_c_keeps_the_finished_cases_and_leaves_nothing() {
    let wine = Wine::new();
    let referee = wine.start_tree(&format!("--game 24 -j 1 --json {AMPLE_TIME} misbehave.exe stay-second-time"));
    // Wine turns this signal into Ctrl-C.
    signal(&referee, Signal::INT);
    let run = Ran::from(referee.wait_with_output().unwrap()).exits(130).json();
    assert_eq!(run["cases"].as_array().unwrap().len(), 1, "{run}");
    assert_eq!((wine.living_processes(), wine.scratch_folders()), (0, 0));
}
