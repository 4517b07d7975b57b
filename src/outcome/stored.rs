//! Reads a JSON report that an earlier job wrote.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use serde::Deserialize;

use crate::outcome::{FORMAT, Report};

pub fn read(path: &Path) -> Result<Report> {
    #[derive(Deserialize)]
    struct Header {
        format: u64,
    }
    let text = text::read_file(path)?;
    let explain = |error: serde_json::Error| {
        if error.is_eof() {
            anyhow!("it is truncated; run the command that wrote it again")
        } else {
            anyhow!("it is not a testfest report: {error}")
        }
    };
    let Header { format } = serde_json::from_str(&text).map_err(explain)?;
    ensure!(
        format <= FORMAT,
        "it has format {format}, and this testfest reads formats up to {FORMAT}; upgrade testfest"
    );
    let report: Report = serde_json::from_str(&text).map_err(explain)?;
    ensure!(
        report.shard.is_none_or(|shard| (1..=shard.count).contains(&shard.index)),
        "its shard number is impossible"
    );
    Ok(report)
}
