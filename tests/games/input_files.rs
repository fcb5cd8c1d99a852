//! Dictionaries, dice and boards, as people save them.

use crate::common::{Ran, Workdir};

/// The same lines, saved in other ways.
fn savings(clean: &str) -> Vec<(&'static str, Vec<u8>)> {
    let each_line = |change: fn(&str) -> String| clean.lines().map(change).collect::<String>().into_bytes();
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}").encode_utf16().flat_map(bytes).collect();
    vec![
        ("a count line", format!("{}\n{clean}", clean.lines().count()).into()),
        ("no last newline", clean.trim_end().into()),
        ("upper case", clean.to_uppercase().into()),
        ("lower case", clean.to_lowercase().into()),
        ("CRLF", clean.replace('\n', "\r\n").into()),
        ("CR", clean.replace('\n', "\r").into()),
        ("a byte-order mark", format!("\u{feff}{clean}").into()),
        ("UTF-16LE", utf16(u16::to_le_bytes)),
        ("UTF-16BE", utf16(u16::to_be_bytes)),
        ("indentation", each_line(|line| format!(" \t{line}\u{a0} \n"))),
        ("blank lines", each_line(|line| format!("\n{line}\n \n"))),
        ("a spreadsheet", each_line(|line| format!("\"{line}\",,\n,,\n"))),
    ]
}

/// Runs a command on a file named `input`.
fn run_on(command: &str, content: impl AsRef<[u8]>) -> Ran {
    let workdir = Workdir::new();
    workdir.write("input", content);
    workdir.write("words.txt", WORDS);
    workdir.run(command)
}

const WORDS: &str = "tea\neat\nquit\nate\n";
const DICTIONARY: &str = "solve boggle --min-length 1 --board te/ai/xQu --dict input";
const ALL_WORDS: &str = "ate 1\neat 1\nquit 1\ntea 1\n";
const DICE: &str = "play boggle --seed 1 --dict words.txt --dice input";
const BOARDS: &str = "solve boggle --rules hasbro --dict words.txt --boards input";
const FOUR_DICE: &str = "AACIOT\nHIMNQU\nABJMOQu\nQuQuQuQuQuQu\n";

#[test]
fn every_way_of_saving_a_file_gives_the_clean_result() {
    for (command, clean) in [(DICTIONARY, WORDS), (DICE, FOUR_DICE), (BOARDS, "te/ax\nQuite\nxxxteaxxx\n")] {
        let expected = run_on(command, clean).exits(0);
        for (way, content) in savings(clean) {
            let ran = run_on(command, content);
            assert_eq!(
                (ran.stdout, ran.stderr),
                (expected.stdout.clone(), expected.stderr.clone()),
                "{way}: {command}"
            );
        }
        let titled = run_on(command, format!("Test sets\n\n{clean}")).exits(0);
        assert_eq!(titled.stdout, expected.stdout);
        assert!(titled.stderr.starts_with("warning: input: skipped 1 entry, on line 1: \"Test sets\""));
    }
}

#[test]
fn duplicates_are_dropped_and_other_entries_get_one_warning() {
    let ran = run_on(DICTIONARY, format!("10th\n{WORDS}host's\nTEA\ncafé\n")).exits(0);
    assert_eq!(ran.stdout, ALL_WORDS);
    let warnings: Vec<_> = ran.stderr.lines().filter(|line| line.starts_with("warning")).collect();
    let expected = "warning: input: skipped 3 entries, the first on line 1: \"10th\" is not a word of the letters a-z";
    assert_eq!(warnings, [expected]);
}

#[test]
fn bad_dictionaries_are_refused_with_the_file_and_the_cause() {
    run_on(DICTIONARY, "5\ntea\neat\n").refuses("input: line 1: the count is 5, but only 2 entries follow");
    run_on(DICTIONARY, "").refuses("input: holds no words");
    run_on(DICTIONARY, b"\xff\x00\x1b[2J").refuses("input: holds no words");
    run_on(DICTIONARY, "a".repeat(64)).exits(0);
    run_on(DICTIONARY, "tea\r\n".to_owned() + &"a".repeat(65)).refuses("input: line 2: ");
    Workdir::new().run(DICTIONARY).refuses("cannot read input");
}

