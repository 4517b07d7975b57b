//! Reports: an outcome in, bytes out. They decide nothing.

pub mod boards;
mod changes;
mod conformance;
mod dates;
mod dialogue;
pub mod differences;
mod dispute;
mod entries;
pub mod failure;
pub mod finding;
pub mod folder;
pub mod github;
pub mod gradebook;
mod grades;
pub mod gradescope;
pub mod html;
pub mod junit;
pub mod page;
pub mod recognise;
pub mod snippet;
mod summary;
pub mod terminal;
pub mod text_diff;

use std::io::{self, Write};

use crate::outcome::Report;

pub type WriteReport = fn(&Report, &mut dyn Write) -> io::Result<()>;

pub fn json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    // serde_json writes a few bytes at a time, which is slow through a `dyn`.
    let mut out = io::BufWriter::with_capacity(1 << 16, out);
    serde_json::to_writer(&mut out, report)?;
    out.write_all(b"\n")?;
    out.flush()
}
