//! Tells at the price of one system call that nothing in some folders has changed. See inotify(7).

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use rustix::fs::inotify::{self, CreateFlags, ReadFlags, WatchFlags};

use super::IS_NATIVE;

/// They are used again, because closing one that had watches takes many milliseconds.
static IDLE: Mutex<Vec<Arc<OwnedFd>>> = Mutex::new(Vec::new());

pub struct ChangeWatch {
    events: Arc<OwnedFd>,
    folders: HashMap<i32, PathBuf>,
}

impl ChangeWatch {
    /// `None` if the system has none to spare.
    pub fn new() -> Option<Self> {
        let idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let new = || inotify::init(CreateFlags::CLOEXEC | CreateFlags::NONBLOCK).ok().map(Arc::new);
        IS_NATIVE.then_some(Self { events: idle.or_else(new)?, folders: HashMap::new() })
    }

    pub(crate) fn descriptor(&self) -> Arc<OwnedFd> {
        self.events.clone()
    }

    /// Watches a folder and the files directly in it.
    pub fn add(&mut self, folder: &Path) -> io::Result<()> {
        // A write through a mapping shows only as the close of a file that was open for writing.
        let of_files = WatchFlags::MODIFY | WatchFlags::CLOSE_WRITE | WatchFlags::ATTRIB;
        let of_names = WatchFlags::CREATE | WatchFlags::DELETE | WatchFlags::MOVE;
        let all = of_files | of_names | WatchFlags::MOVE_SELF | WatchFlags::DONT_FOLLOW;
        self.folders.insert(inotify::add_watch(&self.events, folder, all)?, folder.into());
        Ok(())
    }

    pub fn has_news(&self) -> bool {
        rustix::io::ioctl_fionread(&self.events) != Ok(0)
    }

    /// `None` if nothing has happened since the last call. Otherwise some of the paths concerned.
    pub fn take(&mut self) -> Option<HashSet<PathBuf>> {
        let mut buffer = [MaybeUninit::uninit(); 8192];
        let mut reader = inotify::Reader::new(&self.events, &mut buffer);
        let mut touched: Option<HashSet<PathBuf>> = None;
        while let Ok(event) = reader.next() {
            let touched = touched.get_or_insert_default();
            if event.events().contains(ReadFlags::IGNORED) {
                self.folders.remove(&event.wd());
            } else if let Some((folder, name)) =
                self.folders.get(&event.wd()).zip(event.file_name())
            {
                touched.insert(folder.join(OsStr::from_bytes(name.to_bytes())));
            }
        }
        touched
    }
}

impl Drop for ChangeWatch {
    fn drop(&mut self) {
        for &watch in self.folders.keys() {
            let _ = inotify::remove_watch(&self.events, watch);
        }
        self.take();
        IDLE.lock().unwrap_or_else(PoisonError::into_inner).push(self.events.clone());
    }
}
