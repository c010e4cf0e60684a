//! Arithmetic. What fits in 128 bits is done there, and the rest by `dashu`.

use super::{DIGITS, MAX_MAGNITUDE, Number};
use dashu_float::round::mode::HalfEven;
use dashu_float::{Context, FBig, FpResult, Repr};

const DECIMAL128: Context<HalfEven> = Context::new(DIGITS as usize);

impl Number {
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let exponent = self.exponent.min(other.exponent);
        let exact = || self.scaled_to(exponent)?.checked_add(other.scaled_to(exponent)?);
        match exact() {
            Some(sum) => Self::new(sum, exponent.into()),
            None => narrow(DECIMAL128.add(&self.wide(), &other.wide())),
        }
    }

    pub fn checked_sub(self, other: Self) -> Option<Self> {
        self.checked_add(-other)
    }

    pub fn checked_mul(self, other: Self) -> Option<Self> {
        match self.coefficient.checked_mul(other.coefficient) {
            Some(product) => Self::new(product, (self.exponent + other.exponent).into()),
            None => narrow(DECIMAL128.mul(&self.wide(), &other.wide())),
        }
    }

    pub fn checked_div(self, other: Self) -> Option<Self> {
        narrow(DECIMAL128.div(&self.wide(), &other.wide()))
    }

    pub fn pow(self, exponent: Self) -> Option<Self> {
        // The size of the result is estimated first, so that no time goes into one that is out of range.
        let logarithm = (self.coefficient.unsigned_abs() as f64).log10() + f64::from(self.exponent);
        let magnitude = logarithm * exponent.to_f64();
        match exponent.to_i64() {
            None if self.is_negative() || exponent.magnitude() > i64::from(DIGITS) => None,
            _ if magnitude > MAX_MAGNITUDE as f64 => None,
            _ if magnitude < -2.0 * MAX_MAGNITUDE as f64 => Some(Self::ZERO),
            Some(whole) => narrow(DECIMAL128.powi(&self.wide(), whole.into())),
            None if exponent.magnitude() < -2 * i64::from(DIGITS) => Some(Self::ONE),
            None => narrow(DECIMAL128.powf(&self.wide(), &exponent.wide(), None)),
        }
    }

    pub fn sqrt(self) -> Option<Self> {
        narrow(DECIMAL128.sqrt(&self.wide()))
    }

    pub fn exp(self) -> Option<Self> {
        match self.magnitude() {
            6.. => self.is_negative().then_some(Self::ZERO),
            magnitude if magnitude < -2 * i64::from(DIGITS) => Some(Self::ONE),
            _ => narrow(DECIMAL128.exp(&self.wide(), None)),
        }
    }

    pub fn ln(self) -> Option<Self> {
        if self.coefficient > 0 {
            narrow(DECIMAL128.ln(&self.wide(), None))
        } else {
            None
        }
    }

    fn wide(self) -> Repr<10> {
        Repr::new(self.coefficient.into(), self.exponent as isize)
    }
}

fn narrow(result: FpResult<FBig<HalfEven, 10>>) -> Option<Number> {
    let result = result.ok()?.value().into_repr();
    if result.is_infinite() {
        return None;
    }
    let (coefficient, exponent) = result.into_parts();
    Number::new(coefficient.try_into().ok()?, exponent as i64)
}
