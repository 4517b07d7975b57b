//! A process that the keeper traces. See ptrace(2).

use std::io::{self, ErrorKind};
use std::mem::MaybeUninit;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use libc::c_long;
pub use libc::user_regs_struct as Registers;
use rustix::process::Pid;

use crate::linux::check;

/// How long a call that the keeper makes in a tracee may take.
const PATIENCE: Duration = Duration::from_secs(2);
/// The length of the `syscall` instruction.
const CALL_LENGTH: u64 = 2;
const NO_CALL: u64 = u64::MAX;
/// Below the stack pointer, what a function may still be using.
const RED_ZONE: u64 = 128;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Tracee(pub Pid);

#[derive(Clone, Copy, PartialEq)]
pub enum Stop {
    /// At the start or the end of a system call.
    Call,
    /// It has made this child, which is traced too.
    Forked(Tracee),
    /// It has become another program.
    Became,
    Signal(i32),
    Gone,
}

impl Tracee {
    pub fn path(self, name: impl std::fmt::Display) -> PathBuf {
        format!("/proc/{}/{name}", self.0).into()
    }

    fn request(self, request: impl Into<i64>, address: u64, data: u64) -> io::Result<c_long> {
        let (request, pid) = (request.into(), self.0.as_raw_pid());
        // SAFETY: every caller passes numbers, or the address of what its request reads or fills.
        let result = unsafe { libc::syscall(libc::SYS_ptrace, request, pid, address, data) };
        check(result).map(|()| result)
    }

    /// Its children are traced too, but not its threads. It dies with the keeper.
    pub fn follow(self) -> io::Result<()> {
        let children = libc::PTRACE_O_TRACEFORK | libc::PTRACE_O_TRACEVFORK;
        let events = children | libc::PTRACE_O_TRACEEXEC | libc::PTRACE_O_TRACESYSGOOD;
        let options = events | libc::PTRACE_O_EXITKILL;
        self.request(libc::PTRACE_SETOPTIONS, 0, options as u64).map(drop)
    }

    pub fn run_to_event(self, signal: i32) -> io::Result<()> {
        self.request(libc::PTRACE_CONT, 0, signal as u64).map(drop)
    }

    pub fn run_to_call(self, signal: i32) -> io::Result<()> {
        self.request(libc::PTRACE_SYSCALL, 0, signal as u64).map(drop)
    }

    pub fn release(self, signal: i32) -> io::Result<()> {
        self.request(libc::PTRACE_DETACH, 0, signal as u64).map(drop)
    }

    pub fn registers(self) -> io::Result<Registers> {
        let mut registers = MaybeUninit::<Registers>::uninit();
        self.request(libc::PTRACE_GETREGS, 0, registers.as_mut_ptr() as u64)?;
        // SAFETY: the request has filled them.
        Ok(unsafe { registers.assume_init() })
    }

    pub fn set_registers(self, registers: &Registers) -> io::Result<()> {
        self.request(libc::PTRACE_SETREGS, 0, std::ptr::from_ref(registers) as u64).map(drop)
    }

    /// Whether it is still stopped, with no signal waiting for it.
    pub fn is_undisturbed(self) -> bool {
        const QUEUES: [u64; 2] = [0, 1];
        QUEUES.into_iter().all(|queue| {
            // From the start of this queue, one signal.
            let wanted = [0, queue | 1 << 32];
            let mut signal = MaybeUninit::<libc::siginfo_t>::uninit();
            let (wanted, signal) = (wanted.as_ptr() as u64, signal.as_mut_ptr() as u64);
            matches!(self.request(libc::PTRACE_PEEKSIGINFO, wanted, signal), Ok(0))
        })
    }

