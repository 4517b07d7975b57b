//! One team's way through the fest: from the cache or from a build, to a result for each case.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::cache::{Ledger, Writer};
use super::standing::CountedCase as Task;
use super::teams::Member;
use super::tree::{self, Source};
use super::workspace::{self, Site, Workspace};
use crate::check::Judge;
use crate::engine::Progress;
use crate::interrupt;
use crate::jobs::parallel;
use crate::outcome::{CaseResult, HandIn};
use crate::paths::or_dot;
use crate::process::{self, Environment, Execution, Limits, Program};
use crate::settings::staff::TeamSettings;
use crate::text;

/// What all teams are run with.
pub struct Stage<'a> {
    pub site: &'a Site,
    pub tasks: &'a [&'a Task],
    /// Each task's key in the cache, and back.
    pub keys: &'a [String],
    pub by_key: HashMap<&'a str, usize>,
    pub judge: &'a Judge,
    pub execution: &'a crate::settings::ExecutionSettings,
    pub run: Option<&'a str>,
    pub cache: Option<&'a Path>,
    /// Paths that are never part of a team's tree.
    pub private: &'a [PathBuf],
    pub keep: bool,
    pub progress: &'a dyn Progress,
}

pub struct Entrant<'a> {
    stage: &'a Stage<'a>,
    pub member: &'a Member,
    settings: &'a TeamSettings,
    pub results: Vec<OnceLock<CaseResult>>,
    pub hand_in: HandIn,
    pub tree_digest: [u8; 32],
    pub reused: usize,
    /// `None` if nothing had to be run.
    pub workspace: Option<Workspace<'a>>,
    pub copy_time: Duration,
    ledger: Option<Ledger>,
    next: AtomicUsize,
}

impl<'a> Entrant<'a> {
    /// Takes what it can from the cache, and builds the team if any case is left.
    pub fn prepare(stage: &'a Stage, member: &'a Member, settings: &'a TeamSettings) -> Self {
        let mut entrant = Self {
            stage,
            member,
            settings,
            results: parallel::slots(stage.tasks.len()),
            hand_in: HandIn::default(),
            tree_digest: [0; 32],
            reused: 0,
            workspace: None,
            copy_time: Duration::ZERO,
            ledger: None,
            next: AtomicUsize::new(0),
        };
        let outcome = member.folder.as_ref().map_err(String::clone).and_then(|folder| {
            entrant
                .recall_or_build(folder)
                .map_err(|error| format!("this machine could not copy its files: {error}"))
        });
        if let Err(reason) = outcome {
            (0..stage.tasks.len())
                .for_each(|task| entrant.record(task, &Execution::not_started(reason.clone())));
            entrant.hand_in.warnings.push(reason);
        }
        entrant.hand_in.warnings.extend(member.warnings.iter().cloned());
        entrant.hand_in.folder = member.hand_in().map(|folder| text::of_name(&folder).into());
        entrant.hand_in.commit = member.folder.is_ok().then(|| commit(&member.root)).flatten();
        entrant.hand_in.kept = entrant
            .workspace
            .as_ref()
            .filter(|_| stage.keep)
            .map(|workspace| text::of_name(&workspace.folder(0)).into());
        entrant
    }

    fn recall_or_build(&mut self, folder: &'a Path) -> std::io::Result<()> {
        let Self { stage, member, settings, .. } = *self;
        let given = settings.run.as_deref().or(stage.run);
        let words = given
            .filter(|_| stage.cache.is_some())
            .and_then(|command| workspace::command_words(command, folder).ok());
        let launchers: Vec<_> = workspace::outside_files(words.as_deref().unwrap_or_default())
            .map(|file| std::fs::read(file).map(|bytes| blake3::hash(&bytes).to_string()).ok())
            .collect();
        let recipe = crate::settings::digest(&(
            stage.execution,
            &member.name,
            text::of_name(folder),
            launchers,
            settings.without_marks(),
        ))
        .to_string();
        // Reports may be written into a checkout, even into the very folder that is handed in.
        let real = or_dot(&member.root).join(folder).canonicalize()?;
        let without: &[PathBuf] = &stage
            .private
            .iter()
            .filter(|path| !real.starts_with(path))
            .cloned()
            .collect::<Vec<_>>();
        let ledger = |tree: &[u8; 32], build_failed| {
            stage.cache.map(|cache| Ledger::new(cache, tree, &recipe, build_failed))
        };
        if stage.cache.is_some() {
            self.tree_digest =
                tree::mirror(&member.root, None, &Source::HandIn { without })?.digest;
            // A failed build may be this machine's fault, so only a good one is taken on trust.
            let built = self.recall(ledger(&self.tree_digest, false));
            if let Some(built) = built.filter(|_| self.reused == self.results.len() && !stage.keep)
            {
                self.hand_in = built;
                return Ok(());
            }
        }
        let started = Instant::now();
        let (mut workspace, survey) =
            Workspace::create(stage.site, settings, &member.name, &member.root, folder, without)?;
        self.copy_time = started.elapsed();
        if std::mem::replace(&mut self.tree_digest, survey.digest) != survey.digest {
            (self.results, self.reused) = (parallel::slots(self.results.len()), 0); // It changed as we read it.
        }
        for (files, what) in [
            (survey.links_out, "links that lead out of its folder"),
            (survey.unreadable, "files that cannot be read"),
        ] {
            self.hand_in.warnings.extend(
                (!files.is_empty())
                    .then(|| format!("{what} were left out: {}", text::some_of(&files, 3))),
            );
        }
        workspace.build(&mut self.hand_in);
        workspace.choose_driver(given, &mut self.hand_in);
        if self.hand_in.build_failed {
            self.recall(ledger(&survey.digest, true));
        }
        self.ledger =
            ledger(&survey.digest, self.hand_in.build_failed).filter(|_| !interrupt::happened());
        self.ledger
            .iter()
            .filter(|_| self.hand_in.command.is_some())
            .for_each(|ledger| ledger.writer().built(&self.hand_in));
        self.workspace = Some(workspace);
        Ok(())
    }

