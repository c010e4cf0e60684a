use crate::support::*;

const DAY: i64 = 86_400_000;
/// 2024-01-31T00:00:00Z, a Wednesday in a leap year.
const NOW: i64 = 1_706_659_200_000;

fn first_due(timer: &str) -> i64 {
    let mut engine = bare_engine(json!({}), &format!("catch:c {timer}"));
    engine.set_time(NOW);
    engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    engine.run(1);
    engine.next_due().unwrap() - NOW
}

#[test]
fn durations_follow_the_calendar() {
    let cases = [
        ("PT1.5S", 1500),
        ("PT0,5M", 30_000),
        ("P1W", 7 * DAY),
        ("P1DT12H", DAY * 3 / 2),
        ("P1M", 29 * DAY),
    ];
    let more = [
        ("P1Y", 366 * DAY),
        ("P0.5Y", 182 * DAY),
        ("P0.5M", 15 * DAY),
        ("-PT1S", -1000),
        (" pt1s ", 1000),
    ];
    for (text, expected) in cases.into_iter().chain(more) {
        assert_eq!(first_due(&format!("after({text})")), expected, "{text}");
    }
}

#[test]
fn a_date_without_an_offset_is_utc() {
    let dates = [
        "2024-02-01",
        "2024-02-01T00:00",
        "2024-02-01T00:00:00",
        "2024-02-01T00:00:00.000Z",
        "2024-02-01T00:00Z",
    ];
    let zoned = [
        "2024-02-01T01:00:00+01:00",
        "2024-02-01T01:00+0100",
        "2024-02-01T01:00:00+01:00[Europe/Berlin]",
    ];
    for text in dates.into_iter().chain(zoned) {
        assert_eq!(first_due(&format!("at({text})")), DAY, "{text}");
    }
}

#[test]
fn cycles_are_anchored_at_their_start_and_cron_is_read_in_its_usual_forms() {
    let cases = [
        ("R/PT1S", 1000),
        ("R2/2024-02-02T00:00:00Z/P1D", 2 * DAY),
        ("R/1990-01-01T06:00:00Z/P1D", DAY / 4),
        ("R/1990-01-01T07:00:00+01:00[Europe/Berlin]/P1D", DAY / 4),
        ("R/2024-01-30T12:00:00Z/2024-01-31T06:00:00Z", DAY / 4),
        ("0 6 * * *", DAY / 4),
        ("0 0/5 * * * ?", 300_000),
        ("0 0 0 ? * FRI", 2 * DAY),
        ("@daily", DAY),
    ];
    for (text, expected) in cases {
        assert_eq!(first_due(&format!("every({text})")), expected, "{text}");
    }
}

#[test]
fn a_timer_that_cannot_be_armed_is_refused() {
    let timers = [
        "after(10 minutes)",
        "after(P)",
        "after(PT)",
        "after(P1S)",
        "after(P1e9D)",
        "after(P999999999Y)",
        "after()",
    ];
    let more = [
        "at(2024-02-30)",
        "at(2024-02-01T00:00[Europe/Atlantis])",
        "every(R0/PT1S)",
        "every(R/PT0S)",
        "every(PT1S)",
        "every(0 0 30 2 *)",
    ];
    for timer in timers.into_iter().chain(more) {
        refused(&format!("catch:c {timer}"), "INVALID_TIMER c");
    }
}

#[test]
fn a_catch_fires_once_and_never_early() {
    scenario("catch:c every(R3/PT10S) -> user:u", |run| {
        assert_eq!(run.start(json!({})).advance(9).wait("c")["due"], 10_000);
        run.advance(1).ran("c").advance(60).awaits("u");
    });
}

#[test]
fn a_date_in_the_past_fires_at_once() {
    scenario("catch:c at(1960-01-01)", |run| _ = run.start(json!({})).completed());
}

#[test]
fn a_computed_timer_is_text_or_milliseconds() {
    let model = r#"catch:c xml(<timerEventDefinition><timeDuration language="javascript">delay</timeDuration></timerEventDefinition>)"#;
    scenario(model, |run| {
        run.start(json!({"delay": "PT2S"}))
            .start(json!({"delay": 1000}))
            .advance(1)
            .completed()
            .advance(1)
            .awaits("");
        assert!(
            run.start(json!({"delay": "soon"}))
                .failed("EXPRESSION_FAILED", "c")
                .contains("ISO 8601")
        );
    });
}

const REMINDED: &str = "user:u; boundary:b beside(u) every(R/PT5S)";

#[test]
fn a_non_interrupting_cycle_repeats_until_the_activity_ends() {
    anywhere(REMINDED, |run| {
        _ = run
            .start(json!({}))
            .advance(16)
            .ran("b b b")
            .complete("u")
            .advance(60)
            .ran("u")
    });
}

#[test]
fn after_missed_time_a_cycle_fires_once_and_keeps_its_alignment() {
    scenario(REMINDED, |run| {
        assert_eq!(run.start(json!({})).sleep(23).ran("b").wait("b")["due"], 25_000)
    });
}

#[test]
fn a_cycle_ends_at_its_count_or_its_end_date() {
    for cycle in ["R2/PT5S", "R/PT5S/1970-01-01T00:00:12Z"] {
        scenario(&format!("user:u; boundary:b beside(u) every({cycle})"), |run| {
            run.start(json!({})).advance(60).ran("b b").awaits("u");
        });
    }
}

#[test]
fn a_monthly_cycle_returns_to_its_day_after_a_short_month() {
    scenario(
        "user:u; boundary:b beside(u) every(R/1970-01-31T00:00:00Z/P1M)",
        |run| {
            assert_eq!(
                run.start(json!({})).advance(60 * 86_400).ran("b b").wait("b")["due"],
                (31 + 28 + 30) * DAY
            );
        },
    );
}

