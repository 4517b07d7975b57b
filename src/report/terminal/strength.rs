//! What a suite would catch, and what to write next.

use crate::outcome::Strength;
use crate::report::page::{Page, Tone, fit, width};
use crate::text;

pub fn show(page: &mut Page, strengths: &[Strength]) {
    for game in strengths.chunk_by(|a, b| a.game == b.game) {
        let (whole, teams) = (&game[0], &game[1..]);
        let tone = if whole.missed.is_empty() { Tone::Good } else { Tone::Warn };
        page.put(Tone::Strong, format!("{} strength: ", whole.game));
        page.line(
            tone,
            format!(
                "{} of {} wrong boards caught by {}",
                whole.caught,
                whole.mistakes,
                text::count(whole.cases, "valid case")
            ),
        );
        for missed in &whole.missed {
            page.put(Tone::Warn, "  missed: ")
                .line(Tone::Plain, format!("a board that {}", missed.fault));
            page.line(Tone::Dim, format!("          to catch it, {}", missed.test));
        }
        for group in &whole.coverage {
            page.plain(format!(
                "  {}{}/{}",
                fit(&group.group, 15),
                group.covered.len(),
                group.covered.len() + group.missing.len()
            ));
            page.line(
                Tone::Warn,
                if group.missing.is_empty() {
                    String::new()
                } else {
                    format!("  not covered: {}", group.missing.join(", "))
                },
            );
        }
        if teams.len() > 1 {
            let mut caught: Vec<usize> = teams.iter().map(|team| team.caught).collect();
            caught.sort_unstable();
            let median = (caught[(caught.len() - 1) / 2] + caught[caught.len() / 2]) as f64 / 2.0;
            page.line(Tone::Plain, format!("  the median team catches {median}; each alone:"));
            let name = |team: &Strength| team.team.clone().unwrap_or_default();
            let name_width = teams.iter().map(|team| width(&name(team))).max().unwrap_or(0).min(60);
            for row in teams.chunks((super::COLUMNS / (name_width + 7)).max(1)) {
                page.line(
                    Tone::Plain,
                    row.iter()
                        .map(|team| {
                            format!("    {} {:2}", fit(&name(team), name_width), team.caught)
                        })
                        .collect::<String>(),
                );
            }
        }
        page.gap();
    }
}
