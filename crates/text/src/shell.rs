//! Commands for people to paste into a POSIX shell, or on Windows into PowerShell.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use crate::{is_unprintable, printable};

pub const IS_POWERSHELL: bool = cfg!(windows);

/// One word, in a form that survives being shown and copied.
pub fn word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    if IS_POWERSHELL {
        return for_powershell(&dunce::simplified(Path::new(word)).to_string_lossy());
    }
    if let Some(plain) = word.to_str()
        && printable(plain) == plain
        && let Ok(quoted) = shlex::try_quote(plain)
    {
        return quoted.into();
    }
    // Reports show a control character as an escape, which a shell would take literally.
    format!("\"$({})\"", printing(word.as_encoded_bytes()))
}

/// PowerShell takes curly quotes for straight ones.
fn for_powershell(word: &str) -> String {
    if is_plain(word) && !word.starts_with('-') {
        return word.into();
    }
    let has_escapes = word.contains(is_unprintable);
    let quote = if has_escapes { '"' } else { '\'' };
    let mut quoted = String::from(quote);
    for c in word.chars() {
        match c {
            _ if is_unprintable(c) => _ = write!(quoted, "$([char]{})", c as u32),
            '`' | '$' | '"' | '“'..='„' if has_escapes => quoted.extend(['`', c]),
            '\'' | '‘'..='‛' if !has_escapes => quoted.extend([c, c]),
            _ => quoted.push(c),
        }
    }
    quoted.push(quote);
    quoted
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "_-./\\:".contains(c))
}

/// As `--driver` takes it.
pub fn command(parts: &[String]) -> String {
    if !IS_POWERSHELL {
        return words(parts);
    }
    let quoted = |part: &String| {
        if is_plain(part) { part.clone() } else { format!("'{}'", part.replace('\'', r#"'"'"'"#)) }
    };
    parts.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// A command that prints exactly these bytes.
pub fn printing(bytes: &[u8]) -> String {
    let mut format = String::new();
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let mut buffer = [0; 4];
            let own = c.encode_utf8(&mut buffer);
            match c {
                '\n' => format.push_str("\\n"),
                '\\' => format.push_str("\\\\"),
                '%' => format.push_str("%%"),
                '\'' => push_octal(&mut format, own.as_bytes()),
                '-' if format.is_empty() => push_octal(&mut format, own.as_bytes()),
                _ if printable(own) != *own => push_octal(&mut format, own.as_bytes()),
                _ => format.push(c),
            }
        }
        push_octal(&mut format, chunk.invalid());
    }
    format!("printf '{format}'")
}

fn push_octal(format: &mut String, bytes: &[u8]) {
    for byte in bytes {
        let _ = write!(format, "\\{byte:03o}");
    }
}

pub fn words(words: &[String]) -> String {
    words.iter().map(word).collect::<Vec<_>>().join(" ")
}

/// A path that no command can take for a flag.
pub fn path(path: &Path) -> String {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") {
        return word(Path::new(".").join(path));
    }
    word(path)
}

#[test]
fn powershell_gets_each_word_as_text() {
    for (word, quoted) in [
        (r"C:\tests\input1.json", r"C:\tests\input1.json"),
        ("", "''"),
        ("-x.y", "'-x.y'"),
        ("it's $HOME; @a,b", "'it''s $HOME; @a,b'"),
        ("it’s", "'it’’s'"),
        ("$a\n\"b`", "\"`$a$([char]10)`\"b``\""),
    ] {
        assert_eq!(for_powershell(word), quoted);
    }
}
