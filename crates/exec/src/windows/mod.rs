//! Windows. `unix/` has the same modules, with the same names in them.

pub mod files;
pub mod launch;
pub mod pipe;
pub mod process;
pub mod signals;
pub mod spawn;

/// For a call that gives 0 when it fails.
fn check(outcome: i32) -> std::io::Result<()> {
    if outcome == 0 { Err(std::io::Error::last_os_error()) } else { Ok(()) }
}
