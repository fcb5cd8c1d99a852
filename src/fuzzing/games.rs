//! The moves and the input files of the built-in games.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{accepted, assert_printable};
use crate::diagnose::{Replay, replay};
use crate::games::Deal;
use crate::games::boggle::files;
use crate::games::dictionary::{self, Dictionary};
use crate::play::transcript::{Reader, Writer, head};
use crate::play::{self, BuiltIn, Dialogue, ProcessReport};

/// A contestant's output, in the games whose guesses are words. Its length picks the rules.
pub fn moves(output: &[u8]) {
    static DEALS: LazyLock<[Deal; 4]> = LazyLock::new(|| {
        [
            "game word\nguesses any\nsecret quit\nsecret tie",
            "game word\nguesses consistent\nsecret ties\nsecret quiet",
            "game word\nguesses dictionary\nadversary 2",
            "game boggle\nrules hasbro\nmin-length 3\nboard qit/ets\nboard ti/se",
        ]
        .map(deal)
    });
    play_and_replay(&DEALS[output.len() % DEALS.len()], output);
}

/// What follows `GUESS` in the game of 24.
pub fn expressions(expression: &[u8]) {
    static DEALS: LazyLock<[Deal; 2]> = LazyLock::new(|| {
        ["game 24\ntarget 24\nfind all\nhand 3C 3D 8C 8D", "game 24\ntarget 0\nfind one\nhand AS 10H KD"].map(deal)
    });
    DEALS.iter().for_each(|deal| play_and_replay(deal, &[b"GUESS ", expression].concat()));
}

pub fn dictionaries(file: &[u8]) {
    let parse = |file| Dictionary::parse(file, dictionary::MAX_LETTERS);
    let Some(parsed) = accepted(parse(file)) else { return };
    parsed.warnings.iter().for_each(|warning| assert_printable(warning));
    let (words, mut seen) = (parsed.content, HashSet::new());
    assert!(words.len() > 0);
    assert!(words.words().all(|word| dictionary::is_word(word, dictionary::MAX_LETTERS) && seen.insert(word)));
    assert_eq!(parse(words.lines().as_bytes()).expect("a clean list loads").content.lines(), words.lines());
}

/// What follows the mark of a binary lexicon.
pub fn lexicon(rest: &[u8]) {
    dictionaries(&[b"DAWG:", rest].concat());
}

pub fn dice(file: &[u8]) {
    if let Some(parsed) = accepted(files::parse_dice(file)) {
        parsed.warnings.iter().for_each(|warning| assert_printable(warning));
        let board = parsed.content.shake(&mut crate::base::chance::Chance::new(1, "fuzzing", 0));
        assert_eq!(board.height(), board.width());
    }
}

pub fn boards(file: &[u8]) {
    let Some(parsed) = accepted(files::parse_boards(file)) else { return };
    parsed.warnings.iter().for_each(|warning| assert_printable(warning));
    for board in parsed.content {
        assert_eq!(board.to_string().parse().ok(), Some(board), "a board reads back as it is written");
    }
}

fn deal(statement: &str) -> Deal {
    let head = format!(
        "referee transcript 1\ncase 1\nseed 1\nmax-misses 5\n{statement}\n\
         dictionary 6\nwords quit quiet tie ties site zebra\nplay\n"
    );
    Reader::new(head.as_bytes()).header().expect("a valid deal").deal
}

/// Whatever a contestant writes, its transcript replays to the same result.
fn play_and_replay(deal: &Deal, output: &[u8]) {
    let (mut transcript, mut reply) = (Vec::new(), Vec::new());
    let mut dialogue =
        Dialogue::default().written_to(Some(Writer::new(&mut transcript, head(deal.game.name, "1", 1, Some(deal)))));
    let mut judge = BuiltIn::new(deal, &mut dialogue);
    judge.exchange_fully(output, &mut reply, &mut dialogue).expect("a judge does not fail");
    judge.hear_clean_exit(&mut dialogue);
    let played = play::case_result("1".into(), judge.judgement(), &ProcessReport::default(), dialogue.recent());
    assert_printable(&played.message);
    dialogue.into_transcript().and_then(|writer| writer.finish(None, &played).ok()).expect("a vector takes any write");
    let Replay::Judged(replayed) = replay(&transcript[..]).expect("a true transcript replays") else {
        panic!("a game needs no problem")
    };
    assert_eq!(serde_json::to_string(&replayed.submissions[0].cases[0]).ok(), serde_json::to_string(&played).ok());
}
