//! Time and memory, for people. `templates/script/cost.js` words them alike.

pub fn duration(seconds: f64) -> String {
    if seconds < 1.0 { format!("{:.0} ms", seconds * 1000.0) } else { format!("{seconds:.2} s") }
}

pub fn mebibytes(bytes: u64) -> u64 {
    bytes.div_ceil(1 << 20)
}

/// "3 ms, 9 MiB".
pub fn both(seconds: f64, peak_bytes: Option<u64>) -> String {
    let memory = peak_bytes.map(|bytes| format!(", {} MiB", mebibytes(bytes)));
    duration(seconds) + &memory.unwrap_or_default()
}
