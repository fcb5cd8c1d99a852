//! Keeps the JVM running on a thread of its own, and exchanges one line with it for each build.

use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use crate::base::error::{OrMachine, Result};
use crate::process::bounded::Job;
use crate::process::{Child, Launcher, NativeTree, Scratch};

/// Without a request for this long, the JVM ends and gives its memory back.
const MAX_IDLE: Duration = Duration::from_secs(10);
/// The time limit of the whole process. It is long, because each request has a time limit of its own.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);

/// When it has been dropped, neither a process nor the scratch folder is left.
pub struct Server {
    requests: Option<Sender<String>>,
    answers: Receiver<Vec<u8>>,
    /// The thread owns the launcher, because the running child borrows it. When the thread ends, it returns the
    /// launcher and the scratch folder.
    thread: Option<JoinHandle<(Launcher, Scratch)>>,
}

impl Server {
    /// The job's time limit holds for each request.
    pub fn start(mut launcher: Launcher, scratch: Scratch, job: Job) -> Result<Self> {
        let ((requests, its_requests), (its_answers, answers)) = (mpsc::channel(), mpsc::channel());
        let thread = std::thread::Builder::new().spawn(move || {
            let _ = serve(&mut launcher, job, &its_requests, &its_answers);
            (launcher, scratch)
        });
        Ok(Self { requests: Some(requests), answers, thread: Some(thread.or_machine("cannot start a thread")?) })
    }

    /// Returns the answer to a line, or `None` if the JVM could not be started, has ended, or was stopped at a limit.
    pub fn ask(&mut self, line: &str) -> Option<Vec<u8>> {
        self.requests.as_ref()?.send(format!("{line}\n")).ok()?;
        self.answers.recv().ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.requests = None;
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

/// After an error the tree may still run, until the launcher is dropped.
fn serve(launcher: &mut Launcher, job: Job, requests: &Receiver<String>, answers: &Sender<Vec<u8>>) -> Result<()> {
    let time_limit = job.time_limit;
    let mut child = Child::start(launcher, Job { time_limit: LIFETIME, ..job }.into_launch())?;
    while let Ok(request) = requests.recv_timeout(MAX_IDLE)
        && let Some(answer) = exchange(&mut child, &request, time_limit)?
    {
        let _ = answers.send(answer);
    }
    child.end(None).map(drop)
}

fn exchange(child: &mut Child<NativeTree>, request: &str, time_limit: Duration) -> Result<Option<Vec<u8>>> {
    // This brings its wall time up to date.
    child.elapsed();
    let deadline = child.wall_time() + time_limit;
    child.send(request.as_bytes());
    let (mut answer, mut received) = (Vec::new(), Vec::new());
    while !answer.ends_with(b"\n") {
        if child.has_ended() || child.check()?.is_some() || child.wall_time() > deadline {
            return Ok(None);
        }
        child.wait()?;
        child.take_output(&mut received);
        answer.extend(&received);
    }
    Ok(Some(answer.trim_ascii_end().to_vec()))
}