    fn recall(&mut self, ledger: Option<Ledger>) -> Option<HandIn> {
        ledger?.recall(|key, execution| {
            if let Some(&task) =
                self.stage.by_key.get(key).filter(|&&task| self.results[task].get().is_none())
            {
                self.record(task, execution);
                self.reused += 1;
            }
        })
    }

    fn record(&self, task: usize, execution: &Execution) {
        let response = crate::driver::Response::Ran(execution.clone());
        let result =
            self.stage.judge.verdict(&self.member.name, &self.stage.tasks[task].loaded, &response);
        if !interrupt::happened() {
            let _ = self.results[task].set(result);
        }
    }

    /// How many cases are neither done nor taken.
    pub fn waiting(&self) -> usize {
        self.results
            .iter()
            .skip(self.next.load(Relaxed))
            .filter(|slot| slot.get().is_none())
            .count()
    }

    /// Runs cases in a lane until none is left. `between` is called, with the last execution's
    /// seconds, whenever the lane is at rest.
    pub fn run_lane(&self, lane: usize, mut between: impl FnMut(Option<f64>)) {
        let Some(workspace) = &self.workspace else { return };
        let (program, writer) = (workspace.launch(lane), self.ledger.as_ref().map(Ledger::writer));
        let mut last = program.is_err().then_some(0.0);
        while !interrupt::happened() {
            between(last);
            let task = self.next.fetch_add(1, Relaxed);
            let Some(slot) = self.results.get(task) else { return };
            if slot.get().is_none() {
                last = Some(self.run_one(task, lane, &program, writer.as_ref()));
                self.stage.progress.step(!slot.get().is_some_and(CaseResult::passed));
            }
        }
    }

    fn run_one(
        &self,
        task: usize,
        lane: usize,
        program: &Result<Program, String>,
        writer: Option<&Writer>,
    ) -> f64 {
        let Stage { execution, tasks, keys, .. } = self.stage;
        let mut execution = match program {
            Ok(program) => crate::driver::execute(program, &tasks[task].loaded.input, execution),
            Err(reason) => Execution::not_started(reason.clone()),
        };
        if let Some(workspace) = &self.workspace {
            execution.stderr = workspace.without_scratch_path(lane, execution.stderr);
        }
        self.record(task, &execution);
        let response = crate::driver::Response::Ran(execution.clone());
        if let (Some(writer), Some(result)) = (writer, self.results[task].get())
            && crate::engine::trust::is_the_drivers_own(&response, &tasks[task].loaded, result)
        {
            writer.ran(&keys[task], &execution);
        }
        execution.seconds
    }

    /// The finished results, each failure with a command that reruns it in the hand-in.
    pub fn finish(self) -> (HandIn, impl Iterator<Item = CaseResult>) {
        let launch = self.hand_in.folder.as_ref().zip(self.hand_in.command.as_ref());
        let launch = launch
            .map(|(folder, command)| format!("(cd {} && {command})", text::shell_word(folder)));
        let results =
            self.results.into_iter().zip(self.stage.tasks).filter_map(move |(slot, task)| {
                let mut result = slot.into_inner()?;
                if let Some(launch) = launch.as_ref().filter(|_| !result.passed()) {
                    result.detail_mut().rerun = format!(
                        "{launch} < {}",
                        text::shell_word(&text::of_name(task.loaded.case.file()))
                    );
                }
                Some(result)
            });
        (self.hand_in, results)
    }

    /// Call this with nothing else running.
    pub fn confirm_timeouts(&mut self) {
        let is_suspect =
            |slot: &OnceLock<CaseResult>| slot.get().is_some_and(CaseResult::deserves_second_try);
        let suspects: Vec<usize> =
            (0..self.results.len()).filter(|&task| is_suspect(&self.results[task])).collect();
        let Some(program) = self
            .workspace
            .as_ref()
            .filter(|_| !suspects.is_empty())
            .map(|workspace| workspace.launch(0))
        else {
            return;
        };
        let ledger = self.ledger.take();
        let writer = ledger.as_ref().map(Ledger::writer);
        let untried = parallel::confirm_timeouts(&suspects, |task| {
            self.results[task].take();
            self.run_one(task, 0, &program, writer.as_ref());
            is_suspect(&self.results[task])
        });
        for task in untried {
            self.results[task]
                .get_mut()
                .into_iter()
                .for_each(|result| result.detail_mut().unconfirmed = result.timed_out());
        }
    }
}

fn commit(root: &Path) -> Option<String> {
    root.join(".git").exists().then_some(())?;
    let words = ["git", "--git-dir=.git", "rev-parse", "--verify", "HEAD"].map(String::from);
    let git = Program::new(&words, or_dot(root), Environment::inherited()).ok()?;
    let execution = process::execute(
        &git,
        b"",
        false,
        &Limits { timeout: Duration::from_secs(10), max_output: 4096 },
    );
    String::from_utf8(execution.stdout)
        .ok()
        .map(|hash| hash.trim().to_owned())
        .filter(|hash| !hash.is_empty())
}
