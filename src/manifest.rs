//! The record of what testfest wrote in a folder. It tells an edited file from testfest's own, and
//! such a folder from a team's, wherever it is copied.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::files;

const NAME: &str = ".testfest-manifest.json";

#[derive(Default, Serialize, Deserialize)]
pub struct Manifest {
    #[serde(skip)]
    folder: PathBuf,
    /// Each file's hash, by its path from the folder. A cache lists none, since its lines have their own.
    files: BTreeMap<String, String>,
}

impl Manifest {
    pub fn is_in(folder: &Path) -> bool {
        folder.join(NAME).is_file()
    }

    /// An empty one if there is none that can be read.
    pub fn of(folder: &Path) -> Self {
        let bytes = fs::read(folder.join(NAME)).unwrap_or_default();
        Self { folder: folder.into(), ..serde_json::from_slice(&bytes).unwrap_or_default() }
    }

    /// Whether a file is there that is not as testfest wrote it.
    pub fn is_edited(&self, name: &str) -> bool {
        let path = self.folder.join(name);
        path.exists() && !hash_of(&path).is_ok_and(|hash| self.files.get(name) == Some(&hash))
    }

    /// Adds these files, and drops those that have gone.
    pub fn record(mut self, written: impl IntoIterator<Item = String>) -> io::Result<()> {
        self.files.retain(|name, _| self.folder.join(name).exists());
        for name in written {
            let hash = hash_of(&self.folder.join(&name))?;
            self.files.insert(name, hash);
        }
        files::replace(&self.folder.join(NAME), |file| Ok(serde_json::to_writer(file, &self)?))
    }
}

fn hash_of(file: &Path) -> io::Result<String> {
    Ok(blake3::Hasher::new().update_reader(fs::File::open(file)?)?.finalize().to_hex()[..32].into())
}
