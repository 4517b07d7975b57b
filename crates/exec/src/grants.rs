//! What a sandboxed program may touch: the system, the toolchains, and its own scratch space.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::environment::{CERTIFICATES, Environment, TOOLCHAINS};

const SYSTEM: [&str; 15] = [
    "/usr",
    "/bin",
    "/sbin",
    "/lib",
    "/lib32",
    "/lib64",
    "/etc",
    "/opt",
    "/proc",
    "/sys",
    "/nix/store",
    "/snap",
    "/var/lib/gems",
    "/var/lib/ghc",
    // Often a link into /run.
    "/etc/resolv.conf",
];
/// A program has no terminal, unless it makes one.
const DEVICES: [&str; 6] =
    ["/dev/tty", "/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

#[derive(Clone, Default)]
pub struct Grants {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Folders that are granted entry by entry only because of a file. Python must list one to import.
    pub list: Vec<PathBuf>,
    /// Lifts the ban on TCP. What is then in reach depends on the network that the program runs in,
    /// so a driver gets this only for a dialogue with `loopback`.
    pub network: bool,
    /// With private mounts: a folder, and the writable one in whose place it appears.
    pub stand_in: Option<(PathBuf, PathBuf)>,
}

/// What no grant takes in unasked. All paths are canonical.
#[derive(Default)]
pub struct Secrets {
    pub paths: Vec<PathBuf>,
    /// Files and folders that are closed too, unless staff grant that very one. A toolchain inside
    /// stays open if the environment itself names it.
    pub of_staff: Vec<PathBuf>,
}

impl Grants {
    /// Grants the system, the toolchains that the environment names, `extra` and `writable`, less the
    /// secrets that lie within those.
    pub fn new(
        environment: &Environment,
        extra: &[PathBuf],
        writable: &[PathBuf],
        secrets: &Secrets,
    ) -> Self {
        let home = std::env::home_dir().as_ref().and_then(real).unwrap_or_default();
        let mut of_staff = secrets.of_staff.clone();
        of_staff.retain(|folder| !home.starts_with(folder) && !is_part_of_system(folder));
        let named = Secrets { paths: secrets.paths.clone(), of_staff: of_staff.clone() };
        // A script seldom stands alone, so its folder is closed too, unless tools lie there.
        let searched: Vec<PathBuf> = environment.paths("PATH").iter().filter_map(real).collect();
        let is_shared = |folder: &Path| {
            let holds_tools = ["bin", "lib", "site-packages", "dist-packages"]
                .iter()
                .any(|name| folder.ends_with(name));
            holds_tools
                || searched.iter().any(|entry| entry == folder)
                || home.starts_with(folder)
                || is_part_of_system(folder)
        };
        let beside =
            named.of_staff.iter().filter(|path| path.is_file()).filter_map(|file| file.parent());
        of_staff.extend(beside.filter(|folder| !is_shared(folder)).map(PathBuf::from));
        let secrets = Secrets { paths: secrets.paths.clone(), of_staff };

        let mut grants = Self { write: DEVICES.map(PathBuf::from).into(), ..Self::default() };
        let wanted = system_and_toolchains(environment, &home, &secrets);
        for path in wanted
            .iter()
            .filter(|path| !secrets.is_reached(path, path.ancestors().skip(1), &wanted))
        {
            let within = secrets.of_staff.iter().filter(|closed| closed.starts_with(path));
            let closed: Vec<_> = secrets.paths.iter().chain(within).collect();
            grants.read.extend(around(path.clone(), &closed, &mut grants.list));
        }
        // What staff name on purpose may lie inside a secret folder, such as the class's.
        for (paths, granted) in [(extra, &mut grants.read), (writable, &mut grants.write)] {
            for path in paths.iter().filter_map(real) {
                let inner = named
                    .paths
                    .iter()
                    .chain(named.of_staff.iter().filter(|&closed| *closed != path));
                let closed: Vec<_> = inner.filter(|closed| closed.starts_with(&path)).collect();
                granted.extend(around(path, &closed, &mut grants.list));
            }
        }
        grants
    }
}

impl Secrets {
    /// Whether a grant of one of these folders above the path takes it in.
    fn is_reached<'a>(
        &self,
        path: &Path,
        mut above: impl Iterator<Item = &'a Path>,
        granted: &BTreeSet<PathBuf>,
    ) -> bool {
        let is_cut_off = |outer: &Path| {
            self.of_staff.iter().any(|folder| folder.starts_with(outer) && path.starts_with(folder))
        };
        above.any(|outer| granted.contains(outer) && !is_cut_off(outer))
    }

    /// Whether it holds a secret, or lies in one.
    fn touch(&self, path: &Path) -> bool {
        let mut all = self.paths.iter().chain(&self.of_staff);
        all.any(|secret| secret.starts_with(path) || path.starts_with(secret))
    }
}

