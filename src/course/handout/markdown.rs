//! Turns a statement into Markdown, so that each is written once. It knows only the LaTeX that the statements use.

/// A command with one argument, and what Markdown puts before and after that.
const COMMANDS: [(&str, &str, &str); 3] =
    [("\\texttt{", "`", "`"), ("\\emph{", "*", "*"), ("\\section*{", "### ", "\n")];

/// Course systems do not typeset formulas, so symbols become plain characters, and a formula is put in italics.
const SYMBOLS: [(&str, &str); 9] = [
    ("\\begin{itemize}", ""),
    ("\\end{itemize}", ""),
    ("\\item", "-"),
    ("\\le", "≤"),
    ("\\ge", "≥"),
    ("\\ell", "ℓ"),
    ("\\#", "#"),
    ("--", "–"),
    ("$", "*"),
];

pub fn from_latex(latex: &str) -> String {
    let mut text = SYMBOLS.iter().fold(latex.to_owned(), |text, (symbol, plain)| text.replace(symbol, plain));
    for (command, before, after) in COMMANDS {
        while let Some((head, rest)) = text.split_once(command) {
            let (argument, tail) = rest.split_once('}').expect("a statement closes its braces");
            text = [head, before, argument, after, tail].concat();
        }
    }
    text
}
