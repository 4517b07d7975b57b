//! Paths as users type them, and as ids.

use std::path::{Component, Path, PathBuf};

/// The path with no `./` in it. The current directory is the empty path.
pub fn tidy(path: &Path) -> PathBuf {
    path.components().filter(|part| *part != Component::CurDir).collect()
}

/// A tidy path in a form that the system accepts.
pub fn or_dot(path: &Path) -> &Path {
    if path.as_os_str().is_empty() { Path::new(".") } else { path }
}

/// The current directory, canonical. On Windows that is not how the system gives it.
pub fn here() -> std::io::Result<PathBuf> {
    Path::new(".").canonicalize()
}

/// The way from one canonical path to another.
pub fn relative(path: &Path, base: &Path) -> PathBuf {
    pathdiff::diff_paths(path, base).unwrap_or_else(|| path.to_owned())
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    or_dot(path.parent().unwrap_or(path))
}

/// The canonical path, also of a file that is not written yet.
pub fn real(path: &Path) -> Option<PathBuf> {
    if let Ok(real) = path.canonicalize() {
        return Some(real);
    }
    let folder = folder_of(path).canonicalize().ok()?;
    Some(folder.join(path.file_name()?))
}

/// The tidy path with each `..` cancelled against the name before it, without asking the system.
pub fn resolve_dots(path: &Path) -> PathBuf {
    tidy(&path_clean::clean(path))
}

/// What can be read of a folder's entries.
pub fn entries(folder: &Path) -> impl Iterator<Item = std::fs::DirEntry> + use<> {
    or_dot(folder).read_dir().into_iter().flatten().flatten()
}
