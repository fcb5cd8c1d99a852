//! What an author can see of a case: `-v`, `--save`, the secret, and an early exit.

mod common;

use common::Desk;
use common::misbehave::{GAME, assert_case};

#[test]
fn a_failed_word_round_shows_its_secret() {
    let desk = Desk::with_misbehave();
    for (moves, details) in [
        ("echo GUESS double; exit 1", ["the secret was \"our\""].as_slice()),
        ("echo nonsense", &["the secret was \"double\""]),
        ("echo PASS; echo PASS; exit 1", &[]),
    ] {
        desk.script("solver", moves);
        let run = desk.run(&format!("{GAME} --json ./solver")).exits(1).json();
        assert_eq!(run["cases"][0]["explanation"]["details"], serde_json::json!(details), "{moves}");
    }
}

#[test]
fn a_solver_that_exits_in_the_last_round_is_told_so() {
    let desk = Desk::with_misbehave();
    desk.script("leaves", "echo GUESS double");
    desk.script("passes", "echo GUESS double; echo PASS");
    let case = |arguments: &str| desk.run(&format!("--json {arguments}")).json()["cases"][0].take();
    for (left, round) in [(case(&format!("{GAME} ./leaves")), 2), (case("--game 24 --hand '3 3 8 8' true"), 1)] {
        assert_case(&left, "PA", &format!("it exited in round {round}, the last"));
        assert!(left["explanation"]["hint"].as_str().unwrap().starts_with("keep playing until FINISH"), "{left}");
    }
    assert!(!case(&format!("{GAME} ./passes")).to_string().contains("exited"));
}
