//! Numbers of twice the precision, as the unevaluated sum of two doubles (Dekker, 1971).

use std::ops::{Add, Mul, Neg};

/// The number `high + low`. It is not renormalised, so after cancellation `low` may be the larger.
#[derive(Clone, Copy)]
pub(super) struct DoubleDouble {
    /// The result in plain floating point.
    pub high: f64,
    /// What rounding has left out of that.
    pub low: f64,
}

impl DoubleDouble {
    /// Exactly `a + b`.
    #[inline(always)]
    pub fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let of_b = high - a;
        Self { high, low: (a - (high - of_b)) + (b - of_b) }
    }

    /// Exactly `a * b`.
    #[inline(always)]
    pub fn product(a: f64, b: f64) -> Self {
        Self { high: a * b, low: a.mul_add(b, -(a * b)) }
    }
}

impl Add for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let Self { high, low } = Self::sum(self.high, other.high);
        Self { high, low: low + (self.low + other.low) }
    }
}

impl Mul for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        let Self { high, low } = Self::product(self.high, other.high);
        Self { high, low: self.high.mul_add(other.low, self.low.mul_add(other.high, low)) }
    }
}

impl Neg for DoubleDouble {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

/// `a + (b - a) * step / steps`, rounded only once. So two edges that are cut at the same exact place
/// get the same number, whatever their ends and direction.
pub fn step_between(a: f64, b: f64, step: f64, steps: f64) -> f64 {
    let sum = DoubleDouble::product(a, steps - step) + DoubleDouble::product(b, step);
    let quotient = sum.high / steps;
    let rest = sum + -DoubleDouble::product(quotient, steps);
    quotient + (rest.high + rest.low) / steps
}
