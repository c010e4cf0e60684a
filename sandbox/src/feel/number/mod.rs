//! Decimal numbers of 34 digits, with the range of IEEE 754 decimal128.

mod arithmetic;
mod text;

use std::cmp::Ordering;

const DIGITS: u32 = 34;
const MAX_MAGNITUDE: i64 = 6145;
const MIN_EXPONENT: i64 = -6176;

/// `coefficient × 10^exponent`. The coefficient never ends in a zero, so each number has one form.
///
/// An operation gives `None` where its result is undefined or too large.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Number {
    coefficient: i128,
    exponent: i32,
}

/// Which neighbour [`Number::round`] takes. `Up` is away from zero, and `Down` toward it.
#[derive(Clone, Copy)]
pub enum Rounding {
    Up,
    Down,
    Ceiling,
    Floor,
    HalfUp,
    HalfDown,
    HalfEven,
}

impl Number {
    pub const ZERO: Self = Self {
        coefficient: 0,
        exponent: 0,
    };
    pub const ONE: Self = Self {
        coefficient: 1,
        exponent: 0,
    };

    /// `coefficient × 10^exponent`, rounded to 34 digits.
    pub fn new(coefficient: i128, exponent: i64) -> Option<Self> {
        let excess = (digits(coefficient) - i64::from(DIGITS))
            .max(MIN_EXPONENT.saturating_sub(exponent))
            .max(0);
        let mut coefficient = drop_digits(coefficient, excess, Rounding::HalfEven);
        let mut exponent = exponent.saturating_add(excess);
        if coefficient == 0 {
            return Some(Self::ZERO);
        }
        if exponent.saturating_add(digits(coefficient)) > MAX_MAGNITUDE {
            return None;
        }
        while coefficient % 2 == 0 && coefficient % 10 == 0 {
            coefficient /= 10;
            exponent += 1;
        }
        Some(Self {
            coefficient,
            exponent: exponent.try_into().ok()?,
        })
    }

    pub fn is_integer(self) -> bool {
        self.exponent >= 0
    }

    pub fn is_negative(self) -> bool {
        self.coefficient < 0
    }

    pub fn abs(self) -> Self {
        Self {
            coefficient: self.coefficient.abs(),
            ..self
        }
    }

    /// Keeps `scale` digits after the point. A negative scale rounds to tens, hundreds and so on.
    pub fn round(self, scale: i32, rounding: Rounding) -> Option<Self> {
        let excess = (-i64::from(scale) - i64::from(self.exponent)).max(0);
        Self::new(
            drop_digits(self.coefficient, excess, rounding),
            i64::from(self.exponent) + excess,
        )
    }

    /// `None` unless the number is whole and fits.
    pub fn to_i128(self) -> Option<i128> {
        self.scaled_to(0)
    }

    /// `None` unless the number is whole and fits.
    pub fn to_i64(self) -> Option<i64> {
        self.to_i128()?.try_into().ok()
    }

    /// The coefficient that goes with a lower exponent, if it fits.
    fn scaled_to(self, exponent: i32) -> Option<i128> {
        self.coefficient
            .checked_mul(power_of_ten((self.exponent - exponent).into())?)
    }

    /// The number of digits before the point; negative for the zeros after it.
    fn magnitude(self) -> i64 {
        digits(self.coefficient) + i64::from(self.exponent)
    }
}

impl From<i64> for Number {
    fn from(whole: i64) -> Self {
        Self::new(whole.into(), 0).unwrap_or(Self::ZERO)
    }
}

impl From<usize> for Number {
    fn from(count: usize) -> Self {
        Self::new(count as i128, 0).unwrap_or(Self::ZERO)
    }
}

impl std::ops::Neg for Number {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            coefficient: -self.coefficient,
            ..self
        }
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        let exponent = self.exponent.min(other.exponent);
        match (self.scaled_to(exponent), other.scaled_to(exponent)) {
            _ if self.coefficient == 0 || other.coefficient == 0 => self.coefficient.cmp(&other.coefficient),
            (Some(a), Some(b)) => a.cmp(&b),
            // The one that overflows is further from zero.
            (None, _) => self.coefficient.cmp(&0),
            (_, None) => 0.cmp(&other.coefficient),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

fn digits(coefficient: i128) -> i64 {
    coefficient
        .unsigned_abs()
        .checked_ilog10()
        .map_or(0, |log| i64::from(log) + 1)
}

fn power_of_ten(exponent: i64) -> Option<i128> {
    10_i128.checked_pow(exponent.try_into().ok()?)
}

fn drop_digits(coefficient: i128, count: i64, rounding: Rounding) -> i128 {
    if count == 0 {
        return coefficient;
    }
    let (kept, rest, half) = match power_of_ten(count) {
        Some(unit) => (
            coefficient / unit,
            coefficient % unit,
            (coefficient % unit).abs().cmp(&(unit / 2)),
        ),
        None => (0, coefficient, Ordering::Less),
    };
    let away = match rounding {
        Rounding::Up => true,
        Rounding::Down => false,
        Rounding::Ceiling => rest > 0,
        Rounding::Floor => rest < 0,
        Rounding::HalfUp => half.is_ge(),
        Rounding::HalfDown => half.is_gt(),
        Rounding::HalfEven => half.is_gt() || half.is_eq() && kept % 2 != 0,
    };
    if away { kept + rest.signum() } else { kept }
}