#[test]
fn after_missed_time_an_inner_short_timer_still_beats_an_outer_long_one() {
    let model = "sub:p1 { catch:short after(PT5S) -> task:t }; boundary:long on(p1) after(PT10S)";
    scenario(model, |run| _ = run.start(json!({})).sleep(60).ran("short t p1"));
}

#[test]
fn a_timer_interrupts_a_busy_loop() {
    let mut engine = bare_engine(
        json!({}),
        "sub:p1 { start:s -> task:a -> a }; boundary:n beside(p1) after(PT1S); boundary:b on(p1) after(PT1S)",
    );
    engine
        .start("p", Variables::default(), StartOptions::default())
        .unwrap();
    assert!(engine.run(100).unfinished);
    engine.set_time(1000);
    assert_eq!(engine.run(3000).outcomes[0].status, Status::Completed);
}

#[test]
fn a_loop_over_a_timer_without_delay_meets_the_step_limit_and_one_with_a_delay_does_not() {
    let settings = json!({"limits": {"stepsWithoutWait": 20}});
    scenario_with(settings.clone(), "start:s -> catch:c after(PT0S) -> c", |run| {
        _ = run.start(json!({})).failed("LIMIT_EXCEEDED", "c")
    });
    scenario_with(settings, "start:s -> catch:c after(PT1S) -> c", |run| {
        _ = run.start(json!({})).advance(30).awaits("c")
    });
}

#[test]
fn a_cycle_that_is_over_starts_nothing_and_holds_no_token() {
    let over = "every(R2/1960-01-01T00:00:00Z/P1D)";
    scenario(
        &format!("start:s; start:never {over}; s -> catch:c {over} -> user:u; boundary:b beside(u) {over}"),
        |run| {
            run.start(json!({})).ran("s c").awaits("u");
        },
    );
}

#[test]
fn months_are_counted_at_the_offset_of_the_start() {
    scenario(
        "user:u; boundary:b beside(u) every(R/1970-03-01T00:00:00+01:00/P1M)",
        |run| {
            assert_eq!(
                run.start(json!({})).advance(60 * 86_400).ran("b").wait("b")["due"],
                90 * DAY - 3_600_000
            );
        },
    );
}

#[test]
fn a_token_that_loops_back_to_a_cycle_waits_for_the_next_occurrence() {
    scenario(
        "start:s -> catch:c every(R/1970-01-01T00:00:00Z/PT10S) -> task:t -> c",
        |run| {
            run.start(json!({})).ran("s c t").advance(25).ran("c t c t");
        },
    );
}

#[test]
fn a_date_may_name_its_zone_as_feel_does() {
    for date in [
        "1970-01-02T00:00:00@UTC",
        "1970-01-02T00:00:00@Etc/UTC",
        "1970-01-02T01:00:00+01:00@Europe/Berlin",
    ] {
        let model = format!("catch:c xml(<timerEventDefinition><timeDate>{date}</timeDate></timerEventDefinition>)");
        scenario(&model, |run| assert_eq!(run.start(json!({})).wait("c")["due"], DAY));
    }
}

fn until(end: &str, cycle: &str) -> String {
    format!(
        r#"user:u; boundary:b beside(u) xml(<timerEventDefinition>
           <timeCycle xmlns:flowable="http://flowable.org/bpmn" flowable:endDate="{end}">{cycle}</timeCycle>
           </timerEventDefinition>)"#
    )
}

#[test]
fn flowables_end_date_ends_a_cycle_and_holds_over_the_one_in_its_text() {
    const END: &str = "1970-01-01T00:00:12Z";
    for (end, cycle) in [
        (END, "R/PT5S"),
        ("${end}", "R9/PT5S/1970-01-01T00:00:07Z"),
        (END, "0/5 * * * * ?"),
    ] {
        scenario(&until(end, cycle), |run| {
            run.start(json!({"end": END})).advance(60).ran("b b").awaits("u");
        });
    }
    scenario(&until("1960-01-01", "0/5 * * * * ?"), |run| {
        _ = run.start(json!({})).awaits("u")
    });
    refused(&until("soon", "R/PT5S"), "INVALID_TIMER b");
    warned(&until(END, "R/PT5S"), "");
}

const YEAR: i64 = 365 * 86_400;

#[test]
fn a_cycle_goes_on_from_the_corrected_time_after_a_clock_was_ahead() {
    for cycle in ["R/PT1M", "* * * * *", "R/1960-01-01T00:00:00Z/PT1M"] {
        scenario(&format!("user:u; boundary:b beside(u) every({cycle})"), |run| {
            run.start(json!({})).advance(1).trace();
            run.sleep(YEAR).ran("b").sleep(-YEAR).advance(180).ran("b b b");
        });
    }
    scenario("start:s every(R/PT1M)", |run| {
        run.sleep(YEAR).ran("s").sleep(-YEAR).advance(180).ran("s s s");
    });
}

#[test]
fn a_cycle_that_was_armed_while_a_clock_was_ahead_counts_from_the_corrected_time() {
    scenario("user:u; boundary:b beside(u) every(R2/PT1M)", |run| {
        run.sleep(YEAR).start(json!({})).sleep(-YEAR).advance(600).ran("b b");
    });
}

#[test]
fn a_small_correction_of_the_clock_repeats_no_occurrence() {
    scenario("user:u; boundary:b beside(u) every(R/P1D)", |run| {
        run.start(json!({}))
            .advance(86_400)
            .ran("b")
            .sleep(-600)
            .advance(3600)
            .ran("");
    });
    scenario(REMINDED, |run| {
        _ = run
            .start(json!({}))
            .advance(15)
            .ran("b b b")
            .sleep(-15)
            .advance(15)
            .ran("")
    });
}
