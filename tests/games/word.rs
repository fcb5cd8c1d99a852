//! The word game: its rules, scores and deals, and a person playing it.

use std::fs::File;

use crate::common::{Ran, Workdir};
use serde_json::{Value, json};

const SIX_WORDS: &str = "host\nhour\nour\nbook\ndouble\ncopy\n";

fn workdir_with(words: &str) -> Workdir {
    let workdir = Workdir::new();
    workdir.write("words.txt", words);
    workdir
}

/// Judges a contestant that sends these moves, and keeps what it hears in heard.txt.
fn judge(workdir: &Workdir, options: &str, moves: &str) -> Value {
    workdir.write("moves.txt", moves);
    let run = workdir.run(&format!("--game word --json {options} -- sh -c 'cat moves.txt; cat > heard.txt'"));
    run.json()["cases"][0].take()
}

fn guesses(words: &str) -> String {
    words.split(' ').map(|word| if word == "PASS" { "PASS\n".into() } else { format!("GUESS {word}\n") }).collect()
}

fn pick(object: &Value, keys: &[&str]) -> Value {
    keys.iter().map(|&key| object[key].clone()).collect()
}

fn secrets(case: &Value) -> Vec<&str> {
    case["rounds"].as_array().unwrap().iter().map(|round| round["secret"].as_str().unwrap()).collect()
}

#[test]
fn a_guessed_round_costs_its_guesses_and_a_pass_costs_more_than_every_word() {
    let workdir = workdir_with(SIX_WORDS);
    let case = judge(&workdir, "--dict words.txt --secrets double,Our", &guesses("host DOUBLE PASS"));
    let rounds = "ROUNDS 2\nROUND 1\nRESULT 1 1 0\nRESULT 6 6 1\nROUND 2\nFINISH\n";
    assert_eq!(workdir.read("heard.txt"), format!("GAME word 1\nDICT 6\n{SIX_WORDS}RULES any 1006\n{rounds}"));
    assert_eq!(pick(&case, &["verdict", "words", "total", "par", "mean", "max"]), json!(["PA", 6, 9, 5, 4.5, 7]));
    assert_eq!(case["score"], 500.0 / 9.0);
    assert_eq!(case["message"], "round 2: gave up after 0 guesses; the secret was \"our\"");
    let listed = json!([{"guess": "host", "x": 1, "y": 1, "left": 3}, {"guess": "double", "x": 6, "y": 6, "left": 1}]);
    let guessed = json!({"complete": true, "secret": "double", "cost": 2, "guesses": listed});
    assert_eq!(case["rounds"], json!([guessed, {"complete": false, "secret": "our", "cost": 7, "guess_count": 0}]));
}

#[test]
fn repeated_letters_and_prefixes_are_answered_as_documented() {
    let workdir = workdir_with("dracula\nbooks\n");
    let moves = guesses(&format!("bag abracadabra {} dracula book books", "a".repeat(255)));
    assert_eq!(judge(&workdir, "--dict words.txt --secrets dracula,books", &moves)["verdict"], "AC");
    let heard = workdir.read("heard.txt");
    let answers: Vec<_> = heard.lines().filter_map(|line| line.strip_prefix("RESULT ")).collect();
    assert_eq!(answers, ["1 0 0", "5 0 0", "2 2 0", "7 7 1", "4 4 0", "5 5 1"]);
}

#[test]
fn an_illegal_guess_is_explained() {
    let workdir = workdir_with(SIX_WORDS);
    let too_long = guesses(&"a".repeat(256));
    for (options, moves, verdict, reason) in [
        ("", "GUESS host hour\n", "PE", "expected one word after GUESS, got \"host hour\""),
        ("", "GUESS h0st\n", "WA", "holds \"0\", which is not a letter a-z"),
        ("", "GUESS café\n", "WA", "holds \"é\""),
        ("", "GUESS a\x1b[2J\n", "WA", "holds \"\\x1b\""),
        ("", &too_long, "WA", "has 256 letters; the limit is 255"),
        ("--guesses dictionary", &guesses("host hour hose"), "WA", "\"hose\" is not in the dictionary"),
        ("--guesses consistent", &guesses("host host"), "WA", "already guessed"),
        (
            "--guesses consistent",
            &guesses("host hour"),
            "WA",
            "\"hour\" cannot be the secret: \"host\" was answered 1 1, and would have been answered 2 2",
        ),
        ("--max-misses 2", &guesses("host hour our"), "WA", "misses"),
    ] {
        let case = judge(&workdir, &format!("--dict words.txt --secrets double {options}"), moves);
        assert_eq!(pick(&case, &["verdict", "score"]), json!([verdict, 0.0]), "{moves}");
        assert!(case["message"].as_str().unwrap().contains(reason), "{}", case["message"]);
        assert_ne!(case["explanation"]["hint"], "");
    }
}

