//! `referee replay`: a true transcript gives the run's result again, and no other gives any.

use crate::common::{Ran, Workdir};
use serde_json::Value;

const WORD: &str = include_str!("../stored/v1/word.txt");
const BOGGLE: &str = include_str!("../stored/v1/boggle.txt");
const TWENTY_FOUR: &str = include_str!("../stored/v1/24.txt");

/// Plays, then replays each case where nothing but its transcript is at hand. Gives the run.
#[track_caller]
fn play_and_replay(workdir: &Workdir, arguments: &str) -> Value {
    let ran = workdir.run(&format!("--json --transcript kept {arguments}"));
    let run = ran.json();
    let cases = run["cases"].as_array().unwrap();
    assert!(!cases.is_empty());
    for case in cases {
        let again = replay(workdir.read(&format!("kept/{}.txt", case["name"].as_str().unwrap())));
        let replayed = again.json();
        assert_eq!(judged(&replayed["cases"][0]), judged(case), "{arguments}");
        assert_eq!((&replayed["game"], &replayed["seed"]), (&run["game"], &run["seed"]));
        if cases.len() == 1 {
            assert_eq!(again.status, ran.status, "{arguments}");
        }
    }
    run
}

/// A case without the parts that a transcript does not keep.
fn judged(case: &Value) -> Value {
    let mut case = case.clone();
    if let Some(explanation) = case.get_mut("explanation").and_then(Value::as_object_mut) {
        explanation.retain(|part, _| !["again", "again_anywhere", "hint", "stderr"].contains(&part.as_str()));
    }
    case
}

fn replay(transcript: impl AsRef<[u8]>) -> Ran {
    let workdir = Workdir::new();
    workdir.write("case.txt", transcript);
    workdir.run("replay --json case.txt")
}

/// The transcript with `old` replaced once, and the number of the line where that is.
fn altered(transcript: &str, old: &str, new: &str) -> (String, usize) {
    let start = transcript.find(old).unwrap_or_else(|| panic!("no {old:?}"));
    (transcript.replacen(old, new, 1), transcript[..start].matches('\n').count() + 1)
}

#[test]
fn every_game_and_rule_replays() {
    let workdir = Workdir::new();
    workdir.write("words.txt", "quit\nquiet\nqat\ntie\nties\nsite\nend\nplay\n");
    for options in [
        "word --cases 3 --seed 18446744073709551615",
        "word --secrets double,our --guesses dictionary",
        "word --dict words.txt --rounds all --guesses consistent",
        "word --adversary --case 2 --rounds 3",
        "boggle --rounds 2",
        "boggle --dict words.txt --rules hasbro --board qit/ets --board qat",
        "boggle --dict words.txt --min-length 2 --board Quit/ets --board quit/sets --board q/a/t",
        "24 --rounds 3",
        "24 --case 1 --cards 3 --target -2 --find one",
    ] {
        let run = play_and_replay(&workdir, &format!("--time-limit 30s --game {options} --reference"));
        assert_eq!(run["verdict"], "AC", "{options}");
    }
}

#[test]
fn every_verdict_replays() {
    let workdir = Workdir::new();
    workdir.write("words.txt", "host\ndouble\nour\n");
    for (verdict, options, solver) in [
        ("AC", "", "printf 'GUESS double\\nGUESS our'"),
        ("PA", "", "echo PASS; echo GUESS our"),
        ("PA", "", "echo GUESS double; echo GUESS host"),
        ("WA", "", "exit 0"),
        ("WA", "", "echo GUESS d0uble; echo GUESS double; exit 1"),
        ("WA", "--max-misses 1", "echo GUESS a; echo GUESS b; echo GUESS double"),
        ("PE", "", "echo end; echo PASS"),
        ("PE", "", "echo PASS; echo PASS; echo PASS"),
        ("TLE", "--time-limit 50ms --wall-limit 30s", "echo GUESS double; while :; do :; done"),
        ("ILE", "--wall-limit 300ms", "printf 'GUESS double\\nGUESS our'; cat > /dev/null"),
        ("MLE", "--memory-limit 8M", "text=x; while [ ${#text} -lt 30000000 ]; do text=$text$text; done"),
        ("OLE", "", "echo GUESS double; head -c 70000 /dev/zero"),
        ("OLE", "--time-limit 30s", "yes \"#$(printf %60000s x)\""),
        ("RTE", "", "echo GUESS double; echo GUESS our; exit 3"),
        ("RTE", "", "printf 'GUESS dou'; kill -TERM $$"),
    ] {
        workdir.script("solver", solver);
        let run =
            play_and_replay(&workdir, &format!("--game word --dict words.txt --secrets double,our {options} ./solver"));
        assert_eq!(run["verdict"], verdict, "{solver}");
    }
}

