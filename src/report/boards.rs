//! Draws a game's boards as lines of text.

use games::Picture;

use crate::outcome::Drawing;

/// Two boards with the cells that differ marked. `None` if they look the same.
pub fn compared(reply: usize, expected: &Picture, actual: &Picture) -> Option<Drawing> {
    let drawing = Drawing {
        reply,
        legend: expected.legend.into(),
        expected: lines(expected, actual),
        actual: lines(actual, expected),
    };
    if drawing.expected == drawing.actual { None } else { Some(drawing) }
}

pub fn alone(board: &Picture) -> Vec<String> {
    lines(board, board)
}

/// The columns are wide enough for both boards, and a `*` follows each cell that `other` lacks.
fn lines(board: &Picture, other: &Picture) -> Vec<String> {
    let all_rows = || board.rows.iter().chain(&other.rows);
    let label_width = all_rows().map(|(label, _)| label.len()).max().unwrap_or(0);
    let column_width = |column: usize| {
        let cells = all_rows().filter_map(|(_, cells)| cells.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };

    let mut lines = Vec::new();
    for (row, (label, cells)) in board.rows.iter().enumerate() {
        let mut line = format!("{label:label_width$} ");
        for (column, cell) in cells.iter().enumerate() {
            let counterpart = other.rows.get(row).and_then(|(_, cells)| cells.get(column));
            let mark = if counterpart == Some(cell) { ' ' } else { '*' };
            let padded = format!("{cell:>width$}", width = column_width(column));
            let (content, padding) = padded.split_at(padded.trim_end().len());
            line += &format!("{content}{mark}{padding}");
        }
        lines.push(line);
    }
    lines
}
