//! Finds the package, the public class and the main class of a Java source. Java requires a file to be named after its
//! public class, but submissions are often named after their authors, and must be renamed.

use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, take_until, take_while, take_while1};
use nom::character::complete::{anychar, char};
use nom::combinator::{iterator, opt, recognize, rest};
use nom::multi::many0_count;
use nom::{IResult, Parser};

#[derive(Debug, Default, PartialEq)]
pub struct Outline<'a> {
    pub package: Option<&'a str>,
    pub public_class: Option<&'a str>,
    /// The first class in the file that has a `main` method, as the JVM names it: `Outer$Inner`.
    pub main_class: Option<String>,
}

pub fn outline(source: &str) -> Outline<'_> {
    let mut found = Outline::default();
    // There is an item for each open brace: the name of the class whose body it opens, or `None` for any other block.
    let mut blocks: Vec<Option<&str>> = Vec::new();
    // `declared` is the class whose opening brace has not come yet. `public` is whether that word has come since the
    // last closing brace.
    let (mut previous, mut declared, mut public) = ("", None, false);
    for token in iterator(source, token).flatten() {
        match (previous, token) {
            (_, "{") => {
                if blocks.is_empty() && public {
                    found.public_class = found.public_class.or(declared);
                }
                blocks.push(declared.take());
            }
            (_, "}") => (_, public) = (blocks.pop(), false),
            (_, ";") => declared = None,
            (_, "public") => public = true,
            ("package", name) => found.package = Some(name),
            ("class" | "interface" | "enum" | "record", name) if name.starts_with(is_letter) => {
                declared = declared.or(Some(name))
            }
            ("void", "main") if !blocks.is_empty() => {
                let class = blocks.iter().flatten().copied().collect::<Vec<_>>().join("$");
                // Another class may have a `main` that only tests it, so that of the public class comes first.
                if found.main_class.is_none() || found.public_class == Some(&class) {
                    found.main_class = Some(class);
                }
            }
            _ => {}
        }
        previous = token;
    }
    found
}

/// A dotted name or a punctuation mark; `None` for a blank, a comment or a literal.
fn token(input: &str) -> IResult<&str, Option<&str>> {
    let enclosed = |open, close| recognize((tag(open), alt((recognize((take_until(close), tag(close))), rest))));
    let quoted = |quote, stops| {
        recognize((char(quote), many0_count(alt((is_not(stops), recognize((char('\\'), anychar))))), opt(char(quote))))
    };
    let skipped = alt((
        take_while1(char::is_whitespace),
        recognize((tag("//"), take_while(|letter| !matches!(letter, '\r' | '\n')))),
        enclosed("/*", "*/"),
        enclosed("\"\"\"", "\"\"\""),
        quoted('"', "\"\\\n"),
        quoted('\'', "'\\\n"),
    ));
    let name = take_while1(|letter| is_letter(letter) || letter == '.');
    alt((skipped.map(|_| None), alt((name, recognize(anychar))).map(Some))).parse(input)
}

fn is_letter(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '_' | '$')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn comments_literals_and_helper_classes_do_not_hide_the_main_class() {
        let source = r#"// public class Old {
            package a.b; import java.util.*;
            class Helper { public int x; char c = '{'; String s = "\"} void main("; Object k = Helper.class; }
            /* class Gone { */
            public final class Main<T> { static class Inner { public static void main(String[] a) {} } }"#;
        let expected =
            Outline { package: Some("a.b"), public_class: Some("Main"), main_class: Some("Main$Inner".into()) };
        assert_eq!(outline(source), expected);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        /// The public class names a file, so it must never be a path.
        #[test]
        fn any_text_gives_a_name_without_a_slash(text in r#"(public class |void main|/\*|\*/|"""|[{};"'/\\. \né]|a){0,30}"#) {
            prop_assert!(outline(&text).public_class.is_none_or(|name| !name.contains('/')));
        }
    }
}
