//! Boggle, through the real binary.

use crate::common::{Ran, Workdir, has_tool, project_file};
use serde_json::{Value, json};

const WORDS: &str = "cat\npeps\npale\nquit\nquite\nslap\nslate\ntale\ntalk\nzebra\npals\nsale\nsalsa\nstale\n";
/// Holds pals, slap and slate.
const BOARD: &str = "slx/pat/xxe";

fn workdir() -> Workdir {
    let workdir = Workdir::new();
    workdir.write("words.txt", WORDS);
    workdir
}

/// Plays fixed moves. Gives the case's JSON, and what the referee sent from RULES on.
fn play_moves(options: &str, moves: &str) -> (Value, String) {
    let workdir = workdir();
    workdir.write("moves", moves);
    let ran =
        workdir.run(&format!("--game boggle --dict words.txt --json {options} -- sh -c 'cat moves; cat > heard'"));
    let heard = workdir.read("heard");
    (ran.json()["cases"][0].take(), heard[heard.find("RULES").unwrap_or(0)..].into())
}

fn person(options: &str, typed: &str) -> String {
    let workdir = workdir();
    let typed = std::fs::File::open(workdir.write("typed", typed)).unwrap();
    let output = workdir.command(&format!("play boggle --dict words.txt {options}")).stdin(typed).output().unwrap();
    Ran::from(output).exits(0).stdout
}

#[test]
fn each_status_goes_over_the_wire_and_into_the_round() {
    let guesses = ["cat", "SLATE", "slate", "slax", "zebra", "zebra", "slap"];
    let moves = guesses.map(|guess| format!("GUESS {guess}\n")).concat() + "PASS\n";
    let (case, heard) = play_moves(&format!("--board {BOARD}"), &moves);
    assert_eq!(
        heard,
        "RULES stanford 4 1000\nROUNDS 1\nROUND 1\nBOARD 3 3\ns l x\np a t\nx x e\nRESULT 0 short\nRESULT 2 ok\n\
         RESULT 0 repeat\nRESULT 0 unknown\nRESULT 0 absent\nRESULT 0 absent\nRESULT 1 ok\nFINISH\n"
    );
    let rejected = [("cat", "short"), ("slax", "unknown"), ("zebra", "absent"), ("zebra", "absent")];
    let round = json!({
        "complete": false, "points": 3, "available": 4, "found": 2, "misses": 4, "board": BOARD,
        "words": ["slap", "slate", "pals"], "missed": ["pals"],
        "rejected": rejected.map(|(guess, status)| json!({"guess": guess, "status": status})),
    });
    assert_eq!((&case["verdict"], &case["score"], &case["rounds"]), (&json!("PA"), &json!(0.0), &json!([round])));
}

#[test]
fn an_incomplete_round_shows_missed_paths_and_reasons() {
    let (case, _) = play_moves(&format!("--board {BOARD}"), "GUESS slate\nGUESS salsa\nGUESS tale\nGUESS talk\nPASS\n");
    assert_eq!(case["message"], "round 1: found 1 of 3 words, 3 rejected");
    let details = json!([
        "board slx/pat/xxe",
        "missed slap: r1c1 r1c2 r2c2 r2c1",
        "missed pals: r2c1 r2c2 r1c2 r1c1",
        "rejected \"salsa\" as absent: it would use a tile twice",
        "rejected \"tale\" as absent: no path of neighbouring tiles spells it",
        "rejected \"talk\" as absent: the board has no k",
    ]);
    assert_eq!(case["explanation"]["details"], details);
}

#[test]
fn a_round_lists_fifty_rejected_guesses_and_counts_all() {
    let (case, _) = play_moves(&format!("--board {BOARD}"), &("GUESS sl4te\n".repeat(51) + "PASS\n"));
    let round = &case["rounds"][0];
    assert_eq!((round["rejected"].as_array().unwrap().len(), &round["misses"]), (50, &json!(51)));
    assert!(case["explanation"]["details"].to_string().contains("not one word of the letters a-z"), "{case}");
}