#[test]
fn a_failure_of_the_referee_replays_as_je() {
    let (head, _) = WORD.split_once("< GAME").unwrap();
    let (before_the_end, _) = WORD.split_once("> PASS").unwrap();
    let foot = |process| {
        format!("end\nprocess {process}\ncpu-ms 0 of 1\nwall-ms 0 of 1\nmemory-kib 0 of 1\nverdict JE\nscore 0\n")
    };
    for start in [head, before_the_end] {
        let run = replay(start.to_owned() + &foot("JE no room")).exits(3).json();
        assert_eq!(run["cases"][0]["message"], "no room");
    }
    replay(head.to_owned() + &foot("ok")).refuses("the transcript has no dialogue");
}

#[test]
fn any_bytes_of_a_contestant_replay_and_stay_text() {
    let workdir = Workdir::new();
    let mut moves = Vec::new();
    for byte in (0..=u8::MAX).filter(|&byte| byte != b'\n') {
        moves.extend([b"GUESS a", &[byte][..], b"\n#", &[byte], b"\r\n"].concat());
    }
    moves.extend("\n \n\t\r\r\n# \\x41 \\\\ \u{202e} \u{85} \u{feff} 词 \\\n  pass  \n\u{1b}[2J< FINISH\n".bytes());
    workdir.write("moves", moves);
    workdir.script("solver", "cat moves");
    let run = play_and_replay(&workdir, "--game boggle --board pers/latg ./solver");
    assert_eq!(run["verdict"], "PE");
    assert_eq!(run["cases"][0]["rounds"][0]["misses"], 255);
    assert!(!workdir.read("kept/1.txt").contains(|character: char| character.is_control() && character != '\n'));
}

