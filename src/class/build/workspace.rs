//! One team's part of the scratch space: its copy is built there, and its driver runs there.
//!
//! A *lane* holds a copy of the team's tree, a home and a temporary folder. One execution runs in it
//! at a time. The build happens in lane 0.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use exec::{Environment, Program, Room, Sandbox};

use super::scratch::Scratch;
use super::tree::{self, TreeSurvey};
use crate::class::HandIn;
use crate::class::launcher;
use crate::driver::{Protocol, Warmth};
use crate::settings::staff::TeamSettings;
use crate::settings::{ExecutionSettings, SERVE};
use crate::{files, paths};

/// A build may use this many times what a driver may.
pub const BUILD_FACTOR: u64 = 4;

/// All that a build is made from.
#[derive(Clone)]
pub struct Recipe<'a> {
    pub hand_in: &'a HandIn,
    /// The assignment's folder within the checkout.
    pub assignment: &'a Path,
    pub team_settings: &'a TeamSettings,
    /// With the team's own limits.
    pub settings: ExecutionSettings,
    pub scratch: &'a Scratch,
    pub warmth: Option<Arc<Warmth>>,
}

impl Recipe<'_> {
    /// The driver's command, if staff gave one. `serve:` alone leaves it to be found.
    pub fn given_command(&self) -> Option<&str> {
        let command = self.setting()?.trim_start_matches(SERVE).trim_start();
        if command.is_empty() && self.serves() { None } else { Some(command) }
    }

    pub fn serves(&self) -> bool {
        self.setting().is_some_and(|command| command.starts_with(SERVE))
    }

    pub fn protocol(&self) -> Protocol {
        Protocol::new(self.serves(), self.scratch.referee.clone())
    }

    fn setting(&self) -> Option<&str> {
        let for_all = self.settings.driver.as_ref().map(|command| &*command.text);
        self.team_settings.run.as_deref().or(for_all)
    }

    /// Reads the checkout and any overlay and, given `to`, copies them.
    pub fn mirror(&self, to: Option<&Path>) -> io::Result<TreeSurvey> {
        // Reports may be written into a checkout, even into the very folder that is handed in.
        let handed_in = paths::or_dot(&self.hand_in.root).join(self.assignment).canonicalize()?;
        let private_within = |folder: &Path| {
            let mut without = self.scratch.private.clone();
            without.retain(|path| !folder.starts_with(path));
            without
        };
        let mut survey = tree::mirror(&self.hand_in.root, to, &private_within(&handed_in))?;
        if let Some(overlay) = &self.settings.overlay {
            let to = to.map(|to| to.join(self.assignment));
            survey.lay_over(overlay, to.as_deref(), &private_within(&overlay.canonicalize()?))?;
        }
        Ok(survey)
    }
}

pub struct Workspace<'a> {
    pub recipe: Recipe<'a>,
    pub root: PathBuf,
    /// The name of the checkout's folder within a lane.
    checkout: String,
}

impl<'a> Workspace<'a> {
    /// Copies the checkout into lane 0.
    pub fn create(recipe: Recipe<'a>) -> io::Result<(Self, TreeSurvey)> {
        let checkout = files::safe_name(&recipe.hand_in.name, &mut Default::default());
        // Short, since the path of a socket in TMPDIR may have only 107 bytes.
        let root = tempfile::Builder::new()
            .prefix("")
            .rand_bytes(8)
            .tempdir_in(&recipe.scratch.root)?
            .keep();
        let workspace = Self { recipe, root, checkout };
        fs::create_dir_all(workspace.temporary(0))?;
        fs::create_dir(workspace.home(0))?;
        let survey = workspace.recipe.mirror(Some(&workspace.tree(0)))?;
        exec::wait_for_starting_children();
        Ok((workspace, survey))
    }

    pub fn lane(&self, lane: usize) -> PathBuf {
        self.root.join(lane.to_string())
    }

    fn home(&self, lane: usize) -> PathBuf {
        self.lane(lane).join(".home")
    }

