//! Plays a game's case as the validator of an exported package. The other judge runs and limits the contestant.

use std::io::{self, BufRead, Write};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use crate::base::error::Result;
use crate::games::Deal;
use crate::play::{self, BuiltIn, Dialogue, ProcessReport, State};
use crate::process::MAX_OUTPUT;
use crate::results::CaseResult;

/// How long a contestant that has closed its stdout gets to read the last answers. Kattis keeps the pipe open even
/// after its exit, so there may be nobody to read them.
const LAST_ANSWERS: Duration = Duration::from_secs(1);

/// `input` is what the contestant writes, and `output` is what it reads. Dropping `output` must close that stream.
pub fn play(deal: &Deal, mut input: impl BufRead, output: impl Write + Send + 'static) -> Result<CaseResult> {
    let (answers, written) = start_writer(output)?;
    let mut answers = Some(answers);
    let mut dialogue = Dialogue::default();
    let mut judge = BuiltIn::new(deal, &mut dialogue);
    let mut process = ProcessReport::default();
    let (mut received, mut room): (&[u8], u64) = (&[], MAX_OUTPUT);
    loop {
        let mut reply = Vec::new();
        let state = judge.exchange_fully(received, &mut reply, &mut dialogue)?;
        if state == State::Rejected {
            break;
        }
        if let Some(answers) = &answers {
            // The writer is gone if the contestant has closed its stdin, which is allowed.
            let _ = answers.send(reply);
        }
        // Dropping the sender closes the contestant's input, once the last answers have been written.
        answers.take_if(|_| state == State::Finished);
        let length = received.len();
        input.consume(length);
        received = input.fill_buf()?;
        if room == 0 && !received.is_empty() {
            process.fault = Some(play::too_much_output());
            break;
        }
        received = &received[..received.len().min(room as usize)];
        room -= received.len() as u64;
        if received.is_empty() {
            judge.hear_clean_exit(&mut dialogue);
            drop(answers);
            let _ = written.recv_timeout(LAST_ANSWERS);
            break;
        }
    }
    Ok(play::case_result(String::new(), judge.judgement(), &process, Vec::new()))
}

/// Writes the judge's answers on a thread of their own, so that a contestant may write any number of moves before it
/// reads. Once the sender is dropped and all is written, the output is closed and the receiver's wait ends.
fn start_writer(mut output: impl Write + Send + 'static) -> io::Result<(Sender<Vec<u8>>, Receiver<()>)> {
    let ((answers, queue), (writing, written)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    std::thread::Builder::new().spawn(move || {
        let _ = queue.iter().try_for_each(|answer| output.write_all(&answer));
        drop(writing);
    })?;
    Ok((answers, written))
}
