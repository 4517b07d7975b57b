//! Points to `--warm` or `serve:` when starting the driver is nearly all that a long run does.

use crate::driver::serving::protocol::EXAMPLE;
use crate::outcome::{CaseResult, Report, Verdict, start_up};
use crate::settings::ExecutionSettings;

const FEWEST_CASES: usize = 50;
const LONG_RUN_SECONDS: f64 = 5.0;

/// For drivers that are started for each case.
pub fn for_per_case(report: &Report, settings: &ExecutionSettings) -> Option<String> {
    if settings.warm {
        return None;
    }
    start_up::warm_hint(report).or_else(|| {
        let results = Some(&report.results).filter(|all| all.len() >= FEWEST_CASES && !report.is_matrix())?;
        let (start, total) = start_up::of_row(results)?;
        (total >= LONG_RUN_SECONDS).then(|| format!(
            "even the quickest cases take {:.0} ms, which looks like start-up; --warm or --driver serve:CMD starts the driver once",
            start * 1000.0
        ))
    })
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
    use crate::settings::Settings;

    fn hint(times: impl Iterator<Item = f64>) -> Option<String> {
        let result = |seconds| CaseResult {
            seconds,
            ..CaseResult::new(&"".into(), &"".into(), Verdict::Pass)
        };
        let report = Report { results: times.map(result).collect(), ..Report::default() };
        for_per_case(&report, &Settings::default().execution)
    }

    #[test]
    fn only_a_long_run_of_slow_starts_gets_it() {
        use std::iter::repeat_n;
        assert!(hint(repeat_n(0.05, 200)).unwrap().contains("50 ms"));
        assert_eq!(hint(repeat_n(0.05, 60)), None);
        assert_eq!(hint(repeat_n(0.001, 20_000)), None);
        assert_eq!(hint(repeat_n(0.01, 100).chain(repeat_n(1.0, 10))), None);
        let after_a_minute = hint(repeat_n(0.5, 130)).unwrap();
        assert_eq!(after_a_minute.starts_with("about 65 s"), exec::has_warm_starts());
    }
}
