//! One of the two programs of a dialogue, from its start until its ending is on record.

use std::io;
use std::time::{Duration, Instant};

use crate::activity::Activity;
use crate::child::{Channels, Child};
use crate::native;
use crate::pipes::OutputPipe;
use crate::pump::GRACE;
use crate::system::pipe::{self, Events, Pipe, PipeRef};
use crate::system::process::{self, Pid};
use crate::{Ending, Program, Usage};

pub struct Side {
    child: Option<Child>,
    exit: Option<Pipe>,
    stderr: OutputPipe,
    /// The inodes of its stdin and stdout.
    pipes: [u64; 2],
    pub exited_at: Option<Instant>,
    pub ending: Option<Ending>,
    /// Known once it has been ended.
    pub usage: Option<Usage>,
}

pub struct Started {
    pub side: Side,
    pub stdin: Pipe,
    pub stdout: Pipe,
}

impl Side {
    pub fn start(program: &Program) -> io::Result<Started> {
        let (child, Channels { exit, stdin, stdout, stderr }) = Child::start(program)?;
        let side = Self {
            child: Some(child),
            exit: Some(exit),
            stderr: OutputPipe::new(stderr),
            pipes: [pipe::inode(&stdin)?, pipe::inode(&stdout)?],
            exited_at: None,
            ending: None,
            usage: None,
        };
        Ok(Started { side, stdin, stdout })
    }

    pub fn watched(&self) -> [(Option<PipeRef<'_>>, Events); 2] {
        [
            (self.exit.as_ref().map(pipe::borrow), Events::IN),
            (self.stderr.pipe.as_ref().map(pipe::borrow), Events::IN),
        ]
    }

    /// Takes the events of `watched`.
    pub fn attend(&mut self, [exited, stderr]: [Events; 2]) {
        self.stderr.read(stderr);
        self.stderr.keep_small();
        if !exited.is_empty() {
            self.exit = None;
            self.exited_at = Some(Instant::now());
        }
    }

    /// Once it has exited, and a helper such as `tee` has had its time, ends all that it left.
    pub fn record_ending(&mut self, stdout_is_closed: bool) -> io::Result<()> {
        if let Some(exited_at) = self.exited_at
            && (stdout_is_closed || exited_at.elapsed() > GRACE)
            && let Some(child) = self.child.take()
        {
            let (ending, usage) = child.end()?;
            (self.ending, self.usage) = (Some(ending), Some(usage));
        }
        Ok(())
    }

    pub fn pid(&self) -> Option<Pid> {
        self.child.as_ref()?.pid()
    }

    /// `None` where the system does not tell.
    pub fn activity(&self) -> Option<Activity> {
        native::activity(self.pid()?, self.pipes)
    }

    /// Whether all its threads are blocked. Where the system does not tell, a pause must do.
    pub fn is_at_rest(&self, waited: Duration) -> bool {
        match self.activity() {
            // Threads are seen one by one, so work could pass between them unseen in a single look.
            Some(first) => !first.is_running && self.activity() == Some(first),
            None => waited > GRACE,
        }
    }

    /// It does nothing more until it is ended.
    pub fn freeze(&self) {
        if let Some(leader) = self.pid() {
            process::freeze(leader);
        }
    }

    /// Ends it, if it still runs, and gives its stderr.
    pub fn finish(&mut self) -> Vec<u8> {
        if let Some(Ok((ending, usage))) = self.child.take().map(Child::end) {
            if ending.excess().is_some() {
                self.ending = Some(ending);
            }
            self.usage = Some(usage);
        }
        // 16 reads empty the largest pipe.
        for _ in 0..16 {
            let stderr = (self.stderr.pipe.as_ref().map(pipe::borrow), Events::IN);
            match pipe::wait([stderr], Duration::ZERO) {
                Ok([events]) if !events.is_empty() => self.stderr.read(events),
                _ => break,
            }
        }
        self.stderr.take_ends()
    }
}
