//! Reads the values of flags.

use clap::ValueEnum;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use compare::json::Number;
use games::{GAMES, Game};

use crate::outcome::Shard;
use crate::settings::{Compare, Feed, TableFormat, Unpaired};

pub fn per_cent(text: &str) -> Result<f64, String> {
    match text.trim_end_matches('%').parse() {
        Ok(share) if (0.0..=100.0).contains(&share) => Ok(share),
        _ => Err("expected a number from 0 to 100".into()),
    }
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

impl ValueEnum for TableFormat {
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
