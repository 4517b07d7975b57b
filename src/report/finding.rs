//! One finding, told as a compiler would: the rule, the place, and the fix.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use super::failure;
use super::page::{Page, Tone};
use crate::json::Excerpt;
use crate::outcome::Finding;
use crate::text;

pub fn show(page: &mut Page, finding: &Finding) {
    let (tone, severity) =
        if finding.is_error() { (Tone::Bad, "error") } else { (Tone::Warn, "warning") };
    page.put(tone, format!("{severity}[{}]", finding.kind))
        .line(Tone::Strong, format!(": {}", finding.message));
    let gutter = " ".repeat(finding.line.unwrap_or(0).to_string().len());
    if let Some(location) = finding.location() {
        page.put(Tone::Dim, format!("{gutter}--> ")).line(Tone::Plain, location);
    }
    if let Some(source) = &finding.source {
        snippet(page, finding.line, source);
    }
    // The message tells a lone difference already.
    let differences = match &finding.differences[..] {
        [only] if finding.message.contains(&only.change()) => &[],
        all => all,
    };
    failure::differences(
        page,
        differences,
        finding.more_differences,
        finding.drawing.as_ref(),
        ["the oracle", "this file"],
    );
    page.quote("stderr", &finding.stderr, 12);
    if !finding.help.is_empty() {
        page.put(Tone::Dim, format!("{gutter} = help: ")).line(Tone::Plain, &finding.help);
    }
}

/// A line of a file with carets under the culprit.
pub fn snippet(page: &mut Page, line: Option<usize>, source: &Excerpt) {
    let [before, culprit, after] = [&source.before, &source.culprit, &source.after]
        .map(|part| text::printable(&part.replace('\t', " ")).into_owned());
    let (span, text) =
        (before.len()..before.len() + culprit.len(), format!("{before}{culprit}{after} "));
    let snippet =
        Snippet::source(&text).line_start(line.unwrap_or(1)).line_numbering(line.is_some());
    let group = Group::with_level(Level::ERROR)
        .element(snippet.annotation(AnnotationKind::Primary.span(span)));
    for row in Renderer::plain().term_width(4096).render(&[group]).lines() {
        let (gutter, rest) = row.split_at(row.find('|').map_or(0, |bar| bar + 1));
        let is_carets = rest.trim().chars().all(|c| c == '^');
        page.put(Tone::Dim, gutter)
            .line(if is_carets { Tone::Bad } else { Tone::Plain }, rest.trim_end());
    }
}
