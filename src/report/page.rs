//! Lines of toned text, shown alike on a terminal, in HTML and as plain text.
//!
//! All text enters through [`Page::put`], which shows control characters as escapes. So no driver,
//! fixture or file name can move the cursor or forge a line in any report made of pages.

use anstyle::{AnsiColor, Style};
use serde::Serialize;

use crate::text;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Tone {
    Plain,
    Strong,
    Dim,
    Good,
    Bad,
    Warn,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Dim => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Warn => AnsiColor::Yellow.on_default(),
        }
    }
}

impl std::fmt::Display for Tone {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}

#[derive(Default, Serialize)]
pub struct Page(Vec<(Tone, String)>);

impl Page {
    pub fn of(write: impl FnOnce(&mut Self)) -> Self {
        let mut page = Self::default();
        write(&mut page);
        page
    }

    fn push(&mut self, tone: Tone, text: &str) -> &mut Self {
        match self.0.last_mut() {
            Some((last, span)) if *last == tone => span.push_str(text),
            _ => self.0.push((tone, text.to_owned())),
        }
        self
    }

    pub fn put(&mut self, tone: Tone, text: impl AsRef<str>) -> &mut Self {
        self.push(tone, &text::printable(text.as_ref()))
    }

    pub fn plain(&mut self, text: impl AsRef<str>) -> &mut Self {
        self.put(Tone::Plain, text)
    }

    pub fn end(&mut self) {
        if let Some((_, span)) = self.0.last_mut() {
            span.truncate(span.trim_end_matches(' ').len());
        }
        self.push(Tone::Plain, "\n");
    }

    pub fn line(&mut self, tone: Tone, text: impl AsRef<str>) {
        self.put(tone, text).end();
    }

    pub fn lines(&mut self, tone: Tone, lines: &[String]) {
        for line in lines {
            self.line(tone, line);
        }
    }

    /// An empty line, unless the page is empty or ends with one.
    pub fn gap(&mut self) {
        if self.0.last().is_some_and(|(_, span)| !span.ends_with("\n\n")) {
            self.end();
        }
    }

    /// "  label: text".
    pub fn field(&mut self, label: &str, text: impl AsRef<str>) {
        if !text.as_ref().is_empty() {
            self.put(Tone::Dim, format!("  {label}: ")).line(Tone::Plain, text);
        }
    }

    pub fn warnings<'a>(&mut self, notices: impl IntoIterator<Item = &'a String>) {
        for notice in notices {
            self.put(Tone::Warn, "warning: ").line(Tone::Plain, notice);
        }
    }

    /// Somebody else's lines, set off by a bar: at most `limit` of them, from both ends.
    pub fn quote(&mut self, label: &str, text: &str, limit: usize) {
        let lines: Vec<&str> = text.trim_end().lines().collect();
        if !lines.is_empty() {
            self.line(Tone::Dim, format!("  {label}:"));
        }
        let hidden = limit / 3..(limit / 3) + lines.len().saturating_sub(limit);
        for (index, line) in lines.iter().enumerate() {
            if !hidden.contains(&index) {
                self.put(Tone::Dim, "  │ ")
                    .line(Tone::Plain, text::clip(&line.replace('\t', "    "), 300));
            } else if index == hidden.start {
                self.line(Tone::Dim, format!("  ┆ {} left out", text::count(hidden.len(), "line")));
            }
        }
    }

    /// A well-formed fixture, whole and with no bar, so that it can be copied.
    pub fn verbatim(&mut self, label: &str, text: &str) {
        self.gap();
        self.line(Tone::Dim, label);
        for line in text.trim_end().lines() {
            self.line(Tone::Plain, line.replace(['\t', '\r'], "  "));
        }
    }

    pub fn append(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub fn spans(&self) -> &[(Tone, String)] {
        &self.0
    }

    pub fn text(&self) -> String {
        self.0.iter().map(|(_, span)| &**span).collect()
    }

    pub fn ansi(&self) -> String {
        self.0.iter().map(|(tone, span)| format!("{0}{span}{0:#}", tone.style())).collect()
    }
}

/// Text made printable, then padded or cut to a number of terminal columns.
pub fn fit(text: &str, width: usize) -> String {
    let mut text = text::printable(text).into_owned();
    if self::width(&text) > width {
        // Names in a class tend to differ at their ends.
        let mut tails = (0..width).rev().map(|keep| text::clip_start(&text, keep));
        text = tails.find(|tail| self::width(tail) <= width).unwrap_or_default();
    }
    let padding = width - self::width(&text);
    text + &" ".repeat(padding)
}

pub fn width(text: &str) -> usize {
    unicode_width::UnicodeWidthStr::width(&*text::printable(text))
}
