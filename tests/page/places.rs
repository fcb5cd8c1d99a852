//! Where a link leads on the screen, and that the page keeps the reader's place.

use serde_json::json;

use super::open;
use crate::common::Workdir;
use crate::common::browser::{Browser, DESKTOP, PHONE};
use crate::common::saved::workdir_with_words;

const BOARDS: &str = "--game boggle --board pers/latg/sine/ters --board pers/late/sind";

/// `ada` and `bob` are AC in 29 cases of Boggle. In the 30th they find many words, and then fail in the second round.
fn late_failures() -> Workdir {
    let workdir = Workdir::new();
    let accepted = workdir.run(&format!("{BOARDS} --reference --json")).exits(0).json()["cases"][0].take();
    let words = accepted["rounds"][1]["words"].as_array().unwrap().iter();
    let guesses = String::from_iter(words.map(|word| format!("GUESS {}\n", word.as_str().unwrap())));
    let mut run = workdir.save("ada", BOARDS, &format!("PASS\n{guesses}oops\n"));
    let cases = run["cases"].as_array_mut().unwrap();
    cases.splice(0..0, vec![accepted; 29]);
    (1..).zip(cases).for_each(|(number, case)| case["name"] = format!("{number}").into());
    for name in ["ada", "bob"] {
        run["name"] = name.into();
        workdir.write(&format!("{name}.json"), run.to_string());
    }
    workdir
}

#[test]
fn every_link_to_a_failure_has_its_verdict_cause_and_case_on_the_first_screen() {
    let workdir = late_failures();
    for mut browser in Browser::each() {
        for width in [DESKTOP, PHONE] {
            browser.resize(width);
            for paths in ["--submission ada ada.json bob.json", "ada.json bob.json"] {
                open(&mut browser, &workdir, paths);
                if !paths.starts_with("--") {
                    browser.click("tbody a", "PE");
                    assert!(browser.can_see(".case h2, .cause p"), "{width}");
                    browser.back();
                    browser.click("tbody a", "ada");
                }
                assert!(browser.texts(".why")[0].starts_with("PE in case 30: a line is not a move round 2"));
                assert!(browser.can_see("h1, .why p"), "{width}");
                for link in ["case 30", "failed in round 2"] {
                    browser.click(".cases a", link);
                    assert_eq!(browser.texts(".case h2"), ["Case 30 PE protocol error"]);
                    assert!(browser.can_see(".case h2, .cause p, .dialogue tr"), "{width} {link}");
                }
            }
        }
    }
}

#[test]
fn a_phone_shows_every_column_of_a_case_and_back_returns_to_it() {
    let workdir = late_failures();
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        open(&mut browser, &workdir, "ada.json");
        let row = ".cases tbody tr:nth-child(29)";
        browser.value(&format!("document.querySelector('{row}').scrollIntoView()"));
        assert_eq!(browser.texts(&format!("{row} > *")).len(), 8);
        assert!(browser.can_see(&format!("{row} > *")));
        let place = browser.value("scrollY");
        browser.click("a", "failed in round 2");
        assert_ne!(browser.value("scrollY"), place);
        browser.reload();
        browser.back();
        assert_eq!((browser.value("scrollY"), browser.texts(":focus").concat()), (place, "failed in round 2".into()));
    }
}

/// A case of a thousand rounds, of which the first has 20 guesses and the others one.
fn long_case() -> Workdir {
    let workdir = workdir_with_words();
    let moves = "GUESS zzz\n".repeat(19) + &"GUESS our\n".repeat(1000);
    workdir.save("run", &format!("--game word --dict words.txt --secrets {}", ["our"; 1000].join(",")), &moves);
    workdir
}

#[test]
fn the_row_of_rounds_stays_under_the_finger_and_says_that_it_has_more() {
    let workdir = long_case();
    for mut browser in Browser::each() {
        browser.resize(PHONE);
        open(&mut browser, &workdir, "run.json");
        browser.click("a", "worst: round 1");
        assert_eq!(browser.texts(".more"), ["↓ scroll for more rounds"]);
        let place = "[...document.querySelectorAll('.rounds a')].map(link => link.getBoundingClientRect()).map(it => it.x + ' ' + it.y).join()";
        let before = browser.value(place);
        for number in [4, 2] {
            browser.click(".rounds a", &format!("{number}: our in 1"));
            assert!(browser.texts(".chosen h3")[0].starts_with(&format!("Round {number} of")));
            assert_eq!(browser.value(place), before);
        }
        browser.click(".rounds a", "… 898 more");
        assert_eq!(browser.texts(":focus, .more"), ["102: our in 1", "↑ ↓ scroll for more rounds"]);
    }
}

#[test]
fn a_round_without_moves_says_why_and_gives_the_command_that_shows_them() {
    let workdir = long_case();
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "run.json");
        browser.click(".rounds a", "100: our in 1");
        assert!(browser.texts(".chosen .command").is_empty());
        browser.press("End");
        assert!(browser.texts(".chosen p")[0].starts_with("To stay small, results list only so many moves"));
        let command = browser.texts(".chosen .command").concat();
        let shown = workdir.run(command.strip_prefix("referee ").unwrap()).exits(0).stderr;
        assert_eq!(shown.matches("> GUESS our").count(), 1000);
    }
}

#[test]
fn a_held_arrow_key_stays_within_the_limit_on_changes_of_the_history() {
    let workdir = long_case();
    for mut browser in Browser::each() {
        open(&mut browser, &workdir, "run.json");
        browser.click("a", "worst: round 1");
        // A key repeats faster than the tests can press one. Safari has the lowest limit, of 100 changes in 30 seconds.
        let hold = "(() => {
            let changes = 0;
            history.replaceState = (...all) => (changes += 1, History.prototype.replaceState.apply(history, all));
            for (let count = 0; count < 300; count += 1) {
                document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'ArrowRight', bubbles: true}));
            }
            return changes;
        })()";
        assert!(browser.value(hold).as_u64().unwrap() < 100);
        assert!(browser.texts(".chosen h3")[0].starts_with("Round 301 of"));
        crate::common::eventually("the address follows", || browser.value("location.hash") == json!("#1/1/301"));
    }
}
