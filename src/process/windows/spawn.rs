//! Starts a process in a job of its own, and ends that job.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Stdio};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::Media::timeBeginPeriod;
use windows_sys::Win32::System::Diagnostics::Debug::{SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess};

use super::job::{JobObject, KILLED};
use super::{Sampler, sampler, signals, wait_for_any};
use crate::process::environment::unconfined_command;
use crate::process::outcome::ExitReport;
use crate::process::{Exit, Launch, Role, Usage};

/// The system's own CPU limit is for when the referee is suspended or busy, and cannot sample.
const CPU_MARGIN: Duration = Duration::from_secs(2);
/// A process that a driver holds up may outlast its kill. We do not wait for it longer than this.
const TIME_TO_DIE: Duration = Duration::from_secs(5);

// The standard library does not give the handle of a child's thread, which `ResumeThread` needs.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// A tree's first process, and its job.
pub struct Spawned {
    leader: Child,
    job: Arc<JobObject>,
    started: Instant,
}

impl Spawned {
    /// The process is made suspended, so that it is in the job before its first instruction.
    pub fn start(launch: &Launch, [input, output, errors]: [Stdio; 3]) -> io::Result<Self> {
        // This error has no system error code, so that it counts as the machine's failure and never as the program's.
        let of_job = |error| io::Error::other(format!("job object: {error}"));
        // A contestant's memory is sampled. If it were refused any, it would crash and not get MLE.
        let memory_kib = matches!(launch.role, Role::Tool).then_some(launch.limits.memory_kib);
        let job = JobObject::new(Some(launch.limits.cpu + CPU_MARGIN), memory_kib).map_err(of_job)?;

        let mut command = unconfined_command(launch);
        if let Some(directory) = &launch.directory {
            command.current_dir(directory);
        }
        prepare_for_children();
        // In a process group of its own, Ctrl-C does not reach it.
        command.creation_flags(CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED);
        let mut leader = command.stdin(input).stdout(output).stderr(errors).spawn()?;
        if let Err(error) = job.add(leader.as_raw_handle()).and_then(|()| resume(&leader)) {
            leader.kill()?;
            return Err(of_job(error));
        }
        Ok(Self { leader, job: Arc::new(job), started: Instant::now() })
    }

    pub fn sampler(&self) -> Sampler {
        Sampler::new(self.job.clone())
    }

    /// Can be waited for, as long as this lives.
    pub fn leader(&self) -> HANDLE {
        self.leader.as_raw_handle()
    }

    pub fn kill(&self) -> io::Result<()> {
        self.job.kill()
    }

    /// Kills what is left of the tree, and waits until it is gone.
    pub fn end(mut self) -> io::Result<ExitReport> {
        let wall = self.started.elapsed();
        let living: Vec<OwnedHandle> =
            self.job.process_ids()?.into_iter().filter_map(|id| self.job.open_process(id)).collect();
        self.kill()?;
        let deadline = Instant::now() + TIME_TO_DIE;
        let mut memory_kib = 0;
        for process in living.iter().map(AsRawHandle::as_raw_handle).chain([self.leader()]) {
            wait_for_any(&[process], deadline.saturating_duration_since(Instant::now()))?;
            memory_kib = memory_kib.max(sampler::memory(process).peak_kib);
        }
        let exit = match self.leader.try_wait()?.and_then(|status| status.code()) {
            Some(code) if code != KILLED as i32 => signals::exit_of(code),
            _ => Exit::Killed,
        };
        Ok(ExitReport {
            exit,
            usage: Usage { cpu: self.job.cpu()?, wall, memory_kib },
            processes: living.len(),
            was_suspended: false,
        })
    }
}

fn resume(process: &Child) -> io::Result<()> {
    // SAFETY: the handle is open.
    match unsafe { NtResumeProcess(process.as_raw_handle()) } {
        0.. => Ok(()),
        status => Err(io::Error::other(format!("cannot resume the process: status {status:#x}"))),
    }
}

/// Turns off error dialogs, makes timers exact to a millisecond, and puts the referee in a job that kills its children
/// when it ends. Only the first call has an effect.
fn prepare_for_children() {
    static OWN_JOB: OnceLock<io::Result<JobObject>> = OnceLock::new();
    OWN_JOB.get_or_init(|| {
        // SAFETY: these calls take and give plain numbers.
        let referee = unsafe {
            // Children inherit this, so a missing DLL or a crash opens no dialog.
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            // A wait would otherwise end up to 16 ms late, which the meter would take for a suspension.
            timeBeginPeriod(1);
            GetCurrentProcess()
        };
        // With the referee in a job, a child that is not yet in its own dies with the referee too.
        JobObject::new(None, None).and_then(|job| job.add(referee).map(|()| job))
    });
}
