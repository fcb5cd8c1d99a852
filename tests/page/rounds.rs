//! The rounds of each game.

use serde_json::json;

use super::open;
use crate::common::browser::{Browser, PHONE};
use crate::common::saved::{WORD, workdir_with_words};

#[test]
fn a_word_round_counts_the_words_left_and_marks_wasted_guesses() {
    for mut browser in Browser::each() {
        let workdir = workdir_with_words();
        workdir.save("run", WORD, "GUESS zzz\nGUESS b\nGUESS book\nGUESS host\nGUESS double\nPASS\n");
        open(&mut browser, &workdir, "run.json");
        assert_eq!(browser.texts("figure tr"), ["1 0", "2 0", "3 0", "4 0", "5 1", "not guessed 1"]);
        assert_eq!(browser.texts(".rounds h3"), ["Round 2 of 2: “our”, not guessed"]);

        browser.choose(".chip", "2: our, not guessed (worst)");
        browser.press("ArrowLeft");
        assert_eq!(
            browser.texts(".guesses tbody tr"),
            ["1 zzz 0 0 6 wasted", "2 b 1 0 1", "3 book 2 1 1 wasted", "4 host 1 1 1 wasted", "5 double 6 6 1 correct"]
        );
        assert_eq!(browser.texts(":focus"), ["1: double in 5"]);
    }
}

#[test]
fn a_boggle_round_draws_the_path_of_a_chosen_word() {
    for mut browser in Browser::each() {
        let workdir = workdir_with_words();
        workdir.write("words.txt", "quite\nquiet\nsite\nsits\nzebra\n");
        workdir.save(
            "run",
            "--game boggle --dict words.txt --board Quis/etx",
            "GUESS quite\nGUESS zebra\nGUESS sits\nPASS\n",
        );
        open(&mut browser, &workdir, "run.json");
        assert_eq!(browser.texts(".board text"), ["qu", "i", "s", "e", "t", "x"]);
        assert_eq!(browser.texts(".lists .good"), ["quite"]);
        assert_eq!(browser.texts(".lists .fair"), ["quiet", "site"]);
        let rejected = ["it would use a tile twice:", "sits", "the board has no z:", "zebra"];
        assert_eq!(browser.texts(".lists :is(.label, .bad)"), rejected);
        assert!(browser.texts("pre")[0].contains(r#""sits" as absent: it would use a tile twice"#));

        let path = "document.querySelector('polyline').getAttribute('points')";
        browser.choose("button", "quiet");
        assert_eq!(browser.value(path), "5,5 15,5 5,15 15,15");
        browser.press("ArrowRight");
        assert_eq!(browser.value(path), "25,5 15,5 15,15 5,15");
        browser.reload();
        assert_eq!(browser.texts(".lists [aria-current], .board p"), ["site", "site"]);
    }
}

#[test]
fn a_24_round_shows_the_cards_and_what_became_of_each_solution() {
    for mut browser in Browser::each() {
        let workdir = workdir_with_words();
        let run = workdir.save("run", "--game 24 --hand '5C 10S 9C 4H'", "GUESS (10+5-9)*4\nGUESS 10+5+9+4\nPASS\n");
        open(&mut browser, &workdir, "run.json");
        assert_eq!(browser.texts(".card"), ["5♣", "10♠", "9♣", "4♥"]);
        assert_eq!(browser.texts(".lists h3"), ["Rejected (1)", "Missed (1)", "Found (1)"]);
        assert_eq!(browser.texts(".lists .good"), ["(10+5-9)*4"]);
        assert_eq!(json!(browser.texts(".lists .fair")), run["cases"][0]["rounds"][0]["missed"]);
        assert!(browser.texts(".lists .bad")[0].contains("28"));
        assert_eq!(browser.texts(".target"), ["Target: 24"]);
    }
}

#[test]
fn back_leaves_the_rounds_at_once() {
    for mut browser in Browser::each() {
        let workdir = workdir_with_words();
        workdir.save("run", "--game word --dict words.txt --rounds all", &"PASS\n".repeat(6));
        open(&mut browser, &workdir, "run.json ./run.json");
        browser.value("document.querySelector('.cell a').click()");
        browser.value("document.querySelector('.rounds a').focus()");
        (0..5).for_each(|_| browser.press("ArrowRight"));
        browser.reload();
        assert!(browser.texts(".rounds h3")[0].starts_with("Round 6 of 6"));
        browser.back();
        assert_eq!(browser.texts("h1"), ["Ranking"]);
    }
}

#[test]
fn a_phone_shows_a_whole_guess_and_the_chosen_word_below_the_board() {
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        let workdir = workdir_with_words();
        workdir.save("word", WORD, &format!("GUESS {}\nGUESS double\nGUESS our\n", "z".repeat(32)));
        open(&mut browser, &workdir, "word.json");
        browser.choose("a", "worst: round 1");
        assert!(browser.can_see(".guesses td"));

        workdir.save("boggle", "--game boggle --board pers/latg/sine/ters", "PASS\n");
        open(&mut browser, &workdir, "boggle.json");
        browser.value("document.querySelector('button.chip').focus()");
        for key in ["End", "Home"] {
            browser.press(key);
            assert!(browser.can_see(":focus, .board p"), "{key}");
        }
    }
}

#[test]
fn a_student_learns_the_target_and_that_rejected_guesses_cancel_points() {
    let workdir = workdir_with_words();
    let moves = "GUESS 1+1+1+1\nGUESS 1*1*1*1\nGUESS 1+1+1-1\nPASS\n";
    let mut run = workdir.save("run", "--game 24 --hand '1 1 1 1' --target 4", moves);
    run["cases"][0]["rounds"][0].as_object_mut().unwrap().remove("target").unwrap();
    workdir.write("earlier.json", run.to_string());
    for mut browser in Browser::each() {
        for paths in ["--submission run run.json", "earlier.json"] {
            open(&mut browser, &workdir, paths);
            let sum = "Each rejected guess cancels a point: 2 cancel all 1, so the round earns 0%.";
            assert_eq!(browser.texts(".chosen > p, .target"), [sum, "Target: 4"]);
        }
    }
}
