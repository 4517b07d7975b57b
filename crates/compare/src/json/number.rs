//! Exact decimal numbers. None is ever expanded, so `1e999999999` costs what `1` does.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use num_bigint::{BigInt, BigUint, Sign};
use serde::{Serialize, Serializer};

const MAX_EXPONENT_DIGITS: usize = 30;
/// Rust may round a float wrongly if very many digits offset a very large exponent.
const LONGEST_ESTIMATED: usize = 1000;
/// As many digits as always fit an `i64`.
const GROUP_DIGITS: i128 = 18;

#[derive(Clone, Debug)]
pub enum Number {
    /// Written as a plain integer that fits.
    Plain(i64),
    Other(Box<Written>),
}

#[derive(Clone, Debug)]
pub struct Written {
    text: Box<str>,
    value: Decimal,
    /// The nearest float, or NaN if that is not known. It settles the comparisons that are not close.
    estimate: f64,
}

/// `sign × digits × 10^exponent`, with no zero at either end of the digits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Decimal {
    sign: i8,
    digits: Box<[u8]>,
    exponent: i128,
}

impl Decimal {
    /// Reads text that is known to be a decimal number.
    fn read(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        if exponent.trim_start_matches(['+', '-', '0']).len() > MAX_EXPONENT_DIGITS {
            return None;
        }
        let fraction = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let digits = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        let mut digits: Vec<u8> = digits.skip_while(|&digit| digit == 0).collect();
        if digits.is_empty() {
            return Some(Self { sign: 0, digits: Box::new([]), exponent: 0 });
        }
        let zeros = digits.iter().rev().take_while(|&&digit| digit == 0).count();
        digits.truncate(digits.len() - zeros);
        Some(Self {
            sign: if text.starts_with('-') { -1 } else { 1 },
            digits: digits.into(),
            exponent: exponent.parse::<i128>().ok()? - fraction as i128 + zeros as i128,
        })
    }

    /// The power of ten just above the first digit.
    fn top(&self) -> i128 {
        self.exponent + self.digits.len() as i128
    }

    /// The digits from `10^power` up that make one group, with the sign.
    fn group(&self, power: i128) -> i64 {
        let length = self.digits.len() as i128;
        let end = self.top() - power;
        let [from, to] = [end - GROUP_DIGITS, end].map(|index| index.clamp(0, length) as usize);
        let zeros = (end - length).clamp(0, GROUP_DIGITS) as u32;
        let digits =
            self.digits[from..to].iter().fold(0, |sum, &digit| sum * 10 + i64::from(digit));
        i64::from(self.sign) * digits * 10_i64.pow(zeros)
    }

    fn order(&self, other: &Self) -> Ordering {
        let by_size = (self.top(), &self.digits).cmp(&(other.top(), &other.digits));
        self.sign.cmp(&other.sign).then(if self.sign < 0 { by_size.reverse() } else { by_size })
    }

    /// Whether `|self − other| ≤ count × unit`.
    fn is_within(&self, count: BigInt, unit: &Self, other: &Self) -> bool {
        let (low, high) = if self.order(other).is_le() { (self, other) } else { (other, self) };
        sign_of_sum([(1.into(), high), ((-1).into(), low), (-count, unit)]) != Sign::Plus
    }

    fn as_integer(&self) -> Option<i64> {
        let scale = 10_i128.checked_pow(u32::try_from(self.exponent).ok()?)?;
        let push = |sum: i128, &digit: &u8| sum.checked_mul(10)?.checked_add(digit.into());
        let magnitude = self.digits.iter().try_fold(0, push)?.checked_mul(scale)?;
        i64::try_from(magnitude * i128::from(self.sign)).ok()
    }
}

/// The sign of a sum of multiples. It goes down a group of digits at a time and jumps over gaps,
/// because to make one `BigInt` of a long number takes quadratic time, and of `1e999999999` longer.
fn sign_of_sum(terms: [(BigInt, &Decimal); 3]) -> Sign {
    // What is left of each decimal is worth less than one unit of the current power.
    let doubt: BigUint = terms.iter().map(|(factor, _)| factor.magnitude()).sum();
    let mut sum = BigInt::ZERO;
    let mut power = i128::MAX;
    while *sum.magnitude() < doubt {
        let unfinished = terms.iter().filter(|(_, term)| term.exponent < power);
        let Some(top) = unfinished.map(|(_, term)| term.top()).max() else { break };
        if sum == BigInt::ZERO {
            power = power.min(top);
        }
        power -= GROUP_DIGITS;
        sum *= 10_u64.pow(GROUP_DIGITS as u32);
        sum += terms.iter().map(|(factor, term)| factor * term.group(power)).sum::<BigInt>();
    }
    sum.sign()
}

