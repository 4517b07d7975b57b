//! A process that is held just before it would read its case, and is forked there for each.

use std::io::{self, ErrorKind, Write};
use std::os::fd::AsFd;

use libc::{CLONE_CHILD_CLEARTID, CLONE_CHILD_SETTID, CLONE_PARENT, SIGCHLD};
use procfs::FromRead;
use procfs::process::{MMPermissions, MemoryMap, MemoryMaps};
use rustix::fs::OFlags;
use rustix::process::Pid;

use super::descriptors::{self, Descriptor};
use super::start::Start;
use super::start_up::{ProgramState, Reader, SavedStart};
use super::tracee::{Registers, Tracee};
use super::{LINE, python};
use crate::linux::keeper::seccomp::OWN_CALL;
use crate::linux::keeper::wire::Line;

const SHARES_MEMORY: &str = "it has shared memory when it reads";
const CLOSES_LINE: &str = "it closes the descriptors that it inherits";

/// Where things lie in a page that the held process is given.
const PAGE: u64 = 4096;
const MESSAGE: u64 = 0;
const PIECE: u64 = 64;
const BYTES: u64 = 96;
const CONTROL: u64 = 128;
const CONTROL_HEADER: u64 = 16;
const SPARE: u64 = 1024;

pub struct Held {
    pub process: Tracee,
    saved: SavedStart,
    program: ProgramState,
    /// Those with which it goes on to read.
    registers: Registers,
    page: u64,
    descriptors: Vec<Descriptor>,
    /// With which a fork gets the C library's copy of its id set right.
    id_flags: i32,
    /// Its other end is the descriptor [`LINE`].
    line: Line,
}

impl Held {
    /// The reader itself is held, so that an id which it has stored names no stranger. An error of
    /// kind `Other` is why it cannot be.
    pub fn of(reader: Reader, line: Line) -> io::Result<Self> {
        let Reader { tracee, saved, program } = reader;
        let maps = MemoryMaps::from_file(tracee.path("maps")).map_err(|_| ErrorKind::NotFound)?;
        let is_shared =
            |map: &MemoryMap| map.perms.contains(MMPermissions::SHARED | MMPermissions::WRITE);
        if maps.iter().any(is_shared) {
            return Err(io::Error::other(SHARES_MEMORY));
        }
        if tracee.path(format_args!("fd/{LINE}")).metadata().is_err() {
            return Err(io::Error::other(CLOSES_LINE));
        }
        let descriptors = descriptors::survey(tracee, &saved.pipes)?;
        // glibc keeps the id there, and musl a lock.
        let own_id = tracee.0.as_raw_pid().to_ne_bytes();
        let keeps_id = tracee.read(program.id_address, 4).is_ok_and(|found| found == own_id);
        let id_flags = CLONE_CHILD_CLEARTID | if keeps_id { CLONE_CHILD_SETTID } else { 0 };

        let registers = tracee.take_back_call()?;
        let page = make_page(tracee, &registers)?;
        python::quicken_exit(tracee, &registers, &maps, page + SPARE)?;
        // Out of its script's group, which is about to be killed. If this fails, it leads one already.
        let _ = tracee.call(&registers, libc::SYS_setsid, &[OWN_CALL as u64]);
        // Or the runner would wait for these pipes to close.
        for stream in descriptors.iter().filter(|descriptor| descriptor.is_stream()) {
            tracee.call(&registers, libc::SYS_dup3, &[LINE, stream.number])?;
        }
        Ok(Self { process: tracee, saved, program, registers, page, descriptors, id_flags, line })
    }

    pub fn start(&self) -> &Start {
        &self.saved.start
    }

    /// Starts a fork with the streams of this stand-in. It is the keeper's child.
    pub fn fork(&self, stand_in: Tracee) -> io::Result<Pid> {
        for (stream, bytes) in &self.saved.printed {
            descriptors::reopen(stand_in, *stream as u64, OFlags::WRONLY)?.write_all(bytes)?;
        }
        let files = descriptors::renew(&self.descriptors, self.process, stand_in)?;
        self.line.send(&(), &files.iter().map(AsFd::as_fd).collect::<Vec<_>>())?;
        let flags = (CLONE_PARENT | SIGCHLD | self.id_flags) as u64;
        let arguments = [flags, 0, 0, self.program.id_address];
        let fork = child(self.process.call(&self.registers, libc::SYS_clone, &arguments)?)?;
        let call = |number, arguments: &[u64]| fork.call(&self.registers, number, arguments);
        call(libc::SYS_setsid, &[OWN_CALL as u64])?;
        call(libc::SYS_prctl, &[libc::PR_SET_PDEATHSIG as u64, libc::SIGKILL as u64])?;
        call(libc::SYS_recvmsg, &[LINE, self.page + MESSAGE, libc::MSG_DONTWAIT as u64])?;
        call(libc::SYS_close, &[LINE])?;
        let numbers = fork.read(self.page + CONTROL + CONTROL_HEADER, 4 * files.len())?;
        for (descriptor, number) in self.descriptors.iter().zip(numbers.as_chunks().0) {
            let received = u32::from_ne_bytes(*number).into();
            call(libc::SYS_dup3, &[received, descriptor.number, descriptor.close_on_exec()])?;
            call(libc::SYS_close, &[received])?;
        }
        // The kernel numbers a process's timers from 0, so each gets its old number.
        for (clock, event) in &self.program.timers {
            fork.write(self.page + SPARE, event)?;
            call(libc::SYS_timer_create, &[*clock, self.page + SPARE, self.page + BYTES])?;
        }
        fork.set_registers(&self.registers)?;
        fork.release(0)?;
        Ok(fork.0)
    }
}

fn child(id: u64) -> io::Result<Tracee> {
    Ok(Tracee(Pid::from_raw(id as i32).ok_or(ErrorKind::InvalidData)?))
}

/// With what `recvmsg` needs: a `msghdr` and its `iovec`.
fn make_page(tracee: Tracee, at: &Registers) -> io::Result<u64> {
    let rights = (libc::PROT_READ | libc::PROT_WRITE) as u64;
    let kind = (libc::MAP_PRIVATE | libc::MAP_ANONYMOUS) as u64;
    let page = tracee.call(at, libc::SYS_mmap, &[0, PAGE, rights, kind, u64::MAX])?;
    let message = [0, 0, page + PIECE, 1, page + CONTROL, SPARE - CONTROL];
    tracee.write(page + MESSAGE, message.map(u64::to_ne_bytes).as_flattened())?;
    let piece = [page + BYTES, CONTROL - BYTES];
    tracee.write(page + PIECE, piece.map(u64::to_ne_bytes).as_flattened())?;
    Ok(page)
}
