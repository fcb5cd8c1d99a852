//! Plays a case with moves that come from the referee itself: those that a person types, or those of a transcript.
//!
//! The solver of such a case is a *relay*, which is this program started as `referee relay FOLDER`. So it works with
//! every judge that a real solver works with. Each relay creates a file in the folder, says its name on stderr, and then
//! follows the [`Order`]s that the referee appends to that file.

use std::cell::RefCell;
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use crate::base::error::{Error, OrMachine, Result};
use crate::build::{Builder, Isolation, LanguageTable, Prepared};
use crate::play::transcript::{self, split_seat};
use crate::play::{Dialogue, LaunchSpec, Worker};
use crate::problem::Case;
use crate::process::{self, Limits};
use crate::results::CaseResult;

pub const COMMAND: &str = "relay";

// What a relay says on stderr.
const STARTED: &str = "the referee's relay follows file ";
const INPUT_ENDED: &str = "the referee's relay has no more input";

const POLL_INTERVAL: Duration = Duration::from_millis(5);
/// The problem's own memory limit is meant for a solver, and may be too low for this program.
const MEMORY_LIMIT_KIB: u64 = 1 << 20;

/// In the file, an order is one line. Its first byte says which it is.
#[derive(Clone, Copy)]
pub enum Order<'a> {
    /// Write this line to the judge.
    Write(&'a [u8]),
    /// Wait for one line of the judge.
    Read,
    /// From now on, read all that the judge sends, and report its end.
    ReadAll,
    /// Exit with 0.
    Exit,
    /// Exit with 1, so that the judge is not told that the output is complete.
    Fail,
}

impl Order<'_> {
    pub fn encode(self) -> Vec<u8> {
        match self {
            Self::Write(line) => [b">", line, b"\n"].concat(),
            Self::Read => b"<\n".into(),
            Self::ReadAll => b"*\n".into(),
            Self::Exit => b"0\n".into(),
            Self::Fail => b"1\n".into(),
        }
    }
}

pub enum Event<'a> {
    /// The relay of this seat waits for orders in this file.
    Started { seat: usize, orders: File },
    /// The judge has closed the input of a relay that was told to read all.
    InputEnded,
    /// A line of the dialogue, which is safe to print. It starts with `<` or `>`, or is `---` between passes.
    Line(&'a str),
}

/// Plays a case with a relay in each seat. `time` is the limit of the relays, and so of the judge.
pub fn play(
    case: &Case,
    time: Duration,
    transcript: Option<&mut Vec<u8>>,
    on_event: &dyn Fn(Event) -> io::Result<()>,
) -> Result<CaseResult> {
    process::catch_interrupts()?;
    let folder = tempfile::tempdir().or_machine("cannot make a temporary folder")?;
    let program = process::own_program().or_machine("cannot find the referee's own program")?;
    let command = [program.into(), COMMAND.into(), "--".into(), folder.path().into()];
    let program = match Builder::new(&LanguageTable::default())?.prepare(&command)? {
        Prepared::Ready(program) => program,
        Prepared::CompileError { message, .. } => return Err(Error::Machine(message)),
    };

    let first_error = RefCell::new(None);
    let on_line = |line: &str| {
        if let Err(error) = report(line, folder.path(), on_event) {
            first_error.borrow_mut().get_or_insert(error);
        }
    };
    let head = transcript::head(case.game(), &case.name, case.seed.unwrap_or_default(), case.deal());
    let writer = transcript.map(|output| transcript::Writer::new(output, head));
    let dialogue = Dialogue::default().written_to(writer).shown_by(Some(&on_line));
    let limits = Limits { cpu: time, wall: time, memory_kib: MEMORY_LIMIT_KIB };
    let launch = LaunchSpec { program: &program, isolation: &Isolation::Off, limits, overrun: 0.0, joining: None };
    let mut result = case.play_on(&mut Worker::default(), launch, dialogue)?;
    if let Some(explanation) = &mut result.explanation {
        explanation.stderr.clear();
    }
    first_error.take().map_or(Ok(result), |error| Err(error.into()))
}

/// Turns a line that `-v` would show into an event.
fn report(line: &str, folder: &Path, on_event: &dyn Fn(Event) -> io::Result<()>) -> io::Result<()> {
    let (seat, rest) = split_seat(line);
    let Some(note) = rest.strip_prefix("stderr: ") else { return on_event(Event::Line(line)) };
    match note.strip_prefix(STARTED) {
        Some(name) => {
            let orders = OpenOptions::new().append(true).open(folder.join(name))?;
            on_event(Event::Started { seat, orders })
        }
        None if note == INPUT_ENDED => on_event(Event::InputEnded),
        None => Ok(()),
    }
}

/// Runs the relay on its standard streams. Returns whether it must exit with 0.
pub fn serve(
    folder: &Path,
    input: impl BufRead + Send + 'static,
    mut output: impl Write,
    mut notes: impl Write + Send + 'static,
) -> io::Result<bool> {
    let (name, file) = create_orders(folder)?;
    writeln!(notes, "{STARTED}{name}")?;
    let mut orders = BufReader::new(file);
    // `Order::ReadAll` gives these two to a thread.
    let mut streams = Some((input, notes));
    loop {
        match &next_order(&mut orders)?[..] {
            [b'>', line @ ..] => output.write_all(line).and_then(|()| output.flush())?,
            b"<\n" => {
                if let Some((input, _)) = &mut streams {
                    input.skip_until(b'\n')?;
                }
            }
            b"*\n" => {
                if let Some((mut input, mut notes)) = streams.take() {
                    let mut read_all = move || io::copy(&mut input, &mut io::sink());
                    std::thread::spawn(move || read_all().and_then(|_| writeln!(notes, "{INPUT_ENDED}")));
                }
            }
            last => return Ok(last == Order::Exit.encode()),
        }
    }
}

/// Creates a file that no other relay of the case has. Its name is a number.
fn create_orders(folder: &Path) -> io::Result<(usize, File)> {
    let mut name = 0;
    loop {
        match File::create_new(folder.join(name.to_string())) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => name += 1,
            created => return Ok((name, created?)),
        }
    }
}

/// Waits until the file has one more whole line.
fn next_order(orders: &mut impl BufRead) -> io::Result<Vec<u8>> {
    let mut order = Vec::new();
    while !order.ends_with(b"\n") {
        if orders.read_until(b'\n', &mut order)? == 0 {
            std::thread::sleep(POLL_INTERVAL);
        }
    }
    Ok(order)
}
