//! The rounds that failed or went worst: they are marked, open first, and keep their moves.

use serde_json::Value;

use super::open;
use crate::common::browser::Browser;
use crate::common::saved::{WORD, workdir_with_words};
use crate::common::{Workdir, has_tool};

/// Saves a run as format 1 had it.
fn save_as_released(workdir: &Workdir, mut run: Value) {
    run["format"] = 1.into();
    let case = &mut run["cases"][0];
    case["explanation"].as_object_mut().unwrap().retain(|key, _| !["failed_round", "rounds_dealt"].contains(&&key[..]));
    for round in case["rounds"].as_array_mut().unwrap() {
        round.as_object_mut().unwrap().remove("guess_count");
    }
    workdir.write("released.json", run.to_string());
}

#[test]
fn a_round_that_hung_is_no_success_even_if_it_had_no_solution() {
    let workdir = Workdir::new();
    let run = workdir.save("run", &format!("--game 24 {}", "--hand '1 1 1 1' ".repeat(3)), "PASS\n");
    save_as_released(&workdir, run);
    for mut browser in Browser::each() {
        for (file, position) in [("run.json", "Round 2 of 3"), ("released.json", "Round 2")] {
            open(&mut browser, &workdir, file);
            assert_eq!(browser.texts(".chosen > h3"), [format!("{position}: failed here (0 of 0 points, 0 rejected)")]);
            assert_eq!(browser.texts(".rounds :is(.good, .bad[aria-current])"), ["1: 100%", "2: failed"]);
            assert_eq!(browser.texts(".notable a"), ["failed in round 2"]);
            let chart = browser.texts("figure tr");
            assert_eq!([&chart[0], &chart[6]], ["100% 1", "failed 1"]);
        }

        workdir.save("late", "--game 24 --hand '1 1 1 1'", "PASS\nbye\n");
        open(&mut browser, &workdir, "late.json");
        assert_eq!(browser.texts(".case h2 b, .rounds .good"), ["PE", "1: 100%"]);
    }
}

#[test]
fn an_unsolved_round_says_that_its_list_is_cut() {
    let workdir = workdir_with_words();
    let run = workdir.save("run", WORD, &format!("{}PASS\nGUESS our\n", "GUESS zzz\n".repeat(35)));
    save_as_released(&workdir, run);
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "run.json");
        assert_eq!(browser.texts(".lists p")[0], "Only the first 30 of 35 guesses are listed.");
        open(&mut browser, &workdir, "released.json");
        assert_eq!(browser.texts(".lists p")[0], "The list stops at 30 guesses; there may have been more.");
    }
}

#[test]
fn the_worst_round_of_a_thousand_is_one_click_from_the_table() {
    let workdir = workdir_with_words();
    let moves = format!("{}GUESS host\nGUESS book\n{}", "GUESS our\n".repeat(970), "GUESS our\n".repeat(30));
    workdir.save("run", &format!("--game word --dict words.txt --secrets {}", ["our"; 1000].join(",")), &moves);
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "run.json");
        browser.choose("a", "worst: round 971");
        assert_eq!(browser.texts(":focus, .guesses code"), ["971: our in 3 (worst)", "host", "book", "our"]);
        assert!(browser.can_see(":focus, .guesses td"));
        browser.press("Home");
        assert!(browser.texts(".rounds a").contains(&"971: our in 3 (worst)".into()));
    }
}

#[test]
fn each_game_lists_the_moves_of_late_rounds_only_if_they_stand_out() {
    let workdir = workdir_with_words();
    let secrets = format!("word --dict words.txt --secrets {}", ["our"; 130].join(","));
    let boards = format!("boggle --dict words.txt {}", "--board ho/st ".repeat(130));
    let hands = format!("24 {}", "--hand '3 3 8 8' ".repeat(130));
    for (game, list, good, poor, worst) in [
        (secrets, "guesses", "GUESS our\n", "GUESS x\nGUESS our\n", "GUESS x\nGUESS y\nGUESS our\n"),
        (boards, "rejected", "GUESS host\nPASS\n", "GUESS x\nPASS\n", "GUESS x\nPASS\n"),
        (hands, "rejected", "GUESS 8/(3-8/3)\nPASS\n", "GUESS 3+3+8+8\nPASS\n", "GUESS 3+3+8+8\nPASS\n"),
    ] {
        let first_guess = poor.lines().next().unwrap();
        let moves = format!("{}{poor}{good}{worst}{good}{first_guess}\noops\n", good.repeat(110));
        let case = &workdir.save("run", &format!("--game {game}"), &moves)["cases"][0];
        let rounds = (1..).zip(case["rounds"].as_array().unwrap()).skip(100);
        let listed: Vec<usize> = rounds.filter(|(_, round)| round[list].is_array()).map(|(number, _)| number).collect();
        // A word round that takes two guesses is complete all the same.
        assert_eq!(listed, if list == "guesses" { &[113, 115][..] } else { &[111, 113, 115] }, "{list}");
        assert_eq!([&case["explanation"]["failed_round"], &case["explanation"]["rounds_dealt"]], [115, 130]);
    }
}

#[test]
fn crashes_are_grouped_by_their_cause_and_name_their_line() {
    if !has_tool("python3") {
        return;
    }
    let workdir = workdir_with_words();
    for (name, source) in [("ada", "{}['host']"), ("bob", "\n{}['our']"), ("cy", "1 / 0")] {
        workdir.write(&format!("{name}.py"), source);
        workdir.write(&format!("{name}.json"), workdir.run(&format!("{WORD} --json {name}.py")).stdout);
    }
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "ada.json bob.json cy.json");
        let causes = ["2 × RTE KeyError", "1 × RTE ZeroDivisionError"];
        assert_eq!(browser.texts("summary"), causes);
        assert!(browser.texts(".reason")[1].ends_with("KeyError: 'our', at bob.py:2"));
        browser.choose(".name a", "bob");
        assert!(browser.texts(".why")[0].contains("crash: bob.py:2"));
    }
}
