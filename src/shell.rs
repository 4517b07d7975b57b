//! Commands for people to paste into a POSIX shell.

use std::ffi::OsStr;
use std::fmt::Write;
use std::path::Path;

use crate::text;

/// One word, in a form that survives being shown and copied.
pub fn word(word: impl AsRef<OsStr>) -> String {
    let word = word.as_ref();
    if let Some(plain) = word.to_str()
        && text::printable(plain) == plain
        && let Ok(quoted) = shlex::try_quote(plain)
    {
        return quoted.into();
    }
    // Reports show a control character as an escape, which a shell would take literally.
    let mut format = String::new();
    for &byte in word.as_encoded_bytes() {
        if byte.is_ascii_alphanumeric() || b"/._ ".contains(&byte) {
            format.push(byte.into());
        } else {
            let _ = write!(format, "\\{byte:03o}");
        }
    }
    format!("\"$(printf '{format}')\"")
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
