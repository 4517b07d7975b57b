//! The same JSON values with other white space.

use super::{Value, tokens::Tokens, value::quoted};

#[derive(Clone, Copy)]
pub enum Layout {
    /// One element a line, indented.
    Pretty,
    /// All on one line, with no line break at the end.
    Compact,
    /// Every kind of white space that JSON allows, around every token.
    Padded,
}

/// Lays out well-formed JSON afresh. Only white space changes: not escapes, numbers or key order.
pub fn lay_out(text: &str, layout: Layout) -> String {
    let mut out = String::new();
    let mut depth = 0_usize;
    let mut previous = "";
    for token in Tokens::new(text) {
        let between_values = depth == 0 && !previous.is_empty();
        if is_closer(token) {
            depth = depth.saturating_sub(1);
        }
        // An empty array or object stays on one line.
        let at_bracket = is_opener(previous) != is_closer(token);
        match layout {
            Layout::Padded => out.push_str(" \t\r\n\n "),
            Layout::Compact if between_values => out.push(' '),
            Layout::Pretty if previous == ":" => out.push(' '),
            Layout::Pretty if between_values || previous == "," || at_bracket => {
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
    out.push_str(match layout {
        Layout::Pretty => "\n",
        Layout::Compact => "",
        Layout::Padded => " \r\n\n",
    });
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
