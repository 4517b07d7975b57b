//! Files, in the terms of Unix. A mode only says whether a file is read-only.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{FileExt, MetadataExt, OpenOptionsExt, symlink_dir, symlink_file};
use std::path::Path;
use std::time::Duration;

use windows_sys::Win32::Foundation::{
    ERROR_ACCESS_DENIED, ERROR_PRIVILEGE_NOT_HELD, ERROR_SHARING_VIOLATION,
};
use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

pub use crate::file_facts::FileFacts;

pub fn facts_of(found: &Metadata) -> FileFacts {
    FileFacts {
        mode: if found.is_file() && found.permissions().readonly() { 0o555 } else { 0o755 },
        inode: 0,
        names: 1,
        bytes_on_disk: found.len(),
        changed: [found.creation_time() as i64, found.file_attributes().into()],
        // Each user has a temporary folder.
        is_ours: true,
        is_named_pipe: false,
    }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = path.metadata()?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn make_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir(path)
}

/// Git gives names in UTF-8, and so does the standard library for any valid one.
pub fn name_from(bytes: &[u8]) -> &OsStr {
    str::from_utf8(bytes).unwrap_or("\u{fffd}").as_ref()
}

/// Where the user may make no link, it is a file that holds its target, as git has it.
pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
    let is_folder = link.as_ref().with_file_name(target.as_ref()).is_dir();
    match if is_folder { symlink_dir(&target, &link) } else { symlink_file(&target, &link) } {
        Err(error) if error.raw_os_error() == Some(ERROR_PRIVILEGE_NOT_HELD as i32) => {
            fs::write(link, target.as_ref().as_os_str().as_encoded_bytes())
        }
        made => made,
    }
}

pub fn open_at_once(path: &Path, _follows_link: bool) -> io::Result<File> {
    File::open(path)
}

pub fn read_exact_at(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<()> {
    let length = file.seek_read(buffer, offset)?;
    if length == buffer.len() { Ok(()) } else { Err(io::ErrorKind::UnexpectedEof.into()) }
}

/// A folder takes no lock, so a temporary file that is shared with nobody stands for it.
pub fn lock_folder(folder: &Path, waits: bool) -> io::Result<Option<File>> {
    let digest = blake3::hash(folder.canonicalize()?.as_os_str().as_encoded_bytes());
    let path = std::env::temp_dir().join(format!("testfest-{}.lock", &digest.to_hex()[..32]));
    let mut options = File::options();
    options
        .write(true)
        .create(true)
        .truncate(false)
        .share_mode(0)
        .custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
    // Access is denied for a moment while the last holder's file is being deleted.
    let mut denials = 0;
    loop {
        match options.open(&path).map_err(|error| error.raw_os_error().unwrap_or(0) as u32) {
            Ok(lock) => return Ok(Some(lock)),
            Err(ERROR_SHARING_VIOLATION) if waits => {}
            Err(ERROR_ACCESS_DENIED) if waits && denials < 10 => denials += 1,
            Err(_) => return Ok(None),
        }
        std::thread::sleep(Duration::from_millis(10));
    }
}

pub fn make_named_pipe(_: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
