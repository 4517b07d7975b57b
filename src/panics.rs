//! Keeps a bug of testfest's, met on one case or one team, from costing all the others.

use std::panic::{self, AssertUnwindSafe};

/// What `work` gives, or a sentence that says how it panicked.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let formatted = payload.downcast_ref::<String>().map(String::as_str);
        let message = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("a panic");
        format!("testfest itself failed here, which is a bug to report: {message}")
    })
}
