//! One dispute, told so that staff can settle it without opening the case.

use super::page::Page;
use crate::outcome::{Dispute, Report};

/// The input, and each output that is claimed for it.
pub fn evidence(page: &mut Page, report: &Report, dispute: &Dispute) {
    let case = report.cases.iter().find(|case| case.id == dispute.case);
    if let Some(excerpts) = case.and_then(|case| case.excerpts.as_ref()) {
        page.quote("input", &excerpts.input, 12);
        page.quote("this case expects", &excerpts.expected, 12);
    }
    if let Some(rival) = &dispute.rival {
        page.quote(&format!("{} expects", rival.case), &rival.expected, 12);
    }
}

/// The line of TOML for each way to settle it.
pub fn rulings(page: &mut Page, dispute: &Dispute) {
    let if_right = match &dispute.rival {
        // To accept this one would only put the other in dispute.
        Some(rival) => ruling("reject", &rival.case),
        None => ruling("accept", &dispute.case),
    };
    page.copyable("if this case is right", &if_right);
    page.copyable("if it is wrong", &ruling("reject", &dispute.case));
}

pub fn where_to_rule(report: &Report) -> String {
    let file = match report.grading.as_ref().and_then(|grading| grading.config.as_ref()) {
        Some(path) => path,
        None => "testfest.toml, in the folder where you run the fest",
    };
    format!(
        "To settle a dispute, put one of its lines at the top of {file}. If that list is there already, add the id to it."
    )
}

/// What a page would show as an escape of Rust's is written as one of TOML's.
fn ruling(key: &str, id: &str) -> String {
    let mut escaped = String::new();
    for c in id.chars() {
        match c {
            '"' | '\\' => escaped.extend(['\\', c]),
            _ if text::is_unprintable(c) => escaped += &format!("\\u{:04X}", u32::from(c)),
            _ => escaped.push(c),
        }
    }
    format!("{key} = [\"{escaped}\"]")
}
