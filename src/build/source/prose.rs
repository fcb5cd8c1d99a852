//! Removes from a source the text that only looks like an import.
//!
//! The search for imports follows every word on a line that has a mark such as `from ` or `require`. That suits a build,
//! where a needless file does no harm. But in a handout, the message "no move from the solver" must not bring along the
//! teacher's `solver.js`.

use regex_lite::{Captures, Regex};

use crate::build::language::Language;

const STRING: &str = r#"(?s:""".*?"""|'''.*?''')|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`"#;
/// In OCaml, a capitalised word is a module only before a dot or after these keywords. Elsewhere it is a constructor.
const OCAML_MODULE: &str = r"\b[A-Z]\w*\.|\b(?:open!?|include|module\s+\w+\s*=)\s+[A-Z]\w*";
/// The languages in which an import gives its file's name in quotes. Any other word on that line is a variable.
const QUOTING_LANGUAGES: [&str; 5] = ["javascript", "typescript", "lua", "php", "ruby"];

/// Returns what is left of a source for the search for imports. It has no comments, and no strings that hold a space.
pub fn without_prose(language: &Language, source: &str) -> String {
    let string_or_comment = regex(&format!("({STRING})|{}", comment_pattern(language)));
    let code = string_or_comment.replace_all(source, |found: &Captures| match found.get(1) {
        Some(string) if !string.as_str().contains(char::is_whitespace) => string.as_str().to_owned(),
        _ => " ".to_owned(),
    });
    if language.name == "ocaml" {
        return all_matches(&regex(OCAML_MODULE), &code);
    }
    if !QUOTING_LANGUAGES.contains(&&*language.name) {
        return code.into_owned();
    }
    let string = regex(STRING);
    // An import line is cut down to its mark and its strings. The `;` keeps the search from taking the next line for
    // its continuation.
    let mark_and_strings = |line: &str| {
        let mark = language.imports.iter().find(|mark| line.to_lowercase().contains(*mark))?;
        Some(format!("{mark} {};\n", all_matches(&string, line)))
    };
    code.lines().filter_map(mark_and_strings).collect()
}

fn comment_pattern(language: &Language) -> &'static str {
    match &*language.name {
        "python" => "#.*",
        "perl" | "ruby" => r"#.*|(?ms:^=[a-z].*?^=(?:cut|end))",
        "php" => r"#.*|//.*|(?s:/\*.*?\*/)",
        "lua" => r"(?s:--\[\[.*?\]\])|--.*",
        "haskell" => r"(?s:\{-.*?-\})|--.*",
        "ocaml" => r"(?s:\(\*.*?\*\))",
        // `{$i file}` is a directive, and no comment.
        "pascal" => r"//.*|(?s:\(\*.*?\*\))|\{[^$}][^}]*\}",
        _ if language.has_headers() => r"//.*|(?s:/\*.*?\*/)",
        // This includes the languages that a user has added, so it has the most common kinds of comment.
        _ => r"# .*|//.*|(?s:/\*.*?\*/)",
    }
}

fn all_matches(pattern: &Regex, text: &str) -> String {
    Vec::from_iter(pattern.find_iter(text).map(|found| found.as_str())).join(" ")
}

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