impl Number {
    /// Takes text that is known to be a decimal number.
    pub(super) fn from_token(text: String) -> Result<Self, String> {
        let value = Decimal::read(&text).ok_or_else(|| {
            format!("a number's exponent may have at most {MAX_EXPONENT_DIGITS} digits")
        })?;
        let estimate = if text.len() <= LONGEST_ESTIMATED {
            text.parse().unwrap_or(f64::NAN)
        } else {
            f64::NAN
        };
        Ok(Self::Other(Box::new(Written { text: text.into(), value, estimate })))
    }

    /// Reads a decimal number as programs print them: JSON's forms, and `+1`, `.5`, `5.` and `007`.
    pub(crate) fn from_plain_text(token: &[u8]) -> Option<Self> {
        let text = str::from_utf8(token).ok()?;
        if let Ok(integer) = text.parse() {
            return Some(Self::Plain(integer));
        }
        // Rust's floats have just this syntax, apart from the words for infinity and NaN.
        if !token.iter().any(u8::is_ascii_digit) || text.parse::<f64>().is_err() {
            return None;
        }
        Self::from_token(text.into()).ok()
    }

    /// The value if it is whole and fits, however it was written.
    pub(crate) fn as_integer(&self) -> Option<i64> {
        match self {
            Self::Plain(integer) => Some(*integer),
            Self::Other(written) => written.value.as_integer(),
        }
    }

    fn decimal(&self) -> Cow<'_, Decimal> {
        match self {
            Self::Plain(integer) => {
                Cow::Owned(Decimal::read(&integer.to_string()).expect("it has no exponent"))
            }
            Self::Other(written) => Cow::Borrowed(&written.value),
        }
    }

    fn estimate(&self) -> f64 {
        match self {
            Self::Plain(integer) => *integer as f64,
            Self::Other(written) => written.estimate,
        }
    }

    pub(crate) fn is_within(&self, tolerance: &Self, other: &Self) -> bool {
        if let (Self::Plain(a), Self::Plain(b)) = (self, other)
            && let Some(slack) = tolerance.as_integer()
        {
            return i128::from(a.abs_diff(*b)) <= i128::from(slack);
        }
        let [a, b, slack] = [self, other, tolerance].map(Self::estimate);
        let excess = (a - b).abs() - slack;
        // Well above what three estimates and two subtractions can lose. An infinity or a NaN
        // among them makes the test false.
        let doubt = (a.abs() + b.abs() + slack.abs()) * 4.0 * f64::EPSILON + f64::MIN_POSITIVE;
        if excess.abs() > doubt {
            return excess < 0.0;
        }
        let [a, b, slack] = [self, other, tolerance].map(Self::decimal);
        a.is_within(1.into(), &slack, &b)
    }

    /// Whether `|other − self| ≤ share × |self|`.
    pub(super) fn is_within_share(&self, share: &Self, other: &Self) -> bool {
        let [a, b, factor] = [self, other, share].map(Self::estimate);
        let slack = factor * a.abs();
        let excess = (a - b).abs() - slack;
        // As in `is_within`, but the factor also scales what a tiny estimate has lost.
        let doubt = (a.abs() + b.abs() + slack.abs()) * 4.0 * f64::EPSILON
            + f64::MIN_POSITIVE * (1.0 + factor.abs());
        if excess.abs() > doubt {
            return excess < 0.0;
        }
        let [a, b, factor] = [self, other, share].map(Self::decimal);
        let count = BigUint::from_radix_be(&factor.digits, 10).expect("each digit is below 10");
        let exponent = a.exponent + factor.exponent;
        let unit = Decimal { sign: factor.sign, digits: a.digits.clone(), exponent };
        a.is_within(count.into(), &unit, &b)
    }

    /// Appends bytes that are the same exactly for equal numbers, on every machine.
    pub(super) fn write_canonical(&self, out: &mut Vec<u8>) {
        match self.as_integer() {
            Some(small @ 0..128) => out.push(0x80 | small as u8),
            Some(integer) => {
                out.push(b'i');
                out.extend(integer.to_le_bytes());
            }
            None => {
                let value = self.decimal();
                out.extend([b'd', value.sign as u8]);
                out.extend(value.exponent.to_le_bytes());
                out.extend(value.digits.iter().chain(b";"));
            }
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        if let (Self::Plain(a), Self::Plain(b)) = (self, other) {
            return a.cmp(b);
        }
        // Rounding can make two numbers equal, but never swaps them.
        if let Some(order) = self.estimate().partial_cmp(&other.estimate())
            && order.is_ne()
        {
            return order;
        }
        self.decimal().order(&other.decimal())
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.as_integer() {
            Some(integer) => integer.hash(state),
            None => self.decimal().hash(state),
        }
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Plain(integer) => integer.fmt(f),
            Self::Other(written) => f.write_str(&written.text),
        }
    }
}

/// As a string, so that no format can round it.
impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl FromStr for Number {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number: serde_json::Number =
            text.parse().map_err(|_| "expected a number such as 0.001 or 1e-9")?;
        Self::from_token(number.to_string())
    }
}
