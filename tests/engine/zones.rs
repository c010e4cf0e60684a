use crate::support::*;
use chrono::DateTime;

const BERLIN: &str = "Europe/Berlin";
const CAMUNDA_8: &str = "task:vendor extension(<zeebe:properties/>)";

fn millis(utc: &str) -> i64 {
    DateTime::parse_from_rfc3339(&format!("{utc}:00Z"))
        .unwrap()
        .timestamp_millis()
}

fn timer(tag: &str, text: &str) -> String {
    format!("xml(<timerEventDefinition><{tag}>{text}</{tag}></timerEventDefinition>)")
}

/// The times, up to so many, at which a timer start event fires when it is deployed at `from`. All are UTC's.
fn firings(zone: &str, model: &str, from: &str, count: usize) -> String {
    let mut engine = Engine::new(options(json!({"timeZone": zone})));
    engine.set_time(millis(from));
    engine.deploy(&bpmn(model), DeployOptions::default()).unwrap();
    let mut times = Vec::new();
    while let Some(due) = engine.next_due().filter(|_| times.len() < count) {
        engine.set_time(due);
        assert_eq!(engine.run(1000).outcomes.len(), 1);
        times.push(format!("{:?}", DateTime::from_timestamp_millis(due).unwrap())[5..16].to_string());
        let snapshot = engine.snapshot();
        engine = Engine::new(options(json!({"timeZone": zone})));
        engine.restore(&snapshot).unwrap();
    }
    times.join(" ")
}

#[track_caller]
fn assert_cycle(zone: &str, cycle: &str, from: &str, expected: &str) {
    let model = format!("start:s {}", timer("timeCycle", cycle));
    assert_eq!(
        firings(zone, &model, from, expected.split(' ').count()),
        expected,
        "{cycle}"
    );
}

#[test]
fn a_date_is_in_the_zone_that_it_names_or_else_in_the_engines() {
    for (zone, date, expected) in [
        ("UTC", "2030-01-05T09:00:00@Europe/Berlin", "01-05T08:00"),
        ("UTC", "2030-07-05T09:00[Europe/Berlin]", "07-05T07:00"),
        ("UTC", "2030-07-05[Asia/Kathmandu]", "07-04T18:15"),
        (BERLIN, "2030-07-05T09:00", "07-05T07:00"),
        (BERLIN, "2030-07-05T09:00Z", "07-05T09:00"),
        (BERLIN, "2030-07-05T09:00[America/St_Johns]", "07-05T11:30"),
        (BERLIN, "2030-03-31T02:30", "03-31T01:30"),
        (BERLIN, "2030-10-27T02:30", "10-27T00:30"),
        ("UTC", "2030-10-27T02:30+01:00[Europe/Berlin]", "10-27T01:30"),
        (
            "UTC",
            r#"=date and time("2030-01-05T09:00:00@Europe/Berlin")"#,
            "01-05T08:00",
        ),
    ] {
        let model = format!("start:s {}", timer("timeDate", date));
        assert_eq!(firings(zone, &model, "2030-01-01T00:00", 2), expected, "{date}");
    }
}

#[test]
fn a_daily_cycle_keeps_its_time_of_day() {
    for (zone, cycle) in [
        ("UTC", "R/2030-03-30T06:00:00+01:00[Europe/Vienna]/P1D"),
        ("UTC", "R/2030-03-30T06:00:00@Europe/Vienna/P1D"),
        (
            "UTC",
            "R/2000-01-01T06:00@Europe/Paris/P1D/2031-01-01@America/Indiana/Knox",
        ),
        (BERLIN, "R/2030-03-30T06:00/P1D"),
        (BERLIN, "0 6 * * *"),
        ("UTC", "0 6 * * * [Europe/Berlin]"),
        ("UTC", "0 0 6 * * ? @Europe/Berlin"),
        ("Asia/Tokyo", "CRON_TZ=Europe/Berlin 0 6 * * *"),
    ] {
        assert_cycle(zone, cycle, "2030-03-30T00:00", "03-30T05:00 03-31T04:00 04-01T04:00");
    }
    assert_cycle(BERLIN, "R/P1D", "2030-03-29T05:00", "03-30T05:00 03-31T04:00");
    assert_cycle("UTC", "@daily [Asia/Tokyo]", "2030-03-30T00:00", "03-30T15:00");
}

#[test]
fn a_duration_of_days_keeps_the_time_of_day_in_the_engines_zone() {
    for (duration, expected) in [("P1D", "2030-03-31T08:00"), ("PT24H", "2030-03-31T09:00")] {
        let mut engine = bare_engine(
            json!({"timeZone": BERLIN}),
            &format!("catch:c {}", timer("timeDuration", duration)),
        );
        engine.set_time(millis("2030-03-30T09:00"));
        engine
            .start("p", Variables::default(), StartOptions::default())
            .unwrap();
        engine.run(100);
        assert_eq!(engine.next_due(), Some(millis(expected)), "{duration}");
    }
}

