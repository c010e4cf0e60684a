use super::Period;

/// The pause after a first failure, in milliseconds, where the model names none. It doubles with each further one.
const FIRST_PAUSE: i64 = 1000;
const LONGEST_PAUSE: i64 = 3_600_000;

/// How often a job is tried, and with which pauses.
pub struct Retries {
    attempts: u32,
    pauses: Vec<Period>,
}

impl Retries {
    pub const EXPECTED: &str = "a number of attempts, a cycle such as R3/PT1M, or pauses such as PT1M,PT5M";

    pub fn parse(text: &str) -> Option<Self> {
        let text = text.trim();
        if let Some((count, pause)) = text.strip_prefix('R').and_then(|cycle| cycle.split_once('/')) {
            let attempts = if count.is_empty() {
                u32::MAX
            } else {
                count.parse().ok()?
            };
            return Some(Self {
                attempts,
                pauses: vec![Period::parse(pause)?],
            });
        }
        let listed = || {
            let pauses: Vec<_> = text.split(',').map(Period::parse).collect::<Option<_>>()?;
            Some(Self {
                attempts: pauses.len() as u32 + 1,
                pauses,
            })
        };
        text.parse()
            .ok()
            .map(|attempts| Self {
                attempts,
                pauses: Vec::new(),
            })
            .or_else(listed)
    }

    /// When to try again after this attempt, counted from 1, has failed.
    pub fn next(&self, attempt: u32, now: i64) -> Option<i64> {
        let failures = attempt.saturating_sub(1);
        let doubled = Period::of((FIRST_PAUSE << failures.min(20)).min(LONGEST_PAUSE));
        let pause = self
            .pauses
            .get(failures as usize)
            .or(self.pauses.last())
            .unwrap_or(&doubled);
        pause.after(now, 1).filter(|_| attempt < self.attempts)
    }
}
