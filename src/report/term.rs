//! A term: one table of its assignments, for the terminal and as a page that links them.

use std::io::{self, Write};

use askama::Template;
use text::{count, printable, some_of};

use super::folder::INDEX;
use super::page::{Page, Tone, fit, width};
use crate::outcome::{Report, Standing};

pub const GRADEBOOK: &str = "gradebook.csv";
const HEADINGS: [&str; 5] = ["assignment", "teams", "cases", "mean", "state"];

pub struct Assignment {
    pub name: String,
    /// The folder of its reports, if it has marks.
    pub folder: Option<String>,
    figures: [String; 3],
    state: String,
    /// What staff should look at.
    pub notes: Vec<String>,
}

impl Assignment {
    pub fn without_marks(name: &str, state: String) -> Self {
        Self {
            name: name.into(),
            folder: None,
            figures: Default::default(),
            state,
            notes: Vec::new(),
        }
    }

    pub fn graded(name: &str, folder: &str, report: &Report) -> Self {
        let scores: Vec<f64> = report.teams.iter().filter_map(|team| team.score).collect();
        let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        let cases = report.cases.iter().filter(|case| case.standing == Some(Standing::Counted));
        let figures = [scores.len().to_string(), cases.count().to_string(), format!("{mean:.2}")];

        let needy = report.teams.iter().filter(|team| team.needs_attention);
        let needy: Vec<_> = needy.map(|team| &*team.name).collect();
        let disputed: Vec<_> = report.disputes().iter().map(|dispute| &*dispute.case).collect();
        let mut state = "graded".to_owned();
        let mut notes = Vec::new();
        for (names, noun, what) in
            [(needy, "team", "to look at"), (disputed, "dispute", "to settle")]
        {
            if !names.is_empty() {
                state += &format!("; {} {what}", count(names.len(), noun));
                notes.push(format!("{what}: {}", some_of(&names, 8)));
            }
        }
        notes.extend_from_slice(&report.notices);
        Self { name: name.into(), folder: Some(folder.into()), figures, state, notes }
    }

    fn cells(&self) -> [String; 5] {
        let [teams, cases, mean] = self.figures.clone();
        [printable(&self.name).into(), teams, cases, mean, printable(&self.state).into()]
    }
}

/// `warnings` are the gradebook's.
pub fn show(page: &mut Page, assignments: &[Assignment], warnings: &[String]) {
    for assignment in assignments.iter().filter(|assignment| !assignment.notes.is_empty()) {
        page.line(Tone::Warn, &assignment.name);
        assignment.notes.iter().for_each(|note| page.line(Tone::Plain, format!("  {note}")));
    }
    page.warnings(warnings);
    page.gap();
    let name_width =
        assignments.iter().map(|own| width(&own.name)).fold(HEADINGS[0].len(), usize::max);
    let line = |[name, teams, cases, mean, state]: [String; 5]| {
        format!("{}{teams:>7}{cases:>7}{mean:>8}  {state}", fit(&name, name_width))
    };
    page.line(Tone::Strong, line(HEADINGS.map(String::from)));
    assignments.iter().for_each(|assignment| page.line(Tone::Plain, line(assignment.cells())));
    page.gap();
}

#[derive(Template)]
#[template(path = "term.html")]
struct TermPage {
    title: &'static str,
    rows: Vec<(Option<String>, [String; 5])>,
    gradebook: Option<&'static str>,
    notes: Vec<(String, Vec<String>)>,
}

pub fn html(
    assignments: &[Assignment],
    warnings: &[String],
    has_gradebook: bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let link = |own: &Assignment| own.folder.as_ref().map(|folder| format!("{folder}/{INDEX}"));
    let notes =
        assignments.iter().map(|own| (&*own.name, &own.notes[..])).chain([("Gradebook", warnings)]);
    let shown = |(heading, notes): (&str, &[String])| {
        (printable(heading).into(), notes.iter().map(|note| printable(note).into()).collect())
    };
    TermPage {
        title: "testfest term",
        rows: assignments.iter().map(|own| (link(own), own.cells())).collect(),
        gradebook: has_gradebook.then_some(GRADEBOOK),
        notes: notes.filter(|(_, notes)| !notes.is_empty()).map(shown).collect(),
    }
    .write_into(out)
}
