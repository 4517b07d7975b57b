//! What a case gives a driver, and what it expects.

use compare::json;
use games::GAMES;

use crate::outcome::Excerpts;
use crate::report::boards;
use crate::report::page::{Layout, Page, Tone};

pub fn show(page: &mut Page, excerpts: &Excerpts) {
    if !excerpts.input.is_empty() || excerpts.extras.is_empty() {
        page.verbatim("input", &excerpts.input);
    }
    excerpts.extras.iter().for_each(|(label, text)| page.verbatim(label, text));
    if !excerpts.expected.is_empty() || !excerpts.is_sample {
        page.verbatim(excerpts.label(), &excerpts.expected);
    }
}

pub fn expected_board(page: &mut Page, excerpts: &Excerpts) {
    let requests = json::parse(&excerpts.input).unwrap_or_default();
    let replies = json::parse(&excerpts.expected).unwrap_or_default();
    let Some(game) = games::shape_of(&requests) else { return };
    let Some(picture) = replies.iter().find_map(|reply| GAMES[game].draw(reply)) else { return };
    page.gap();
    page.line(Tone::Dim, format!("{} board ({})", excerpts.label(), picture.legend));
    page.with_layout(Layout::Aligned, |page| page.lines(Tone::Plain, &boards::alone(&picture)));
}
