//! What changed since the baseline: regressions, fixes, new cases, and cases that are gone.

use super::page::{Page, Tone};
use crate::outcome::{ChangedResult, Report};

/// Without `--verbose`, further entries of a list are only counted.
const LISTED: usize = 20;

pub fn show(page: &mut Page, report: &Report, verbose: bool) {
    let Some(changes) = &report.changes else { return };
    let describe =
        |list: &[ChangedResult]| list.iter().map(|change| line(report, change)).collect();
    let gone = changes.gone.iter().map(|id| id.to_string()).collect();
    let sections: [(Tone, &str, Vec<String>); 5] = [
        (Tone::Bad, "Regressions", describe(&changes.regressions)),
        (Tone::Good, "Fixes", describe(&changes.fixes)),
        (Tone::Strong, "New cases", describe(&changes.new)),
        (Tone::Strong, "Cases that are gone", gone),
        (Tone::Warn, "Still failing, in another way", describe(&changes.other_failures)),
    ];
    page.gap();
    if sections.iter().all(|(_, _, lines)| lines.is_empty()) {
        page.line(Tone::Plain, format!("Nothing changed since {}", changes.report));
    }
    for (tone, title, lines) in sections.iter().filter(|(_, _, lines)| !lines.is_empty()) {
        page.line(*tone, format!("{title} since {}: {}", changes.report, lines.len()));
        let shown = if verbose { lines.len() } else { lines.len().min(LISTED) };
        for line in &lines[..shown] {
            page.line(Tone::Plain, format!("  {line}"));
        }
        if shown < lines.len() {
            let others = text::count(lines.len() - shown, "other");
            page.line(Tone::Dim, format!("  and {others}, which --verbose lists"));
        }
    }
}

fn line(report: &Report, ChangedResult { case, driver, was, verdict }: &ChangedResult) -> String {
    let driver = report.driver_label(driver).map(|name| format!("{name}  ")).unwrap_or_default();
    let was = was.map(|was| format!("{was} → ")).unwrap_or_default();
    format!("{driver}{case}  {was}{verdict}")
}
