//! Files of dice and of boards.
//!
//! Unlike a word, a die or a board cannot be left out without changing what the others mean. So only titles and
//! comments are passed over, and any other line that does not parse is an error.

use super::board::{self, Board};
use super::dice::{self, Dice};
use crate::base::error::{Context, Result, bad_input, ensure};
use crate::base::text;
use crate::games::dictionary::listing::{self, Count, Parsed, Skipped};

const MAX_TITLE_LINES: usize = 10;

pub fn parse_dice(bytes: &[u8]) -> Result<Parsed<Dice>> {
    let Parsed { content, warnings } = parse_lines(bytes, "die", dice::parse_die, Dice::check_count)?;
    Ok(Parsed { content: Dice::new(content)?, warnings })
}

pub fn parse_boards(bytes: &[u8]) -> Result<Parsed<Vec<Board>>> {
    let parsed = parse_lines(bytes, "board", Board::parse_line, |count| {
        ensure!(count > 0, "holds no boards");
        Ok(())
    })?;
    let is_two_by_two = |board: &Board| (board.height(), board.width()) == (2, 2);
    ensure!(
        parsed.content.len() != 4 || !parsed.content.iter().all(is_two_by_two) || bytes.contains(&b'/'),
        "this may be one 4x4 board or four 2x2 boards; write each board on one line, with / between its rows"
    );
    Ok(parsed)
}

fn parse_lines<T>(
    bytes: &[u8],
    noun: &str,
    parse: fn(&str) -> Result<T>,
    check_count: fn(usize) -> Result<()>,
) -> Result<Parsed<Vec<T>>> {
    let content = text::decode(bytes);
    listing::checked_line_count(&content)?;
    let mut entries = listing::entries(&content).filter(|(_, entry)| !entry.starts_with('#')).peekable();
    let mut titles = Skipped::default();
    for _ in 0..MAX_TITLE_LINES {
        let Some((line, title)) = entries.next_if(|(_, entry)| reads_as_prose(entry) && parse(entry).is_err()) else {
            break;
        };
        titles.add(line, title);
    }
    let count = entries.peek().and_then(|&(line, entry)| Count::parse(line, entry));
    let entries: Vec<_> = entries.skip(count.is_some().into()).collect();

    let mut warnings = Vec::from_iter(titles.warning(&format!("not a {noun}")));
    if let Some(count) = count {
        warnings.extend(count.check(entries.len(), entries.len())?);
    }
    check_count(entries.len()).map_err(|error| match warnings.first() {
        Some(warning) => bad_input!("{error} ({warning})"),
        None => error,
    })?;
    let mut content = Vec::with_capacity(entries.len());
    for (line, entry) in entries {
        content.push(parse(entry).with_context(|| format!("line {line}: {noun} \"{}\"", text::excerpt(entry)))?);
    }
    Ok(Parsed { content, warnings })
}

fn reads_as_prose(entry: &str) -> bool {
    entry.ends_with(':') || entry.contains(' ') && !entry.contains('/') && !board::is_tile_by_tile(entry)
}