fn system_and_toolchains(
    environment: &Environment,
    home: &Path,
    secrets: &Secrets,
) -> BTreeSet<PathBuf> {
    let named_by = |name| {
        let paths = environment.paths(name).into_iter().filter(|path| path.is_absolute());
        paths.filter_map(|path| real(&path))
    };
    let variables = TOOLCHAINS.map(|(name, _)| name).into_iter().chain(CERTIFICATES);
    let system = SYSTEM.iter().filter_map(real);
    let mut wanted: BTreeSet<PathBuf> =
        system.chain(variables.chain(["LD_LIBRARY_PATH"]).flat_map(named_by)).collect();

    let is_new = |path: &PathBuf| !secrets.is_reached(path, path.ancestors(), &wanted);
    let searched: Vec<PathBuf> = named_by("PATH").filter(is_new).collect();
    // An entry of ~/.local/bin is often a link to an installation elsewhere.
    let links =
        searched.iter().flat_map(|folder| children(folder)).filter(|path| path.is_symlink());
    let linked: BTreeSet<PathBuf> =
        links.filter_map(|link| Some(real(&link)?.parent()?.into())).filter(is_new).collect();
    let linked = linked.iter().flat_map(|folder| installation(folder, home));
    wanted.extend(linked.filter(|folder| !secrets.touch(folder)));
    wanted.extend(searched.iter().flat_map(|folder| installation(folder, home)));
    wanted.extend(searched);
    wanted.retain(|path| {
        !home.starts_with(path) || path.starts_with("/usr") || path.starts_with("/opt")
    });
    wanted
}

/// Such a folder stays open even if the configuration lies in it, since every program needs it.
fn is_part_of_system(folder: &Path) -> bool {
    let is_standard = |prefix| {
        let parts = ["", "bin", "sbin", "etc", "include", "lib", "lib64", "libexec", "share"];
        folder.strip_prefix(prefix).is_ok_and(|rest| parts.map(Path::new).contains(&rest))
    };
    ["/", "/usr", "/usr/local"].into_iter().any(is_standard) || folder == Path::new("/opt")
}

fn real(path: &impl AsRef<Path>) -> Option<PathBuf> {
    path.as_ref().canonicalize().ok()
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The installation that a folder of programs belongs to. `~` and `~/.local` hold private files
/// too, so only their libraries count.
fn installation(programs: &Path, home: &Path) -> Vec<PathBuf> {
    let is_bin = programs.ends_with("bin") || programs.ends_with("shims");
    if is_bin && let Some(prefix) = programs.parent() {
        if home.starts_with(prefix) || prefix == home.join(".local") {
            return vec![programs.into(), prefix.join("lib")];
        }
        let parts = ["lib", "libexec", "installs", "versions"];
        if parts.iter().any(|part| prefix.join(part).is_dir()) {
            return vec![prefix.into()];
        }
    }
    vec![programs.into()]
}

/// Landlock only grants, so a folder that holds a secret is granted entry by entry.
fn around(path: PathBuf, secrets: &[&PathBuf], list: &mut Vec<PathBuf>) -> Vec<PathBuf> {
    if secrets.iter().any(|secret| path.starts_with(secret)) {
        return Vec::new();
    }
    if !secrets.iter().any(|secret| secret.starts_with(&path)) {
        return vec![path];
    }
    if secrets.iter().all(|secret| secret.is_file() || !secret.starts_with(&path)) {
        list.push(path.clone());
    }
    // A rule on a link would apply to its target, wherever that is.
    children(&path)
        .filter(|child| !child.is_symlink())
        .flat_map(|child| around(child, secrets, list))
        .collect()
}
