//! Why a case was not AC. The verdict, the usual hint, the page's grouping and shrinking all follow from the cause.

use serde::{Deserialize, Serialize};

use super::verdict::Verdict::{self, Ce, Ile, Je, Mle, Ole, Pa, Pe, Rte, Tle, Wa};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    // What the contestant wrote, in any game.
    LongLine,
    NoMove,
    MalformedMove,
    ByteOrderMark,
    MoveAfterFinish,
    TooManyMisses,
    ExitedEarly,
    ExitedInLastRound,
    // The word game.
    SeveralWords,
    NotAWord,
    NotInDictionary,
    InconsistentGuess,
    GaveUp,
    // Boggle.
    ShortWord,
    UnknownWord,
    WordOffBoard,
    MissedQuWords,
    FoundNoWord,
    MissedShortestWords,
    MissedLongerWords,
    MissedDiagonals,
    MissedWords,
    // The game of 24.
    NoExpression,
    WrongCards,
    WrongValue,
    MissedSolutions,
    // What an interactor, a checker or a sample dialogue found.
    JudgeRejected,
    JudgeRejectedFormat,
    PartialPoints,
    DiffersFromSample,
    // Limits.
    MemoryLimit,
    TimeLimit,
    OutputLimit,
    ScratchLimit,
    ProcessLimit,
    OwnProgram,
    // The contestant was idle. The hints for these causes depend on its language, so `row` leaves them empty.
    Unflushed,
    NoNewline,
    ReadsTooMuch,
    NeitherBegins,
    WaitsForInput,
    Idle,
    // The ways in which the contestant's process can end abnormally.
    BadMemoryAccess,
    StackOverflow,
    MissingLibrary,
    Abort,
    ArithmeticError,
    FileTooLarge,
    Signal,
    ExitStatus,
    ReportedError,
    // The case could not be judged, because the program did not build, or the judge or the referee failed.
    DoesNotBuild,
    JudgeFailed,
    RefereeFailed,
    /// The cause is not known. Either a transcript or an earlier format stored only the verdict, or a later release
    /// stored a cause that this one does not have.
    #[default]
    #[serde(other)]
    Unknown,
}

impl Cause {
    pub fn verdict(self) -> Verdict {
        self.row().0
    }

