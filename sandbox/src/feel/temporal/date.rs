//! Days of the proleptic Gregorian calendar.

use super::{digits, two_digits};
use chrono::{Datelike, NaiveDate};
use std::fmt;

const MAX_YEAR: i64 = 999_999_999;
/// The calendar repeats every 400 years, weekdays included. So chrono, whose years are fewer than FEEL's, is asked
/// only about one such cycle.
const CYCLE_YEARS: i64 = 400;
const CYCLE_DAYS: i64 = 146_097;
/// 0000-01-01, counted from 1970-01-01.
const FIRST_DAY: i64 = -719_528;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    cycle: i32,
    /// In the years 0 to 399.
    within: NaiveDate,
}

impl Date {
    pub fn new(year: i64, month: i64, day: i64) -> Option<Self> {
        if !(-MAX_YEAR..=MAX_YEAR).contains(&year) {
            return None;
        }
        let (month, day) = (month.try_into().ok()?, day.try_into().ok()?);
        let within = NaiveDate::from_ymd_opt(year.rem_euclid(CYCLE_YEARS) as i32, month, day)?;
        Some(Self {
            cycle: year.div_euclid(CYCLE_YEARS) as i32,
            within,
        })
    }

    pub fn parse(text: &str) -> Option<Self> {
        let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
        let (year, rest) = text.split_once('-')?;
        let (month, day) = rest.split_once('-')?;
        if year.len() < 4 || (year.len() > 4 && year.starts_with('0')) {
            return None;
        }
        Self::new(sign * digits(year)?, two_digits(month)?, two_digits(day)?)
    }

    /// Counted from 1970-01-01.
    pub fn from_days(days: i64) -> Option<Self> {
        let days = days.checked_sub(FIRST_DAY)?;
        let within = NaiveDate::from_epoch_days((days.rem_euclid(CYCLE_DAYS) + FIRST_DAY) as i32)?;
        let year = days.div_euclid(CYCLE_DAYS) * CYCLE_YEARS + i64::from(within.year());
        Self::new(year, within.month().into(), within.day().into())
    }

    pub fn days(self) -> i64 {
        i64::from(self.cycle) * CYCLE_DAYS + i64::from(self.within.to_epoch_days())
    }

    pub fn year(self) -> i64 {
        i64::from(self.cycle) * CYCLE_YEARS + i64::from(self.within.year())
    }

    pub fn month(self) -> i64 {
        self.within.month().into()
    }

    pub fn day(self) -> i64 {
        self.within.day().into()
    }

    /// Monday is 1.
    pub fn weekday(self) -> i64 {
        self.within.weekday().number_from_monday().into()
    }

    pub fn day_of_year(self) -> i64 {
        self.within.ordinal().into()
    }

    pub fn week_of_year(self) -> i64 {
        self.within.iso_week().week().into()
    }

    pub fn last_of_month(self) -> Option<Self> {
        Self::new(self.year(), self.month(), self.within.num_days_in_month().into())
    }

    /// A day that the new month lacks becomes its last.
    pub fn plus_months(self, months: i64) -> Option<Self> {
        let months = self.months().checked_add(months)?;
        let last = Self::new(months.div_euclid(12), months.rem_euclid(12) + 1, 1)?.last_of_month()?;
        Self::new(last.year(), last.month(), self.day().min(last.day()))
    }

    /// Counts whole months only.
    pub fn months_until(self, end: Self) -> i64 {
        let months = end.months() - self.months();
        let last_is_partial = (end.day() - self.day()).signum() == -months.signum();
        if last_is_partial {
            months - months.signum()
        } else {
            months
        }
    }

    fn months(self) -> i64 {
        self.year() * 12 + self.month() - 1
    }
}

impl fmt::Display for Date {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let sign = if self.year() < 0 { "-" } else { "" };
        write!(
            out,
            "{sign}{:04}-{:02}-{:02}",
            self.year().abs(),
            self.month(),
            self.day()
        )
    }
}
