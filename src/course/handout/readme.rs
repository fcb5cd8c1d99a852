//! The handout's statement, in Markdown.

use std::collections::BTreeSet;

use super::{GameParts, markdown};
use crate::base::error::Result;
use crate::base::text::counted;
use crate::engine::Environment;
use crate::export::sample;
use crate::export::statement::{self, Bounds};
use crate::problem::spec::keys::{MAIN, NAME};
use crate::scoring::{Group, Rule};

pub fn render(environment: &Environment, games: &[GameParts], skeletons: &[String]) -> Result<String> {
    let titles: Vec<_> = games.iter().map(|each| each.game.statement.title).collect();
    let mut sections = vec![format!("# {}", titles.join(" and ")), getting_started(games, skeletons)?];
    sections.push(marks(environment));
    for game in games {
        sections.push(rules(environment, game)?);
    }
    Ok(sections.join("\n\n") + "\n")
}

fn getting_started(games: &[GameParts], skeletons: &[String]) -> Result<String> {
    let list: String = skeletons.iter().map(|path| format!("- `{path}`\n")).collect();
    let first = shell_words::quote(skeletons.first().map_or("PROGRAM", String::as_str));
    let mut text = format!(
        "Write a program that reads the judge's lines on standard input and writes its moves on standard output.\n\
         Each of these skeletons does that already, but gives up every round:\n\n{list}\n\
         To judge your program, run `referee` in this folder, with its source file or folder:\n\n\
         ```sh\nreferee {first}\n```\n\n\
         It explains each case that fails. Add `-v` before the program to watch the dialogue."
    );
    let mains = games.iter().flat_map(|each| &each.parts).filter_map(|part| part.get(&MAIN).transpose());
    for main in mains.collect::<Result<BTreeSet<_>>>()? {
        text += &format!("\nName the file that starts your program `{main}`.");
    }
    Ok(text)
}

fn marks(Environment { plan, scoring, .. }: &Environment) -> String {
    let row = |part: &Group| {
        let (points, rule) = match part.rule {
            Rule::Part(crate::scoring::Part { points, full_score, all_or_nothing, .. }) => {
                let condition = if all_or_nothing { "; no points unless every round is complete" } else { "" };
                (points, format!("{full_score}{condition}"))
            }
            _ => (100.0, "100".into()),
        };
        let cases: Vec<_> = plan.cases.iter().filter(|case| Group::is_within(case, &part.name)).collect();
        let cases = if part.hidden {
            "hidden".into()
        } else {
            let limits = cases.iter().map(|name| plan.problem.case(name).limits(1.0));
            let (cpu, kib) = limits.map(|limits| (limits.cpu, limits.memory_kib)).max().unwrap_or_default();
            format!("{}, each in {cpu:?} of CPU time and {} MiB", counted(cases.len(), "case"), kib / 1024)
        };
        let name = if part.name.is_empty() { "all" } else { &part.name };
        format!("| {name} | {points} | {rule} | {cases} |\n")
    };
    let parts = if scoring.groups.is_empty() { std::slice::from_ref(scoring) } else { &scoring.groups };
    let mut text = format!(
        "## Marks\n\n| Part | Points | Mean score for full points | Cases |\n|---|---|---|---|\n{}\n\
         A lower mean score earns its share of the points. A case scores 0 if your program crashes, passes a limit or\n\
         breaks a rule. Cases that are dealt at random are dealt anew for grading; `--seed N` gives you others.",
        parts.iter().map(row).collect::<String>()
    );
    if parts.iter().any(|part| matches!(&part.rule, Rule::Part(rule) if rule.by_round)) {
        text += "\n\nMarks go by round: a round that you pass earns nothing, and loses only its own share of its case. A\n\
                 round with nothing to find counts only if you guess in it. `referee` shows the points of each part.";
    }
    if parts.iter().any(|part| part.hidden) {
        text += "\n\nOf a hidden part you will learn only the verdict and the points. The bounds and rules that are\n\
                 stated below for every test case are those of the public parts.";
    }
    text
}

fn rules(environment: &Environment, GameParts { game, parts }: &GameParts) -> Result<String> {
    let (plan, mut bounds, mut example) = (&environment.plan, Bounds::default(), None);
    for part in parts {
        let part_name = part.get(&NAME)?.unwrap_or_default();
        for name in plan.cases.iter().filter(|name| Group::is_within(name, &part_name)) {
            let case = plan.problem.case(name);
            bounds.include(case.deal().expect("a game's case has a deal"));
            if example.is_none() {
                example = Some(sample::dialogue(environment, &sample::case(part, &case)?)?);
            }
        }
    }
    let example = example.unwrap_or_default();
    let example: String = example.iter().flat_map(|(speaker, line)| [speaker.mark(), line, "\n"]).collect();
    Ok(format!(
        "## The rules of {}\n\n{}\n\n### Scoring\n\n{}\n\n### Example\n\n\
         `<` marks a line from the judge, and `>` one from your program. The marks are not sent.\n\n```\n{example}```",
        game.statement.title,
        markdown::from_latex(&statement::task(&game.statement, &bounds)),
        markdown::from_latex(game.statement.scoring)
    ))
}
