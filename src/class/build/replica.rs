//! A tree on disk that can be put back as its image has it.
//!
//! A file is judged by its metadata, in which no program can set the time of the last change. The
//! watch only spares the walk when nothing has happened: its events miss a write through a new hard
//! link, so they cannot say what to restore.

use std::collections::HashSet;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use exec::files::{FileFacts, facts_of, make_named_pipe, set_mode, symlink};
use exec::{ChangeWatch, Room};
use filetime::FileTime;

use super::image::{Content, Entry, Folder, Image, mode_of, names_in, time_of};

pub struct Replica {
    pub root: PathBuf,
    pub image: Arc<Image>,
    /// What its files count as.
    bytes: u64,
    /// By id: how each entry looked when it was last known to be right.
    stamps: Vec<Option<Stamp>>,
    /// `None` if it cannot vouch for the tree, so that every restore walks it.
    watch: Option<ChangeWatch>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    facts: FileFacts,
    size: u64,
    modified: FileTime,
}

impl Stamp {
    fn of(found: &Metadata) -> Self {
        // A disk can give a file its blocks late.
        let facts = FileFacts { bytes_on_disk: 0, ..facts_of(found) };
        Self { facts, size: found.len(), modified: time_of(found) }
    }
}

/// The state of one walk.
#[derive(Default)]
struct Walk {
    /// Every file that is there is known to be right.
    is_trusting: bool,
    /// These files are made again whatever their stamps, which a coarse clock can leave unchanged.
    touched: HashSet<PathBuf>,
    has_mended: bool,
    bytes: u64,
}

impl Replica {
    /// For a tree that is just as the image has it.
    pub fn adopt(image: Arc<Image>, root: PathBuf) -> io::Result<Self> {
        Self::new(image, root, Walk { is_trusting: true, ..Walk::default() })
    }

    /// Replaces whatever is there.
    pub fn make(image: Arc<Image>, root: PathBuf) -> io::Result<Self> {
        Self::new(image, root, Walk::default())
    }

    fn new(image: Arc<Image>, root: PathBuf, walk: Walk) -> io::Result<Self> {
        let stamps = vec![None; image.length];
        let mut replica = Self { root, image, bytes: 0, stamps, watch: ChangeWatch::new() };
        replica.walk(walk)?;
        Ok(replica)
    }

    /// It does not walk the tree, so a program may be running there.
    pub fn may_have_changed(&self) -> bool {
        self.watch.as_ref().is_none_or(ChangeWatch::has_news)
    }

    /// Says whether any file had to be removed or made again. Nothing may be running in the tree.
    pub fn restore(&mut self) -> io::Result<bool> {
        let touched = match self.watch.as_mut().map(ChangeWatch::take) {
            Some(None) => return Ok(false),
            touched => touched.flatten().unwrap_or_default(),
        };
        self.walk(Walk { touched, ..Walk::default() }).inspect_err(|_| self.watch = None)
    }

    /// For an execution that starts now, and sees the tree at this path.
    pub fn room(&self, seen_at: &Path) -> Room {
        Room::new(seen_at, self.bytes, self.watch.as_ref())
    }

    fn walk(&mut self, mut walk: Walk) -> io::Result<bool> {
        let (root, image) = (self.root.clone(), self.image.clone());
        self.mend(&root, &image.root, &mut walk)?;
        self.bytes = walk.bytes;
        // Those events were our own.
        self.watch.as_mut().and_then(ChangeWatch::take);
        if walk.has_mended {
            exec::wait_for_starting_children();
        }
        Ok(walk.has_mended)
    }

    fn mend(&mut self, path: &Path, entry: &Entry, walk: &mut Walk) -> io::Result<()> {
        let found = path.symlink_metadata().ok();
        let is_usable = |found: &Metadata| match entry.content {
            Content::Folder(_) => found.is_dir(),
            _ if walk.is_trusting => true,
            _ => self.stamps[entry.id] == Some(Stamp::of(found)) && !walk.touched.contains(path),
        };
        let mut found = match found {
            Some(found) if is_usable(&found) => found,
            other => {
                walk.has_mended = true;
                if other.is_some() {
                    exec::remove_all(path)?;
                }
                self.create(path, entry)?
            }
        };
        if let Content::Folder(folder) = &entry.content {
            self.mend_folder(path, entry.id, &found, folder, walk)?;
            found = settle(path, entry)?;
        }
        self.stamps[entry.id] = Some(Stamp::of(&found));
        walk.bytes += exec::bytes_of(&found);
        Ok(())
    }

    fn mend_folder(
        &mut self,
        path: &Path,
        id: usize,
        found: &Metadata,
        folder: &Folder,
        walk: &mut Walk,
    ) -> io::Result<()> {
        if mode_of(found) & 0o700 != 0o700 {
            set_mode(path, 0o700)?;
        }
        for stranger in names_in(path)?.iter().filter(|&name| !folder.entries.contains_key(name)) {
            walk.has_mended = true;
            exec::remove_all(&path.join(stranger))?;
        }
        for (name, entry) in &folder.entries {
            self.mend(&path.join(name), entry, walk)?;
        }
        let has_changed = self.stamps[id] != Some(Stamp::of(found));
        if (has_changed || walk.has_mended) && names_in(path)? != folder.order {
            self.reorder(path, folder)?;
        }
        // It may be another folder of the same name by now.
        if has_changed && self.watch.as_mut().is_some_and(|watch| watch.add(path).is_err()) {
            self.watch = None;
        }
        Ok(())
    }

