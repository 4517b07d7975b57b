//! Finds or makes the columns of the students' file that the marks go in.

use anyhow::{Result, bail};

use super::TOTAL;
use super::assignments::Assignment;
use super::sheet::Sheet;

pub struct Columns {
    /// In the order of the assignments.
    pub marks: Vec<usize>,
    pub total: usize,
}

pub fn arrange(
    sheet: &mut Sheet,
    assignments: &[Assignment],
    warnings: &mut Vec<String>,
) -> Result<Columns> {
    // Canvas finds its own columns by position, up to Section.
    if is_from_canvas(sheet) && has_heading(&sheet.headings[sheet.team_column..], "Section") {
        sheet.move_team_column_last();
    }
    if find(sheet, TOTAL)?.is_some() {
        warn_of_uncounted(sheet, assignments, warnings);
    }
    for assignment in assignments {
        if find(sheet, &assignment.name)?.is_none() {
            let last = sheet.headings.len() - 1;
            let place = if title(&sheet.headings[last]) == TOTAL { last } else { last + 1 };
            sheet.insert_column(place, &assignment.name);
        }
    }
    let total = match find(sheet, TOTAL)? {
        Some(column) => column,
        None => {
            sheet.insert_column(sheet.headings.len(), TOTAL);
            sheet.headings.len() - 1
        }
    };
    let mut marks = Vec::new();
    for assignment in assignments {
        marks.extend(find(sheet, &assignment.name)?);
    }
    Ok(Columns { marks, total })
}

fn is_from_canvas(sheet: &Sheet) -> bool {
    let has = |name: &str| has_heading(&sheet.headings, name);
    has("ID") && has("Section") && (has("Student") || has("LastName"))
}

fn has_heading(headings: &[String], name: &str) -> bool {
    headings.iter().any(|heading| heading.trim().eq_ignore_ascii_case(name))
}

fn find(sheet: &Sheet, name: &str) -> Result<Option<usize>> {
    let is_named = |heading: &str| title(heading) == name || heading.trim() == name;
    let mut found = (0..sheet.headings.len()).filter(|&column| is_named(&sheet.headings[column]));
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => bail!(
            "the columns \"{}\" and \"{}\" could both be for {name}; rename or remove one",
            sheet.headings[first],
            sheet.headings[second]
        ),
        (first, _) => Ok(first),
    }
}

/// `3.1`, also for Canvas's `3.1 (12345)` and Moodle's `Assignment: 3.1 (Real)`.
pub fn title(heading: &str) -> &str {
    let heading = heading.trim().trim_start_matches('\'');
    if let Some((item, remark)) = split_remark(heading)
        && remark.eq_ignore_ascii_case("Real")
    {
        return match item.split_once(':') {
            Some((kind, name)) if kind.eq_ignore_ascii_case("Assignment") => name.trim(),
            _ => item,
        };
    }
    without_canvas_id(heading).unwrap_or(heading)
}

/// What comes before the brackets at the end, and what is in them.
fn split_remark(heading: &str) -> Option<(&str, &str)> {
    let (title, remark) = heading.trim().strip_suffix([')', '）'])?.rsplit_once(['(', '（'])?;
    Some((title.trim_end(), remark))
}

pub fn without_canvas_id(heading: &str) -> Option<&str> {
    let (title, id) = split_remark(heading)?;
    if id.parse::<u64>().is_ok() { Some(title) } else { None }
}

/// An earlier gradebook may have columns for reports that are not named this time.
fn warn_of_uncounted(sheet: &Sheet, assignments: &[Assignment], warnings: &mut Vec<String>) {
    for heading in &sheet.headings {
        let title = title(heading);
        let is_counted = assignments.iter().any(|assignment| assignment.name == title);
        if !is_counted && title.starts_with(|c: char| c.is_ascii_digit()) {
            warnings.push(format!("{TOTAL} leaves out {title}, since no report was named for it"));
        }
    }
}
