//! One team's scratch space: its copy is built there, and its driver runs there.
//!
//! A *lane* is one copy of the built tree, in which one execution runs at a time.

use std::fs;
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::tree::{self, Source, Survey};
use crate::outcome::HandIn;
use crate::paths;
use crate::process::{self, Ending, Environment, Grants, Limits, Program, Sandbox, StartError};
use crate::settings::staff::TeamSettings;
use crate::{files, text};

/// What all teams' workspaces share.
pub struct Site {
    pub scratch: PathBuf,
    pub environment: Environment,
    /// `None` with no sandbox.
    pub grants: Option<Grants>,
    pub memory: Option<u64>,
    pub build_timeout: Duration,
}

pub struct Workspace<'a> {
    site: &'a Site,
    settings: &'a TeamSettings,
    pub root: PathBuf,
    /// The checkout's folder within a lane, and the assignment's within that.
    checkout: String,
    assignment: &'a Path,
    /// The driver's command, or why there is none.
    command: Result<Vec<String>, String>,
}

pub fn has_makefile(folder: &Path) -> bool {
    ["Makefile", "makefile", "GNUmakefile"].iter().any(|name| folder.join(name).is_file())
}

/// The name of the driver in a folder.
pub fn find_driver(folder: &Path) -> Option<String> {
    let names = paths::entries(folder).filter_map(|entry| entry.file_name().into_string().ok());
    let ranked = names.filter_map(|name| {
        let bare = name.strip_suffix(".py").or(name.strip_suffix(".sh")).unwrap_or(&name);
        let rank = [
            bare == "run",
            bare == "runme",
            bare.ends_with("-test-harness") && !bare.starts_with('.'),
        ]
        .iter()
        .position(|&fits| fits)?;
        folder.join(&name).is_file().then_some((bare.len() != name.len(), rank, name))
    });
    ranked.min().map(|(_, _, name)| name)
}

pub fn command_words(command: &str, folder: &Path) -> Result<Vec<String>, String> {
    match command.strip_prefix(crate::settings::BUILT_IN) {
        Some(game) => std::env::current_exe()
            .map(|testfest| vec![testfest.to_string_lossy().into(), "driver".into(), game.into()])
            .map_err(|error| error.to_string()),
        None => process::split(command, folder).map_err(|error| error.to_string()),
    }
}

/// The staff's own files that a command names, such as a launcher.
pub fn outside_files(words: &[String]) -> impl Iterator<Item = &Path> {
    words.iter().map(Path::new).filter(|path| path.is_absolute() && path.is_file())
}

impl<'a> Workspace<'a> {
    /// Copies a checkout into lane 0.
    pub fn create(
        site: &'a Site,
        settings: &'a TeamSettings,
        name: &str,
        from: &Path,
        assignment: &'a Path,
        without: &[PathBuf],
    ) -> io::Result<(Self, Survey)> {
        let checkout = files::safe_name(name, &mut Default::default());
        let root = tempfile::Builder::new()
            .prefix(&format!("{checkout}-"))
            .rand_bytes(12)
            .tempdir_in(&site.scratch)?
            .keep();
        let workspace =
            Self { site, settings, root, checkout, assignment, command: Err(String::new()) };
        fs::create_dir(workspace.root.join("home"))?;
        let survey = workspace.fill_lane(0, from, &Source::HandIn { without })?;
        Ok((workspace, survey))
    }

    fn lane(&self, lane: usize) -> PathBuf {
        self.root.join(format!("lane-{lane}"))
    }

    pub fn folder(&self, lane: usize) -> PathBuf {
        self.lane(lane).join(&self.checkout).join(self.assignment)
    }

    fn fill_lane(&self, lane: usize, from: &Path, source: &Source) -> io::Result<Survey> {
        fs::create_dir_all(self.lane(lane).join(".tmp"))?;
        let survey = tree::mirror(from, Some(&self.lane(lane).join(&self.checkout)), source);
        process::wait_for_starting_children();
        survey
    }

    /// Nothing may be running in `from`.
    pub fn add_lane(&self, from: usize, lane: usize) -> bool {
        self.fill_lane(lane, &self.lane(from).join(&self.checkout), &Source::Built)
            .is_ok_and(|survey| survey.unreadable.is_empty())
    }

    /// A script into which the build wrote its folder's path may go back there from any copy.
    pub fn can_add_lanes(&self) -> bool {
        let script = self.command.iter().flatten().map(|word| self.folder(0).join(word));
        let mut small = script.filter(|path| {
            path.metadata().is_ok_and(|metadata| metadata.is_file() && metadata.len() < 1 << 16)
        });
        !small.any(|path| {
            fs::read_to_string(path).is_ok_and(|text| text.contains(&*self.root.to_string_lossy()))
        })
    }

    fn environment(&self, lane: usize) -> Environment {
        let (mut environment, temporary) =
            (self.site.environment.clone(), self.lane(lane).join(".tmp"));
        match self.site.grants {
            Some(_) => environment.move_into(&self.root.join("home"), &temporary),
            None => environment.set("TMPDIR", temporary),
        }
        environment.set("PWD", self.folder(lane).components().collect::<PathBuf>());
        self.settings.env.iter().for_each(|(name, value)| environment.set(name, value));
        environment
    }

