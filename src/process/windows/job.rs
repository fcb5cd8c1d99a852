//! A job object: the processes that are put in it, and all that they start.

use std::io;
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{ERROR_MORE_DATA, HANDLE};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_JOB_TIME, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOB_OBJECT_LIMIT_PROCESS_MEMORY,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS,
    JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation,
    QueryInformationJobObject, SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{OpenProcess, PROCESS_QUERY_INFORMATION, PROCESS_SYNCHRONIZE};

use super::{TICK_NANOS, checked, from_ticks, owned};

/// The exit status of what we kill. Windows has no code of this value.
pub const KILLED: u32 = 0xE052_4546;
/// The most processes of a job that are listed. Any further ones are killed with the rest, but their memory is not
/// measured.
const MAX_LISTED: usize = 1024;

/// Its processes are killed when it is dropped, and when the referee ends in any way.
pub struct JobObject(OwnedHandle);

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
#[repr(C)]
struct ProcessList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_LISTED],
}

impl JobObject {
    /// The system kills all its processes at `cpu`, and refuses each of them memory past `memory_kib`.
    pub fn new(cpu: Option<Duration>, memory_kib: Option<u64>) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        let basic = &mut limits.BasicLimitInformation;
        // `DIE_ON_UNHANDLED_EXCEPTION` ends a crashed process at once, without a dialog.
        basic.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        if let Some(cpu) = cpu {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_JOB_TIME;
            basic.PerJobUserTimeLimit = (cpu.as_nanos() / u128::from(TICK_NANOS)) as i64;
        }
        if let Some(memory_kib) = memory_kib {
            basic.LimitFlags |= JOB_OBJECT_LIMIT_PROCESS_MEMORY;
            limits.ProcessMemoryLimit = memory_kib as usize * 1024;
        }
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the handle is new, and the limits are of the class and the size that we say.
        unsafe {
            let job = owned(CreateJobObjectW(null(), null()))?;
            checked(SetInformationJobObject(job.as_raw_handle(), class, (&raw const limits).cast(), size))?;
            Ok(Self(job))
        }
    }

    pub fn add(&self, process: HANDLE) -> io::Result<()> {
        // SAFETY: the system checks both handles.
        checked(unsafe { AssignProcessToJobObject(self.0.as_raw_handle(), process) })
    }

    /// The CPU time of all the job's processes, including those that have ended.
    pub fn cpu(&self) -> io::Result<Duration> {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: this is the type of that class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut used) }?;
        Ok(from_ticks(used.TotalUserTime + used.TotalKernelTime))
    }

    /// The ids of the job's living processes.
    pub fn process_ids(&self) -> io::Result<Vec<u32>> {
        let mut list = ProcessList { assigned: 0, listed: 0, ids: [0; MAX_LISTED] };
        // SAFETY: the list is laid out as that class asks.
        match unsafe { self.query(JobObjectBasicProcessIdList, &mut list) } {
            Err(error) if error.raw_os_error() != Some(ERROR_MORE_DATA as i32) => Err(error),
            _ => Ok(list.ids.iter().take(list.listed as usize).map(|&id| id as u32).collect()),
        }
    }

    /// `None` if the process has gone, or its id now belongs to a process outside the job.
    pub fn open_process(&self, id: u32) -> Option<OwnedHandle> {
        let mut is_ours = 0;
        // SAFETY: the handle is new, and the pointer is to a live local.
        unsafe {
            let process = owned(OpenProcess(PROCESS_QUERY_INFORMATION | PROCESS_SYNCHRONIZE, 0, id)).ok()?;
            IsProcessInJob(process.as_raw_handle(), self.0.as_raw_handle(), &mut is_ours);
            (is_ours != 0).then_some(process)
        }
    }

    /// The processes end a moment later.
    pub fn kill(&self) -> io::Result<()> {
        // SAFETY: the handle is open.
        checked(unsafe { TerminateJobObject(self.0.as_raw_handle(), KILLED) })
    }

    /// # Safety
    ///
    /// `Answer` must be what the system writes for this class.
    unsafe fn query<Answer>(&self, class: JOBOBJECTINFOCLASS, answer: &mut Answer) -> io::Result<()> {
        let (job, size) = (self.0.as_raw_handle(), size_of::<Answer>() as u32);
        // SAFETY: the answer is as large as we say.
        checked(unsafe { QueryInformationJobObject(job, class, (&raw mut *answer).cast(), size, null_mut()) })
    }
}
