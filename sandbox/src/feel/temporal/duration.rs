//! The two kinds of duration, from and to text.

use super::{DAY, HOUR, MINUTE, SECOND, digits, fraction, write_fraction};
use crate::feel::Value;
use chrono::TimeDelta;
use std::fmt;

pub fn nanos(span: TimeDelta) -> i128 {
    i128::from(span.num_seconds()) * i128::from(SECOND) + i128::from(span.subsec_nanos())
}

pub fn days_time(nanos: i128) -> Option<Value> {
    let seconds = nanos.div_euclid(SECOND.into()).try_into().ok()?;
    TimeDelta::new(seconds, nanos.rem_euclid(SECOND.into()) as u32).map(Value::DaysTime)
}

pub fn years_months(months: i128) -> Option<Value> {
    months.try_into().ok().map(Value::YearsMonths)
}

/// Text that mixes years or months with days or time belongs to neither kind. Each part may have a sign of its
/// own, which is how Java writes a negative duration.
pub fn parse(text: &str) -> Option<Value> {
    let (sign, text) = split_sign(text);
    let text = text
        .strip_prefix('P')
        .filter(|rest| !rest.is_empty() && !rest.ends_with('T'))?;
    if let (months, "") = take_units(text, &[('Y', 12), ('M', 1)]) {
        return years_months(sign * months);
    }
    let (days, time) = text.split_once('T').unwrap_or((text, ""));
    let (days, "") = take_units(days, &[('D', DAY)]) else {
        return None;
    };
    let (time, seconds) = take_units(time, &[('H', HOUR), ('M', MINUTE)]);
    let seconds = if seconds.is_empty() {
        "0"
    } else {
        seconds.strip_suffix('S')?
    };
    let (sign_of_seconds, seconds) = split_sign(seconds);
    let (whole, decimals) = seconds.split_once('.').unwrap_or((seconds, ""));
    let seconds = i128::from(digits(whole)?) * i128::from(SECOND) + i128::from(fraction(decimals)?);
    days_time(sign * (days + time + sign_of_seconds * seconds))
}

fn split_sign(text: &str) -> (i128, &str) {
    text.strip_prefix('-').map_or((1, text), |rest| (-1, rest))
}

/// Adds up the leading counts, whose units come in the given order, and gives the text that follows.
fn take_units<'a>(mut text: &'a str, units: &[(char, i64)]) -> (i128, &'a str) {
    let mut total = 0;
    for &(letter, size) in units {
        let (sign, unsigned) = split_sign(text);
        if let Some((count, rest)) = unsigned.split_once(letter)
            && let Some(count) = digits(count)
        {
            total += sign * i128::from(count) * i128::from(size);
            text = rest;
        }
    }
    (total, text)
}

pub(super) fn write_years_months(months: i64, out: &mut fmt::Formatter) -> fmt::Result {
    if months == 0 {
        return out.write_str("P0M");
    }
    out.write_str(if months < 0 { "-P" } else { "P" })?;
    write_unit((months / 12).abs(), 'Y', out)?;
    write_unit((months % 12).abs(), 'M', out)
}

pub(super) fn write_days_time(nanos: i128, out: &mut fmt::Formatter) -> fmt::Result {
    let (days, time) = (
        (nanos.abs() / i128::from(DAY)) as i64,
        (nanos.abs() % i128::from(DAY)) as i64,
    );
    out.write_str(if nanos < 0 { "-P" } else { "P" })?;
    write_unit(days, 'D', out)?;
    if time != 0 || nanos == 0 {
        out.write_str("T")?;
    }
    write_unit(time / HOUR, 'H', out)?;
    write_unit(time / MINUTE % 60, 'M', out)?;
    if time % MINUTE != 0 || nanos == 0 {
        write!(out, "{}", time / SECOND % 60)?;
        write_fraction(out, time % SECOND)?;
        out.write_str("S")?;
    }
    Ok(())
}

fn write_unit(count: i64, letter: char, out: &mut fmt::Formatter) -> fmt::Result {
    if count == 0 {
        Ok(())
    } else {
        write!(out, "{count}{letter}")
    }
}
