//! How much of the drivers' time went to starting them. Their quickest cases show what a start costs.

use super::{CaseResult, Report, Verdict};

const FEWEST_CASES: usize = 20;
/// A native program starts well within this.
const SLOW_START_SECONDS: f64 = 0.008;
const MOSTLY: f64 = 0.6;
const A_MINUTE: f64 = 60.0;

/// What one start takes and what all cases take, if that is mostly starts.
pub fn of_row(results: &[CaseResult]) -> Option<(f64, f64)> {
    let finished =
        results.iter().filter(|result| matches!(result.verdict, Verdict::Pass | Verdict::Mismatch));
    let mut times: Vec<f64> = finished.map(|result| result.seconds).collect();
    if times.len() < FEWEST_CASES {
        return None;
    }
    times.sort_by(f64::total_cmp);
    let (start, total) = (times[times.len() / 20], times.iter().sum());
    (start >= SLOW_START_SECONDS && start * times.len() as f64 >= MOSTLY * total)
        .then_some((start, total))
}

/// For a cold job whose drivers are started for each case.
pub fn warm_hint(report: &Report) -> Option<String> {
    let starting: f64 =
        report.rows().filter_map(|row| Some(of_row(row)?.0 * row.len() as f64)).sum();
    let total: f64 = report.results.iter().map(|result| result.seconds).sum();
    (exec::has_warm_starts() && total > A_MINUTE && starting > total / 2.0).then(|| {
        format!("about {starting:.0} s of the drivers' {total:.0} s went to start-ups; --warm would start each driver once")
    })
}