    /// What happened, in words that fit every case with this cause.
    pub fn title(self) -> &'static str {
        self.row().1
    }

    /// The likely mistake or the remedy. It may be empty.
    pub fn hint(self) -> &'static str {
        self.row().2
    }

    /// Merges the causes that one bug can give on different cases. For example, a solver that misses only the shortest
    /// words of one board may miss all words of a smaller one.
    pub fn generalised(self) -> Self {
        match self {
            Self::ShortWord | Self::UnknownWord | Self::WordOffBoard => Self::UnknownWord,
            Self::WrongCards | Self::WrongValue => Self::WrongValue,
            Self::MissedQuWords
            | Self::FoundNoWord
            | Self::MissedShortestWords
            | Self::MissedLongerWords
            | Self::MissedDiagonals => Self::MissedWords,
            other => other,
        }
    }

    fn row(self) -> (Verdict, &'static str, &'static str) {
        match self {
            Self::LongLine => (Ole, "a line is too long", "end each move with a newline"),
            Self::NoMove => (Pe, "a line is not a move", "print debugging to stderr, or start the line with #"),
            Self::MalformedMove => {
                (Pe, "a move is written wrongly", "a move is GUESS, a space and the guess, or PASS alone")
            }
            Self::ByteOrderMark => {
                (Pe, "the output starts with a byte-order mark", "write to stdout without a byte-order mark")
            }
            Self::MoveAfterFinish => (Pe, "it moved after FINISH", "exit on FINISH, and print any summary to stderr"),
            Self::TooManyMisses => {
                (Wa, "too many guesses were rejected", "learn from each RESULT; send PASS to give up a round")
            }
            Self::ExitedEarly => {
                (Wa, "it exited before the last round", "keep playing until FINISH; send PASS to give up a round")
            }
            Self::ExitedInLastRound => {
                (Pa, "it exited in the last round", "keep playing until FINISH; send PASS to give up a round")
            }
            Self::SeveralWords => {
                (Pe, "a guess has several words", "send one word a line, and end every line with a newline")
            }
            Self::NotAWord => (
                Wa,
                "a guess is not made of letters",
                "a guess is 1-255 letters a-z, with no quotes, digits or other marks",
            ),
            Self::NotInDictionary => (
                Wa,
                "a guess is not in the dictionary",
                "the RULES line says which guesses are legal; only \"any\" allows words outside DICT",
            ),
            Self::InconsistentGuess => (
                Wa,
                "a guess cannot be the secret",
                "under \"consistent\", drop every word that would have given another x, y or correct; a letter that is \
                 twice in one word and once in the other adds 1 to x",
            ),
            Self::GaveUp => (
                Pa,
                "it gave up a round",
                "a round given up costs more than trying every word; if no word seemed to fit, check how x counts \
                 repeated letters",
            ),
            Self::ShortWord => (
                Pa,
                "it guessed words that are too short",
                "the RULES line gives the length of the shortest word; a miss costs a point",
            ),
            Self::UnknownWord => (
                Pa,
                "it guessed words that are not in the dictionary",
                "guess only whole words of the DICT list, one a line; a miss costs a point",
            ),
            Self::WordOffBoard => (
                Pa,
                "it guessed words that are not on the board",
                "a path goes between neighbouring tiles, never wraps around an edge, and uses a tile once",
            ),
            Self::MissedQuWords => (
                Pa,
                "it missed the words with \"qu\"",
                "every missed word has \"qu\", which is one tile of two letters",
            ),
            Self::FoundNoWord => (
                Pa,
                "it found no word",
                "send GUESS for each word of the board before PASS; a path may step diagonally",
            ),
            Self::MissedShortestWords => (
                Pa,
                "it missed the shortest words",
                "only words of the shortest length were missed; the length on the RULES line is itself allowed",
            ),
            Self::MissedLongerWords => (
                Pa,
                "it missed words that start with another",
                "every missed word starts with a word that was found; keep searching after a word",
            ),
            Self::MissedDiagonals => (
                Pa,
                "it missed words that step diagonally",
                "the missed words step diagonally; a tile has up to eight neighbours",
            ),
            Self::MissedWords => (
                Pa,
                "it missed some words",
                "follow a missed word's path (r is the row, c the column); does backtracking free each tile?",
            ),
            Self::NoExpression => (
                Pe,
                "a guess is not an expression",
                "write only cards, brackets and + - * / between two operands, as in GUESS (10+5-9)*4",
            ),
            Self::WrongCards => (
                Pa,
                "it guessed with the wrong cards",
                "a guess uses each card of the hand exactly once, and no other number",
            ),
            Self::WrongValue => (
                Pa,
                "it guessed expressions that miss the target",
                "each rejected guess costs a point; compute with exact fractions, and PASS when done",
            ),
            Self::MissedSolutions => (Pa, "it missed solutions", ""),
            Self::JudgeRejected => (Wa, "the judge rejected the output", ""),
            Self::JudgeRejectedFormat => (Pe, "the judge could not read the output", ""),
            Self::PartialPoints => (Pa, "the judge gave partial points", ""),
            Self::DiffersFromSample => (
                Wa,
                "the output differs from the sample",
                "a sample shows only one way to play, so another valid strategy may differ from it too",
            ),
            Self::MemoryLimit => (
                Mle,
                "over the memory limit",
                "look for endless recursion or a growing table; all of its processes count",
            ),
            Self::TimeLimit => (
                Tle,
                "over the time limit",
                "look for an endless loop, or a loop that misses the end of the input; build with optimisation",
            ),
            Self::OutputLimit => {
                (Ole, "over the limit on output", "look for a loop that prints; send debugging to stderr")
            }
            Self::ScratchLimit => (
                Ole,
                "over the limit on files",
                "keep data in memory; if you delete a memory-mapped file, keep it open, or it counts as too large",
            ),
            Self::ProcessLimit => (Rte, "over the limit on processes or threads", "start fewer of them"),
            Self::OwnProgram => (
                Rte,
                "it put a native program or library in its scratch folder",
                "only source code is judged; do not run a compiled program or library of your own",
            ),
            Self::Unflushed => (Ile, "it did not flush a move", ""),
            Self::NoNewline => (Ile, "it did not end a move with a newline", ""),
            Self::ReadsTooMuch => (Ile, "it reads a line too many", ""),
            Self::NeitherBegins => (Ile, "neither side writes first", ""),
            Self::WaitsForInput => (Ile, "it waits for input when a move is due", ""),
            Self::Idle => (Ile, "it sleeps, or does not exit", ""),
            Self::BadMemoryAccess => {
                (Rte, "a bad memory access", "look for an index out of range or a bad pointer; try -fsanitize=address")
            }
            Self::StackOverflow => (
                Rte,
                "a stack overflow",
                "look for endless recursion; give the referee the source, and it builds with a large stack",
            ),
            Self::MissingLibrary => {
                (Rte, "a library is missing", "link it with -static, or put the folder of its DLLs first on PATH")
            }
            Self::Abort => (Rte, "it aborted", "look for a failed assertion or an uncaught exception"),
            Self::ArithmeticError => (Rte, "an arithmetic error", "look for a division by zero"),
            Self::FileTooLarge => (Rte, "a file is too large", "it wrote a file past the size limit"),
            Self::Signal => (Rte, "it was ended by a signal", "the referee did not send this signal"),
            Self::ExitStatus => {
                (Rte, "it exited with a status other than 0", "its stderr may say why; a solver must exit with 0")
            }
            Self::ReportedError => (
                Rte,
                "it stopped with an error",
                "--save DIR keeps its input, so that you can repeat this in a debugger",
            ),
            Self::DoesNotBuild => (Ce, "it cannot be built or started", ""),
            Self::JudgeFailed => (Je, "the judge failed", "this is not the contestant's fault"),
            Self::RefereeFailed => (Je, "the referee or the machine failed", "this is not the contestant's fault"),
            Self::Unknown => (Je, "the cause was not stored", ""),
        }
    }
}
