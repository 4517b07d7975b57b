//! Builds a team's copy, and settles the command that starts its driver.

use std::path::Path;

use exec::files::set_mode;
use exec::{Ending, Excess, Execution, Limits, Program, StartError};
use serde::{Deserialize, Serialize};
use text::shell;

use super::foreign::SetAside;
use super::tree::TreeSurvey;
use super::workspace::{BUILD_FACTOR, Workspace};
use crate::class::launcher;
use crate::paths;

/// All that a build leaves but its files, so the cache can stand in for one.
#[derive(Clone, Serialize, Deserialize)]
pub struct BuildRecord {
    pub failed: bool,
    pub log: String,
    pub warnings: Vec<String>,
    /// By the overlay.
    #[serde(default)]
    pub replaced: Vec<String>,
    /// Shell commands that would do to the hand-in what was done to its copy.
    pub preparation: Vec<String>,
    /// The one that runs a script with no `#!` line.
    #[serde(default)]
    pub shell: Option<String>,
    /// The driver's command, or why there is none.
    pub command: Result<Vec<String>, String>,
}

impl BuildRecord {
    /// For a team that could not even be copied.
    pub fn absent(reason: String) -> Self {
        Self {
            failed: false,
            log: String::new(),
            warnings: Vec::new(),
            replaced: Vec::new(),
            preparation: Vec::new(),
            shell: None,
            command: Err(reason),
        }
    }
}

pub fn build(workspace: &Workspace, survey: &TreeSurvey) -> BuildRecord {
    let mut record = BuildRecord::absent(String::new());
    record.replaced = survey.replaced.clone();
    for (files, what) in [
        (&survey.links_out, "links that lead out of its folder"),
        (&survey.unreadable, "files that cannot be read"),
    ] {
        if !files.is_empty() {
            record.warnings.push(format!("{what} were left out: {}", text::some_of(files, 3)));
        }
    }
    let recipe = &workspace.recipe;
    let may_build = !recipe.settings.no_build && recipe.team_settings.build != Some(false);
    let folder = workspace.folder(0);
    if may_build && launcher::has_makefile(&folder) {
        let ending = run_make(workspace, survey, &mut record);
        if matches!(ending, Ending::Exceeded(Excess::Disk(_))) {
            // The other teams need the room.
            let _ = exec::remove_all(&workspace.lane(0));
            record.command =
                Err("its driver was not run, since its build took too much room".into());
            return record;
        }
    }
    record.command = usable_command(workspace, &mut record);
    if may_build && !launcher::has_makefile(&folder) {
        // One folder down it is likely to be another program's, if there is a driver.
        let depth = if record.command.is_ok() { 1 } else { 2 };
        if let Some(near) = launcher::near_misses(&folder, depth, launcher::is_makefile).first() {
            record.warnings.push(format!(
                "make was not run, since {near} is not a Makefile in the assignment's folder"
            ));
        }
    }
    if let Ok(words) = &record.command
        && record.failed
    {
        let command = words.join(" ");
        record
            .warnings
            .push(format!("{command} was run although the build failed, so it may be stale"));
    }
    record
}

fn run_make(workspace: &Workspace, survey: &TreeSurvey, record: &mut BuildRecord) -> Ending {
    let timeout = workspace.recipe.settings.build_timeout;
    let limits = Limits { timeout, max_output: u64::MAX };
    let make = || match workspace.make() {
        Ok(make) => exec::execute(&make, b"", false, &limits),
        Err(reason) => Execution::not_started(reason),
    };
    let tree = workspace.tree(0);
    let aside = SetAside::new(survey.foreign.iter().map(|file| tree.join(file)), &workspace.root);
    let mut execution = make();
    let (remade, has_put_back) = aside.put_back();
    // It may need a file that it has no way to make.
    if has_put_back && matches!(execution.ending, Ending::Exited(1..)) {
        execution = make();
    }
    let names: Vec<_> = remade
        .iter()
        .map(|file| text::of_name(&paths::relative(file, &tree)).into_owned())
        .collect();
    if !names.is_empty() {
        let names = text::some_of(&names, 3);
        record
            .warnings
            .push(format!("these were for another system, and were built again: {names}"));
    }
    record.log =
        String::from_utf8_lossy(&workspace.without_scratch_path(0, execution.stderr)).into();
    record.failed = execution.ending != Ending::Exited(0);
    // The driver's stdin and stdout are not for make.
    let command = format!("make{} < /dev/null >&2", if remade.is_empty() { "" } else { " -B" });
    if !record.failed {
        record.preparation.push(command);
        return execution.ending;
    }
    record.preparation.push(format!("({command} || true)"));
    let mut warning = format!("make {}", execution.ending.describe(&limits));
    if execution.ending.excess().is_some() {
        warning += &format!(", which is {BUILD_FACTOR} times a driver's limit");
    }
    if let Some(line) = record.log.lines().map(str::trim).find(|line| line.starts_with("sudo ")) {
        warning += &format!(" (its Makefile runs `{}`)", text::clip(line, 60));
    }
    if let Some(line) = text::cause(&record.log, 160) {
        warning += &format!(": {line}");
    }
    record.warnings.push(warning);
    execution.ending
}

fn no_driver(folder: &Path) -> String {
    let reason = "there is no driver: no run, runme or *-test-harness in the assignment's folder";
    match &launcher::near_misses(folder, 2, launcher::is_driver)[..] {
        [] => reason.into(),
        near => format!(
            "{reason}, though it has {}; staff can name a team's driver with run = \"…\"",
            text::some_of(near, 3)
        ),
    }
}

/// Mends in the copy what can be mended.
fn usable_command(workspace: &Workspace, record: &mut BuildRecord) -> Result<Vec<String>, String> {
    let folder = workspace.folder(0);
    let mut words = match workspace.recipe.given_command() {
        Some(command) => launcher::command_words(command, &folder)?,
        None => {
            vec![format!("./{}", launcher::find_driver(&folder).ok_or_else(|| no_driver(&folder))?)]
        }
    };
    let resolve = || Program::new(&words, &folder, workspace.environment(0));
    if let Err(StartError::NoRunBit(name, path)) = resolve()
        && path.canonicalize().is_ok_and(|real| real.starts_with(&workspace.root))
        && set_mode(&path, 0o755).is_ok()
    {
        record.warnings.push(format!("{name} lacks its run bit, which was supplied in the copy"));
        record.preparation.push(format!("chmod +x {}", shell::word(name)));
    }
    if let Some(shell) = resolve().map_err(|error| error.to_string())?.shell {
        let is_python = words[0].ends_with(".py");
        let interpreter = if is_python { "python3" } else { "a shell" };
        record
            .warnings
            .push(format!("{} has no #! line, so it was run with {interpreter}", words[0]));
        if is_python {
            words.insert(0, "python3".into());
        } else {
            record.shell = Some(shell);
        }
    }
    Ok(words)
}
