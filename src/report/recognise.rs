//! Tells a file that a report may replace from one that is somebody's work.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// What the start of each kind of report holds.
const SIGNS: [&str; 4] = [
    r#"{"format":1,"command":"#,
    r#"<testsuites name="testfest""#,
    "<title>testfest ",
    r#""team","score","tests","#,
];

/// Whether the path is a file that holds something, and that is no report of testfest's.
pub fn is_someones_work(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let mut start = Vec::new();
    if File::open(path).and_then(|file| file.take(512).read_to_end(&mut start)).is_err() {
        return true;
    }
    let start = String::from_utf8_lossy(&start);
    !start.is_empty() && !SIGNS.iter().any(|sign| start.contains(sign))
}