#[test]
fn a_stored_timer_keeps_its_due_time_in_an_engine_with_another_zone() {
    let model = format!("start:s {}", timer("timeCycle", "0 9 * * *"));
    let snapshot = bare_engine(json!({}), &model).snapshot();
    let mut engine = Engine::new(options(json!({"timeZone": BERLIN})));
    engine.restore(&snapshot).unwrap();
    assert_eq!(engine.next_due(), Some(millis("1970-01-01T09:00")));
    engine.set_time(millis("1970-01-01T09:00"));
    engine.run(100);
    assert_eq!(engine.next_due(), Some(millis("1970-01-02T08:00")));
}

#[test]
fn hours_and_a_bare_offset_do_not_follow_the_zone() {
    for cycle in [
        "R/2030-03-30T06:00[Europe/Berlin]/PT24H",
        "R/2030-03-30T06:00+01:00/P1D",
    ] {
        assert_cycle(BERLIN, cycle, "2030-03-30T00:00", "03-30T05:00 03-31T05:00");
    }
}

#[test]
fn a_skipped_time_fires_once_after_the_gap() {
    let from = "2030-03-30T12:00";
    assert_cycle(BERLIN, "R/2030-01-01T02:30/P1D", from, "03-31T01:30 04-01T00:30");
    assert_cycle(BERLIN, "R/2030-03-31T02:30/P1D", from, "03-31T01:30 04-01T00:30");
    assert_cycle(BERLIN, "15,45 2 * * *", from, "03-31T01:00 04-01T00:15");
    assert_cycle(
        BERLIN,
        "0 * * * *",
        "2030-03-30T23:30",
        "03-31T00:00 03-31T01:00 03-31T02:00",
    );
}

#[test]
fn a_repeated_time_fires_once_unless_it_is_meant_for_every_hour() {
    for cycle in ["R/2030-01-01T02:30/P1D", "30 2 * * *"] {
        assert_cycle(BERLIN, cycle, "2030-10-26T12:00", "10-27T00:30 10-28T01:30");
        assert_cycle(BERLIN, cycle, "2030-10-27T01:10", "10-28T01:30");
    }
    assert_cycle(BERLIN, "30 2 27 10 *", "2030-01-01T00:00", "10-27T00:30");
    let half_hours = "10-27T00:30 10-27T01:00 10-27T01:30 10-27T02:00";
    assert_cycle(BERLIN, "*/30 * * * *", "2030-10-27T00:10", half_hours);
}

