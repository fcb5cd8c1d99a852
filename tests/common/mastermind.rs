//! Dictionaries on which the word game is a game whose totals are known.

/// Every string of `pegs` letters from the first `colours` of the alphabet, in order.
pub fn codes(pegs: usize, colours: usize) -> Vec<String> {
    let extend = |code: &String| ('a'..).take(colours).map(|letter| format!("{code}{letter}")).collect::<Vec<_>>();
    (0..pegs).fold(vec![String::new()], |codes, _| codes.iter().flat_map(extend).collect())
}

/// Four different letters out of ten.
pub fn bulls_and_cows() -> Vec<String> {
    codes(4, 10).into_iter().filter(|code| code.chars().all(|letter| code.matches(letter).count() == 1)).collect()
}