#[test]
fn files_past_the_limits_are_refused() {
    for command in [DICTIONARY, DICE, BOARDS] {
        run_on(&command.replace("input", "/dev/zero"), "").refuses("/dev/zero: over the limit of 64 MiB");
        run_on(command, "\r".repeat(4_000_001)).refuses("input: over the limit of 4000000 lines");
    }
    let word = |number: u32| [4, 3, 2, 1, 0].map(|place| b'a' + (number >> (4 * place) & 15) as u8);
    let too_many: Vec<u8> = (0..=1_000_000).flat_map(|number| word(number).into_iter().chain([b'\n'])).collect();
    run_on(DICTIONARY, too_many).refuses("line 1000001: over the limit of 1000000 words");
}

const LAST: u32 = 1 << 5;
const WORD: u32 = 1 << 6;

/// Stanford's format, from each edge's letter, flags and child. The root is edge 1.
fn lexicon(edges: &[(u8, u32, u32)]) -> Vec<u8> {
    let edges = edges.iter().map(|&(letter, flags, child)| u32::from(letter - b'a' + 1) | flags | child << 8);
    let body: Vec<u8> = std::iter::once(0).chain(edges).flat_map(u32::to_be_bytes).collect();
    [format!("DAWG:1:{}:", body.len()).into_bytes(), body].concat()
}

#[test]
fn a_binary_lexicon_loads_with_its_shared_endings() {
    // Both e and t lead to the node at edge 3.
    let edges = [(b'e', 0, 3), (b't', LAST | WORD, 3), (b'a', WORD, 0), (b'i', LAST | WORD, 0)];
    let ran = run_on("solve boggle --min-length 1 --board et/ai --dict input", lexicon(&edges));
    assert_eq!(ran.exits(0).stdout, "ea 1\nei 1\nt 1\nta 1\nti 1\n");
}

#[test]
fn a_damaged_lexicon_is_refused() {
    let doubling = |last_flags| {
        let levels = (1..50).flat_map(|level| [(b'a', 0, 2 * level + 1), (b'b', LAST, 2 * level + 1)]);
        lexicon(&levels.chain([(b'c', last_flags, 0)]).collect::<Vec<_>>())
    };
    for (content, cause) in [
        (lexicon(&[(b'a', LAST | WORD, 1)]), "edge 1 is part of a cycle"),
        (lexicon(&[(b'a', LAST, 9)]), "edge 9 is past the end"),
        (lexicon(&[(b'a', WORD, 0)]), "edge 2 is past the end"),
        (lexicon(&[(b'a', WORD, 0), (b'a', LAST | WORD, 0)]), "edge 2 repeats a letter"),
        (doubling(LAST | WORD), "over the limit of 1000000 words"),
        (doubling(LAST), "edge 99 leads to no word"),
        (b"DAWG:1:400:abcd".into(), "cut short: 4 of 400 bytes"),
        (b"DAWG:1:x".into(), "its header is not"),
    ] {
        run_on(DICTIONARY, content).refuses(cause);
    }
}

#[test]
fn bad_dice_and_boards_are_refused_with_the_line_and_the_cause() {
    run_on(DICE, FOUR_DICE.replace("ABJMOQu", "333333")).refuses("input: line 3: die \"333333\": \"3\" is a digit");
    run_on(DICE, FOUR_DICE.replace("HIMNQU", "HIMNQ")).refuses("line 2: die \"HIMNQ\": 5 faces, but a die has 6");
    run_on(DICE, "abcdef\n".repeat(15)).refuses("input: 15 lines are not a set of dice");
    run_on(DICE, "abcdefgh\n".repeat(1000)).refuses("input: 1000 lines are not a set of dice");
    run_on(BOARDS, "abcd\n\nabcde\n").refuses("input: line 3: board \"abcde\": 5 tiles do not make a square");
    run_on(BOARDS, "# none yet\n").refuses("input: holds no boards");
}

#[test]
fn one_board_written_as_a_grid_gets_a_warning() {
    run_on(BOARDS, "pers\nlatg\nsine\nters\n").refuses("one 4x4 board or four 2x2 boards");
    run_on(BOARDS, "pe/rs\nla/tg\nsi/ne\nte/rs\n").exits(0);
}
