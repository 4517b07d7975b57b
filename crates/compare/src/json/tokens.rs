//! The tokens of well-formed JSON, spelt as they were written.

#[derive(Clone)]
pub struct Tokens<'a> {
    /// Never starts with white space.
    rest: &'a str,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { rest: text.trim_ascii_start() }
    }

    /// The text from the next token on.
    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// Takes a whole value. `None` at the end of the text, or of the enclosing array or object.
    pub fn next_value(&mut self) -> Option<&'a str> {
        let start = self.rest;
        let mut depth = 0_usize;
        loop {
            match self.next()? {
                "[" | "{" => depth += 1,
                "]" | "}" => depth = depth.checked_sub(1)?,
                _ => {}
            }
            if depth == 0 {
                return Some(start[..start.len() - self.rest.len()].trim_ascii_end());
            }
        }
    }

    /// Takes the next token if it is this one.
    pub fn expect(&mut self, punctuation: char) -> Option<()> {
        *self = Self::new(self.rest.strip_prefix(punctuation)?);
        Some(())
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let ends_word = |byte| {
            matches!(byte, b'[' | b']' | b'{' | b'}' | b',' | b':' | b'"')
                || byte.is_ascii_whitespace()
        };
        let length = match self.rest.bytes().next()? {
            b'[' | b']' | b'{' | b'}' | b',' | b':' => 1,
            b'"' => string_length(self.rest)?,
            _ => self.rest.bytes().position(ends_word).unwrap_or(self.rest.len()),
        };
        let (token, rest) = self.rest.split_at(length);
        self.rest = rest.trim_ascii_start();
        Some(token)
    }
}

/// The length of the string that `text` starts with, counting both quotes.
fn string_length(text: &str) -> Option<usize> {
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == b'"' && !is_escaped {
            return Some(at + 1);
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    None
}
