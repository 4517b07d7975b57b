//! A keeper's own view of the file system, in a mount namespace.
//!
//! All is read-only but what is granted for writing. `/tmp`, `/dev/shm` and the pseudo-terminals are
//! new. Where Landlock cannot guard files, the view holds nothing but what is granted.

use std::collections::BTreeMap;
use std::ffi::{CString, OsString};
use std::fs::{self, DirBuilder, File, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use rustix::mount::{self, MountFlags, MountPropagationFlags};

use super::private_folder::PrivateFolder;
use crate::linux::check;

const TEMPORARY: [&str; 2] = ["/tmp", "/dev/shm"];
pub const TERMINALS: [&str; 2] = ["/dev/pts", "/dev/ptmx"];
/// Where the view is put together. Nothing that it shows comes from there.
const STAGE: &str = TERMINALS[0];

#[derive(Clone, PartialEq)]
pub enum Mount {
    Readable(PathBuf),
    Writable(PathBuf),
    /// Holds only the ways to other mounts, and cannot be listed.
    Passage,
    Temporary,
    Terminals,
}

/// By the path at which each appears, so that a folder comes before what is in it.
pub type Mounts = BTreeMap<PathBuf, Mount>;

/// The calling process must have one thread.
pub fn enter(
    granted: Mounts,
    listable: &[OsString],
    hides_the_rest: bool,
) -> io::Result<Vec<PrivateFolder>> {
    let mounts = plan(granted, hides_the_rest);
    // SAFETY: the call takes a plain number, and no other thread shares what it changes.
    check(unsafe { libc::unshare(libc::CLONE_NEWNS | libc::CLONE_NEWIPC) })?;
    mount::mount_change("/", MountPropagationFlags::DOWNSTREAM | MountPropagationFlags::REC)?;
    for (path, mount) in &mounts {
        let in_context = |error| io::Error::other(format!("{}: {error}", path.display()));
        add(path, mount).map_err(in_context)?;
    }
    if staged(TERMINALS[1].as_ref()).symlink_metadata().is_err() {
        symlink("pts/ptmx", staged(TERMINALS[1].as_ref()))?;
    }
    for folder in listable.iter().map(|folder| staged(folder.as_ref())) {
        // Only a passage has this mode, and any other folder is the machine's.
        if folder.metadata().is_ok_and(|found| found.permissions().mode() & 0o666 == 0) {
            let _ = fs::set_permissions(folder, Permissions::from_mode(0o555));
        }
    }
    let paths_of =
        |kind| mounts.iter().filter(move |(_, mount)| **mount == kind).map(|(path, _)| path);
    for passage in paths_of(Mount::Passage) {
        set_read_only(&staged(passage), 0)?;
    }
    let is_shown = |path: &Path| mounts.keys().any(|shown| shown.starts_with(path));
    let links: Vec<_> =
        paths_of(Mount::Temporary).map(|folder| links_to_shown(folder, is_shown)).collect();

    rustix::process::chdir(STAGE)?;
    mount::mount_move(".", "/")?;
    rustix::process::chroot(".")?;
    paths_of(Mount::Temporary)
        .zip(links)
        .map(|(path, links)| PrivateFolder::new(path, links))
        .collect()
}

fn plan(mut mounts: Mounts, hides_the_rest: bool) -> Mounts {
    let temporary: Vec<PathBuf> = TEMPORARY.iter().flat_map(fs::canonicalize).collect();
    mounts.retain(|path, _| !TERMINALS.iter().any(|terminals| path.starts_with(terminals)));
    // A grant of all of /tmp shows what is in it now.
    for folder in &temporary {
        let as_granted = match folder.ancestors().find_map(|above| mounts.get(above)) {
            Some(Mount::Writable(_)) => Mount::Writable,
            Some(_) => Mount::Readable,
            None => continue,
        };
        for entry in entries(folder).filter(|entry| !entry.is_symlink()) {
            mounts.entry(entry.clone()).or_insert(as_granted(entry));
        }
    }
    let first_step = |path: &Path| {
        let is_in_temporary =
            |step: &&Path| temporary.iter().any(|folder| step.parent() == Some(folder));
        path.ancestors().find(is_in_temporary).map(PathBuf::from)
    };
    let granted = mounts.clone();
    let is_writable = |path: &Path| matches!(granted.get(path), Some(Mount::Writable(_)));
    mounts.retain(|path, mount| match mount {
        Mount::Readable(_) if path.ancestors().any(is_writable) => false,
        // A device can be written on a read-only mount.
        Mount::Writable(source) if source.is_dir() || source.is_file() => true,
        _ => path.exists() && (hides_the_rest || first_step(path).is_some()),
    });
    // A program could rename a plain folder on the way to a mount, or write in it.
    for step in granted.keys().filter_map(|path| first_step(path)) {
        mounts.entry(step).or_insert(Mount::Passage);
    }
    mounts.extend(temporary.iter().map(|folder| (folder.clone(), Mount::Temporary)));
    mounts.insert(TERMINALS[0].into(), Mount::Terminals);
    let root = if hides_the_rest { Mount::Passage } else { Mount::Readable("/".into()) };
    mounts.insert("/".into(), root);
    mounts
}

fn add(path: &Path, kind: &Mount) -> io::Result<()> {
    let target = staged(path);
    let is_file =
        matches!(kind, Mount::Readable(source) | Mount::Writable(source) if !source.is_dir());
    if let Some(folder) = path.parent() {
        make_way_to(folder)?;
    }
    match target.exists() {
        true => {}
        false if is_file => drop(File::create(&target)?),
        false => fs::create_dir(&target)?,
    }
    let new = |system, options| mount::mount(system, &target, system, MountFlags::NOSUID, options);
    match kind {
        Mount::Readable(source) => {
            mount::mount_bind_recursive(source, &target)?;
            set_read_only(&target, libc::AT_RECURSIVE)
        }
        Mount::Writable(source) => Ok(mount::mount_bind_recursive(source, &target)?),
        Mount::Passage => {
            new("tmpfs", c"mode=111").map_err(Into::into).and_then(|()| copy_links(path))
        }
        Mount::Temporary => Ok(new("tmpfs", c"mode=1777")?),
        Mount::Terminals => Ok(new("devpts", c"newinstance,ptmxmode=666,mode=620")?),
    }
}

fn staged(path: &Path) -> PathBuf {
    Path::new(STAGE).join(path.strip_prefix("/").unwrap_or(path))
}

fn make_way_to(folder: &Path) -> io::Result<()> {
    let missing: Vec<&Path> =
        folder.ancestors().take_while(|step| !staged(step).exists()).collect();
    for step in missing.into_iter().rev() {
        DirBuilder::new().mode(0o111).create(staged(step))?;
        copy_links(step)?;
    }
    Ok(())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// Each with its target.
fn links_in(folder: &Path) -> impl Iterator<Item = (PathBuf, PathBuf)> + use<> {
    let all = fs::read_dir(folder).into_iter().flatten().flatten();
    let links = all.filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_symlink()));
    links.filter_map(|link| Some((link.path(), link.path().read_link().ok()?)))
}

/// A grant's path is canonical, but programs reach it by way of links, such as `/bin`.
fn copy_links(folder: &Path) -> io::Result<()> {
    links_in(folder).try_for_each(|(link, target)| symlink(target, staged(&link)))
}

fn links_to_shown(folder: &Path, is_shown: impl Fn(&Path) -> bool) -> Vec<(PathBuf, PathBuf)> {
    links_in(folder)
        .filter(|(link, _)| link.canonicalize().is_ok_and(|real| is_shown(&real)))
        .collect()
}

/// See mount_setattr(2).
fn set_read_only(mount: &Path, flags: libc::c_int) -> io::Result<()> {
    let path = CString::new(mount.as_os_str().to_owned().into_vec())?;
    // SAFETY: the struct holds only numbers.
    let mut change: libc::mount_attr = unsafe { std::mem::zeroed() };
    change.attr_set = libc::MOUNT_ATTR_RDONLY;
    let size = size_of_val(&change);
    // SAFETY: the call only reads the path and the struct.
    check(unsafe {
        libc::syscall(
            libc::SYS_mount_setattr,
            libc::AT_FDCWD,
            path.as_ptr(),
            flags,
            &raw const change,
            size,
        )
    })
}
