//! Which program in a hand-in is its driver.

use std::path::Path;

use walkdir::{DirEntry, WalkDir};

use crate::paths;
use crate::settings::BUILT_IN;

pub const MAKEFILES: [&str; 3] = ["Makefile", "makefile", "GNUmakefile"];

pub fn has_makefile(folder: &Path) -> bool {
    MAKEFILES.iter().any(|name| folder.join(name).is_file())
}

/// The name of the driver in a folder.
pub fn find_driver(folder: &Path) -> Option<String> {
    let names = paths::entries(folder).filter_map(|entry| entry.file_name().into_string().ok());
    let ranked = names.filter_map(|name| Some((rank(&name)?, name)));
    let (_, best) = ranked.filter(|(_, name)| folder.join(name).is_file()).min()?;
    Some(best)
}

/// Files that would be the driver or the makefile but for their letter case, their extension or, if
/// `depth` is 2, their lying one folder down. Each is a path from the folder.
pub fn near_misses(folder: &Path, depth: usize, is_wanted: fn(&str) -> bool) -> Vec<String> {
    let walk = WalkDir::new(folder).min_depth(1).max_depth(depth).sort_by_file_name();
    let is_near = |file: &DirEntry| {
        let stem = file.path().file_stem().unwrap_or_default().to_string_lossy().to_lowercase();
        !file.file_type().is_dir() && is_wanted(&stem)
    };
    let near = walk.into_iter().flatten().filter(is_near);
    near.map(|file| text::of_name(&paths::relative(file.path(), folder)).into()).collect()
}

pub fn is_driver(name: &str) -> bool {
    rank(name).is_some()
}

pub fn is_makefile(name: &str) -> bool {
    MAKEFILES.iter().any(|own| own.eq_ignore_ascii_case(name))
}

/// Lower is better: any name without an extension comes before any with one.
fn rank(name: &str) -> Option<(bool, u8)> {
    let mut extensions =
        [".py", ".sh"].into_iter().chain(exec::EXTENSIONS).filter(|own| !own.is_empty());
    let bare = extensions.find_map(|extension| name.strip_suffix(extension)).unwrap_or(name);
    let rank = match bare {
        "run" => 0,
        "runme" => 1,
        _ if bare.ends_with("-test-harness") && !bare.starts_with('.') => 2,
        _ => return None,
    };
    Some((bare != name, rank))
}

/// The words of a command that staff gave.
pub fn command_words(command: &str, folder: &Path) -> Result<Vec<String>, String> {
    let Some(game) = command.strip_prefix(BUILT_IN) else {
        return exec::split(command, folder).map_err(|error| error.to_string());
    };
    let testfest = std::env::current_exe().map_err(|error| error.to_string())?;
    Ok(vec![testfest.to_string_lossy().into(), "driver".into(), game.into()])
}

/// The staff's own files that a command names, such as a launcher.
pub fn outside_files(words: &[String]) -> impl Iterator<Item = &Path> {
    words.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
}
