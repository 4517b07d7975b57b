//! Finds or makes the columns of the students' file that the marks go in.

use anyhow::{Result, bail};

use super::assignments::Assignment;
use super::sheet::Sheet;
use super::{TOTAL, students};

/// What a heading starts with that Canvas would otherwise misread.
const NOT_A_NUMBER: &str = "Assignment ";
/// Moodle's columns for an item beside that of its points, in English.
const OTHER_DISPLAYS: [&str; 3] = ["Percentage", "Letter", "Feedback"];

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
    while is_from_canvas(sheet)
        && let Some(&first) = sheet.team_columns().first()
        && has_heading(&sheet.headings[first..], "Section")
    {
        sheet.move_last(first);
    }
    let has = |name| has_heading(&sheet.headings, name);
    if has("ID") && (has("Student") || has("LastName")) && !has("Section") {
        warnings.push("Canvas refuses a file with no Section column after the ids; keep that column of its export".into());
    }
    if find(sheet, TOTAL)?.is_some() {
        warn_of_uncounted(sheet, assignments, warnings);
    }
    for assignment in assignments {
        let name = &assignment.name;
        let heading = if is_from_canvas(sheet) && is_misread(name) {
            format!("{NOT_A_NUMBER}{name}")
        } else {
            name.clone()
        };
        match find(sheet, name)? {
            Some(column) if sheet.headings[column] == *name => sheet.headings[column] = heading,
            Some(_) => {}
            None => {
                let last = sheet.headings.len() - 1;
                let place = if title(&sheet.headings[last]) == TOTAL { last } else { last + 1 };
                sheet.insert_column(place, &heading);
            }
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

/// Canvas takes a heading of digits, points and commas for a number, and keeps only the last point.
fn is_misread(name: &str) -> bool {
    name.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
        && (name.contains(',') || name.matches('.').count() > 1)
}

fn has_heading(headings: &[String], name: &str) -> bool {
    headings.iter().any(|heading| heading.trim().eq_ignore_ascii_case(name))
}

fn find(sheet: &Sheet, name: &str) -> Result<Option<usize>> {
    let is_named = |heading: &str| title(heading) == name || heading.trim() == name;
    let mut found: Vec<usize> =
        (0..sheet.headings.len()).filter(|&column| is_named(&sheet.headings[column])).collect();
    if found.is_empty() {
        found = in_any_language(sheet, name);
    }
    let mut found = found.into_iter();
    match (found.next(), found.next()) {
        (Some(first), Some(second)) => bail!(
            "the columns \"{}\" and \"{}\" could both be for {name}; rename or remove one",
            sheet.headings[first],
            sheet.headings[second]
        ),
        (first, _) => Ok(first),
    }
}

/// Moodle heads a column `MODULE: NAME (Real)`, with both ends in the user's language. Of an item's
/// columns, that of its points comes first, and holds numbers.
fn in_any_language(sheet: &Sheet, name: &str) -> Vec<usize> {
    let parts = sheet.headings.iter().enumerate();
    let parts: Vec<_> =
        parts.filter_map(|(column, heading)| Some((column, split_remark(heading)?))).collect();
    let mut items = Vec::new();
    for &(column, (item, display)) in &parts {
        // An item that staff made has no module, but shares its ending with the course's total.
        let is_moodles = without_module(item) != item
            || parts.iter().any(|&(other, (_, ending))| other != column && ending == display);
        let is_points = |cell: &str| students::is_blank(cell) || students::number(cell).is_some();
        if without_module(item) == name
            && is_moodles
            && display.parse::<u64>().is_err()
            && !OTHER_DISPLAYS.contains(&display)
            && sheet.rows.iter().all(|row| is_points(&row.cells[column]))
        {
            items.push((item, column));
        }
    }
    items.dedup_by_key(|(item, _)| *item);
    items.into_iter().map(|(_, column)| column).collect()
}

fn without_module(item: &str) -> &str {
    item.split_once([':', '：']).map_or(item, |(_, name)| name.trim())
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
    let title = without_canvas_id(heading).unwrap_or(heading);
    title.strip_prefix(NOT_A_NUMBER).filter(|name| is_misread(name)).unwrap_or(title)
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