#[test]
fn par_over_every_word_is_the_known_textbook_total() {
    for (words, total) in
        [(crate::common::mastermind::codes(4, 6), 7471), (crate::common::mastermind::bulls_and_cows(), 28024)]
    {
        let case =
            judge(&workdir_with(&words.join("\n")), "--dict words.txt --rounds all", &"PASS\n".repeat(words.len()));
        assert_eq!(case["par"], total);
        let mut played = secrets(&case);
        assert_ne!(played, words, "the rounds are shuffled");
        played.sort_unstable();
        assert_eq!(played, words);
    }
}

#[test]
fn the_adversary_gives_in_only_when_it_must() {
    let workdir = workdir_with(SIX_WORDS);
    let options = "--dict words.txt --adversary --rounds 2";
    // After "host", three words are left. Each answer to "book" leaves one, and the smallest x is that of "copy".
    let case = judge(&workdir, options, &guesses("host book double copy host PASS"));
    assert_eq!(pick(&case["rounds"][0], &["complete", "secret", "cost"]), json!([true, "copy", 4]));
    assert_eq!(pick(&case["rounds"][1], &["complete", "secret", "cost"]), json!([false, "book", 7]));
    assert_eq!(pick(&case, &["verdict", "par"]), json!(["PA", 6]));
}

#[test]
fn the_adversary_tells_apart_the_answers_of_the_longest_words() {
    let guess = "ab".repeat(16);
    // They give 32 0, 31 31 and 0 0, so the smallest x decides.
    let workdir = workdir_with(&["ba".repeat(16), guess[..31].to_owned() + "c", "z".into()].join("\n"));
    let case = judge(&workdir, "--dict words.txt --adversary --rounds 1", &guesses(&format!("{guess} PASS")));
    assert_eq!(case["rounds"][0]["secret"], "z");
}

#[test]
fn five_rounds_that_were_given_up_are_explained_and_the_rest_are_counted() {
    let last_detail = |rounds: usize| {
        let case =
            judge(&workdir_with("our"), &format!("--dict words.txt --rounds {rounds}"), &"PASS\n".repeat(rounds));
        case["explanation"]["details"].as_array().unwrap().last().unwrap().clone()
    };
    assert_eq!(last_detail(5), "round 5: gave up after 0 guesses; the secret was \"our\"");
    assert_eq!(last_detail(7), "and 2 more rounds");
}

#[test]
fn fewer_guesses_are_listed_on_a_huge_dictionary() {
    let word = |number: u32| (0..7).map(|place| char::from(b'a' + (number >> (3 * place) & 7) as u8)).collect();
    let workdir = workdir_with(&(0..100_000).map(word).collect::<Vec<String>>().join("\n"));
    // Each takes an eighth of the letters that may be compared.
    let moves = guesses(("z".repeat(242) + " ").repeat(10).trim_end()) + "PASS\n";
    let case = judge(&workdir, "--dict words.txt --rounds 1", &moves);
    assert_eq!(case["rounds"][0]["guesses"].as_array().unwrap().len(), 8);
}

#[test]
fn only_the_first_guesses_of_the_first_rounds_are_listed() {
    let moves = guesses(&format!("{}our", "x ".repeat(40))).repeat(101);
    let case = judge(&workdir_with("our"), "--dict words.txt --rounds 101", &moves);
    assert_eq!(pick(&case, &["verdict", "total"]), json!(["AC", 41 * 101]));
    assert_eq!(case["rounds"][99]["guesses"].as_array().unwrap().len(), 30);
    assert_eq!(case["rounds"][100], json!({"complete": true, "secret": "our", "cost": 41}));
}

