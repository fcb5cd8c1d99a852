//! Tiles and boards, and how they are written.

use std::fmt;
use std::str::FromStr;

use crate::base::error::{Error, Result, bail, ensure};
use crate::base::text;

pub const MAX_SIDE: usize = 8;
pub const MAX_TILES: usize = MAX_SIDE * MAX_SIDE;
/// The most text that one tile may take, with its quotes and separators. Longer text is refused without being parsed.
pub const MAX_BYTES_PER_TILE: usize = 8;

/// A letter, or `qu`. Tiles are numbered in alphabetical order.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tile(u8);

impl Tile {
    pub const KINDS: usize = 27;
    pub const Q: Self = Self::letter(b'q');
    pub const QU: Self = Self(Self::Q.0 + 1);

    /// The tile of a letter from a to z.
    pub const fn letter(letter: u8) -> Self {
        Self(letter - b'a' + (letter > b'q') as u8)
    }

    /// The tile's number, which is below [`Tile::KINDS`].
    pub fn number(self) -> usize {
        self.0.into()
    }

    pub fn letters(self) -> &'static str {
        if self == Self::QU { "qu" } else { &"abcdefghijklmnopq_rstuvwxyz"[self.number()..=self.number()] }
    }
}

/// A set of a board's cells: bit `8 * row + column`.
pub type Cells = u64;

/// The cells of a set, in reading order.
pub fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

/// A cell's row and column, counted from 0.
pub fn position(cell: usize) -> (usize, usize) {
    (cell / MAX_SIDE, cell % MAX_SIDE)
}

/// The cells of the largest board that touch one of `cells`, at a side or a corner.
pub fn around(cells: Cells) -> Cells {
    const FIRST_COLUMN: Cells = 0x0101_0101_0101_0101;
    let beside = (cells << 1 & !FIRST_COLUMN) | (cells & !FIRST_COLUMN) >> 1;
    beside | (beside | cells) << MAX_SIDE | (beside | cells) >> MAX_SIDE
}

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    height: u8,
    width: u8,
    /// The tile on each cell, indexed by `8 * row + column`.
    tiles: [Tile; MAX_TILES],
}

impl Board {
    /// Makes a board from tiles in reading order, which must fill whole rows of `width`.
    pub fn new(tiles: &[Tile], width: usize) -> Result<Self> {
        ensure!(!tiles.is_empty(), "it has no tiles");
        let height = tiles.len() / width;
        ensure!(height.max(width) <= MAX_SIDE, "{height}x{width} is over the limit of {MAX_SIDE}x{MAX_SIDE}");
        let mut board = Self { height: height as u8, width: width as u8, tiles: [Tile::default(); MAX_TILES] };
        for (slots, row) in board.tiles.chunks_mut(MAX_SIDE).zip(tiles.chunks(width)) {
            slots[..width].copy_from_slice(row);
        }
        Ok(board)
    }

    pub fn height(&self) -> usize {
        self.height.into()
    }

    pub fn width(&self) -> usize {
        self.width.into()
    }

    pub fn rows(&self) -> impl Iterator<Item = &[Tile]> {
        self.tiles.chunks(MAX_SIDE).take(self.height()).map(|row| &row[..self.width()])
    }

    pub fn cells(&self) -> Cells {
        (0..self.height()).map(|row| ((1 << self.width) - 1) << (row * MAX_SIDE)).sum()
    }

    pub fn tile(&self, cell: usize) -> Tile {
        self.tiles[cell]
    }

    pub fn has(&self, tile: Tile) -> bool {
        each_cell(self.cells()).any(|cell| self.tiles[cell] == tile)
    }

    pub fn replace(&mut self, old: Tile, new: Tile) {
        self.tiles = self.tiles.map(|tile| if tile == old { new } else { tile });
    }

