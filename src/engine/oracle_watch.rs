//! Notices an oracle that never starts, which gets one message and not a finding for each case.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, bail};
use exec::{Ending, Execution};

use crate::driver::Response;

#[derive(Default)]
pub struct OracleWatch {
    has_started: AtomicBool,
    first_start_error: OnceLock<String>,
}

impl OracleWatch {
    pub fn note(&self, response: &Response) {
        if let Response::Ran(Execution { ending: Ending::NotStarted(reason), .. }) = response {
            self.first_start_error.get_or_init(|| reason.clone());
        } else if !self.has_started.load(Relaxed) {
            self.has_started.store(true, Relaxed);
        }
    }

    pub fn ensure_started(&self) -> Result<()> {
        if let Some(reason) = self.first_start_error.get()
            && !self.has_started.load(Relaxed)
        {
            bail!("cannot start the oracle: {reason}");
        }
        Ok(())
    }
}
