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
const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];

#[derive(Clone)]
pub struct Grants {
    pub read: Vec<PathBuf>,
    pub write: Vec<PathBuf>,
    /// Lifts the ban on TCP. What is then in reach depends on the network that the program runs in,
    /// so a driver gets this only for a dialogue with `loopback`.
    pub network: bool,
}

impl Grants {
    /// Grants the system, the toolchains that the environment names, `extra` and `writable`, less the
    /// canonical paths `secrets` that lie within those.
    pub fn new(
        environment: &Environment,
        extra: &[PathBuf],
        writable: &[PathBuf],
        secrets: &[PathBuf],
    ) -> Self {
        let real = |path: &PathBuf| path.canonicalize().ok();
        let variables = TOOLCHAINS
            .map(|(name, _)| name)
            .into_iter()
            .chain(CERTIFICATES)
            .chain(["LD_LIBRARY_PATH"]);
        let named =
            variables.flat_map(|name| environment.paths(name)).filter(|path| path.is_absolute());
        let mut wanted: BTreeSet<PathBuf> = SYSTEM
            .map(PathBuf::from)
            .into_iter()
            .chain(named)
            .filter_map(|path| real(&path))
            .collect();

        let home = std::env::home_dir().as_ref().and_then(real).unwrap_or_default();
        let is_new = |path: &PathBuf| !wanted.iter().any(|granted| path.starts_with(granted));
        let searched = environment.paths("PATH").into_iter().filter(|path| path.is_absolute());
        let mut tools: BTreeSet<PathBuf> =
            searched.filter_map(|path| real(&path)).filter(is_new).collect();
        // An entry of ~/.local/bin is often a link to an installation elsewhere.
        let entries =
            tools.iter().flat_map(|folder| children(folder)).filter(|path| path.is_symlink());
        let linked: Vec<PathBuf> =
            entries.filter_map(|link| Some(real(&link)?.parent()?.into())).filter(is_new).collect();
        tools.extend(linked);
        wanted.extend(tools.iter().flat_map(|folder| installation(folder, &home)));
        wanted.retain(|path| {
            !home.starts_with(path) || path.starts_with("/usr") || path.starts_with("/opt")
        });

        let mut outermost: Vec<PathBuf> = wanted.into_iter().collect();
        outermost.dedup_by(|inner, outer| inner.starts_with(outer));
        let read = outermost.into_iter().flat_map(|path| around(path, secrets));
        // What staff name on purpose may lie inside a secret folder, such as the class's.
        let explicit = |paths: &[PathBuf]| {
            let grant = |path: PathBuf| {
                let inner: Vec<PathBuf> =
                    secrets.iter().filter(|secret| secret.starts_with(&path)).cloned().collect();
                around(path, &inner)
            };
            paths.iter().filter_map(real).flat_map(grant).collect::<Vec<_>>()
        };
        let write = DEVICES.map(PathBuf::from).into_iter().chain(explicit(writable)).collect();
        Self { read: read.chain(explicit(extra)).collect(), write, network: false }
    }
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
fn around(path: PathBuf, secrets: &[PathBuf]) -> Vec<PathBuf> {
    if secrets.iter().any(|secret| path.starts_with(secret)) {
        return Vec::new();
    }
    if !secrets.iter().any(|secret| secret.starts_with(&path)) {
        return vec![path];
    }
    // A rule on a link would apply to its target, wherever that is.
    children(&path)
        .filter(|child| !child.is_symlink())
        .flat_map(|child| around(child, secrets))
        .collect()
}