#[test]
fn the_score_is_the_mean_share_and_an_empty_board_is_complete_when_passed() {
    let (case, _) = play_moves(&format!("--board {BOARD} --board xx/xx"), "GUESS slate\nPASS\nPASS\n");
    assert_eq!((&case["score"], &case["rounds"][1]["complete"]), (&json!(75.0), &json!(true)));
}

#[test]
fn misses_are_limited_and_repeats_are_not() {
    let verdict = |moves: &str| {
        let workdir = workdir();
        workdir.write("moves", moves);
        let options = format!("--game boggle --dict words.txt --board {BOARD} --max-misses 1 --json");
        workdir.run(&format!("{options} -- sh -c 'cat moves; cat > heard'")).json()["verdict"].take()
    };
    assert_eq!(verdict(&("GUESS slap\n".repeat(9) + "GUESS cat\nPASS\n")), "PA");
    assert_eq!(verdict("GUESS cat\nGUESS cat\nPASS\n"), "WA");
}

#[test]
fn q_is_qu_under_hasbro_and_a_written_qu_always_is() {
    for (options, row, answer) in [
        ("--board qi/te --rules hasbro", "qu i", "2 ok"),
        ("--board qi/te", "q i", "0 absent"),
        ("--board Qui/te", "qu i", "2 ok"),
        ("--board Qui/te --min-length 6", "qu i", "0 short"),
    ] {
        let (_, heard) = play_moves(options, "GUESS quite\nPASS\n");
        assert!(heard.ends_with(&format!("BOARD 2 2\n{row}\nt e\nRESULT {answer}\nFINISH\n")), "{options}: {heard}");
    }
}

#[test]
fn the_reference_scores_100_on_deals_that_never_change() {
    let run = Workdir::new().run("--game boggle --reference --json").exits(0).json();
    assert_eq!((&run["verdict"], &run["score"]), (&json!("AC"), &json!(100.0)));
    let cases = run["cases"].as_array().unwrap();
    let ends =
        cases.iter().map(|case| json!([case["rounds"][0]["board"], case["rounds"][9]["board"], case["available"]]));
    let expected = json!([
        ["axub/tmvs/eeie/ttor", "doat/nwoe/psst/kdun", 786],
        ["ayeg/apmx/pogs/yjec", "eehe/cnim/etwk/edoe", 1037],
        ["nndri/oegta/iylrj/uerfa/getse", "meetf/nntxa/ocoir/nirpo/ooaen", 2598],
    ]);
    assert_eq!(Value::from_iter(ends), expected);
}

#[test]
fn the_reference_plays_odd_boards_under_any_rules() {
    let boards =
        "--board a --board cats/ --board d/o/g/s --board Quqiu/tesa --board ".to_owned() + &"serltain".repeat(8);
    for rules in ["--rules hasbro", "--min-length 1"] {
        let run = Workdir::new().run(&format!("--game boggle --reference --json {rules} {boards}")).exits(0).json();
        assert_eq!(run["score"], 100.0, "{rules}");
    }
}

#[test]
fn the_python_sample_is_accepted_under_both_rules() {
    if has_tool("python3") {
        for options in ["", "--rules hasbro --board qaic/drne/etas/nnil --board pers/late/sind"] {
            let sample = project_file("samples/python/boggle.py");
            let output =
                Workdir::new().command(&format!("--game boggle --json {options}")).arg(sample).output().unwrap();
            assert_eq!(Ran::from(output).exits(0).json()["score"], 100.0);
        }
    }
}

#[test]
fn only_the_first_twenty_rounds_list_their_words() {
    let run = workdir().run("--game boggle --reference --json --dict words.txt --dice big --rounds 21").exits(0).json();
    let rounds = &run["cases"][0]["rounds"];
    assert!(rounds[19]["words"].is_array() && rounds[20]["words"].is_null() && rounds[20]["board"].is_string());
}