    /// tmpfs lists a folder by when its entries got their names, and a driver may rely on the order.
    fn reorder(&mut self, path: &Path, folder: &Folder) -> io::Result<()> {
        let aside = path.join(".testfest-aside");
        let mut names = folder.order.clone();
        // Whether the newest comes first depends on the kernel.
        for _ in 0..2 {
            names.reverse();
            for name in &names {
                let own = path.join(name);
                fs::rename(&own, &aside).and_then(|()| fs::rename(&aside, &own))?;
                self.stamps[folder.entries[name].id] = Some(Stamp::of(&own.symlink_metadata()?));
            }
            if names_in(path)? == folder.order {
                break;
            }
        }
        Ok(())
    }

    fn create(&mut self, path: &Path, entry: &Entry) -> io::Result<Metadata> {
        self.stamps[entry.id] = None;
        match &entry.content {
            Content::Folder(_) => fs::create_dir(path)?,
            Content::File(content) => self.image.unpack(content, &mut File::create_new(path)?)?,
            Content::Link(target) => symlink(target, path)?,
            Content::NamedPipe => make_named_pipe(path)?,
            Content::HardLink(first) => fs::hard_link(self.root.join(first), path)?,
        }
        settle(path, entry)
    }
}

/// Gives it the mode and the time that the image has.
fn settle(path: &Path, entry: &Entry) -> io::Result<Metadata> {
    let found = path.symlink_metadata()?;
    let has_other_mode = mode_of(&found) != entry.mode && !found.is_symlink();
    if !has_other_mode && time_of(&found) == entry.modified {
        return Ok(found);
    }
    // Windows takes no time for a file that is read-only.
    filetime::set_symlink_file_times(path, entry.modified, entry.modified)?;
    if has_other_mode {
        set_mode(path, entry.mode)?;
    }
    path.symlink_metadata()
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    const BUILD: &str =
        "mkdir -p d/e locked empty; echo one > a; echo two > d/b; echo three > d/e/c
        echo four > locked/f; chmod 555 locked; ln a d/same; ln -s d/b link; mkfifo pipe
        head -c 200000 /dev/urandom > large";
    const CHANGES: [&str; 18] = [
        "echo ONE > a",
        "cp -p d/b kept; echo TWO > d/b; touch -r kept d/b; rm kept",
        "ln d/e/c other; echo more >> other; rm other",
        "rm a",
        "rm -r d",
        "mv d moved",
        "mv d/e e; mv empty d/e",
        "rm -r d/e; echo > d/e",
        "rm a; mkdir -p a/a",
        "rmdir empty; mkdir empty",
        "echo > empty/new",
        "rm -r d; ln -s empty d",
        "ln -sfn a link",
        "chmod 0 d/b d",
        "chmod 777 locked; rm locked/f",
        "touch -t 200101010000 d/e large",
        "rm pipe; : > large",
        "n=$(printf %0200d 0); for i in $(seq 25); do mkdir $n; cd -P $n; done",
    ];
    /// All that a program could tell of the tree, by other means than the code under test.
    const DESCRIBE: &str = "ls -lnR . | awk '/^[-lp]/ { print } /^d/ { $5 = \"\"; print }'
        find . | cksum; cksum a d/b d/same d/e/c locked/f large; [ a -ef d/same ] && echo one file";

    fn shell(folder: &Path, commands: &str) -> String {
        let output =
            Command::new("sh").args(["-c", commands]).current_dir(folder).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    #[test]
    fn any_changes_are_undone_with_a_watch_and_without() {
        undo_changes(tempfile::tempdir().unwrap());
        if cfg!(target_os = "linux") {
            undo_changes(tempfile::tempdir_in("/dev/shm").unwrap());
        }
    }

    fn undo_changes(folder: tempfile::TempDir) {
        let built = folder.path().join("built");
        fs::create_dir(&built).unwrap();
        let expected = shell(&built, &format!("{BUILD}; {DESCRIBE}"));
        assert!(expected.ends_with("one file\n"), "{expected}");
        let image = Arc::new(Image::capture(&built).unwrap());
        let adopted = Replica::adopt(image.clone(), built).unwrap();
        let made = Replica::make(image, folder.path().join("copy")).unwrap();

        let mut random = fastrand::Rng::with_seed(22);
        for mut replica in [adopted, Replica { watch: None, ..made }] {
            let pairs: Vec<String> =
                (0..30).map(|_| random.choose_multiple(CHANGES, 2).join("\n")).collect();
            for change in CHANGES.map(String::from).into_iter().chain(pairs) {
                // Only a watch is quicker than the clock of an older kernel.
                let pause = if replica.watch.is_some() { "" } else { "sleep 0.02;" };
                shell(&replica.root, &format!("{pause} {change}"));
                replica.restore().unwrap();
                assert_eq!(shell(&replica.root, DESCRIBE), expected, "after {change}");
                assert!(!replica.restore().unwrap(), "mended twice after {change}");
            }
        }
        exec::remove_all(folder.path()).unwrap();
    }
}
