//! The contestant's end of the protocol.

use std::io::{BufRead, BufWriter, Read, Write};
use std::str::FromStr;

use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::text;
use crate::games::dictionary::{self, Dictionary};

const MAX_LINE: u64 = 1024;

/// The reference contestant's input and output. Moves are flushed before each read.
pub struct Wire {
    input: Box<dyn BufRead>,
    output: BufWriter<Box<dyn Write>>,
    line: String,
}

/// The fields of a line after its keyword.
pub struct Fields(pub Vec<String>);

impl Fields {
    pub fn get<T: FromStr>(&self, index: usize) -> Result<T> {
        let field = self.0.get(index).and_then(|field| field.parse().ok());
        field.ok_or_else(|| {
            bad_input!("the referee sent \"{}\", whose field {} is wrong", text::excerpt(self.0.join(" ")), index + 1)
        })
    }
}

impl Wire {
    pub fn new(input: impl BufRead + 'static, output: impl Write + 'static) -> Self {
        Self { input: Box::new(input), output: BufWriter::new(Box::new(output)), line: String::new() }
    }

    /// The next line, without its ending.
    pub fn line(&mut self) -> Result<&str> {
        self.output.flush()?;
        self.line.clear();
        let length =
            (&mut self.input).take(MAX_LINE).read_line(&mut self.line).context("cannot read the referee's line")?;
        ensure!(length > 0, "the referee's lines ended before FINISH");
        Ok(self.line.trim_end())
    }

    /// Reads a line that must start with `keyword`.
    pub fn expect(&mut self, keyword: &str) -> Result<Fields> {
        let line = self.line()?;
        let mut fields = line.split(' ');
        ensure!(fields.next() == Some(keyword), "expected {keyword} from the referee, got \"{}\"", text::excerpt(line));
        Ok(Fields(fields.map(String::from).collect()))
    }

    /// Reads `DICT` and its words.
    pub fn dictionary(&mut self, max_letters: usize) -> Result<Dictionary> {
        let count: usize = self.expect("DICT")?.get(0)?;
        ensure!((1..=dictionary::MAX_WORDS).contains(&count), "the referee announced {count} words");
        let mut words = String::new();
        for _ in 0..count {
            let word = self.line()?;
            ensure!(dictionary::is_word(word, max_letters), "the referee sent \"{}\" as a word", text::excerpt(word));
            words.extend([word, "\n"]);
        }
        Ok(Dictionary::from_lines(words))
    }

    /// Reads `ROUND k`, which gives true, or `FINISH`.
    pub fn next_round(&mut self) -> Result<bool> {
        let line = self.line()?;
        ensure!(
            line == "FINISH" || line.starts_with("ROUND "),
            "expected ROUND or FINISH from the referee, got \"{}\"",
            text::excerpt(line)
        );
        Ok(line != "FINISH")
    }

    pub fn guess(&mut self, guess: impl std::fmt::Display) -> Result<()> {
        Ok(writeln!(self.output, "GUESS {guess}")?)
    }

    pub fn pass(&mut self) -> Result<()> {
        Ok(writeln!(self.output, "PASS")?)
    }
}