#[test]
fn a_transcript_replays_with_its_rules_and_qu_tiles() {
    let workdir = workdir();
    let options = "--dict words.txt --min-length 5 --board Qui/te --board qu/it --transcript kept";
    let mut run = workdir.run(&format!("--game boggle --reference --json {options}")).exits(0).json();
    let transcript = std::fs::read_dir(workdir.path("kept")).unwrap().next().unwrap().unwrap().path();
    let mut replay = Ran::from(workdir.command("replay --json").arg(transcript).output().unwrap()).exits(0).json();
    assert_eq!(run["cases"][0]["rounds"][0]["words"], json!(["quite"]));
    assert_eq!(replay["cases"][0]["rounds"].take(), run["cases"][0]["rounds"].take());
}

#[test]
fn bad_options_are_refused_with_their_cause() {
    for (options, cause) in [
        ("--board abc/de", "row 2 has 2 tiles, but row 1 has 3"),
        ("--board abcdefghi/abcdefghi", "2x9 is over the limit of 8x8"),
        ("--board ab/cd --dice big", "cannot be used with"),
        ("--board ab/cd --rounds 2", "--board sets the rounds"),
        ("--rounds all", "for the word game"),
        ("--dice huge", "not new, classic or big"),
        ("--min-length 0", "--min-length"),
    ] {
        Workdir::new().run(&format!("--game boggle --reference {options}")).refuses(cause);
    }
}

#[test]
fn a_board_that_cannot_be_searched_is_never_the_contestants_fault() {
    let workdir = Workdir::new();
    workdir.write("words.txt", "a".repeat(40) + "ba");
    let board = format!("baxaaaaa/xxaaaaaa{}", "/aaaaaaaa".repeat(6));
    workdir.run(&format!("--game boggle --reference --dict words.txt --board {board}")).refuses("too many paths");

    // Only a shake or a transcript can bring such a board to the judge.
    let head = "referee transcript 1\ngame boggle\ncase 1\nseed 1\nmax-misses 9\nrules stanford\nmin-length 4\n";
    let deal = format!("board ab/cd\nboard {board}\ndictionary 1\nwords {}\nplay\n", workdir.read("words.txt"));
    workdir.write("1.in", head.to_owned() + &deal);
    workdir.write("moves", "PASS\nPASS\n");
    let mut validator = workdir.command("package-validator output 1.in 1.ans .");
    validator.stdin(std::fs::File::open(workdir.path("moves")).unwrap());
    Ran::from(validator.output().unwrap()).exits(3);
    assert!(workdir.read("judgemessage.txt").starts_with(&format!("JE: round 2: board {board}: too many paths")));
}

#[test]
fn solve_lists_the_words_of_a_board() {
    let ran = workdir().run(&format!("solve boggle --dict words.txt --board {BOARD}")).exits(0);
    assert_eq!((&*ran.stdout, &*ran.stderr), ("pals 1\nslap 1\nslate 2\n", "3 words, 4 points\n"));
}

#[test]
fn solve_totals_boards_in_order_on_any_number_of_threads() {
    let workdir = workdir();
    workdir.write("boards.txt", format!("{BOARD}\nqite\nxxxxxxxxx\n").repeat(200));
    for jobs in ["", "-j 1", "-j 3"] {
        let ran = workdir.run(&format!("solve boggle --dict words.txt --rules hasbro --boards boards.txt {jobs}"));
        assert_eq!(ran.exits(0).stdout, "3 4\n2 3\n0 0\n".repeat(200));
    }
}

#[test]
fn a_person_loses_nothing_by_a_refused_word_and_the_computer_takes_the_rest() {
    let shown = person(&format!("--board {BOARD}"), "cat\nSlate\nslate\nslax\nzebra\n\x1b[2Jx\n\nn\n");
    for expected in [
        "cat: a word needs at least 4 letters",
        "| [S] [L]  X  |\n  |  P  [A] [T] |\n  |  X   X  [E] |",
        "slate +2",
        "slate: already found",
        "slax: not in the dictionary",
        "zebra: the board has no z",
        "1 point    pals slap",
        "You:      1 word, 2 points\nComputer: 2 words, 2 points\nA draw.",
    ] {
        assert!(shown.contains(expected), "expected {expected:?} in:\n{shown}");
    }
    assert!(!shown.contains('\x1b'));
}

#[test]
fn a_person_may_play_again_until_the_input_ends() {
    assert_eq!(person("--seed 1", "\ny\nword").matches("Computer:").count(), 2);
}
