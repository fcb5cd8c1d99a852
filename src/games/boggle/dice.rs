//! Sets of dice, and shaking them.

use super::board::{self, Board, MAX_BYTES_PER_TILE, MAX_SIDE, Tile};
use crate::base::chance::Chance;
use crate::base::error::{Result, bad_input, ensure};
use crate::base::text;

const FACES: usize = 6;

/// The sets of the default cases, in order.
const NAMED: [(&str, &str); 3] = [
    (
        "new",
        "AAEEGN ABBJOO ACHOPS AFFKPS AOOTTW CIMOTU DEILRX DELRVY \
         DISTTY EEGHNW EEINSU EHRTVW EIOSST ELRTTY HIMNQU HLNNRZ",
    ),
    (
        "classic",
        "AACIOT ABILTY ABJMOQ ACDEMP ACELRS ADENVZ AHMORS BIFORX \
         DENOSW DKNOTU EEFHIY EGKLUY EGINTV EHINPS ELPSTU GILRUW",
    ),
    (
        "big",
        "AAAFRS AAEEEE AAFIRS ADENNN AEEEEM AEEGMU AEGMNN AFIRSY BJKQXZ CCNSTW CEIILT CEILPT CEIPST \
         DDLNOR DDHNOT DHHLOR DHLNOR EIIITT EMOTTT ENSSSU FIPRSY GORRVW HIPRRY NOOTUW OOOTTU",
    ),
];

pub type Die = [Tile; FACES];

pub fn parse_die(written: &str) -> Result<Die> {
    ensure!(written.len() <= MAX_BYTES_PER_TILE * FACES, "a die has {FACES} faces, and a line holds one die");
    board::with_either_reading(|reading| {
        let faces = board::read_tiles(written, reading)?;
        faces[..].try_into().map_err(|_| bad_input!("{}, but a die has {FACES}", text::counted(faces.len(), "face")))
    })
}

/// Dice that fill a square.
#[derive(Debug, PartialEq)]
pub struct Dice(Vec<Die>);

impl Dice {
    pub fn new(dice: Vec<Die>) -> Result<Self> {
        Self::check_count(dice.len())?;
        Ok(Self(dice))
    }

    pub fn check_count(count: usize) -> Result<()> {
        ensure!(
            (2..=MAX_SIDE).any(|side| side * side == count),
            "{} not a set of dice: a set has one die a line and fills a square, so 4, 9, 16, 25, 36, 49 or 64 lines",
            if count == 1 { "1 line is".into() } else { format!("{count} lines are") }
        );
        Ok(())
    }

    pub fn built_in() -> impl Iterator<Item = (&'static str, Self)> {
        let parse = |dice: &str| dice.split(' ').map(parse_die).collect::<Result<_>>().and_then(Self::new);
        NAMED.into_iter().map(move |(name, dice)| (name, parse(dice).expect("the built-in dice are sets")))
    }

    /// Places the dice at random, and rolls each.
    pub fn shake(&self, chance: &mut Chance) -> Board {
        let mut dice = self.0.clone();
        chance.shuffle(&mut dice);
        let tiles: Vec<Tile> = dice.iter().map(|die| die[chance.below(FACES)]).collect();
        Board::new(&tiles, tiles.len().isqrt()).expect("a set fills a board")
    }
}

/// The name of a built-in set, or else the faces of each die.
impl std::fmt::Display for Dice {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if let Some((name, _)) = Self::built_in().find(|(_, dice)| dice == self) {
            return formatter.write_str(name);
        }
        let dice: Vec<String> = self.0.iter().map(|die| die.map(Tile::letters).concat()).collect();
        formatter.write_str(&dice.join(" "))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn qu_is_one_face_when_marked_or_when_seven_letters_leave_no_choice() {
        let faces = |written| parse_die(written).map(|die| die.map(Tile::letters).join(" "));
        assert_eq!(faces("HIMNQU").unwrap(), "h i m n q u");
        for written in ["ABJMOQu", "abjmoqu", "ABJMOQU", "A B J M O QU", "a,b,j,m,o,qu"] {
            assert_eq!(faces(written).unwrap(), "a b j m o qu");
        }
        assert_eq!(faces("HIMNQu").unwrap_err().to_string(), "5 faces, but a die has 6");
    }

    #[test]
    fn a_shake_uses_each_die_once_and_puts_any_face_anywhere() {
        let dice =
            Dice::new(["abcdef", "ghijkl", "mnopqr", "stuvwx"].map(|die| parse_die(die).unwrap()).into()).unwrap();
        let mut chance = Chance::new(1, "shake", 0);
        let number = |face: &Tile| usize::from(face.letters().as_bytes()[0] - b'a');
        let mut seen = [[0; 4 * FACES]; 4];
        for _ in 0..12_000 {
            let faces: Vec<usize> = dice.shake(&mut chance).rows().flatten().map(number).collect();
            assert_eq!(faces.iter().map(|face| 1 << (face / FACES)).sum::<u32>(), 0b1111);
            faces.iter().enumerate().for_each(|(place, &face)| seen[place][face] += 1);
        }
        assert!(seen.as_flattened().iter().all(|times| (400..600).contains(times)), "{seen:?}");
    }
}
