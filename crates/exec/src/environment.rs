//! The variables that a child gets.

use std::ffi::{CString, OsStr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::UNLIMITED;
use crate::files::name_from;
use crate::system::launch::{
    ESSENTIAL_VARIABLES, TEMPORARY_VARIABLES, USUAL_VARIABLES, variable_name,
};

/// Variables that name a toolchain's folder, and where under the home folder it is by default.
pub(super) const TOOLCHAINS: [(&str, Option<&str>); 11] = [
    ("RUSTUP_HOME", Some(".rustup")),
    ("PYENV_ROOT", Some(".pyenv")),
    ("RBENV_ROOT", Some(".rbenv")),
    ("ASDF_DATA_DIR", Some(".asdf")),
    ("VOLTA_HOME", Some(".volta")),
    ("NVM_DIR", Some(".nvm")),
    ("SDKMAN_DIR", Some(".sdkman")),
    ("JAVA_HOME", None),
    ("GOROOT", None),
    ("CONDA_PREFIX", None),
    ("VIRTUAL_ENV", None),
];

/// Variables that name trusted certificates, which a build needs to fetch packages.
pub(super) const CERTIFICATES: [&str; 7] = [
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
    "NODE_EXTRA_CA_CERTS",
    "REQUESTS_CA_BUNDLE",
    "CURL_CA_BUNDLE",
    "PIP_CERT",
    "GIT_SSL_CAINFO",
];

const HARMLESS: [&str; 7] = [
    "PATH",
    "USER",
    "LOGNAME",
    "LD_LIBRARY_PATH",
    "RUSTUP_TOOLCHAIN",
    "PYENV_VERSION",
    "RBENV_VERSION",
];

/// Passed on only without an `@`, since a URL may carry a password.
const ADDRESSES: [&str; 5] =
    ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY", "PIP_INDEX_URL", "NPM_CONFIG_REGISTRY"];

const MAKE_OPTIONS: [&str; 6] =
    ["MAKEFLAGS", "GNUMAKEFLAGS", "MFLAGS", "MAKEOVERRIDES", "MAKEFILES", "MAKELEVEL"];

/// Older versions of macOS have no `C.UTF-8`.
const STANDARD_LOCALE: &str = if cfg!(target_vendor = "apple") { "en_US.UTF-8" } else { "C.UTF-8" };

const JAVA_OPTIONS: &str = "JAVA_TOOL_OPTIONS";

#[derive(Clone, Serialize, Deserialize)]
pub struct Environment {
    /// Each is `NAME=value`.
    entries: Arc<Vec<CString>>,
    /// What the JVM will print on stderr because of an option that we gave it.
    #[serde(skip)]
    noise: Option<Arc<str>>,
}

impl Environment {
    pub fn inherited() -> Self {
        // Windows keeps each drive's folder under a name such as `=C:`.
        let named =
            std::env::vars_os().filter(|(name, _)| !name.as_encoded_bytes().starts_with(b"="));
        let entries = named.filter_map(|(name, value)| entry(&name, &value));
        let unset =
            USUAL_VARIABLES.into_iter().filter(|(name, _)| std::env::var_os(name).is_none());
        let usual = unset.filter_map(|(name, value)| entry(name.as_ref(), value.as_ref()));
        Self { entries: Arc::new(entries.chain(usual).collect()), noise: None }
    }

    /// Without the options of a `make` that started testfest, which a team's `make` would obey.
    pub fn outside_make(mut self) -> Self {
        self.retain(|name, _| !MAKE_OPTIONS.contains(&name));
        self
    }

    /// With one locale and one time zone for every grader, but for the variables named.
    pub fn standardized(mut self, but_for: &[String]) -> Self {
        self.retain(|name, _| !is_regional(name) || but_for.iter().any(|kept| kept == name));
        for (name, value) in [("LANG", STANDARD_LOCALE), ("TZ", "UTC")] {
            if self.get(name).is_none() {
                self.set(name, value);
            }
        }
        self
    }

    /// Only what tools need, and the variables named: the caller's tokens stay behind.
    pub fn scrubbed(mut self, also: &[String]) -> Self {
        self.retain(|name, value| {
            let mut listed =
                HARMLESS.into_iter().chain(CERTIFICATES).chain(TOOLCHAINS.map(|(name, _)| name));
            listed.any(|listed| listed == name)
                || ESSENTIAL_VARIABLES.contains(&name)
                || is_regional(name)
                || also.iter().any(|wanted| variable_name(wanted.as_ref()) == name)
                || (ADDRESSES.contains(&&*name.to_uppercase())
                    && !value.as_encoded_bytes().contains(&b'@'))
        });
        // With another HOME, these tools would not find themselves.
        for (name, default) in TOOLCHAINS {
            let folder =
                std::env::home_dir().zip(default).map(|(home, default)| home.join(default));
            if let Some(folder) =
                folder.filter(|folder| self.get(name).is_none() && folder.is_dir())
            {
                self.set(name, folder);
            }
        }
        self
    }

    fn retain(&mut self, keep: impl Fn(&str, &OsStr) -> bool) {
        Arc::make_mut(&mut self.entries).retain(|entry| {
            let (name, value) = pair(entry);
            keep(&name.to_string_lossy(), value)
        });
    }

    pub fn set(&mut self, name: &str, value: impl AsRef<OsStr>) {
        self.retain(|other, _| variable_name(name.as_ref()) != other);
        Arc::make_mut(&mut self.entries).extend(entry(name.as_ref(), value.as_ref()));
    }

    pub fn get(&self, name: &str) -> Option<&OsStr> {
        self.pairs().find(|(other, _)| *other == name).map(|(_, value)| value)
    }

    pub(super) fn paths(&self, name: &str) -> Vec<PathBuf> {
        self.get(name).map(|list| std::env::split_paths(list).collect()).unwrap_or_default()
    }

    pub fn pairs(&self) -> impl Iterator<Item = (&OsStr, &OsStr)> {
        self.entries.iter().map(pair)
    }

    #[cfg(target_os = "linux")]
    pub(super) fn entries(&self) -> &[CString] {
        &self.entries
    }

    /// Points `HOME` and `TMPDIR` at these folders. The JVM heeds neither.
    pub fn move_into(&mut self, home: &Path, temporary: &Path) {
        self.set("HOME", home);
        for name in TEMPORARY_VARIABLES {
            self.set(name, temporary);
        }
        let home = home.display();
        let temporary = temporary.display();
        self.tell_java(&format!(
            "-Duser.home=\"{home}\" -Djava.io.tmpdir=\"{temporary}\" -XX:-UsePerfData"
        ));
    }

    /// The JVM sizes its heap from the machine's memory unless it is told the limit. It would take
    /// only a quarter of that, and needs some room beside its heap.
    pub fn announce_memory(&mut self, bytes: u64) {
        if bytes != UNLIMITED {
            self.tell_java(&format!("-XX:MaxRAM={bytes} -XX:MaxRAMPercentage=70.0"));
        }
    }

    fn tell_java(&mut self, options: &str) {
        let all = match self.get(JAVA_OPTIONS) {
            Some(earlier) => format!("{} {options}", earlier.display()),
            None => options.to_owned(),
        };
        self.noise = Some(format!("Picked up {JAVA_OPTIONS}: {all}\n").into());
        self.set(JAVA_OPTIONS, all);
    }

    pub(super) fn without_our_noise(&self, stderr: Vec<u8>) -> Vec<u8> {
        let Some(noise) = &self.noise else { return stderr };
        let lines = stderr.split_inclusive(|&byte| byte == b'\n');
        lines.filter(|&line| line != noise.as_bytes()).collect::<Vec<_>>().concat()
    }
}

fn is_regional(name: &str) -> bool {
    ["LANG", "LANGUAGE", "TZ"].contains(&name) || name.starts_with("LC_")
}

fn entry(name: &OsStr, value: &OsStr) -> Option<CString> {
    CString::new([variable_name(name).as_encoded_bytes(), b"=", value.as_encoded_bytes()].concat())
        .ok()
}

fn pair(entry: &CString) -> (&OsStr, &OsStr) {
    let mut parts = entry.as_bytes().splitn(2, |&byte| byte == b'=').map(name_from);
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}
