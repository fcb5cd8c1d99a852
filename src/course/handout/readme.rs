//! The handout's statement, in Markdown.

use std::collections::BTreeSet;

use super::{GameParts, markdown};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::text::counted;
use crate::build::LanguageTable;
use crate::engine::Environment;
use crate::export::sample;
use crate::export::statement::{self, Bounds};
use crate::problem::spec::keys::{MAIN, NAME};
use crate::scoring::Group;

/// The teacher's own description of the task.
pub enum Statement {
    Text(String),
    /// The name of a file in the handout.
    File(String),
}

/// What a handout holds.
pub struct Contents<'a> {
    pub statement: Option<Statement>,
    pub public: &'a [Options],
    pub games: &'a [GameParts],
    pub skeletons: &'a [String],
    /// Whether it has a judge of the teacher's own.
    pub has_judge: bool,
}

pub fn render(environment: &Environment, contents: &Contents) -> Result<String> {
    let opening = match &contents.statement {
        Some(Statement::Text(text)) => format!("{text}\n\n## Trying your program"),
        Some(Statement::File(name)) => format!("# The assignment\n\nThe task is described in [{name}](<{name}>)."),
        None => format!("# {}", Vec::from_iter(contents.games.iter().map(|it| it.game.statement.title)).join(" and ")),
    };
    let mut sections = vec![opening, getting_started(contents)?, marks(environment, contents)];
    for game in contents.games {
        sections.push(rules(environment, game)?);
    }
    Ok(sections.join("\n\n") + "\n")
}

fn getting_started(&Contents { public, games, skeletons, has_judge, .. }: &Contents) -> Result<String> {
    let mut text = String::from(
        "Write a program that reads the judge's lines on standard input and writes its moves on standard output.\n",
    );
    if !skeletons.is_empty() {
        let list: String = skeletons.iter().map(|path| format!("- `{path}`\n")).collect();
        text += &format!("Each of these skeletons does that already, but gives up every round:\n\n{list}\n");
    }
    if has_judge {
        text += "This folder holds the judge, which `referee` builds and starts for you. You may read it.\n";
    }
    let first = shell_words::quote(skeletons.first().map_or("PROGRAM", String::as_str));
    text += &format!(
        "To judge your program, run `referee` in this folder, with its source file or folder:\n\n\
         ```sh\nreferee {first}\n```\n\n\
         It explains each case that fails. Add `-v` before the program to watch the dialogue."
    );
    let mains = public.iter().filter_map(|part| part.get(&MAIN).transpose());
    let mains = mains.collect::<Result<BTreeSet<_>>>()?;
    if games.len() > 1 && mains.is_empty() {
        text += "\n\nHand in one folder with a file for each game, named as its skeleton is. You may leave a game out, which\n\
                 then earns 0. Leave out its skeleton too.";
    }
    for main in mains {
        text += &format!("\nName the file that starts your program `{main}`.");
    }
    Ok(text)
}

fn marks(Environment { plan, scoring, .. }: &Environment, contents: &Contents) -> String {
    let parts = if scoring.groups.is_empty() { std::slice::from_ref(scoring) } else { &scoring.groups };
    let row = |part: &Group| {
        let (points, rule) = match part.rule.part() {
            Some(rule) => (rule.points.to_string(), Some(rule)),
            // The judge's own scores are on no fixed scale.
            None if contents.has_judge && !scoring.contest => ("the mean score".into(), None),
            None => ("100".into(), None),
        };
        let goal = match rule {
            _ if scoring.contest => "the best in every case".into(),
            Some(rule) => format!("{}{}", if part.minimize { "at most " } else { "" }, rule.full_score),
            None if contents.has_judge => format!("{} is better", if part.minimize { "lower" } else { "higher" }),
            None => "100".into(),
        };
        let is_strict = rule.is_some_and(|rule| rule.all_or_nothing);
        let condition = if is_strict { "; no points unless every case is fully solved" } else { "" };
        let cases: Vec<_> = plan.cases.iter().filter(|case| Group::is_within(case, &part.name)).collect();
        let cases = if part.hidden {
            "hidden".into()
        } else {
            let limits = cases.iter().map(|name| plan.problem.case(name).limits(1.0));
            let (cpu, kib) = limits.map(|limits| (limits.cpu, limits.memory_kib)).max().unwrap_or_default();
            format!("{}, each in {cpu:?} of CPU time and {} MiB", counted(cases.len(), "case"), kib / 1024)
        };
        let name = if part.name.is_empty() { "all" } else { &part.name };
        format!("| {name} | {points} | {goal}{condition} | {cases} |\n")
    };
    let scoring_rule = if scoring.contest {
        "A case earns its score as a share of the best that any entrant made on it. Of equal totals, the faster ranks\n\
         first. Your own runs have no best to be measured against, so their totals differ from the contest's.\n"
    } else if scoring.groups.is_empty() && contents.has_judge {
        ""
    } else if parts.iter().any(|part| part.minimize) {
        "A worse mean score earns its share of the points. Where lower is better, one failed case loses the whole part.\n"
    } else {
        "A lower mean score earns its share of the points.\n"
    };
    let mut text = format!(
        "## Marks\n\n| Part | Points | Mean score for full points | Cases |\n|---|---|---|---|\n{}\n{scoring_rule}\
         A case fails and earns nothing if your program crashes, exceeds a limit or breaks a rule.\n\
         Cases that are dealt at random are dealt anew for grading; `--seed N` gives you others.",
        parts.iter().map(row).collect::<String>()
    );
    text += &time_factors(&plan.spec.languages);
    if !scoring.contest && parts.iter().any(|part| part.rule.part().is_some_and(|rule| rule.by_round)) {
        text += "\n\nEach round is marked: one that you give up earns nothing, and does not spoil the other rounds. A\n\
                 round with nothing to find counts only if you guess in it. `referee` shows the points of each part.";
    }
    if parts.iter().any(|part| part.hidden) {
        text += "\n\nOf a hidden part you will learn only the verdict and the points.";
        if !contents.games.is_empty() {
            text += "\nThe bounds and rules that are stated below for every test case are those of the public parts.";
        }
    }
    text
}

/// A paragraph on the languages to which the assignment gives other time limits. It is empty if there are none.
fn time_factors(languages: &LanguageTable) -> String {
    let table = serde_json::to_value(languages).expect("TOML is plain data");
    let factors = table.as_object().into_iter().flatten();
    let factors = factors.filter_map(|(name, keys)| Some(format!("by {} for {name}", keys["time_factor"].as_f64()?)));
    match Vec::from_iter(factors).join(", ") {
        factors if factors.is_empty() => factors,
        factors => format!("\n\nThe time limits are multiplied {factors}."),
    }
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
         `<` marks a line from the judge, and `>` one from your program. They are not sent.\n\n```\n{example}```",
        game.statement.title,
        markdown::from_latex(&statement::task(&game.statement, &bounds)),
        markdown::from_latex(game.statement.scoring)
    ))
}