#[test]
fn an_unknown_zone_is_refused_or_after_an_offset_warned_of() {
    let at = |tag, text| format!("catch:c {}", timer(tag, text));
    refused(&at("timeDate", "2030-01-01T09:00[Europe/Atlantis]"), "INVALID_TIMER c");
    refused(
        &at("timeCycle", "R/2030-01-01T09:00@Europe/Atlantis/P1D"),
        "INVALID_TIMER c",
    );
    refused(&at("timeCycle", "0 9 * * * [Europe/Atlantis]"), "INVALID_TIMER c");
    warned(
        &at("timeCycle", "R/2030-01-01T09:00+01:00[Europe/Atlantis]/P1D"),
        "UNKNOWN_TIME_ZONE c",
    );
    warned(
        &at("timeDate", r#"=@"2030-01-01T09:00:00@Europe/Atlantis""#),
        "UNKNOWN_TIME_ZONE c",
    );
    warned(&at("timeDate", r#"=@"2030-01-01T09:00:00@Europe/Berlin""#), "");
    assert_eq!(
        "Europe/Atlantis".parse::<TimeZone>().unwrap_err().code,
        ErrorCode::InvalidArgument
    );
}

#[test]
fn camunda_8_needs_both_day_fields_of_cron() {
    let start = format!("start:s {}", timer("timeCycle", "0 0 9 1-7 * MON"));
    let from = "2030-01-01T00:00";
    assert_eq!(
        firings("UTC", &format!("{start}; {CAMUNDA_8}"), from, 2),
        "01-07T09:00 02-04T09:00"
    );
    assert_eq!(firings("UTC", &start, from, 2), "01-01T09:00 01-02T09:00");
}

#[test]
fn camunda_8_begins_a_cycle_whose_start_has_passed_at_once() {
    for (cycle, expected) in [
        ("R3/2029-06-01T09:00:00Z/P1D", "01-01T00:00 01-01T09:00 01-02T09:00"),
        ("R1/2029-06-01T09:00:00Z/P1D", "01-01T00:00"),
        ("R2/2030-01-01T00:00:00Z/P1D", "01-01T00:00 01-02T00:00"),
        ("R2/2030-06-01T09:00:00Z/P1D", "06-01T09:00 06-02T09:00"),
    ] {
        let model = format!("start:s {}; {CAMUNDA_8}", timer("timeCycle", cycle));
        assert_eq!(firings("UTC", &model, "2030-01-01T00:00", 9), expected, "{cycle}");
    }
}

/// The expression is the same in all cases, and only the engine's zone differs.
#[test]
fn feel_reads_the_clock_in_the_engines_zone() {
    for (zone, expected) in [
        (
            "UTC",
            json!(["2030-03-30T23:30:00Z", "2030-03-30", "2030-03-31T23:30:00Z"]),
        ),
        (
            BERLIN,
            json!(["2030-03-31T00:30:00+01:00", "2030-03-31", "2030-04-01T01:30:00+02:00"]),
        ),
        (
            "Etc/GMT+5",
            json!(["2030-03-30T18:30:00-05:00", "2030-03-30", "2030-03-31T18:30:00-05:00"]),
        ),
    ] {
        let mut engine = Engine::new(options(json!({"timeZone": zone})));
        engine.set_time(millis("2030-03-30T23:30"));
        let value = engine.evaluate(r#"=[now(), today(), now() + @"P1D"]"#, &Variables::default());
        assert_eq!(value.unwrap(), expected, "{zone}");
    }
}

#[test]
fn feel_compares_moves_and_converts_in_named_zones() {
    let cases = r#"
        @"2030-01-10T08:00:00+01:00" = @"2030-01-10T08:00:00@Europe/Vienna" => true
        @"2030-07-10T08:00:00@Europe/London" > @"2030-07-10T08:30:00[Europe/Vienna]" => true
        @"2030-04-01T00:00:00@Europe/Berlin" - @"2030-03-31T00:00:00@Europe/Berlin" => "PT23H"
        @"2030-03-30T09:00:00@Europe/Berlin" + @"P1D" => "2030-03-31T10:00:00@Europe/Berlin"
        @"2030-03-30T09:00:00@Europe/Berlin" + @"P1M" => "2030-04-30T09:00:00@Europe/Berlin"
        @"2030-03-30T09:00:00+01:00[Europe/Berlin]" + @"P1M" => "2030-04-30T09:00:00+02:00"
        @"2030-03-30T09:00:00+01:00[Europe/Atlantis]" + @"P1M" + @"PT1H" => "2030-04-30T10:00:00+01:00"
        @"2030-10-27T02:30:00@Europe/Berlin" + @"PT1H" => "2030-10-27T02:30:00+01:00"
        @"2030-03-31T02:30:00@Europe/Berlin" = @"2030-03-31T01:30:00Z" => true
        date and time(@"2020-07-31T14:27:30@Europe/Berlin", "America/Los_Angeles") => "2020-07-31T05:27:30@America/Los_Angeles"
        date and time(@"2030-01-05T09:00:00@Asia/Tokyo", "Z") => "2030-01-05T00:00:00Z"
        date and time(@"2030-01-05T09:00:00", "Japan") => "2030-01-05T09:00:00@Japan"
        date and time(@"2030-07-05", @"09:00:00@Europe/Berlin").time offset => "PT2H"
        [@"09:00:00@Asia/Tokyo".timezone, @"09:00:00@Asia/Tokyo".time offset] => ["Asia/Tokyo", null]
        @"09:00:00@Asia/Tokyo" < @"10:00:00@Asia/Tokyo" => true
        count(distinct values([@"2030-01-05T09:00:00@Asia/Tokyo", @"2030-01-05T00:00:00Z"])) => 1
        @"2030-01-05T09:00:00@Asia/Tokyo" < @"2030-01-05T10:00:00" => null
        [time("09:00:00@Moon/Tycho"), @"2030-01-05T09:00:00@Europe/Atlantis"] => [null, null]
        count(for i in 1..1200 return (@"2000-01-15T09:00:00@Europe/Berlin" + i * @"P1M").time offset) => 1200
        @"999999999-01-05T09:00:00@Asia/Tokyo".time offset => "PT9H"
    "#;
    let mut engine = Engine::new(Options::default());
    for line in cases.trim().lines() {
        let (text, expected) = line.trim().rsplit_once(" => ").unwrap();
        let value = engine.evaluate(&format!("={text}"), &Variables::default()).expect(text);
        assert_eq!(value, serde_json::from_str::<Value>(expected).unwrap(), "{text}");
    }
}

#[test]
fn feel_cannot_ask_for_the_rules_of_any_number_of_years() {
    let text = r#"=for i in 1..3000 return @"2000-01-15T09:00:00@Europe/Berlin" + i * @"P365D""#;
    let outcome = Engine::new(Options::default()).evaluate(text, &Variables::default());
    assert_eq!(outcome.err().map(|error| error.code), Some(ErrorCode::LimitExceeded));
}
