//! Parses a contestant's line into a move. The form of a move is the same in every game.

use nom::branch::alt;
use nom::bytes::complete::{tag, tag_no_case};
use nom::character::complete::space1;
use nom::combinator::{eof, map, rest, value};
use nom::sequence::preceded;
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move<'a> {
    /// What follows the keyword, trimmed and not empty.
    Guess(&'a [u8]),
    Pass,
    /// An empty line or a comment.
    Nothing,
}

impl<'a> Move<'a> {
    pub fn parse(line: &'a [u8]) -> Option<Self> {
        let parsed: IResult<&[u8], Self, ()> = alt((
            map(preceded((tag_no_case("GUESS"), space1), rest), Self::Guess),
            value(Self::Pass, (tag_no_case("PASS"), eof)),
            value(Self::Nothing, alt((eof, tag("#")))),
        ))
        .parse(line.trim_ascii());
        parsed.ok().map(|(_, parsed)| parsed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_take_any_case_and_blanks() {
        assert_eq!(Move::parse(b" \tgUeSs  \tHost \r"), Some(Move::Guess(b"Host")));
        assert_eq!(Move::parse(b"GUESS 1 + 2"), Some(Move::Guess(b"1 + 2")));
        assert_eq!(Move::parse(b"pass "), Some(Move::Pass));
        for line in ["", "  ", "#", " # GUESS a"] {
            assert_eq!(Move::parse(line.as_bytes()), Some(Move::Nothing), "{line}");
        }
    }

    #[test]
    fn other_lines_are_no_moves() {
        for line in ["GUESS", "GUESS  ", "GUESSa", "PASS now", "PASSED", "host", "\u{feff}PASS"] {
            assert_eq!(Move::parse(line.as_bytes()), None, "{line}");
        }
    }
}
