//! The scratch space that all teams' workspaces lie in, and what their programs may touch.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use exec::{Grants, Secrets};

use crate::class::roster::Roster;
use crate::driver::Referee;
use crate::paths;
use crate::scratch_folder::ScratchFolder;
use crate::settings::Settings;

pub struct Scratch {
    folder: ScratchFolder,
    /// The folder's canonical path.
    pub root: PathBuf,
    /// Canonical paths that no team may see, and that are never part of a team's tree.
    pub private: Vec<PathBuf>,
    /// `None` with no sandbox.
    pub grants: Option<Grants>,
    pub referee: Option<Arc<Referee>>,
}

impl Scratch {
    pub fn new(private: &[PathBuf]) -> Result<Self> {
        ScratchFolder::remove_abandoned();
        let folder = ScratchFolder::new().context("cannot make scratch space; check TMPDIR")?;
        let root = folder.path().canonicalize()?;
        let private = private.iter().chain([&root]).filter_map(|path| paths::real(path)).collect();
        Ok(Self { folder, root, private, grants: None, referee: None })
    }

    /// Works out what the sandbox grants, if there is one. No part of the class is among that.
    pub fn confine(
        &mut self,
        roster: &Roster,
        root: &Path,
        config_folder: Option<&Path>,
        settings: &Settings,
    ) -> Result<()> {
        let Some(sandbox) = &settings.execution.sandbox else { return Ok(()) };
        for path in sandbox.allow_read.iter().chain(&sandbox.allow_write) {
            path.metadata()
                .with_context(|| format!("cannot allow the sandbox {}", text::of_name(path)))?;
        }
        let with_hand_in = roster.hand_ins.iter().filter(|hand_in| hand_in.folder.is_ok());
        let checkouts = with_hand_in.map(|hand_in| paths::or_dot(&hand_in.root)).chain([root]);
        let of_staff =
            settings.staff_material().into_iter().chain(config_folder.and_then(paths::real));
        let paths = checkouts.filter_map(paths::real).chain(self.private.iter().cloned());
        let secrets = Secrets { paths: paths.collect(), of_staff: of_staff.collect() };
        let (read, write) = (&sandbox.allow_read, &sandbox.allow_write);
        self.grants = Some(Grants::new(&settings.execution.environment, read, write, &secrets));
        Ok(())
    }

    pub fn has_private_mounts(&self) -> bool {
        self.grants.is_some() && exec::has_private_mounts()
    }

    /// Leaves the folder in place, for the user to look at.
    pub fn keep(self) {
        self.folder.keep();
    }
}

/// Says what this system cannot enforce of the sandbox. If that is required, an essential guard
/// that is missing is an error. So are unguarded files, if the code is other people's.
pub fn sandbox_notice(is_required: bool, is_own_code: bool) -> Result<Option<String>> {
    let gaps = exec::sandbox_gaps();
    if gaps.is_empty() {
        return Ok(None);
    }
    let guards = gaps.iter().map(|gap| gap.guard).collect::<Vec<_>>().join(", or ");
    if is_required && gaps.iter().any(|gap| gap.is_essential) {
        bail!("--require-sandbox is set, but this system cannot enforce {guards}");
    }
    if !is_own_code && let Some(gap) = gaps.iter().find(|gap| gap.leaves_files_open) {
        bail!(
            "any team could read and change your files and the other teams', since of the sandbox this system cannot enforce {}; to grade here all the same, give --no-sandbox",
            gap.guard
        );
    }
    Ok(Some(format!("the sandbox is weaker here: this system cannot enforce {guards}")))
}
