//! The same JSON values with other white space.

use super::{Value, tokens::Tokens, value::quoted};

#[derive(Clone, Copy)]
pub enum JsonLayout {
    /// One element a line, indented.
    Pretty,
    /// All on one line, with no line break at the end.
    Compact,
    /// Every kind of white space that JSON allows, around every token, and a few long runs.
    Padded,
}

/// Wherever a run this long starts, one whole 4 KiB read holds nothing else.
const LONG_RUN: usize = 2 * 4096;
/// Only so many values, and so many tokens inside values, follow a long run. That bounds what the
/// runs add to an input of any size.
const LONG_RUNS_OF_A_KIND: usize = 3;

fn pad(out: &mut String, long_runs_left: &mut usize) {
    if *long_runs_left > 0 {
        *long_runs_left -= 1;
        out.push_str(&" ".repeat(LONG_RUN));
    }
    out.push_str(" \t\r\n\n ");
}

/// Lays out well-formed JSON afresh. Only white space changes: not escapes, numbers or key order.
pub fn lay_out(text: &str, layout: JsonLayout) -> String {
    let mut out = String::new();
    let mut depth = 0_usize;
    let mut previous = "";
    let mut long_runs_before_values = LONG_RUNS_OF_A_KIND;
    let mut long_runs_inside_values = LONG_RUNS_OF_A_KIND;
    for token in Tokens::new(text) {
        let starts_value = depth == 0;
        let between_values = starts_value && !previous.is_empty();
        if is_closer(token) {
            depth = depth.saturating_sub(1);
        }
        // An empty array or object stays on one line.
        let at_bracket = is_opener(previous) != is_closer(token);
        match layout {
            JsonLayout::Padded if starts_value => pad(&mut out, &mut long_runs_before_values),
            JsonLayout::Padded => pad(&mut out, &mut long_runs_inside_values),
            JsonLayout::Compact if between_values => out.push(' '),
            JsonLayout::Pretty if previous == ":" => out.push(' '),
            JsonLayout::Pretty if between_values || previous == "," || at_bracket => {
                out.push('\n');
                out.push_str(&"  ".repeat(depth));
            }
            _ => {}
        }
        out.push_str(token);
        if is_opener(token) {
            depth += 1;
        }
        previous = token;
    }
    match layout {
        JsonLayout::Pretty => out.push('\n'),
        JsonLayout::Compact => {}
        JsonLayout::Padded => out.push_str(&(" ".repeat(LONG_RUN) + " \r\n\n")),
    }
    out
}

fn is_opener(token: &str) -> bool {
    matches!(token, "[" | "{")
}

fn is_closer(token: &str) -> bool {
    matches!(token, "]" | "}")
}

/// Values as a person would write a fixture: on one line where that fits, else an element a line.
pub fn readable(values: &[Value]) -> String {
    values.iter().map(|value| wrapped(value, 0) + "\n").collect()
}

fn wrapped(value: &Value, depth: usize) -> String {
    const WIDTH: usize = 72;
    let members: Vec<(String, &Value)> = match value {
        Value::Array(items) => items.iter().map(|item| (String::new(), item)).collect(),
        Value::Object(members) => {
            members.iter().map(|(key, item)| (quoted(key) + ": ", item)).collect()
        }
        _ => Vec::new(),
    };
    let is_flat =
        members.iter().all(|(_, item)| !matches!(item, Value::Array(_) | Value::Object(_)));
    if is_flat || value.brief(WIDTH).len() <= WIDTH {
        return value.to_string();
    }
    let indent = "  ".repeat(depth);
    let line =
        |(key, item): &(String, &Value)| format!("{indent}  {key}{}", wrapped(item, depth + 1));
    let body = members.iter().map(line).collect::<Vec<_>>().join(",\n");
    let (open, close) = if value.as_array().is_some() { ('[', ']') } else { ('{', '}') };
    format!("{open}\n{body}\n{indent}{close}")
}
