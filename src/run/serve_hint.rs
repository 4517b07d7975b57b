//! Points to `serve:` when starting the driver is nearly all that a long run does.

use crate::driver::serving::protocol::EXAMPLE;
use crate::outcome::{CaseResult, Verdict};

const FEWEST_CASES: usize = 50;
const LONG_RUN_SECONDS: f64 = 5.0;
/// A native program starts well within this.
const SLOW_START_SECONDS: f64 = 0.008;

/// The quickest cases show what a start costs.
pub fn line(results: &[CaseResult]) -> Option<String> {
    let finished =
        results.iter().filter(|result| matches!(result.verdict, Verdict::Pass | Verdict::Mismatch));
    let mut times: Vec<f64> = finished.map(|result| result.seconds).collect();
    let total: f64 = times.iter().sum();
    if times.len() < FEWEST_CASES || total < LONG_RUN_SECONDS {
        return None;
    }
    times.sort_by(f64::total_cmp);
    let start = times[times.len() / 20];
    if start < SLOW_START_SECONDS || start * (times.len() as f64) < 0.6 * total {
        return None;
    }
    Some(format!(
        "even the quickest cases take {:.0} ms, which looks like start-up; --driver serve:CMD starts the driver once",
        start * 1000.0
    ))
}

/// A driver that expects a bare input dies on every request.
pub fn for_server(results: &[CaseResult]) -> Option<String> {
    if results.is_empty() || results.iter().any(|result| result.verdict != Verdict::Crash) {
        return None;
    }
    Some(format!("every case crashed; {EXAMPLE}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hint(times: impl Iterator<Item = f64>) -> Option<String> {
        let result = |seconds| CaseResult {
            seconds,
            ..CaseResult::new(&"".into(), &"".into(), Verdict::Pass)
        };
        line(&times.map(result).collect::<Vec<_>>())
    }

    #[test]
    fn only_a_long_run_of_slow_starts_gets_it() {
        use std::iter::repeat_n;
        assert!(hint(repeat_n(0.05, 200)).unwrap().contains("50 ms"));
        assert_eq!(hint(repeat_n(0.05, 60)), None);
        assert_eq!(hint(repeat_n(0.001, 20_000)), None);
        assert_eq!(hint(repeat_n(0.01, 100).chain(repeat_n(1.0, 10))), None);
    }
}
