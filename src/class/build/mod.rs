//! A hand-in as a driver: from the cache if that has all it needs, and else copied and built.

mod cache_key;
mod describe;
mod foreign;
mod image;
mod lane;
mod lanes;
mod make;
mod rehearsal;
mod replica;
mod rerun;
pub mod scratch;
mod session;
mod tree;
mod workspace;

use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use cache_key::cache_key;
use exec::interrupt;
use lanes::Lanes;
use make::BuildRecord;
pub use rehearsal::Rehearsal;
use scratch::Scratch;
use session::Runnable;
use tree::TreeSurvey;
use workspace::{Recipe, Workspace};

use super::HandIn;
use crate::driver::{Cache, CacheFile, Driver, Invocation, NoSession, RecordName, Session, Warmth};
use crate::settings::{ExecutionSettings, Settings};
use crate::{outcome, panics};

pub struct Build<'a> {
    pub hand_in: &'a HandIn,
    /// Of the hand-in's files.
    pub tree_digest: [u8; 32],
    scratch: &'a Scratch,
    /// Or why nothing was handed in.
    recipe: Result<Recipe<'a>, String>,
    cache: Option<Cache>,
    /// What the cache says of a build that need not be repeated.
    recalled: Option<BuildRecord>,
    made: OnceLock<Made<'a>>,
    rehearsal: &'a Rehearsal<'a>,
    invocation: OnceLock<Option<Invocation>>,
}

struct Made<'a> {
    record: BuildRecord,
    survey: TreeSurvey,
    /// `None` if there was nothing to copy, or the copy failed.
    runnable: Option<Runnable<'a>>,
}

/// The cache, and what a fest wants of it.
pub struct CacheRequest<'a> {
    pub folder: &'a Path,
    pub inputs: Vec<RecordName>,
    /// Every team is to be built all the same, so that its copy can be kept.
    pub wants_copies: bool,
}

impl<'a> Build<'a> {
    fn recipe(
        hand_in: &'a HandIn,
        settings: &'a Settings,
        scratch: &'a Scratch,
    ) -> Result<Recipe<'a>, String> {
        let team_settings = settings.class.staff.team(&hand_in.name);
        match &hand_in.folder {
            Ok(assignment) => Ok(Recipe {
                hand_in,
                assignment,
                team_settings,
                settings: team_settings.execution(&settings.execution),
                scratch,
                warmth: settings.execution.warm.then(|| Warmth::new(&hand_in.name)),
            }),
            Err(reason) => Err(format!("no hand-in: {reason}")),
        }
    }

    /// The `tree_digest` of a hand-in that another shard builds.
    pub fn digest_of(
        hand_in: &'a HandIn,
        settings: &'a Settings,
        scratch: &'a Scratch,
    ) -> [u8; 32] {
        let survey = Self::recipe(hand_in, settings, scratch)
            .ok()
            .and_then(|recipe| recipe.mirror(None).ok());
        survey.unwrap_or_default().digest
    }

    pub fn prepare(
        hand_in: &'a HandIn,
        settings: &'a Settings,
        scratch: &'a Scratch,
        rehearsal: &'a Rehearsal<'a>,
        cache: Option<&CacheRequest>,
    ) -> Self {
        let recipe = Self::recipe(hand_in, settings, scratch);
        let cached = recipe.clone().ok().zip(cache);
        let mut build = Self {
            hand_in,
            tree_digest: [0; 32],
            scratch,
            recipe,
            cache: None,
            recalled: None,
            made: OnceLock::new(),
            rehearsal,
            invocation: OnceLock::new(),
        };
        if let Some((recipe, cache)) = &cached
            && build.recall(recipe, cache).is_some()
        {
            return build;
        }

        build.tree_digest = build.made().survey.digest;
        let record = build.record();
        if let Some((recipe, cache)) = cached
            && record.command.is_ok()
            && !interrupt::happened()
        {
            let file = CacheFile::index(
                cache.folder,
                cache_key(&recipe, &build.made().survey, record.failed),
            );
            if !file.holds(&RecordName::BUILD) {
                file.open().append(RecordName::BUILD, record);
            }
            build.cache = Some(Cache::new(file, recipe.warmth));
        }
        build
    }

    /// `None` unless the cache can stand in for the build and for every execution.
    fn recall(&mut self, recipe: &Recipe, cache: &CacheRequest) -> Option<()> {
        if cache.wants_copies {
            return None;
        }
        let survey = recipe.mirror(None).ok()?;
        self.tree_digest = survey.digest;
        // A failed build may be this machine's fault, so only a good one is taken on trust.
        let file = CacheFile::index(cache.folder, cache_key(recipe, &survey, false));
        if !file.holds(&RecordName::BUILD) || !cache.inputs.iter().all(|input| file.holds(input)) {
            return None;
        }
        self.recalled = Some(file.open().read(RecordName::BUILD)?);
        self.cache = Some(Cache::replaying_only(file, recipe.warmth.clone()));
        Some(())
    }

    fn made(&self) -> &Made<'a> {
        self.made.get_or_init(|| {
            let made = self
                .recipe
                .clone()
                .and_then(|recipe| panics::catch(|| copy_and_make(recipe, self.rehearsal))?);
            made.unwrap_or_else(|reason| Made {
                record: BuildRecord::absent(reason),
                survey: TreeSurvey::default(),
                runnable: None,
            })
        })
    }

    fn record(&self) -> &BuildRecord {
        match (self.made.get(), &self.recalled) {
            (None, Some(recalled)) => recalled,
            _ => &self.made().record,
        }
    }

    /// `None` until it has been made.
    fn lanes(&self) -> Option<&Lanes<'a>> {
        Some(&self.made.get()?.runnable.as_ref()?.lanes)
    }

    pub fn has_failed(&self) -> bool {
        self.record().failed
    }

    /// How many requests the cache answered.
    pub fn replayed(&self) -> usize {
        self.cache.as_ref().map_or(0, Cache::replayed)
    }

    /// Describes it for the report, and removes its copy unless that is to be kept.
    pub fn finish(&self, keep: bool) -> outcome::HandIn {
        let mut record = self.describe();
        match self.lanes().map(|lanes| &lanes.workspace) {
            Some(workspace) if keep => {
                record.kept = Some(text::of_name(&workspace.folder(0)).into())
            }
            Some(workspace) => _ = exec::remove_all(&workspace.root),
            None => {}
        }
        record
    }

    fn open_uncached(&self) -> Box<dyn Session + '_> {
        let Made { record, runnable, .. } = self.made();
        let opened = match (&record.command, runnable) {
            (Ok(_), Some(runnable)) => runnable.open(),
            (command, _) => Err(command.clone().err().unwrap_or_default()),
        };
        opened.unwrap_or_else(|reason| Box::new(NoSession(reason)))
    }
}

