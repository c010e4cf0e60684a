//! Numbers from and to text, and through text from and to doubles.

use super::Number;
use std::fmt::{Display, Formatter, Result};

impl Number {
    /// Reads `12`, `-1.5`, `.5` or `1.2e-3`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (sign, mantissa) = mantissa.strip_prefix('-').map_or((1, mantissa), |rest| (-1, rest));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let mut exponent = i64::from(exponent.parse::<i32>().ok()?) - fraction.len() as i64;
        let mut coefficient = 0_i128;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = i128::from(digit.to_digit(10)?);
            if coefficient < 10_i128.pow(36) {
                coefficient = coefficient * 10 + digit;
            } else {
                // Of the digits that do not fit, rounding needs to know only whether any is not zero.
                coefficient |= i128::from(digit != 0);
                exponent += 1;
            }
        }
        if whole.is_empty() && fraction.is_empty() {
            None
        } else {
            Self::new(sign * coefficient, exponent)
        }
    }

    /// The shortest decimal that reads back as `value`, so that `0.1` is exactly a tenth.
    pub fn from_f64(value: f64) -> Option<Self> {
        Self::parse(&serde_json::Number::from_f64(value)?.to_string())
    }

    /// The nearest double, which may be infinite.
    pub fn to_f64(self) -> f64 {
        format!("{}e{}", self.coefficient, self.exponent)
            .parse()
            .unwrap_or(f64::NAN)
    }
}

/// Plain digits, unless they would need very many zeros.
impl Display for Number {
    fn fmt(&self, out: &mut Formatter) -> Result {
        let sign = if self.is_negative() { "-" } else { "" };
        let digits = self.coefficient.unsigned_abs().to_string();
        let zeros = |count: i64| "0".repeat(count as usize);
        match self.magnitude() {
            magnitude if magnitude.abs() > 100 => write!(out, "{sign}{digits}e{}", self.exponent),
            _ if self.is_integer() => write!(out, "{sign}{digits}{}", zeros(self.exponent.into())),
            magnitude @ ..=0 => write!(out, "{sign}0.{}{digits}", zeros(-magnitude)),
            magnitude => {
                let (whole, fraction) = digits.split_at(magnitude as usize);
                write!(out, "{sign}{whole}.{fraction}")
            }
        }
    }
}
