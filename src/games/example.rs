//! What `referee check` needs of a game: edge cases, and smaller versions of a case.

use std::ops::Range;

use super::GameCase;
use crate::games::dictionary::Dictionary;

/// A case that can be made smaller, and be given on a command line.
pub trait Example: Sync {
    fn case(&self) -> Box<dyn GameCase>;

    /// Small cases under the same rules, each named after the mistake that it catches.
    fn edge_cases(&self) -> Vec<(&'static str, Box<dyn Example>)>;

    /// One entry for each way to shrink it, such as by rounds or by words.
    fn smaller(&self) -> Vec<Candidates<'_>>;

    /// Describes the case's size, such as `1 round, 2 words`.
    fn size(&self) -> String;

    /// The options that, with `--game`, deal exactly this case, whatever a `referee.toml` says.
    fn options(&self) -> Vec<String>;
}

/// Strictly smaller cases, the smallest first.
pub type Candidates<'a> = Box<dyn Iterator<Item = Box<dyn Example>> + 'a>;

pub fn candidates<'a>(examples: impl Iterator<Item = impl Example + 'static> + 'a) -> Candidates<'a> {
    Box::new(examples.map(|example| Box::new(example) as Box<dyn Example>))
}

/// The ranges of a list that shrinking tries to remove: all of it, each half, each quarter, and so on down to each
/// item.
pub fn cuts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let sizes = std::iter::successors((length > 0).then_some(length), |&size| (size > 1).then(|| size.div_ceil(2)));
    // Cuts at the end come first, so that the start of a case remains, which a solver plays as it did before.
    sizes.flat_map(move |size| (0..length).step_by(size).rev().map(move |start| start..length.min(start + size)))
}

/// One copy of the list for each of its [`cuts`], with that range removed. No copy is empty.
pub fn shorter<Item: Clone>(items: &[Item]) -> impl Iterator<Item = Vec<Item>> {
    cuts(items.len()).skip(1).map(|cut| [&items[..cut.start], &items[cut.end..]].concat())
}

/// The `--words` option that gives a dictionary. It is empty for an embedded one, which is the default.
pub fn words_option(dictionary: &Dictionary) -> Vec<String> {
    match dictionary.embedded_name() {
        Some(_) => Vec::new(),
        None => super::WORDS.with(dictionary.lines().trim_end().replace('\n', ",")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_loses_halves_and_then_single_items() {
        let lists: Vec<String> = shorter(&['a', 'b', 'c', 'd']).map(String::from_iter).collect();
        assert_eq!(lists, ["ab", "cd", "abc", "abd", "acd", "bcd"]);
        assert_eq!(shorter(&['a']).count(), 0);
        assert_eq!(cuts(0).count(), 0);
    }
}
