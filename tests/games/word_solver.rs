//! The word game's reference contestant, and `referee solve word`.

use crate::common::{Workdir, project_file};
use serde_json::{Value, json};

const RULES: [&str; 3] = ["any", "dictionary", "consistent"];
/// These tests are about legal and good play. The benchmark watches the time.
const REFERENCE: &str = "--game word --reference --time-limit 60s --json";

/// A working directory with `words.txt`.
fn workdir_with(words: impl IntoIterator<Item = impl AsRef<str>>) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("words.txt", words.into_iter().map(|word| format!("{}\n", word.as_ref())).collect::<String>());
    workdir
}

fn workdir_with_english(stride: usize) -> Workdir {
    let common = std::fs::read_to_string(project_file("src/games/dictionary/lists/common.txt")).unwrap();
    workdir_with(common.lines().step_by(stride))
}

/// Every string of `length` over `letters`.
fn strings(letters: &str, length: usize) -> Vec<String> {
    (0..length).fold(vec![String::new()], |starts, _| {
        starts.iter().flat_map(|start| letters.chars().map(move |letter| format!("{start}{letter}"))).collect()
    })
}

fn solve(workdir: &Workdir, options: &str) -> Value {
    workdir.run(&format!("solve word --dict words.txt --json {options}")).exits(0).json()
}

/// The one case of an accepted run.
fn play(workdir: &Workdir, options: &str) -> Value {
    workdir.run(&format!("{REFERENCE} --dict words.txt {options}")).exits(0).json()["cases"][0].take()
}

#[test]
fn solve_gives_what_the_reference_scores_in_any_order_of_rounds() {
    let workdir = workdir_with_english(60);
    for (rule, seed) in RULES.into_iter().zip(1..) {
        let solved = solve(&workdir, &format!("--guesses {rule}"));
        let played = play(&workdir, &format!("--guesses {rule} --rounds all --seed {seed}"));
        for figure in ["total", "mean", "max"] {
            assert_eq!(solved[figure], played[figure], "{figure} under {rule}");
        }
    }
}

#[test]
fn the_reference_beats_par_and_probes_beat_words() {
    let workdir = workdir_with_english(9);
    let scores = RULES.map(|rule| play(&workdir, &format!("--guesses {rule} --rounds 200"))["score"].as_f64().unwrap());
    assert!(scores[0] > 122.0 && scores[1] > 110.0 && scores[2] > 110.0, "{scores:?}");
}

#[test]
fn the_strategy_reaches_the_known_optima_of_small_mastermind() {
    for (length, rule, optimum) in [(3, "dictionary", 206), (4, "dictionary", 905), (4, "consistent", 908)] {
        let solved = solve(&workdir_with(strings("abcd", length)), &format!("--guesses {rule}"));
        assert_eq!(solved["total"], optimum, "{length} letters under {rule}");
    }
}

#[test]
fn one_word_and_prefixes_cost_the_least_possible() {
    for rule in RULES {
        let options = format!("--guesses {rule} --rounds all");
        assert_eq!(play(&workdir_with(["only"]), &options)["total"], 1);
        assert_eq!(play(&workdir_with((1..=32).map(|length| "a".repeat(length))), &options)["total"], 63);
    }
}

#[test]
fn words_that_are_hard_to_tell_apart_are_found_against_the_adversary() {
    let anagrams = strings("abcde", 5).into_iter().filter(|word| "abcde".chars().all(|letter| word.contains(letter)));
    let long = strings("abc", 5).into_iter().map(|end| "z".repeat(27) + &end);
    for workdir in [workdir_with(anagrams), workdir_with(long), workdir_with(strings("abcdefghijklmnopqrstuvwxyz", 1))]
    {
        for rule in RULES {
            assert_eq!(play(&workdir, &format!("--guesses {rule} --adversary --rounds 2"))["verdict"], "AC");
        }
    }
}

#[test]
fn a_probe_keeps_to_the_longest_guess_when_more_letters_would_help() {
    // Each of these words answers with the probe's count of one letter: different counts for all would take over 255.
    let workdir = workdir_with(('a'..='z').map(|letter| letter.to_string().repeat(32)));
    assert_eq!(play(&workdir, "--rounds all")["max"], 2);
}

#[test]
fn a_dictionary_too_large_to_rate_whole_is_played() {
    let workdir = workdir_with(strings("abcdefghij", 5));
    for rule in RULES {
        let case = play(&workdir, &format!("--guesses {rule} --rounds 5"));
        assert!(case["max"].as_u64().unwrap() <= 9, "{rule}: {case}");
    }
}

#[test]
fn solve_prints_its_figures_and_the_tree() {
    let workdir = workdir_with(["book", "books", "cat"]);
    let expected = "\
words        3
total        5
mean         1.6667
max          2
lower bound  5

guesses    words
      1        1
      2        2

Each line has an answer (x y) and the next guess; * marks a guess that may be the secret.
book *
  0 0: cat *
  4 4: books *
";
    assert_eq!(workdir.run("solve word --dict words.txt --tree").exits(0).stdout, expected);

    let solved = solve(&workdir, "--tree");
    assert_eq!(
        (&solved["format"], &solved["distribution"], &solved["lower_bound"]),
        (&json!(1), &json!([1, 2]), &json!(5))
    );
    assert_eq!(solved["tree"]["branches"]["4 4"], json!({"guess": "books", "is_secret": true, "branches": {}}));
    assert_eq!(solve(&workdir, "").get("tree"), None);
}

#[test]
fn the_contestant_names_an_answer_that_no_word_gives() {
    let workdir = Workdir::new();
    let lines = workdir.write("lines", "GAME word 1\nDICT 2\nab\ncd\nRULES any 9\nROUNDS 1\nROUND 1\nRESULT 200 1 0\n");
    let output = workdir.command("contestant").stdin(std::fs::File::open(lines).unwrap()).output().unwrap();
    crate::common::Ran::from(output).refuses("no word fits the referee's answers, the last being RESULT 200 1 0");
}
