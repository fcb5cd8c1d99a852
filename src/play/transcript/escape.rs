//! Turns any bytes into one line that is safe to print, and back again.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take};
use nom::character::complete::hex_digit1;
use nom::combinator::{all_consuming, map, map_opt, value};
use nom::multi::many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::base::text;

pub fn escape(line: &[u8], output: &mut Vec<u8>) {
    // A line of printable ASCII without a backslash needs no escapes.
    if line.iter().all(|byte| matches!(byte, b' '..=b'[' | b']'..=b'~')) {
        return output.extend_from_slice(line);
    }
    let parts: Vec<String> = line.split(|&byte| byte == b'\\').map(text::escaped).collect();
    output.extend_from_slice(parts.join(r"\\").as_bytes());
}

pub fn unescape(line: &str) -> Option<Vec<u8>> {
    if !line.contains('\\') {
        return Some(line.into());
    }
    let byte = |digits| u8::from_str_radix(digits, 16).ok().map(|byte| vec![byte]);
    let character = |digits| {
        char::from_u32(u32::from_str_radix(digits, 16).ok()?).map(|character| character.to_string().into_bytes())
    };
    let parsed: IResult<&str, Vec<Vec<u8>>, ()> = all_consuming(many0(alt((
        map(is_not(r"\"), Vec::from),
        value(vec![b'\\'], tag(r"\\")),
        value(vec![b'\t'], tag(r"\t")),
        value(vec![b'\r'], tag(r"\r")),
        map_opt(preceded(tag(r"\x"), take(2usize)), byte),
        map_opt(delimited(tag(r"\u{"), hex_digit1, tag("}")), character),
    ))))
    .parse(line);
    parsed.ok().map(|(_, parts)| parts.concat())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::chance::Chance;

    #[test]
    fn any_line_comes_back_unchanged() {
        let pieces: [&[u8]; 12] = [
            b"a",
            b"\\",
            b"x41",
            b"\t",
            b"\r",
            b"\0",
            b"\x1b",
            b"\xff",
            b"\xc2",
            "\u{202e}".as_bytes(),
            "词".as_bytes(),
            b"\"'",
        ];
        let mut chance = Chance::new(1, "escape", 0);
        for _ in 0..2000 {
            let line: Vec<u8> =
                (0..chance.below(8)).flat_map(|_| pieces[chance.below(pieces.len())].to_vec()).collect();
            let mut escaped = Vec::new();
            escape(&line, &mut escaped);
            let escaped = String::from_utf8(escaped).unwrap();
            assert!(!escaped.contains(char::is_control), "{escaped:?}");
            assert_eq!(unescape(&escaped), Some(line));
        }
    }
}