#[test]
fn an_altered_answer_or_result_is_named_by_its_line() {
    for (transcript, old, new, difference) in [
        (WORD, "< RESULT 1 1 0", "< RESULT 1 1 1", r#""< RESULT 1 1 1", but the judge gives "< RESULT 1 1 0""#),
        (WORD, "< RESULT 1 1 0\n", "", r##""> # one o, in place", but the judge gives "< RESULT 1 1 0""##),
        (WORD, "< FINISH\n", "", r#"no more lines, but the judge gives "< FINISH""#),
        (WORD, "end\n", "< FINISH\nend\n", r#""< FINISH", but the judge gives no line there"#),
        (WORD, "verdict PA", "verdict AC", "AC, but the judge gives PA"),
        (WORD, "score 44.", "score 94.", "the score 94."),
        (BOGGLE, "< RESULT 0 absent", "< RESULT 1 ok", r#""< RESULT 1 ok", but the judge gives "< RESULT 0 absent""#),
        (BOGGLE, "< e t s", "< e s t", r#""< e s t", but the judge gives "< e t s""#),
        (
            TWENTY_FOUR,
            "< RESULT 0 value",
            "< RESULT 1 ok",
            r#""< RESULT 1 ok", but the judge gives "< RESULT 0 value""#,
        ),
    ] {
        let (transcript, line) = altered(transcript, old, new);
        let ran = replay(transcript);
        assert_eq!(ran.stdout, "");
        ran.refuses(&format!("case.txt: line {line}: the transcript has {difference}"));
    }
}

#[test]
fn an_altered_deal_move_or_fault_shows_in_what_follows() {
    for (transcript, old, new) in [
        (WORD, "secret double", "secret books"),
        (WORD, "> GUESS host", "> GUESS double"),
        (WORD, "> PASS", "> oops\n> PASS"),
        (BOGGLE, "rules hasbro", "rules stanford"),
        (TWENTY_FOUR, "target 24", "target 28"),
        (TWENTY_FOUR, "process RTE", "process ok\nnote"),
    ] {
        replay(altered(transcript, old, new).0).refuses(", but the judge gives ");
    }
}

#[test]
fn a_damaged_line_is_named_with_its_cause() {
    for (transcript, old, new, cause) in [
        (WORD, "referee transcript 1", "referee transcript 3", "transcript version 3 needs a newer referee"),
        (WORD, "referee transcript 1", "{\"format\": 1}", "not a transcript"),
        (WORD, "game word", "game chess", "game \"chess\": no such game"),
        (WORD, "> PASS", "1> PASS", "expected \"<\", \">\" or \"end\", got \"1> PASS\""),
        (WORD, "secret our", "secret hour", "secret \"hour\": not in the dictionary"),
        (WORD, "dictionary 6", "dictionary 7", "dictionary \"7\": 6 words follow"),
        (WORD, "dictionary 6", "dictionary 5", "dictionary \"5\": more words follow"),
        (WORD, "dictionary 6", "dictionary 1000001", "dictionary \"1000001\": expected 1 to 1000000 words"),
        (WORD, "> PASS", "PASS", "expected \"<\", \">\" or \"end\", got \"PASS\""),
        (WORD, "> PASS", "> PASS\\x4", "a damaged escape"),
        (WORD, "process ok", "process AC fine", "process \"AC fine\": AC is no fault"),
        (WORD, "cpu-ms ", "cpu-ms 1e999 of 1\nnote ", "cpu-ms \"1e999 of 1\": expected \"USED of LIMIT\""),
        (BOGGLE, "board Quit/ets", "board Quit/et", "board \"Quit/et\": row 2 has 2 tiles"),
        (TWENTY_FOUR, "hand 3C 3D", "hand 3C 3C", "hand \"3C 3C 8C 8D\": a deck has only one 3C"),
    ] {
        let (transcript, line) = altered(transcript, old, new);
        replay(transcript).refuses(&format!("case.txt: line {line}: {cause}"));
    }
    let (repeating, line) = altered(WORD, "words host", "words our");
    replay(repeating).refuses(&format!("line {line}: \"our\" is no word, or a repeated one"));
    replay(WORD.replace('\n', "\r")).refuses("its lines end in CR");
    replay(WORD.repeat(2)).refuses("text after the end of the transcript");
    replay(WORD.replace("seed 1\n", "")).refuses("the \"seed\" line is missing");
}

#[test]
fn what_is_no_transcript_is_refused() {
    replay("").refuses("case.txt: the file is empty");
    replay(b"\x7fELF\xff\n").refuses("case.txt: not a transcript");
    replay("\n".repeat(2000) + WORD).refuses("blank lines in a row");
    Workdir::new().run("replay /dev/zero").refuses("line 1 is too long");
    Workdir::new().run("replay absent.txt").refuses("cannot read absent.txt");
}

#[test]
fn a_key_of_a_later_release_is_passed_over() {
    let later = WORD.replace("seed 1\n", "seed 1\nsha256-sum ab\n").replace("process ok\n", "process ok\ncores 2\n");
    assert_eq!(replay(later).json(), replay(WORD).json());
}

#[test]
fn a_head_past_its_limits_is_refused() {
    let with_head = |lines: String| replay(WORD.replacen("game word\n", &lines, 1));
    with_head("secret our\n".repeat(1_000_001)).refuses("line 1000002: over 1000000 \"secret\" lines");
    with_head((1..=1001).map(|length| "k".repeat(length) + "\n").collect()).refuses("over 1000 different keys");
}

#[test]
fn every_truncation_is_told_from_an_alteration() {
    let workdir = Workdir::new();
    for length in 1..WORD.trim_end().len() {
        workdir.write("case.txt", &WORD[..length]);
        let line = WORD[..length].matches('\n').count() + 1;
        workdir.run("replay case.txt").refuses(&format!("case.txt: line {line}: the transcript is cut short"));
    }
}

#[test]
fn a_transcript_as_an_editor_saves_it_gives_the_same_result() {
    for clean in [WORD, BOGGLE, TWENTY_FOUR] {
        let expected = replay(clean).json();
        let utf_16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        let texts = [
            clean.replace('\n', "\r\n"),
            format!("\u{feff}{clean}"),
            clean.trim_end().to_owned(),
            format!("\n{}", clean.replace('\n', "\n\n    ")),
            clean.lines().map(|line| line.to_owned() + if line.starts_with('>') { "\n" } else { " \n" }).collect(),
        ];
        for (number, saved) in texts.map(String::into_bytes).into_iter().chain([utf_16]).enumerate() {
            assert_eq!(replay(saved).json(), expected, "variant {number}");
        }
    }
}

#[test]
fn min_score_sets_the_exit_status_and_the_table_explains() {
    let workdir = Workdir::new();
    workdir.write("case.txt", WORD);
    workdir.run("replay --min-score 44 case.txt").exits(0);
    let ran = workdir.run("replay --min-score 45 case.txt").exits(1);
    assert!(ran.stdout.contains("round 2: gave up after 1 guess"), "{}", ran.stdout);
}
