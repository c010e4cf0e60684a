use crate::client::check;

#[test]
fn temporal_text_is_written_in_its_shortest_form() {
    check(
        r#"
        @"0044-03-15" => "0044-03-15"
        @"-123456789-02-28" => "-123456789-02-28"
        @"08:15:00.250+00:00" => "08:15:00.25Z"
        @"08:15" => "08:15:00"
        @"2023-12-31T24:00:00-03:30" => "2024-01-01T00:00:00-03:30"
        @"PT90061.5S" => "P1DT1H1M1.5S"
        @"-P27M" => "-P2Y3M"
        [@"P0Y", @"-P0D"] => ["P0M", "PT0S"]
        time(6, 5, 4.5, @"-PT90M") => "06:05:04.5-01:30"
        date and time(date(2024, 2, 29), @"07:00:00Z") => "2024-02-29T07:00:00Z"
        "#,
    );
}

#[test]
fn what_is_not_in_the_calendar_is_null() {
    check(
        r#"
        [date("2100-02-29"), date("24-01-01"), date("2024-1-01"), date(2024, 1.5, 1)] => [null, null, null, null]
        [time("12:60:00"), time("12:00:00."), time("12:00:00+18:01"), time("12:00:00é")] => [null, null, null, null]
        [duration("P"), duration("P1DT"), duration("P1Y1D"), duration("PT1S1M")] => [null, null, null, null]
        date(999999999, 12, 31) + @"P1D" => null
        @"P1D" * 10 ** 30 => null
        @"P1D" / 0 => null
        "#,
    );
}

#[test]
fn arithmetic_follows_the_calendar() {
    check(
        r#"
        @"2024-01-31" + @"P1M" => "2024-02-29"
        @"0000-01-01" - @"PT1S" => "-0001-12-31"
        @"2400-03-01" - @"1999-03-01" => "P146463D"
        @"23:30:00" + @"PT45M" => "00:15:00"
        @"2024-05-01T02:00:00+02:00" - @"2024-04-30" => "P1D"
        [@"P1Y" / 5, @"P3M" * (1 / 3), @"P1D" / @"PT16H"] => ["P2M", "P1M", 1.5]
        [-@"PT1H", abs(@"-P1M")] => ["-PT1H", "P1M"]
        years and months duration(@"2020-03-15", @"2022-03-14") => "P1Y11M"
        years and months duration(@"2022-03-14", @"2020-03-15") => "-P1Y11M"
        "#,
    );
}

#[test]
fn times_compare_as_instants() {
    check(
        r#"
        @"2024-05-01T01:00:00+02:00" = @"2024-04-30T23:00:00@Etc/UTC" => true
        is(@"12:00:00+01:00", @"11:00:00Z") => false
        @"12:00:00@Etc/GMT+5" = @"17:00:00Z" => true
        @"12:00:00.0004" = @"12:00:00" => true
        @"12:00:00.001" > @"12:00:00.0009" => true
        @"12:00:00" < @"13:00:00Z" => null
        "#,
    );
}

/// The engine's tests have the cases that need a zone's rules.
#[test]
fn an_offset_needs_no_rules_even_with_the_name_of_a_zone() {
    check(
        r#"
        date and time("2024-01-05T09:00:00+01:00[Europe/Berlin]") => "2024-01-05T09:00:00+01:00"
        date and time("2024-01-05T09:00:00+01:00@Europe/Berlin").timezone => "Europe/Berlin"
        date and time(@"2024-01-05T23:00:00Z", "+02:00") => "2024-01-06T01:00:00+02:00"
        "#,
    );
}

#[test]
fn the_parts_of_a_duration_may_have_signs_as_in_java() {
    check(
        r#"
        [duration("P-3D"), duration("PT-15M"), duration("PT-0.5S")] => ["-P3D", "-PT15M", "-PT0.5S"]
        [duration("PT-1H-30M"), duration("P1DT-1H"), duration("-PT-6H")] => ["-PT1H30M", "PT23H", "PT6H"]
        [duration("P-1Y-2M"), duration("P1Y-2M")] => ["-P1Y2M", "P10M"]
        [duration("P--3D"), duration("PT-S"), duration("P-")] => [null, null, null]
        "#,
    );
}

#[test]
fn parts_are_read_by_name() {
    check(
        r#"
        [@"2024-02-29".weekday, @"2024-02-29T13:14:15".minute, @"2024-02-29".hour] => [4, 14, null]
        [@"-PT49H".days, @"-PT49H".hours, @"P14M".months, @"P14M".days] => [-2, -1, 2, null]
        [day of week(@"2024-02-29"), month of year(@"2024-02-29")] => ["Thursday", "February"]
        [day of year(@"2024-03-01"), week of year(@"2021-01-03")] => [61, 53]
        last day of month(@"1900-02-10") => "1900-02-28"
        "#,
    );
}

#[test]
fn cycle_writes_a_repeating_interval() {
    check(
        r#"
        [cycle(duration("PT90M")), cycle(3, @"P1M"), cycle(null, @"P1D")] => ["R/PT1H30M", "R3/P1M", "R/P1D"]
        cycle(interval: @"PT5S", repetitions: 2) => "R2/PT5S"
        [cycle("PT1H"), cycle(null), cycle(-1, @"P1D"), cycle("2", @"P1D")] => [null, null, null, null]
        "#,
    );
}

#[test]
fn the_present_is_the_engines() {
    check(
        r#"
        [now(), today()] => ["2024-02-29T12:00:00.5Z", "2024-02-29"]
        "#,
    );
}
