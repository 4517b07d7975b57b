//! A line of a file, with carets under the culprit.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use compare::json::Excerpt;

use super::page::{Layout, Page, Tone};

pub fn show(page: &mut Page, line: Option<usize>, source: &Excerpt) {
    page.with_layout(Layout::Aligned, |page| draw(page, line, source));
}

fn draw(page: &mut Page, line: Option<usize>, source: &Excerpt) {
    let [before, culprit, after] = [&source.before, &source.culprit, &source.after]
        .map(|part| text::printable(&part.replace('\t', " ")).into_owned());
    let span = before.len()..before.len() + culprit.len();
    let text = format!("{before}{culprit}{after} ");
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
