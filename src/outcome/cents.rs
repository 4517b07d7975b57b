//! Marks in whole hundredths of a point, rounded as on paper: a half goes up.
//!
//! A float cannot do that. It holds 0.575 as a little less, and so rounds it down.

use std::ops::{Add, Sub};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cents(i128);

impl Cents {
    pub fn of(points: f64) -> Self {
        Self::share(points, 1, 1)
    }

    /// `points × part / whole`, and 0 if `whole` is. Six decimals of `points` count.
    pub fn share(points: f64, part: usize, whole: usize) -> Self {
        if whole == 0 {
            return Self(0);
        }
        let millionths = i128::from((points * 1e6).round() as i64) * part as i128;
        let per_cent = 10_000 * whole as i128;
        Self(millionths.signum() * ((millionths.abs() + per_cent / 2) / per_cent))
    }

    pub fn points(self) -> f64 {
        self.0 as f64 / 100.0
    }
}

impl Add for Cents {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Cents {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_half_goes_away_from_zero() {
        assert_eq!(Cents::share(2.3, 1, 4).points(), 0.58);
        assert_eq!(Cents::share(50.0, 2, 3).points(), 33.33);
        assert_eq!(Cents::of(1.005).points(), 1.01);
        assert_eq!(Cents::of(-0.125).points(), -0.13);
        assert_eq!((Cents::of(0.1) + Cents::of(0.2)).points(), 0.3);
    }
}