    /// Each row as the protocol writes it.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.rows().map(|row| row.iter().map(|tile| tile.letters()).collect::<Vec<_>>().join(" "))
    }

    /// Parses a line of a file: rows with `/` between them, or the tiles of a square.
    pub fn parse_line(written: &str) -> Result<Self> {
        Self::parse(written, Source::File)
    }

    fn parse(written: &str, source: Source) -> Result<Self> {
        let lenient = source == Source::Option;
        ensure!(written.len() <= MAX_BYTES_PER_TILE * MAX_TILES, "it is over the limit of {MAX_SIDE}x{MAX_SIDE} tiles");
        with_either_reading(|reading| {
            if written.contains('/') {
                return Self::from_rows(written.strip_suffix('/').unwrap_or(written).split('/'), reading);
            }
            if has_groups(written) && !is_tile_by_tile(written) {
                let board = Self::from_rows(groups(written), reading)?;
                // In a file, a title such as "Test sets" must not pass for a board.
                ensure!(lenient || board.height == board.width, "it is not square; put / between the rows");
                return Ok(board);
            }
            let tiles = read_tiles(written, reading)?;
            match tiles.len() {
                count if count.isqrt().pow(2) == count => Self::new(&tiles, count.isqrt()),
                count if lenient && count <= MAX_SIDE => Self::new(&tiles, count),
                count => bail!("{count} tiles do not make a square; put / between the rows"),
            }
        })
    }

    fn from_rows<'a>(rows: impl Iterator<Item = &'a str>, reading: Reading) -> Result<Self> {
        let rows: Vec<Vec<Tile>> = rows.map(|row| read_tiles(row, reading)).collect::<Result<_>>()?;
        let width = rows[0].len();
        if let Some(odd) = rows.iter().position(|row| row.len() != width) {
            bail!("row {} has {}, but row 1 has {width}", odd + 1, text::counted(rows[odd].len(), "tile"));
        }
        Self::new(&rows.concat(), width)
    }
}

impl FromStr for Board {
    type Err = Error;

    /// Like [`Board::parse_line`], but more lenient. Blanks may separate the rows of a board that is not square, and a
    /// few tiles that make no square are read as one row.
    fn from_str(written: &str) -> Result<Self> {
        Self::parse(written.trim(), Source::Option)
    }
}

/// Writes the board as `--board` takes it. `Qu` is one tile and `qu` is two, and a lone row ends in `/`, so that it
/// reads back the same.
impl fmt::Display for Board {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (number, row) in self.rows().enumerate() {
            for &tile in row {
                formatter.write_str(if tile == Tile::QU { "Qu" } else { tile.letters() })?;
            }
            if number == 0 || number + 1 < self.height() {
                formatter.write_str("/")?;
            }
        }
        Ok(())
    }
}

/// Where a board was written. A file is read more strictly, because it may also hold titles.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    File,
    Option,
}

/// Says when the letters q and u next to each other are read as the single tile `qu`.
#[derive(Clone, Copy, PartialEq)]
pub enum Reading {
    /// Only `Qu` is one tile, or a `qu` in any case that stands alone between blanks.
    Marked,
    AnyCase,
}

/// Parses with [`Reading::Marked`] first. Every `qu` is read as one tile only if that fails.
pub fn with_either_reading<T>(parse: impl Fn(Reading) -> Result<T>) -> Result<T> {
    parse(Reading::Marked).or_else(|error| parse(Reading::AnyCase).map_err(|_| error))
}

/// The tiles of a row or the faces of a die.
pub fn read_tiles(written: &str, reading: Reading) -> Result<Vec<Tile>> {
    let joins_any_case = reading == Reading::AnyCase || is_tile_by_tile(written);
    let mut tiles = Vec::with_capacity(written.len());
    let mut characters = written.chars().peekable();
    while let Some(character) = characters.next() {
        let makes_qu = |&next: &char| {
            matches!((character, next), ('Q', 'u'))
                || joins_any_case && matches!((character, next), ('q' | 'Q', 'u' | 'U'))
        };
        if characters.next_if(makes_qu).is_some() {
            tiles.push(Tile::QU);
        } else if character.is_ascii_alphabetic() {
            tiles.push(Tile::letter(character.to_ascii_lowercase() as u8));
        } else if !is_separator(character) {
            let kind = if character.is_ascii_digit() { "a digit, " } else { "" };
            bail!("\"{}\" is {kind}not a letter a-z", text::escaped(character.to_string()));
        }
    }
    Ok(tiles)
}

fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

fn groups(written: &str) -> impl Iterator<Item = &str> {
    written.split(is_separator).filter(|group| !group.is_empty())
}

fn has_groups(written: &str) -> bool {
    !written.bytes().all(|byte| byte.is_ascii_alphabetic()) && groups(written).nth(1).is_some()
}

/// Whether there are several tiles, each on its own, as in `qu i t`.
pub fn is_tile_by_tile(written: &str) -> bool {
    has_groups(written) && groups(written).all(|group| group.len() == 1 || group.eq_ignore_ascii_case("qu"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::chance::Chance;

    #[test]
    fn reads_the_ways_in_which_people_write_a_board() {
        for (written, meant) in [
            ("pers/latg/sine/ters", "pers/latg/sine/ters"),
            ("PERSLATGSINETERS", "pers/latg/sine/ters"),
            ("pers late sind", "pers/late/sind"),
            (" a b / c d ", "ab/cd"),
            ("a,b,c,d", "ab/cd"),
            ("cat", "cat/"),
            ("cats/", "cats/"),
            ("c/a/t", "c/a/t"),
            ("quit/abcd", "quit/abcd"),
            ("quit/abc", "Quit/abc"),
            ("QUAICDRNEETASNNIL", "Quaic/drne/etas/nnil"),
            ("Qua/Qub", "Qua/Qub"),
            ("qu a/qu b", "Qua/Qub"),
            ("q u/a b", "qu/ab"),
        ] {
            assert_eq!(written.parse::<Board>().unwrap().to_string(), meant, "{written}");
        }
    }

    #[test]
    fn refusals_name_the_cause() {
        for (written, cause) in [
            ("", "it has no tiles"),
            ("/", "it has no tiles"),
            ("ab//cd", "row 2 has 0 tiles, but row 1 has 2"),
            ("abc/de", "row 2 has 2 tiles, but row 1 has 3"),
            ("ab/c1", "\"1\" is a digit, not a letter a-z"),
            ("abcdefghijkl", "12 tiles do not make a square; put / between the rows"),
            ("abcdefghi/", "1x9 is over the limit of 8x8"),
        ] {
            assert_eq!(written.parse::<Board>().unwrap_err().to_string(), cause, "{written}");
        }
    }

    #[test]
    fn every_board_reads_back_as_written() {
        let mut chance = Chance::new(1, "boards", 0);
        for _ in 0..2000 {
            let (height, width) = (1 + chance.below(MAX_SIDE), 1 + chance.below(MAX_SIDE));
            let tiles: Vec<Tile> =
                (0..height * width).map(|_| [Tile::Q, Tile::letter(b'u'), Tile::QU][chance.below(3)]).collect();
            let board = Board::new(&tiles, width).unwrap();
            assert_eq!(board.to_string().parse::<Board>().unwrap(), board);
        }
    }

    #[test]
    fn any_text_gives_a_board_or_an_error() {
        let mut chance = Chance::new(1, "board text", 0);
        for _ in 0..20_000 {
            let pieces = ["q", "Q", "u", "a", "/", " ", ",", "é"];
            let written: String = (0..chance.below(12)).map(|_| pieces[chance.below(pieces.len())]).collect();
            if let Ok(board) = written.parse::<Board>() {
                let letters = written.to_lowercase().replace(['/', ' ', ','], "");
                assert_eq!(board.rows().flatten().map(|tile| tile.letters()).collect::<String>(), letters);
            }
        }
    }
}
