//! A game as a Kattis problem package, in the `legacy` version of that format.
//!
//! A case's `.in` file has the first lines of a transcript, which describe the deal. The validators are copies of this
//! program.

use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::folder::NewFolder;
use super::statement::{self, Bounds};
use super::{VALIDATOR_COMMAND, own_program, sample};
use crate::base::error::{Context, Result, ensure};
use crate::base::text::{self, MIB};
use crate::engine::Environment;
use crate::games::{self, Statement};
use crate::play::transcript;
use crate::problem::Case;
use crate::process::MAX_OUTPUT;

const OUTPUT_VALIDATOR: &str = "output_validators/referee";
const INPUT_VALIDATOR: &str = "input_validators/referee";
const ACCEPTED: &str = "submissions/accepted";

/// The validators' `build` script. It only restores the run permissions, which an archive may have dropped.
const BUILD_SCRIPT: &str = "#!/bin/sh\nchmod +x run referee\n";
/// The text of a `.timelimit` file that keeps DOMjudge from importing a Kattis-only package. DOMjudge refuses a package
/// whose `.timelimit` is no number, and shows the text. Kattis ignores the file.
const NOT_FOR_DOMJUDGE: &str = "This package is for Kattis. For DOMjudge, export it with --format domjudge.\n";

#[derive(Clone, Copy, PartialEq)]
pub enum Judging {
    /// Only AC is accepted.
    PassFail,
    /// AC and PA are accepted, with their scores.
    Scoring,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ContestSystem {
    Kattis,
    Domjudge,
}

/// Writes the plan's cases as a package, and gives its time limit.
pub fn write(environment: &Environment, judging: Judging, system: ContestSystem, path: &Path) -> Result<Duration> {
    NewFolder::fill(path, |folder| add_files(environment, judging, system, folder))
}

fn add_files(
    environment: &Environment,
    judging: Judging,
    system: ContestSystem,
    folder: &mut NewFolder,
) -> Result<Duration> {
    let plan = &environment.plan;
    let game = games::named(plan.problem.game()).context("only a problem of one built-in game can be exported")?;
    ensure!(
        judging == Judging::PassFail || plan.spec.parts.is_empty(),
        "--scoring gives the mean of the cases, and not the points of parts; leave it out, or export with --game"
    );
    let sample = sample::case(&plan.spec.top_level(), &plan.problem.case(&plan.cases[0]))?;
    let dialogue = sample::dialogue(environment, &sample)?;
    let interaction: String =
        dialogue.iter().flat_map(|(speaker, line)| [speaker.mark().trim_end(), line, "\n"]).collect();
    let program = own_program()?;

    add_case(folder, "data/sample/1", &sample)?;
    folder.add("data/sample/1.interaction", interaction)?;
    let (mut bounds, mut time_limit, mut memory_kib, mut digest) =
        (Bounds::default(), Duration::ZERO, 0, Sha256::new());
    // Contest systems sort cases by name, so the numbers are padded with zeros.
    let names: Vec<_> = plan.cases.iter().map(|name| name.rsplit_once('/').unwrap_or(("", name))).collect();
    let digits = names.iter().map(|(_, number)| number.len()).max().unwrap_or(1);
    for (name, (part, number)) in plan.cases.iter().zip(names) {
        let (case, place) =
            (plan.problem.case(name), Path::new("data/secret").join(part).join(format!("{number:0>digits$}")));
        digest.update(add_case(folder, &place.to_string_lossy(), &case)?);
        bounds.include(case.deal().expect("a game's case has a deal"));
        time_limit = time_limit.max(case.limits(1.0).cpu);
        memory_kib = case.limits.memory_kib.max(memory_kib);
    }

    let statement = &game.statement;
    folder.add("problem_statement/problem.en.tex", latex(statement, &bounds, judging))?;
    let (name, source) = statement.solver;
    folder.add(&format!("{ACCEPTED}/{name}"), source)?;
    let output = if judging == Judging::Scoring { "output --scoring" } else { "output" };
    for (place, role) in [(INPUT_VALIDATOR, "input"), (OUTPUT_VALIDATOR, output)] {
        let script = format!("#!/bin/sh\nexec \"$(dirname \"$0\")/referee\" {VALIDATOR_COMMAND} {role} -- \"$@\"\n");
        folder.add_executable(&format!("{place}/run"), script)?;
        folder.add_executable(&format!("{place}/build"), BUILD_SCRIPT)?;
        folder.add_executable(&format!("{place}/referee"), &program)?;
    }
    if judging == Judging::Scoring {
        folder.add("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 +inf\n")?;
        for group in ["sample", "secret"] {
            folder.add(&format!("data/{group}/testdata.yaml"), "grader_flags: first_error avg\nrange: 0 +inf\n")?;
        }
    }
    // The format itself has no key for a time limit; this file is DOMjudge's.
    folder.add("domjudge-problem.ini", format!("timelimit = {}\n", time_limit.as_secs_f64()))?;
    // Kattis takes scores only with the word `score` in `validation`. DOMjudge would read that as not interactive, and
    // hand the solver each case's secrets.
    let announces_score = judging == Judging::Scoring && system == ContestSystem::Kattis;
    if announces_score {
        folder.add(".timelimit", NOT_FOR_DOMJUDGE)?;
    }
    // This is written last, so that no judge accepts a package whose export was cut short.
    folder.add("problem.yaml", metadata(statement.title, &digest.finalize(), judging, announces_score, memory_kib))?;
    Ok(time_limit)
}

/// Writes the files of a case, and returns the text of its `.in` file.
fn add_case(folder: &mut NewFolder, name: &str, case: &Case) -> Result<String> {
    let input = transcript::head(case.game(), &case.name, case.seed.unwrap_or_default(), case.deal());
    folder.add(&format!("{name}.in"), &input)?;
    folder.add(&format!("{name}.ans"), "")?;
    Ok(input)
}

fn latex(statement: &Statement, bounds: &Bounds, judging: Judging) -> String {
    let verdict = match judging {
        Judging::PassFail => "To be accepted, your program must complete every round.".into(),
        Judging::Scoring => format!(
            "\\section*{{Scoring}}\n{}\nYour score is the mean over all test cases, if none of them is rejected.",
            statement.scoring
        ),
    };
    format!("\\problemname{{{}}}\n\n{}\n\n{verdict}\n", statement.title, statement::task(statement, bounds))
}

fn metadata(title: &str, digest: &[u8], judging: Judging, announces_score: bool, memory_kib: u64) -> String {
    let kind = if judging == Judging::Scoring { "scoring" } else { "pass-fail" };
    let score = if announces_score { " score" } else { "" };
    let hex = text::hex(digest);
    // A UUID of version 8 may be made in any way. This one is a digest, so the same cases give the same problem.
    let uuid = format!("{}-{}-8{}-8{}-{}", &hex[..8], &hex[8..12], &hex[12..15], &hex[15..18], &hex[18..30]);
    format!(
        "name: {title}\nuuid: {uuid}\ntype: {kind}\nvalidation: custom interactive{score}\n\
         limits:\n  memory: {}\n  output: {}\n",
        memory_kib.div_ceil(1024),
        MAX_OUTPUT / MIB
    )
}