    /// Fewer bytes if its memory ends before.
    pub fn read(self, address: u64, length: usize) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0_u8; length];
        let ours = libc::iovec { iov_base: bytes.as_mut_ptr().cast(), iov_len: length };
        let theirs = libc::iovec { iov_base: address as _, iov_len: length };
        // SAFETY: the call fills our buffer, up to its length.
        let read = unsafe { libc::process_vm_readv(self.0.as_raw_pid(), &ours, 1, &theirs, 1, 0) };
        check(read as i64)?;
        bytes.truncate(read as usize);
        Ok(bytes)
    }

    pub fn read_word(self, address: u64) -> io::Result<u64> {
        let bytes = self.read(address, 8)?.try_into().map_err(|_| ErrorKind::UnexpectedEof)?;
        Ok(u64::from_ne_bytes(bytes))
    }

    /// This can write in its code too. The last word is filled up with zeros.
    pub fn write(self, address: u64, bytes: &[u8]) -> io::Result<()> {
        for (at, chunk) in (address..).step_by(8).zip(bytes.chunks(8)) {
            let mut word = [0; 8];
            word[..chunk.len()].copy_from_slice(chunk);
            self.request(libc::PTRACE_POKETEXT, at, u64::from_ne_bytes(word))?;
        }
        Ok(())
    }

    /// `None` while it runs. With `reaps`, its exit is taken, which its parent cannot see before.
    pub fn news(self, reaps: bool) -> Option<Stop> {
        let exits = if reaps { libc::WEXITED } else { 0 };
        let options = exits | libc::WSTOPPED | libc::WNOHANG | libc::__WALL;
        let mut info = MaybeUninit::<libc::siginfo_t>::zeroed();
        // SAFETY: the call fills the struct or leaves it, and zero is valid for every field.
        let (result, pid, code, status) = unsafe {
            let id = self.0.as_raw_pid() as libc::id_t;
            let result = libc::waitid(libc::P_PID, id, info.as_mut_ptr(), options);
            let info = info.assume_init();
            (result, info.si_pid(), info.si_code, info.si_status())
        };
        if result == 0 && pid == 0 {
            return None;
        }
        if result != 0 || code != libc::CLD_TRAPPED {
            return Some(Stop::Gone);
        }
        Some(match status >> 8 {
            libc::PTRACE_EVENT_EXEC => Stop::Became,
            libc::PTRACE_EVENT_FORK | libc::PTRACE_EVENT_VFORK => {
                self.new_child().map_or(Stop::Gone, Stop::Forked)
            }
            _ if status == libc::SIGTRAP | 0x80 => Stop::Call,
            _ => Stop::Signal(status),
        })
    }

    fn new_child(self) -> Option<Self> {
        let mut child = 0_u64;
        self.request(libc::PTRACE_GETEVENTMSG, 0, (&raw mut child) as u64).ok()?;
        Pid::from_raw(child as i32).map(Self)
    }

    /// Waits for its next stop.
    fn wait(self) -> io::Result<Stop> {
        let deadline = Instant::now() + PATIENCE;
        while Instant::now() < deadline {
            if let Some(stop) = self.news(false) {
                return Ok(stop);
            }
            let longest = libc::timespec { tv_sec: 0, tv_nsec: 100_000_000 };
            // SAFETY: the call only reads the set and the time.
            unsafe { libc::sigtimedwait(&child_signal(), std::ptr::null_mut(), &longest) };
        }
        Err(ErrorKind::TimedOut.into())
    }

    fn expect(self, wanted: Stop) -> io::Result<()> {
        if self.wait()? == wanted { Ok(()) } else { Err(ErrorKind::Interrupted.into()) }
    }

    /// At the start of a system call: skips it, and gives the registers that would make it again.
    pub fn take_back_call(self) -> io::Result<Registers> {
        let now = self.registers()?;
        self.set_registers(&Registers { orig_rax: NO_CALL, ..now })?;
        self.run_to_call(0)?;
        self.expect(Stop::Call)?;
        Ok(Registers { rip: now.rip - CALL_LENGTH, rax: now.orig_rax, orig_rax: NO_CALL, ..now })
    }

    /// Has it make a system call. `at` is from [`Self::take_back_call`].
    pub fn call(self, at: &Registers, number: c_long, arguments: &[u64]) -> io::Result<u64> {
        let [rdi, rsi, rdx, r10, r8, r9] =
            std::array::from_fn(|index| arguments.get(index).copied().unwrap_or(0));
        self.set_registers(&Registers { rax: number as u64, rdi, rsi, rdx, r10, r8, r9, ..*at })?;
        self.run_to_call(0)?;
        self.expect(Stop::Call)?;
        self.run_to_call(0)?;
        match self.wait()? {
            Stop::Call => {}
            Stop::Forked(child) => {
                self.run_to_call(0)?;
                self.expect(Stop::Call)?;
                child.expect(Stop::Signal(libc::SIGSTOP))?;
            }
            _ => return Err(ErrorKind::Interrupted.into()),
        }
        match self.registers()?.rax as i64 {
            errno @ -4095..0 => Err(io::Error::from_raw_os_error(-errno as i32)),
            result => Ok(result as u64),
        }
    }

    /// Has it call a function of its own, which returns to address 0 and so stops it again.
    pub fn call_function(self, at: &Registers, address: u64, argument: u64) -> io::Result<u64> {
        let rsp = ((at.rsp - RED_ZONE) & !15) - 8;
        self.write(rsp, &[0; 8])?;
        self.set_registers(&Registers { rip: address, rsp, rdi: argument, ..*at })?;
        self.run_to_event(0)?;
        self.expect(Stop::Signal(libc::SIGSEGV))?;
        let after = self.registers()?;
        if after.rip == 0 { Ok(after.rax) } else { Err(ErrorKind::Interrupted.into()) }
    }

    /// Where it has just become a program: has it exit instead of running that.
    pub fn exit_with(self, code: i32) -> io::Result<()> {
        // mov eax, SYS_exit_group; syscall
        const EXIT: [u8; 7] = [0xb8, libc::SYS_exit_group as u8, 0, 0, 0, 0x0f, 0x05];
        let now = self.registers()?;
        self.write(now.rip, &EXIT)?;
        self.set_registers(&Registers { rdi: code as u64, ..now })?;
        self.release(0)
    }
}

/// The signal by which the keeper hears of every stop.
pub fn child_signal() -> libc::sigset_t {
    let mut set = MaybeUninit::uninit();
    // SAFETY: the first call fills the set.
    unsafe {
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        set.assume_init()
    }
}