    fn build_environment(&self) -> Environment {
        let (mut environment, startup) = (self.environment(0), self.root.join("bash-env"));
        // After an install, pyenv's pip calls this to rewrite shims that the sandbox protects.
        let has_pyenv = self.site.grants.is_some() && environment.get("PYENV_ROOT").is_some();
        if has_pyenv && fs::write(&startup, "pyenv-rehash() { :; }\n").is_ok() {
            environment.set("BASH_ENV", startup);
        }
        environment
    }

    fn confine(&self, mut program: Program, network: bool) -> Result<Program, String> {
        if let Some(mut grants) = self.site.grants.clone() {
            grants.network = network;
            grants.write.push(self.root.clone());
            grants.read.extend(
                self.command.iter().flat_map(|words| outside_files(words)).map(PathBuf::from),
            );
            program.sandbox = Sandbox::new(&grants)
                .map_err(|error| format!("cannot set up the sandbox: {error}"))?
                .map(Arc::new);
        }
        Ok(program)
    }

    pub fn build(&self, hand_in: &mut HandIn) {
        if self.settings.build == Some(false) || !has_makefile(&self.folder(0)) {
            return;
        }
        let limits = Limits { timeout: self.site.build_timeout, max_output: u64::MAX };
        let make = Program::new(&["make".into()], &self.folder(0), self.build_environment())
            .map_err(|error| error.to_string());
        let execution = match make.and_then(|make| self.confine(make, true)) {
            Ok(mut make) => {
                make.one_output = true;
                process::execute(&make, b"", false, &limits)
            }
            Err(reason) => process::Execution::not_started(reason),
        };
        hand_in.build_log =
            String::from_utf8_lossy(&self.without_scratch_path(0, execution.stderr)).into_owned();
        hand_in.build_failed = execution.ending != Ending::Exited(0);
        if hand_in.build_failed {
            let sudo = hand_in
                .build_log
                .lines()
                .find(|line| line.trim_start().starts_with("sudo "))
                .map(|line| format!(" (its Makefile runs `{}`)", text::clip(line.trim(), 60)));
            let last = text::last_line(&hand_in.build_log, 160).map(|line| format!(": {line}"));
            hand_in.warnings.push(format!(
                "make {}{}{}",
                execution.ending.describe(&limits),
                sudo.unwrap_or_default(),
                last.unwrap_or_default()
            ));
        }
    }

    /// Settles the driver's command, mending in the copy what can be mended.
    pub fn choose_driver(&mut self, given: Option<&str>, hand_in: &mut HandIn) {
        hand_in.sandboxed = self.site.grants.is_some();
        self.command = self.usable_command(given, &mut hand_in.warnings);
        match &self.command {
            Ok(words) => {
                hand_in.command = Some(text::shell_words(words));
                if hand_in.build_failed {
                    hand_in.warnings.push(format!(
                        "{} was run although the build failed, so it may be stale",
                        words.join(" ")
                    ));
                }
            }
            Err(reason) => hand_in.warnings.push(reason.clone()),
        }
    }

    fn usable_command(
        &self,
        given: Option<&str>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>, String> {
        let folder = self.folder(0);
        let mut words = match given {
            Some(command) => command_words(command, &folder)?,
            None => vec![format!(
                "./{}",
                find_driver(&folder).ok_or(
                    "there is no driver: no run, runme or *-test-harness in the assignment's folder"
                )?
            )],
        };
        let resolve = |words: &[String]| Program::new(words, &folder, self.environment(0));
        if let Err(StartError::NoRunBit(name, path)) = resolve(&words)
            && path.canonicalize().is_ok_and(|real| real.starts_with(&self.root))
            && fs::set_permissions(path, fs::Permissions::from_mode(0o755)).is_ok()
        {
            warnings.push(format!("{name} lacks its run bit, which was supplied in the copy"));
        }
        if resolve(&words).map_err(|error| error.to_string())?.needs_shell {
            let is_python = words[0].ends_with(".py");
            warnings.push(format!(
                "{} has no #! line, so it was run with {}",
                words[0],
                if is_python { "python3" } else { "a shell" }
            ));
            if is_python {
                words.insert(0, "python3".into());
            }
        }
        Ok(words)
    }

    /// The driver, ready to run in a lane.
    pub fn launch(&self, lane: usize) -> Result<Program, String> {
        let mut environment = self.environment(lane);
        self.site.memory.into_iter().for_each(|bytes| environment.announce_memory(bytes));
        let mut program = Program::new(&self.command.clone()?, &self.folder(lane), environment)
            .map_err(|error| error.to_string())?;
        program.memory = self.site.memory;
        self.confine(program, false)
    }

    /// Makes a message read the same from every lane and every run.
    pub fn without_scratch_path(&self, lane: usize, output: Vec<u8>) -> Vec<u8> {
        match String::from_utf8(output) {
            Ok(text) if text.is_empty() => Vec::new(),
            Ok(text) => [lane, 0]
                .iter()
                .fold(text, |text, &lane| {
                    text.replace(&format!("{}/", self.lane(lane).display()), "")
                })
                .into_bytes(),
            Err(error) => error.into_bytes(),
        }
    }
}
