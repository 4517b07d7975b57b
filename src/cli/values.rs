//! Reads the values of flags.

use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use compare::json::Number;
use games::{GAMES, Game};

use crate::outcome::Shard;
use crate::settings::{Compare, Feed, Unpaired};

pub fn seconds(text: &str) -> Result<Duration, String> {
    match text.parse::<f64>() {
        Ok(seconds) if seconds > 0.0 && seconds <= 1e8 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err("expected a number of seconds above 0, such as 10 or 0.5".into()),
    }
}

pub fn per_cent(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').parse() {
        Ok(share) if (0.0..=100.0).contains(&share) => Ok(share),
        _ => Err("expected a number from 0 to 100".into()),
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

pub fn memory(text: &str) -> Result<u64, String> {
    let size = bytes(text)?;
    // A forgotten unit would otherwise fail every driver.
    if size < 1 << 20 {
        return Err(format!("that is too little for any program; did you mean {text}M?"));
    }
    Ok(size)
}

pub fn shard(text: &str) -> Result<Shard, String> {
    if let Some((index, count)) = text.split_once('/')
        && let (Ok(index), Ok(count)) = (index.parse(), count.parse())
        && (1..=count).contains(&index)
    {
        return Ok(Shard { index, count });
    }
    Err("expected I/N with I from 1 to N, such as 1/4".into())
}

pub fn tolerance(text: &str) -> Result<Number, String> {
    let text = if text.starts_with('.') { format!("0{text}") } else { text.into() };
    let number: Number = text.parse()?;
    if number < Number::Plain(0) {
        return Err("a tolerance cannot be negative".into());
    }
    Ok(number)
}

pub fn share(text: &str) -> Result<Number, String> {
    let share = tolerance(text)?;
    if share > Number::Plain(1) {
        return Err("expected a share from 0 to 1, such as 0.05 for five per cent".into());
    }
    Ok(share)
}

pub fn game() -> impl TypedValueParser<Value = &'static dyn Game> {
    PossibleValuesParser::new(GAMES.map(|game| game.name()))
        .map(|name| games::named(&name).expect("clap checked the name"))
}

impl ValueEnum for Compare {
    fn value_variants<'a>() -> &'a [Self] {
        &Self::ALL
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
}

impl ValueEnum for Unpaired {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Error, Self::Skip, Self::Run]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(match self {
            Self::Error => "error",
            Self::Skip => "skip",
            Self::Run => "run",
        }))
    }
}

impl ValueEnum for Feed {
    fn value_variants<'a>() -> &'a [Self] {
        &[Self::Verbatim, Self::Pretty, Self::Compact, Self::Padded, Self::Dribble]
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name()))
    }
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
