//! Arithmetic: jaq's, with jq's special cases, short messages and a look at a product's size.

use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use jaq_core::ops::Math;
use jaq_json::{Num, Val};
use jaq_std::ValT;

use super::datum::{Datum, Error, MAX_INTEGER_DIGITS};
use super::limits;

/// A decimal digit takes less than four bits.
const MAX_FACTOR_BITS: u64 = 4 * MAX_INTEGER_DIGITS as u64;

fn calculate(left: Datum, operator: Math, right: Datum) -> Result<Datum, Error> {
    match operator.run(left.val.clone(), right.val.clone()) {
        Ok(val) => Ok(Datum::new(val, left.depth.max(right.depth))),
        Err(_) => Err(Error::math(left, operator, right)),
    }
}

impl Add for Datum {
    type Output = Result<Self, Error>;

    fn add(self, other: Self) -> Self::Output {
        if self.kind() != other.kind() || self.as_boolean().is_some() {
            return calculate(self, Math::Add, other);
        }
        if let (Some(left), Some(right)) = (self.as_bytes(), other.as_bytes()) {
            limits::before_allocating(left.len() + right.len());
        }
        // With no copy kept for an error message, the left side can grow in place.
        let depth = self.depth.max(other.depth);
        Ok(Self::new((self.val + other.val).map_err(Error::str)?, depth))
    }
}

impl Mul for Datum {
    type Output = Result<Self, Error>;

    fn mul(self, other: Self) -> Self::Output {
        for (factor, times) in [(&self, &other), (&other, &self)] {
            if let (Some(text), Some(times)) = (factor.as_bytes(), times.as_f64()) {
                if (0.0..1.0).contains(&times) {
                    return Ok(String::new().into());
                }
                limits::before_allocating(text.len().saturating_mul(times as usize));
                return calculate(factor.clone(), Math::Mul, Self::from(times as isize));
            }
            if let Val::Num(Num::BigInt(integer)) = &factor.val
                && integer.bits() > MAX_FACTOR_BITS
            {
                return Err(Error::str(format_args!(
                    "an integer to multiply is over the limit of {MAX_INTEGER_DIGITS} digits"
                )));
            }
        }
        calculate(self, Math::Mul, other)
    }
}

impl Sub for Datum {
    type Output = Result<Self, Error>;

    fn sub(self, other: Self) -> Self::Output {
        calculate(self, Math::Sub, other)
    }
}

impl Div for Datum {
    type Output = Result<Self, Error>;

    fn div(self, other: Self) -> Self::Output {
        if other.as_f64() == Some(0.0) {
            return Err(Error::math(self, Math::Div, other));
        }
        calculate(self, Math::Div, other)
    }
}

impl Rem for Datum {
    type Output = Result<Self, Error>;

    /// jq drops the fraction of both sides first.
    fn rem(self, other: Self) -> Self::Output {
        let whole = |side: Self| match side.as_f64() {
            Some(float) if !side.is_int() && !float.is_nan() => Self::from(float as isize),
            _ => side,
        };
        calculate(whole(self), Math::Rem, whole(other))
    }
}

impl Neg for Datum {
    type Output = Result<Self, Error>;

    fn neg(self) -> Self::Output {
        match self.val {
            Val::Num(number) => Ok(Self::scalar(Val::Num(-number))),
            _ => Err(Error::typ(self, "number")),
        }
    }
}
