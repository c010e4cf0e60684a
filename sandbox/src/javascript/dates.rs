//! boa reads only the forms of a date that ECMAScript demands. Other systems write more, and an invalid date would make
//! every comparison false without a word.

use boa_engine::{Context, JsArgs, JsResult, JsValue};
use chrono::{DateTime, Datelike, FixedOffset, NaiveDate, NaiveTime};

const DAYS: [&str; 6] = ["%Y-%m-%d", "%Y/%m/%d", "%m/%d/%Y", "%B %d, %Y", "%B %d %Y", "%d %B %Y"];
const CLOCKS: [&str; 4] = ["T%H:%M:%S%.f", "T%H:%M", " %H:%M:%S%.f", " %H:%M"];

/// Takes a text and the time that boa has read from it, which stands unless it is NaN.
pub fn read(_: &JsValue, arguments: &[JsValue], context: &mut Context) -> JsResult<JsValue> {
    let time = arguments.get_or_undefined(1).to_number(context)?;
    if !time.is_nan() {
        return Ok(time.into());
    }
    let text = arguments.get_or_undefined(0).to_string(context)?.to_std_string_lossy();
    Ok(milliseconds(text.trim()).map_or(time, |found| found as f64).into())
}

fn milliseconds(text: &str) -> Option<i64> {
    let of_mail = || {
        DateTime::parse_from_rfc2822(text)
            .ok()
            .map(|time| time.timestamp_millis())
    };
    DAYS.iter().find_map(|day| beginning_with(day, text)).or_else(of_mail)
}

fn beginning_with(day: &str, text: &str) -> Option<i64> {
    let (date, rest) = NaiveDate::parse_and_remainder(text, day)
        .ok()
        .filter(|(date, _)| date.year() >= 1000)?;
    let (time, zone) = CLOCKS
        .iter()
        .find_map(|clock| NaiveTime::parse_and_remainder(rest, clock).ok())
        .unwrap_or((NaiveTime::MIN, rest));
    let offset = match zone.trim() {
        "" | "Z" | "UTC" | "GMT" => 0,
        // Postgres leaves out the minutes.
        hours if hours.len() == 3 => format!("{hours}:00").parse::<FixedOffset>().ok()?.local_minus_utc(),
        offset => offset.parse::<FixedOffset>().ok()?.local_minus_utc(),
    };
    Some(date.and_time(time).and_utc().timestamp_millis() - i64::from(offset) * 1000)
}