    pub fn temporary(&self, lane: usize) -> PathBuf {
        self.lane(lane).join(".tmp")
    }

    /// The copy of the checkout.
    pub fn tree(&self, lane: usize) -> PathBuf {
        self.lane(lane).join(&self.checkout)
    }

    /// The assignment's folder in a lane.
    pub fn folder(&self, lane: usize) -> PathBuf {
        self.tree(lane).join(self.recipe.assignment)
    }

    pub fn is_sandboxed(&self) -> bool {
        self.recipe.scratch.grants.is_some()
    }

    /// The lane at whose path the programs in this one see their files.
    pub fn seen_as(&self, lane: usize) -> usize {
        if self.recipe.scratch.has_private_mounts() { 0 } else { lane }
    }

    pub fn environment(&self, lane: usize) -> Environment {
        let mut environment = self.recipe.settings.environment.clone();
        let temporary = self.temporary(lane);
        if self.is_sandboxed() {
            environment.move_into(&self.home(lane), &temporary);
        } else {
            environment.set("TMPDIR", temporary);
        }
        environment.set("PWD", self.folder(lane).components().collect::<PathBuf>());
        for (name, value) in &self.recipe.team_settings.env {
            environment.set(name, value);
        }
        environment
    }

    /// `make`, ready to run in lane 0. A build may use the network.
    pub fn make(&self) -> Result<Program, String> {
        let mut environment = self.environment(0);
        // After an install, pyenv's pip calls this to rewrite shims that the sandbox protects.
        let startup = self.lane(0).join(".bash-env");
        if self.is_sandboxed()
            && environment.get("PYENV_ROOT").is_some()
            && fs::write(&startup, "pyenv-rehash() { :; }\n").is_ok()
        {
            environment.set("BASH_ENV", startup);
        }
        let quota = self.recipe.settings.quota.times(BUILD_FACTOR);
        environment.announce_memory(quota.memory);
        let make = self.find(&["make".into()], 0, environment)?;
        let mut make = self.confine(make, &[], 0, true)?;
        make.sandbox.iter().for_each(|sandbox| sandbox.share_memory());
        make.one_output = true;
        make.quota = quota;
        make.room = Some(Room::new(&self.lane(0), exec::bytes_in(&self.lane(0)), None));
        Ok(make)
    }

    /// The driver as it is in a lane, which must be at rest. It has yet to be confined.
    pub fn driver(&self, words: &[String], lane: usize) -> Result<Program, String> {
        let mut environment = self.environment(lane);
        environment.announce_memory(self.recipe.settings.quota.memory);
        self.find(words, lane, environment)
    }

    fn find(
        &self,
        words: &[String],
        lane: usize,
        environment: Environment,
    ) -> Result<Program, String> {
        let mut program = Program::new(words, &self.folder(lane), environment)
            .map_err(|error| error.to_string())?;
        program.is_standardized = true;
        Ok(program)
    }

    /// Puts the program that these words name into the sandbox, if there is one.
    pub fn confine(
        &self,
        mut program: Program,
        words: &[String],
        lane: usize,
        may_use_network: bool,
    ) -> Result<Program, String> {
        let Some(mut grants) = self.recipe.scratch.grants.clone() else { return Ok(program) };
        let seen_at = self.lane(self.seen_as(lane));
        grants.network = may_use_network;
        grants.write.push(seen_at.clone());
        grants.stand_in = Some((self.lane(lane), seen_at));
        grants.read.extend(launcher::outside_files(words).filter_map(paths::real));
        let sandbox =
            Sandbox::new(&grants).map_err(|error| format!("cannot set up the sandbox: {error}"))?;
        program.sandbox = sandbox.map(Arc::new);
        Ok(program)
    }

    /// Makes a message read the same from every lane and every run.
    pub fn without_scratch_path(&self, lane: usize, output: Vec<u8>) -> Vec<u8> {
        let Ok(text) = str::from_utf8(&output) else { return output };
        if text.is_empty() {
            return output;
        }
        text.replace(&format!("{}/", self.lane(self.seen_as(lane)).display()), "").into_bytes()
    }
}
