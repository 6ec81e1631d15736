//! How long a watch waits before it tries again.

use std::time::Duration;

const FIRST: Duration = Duration::from_millis(200);
const LONGEST: Duration = Duration::from_secs(5);
const WHILE_FORBIDDEN: Duration = Duration::from_secs(60);
/// A watch that lasted this long was healthy, so its failure starts a new count.
const HEALTHY: Duration = Duration::from_secs(60);
/// A fresh install can start before its RBAC lands, and a starting API server refuses everyone
/// until it has read the roles. Only more refusals in a row than this mean that the right is
/// missing.
const PASSING_REFUSALS: u32 = 10;

#[derive(Default)]
pub struct Backoff {
    wait: Duration,
    refusals: u32,
}

impl Backoff {
    /// The wait after a watch that failed once it had `lasted` so long.
    pub fn after(&mut self, lasted: Duration, is_forbidden: bool) -> Duration {
        self.wait = if lasted > HEALTHY {
            FIRST
        } else {
            (self.wait * 2).clamp(FIRST, LONGEST)
        };
        self.refusals = if is_forbidden {
            self.refusals.saturating_add(1)
        } else {
            0
        };
        if self.refusals > PASSING_REFUSALS {
            WHILE_FORBIDDEN
        } else {
            self.wait
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lasting_refusal_slows_the_retries() {
        let mut backoff = Backoff::default();
        let mut fail = |times, is_forbidden| {
            (0..times)
                .map(|_| backoff.after(Duration::ZERO, is_forbidden))
                .max()
        };
        assert_eq!(fail(20, false), Some(LONGEST), "an outage");
        assert_eq!(fail(3, true), Some(LONGEST), "the API server is starting");
        assert_eq!(fail(20, true), Some(WHILE_FORBIDDEN));
        assert_eq!(backoff.after(HEALTHY * 2, false), FIRST);
    }
}
