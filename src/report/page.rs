//! Lines of toned text, shown alike on a terminal, in HTML and as plain text.
//!
//! All text enters through [`Page::put`], which shows control characters as escapes. So no driver,
//! fixture or file name can move the cursor or forge a line in any report made of pages.

use anstyle::{AnsiColor, Style};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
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

serde_plain::derive_display_from_serialize!(Tone);

/// How a web page sets some lines. Other formats set all lines alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Layout {
    Wrapped,
    /// The columns line up, so the lines must not wrap.
    Aligned,
    /// Aligned, and set beside the next such block where there is room.
    Beside,
    /// Left out until the reader asks for it.
    Folded,
    /// One line, to be copied as it is.
    Copyable,
}

#[derive(Default)]
pub struct Page {
    spans: Vec<(Tone, String)>,
    /// Each layout, with the index of the span at which it starts. Only a web page has any.
    layouts: Vec<(usize, Layout)>,
}

impl Page {
    pub fn of(write: impl FnOnce(&mut Self)) -> Self {
        let mut page = Self::default();
        write(&mut page);
        page
    }

    /// A page that folds what others leave out.
    pub fn for_web() -> Self {
        Self { spans: Vec::new(), layouts: vec![(0, Layout::Wrapped)] }
    }

    pub fn is_for_web(&self) -> bool {
        !self.layouts.is_empty()
    }

    /// `write` must write whole lines.
    pub fn with_layout(&mut self, layout: Layout, write: impl FnOnce(&mut Self)) {
        let Some(&(_, outer)) = self.layouts.last() else { return write(self) };
        self.layouts.push((self.spans.len(), layout));
        write(self);
        self.layouts.push((self.spans.len(), outer));
    }

    fn push(&mut self, tone: Tone, text: &str) -> &mut Self {
        let starts_layout = self.layouts.last().is_some_and(|(at, _)| *at == self.spans.len());
        match self.spans.last_mut() {
            Some((last, span)) if *last == tone && !starts_layout => span.push_str(text),
            _ => self.spans.push((tone, text.to_owned())),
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
        if let Some((_, span)) = self.spans.last_mut() {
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
        if self.spans.last().is_some_and(|(_, span)| !span.ends_with("\n\n")) {
            self.end();
        }
    }

    /// "  label: text".
    pub fn field(&mut self, label: &str, text: impl AsRef<str>) {
        if !text.as_ref().is_empty() {
            self.put(Tone::Dim, format!("  {label}: ")).line(Tone::Plain, text);
        }
    }

    /// A field whose text is to be pasted into a shell or a file.
    pub fn copyable(&mut self, label: &str, text: &str) {
        if !self.is_for_web() || text.is_empty() {
            return self.field(label, text);
        }
        self.line(Tone::Dim, format!("  {label}:"));
        self.with_layout(Layout::Copyable, |page| page.line(Tone::Plain, text));
    }

    pub fn warnings<'a>(&mut self, notices: impl IntoIterator<Item = &'a String>) {
        for notice in notices {
            self.put(Tone::Warn, "warning: ").line(Tone::Plain, notice);
        }
    }

    /// Somebody else's lines, set off by a bar: about `limit` of them, from both ends, and the one
    /// that names a failure's cause.
    pub fn quote(&mut self, label: &str, text: &str, limit: usize) {
        let lines: Vec<&str> = text.trim_end().lines().collect();
        if !lines.is_empty() {
            self.line(Tone::Dim, format!("  {label}:"));
        }
        if lines.len() <= limit {
            return self.quote_lines(&lines);
        }
        let (head, rest) = lines.split_at(limit / 3);
        let (middle, tail) = rest.split_at(lines.len() - limit);
        self.quote_lines(head);
        match text::cause_index(&lines) {
            Some(cause) if (head.len()..head.len() + middle.len()).contains(&cause) => {
                self.leave_out(&lines[head.len()..cause]);
                self.quote_lines(&[lines[cause]]);
                self.leave_out(&lines[cause + 1..head.len() + middle.len()]);
            }
            _ => self.leave_out(middle),
        }
        self.quote_lines(tail);
    }

    fn quote_lines(&mut self, lines: &[&str]) {
        let longest = if self.is_for_web() { usize::MAX } else { 300 };
        for line in lines {
            self.put(Tone::Dim, "  │ ")
                .line(Tone::Plain, text::clip(&line.replace('\t', "    "), longest));
        }
    }

    fn leave_out(&mut self, lines: &[&str]) {
        // Saying that one line is left out would take as much room as the line.
        if lines.len() <= 1 {
            self.quote_lines(lines);
        } else if self.is_for_web() {
            self.with_layout(Layout::Folded, |page| page.quote_lines(lines));
        } else {
            self.line(Tone::Dim, format!("  ┆ {} lines left out", lines.len()));
        }
    }

    /// A fixture for a web page: with no bar, and with its tabs and trailing blanks.
    pub fn verbatim(&mut self, label: &str, text: &str) {
        self.gap();
        self.line(Tone::Dim, label);
        for line in text.split_terminator('\n') {
            let pieces: Vec<_> = line.split('\t').map(text::printable).collect();
            self.push(Tone::Plain, &pieces.join("\t")).push(Tone::Plain, "\n");
        }
    }

    pub fn append(&mut self, other: Self) {
        self.spans.extend(other.spans);
    }

    /// A web page's spans, in runs of one layout.
    pub fn blocks(&self) -> Vec<(Layout, &[(Tone, String)])> {
        let mut blocks = Vec::new();
        for (index, &(start, layout)) in self.layouts.iter().enumerate() {
            let end = self.layouts.get(index + 1).map_or(self.spans.len(), |(next, _)| *next);
            if start < end {
                blocks.push((layout, &self.spans[start..end]));
            }
        }
        blocks
    }

    pub fn spans(&self) -> &[(Tone, String)] {
        &self.spans
    }

    pub fn text(&self) -> String {
        self.spans.iter().map(|(_, span)| &**span).collect()
    }

    pub fn ansi(&self) -> String {
        self.spans.iter().map(|(tone, span)| format!("{0}{span}{0:#}", tone.style())).collect()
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
