//! `referee solve word --exact`.

use crate::common::Workdir;
use serde_json::{Value, json};

fn solve(dictionary: &str, options: &str) -> Value {
    let workdir = Workdir::new();
    workdir.write("words.txt", dictionary);
    workdir.run(&format!("solve word --dict words.txt --exact --json {options}")).exits(0).json()
}

#[test]
fn the_known_optima_of_mastermind_are_proved() {
    for (pegs, colours, rule, optimum) in [
        (3, 4, "dictionary", 206),
        (3, 4, "consistent", 206),
        (4, 4, "dictionary", 905),
        (4, 4, "consistent", 908),
        (4, 6, "dictionary", 5625),
        (4, 6, "consistent", 5660),
        (4, 7, "dictionary", 11228),
    ] {
        let found = solve(&crate::common::mastermind::codes(pegs, colours).join("\n"), &format!("--guesses {rule}"));
        let figures = json!([found["total"], found["lower_bound"], found["proven"]]);
        assert_eq!(figures, json!([optimum, optimum, true]), "{pegs} pegs, {colours} colours, {rule}");
    }
}

#[test]
fn the_known_optimum_of_bulls_and_cows_is_proved() {
    let found = solve(&crate::common::mastermind::bulls_and_cows().join("\n"), "");
    assert_eq!(json!([found["total"], found["lower_bound"], found["proven"]]), json!([26274, 26274, true]));
}

#[test]
fn the_tree_is_the_same_on_one_thread_and_on_all() {
    let words = crate::common::mastermind::codes(4, 6).join("\n");
    for options in ["--tree", "--tree --time-limit 10m"] {
        assert_eq!(solve(&words, &format!("{options} -j 1")), solve(&words, options), "{options}");
    }
}

#[test]
fn the_optimum_depends_on_neither_the_letters_nor_the_order() {
    let mut words: Vec<_> =
        crate::common::mastermind::codes(4, 4).iter().map(|code| code.replace('a', "z").replace('c', "m")).collect();
    words.rotate_left(100);
    assert_eq!(solve(&words.join("\n"), "")["total"], 905);
}

#[test]
fn a_time_limit_leaves_a_whole_strategy_and_a_true_bound() {
    let workdir = Workdir::new();
    workdir.write("words.txt", crate::common::mastermind::bulls_and_cows().join("\n"));
    let found = workdir.run("solve word --dict words.txt --exact --time-limit 1ms --json").exits(0).json();
    assert_eq!(json!([found["words"], found["proven"]]), json!([5040, false]));
    let (bound, total) = (found["lower_bound"].as_u64().unwrap(), found["total"].as_u64().unwrap());
    assert!((2 * 5040..26274).contains(&bound) && (26274..28024).contains(&total), "{found}");

    let ran = workdir.run("solve word --exact --time-limit 1500ms").exits(0);
    assert!(ran.stdout.contains("unproven"), "{}", ran.stdout);
    assert!(ran.stderr.contains(" s  best ") && ran.stderr.contains("lower bound"), "{}", ran.stderr);
}

#[test]
fn the_proved_tree_is_printed() {
    let workdir = Workdir::new();
    workdir.write("words.txt", "a\nb\nab\n");
    let shown = workdir.run("solve word --dict words.txt --exact --tree").exits(0).stdout;
    assert!(shown.contains("total        5\n") && shown.contains("optimum      proven\n"), "{shown}");
    assert_eq!(shown.lines().filter(|line| line.ends_with(" *")).count(), 3, "{shown}");
    assert_eq!(solve("only", "--tree")["tree"]["guess"], "only");
}

#[test]
fn what_cannot_be_proved_is_refused() {
    let workdir = Workdir::new();
    workdir.run("solve word --exact --guesses any").refuses("needs --guesses dictionary or --guesses consistent");
    workdir.run("solve word --time-limit 1s").refuses("--exact");
    workdir.run("solve word -j 2").refuses("--jobs goes with --exact");
    workdir.run("solve word --exact -j 0").refuses("--jobs");
    workdir.write("words.txt", crate::common::mastermind::codes(5, 8).join("\n"));
    workdir.run("solve word --exact --dict words.txt").refuses("at most 20000 words, and there are 32768");
}
