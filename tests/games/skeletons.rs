//! `referee new --skeleton`: each passes every round, and plays once its gap is filled.

use crate::common::{Workdir, has_tool};

/// A language, its extension and the command that it needs.
const LANGUAGES: [(&str, &str, &str); 4] =
    [("cpp", "cpp", "g++"), ("java", "java", "javac"), ("python", "py", "python3"), ("rust", "rs", "rustc")];

/// Judges each skeleton as it is, and then with its `TODO` line replaced by that language's filling.
fn check(game: &str, stem: &str, options: &str, fillings: [&str; 4]) {
    for ((language, extension, tool), filling) in LANGUAGES.into_iter().zip(fillings) {
        if !has_tool(tool) {
            continue;
        }
        let (workdir, file) = (Workdir::new(), format!("mine/{stem}.{extension}"));
        workdir.write("words.txt", "our\nquiet\ntie\n");
        workdir.run(&format!("new --skeleton --game {game} --lang {language} mine")).exits(0);
        let judge = || workdir.run(&format!("--game {game} {options} --time-limit 20s --json mine")).json();

        let run = judge();
        let rounds = run["cases"][0]["rounds"].as_array().unwrap();
        assert!(run["verdict"] == "PA" && rounds.len() == 2, "{language}: {run}");
        assert!(rounds.iter().all(|round| round["complete"] == false), "{language}: {run}");

        let skeleton = workdir.read(&file);
        let gap = skeleton.lines().find(|line| line.ends_with("TODO")).unwrap().trim();
        workdir.write(&file, skeleton.replace(gap, filling));
        let run = judge();
        assert_eq!(run["verdict"], "AC", "{language}: {run}");
    }
}

/// The second guess is the secret only if the clue to the first one arrives intact.
#[test]
fn the_word_skeletons_pass_on_the_clues() {
    let fillings = [
        r#"return clues.empty() ? "ttie" : words[clues[0].common == 3 && clues[0].placed == 2 ? 1 : 0];"#,
        r#"return clues.isEmpty() ? "ttie" : words.get(clues.get(0).common == 3 && clues.get(0).placed == 2 ? 1 : 0);"#,
        r#"return words[clues[0] == Clue("ttie", 3, 2)] if clues else "ttie""#,
        r#"Some(clues.first().map_or("ttie".into(), |it| words[usize::from((it.common, it.placed) == (3, 2))].clone()))"#,
    ];
    check("word", "word", "--dict words.txt --secrets quiet,our", fillings);
}

#[test]
fn the_boggle_skeletons_pass_on_the_board_and_the_rules() {
    let fillings = [
        r#"return {board[0][0] + board[0][1] + board[1][0] + board[1][1], words[min_length - 3]};"#,
        r#"return List.of(board[0][0] + board[0][1] + board[1][0] + board[1][1], words.get(minLength - 3));"#,
        r#"return ["".join(board[0][:2] + board[1][:2]), self.words[self.min_length - 3]]"#,
        r#"vec![board[0][..2].concat() + &board[1][..2].concat(), self.words[self.min_length - 3].clone()]"#,
    ];
    check(
        "boggle",
        "boggle",
        "--dict words.txt --rules hasbro --min-length 4 --board qix/etx --board qi/et/xx",
        fillings,
    );
}

/// With `--find one`, a second guess would fall into the next round.
#[test]
fn the_24_skeletons_pass_on_the_values_and_stop_at_a_solution() {
    let fillings = [
        r#"return {std::to_string(values[0]) + "+" + std::to_string(target - values[0]), "1"};"#,
        r#"return List.of(values.get(0) + "+" + (target - values.get(0)), "1");"#,
        r#"return [f"{values[0]}+{target - values[0]}", "1"]"#,
        r#"vec![format!("{}+{}", values[0], target - values[0]), "1".into()]"#,
    ];
    check("24", "twenty_four", "--find one --target 22 --hand 'KS 9D' --hand '10C QH'", fillings);
}

#[test]
fn new_names_the_languages_that_have_a_skeleton() {
    Workdir::new().run("new --skeleton --game word --lang go mine").refuses("choose from cpp, java, python, rust");
}
