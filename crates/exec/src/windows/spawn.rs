//! Starts a child in a job object, which all that it starts joins, and which ends when we do.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use win32job::{ExtendedLimitInfo, Job};
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::*;
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::Threading::*;

use super::check;
use super::files::name_from;
use super::pipe::{ChildEnds, Pipe};
use crate::child::Spawned;
use crate::{Ending, Program, Usage};

/// For the processes of an ended job to go, and so to let go of their files.
const PATIENCE: Duration = Duration::from_secs(2);

pub struct Lease {
    job: Job,
    leader: Child,
}

pub fn spawn(program: &Program, [stdin, stdout, stderr]: ChildEnds) -> io::Result<Spawned> {
    // Few programs take a path that begins with `\\?\`.
    let plain = |word: &std::ffi::CString| {
        dunce::simplified(Path::new(name_from(word.as_bytes()))).to_owned()
    };
    let folder = std::path::absolute(program.folder.as_ref().map_or(".".into(), plain))?;
    let mut command = Command::new(std::path::absolute(folder.join(plain(&program.path)))?);
    command.args(program.argv.iter().skip(1).map(plain)).current_dir(folder);
    let variables = program.environment.pairs();
    command
        .env_clear()
        .envs(variables.map(|(name, value)| (name, dunce::simplified(Path::new(value)))));
    command.stdin(stdin).stdout(stdout).stderr(stderr);
    // It starts nothing before it is in the job, and Ctrl-C reaches us alone.
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);

    // The child inherits this. A dialog about a crash would wait until the timeout.
    // SAFETY: it only sets flags of this process.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    let mut leader = command.spawn()?;
    let begin = || {
        job.assign_process(leader.as_raw_handle() as isize)?;
        resume(leader.id())?;
        leader.as_handle().try_clone_to_owned()
    };
    let exit = Pipe::Exit(begin().inspect_err(|_| drop(leader.kill()))?);
    Ok(Spawned { pid: Some(leader.id()), exit, lease: Some(Lease { job, leader }) })
}

/// The standard library does not give out a child's first thread, so it is looked up.
fn resume(process: u32) -> io::Result<()> {
    // SAFETY: each handle is checked and then owned once, and the entry has its size filled in.
    unsafe {
        let threads = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
        check((threads != INVALID_HANDLE_VALUE).into())?;
        let threads = OwnedHandle::from_raw_handle(threads);
        let mut entry =
            THREADENTRY32 { dwSize: size_of::<THREADENTRY32>() as u32, ..Default::default() };
        check(Thread32First(threads.as_raw_handle(), &mut entry))?;
        while entry.th32OwnerProcessID != process {
            check(Thread32Next(threads.as_raw_handle(), &mut entry))?;
        }
        let thread = OpenThread(THREAD_SUSPEND_RESUME, 0, entry.th32ThreadID);
        check((!thread.is_null()).into())?;
        let thread = OwnedHandle::from_raw_handle(thread);
        check((ResumeThread(thread.as_raw_handle()) != u32::MAX).into())
    }
}

impl Lease {
    pub fn end(mut self) -> io::Result<(Ending, Usage)> {
        // SAFETY: the handle is the job's own.
        check(unsafe { TerminateJobObject(self.job.handle() as _, 1) })?;
        let code = self.leader.wait()?.code().unwrap_or(1);
        let started = Instant::now();
        let account = loop {
            let account: JOBOBJECT_BASIC_ACCOUNTING_INFORMATION =
                self.query(JobObjectBasicAccountingInformation)?;
            if account.ActiveProcesses == 0 || started.elapsed() > PATIENCE {
                break account;
            }
            std::thread::sleep(Duration::from_millis(1));
        };
        let limits: JOBOBJECT_EXTENDED_LIMIT_INFORMATION =
            self.query(JobObjectExtendedLimitInformation)?;
        let usage = Usage {
            cpu_seconds: (account.TotalUserTime + account.TotalKernelTime) as f64 / 1e7,
            peak_bytes: limits.PeakJobMemoryUsed as u64,
        };
        // An exception that nothing handled becomes the exit code, as an NTSTATUS error.
        let has_crashed = code as u32 >> 28 == 0xC;
        Ok((if has_crashed { Ending::Signalled(code) } else { Ending::Exited(code) }, usage))
    }

    fn query<T: Default>(&self, class: JOBOBJECTINFOCLASS) -> io::Result<T> {
        let mut answer = T::default();
        let (place, size) = ((&raw mut answer).cast(), size_of::<T>() as u32);
        // SAFETY: the call writes at most that many bytes there, and `T` is the class's structure.
        check(unsafe {
            QueryInformationJobObject(
                self.job.handle() as _,
                class,
                place,
                size,
                std::ptr::null_mut(),
            )
        })?;
        Ok(answer)
    }
}