#[test]
fn a_seed_always_deals_the_same_cases() {
    let workdir = workdir_with(SIX_WORDS);
    workdir.script("passer", "while read -r keyword rest; do if [ $keyword = ROUND ]; then echo PASS; fi; done");
    let run = workdir.run("--game word --json --cases 7 ./passer").json();
    let describe = |case: &Value| {
        let secrets = secrets(case);
        format!("{}/{} par {} from {}", secrets.len(), case["words"], case["par"], secrets[0])
    };
    let dealt: Vec<_> = run["cases"].as_array().unwrap().iter().map(describe).collect();
    let pinned = [
        "2/6 par 6 from keywords",
        "1/400 par 4 from weakness",
        "10/1500 par 50 from curves",
        "10/1000 par 40 from urging",
        "20/3000 par 104 from suing",
        "20/1600 par 93 from enable",
        "2/6 par 4 from flaws",
    ];
    assert_eq!(dealt, pinned);
    for (options, expected) in [
        ("--rounds 5 --seed 7", "copy hour host copy our"),
        ("--rounds all --seed 7", "copy our hour host double book"),
    ] {
        let run = workdir.run(&format!("--game word --json --dict words.txt {options} ./passer")).json();
        assert_eq!(secrets(&run["cases"][0]).join(" "), expected);
    }
    let run = workdir.run("--game word --json --dict words.txt ./passer").json();
    assert_eq!((run["cases"].as_array().unwrap().len(), secrets(&run["cases"][0]).len()), (1, 20));
}

#[test]
fn secrets_without_a_dictionary_are_common_words() {
    let case = judge(&Workdir::new(), "--secrets 'double, our'", &guesses("double our"));
    assert_eq!(pick(&case, &["verdict", "words", "total"]), json!(["AC", 8874, 2]));
}

#[test]
fn options_that_cannot_be_met_are_refused() {
    let workdir = workdir_with(SIX_WORDS);
    workdir.write("long.txt", format!("our\n{}\n", "a".repeat(33)));
    for (options, cause) in [
        ("--dict words.txt --secrets our,house", "\"house\" is not in words.txt"),
        ("--secrets qqq", "\"qqq\" is not in the embedded common words"),
        ("--secrets ,", "expected words"),
        ("--secrets our --rounds 2", "--secrets sets the rounds"),
        ("--secrets our --adversary", "--adversary"),
        ("--adversary --rounds all", "give a number of rounds"),
        ("--dict long.txt", "line 2"),
    ] {
        workdir.run(&format!("--game word --reference {options}")).refuses(cause);
    }
}

fn play(options: &str, typed: &str) -> String {
    let workdir = workdir_with(SIX_WORDS);
    let mut command = workdir.command(&format!("play word --dict words.txt {options}"));
    command.stdin(File::open(workdir.write("typed.txt", typed)).unwrap());
    Ran::from(command.output().unwrap()).exits(0).stdout
}

#[test]
fn a_person_sees_the_guesses_so_far_and_pays_nothing_for_a_typo() {
    let shown = play("--secrets double --guesses dictionary", "Host\nho st\nhose\n?\nbook\nDOUBLE\nn\n");
    let table =
        "  1  host               1         1               3\n  2  book               2         1               1\n";
    for expected in [
        "I have picked one of 6 words.",
        "\"ho st\" is more than one word.",
        "\"hose\" is not in the dictionary.",
        "\n  book double copy\n",
        table,
        "Correct! You found \"double\" in 3. Par is 3.",
    ] {
        assert!(shown.contains(expected), "expected {expected:?} in:\n{shown}");
    }
    assert!(!shown.contains('\x1b'));
}

#[test]
fn a_person_is_told_of_the_adversary() {
    assert!(play("--adversary", "").contains("will settle on one only when I must"));
}

#[test]
fn a_person_who_gives_up_is_told_the_word() {
    let shown = play("--secrets copy,our", "\ny\nhost");
    assert!(shown.contains("The word was \"copy\".") && shown.contains("The word was \"our\"."), "{shown}");
}
