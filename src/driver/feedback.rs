//! The folder in which a validator of the ICPC problem package format leaves its messages.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// How much of each message file is read.
const LONGEST_MESSAGE: usize = 16 << 10;
const NEXT_PASS: &str = "nextpass.in";

pub struct Feedback {
    /// The format promises one that a file's name can simply be appended to.
    pub path: PathBuf,
}

impl Feedback {
    pub fn within(folder: &Path) -> io::Result<Self> {
        let path = std::path::absolute(folder.join("messages/"))?;
        fs::create_dir(&path)?;
        Ok(Self { path })
    }

    pub fn for_team(&self) -> String {
        self.read("teammessage.txt")
    }

    /// With what the validator printed.
    pub fn for_staff(&self, printed: &[u8]) -> String {
        let parts = [self.read("judgemessage.txt"), String::from_utf8_lossy(printed).trim().into()];
        parts.join("\n").trim().into()
    }

    /// The input of another pass, if the validator has asked for one. The file is moved out of the folder.
    pub fn take_next_pass(&self) -> Option<PathBuf> {
        let input = self.path.parent()?.join(NEXT_PASS);
        fs::rename(self.path.join(NEXT_PASS), &input).ok().map(|()| input)
    }

    fn read(&self, name: &str) -> String {
        let mut bytes = Vec::new();
        let _ = fs::File::open(self.path.join(name))
            .and_then(|file| file.take(LONGEST_MESSAGE as u64 + 1).read_to_end(&mut bytes));
        bytes.truncate(text::between_characters(&bytes, LONGEST_MESSAGE));
        String::from_utf8_lossy(&bytes).trim().into()
    }
}
