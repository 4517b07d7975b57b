//! Reads a limit, as a flag or a team's table gives it.

use std::time::Duration;

use exec::UNLIMITED;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

const NO_LIMIT: &str = "unlimited";

pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 1e8 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above 0, such as 10 or 0.5".into()),
    }
}

pub fn bytes(text: &str) -> Result<u64, String> {
    const EXPECTED: &str = "expected a size above 0, such as 65536, 512K, 16M or 1G";
    let unit = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let number: u64 = text[..text.len() - unit.len()].parse().map_err(|_| EXPECTED)?;
    let unit_size = match unit.trim().to_lowercase().as_str() {
        "" | "b" => 1,
        "k" | "kb" | "kib" => 1 << 10,
        "m" | "mb" | "mib" => 1 << 20,
        "g" | "gb" | "gib" => 1 << 30,
        _ => return Err(EXPECTED.into()),
    };
    match number.checked_mul(unit_size) {
        Some(size) if size > 0 => Ok(size),
        _ => Err(EXPECTED.into()),
    }
}

/// Of memory or of disk.
pub fn room(text: &str) -> Result<u64, String> {
    if text == NO_LIMIT {
        return Ok(UNLIMITED);
    }
    let size = bytes(text)?;
    // A forgotten unit would otherwise fail every driver.
    if size < 1 << 20 {
        let hint = if text.parse::<u64>().is_ok() {
            format!("did you mean {text}M?")
        } else {
            "give 1M or more".into()
        };
        return Err(format!("that is too little for any program; {hint}"));
    }
    Ok(size)
}

pub fn processes(text: &str) -> Result<u64, String> {
    match text.parse() {
        _ if text == NO_LIMIT => Ok(UNLIMITED),
        Ok(count @ 1..) => Ok(count),
        _ => Err(format!("expected a number above 0, or {NO_LIMIT}")),
    }
}

pub fn seconds_in_table<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Duration>, D::Error> {
    in_table(from, seconds)
}

pub fn room_in_table<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    in_table(from, room)
}

pub fn processes_in_table<'de, D: Deserializer<'de>>(from: D) -> Result<Option<u64>, D::Error> {
    in_table(from, processes)
}

/// TOML may give the flag's text as a string or as a number.
fn in_table<'de, D: Deserializer<'de>, T>(
    from: D,
    parse: fn(&str) -> Result<T, String>,
) -> Result<Option<T>, D::Error> {
    let text = match toml::Value::deserialize(from)? {
        toml::Value::String(text) => text,
        other => other.to_string(),
    };
    parse(&text).map(Some).map_err(D::Error::custom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_binary_units() {
        for (text, size) in [("7", 7), ("2k", 2048), ("3 MiB", 3_145_728), ("1G", 1_073_741_824)] {
            assert_eq!(bytes(text), Ok(size));
        }
        for text in ["", "0", "M", "1.5M", "1T", "-1", "99999999999G"] {
            assert!(bytes(text).is_err(), "{text}");
        }
    }
}
