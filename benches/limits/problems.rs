//! Assignments, packages, rosters and recorded runs past their limits.

use std::fs;

use anyhow::Result;

use crate::workdir::Workdir;
use crate::{MIB, refuse, refuse_file};

const KATTIS: &str = "validation: custom interactive\nlimits: {time_limit: 1}\n";

pub fn refusals(workdir: &Workdir) -> Result<()> {
    let assignment = "--problem input true";
    refuse_file(workdir, "100,000 parts", &b"[[part]]\n".repeat(100_000), assignment, "100 parts")?;
    let parts = (0..100).map(|name| format!("[[part]]\nname = \"{name}\"\npoints = 1\ncases = 1000000\n"));
    let parts = format!("game = 24\n{}", parts.collect::<String>());
    refuse_file(workdir, "100 parts of 1,000,000 cases", parts.as_bytes(), assignment, "1000000 cases")?;
    packages(workdir)?;

    let run = "referee --game word --dict two.txt --secrets host --json echo GUESS host";
    workdir.time(run, 0)?;
    fs::rename(workdir.path("stdout"), workdir.path("run.json"))?;
    refuse(workdir, "/dev/zero as a roster", "report --format gradebook --roster /dev/zero run.json", 2, "16 MiB")?;
    workdir.write(".referee/1.json", vec![b' '; 4 * MIB + 1])?;
    refuse(workdir, "a recorded run of over 4 MiB", "history", 0, "4 MiB")
}

fn packages(workdir: &Workdir) -> Result<()> {
    let package = |what: &str, files: &[(&str, &str)], cause: &str| {
        files.iter().try_for_each(|(name, content)| workdir.write(&format!("package/{name}"), content))?;
        refuse(workdir, what, "--problem package true", 2, cause)?;
        anyhow::Ok(fs::remove_dir_all(workdir.path("package"))?)
    };
    package("a problem.yaml of over 1 MiB", &[("problem.yaml", &"#".repeat(MIB + 1))], "1 MiB")?;
    let aliases = (1..30).map(|level| format!("  a{level}: &a{level} [*a{0}, *a{0}]\n", level - 1));
    let aliases = format!("constants:\n  a0: &a0 [0, 0]\n{}", aliases.collect::<String>());
    package("a problem.yaml of 2^30 values, by aliases", &[("problem.yaml", &aliases)], "250001")?;
    let deep = format!("data/secret/{}1.in", "a/".repeat(16));
    package("17 levels of groups", &[("problem.yaml", KATTIS), (&deep, "")], "16 levels")?;
    (0..=100_000).try_for_each(|number| workdir.write(&format!("package/data/secret/{number}.in"), ""))?;
    package("a package of 100,001 tests", &[("problem.yaml", KATTIS)], "100000 files")?;

    package("a problem.xml of over 16 MiB", &[("problem.xml", &" ".repeat(16 * MIB + 1))], "16 MiB")?;
    let polygon = format!(
        "<problem><judging><testset name=\"tests\"><time-limit>1</time-limit><memory-limit>1</memory-limit>\
         <input-path-pattern>%d</input-path-pattern><tests>{}</tests></testset></judging>\
         <assets><interactor><source path=\"a\"/></interactor></assets></problem>",
        "<test/>".repeat(2_000_000)
    );
    package("a problem.xml of 2,000,000 tests", &[("problem.xml", &polygon)], "100000 tests")
}
