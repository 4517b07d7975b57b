//! A case as files, for programs that take paths.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};

use crate::scratch_folder::ScratchFolder;
use crate::suite::{Case, Document};

/// Each path is absolute: the fixture's own if that holds the right bytes, and else a copy's.
pub struct CaseFiles<'a> {
    case: &'a Case,
    pub folder: ScratchFolder,
}

impl<'a> CaseFiles<'a> {
    /// The copies go in a new folder, in `parent` if that is given.
    pub fn new(case: &'a Case, parent: Option<&Path>) -> io::Result<Self> {
        let folder = match parent {
            Some(parent) => ScratchFolder::within(parent)?,
            None => ScratchFolder::new()?,
        };
        Ok(Self { case, folder })
    }

    pub fn input(&self, input: &Document) -> io::Result<PathBuf> {
        self.file("input", self.case.input_file(), input)
    }

    pub fn output(&self, output: &Document) -> io::Result<PathBuf> {
        self.file("output", self.case.output.as_deref(), output)
    }

    fn file(&self, name: &str, own: Option<&Path>, document: &Document) -> io::Result<PathBuf> {
        if let Some(own) = own
            && std::fs::read(own).is_ok_and(|bytes| bytes == document.bytes())
        {
            return std::path::absolute(own);
        }
        self.write(name, document.form.extension().as_ref(), document.bytes())
    }

    pub fn write(&self, name: &str, extension: &OsStr, bytes: &[u8]) -> io::Result<PathBuf> {
        let copy = self.folder.path().join(name).with_extension(extension);
        std::fs::write(&copy, bytes)?;
        std::path::absolute(copy)
    }
}
