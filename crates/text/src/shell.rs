//! Commands for people to paste into a POSIX shell.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use crate::printable;

/// One word, in a form that survives being shown and copied.
pub fn word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    if let Some(plain) = word.to_str()
        && printable(plain) == plain
        && let Ok(quoted) = shlex::try_quote(plain)
    {
        return quoted.into();
    }
    // Reports show a control character as an escape, which a shell would take literally.
    format!("\"$({})\"", printing(word.as_encoded_bytes()))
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
