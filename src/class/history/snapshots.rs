//! The teams' commits as folders in scratch space, and how reports speak of those.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use text::shell;

use super::git::{Commit, Omissions, Repository};
use crate::class::HandIn;
use crate::outcome::Report;
use crate::{files, paths};

/// Where a rerun line puts its clones, in the current directory.
pub const CLONES: &str = ".testfest-commits";

pub struct Snapshots {
    folder: PathBuf,
    /// By the name of their folder.
    written: Mutex<HashMap<String, Snapshot>>,
}

struct Snapshot {
    repository: PathBuf,
    commit: String,
    omissions: Omissions,
}

impl Snapshots {
    pub fn new(scratch: &Path) -> Self {
        Self { folder: scratch.join("commits"), written: Mutex::default() }
    }

    fn written(&self) -> MutexGuard<'_, HashMap<String, Snapshot>> {
        self.written.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Writes it unless that is done. Only one thread may ask for one team's.
    pub fn of(
        &self,
        hand_in: &HandIn,
        repository: &Repository,
        commit: &Commit,
    ) -> Result<(PathBuf, Omissions), String> {
        // A shell needs no quotes for this name, and no two teams share it.
        let team = files::safe_name(&hand_in.name, &mut Default::default())
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        let name = format!(
            "{team}-{}",
            &blake3::hash(format!("{} {}", hand_in.name, commit.hash).as_bytes()).to_hex()[..12]
        );
        let root = self.folder.join(&name);
        if let Some(known) = self.written().get(&name) {
            return Ok((root, known.omissions.clone()));
        }
        let omissions = repository.write_snapshot(commit, &root)?;
        let snapshot = Snapshot {
            repository: hand_in.repository.clone(),
            commit: commit.hash.clone(),
            omissions: omissions.clone(),
        };
        self.written().insert(name, snapshot);
        Ok((root, omissions))
    }

    /// The snapshots are about to go, so the report names the checkouts instead, and each rerun
    /// line first clones the commits that it needs.
    pub fn relabel(&self, report: &mut Report) {
        let written = self.written();
        if written.is_empty() {
            return;
        }
        let labels =
            Labels { start: format!("{}/", text::of_name(&self.folder)), written: &written };
        for case in &mut report.cases {
            for file in case.input.iter_mut().chain(&mut case.output) {
                *file = labels.in_checkouts(file).into();
            }
        }
        let files = report.findings.iter_mut().filter_map(|finding| finding.file.as_mut());
        for text in files.chain(&mut report.notices) {
            *text = labels.in_checkouts(text);
        }
        for folder in report.hand_ins_mut().filter_map(|hand_in| hand_in.folder.as_mut()) {
            *folder = labels.in_checkouts(folder);
        }
        for result in report.all_results_mut().filter(|result| !result.passed()) {
            result.message = labels.in_checkouts(&result.message).into();
            result.detail_mut().rerun = labels.with_clones(&result.detail().rerun);
        }
    }
}

struct Labels<'a> {
    /// What the path of every snapshot starts with.
    start: String,
    written: &'a HashMap<String, Snapshot>,
}

impl Labels<'_> {
    /// The snapshots that a text names, each once.
    fn named_in(&self, text: &str) -> Vec<(&String, &Snapshot)> {
        let is_in_name = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c);
        let names = text
            .split(&self.start)
            .skip(1)
            .filter_map(|rest| rest.split(|c| !is_in_name(c)).next());
        let mut found: Vec<_> = names.filter_map(|name| self.written.get_key_value(name)).collect();
        found.sort_by_key(|(name, _)| *name);
        found.dedup_by_key(|(name, _)| *name);
        found
    }

    fn in_checkouts(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for (name, snapshot) in self.named_in(&text) {
            let checkout = text::of_name(paths::or_dot(&snapshot.repository));
            text = text.replace(&format!("{}{name}", self.start), &checkout);
        }
        text
    }

    fn with_clones(&self, line: &str) -> String {
        let mut steps = String::new();
        for (name, Snapshot { repository, commit, .. }) in self.named_in(line) {
            let clone = format!("{CLONES}/{name}");
            let repository = shell::path(paths::or_dot(repository));
            // git would refuse another owner's repository, and convert files as the team's attributes
            // and the user's settings say.
            let settings = format!("{CLONES}/gitconfig");
            let making = [
                format!("mkdir -p {CLONES}"),
                format!("echo '[safe] directory = *' > {settings}"),
                format!("export GIT_CONFIG_GLOBAL=\"$PWD/{settings}\""),
                format!("git clone -qn {repository} {clone}"),
                format!(
                    "echo '* -text -ident -filter -working-tree-encoding' > {clone}/.git/info/attributes"
                ),
                format!("git -C {clone} checkout -q {commit}"),
            ];
            steps += &format!("([ -d {clone} ] || ({})) && ", making.join(" && "));
        }
        steps + &line.replace(&self.start, &format!("{CLONES}/"))
    }
}
