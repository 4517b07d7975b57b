//! What a suite would catch, and what to write next.

use crate::outcome::{Coverage, Strength};
use crate::report::page::{Page, Tone, fit, width};

pub fn show(page: &mut Page, strengths: &[Strength]) {
    for game in strengths.chunk_by(|a, b| a.game == b.game) {
        let (whole, teams) = (&game[0], &game[1..]);
        mistakes(page, whole);
        for group in &whole.coverage {
            coverage(page, group);
        }
        if teams.len() > 1 {
            each_team(page, teams);
        }
        page.gap();
    }
}

fn mistakes(page: &mut Page, whole: &Strength) {
    let tone = if whole.missed.is_empty() { Tone::Good } else { Tone::Warn };
    let cases = text::count(whole.cases, "valid case");
    page.put(Tone::Strong, format!("{} strength: ", whole.game));
    page.line(
        tone,
        format!("{} of {} wrong boards caught by {cases}", whole.caught, whole.mistakes),
    );
    for missed in &whole.missed {
        page.put(Tone::Warn, "  missed: ")
            .line(Tone::Plain, format!("a board that {}", missed.fault));
        page.line(Tone::Dim, format!("          to catch it, {}", missed.test));
    }
}

fn coverage(page: &mut Page, Coverage { group, covered, missing }: &Coverage) {
    let total = covered.len() + missing.len();
    page.plain(format!("  {}{}/{total}", fit(group, 15), covered.len()));
    let gaps = if missing.is_empty() {
        String::new()
    } else {
        format!("  not covered: {}", missing.join(", "))
    };
    page.line(Tone::Warn, gaps);
}

fn each_team(page: &mut Page, teams: &[Strength]) {
    let mut caught: Vec<usize> = teams.iter().map(|team| team.caught).collect();
    caught.sort_unstable();
    let median = (caught[(caught.len() - 1) / 2] + caught[caught.len() / 2]) as f64 / 2.0;
    page.line(Tone::Plain, format!("  the median team catches {median}; each alone:"));

    let name = |team: &Strength| team.team.clone().unwrap_or_default();
    let name_width = teams.iter().map(|team| width(&name(team))).max().unwrap_or(0).min(60);
    let per_line = (super::COLUMNS / (name_width + 7)).max(1);
    for row in teams.chunks(per_line) {
        for team in row {
            page.plain(format!("    {} {:2}", fit(&name(team), name_width), team.caught));
        }
        page.end();
    }
}
