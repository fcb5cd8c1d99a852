//! Plays the examples of protocol.md against the real binary, so that the page cannot drift.

use crate::common::{Workdir, has_tool};

const PAGE: &str = include_str!("../../protocol.md");

/// The fenced blocks of one language.
fn blocks(language: &str) -> Vec<&'static str> {
    PAGE.split("```").skip(1).step_by(2).filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// A solver that writes the `>` lines, and reads a line into the file `heard` for each `<`, in the page's order.
fn script(dialogue: &[&str]) -> String {
    let steps = dialogue.iter().map(|line| match line.split_at(2) {
        ("< ", _) => r#"IFS= read -r line; printf '%s\n' "$line" >> heard"#.to_owned(),
        ("> ", said) => format!("printf '%s\\n' {}", shell_words::quote(said)),
        _ => panic!("no line of a dialogue: {line}"),
    });
    steps.chain(["cat >> heard".to_owned()]).collect::<Vec<_>>().join("\n")
}

#[test]
fn every_dialogue_is_what_the_referee_says_and_scores() {
    let examples = blocks("dialogue");
    for game in ["word", "boggle", "24"] {
        assert!(examples.iter().any(|example| example.contains(&format!("< GAME {game} "))), "no example of {game}");
    }
    for example in examples {
        let lines: Vec<&str> = example.lines().collect();
        let [command, dialogue @ .., outcome] = &lines[..] else { panic!("too short: {example}") };
        let due: Vec<&str> = dialogue.iter().filter_map(|line| line.strip_prefix("< ")).collect();
        let workdir = Workdir::new();
        workdir.script("solver", &script(dialogue));
        if let Some(count) = due[1].strip_prefix("DICT ") {
            workdir.write("words.txt", due[2..][..count.parse().unwrap()].join("\n"));
        }

        let run = workdir.run(&command.replace("$ referee", "--json")).json();
        assert_eq!(workdir.read("heard"), due.join("\n") + "\n", "{command}");
        let (verdict, score) = (run["verdict"].as_str().unwrap(), run["score"].as_f64().unwrap());
        assert_eq!(&format!("{verdict}, score {score:.1}"), outcome, "{command}");
    }
}

#[test]
fn the_solver_that_gives_up_is_legal_in_every_game() {
    if !has_tool("python3") {
        return;
    }
    let workdir = Workdir::new();
    workdir.write("solver.py", blocks("python")[0]);
    for game in ["word", "boggle", "24"] {
        assert_eq!(workdir.run(&format!("--json --game {game} --case 1 solver.py")).json()["verdict"], "PA", "{game}");
    }
}

#[test]
fn the_default_limits_and_the_variables_are_as_stated() {
    let workdir = Workdir::new();
    workdir.script("solver", r#"echo "$REFEREE_TIME_LIMIT_MS" > limit; cat "$REFEREE_DIR/dict.txt" > dict; exit 0"#);
    workdir.write("words.txt", "our\nhost\n");
    for (options, cpu_ms) in [
        ("word --rounds 3 --dict words.txt", 1000),
        ("word --rounds 50 --dict words.txt", 2500),
        ("boggle --dict words.txt", 5000),
        ("24", 5000),
    ] {
        let run = workdir.run(&format!("--json --case 1 --game {options} ./solver")).json();
        let limits = serde_json::json!({"cpu_ms": cpu_ms, "wall_ms": 3 * cpu_ms + 2000, "memory_kib": 512 << 10});
        assert_eq!(run["cases"][0]["limits"], limits, "{options}");
        assert_eq!(workdir.read("limit"), format!("{cpu_ms}\n"));
        assert_eq!(workdir.read("dict"), if options == "24" { "" } else { "2\nour\nhost\n" });
    }
}
