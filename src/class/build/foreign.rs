//! A program that was built on another system and committed looks up to date to `make`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::paths;

/// Whether a file that starts like this is a program or an object file that cannot run here.
pub fn is_foreign(path: &Path, start: &[u8]) -> bool {
    let [is_mac, is_windows] = ["macos", "windows"].map(|system| std::env::consts::OS == system);
    match *start {
        // Java's class files start like a universal binary, but go on with a version above 44.
        [0xcf | 0xce, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, 0, 0, 0, 1..=20, ..] => {
            !is_mac
        }
        [0x7f, b'E', b'L', b'F', ..] => {
            is_mac || is_windows || start.get(18).is_some_and(|&machine| !runs_here(machine))
        }
        // .NET keeps portable code in libraries of this format.
        [b'M', b'Z', ..] => {
            !is_windows
                && start.contains(&0)
                && path.extension().is_none_or(|extension| extension == "exe")
        }
        _ => false,
    }
}

/// The numbers are those of `e_machine` in elf(5).
fn runs_here(machine: u8) -> bool {
    match std::env::consts::ARCH {
        "x86_64" => [3, 62].contains(&machine),
        "aarch64" => [40, 183].contains(&machine),
        _ => true,
    }
}

/// Files that have been moved out of `make`'s sight, each with where it now is.
pub struct SetAside(Vec<(PathBuf, PathBuf)>);

impl SetAside {
    pub fn new(files: impl Iterator<Item = PathBuf>, shelter: &Path) -> Self {
        let places =
            files.zip(0..).map(|(file, number)| (file, shelter.join(format!("foreign-{number}"))));
        Self(places.filter(|(file, aside)| fs::rename(file, aside).is_ok()).collect())
    }

    /// Puts back the files that were not made again. Gives those that were, and whether any was not.
    pub fn put_back(self) -> (Vec<PathBuf>, bool) {
        let (remade, others): (Vec<_>, Vec<_>) =
            self.0.into_iter().partition(|(file, _)| file.symlink_metadata().is_ok());
        for (file, aside) in &others {
            // The build may have put a link to anywhere in the place of a folder.
            let folder = paths::folder_of(file);
            if folder.canonicalize().is_ok_and(|real| real == folder) {
                let _ = fs::rename(aside, file);
            }
        }
        (remade.into_iter().map(|(file, _)| file).collect(), !others.is_empty())
    }
}
