use std::collections::BTreeSet;
use std::sync::Arc;

use super::*;
use crate::base::chance::Chance;
use crate::games::boggle::board::{MAX_TILES, position};
use crate::games::boggle::dice::Dice;
use crate::games::boggle::path;
use crate::games::boggle::rules::Scoring;
use crate::games::dictionary::Dictionary;

const ANY_LENGTH: Rules = Rules { scoring: Scoring::Stanford, min_length: 1 };

fn lexicon(words: impl IntoIterator<Item = impl AsRef<str>>) -> Lexicon {
    Lexicon::new(Arc::new(Dictionary::from_words(words)))
}

fn touch((row, column): (usize, usize), other: (usize, usize)) -> bool {
    row.abs_diff(other.0) <= 1 && column.abs_diff(other.1) <= 1
}

/// Tries every tile at every turn, and shares no table with the code under test.
fn naively_spells(board: &Board, rest: &str, used: &[(usize, usize)]) -> bool {
    let mut tiles = board.rows().enumerate().flat_map(|(r, row)| (0..).zip(row).map(move |(c, tile)| ((r, c), tile)));
    rest.is_empty()
        || tiles.any(|(here, tile)| {
            rest.starts_with(tile.letters())
                && !used.contains(&here)
                && used.last().is_none_or(|&last| touch(last, here))
                && naively_spells(board, &rest[tile.letters().len()..], &[used, &[here]].concat())
        })
}

/// Checks the dispatched search, the portable one and the tracer. Gives the number of words.
fn check(lexicon: &Lexicon, searcher: &mut Searcher, rules: Rules, board: &Board) -> usize {
    let all = 0..lexicon.dictionary.len() as WordId;
    let scoring = all.filter(|&id| lexicon.word(id).len() >= rules.min_length);
    let mut expected = Vec::new();
    for id in scoring {
        let (word, path) = (lexicon.word(id), path::of_word(board, lexicon.word(id)));
        assert_eq!(path.is_some(), naively_spells(board, word, &[]), "{word} on {board}");
        if let Some(path) = path {
            assert_eq!(path.iter().map(|&cell| board.tile(cell).letters()).collect::<String>(), word);
            assert!(path.windows(2).all(|pair| touch(position(pair[0]), position(pair[1]))));
            assert_eq!(BTreeSet::from_iter(&path).len(), path.len());
            expected.push(id);
        }
    }
    assert_eq!(searcher.words(board).unwrap(), expected, "{board}");
    let points = expected.iter().map(|&id| rules.points(lexicon.word(id).len())).sum();
    assert_eq!(searcher.total(board), Ok(Total { words: expected.len() as u64, points }), "{board}");

    let dispatched = searcher.walk.found().to_vec();
    assert!(searcher.walk.run(lexicon.index(), board));
    assert_eq!(searcher.walk.found(), dispatched, "{board}");
    expected.len()
}

#[test]
fn agrees_with_a_naive_search_on_every_shape_of_board() {
    let mut chance = Chance::new(1, "search", 0);
    let tiles = [Tile::letter(b'a'), Tile::letter(b'h'), Tile::letter(b'z'), Tile::Q, Tile::letter(b'u'), Tile::QU];
    let mut words_found = 0;
    for shape in 0..3 * MAX_TILES {
        let (height, width) = (1 + shape / 8 % 8, 1 + shape % 8);
        let mut pick = |most: usize, exact: bool| -> Vec<Tile> {
            let count = if exact { most } else { 1 + chance.below(most) };
            (0..count).map(|_| tiles[chance.below(tiles.len())]).collect()
        };
        let words: BTreeSet<String> =
            (0..150).map(|_| pick(6, false).into_iter().map(Tile::letters).collect()).collect();
        let boards = [(); 2].map(|()| Board::new(&pick(height * width, true), width).unwrap());
        let mut words = Vec::from_iter(words);
        chance.shuffle(&mut words);
        let rules = Rules { scoring: [Scoring::Stanford, Scoring::Hasbro][shape % 2], min_length: 1 + chance.below(4) };
        let lexicon = lexicon(words);
        let mut searcher = Searcher::new(&lexicon, rules);
        words_found += boards.iter().map(|board| check(&lexicon, &mut searcher, rules, board)).sum::<usize>();
    }
    assert!(words_found > 5000);
}

#[test]
fn agrees_with_a_naive_search_on_dice_and_english() {
    let lexicon = Lexicon::new(Dictionary::large());
    let rules = Rules { scoring: Scoring::Hasbro, min_length: 3 };
    let mut searcher = Searcher::new(&lexicon, rules);
    let mut chance = Chance::new(1, "english", 0);
    for (_, dice) in Dice::built_in() {
        assert!(check(&lexicon, &mut searcher, rules, &rules.adapt(dice.shake(&mut chance))) > 10);
    }
}

#[test]
fn boards_of_nearly_one_letter_are_solved_though_their_paths_are_countless() {
    let runs = (1..=MAX_LETTERS).map(|length| "a".repeat(length));
    let lexicon = lexicon(runs.chain(["a".repeat(40) + "b"]));
    let mut searcher = Searcher::new(&lexicon, ANY_LENGTH);
    assert_eq!(searcher.words(&"a".repeat(64).parse().unwrap()), Ok((0..64).collect()));
    for (height, width) in (1..=8).flat_map(|height| (1..=8).map(move |width| (height, width))) {
        let board = Board::new(&vec![Tile::letter(b'a'); height * width], width).unwrap();
        assert_eq!(searcher.trace_each_word(&board), Ok((0..(height * width) as WordId).collect()), "{board}");
    }
    let with_b = format!("{}b{}", "a".repeat(11), "a".repeat(52)).parse().unwrap();
    assert_eq!(path::of_word(&with_b, lexicon.word(64)).and_then(|path| path.last().copied()), Some(11));
}

#[test]
fn a_hopeless_search_is_given_up() {
    // The b is walled in by one a, which the word would need twice.
    let board = format!("baxaaaaa/xxaaaaaa{}", "/aaaaaaaa".repeat(6));
    let lexicon = lexicon(["a".repeat(40) + "ba"]);
    assert_eq!(Searcher::new(&lexicon, ANY_LENGTH).words(&board.parse().unwrap()), Err(TooManyPaths));
}
