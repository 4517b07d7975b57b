//! What every Unix has. `windows/` has the same modules, with the same names in them.

pub mod files;
pub mod launch;
pub mod pipe;
pub mod process;
pub mod signals;
pub mod spawn;
