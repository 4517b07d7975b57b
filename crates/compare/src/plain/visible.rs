//! Symbols for characters that cannot be seen, or cannot be told from a space.

use text::is_unprintable;
use unicode_width::UnicodeWidthChar;

use super::split::Character;

/// The character, its symbol and its name.
const SYMBOLS: [(char, char, &str); 4] = [
    (' ', '·', "space"),
    ('\t', '→', "tab"),
    ('\r', '␍', "carriage return"),
    ('\n', '␊', "line feed"),
];

/// The symbols used so far, each with its meaning.
#[derive(Default)]
pub struct Legend(pub Vec<String>);

impl Legend {
    /// For a character that differs.
    pub fn reveal(&mut self, character: Character) -> String {
        let Character::Valid(c) = character else {
            return self.show(character);
        };
        if let Some((_, symbol, name)) = SYMBOLS.iter().find(|(meant, ..)| *meant == c) {
            self.add(format!("{symbol} {name}"));
            return symbol.to_string();
        }
        // A real · must not pass for the space that it may be standing against.
        if is_hidden(c) || SYMBOLS.iter().any(|(_, symbol, _)| *symbol == c) {
            return self.code_point(c);
        }
        c.to_string()
    }

    /// For any other character: as it is, if that can be printed.
    pub fn show(&mut self, character: Character) -> String {
        match character {
            Character::Invalid(byte) => {
                self.add("<0x…> a byte that is not UTF-8".into());
                format!("<0x{byte:02X}>")
            }
            Character::Valid('\t') => "    ".into(),
            Character::Valid('\r') => self.reveal(character),
            Character::Valid(c) if is_unprintable(c) => self.code_point(c),
            Character::Valid(c) => c.to_string(),
        }
    }

    fn code_point(&mut self, c: char) -> String {
        let symbol = format!("<U+{:04X}>", u32::from(c));
        if let Some(name) = name(c) {
            self.add(format!("{symbol} {name}"));
        }
        symbol
    }

    fn add(&mut self, entry: String) {
        if !self.0.contains(&entry) {
            self.0.push(entry);
        }
    }
}

pub fn is_hidden(c: char) -> bool {
    // The vowel signs of many scripts have no width, but are plain to see.
    let has_no_width = c.width() == Some(0) && !c.is_alphabetic();
    has_no_width || is_unprintable(c) || (c.is_whitespace() && c != ' ')
}

fn name(c: char) -> Option<&'static str> {
    match c {
        '\0' => Some("NUL"),
        '\u{1b}' => Some("escape"),
        '\u{a0}' | '\u{202f}' => Some("no-break space"),
        '\u{ad}' => Some("soft hyphen"),
        '\u{200b}' => Some("zero-width space"),
        '\u{feff}' => Some("byte order mark"),
        _ => None,
    }
}