/// Or every team would pay for its fault.
pub fn check_overlay(folder: &Path) -> std::io::Result<()> {
    TreeSurvey::default().lay_over(folder, None, &[])
}

fn copy_and_make<'a>(recipe: Recipe<'a>, rehearsal: &'a Rehearsal) -> Result<Made<'a>, String> {
    let started = Instant::now();
    let (workspace, survey) = Workspace::create(recipe)
        .map_err(|error| format!("this machine could not copy its files: {error}"))?;
    let copy_seconds = started.elapsed().as_secs_f64();
    let record = make::build(&workspace, &survey);
    let lanes = Lanes::new(workspace, record.command.as_deref().unwrap_or_default(), copy_seconds);
    Ok(Made { record, survey, runnable: Some(Runnable::new(lanes, rehearsal)) })
}

impl Driver for Build<'_> {
    fn name(&self) -> &Arc<str> {
        &self.hand_in.name
    }

    fn open(&self) -> Box<dyn Session + '_> {
        match &self.cache {
            Some(cache) => cache.session(|| self.open_uncached()),
            None => self.open_uncached(),
        }
    }

    fn invocation(&self) -> Option<&Invocation> {
        let in_hand_in = || {
            let (record, recipe) = (self.record(), self.recipe.as_ref().ok()?);
            let (copying, folder) = rerun::place_for(recipe)?;
            Some(Invocation {
                copying,
                folder,
                words: record.command.clone().ok()?,
                shell: record.shell.clone(),
                serves: recipe.serves(),
                preparation: record.preparation.clone(),
                variables: recipe.team_settings.env.clone(),
            })
        };
        self.invocation.get_or_init(in_hand_in).as_ref()
    }

    fn settings(&self) -> Option<&ExecutionSettings> {
        Some(&self.recipe.as_ref().ok()?.settings)
    }

    fn warmth(&self) -> Option<&Arc<Warmth>> {
        self.recipe.as_ref().ok()?.warmth.as_ref()
    }

    fn gains_from_help(&self, cases_left: usize) -> bool {
        self.lanes().is_none_or(|lanes| lanes.is_copy_worthwhile(cases_left))
    }
}
