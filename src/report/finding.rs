//! One finding, told as a compiler would: the rule, the place, and the fix.

use super::page::{Page, Tone};
use super::{differences, snippet, text_diff};
use crate::outcome::{Aside, Difference, Finding};

pub fn show(page: &mut Page, finding: &Finding<impl Aside>) {
    let (tone, severity) =
        if finding.is_error() { (Tone::Bad, "error") } else { (Tone::Warn, "warning") };
    page.put(tone, format!("{severity}[{}]", finding.kind))
        .line(Tone::Strong, format!(": {}", finding.message));
    let gutter = " ".repeat(finding.line.unwrap_or(0).to_string().len());
    if let Some(location) = finding.location() {
        page.put(Tone::Dim, format!("{gutter}--> ")).line(Tone::Plain, location);
    }
    if let Some(source) = &finding.source {
        snippet::show(page, finding.line, source);
    }
    // The message tells a lone difference already.
    let differences = match &finding.differences[..] {
        [only] if finding.message.contains(&only.change()) => &[],
        all => all,
    };
    comparison(page, finding, differences, ["the oracle", "this file"]);
    page.quote("stderr", finding.stderr.shown(), 12);
    if !finding.help.is_empty() {
        page.put(Tone::Dim, format!("{gutter} = help: ")).line(Tone::Plain, &finding.help);
    }
}

/// How a wrong output differs from the oracle's. `sides` name the two.
pub fn comparison(
    page: &mut Page,
    finding: &Finding<impl Aside>,
    listed: &[Difference],
    sides: [&str; 2],
) {
    differences::show(page, listed, finding.more_differences, finding.drawing.as_ref(), sides);
    if let Some(diff) = &finding.text_diff {
        text_diff::show(page, diff, sides);
    }
}
